// Workers, started when there is work and stopped when there has long been none.
import { MarionetteError, messageOf } from './error.js';

/** @import { Call } from './index.js' */
/** @import { Request } from './request.js' */
/** @import { News, Order } from './worker.js' */

/**
 * What differs between Node and browsers.
 * @typedef {object} Platform
 * @property {() => number} coreCount
 * @property {(base64: string) => Uint8Array<ArrayBuffer>} decode
 * @property {(source: string, hear: (news: News) => void, fail: (cause: string) => void) => Thread} startThread
 *
 * @typedef {object} Thread
 * @property {(order: Order, transfer: ArrayBuffer[]) => void} send
 * @property {(stop: () => void, milliseconds: number) => ReturnType<typeof setTimeout>} rest
 *   Sets a timer. Until the next order, neither it nor the thread keeps a process alive.
 * @property {() => void} stop
 */

/**
 * @typedef {{ request: Request, call: Call, resolve(result: any): void, reject(error: unknown): void }} Work
 * @typedef {{ thread: Thread, work: Work | null, timer?: ReturnType<typeof setTimeout> }} Hand
 */

const MOST_WORKERS = 4; // a bake can take a gigabyte
const IDLE_MILLISECONDS = 10000;

/** @param {unknown} cause */
const crashed = (cause) => new MarionetteError('crashed', `the worker could not run (${messageOf(cause)}); a page's security policy must allow "worker-src blob:" and "script-src 'wasm-unsafe-eval'"`, { cause });

export class Pool {
  #platform;
  /** @type {Promise<{ compiled: WebAssembly.Module, workerSource: string }> | null} */
  #loading = null;
  /** @type {Set<Hand>} */
  #hands = new Set();
  /** @type {Set<Work>} */
  #waiting = new Set();

  /** @param {Platform} platform */
  constructor(platform) {
    this.#platform = platform;
  }

  /**
   * @param {Request} request
   * @param {Call} call
   */
  run(request, call) {
    const { signal } = call;
    let cancel = () => {};
    return new Promise((resolve, reject) => {
      const work = { request, call, resolve, reject };
      cancel = () => this.#drop(work, new MarionetteError('cancelled', 'cancelled', { cause: signal?.reason }));
      if (signal?.aborted) return cancel();
      signal?.addEventListener('abort', cancel);
      this.#waiting.add(work);
      this.#dispatch();
    }).finally(() => signal?.removeEventListener('abort', cancel));
  }

  /** Compiles once for all workers, which so share the engine's optimised code. */
  async #load() {
    const { wasm, workerSource } = await import('./embedded.js');
    return { compiled: await WebAssembly.compile(this.#platform.decode(wasm)), workerSource };
  }

  /** Hands out as much of the waiting work as there are workers for. */
  async #dispatch() {
    if (!this.#waiting.size) return;
    try {
      const { compiled, workerSource } = await (this.#loading ??= this.#load());
      const most = Math.min(MOST_WORKERS, this.#platform.coreCount());
      for (const work of this.#waiting) {
        const hand = [...this.#hands].find((each) => !each.work) ?? (this.#hands.size < most ? this.#start(workerSource) : null);
        if (!hand) return;
        clearTimeout(hand.timer);
        hand.thread.send({ compiled, request: work.request }, Array.from(work.request.files.values(), ({ buffer }) => buffer));
        hand.work = work;
        this.#waiting.delete(work);
      }
    } catch (cause) {
      this.#loading = null; // a download that failed may succeed the next time
      for (const work of this.#waiting) work.reject(crashed(cause));
      this.#waiting.clear();
    }
  }

  /** @param {string} source */
  #start(source) {
    /** @type {Hand} */
    const hand = {
      work: null,
      thread: this.#platform.startThread(source, (news) => this.#hear(hand, news), (cause) => {
        if (hand.work) this.#drop(hand.work, crashed(cause));
        else this.#stop(hand);
      }),
    };
    this.#hands.add(hand);
    return hand;
  }

  /** @param {Hand} hand */
  #stop(hand) {
    hand.work = null;
    if (this.#hands.delete(hand)) hand.thread.stop();
  }

  /**
   * Ends the work wherever it is. WebAssembly hears no message while it runs, so its worker goes.
   * @param {Work} work
   * @param {unknown} error
   */
  #drop(work, error) {
    this.#waiting.delete(work);
    for (const hand of this.#hands) if (hand.work === work) this.#stop(hand);
    work.reject(error);
    this.#dispatch();
  }

  /**
   * @param {Hand} hand
   * @param {News} news
   */
  #hear(hand, news) {
    const { work } = hand;
    if (!work) return;
    try {
      if ('warning' in news) return work.call.onWarning?.(news.warning);
      if ('progress' in news) return work.call.onProgress?.(news.progress);
    } catch (error) {
      return this.#drop(work, error);
    }
    if ('error' in news) work.reject(new MarionetteError(news.error.code, news.error.message));
    else work.resolve(news.result);
    hand.work = null;
    hand.timer = hand.thread.rest(() => this.#stop(hand), IDLE_MILLISECONDS);
    this.#dispatch();
  }
}
