// Runs the model's tasks in workers. A worker cannot be interrupted without shared memory, so a
// task is cancelled by ending its worker.
import { reasonOf } from './error.js';
import { buffersOf } from './parcel.js';
/** @import { Instance } from './instance.js' */
/** @import { Parcel } from './parcel.js' */
/** @import { Failure, Files, Order, Outcome, Report } from './worker.js' */

/**
 * @typedef {object} Hand
 * @property {Worker} worker
 * @property {number} task 0 while it is free
 * @property {number} loaded the serial number of the avatar and motions that it holds
 * @property {number} timer set while its task, which nobody wants now, is allowed to end by itself
 */

/**
 * @typedef {object} Owner
 * @property {(task: number) => Files} filesFor
 * @property {(task: number, outcome: Outcome) => Promise<void>} finish
 */

/** A dragged slider makes a task stale many times a second, and a new worker is not free. */
const graceMilliseconds = 200;

/** An instance never gives memory back, so one that has grown past this is replaced. */
const mostIdleBytes = 512 << 20;

/** @param {Failure} failure */
function explain({ code, message }) {
  if (code === 'memory')
    return 'The browser ran out of memory. Your work is kept; close other tabs, or use fewer clips.';
  if (code === 'crashed') return `The work stopped unexpectedly (${message}). Your work is kept.`;
  return message;
}

export class Workers {
  /** One core is left to the page. With two workers, a clip is fitted during an export. */
  #most = Math.min(Math.max((navigator.hardwareConcurrency || 2) - 1, 2), 6);
  /** @type {Hand[]} */
  #hands = [];
  /** @type {{ serial: number, parcel: Parcel }} */
  #loaded = { serial: 0, parcel: [] };
  #instance;
  #module;
  #address;
  #owner;

  /**
   * @param {Instance} instance
   * @param {WebAssembly.Module} module
   * @param {string} source
   * @param {Owner} owner
   */
  constructor(instance, module, source, owner) {
    this.#instance = instance;
    this.#module = module;
    this.#address = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
    this.#owner = owner;
  }

  /** Call it whenever the model's work has changed. */
  update() {
    const { exports } = this.#instance;
    for (const hand of this.#hands.filter(({ task }) => task)) {
      if (!exports._engine_task_is_cancelled(hand.task)) continue;
      const stop = () => this.#fail(hand, { code: 'cancelled', message: 'cancelled' });
      if (!exports._engine_task_is_stale(hand.task)) stop();
      else hand.timer ||= window.setTimeout(stop, graceMilliseconds);
    }
    while (this.#hands.filter(({ task }) => task).length < this.#most) {
      const task = exports._engine_next_task();
      if (!task) break;
      this.#start(task);
    }
  }

  destroy() {
    for (const hand of [...this.#hands]) this.#dismiss(hand);
    URL.revokeObjectURL(this.#address);
  }

  #hire() {
    /** @type {Hand} */
    const hand = { worker: new Worker(this.#address), task: 0, loaded: 0, timer: 0 };
    const crash = (/** @type {string} */ message) => this.#fail(hand, { code: 'crashed', message });
    hand.worker.onmessage = ({ data }) => this.#hear(hand, data);
    hand.worker.onmessageerror = () => this.#fail(hand, { code: 'memory', message: '' });
    hand.worker.onerror = (event) => {
      event.preventDefault();
      crash(event.message || 'a worker could not start');
    };
    hand.worker.postMessage(this.#module);
    this.#hands.push(hand);
    return hand;
  }

  /**
   * Returns the task that it had.
   * @param {Hand} hand
   */
  #free(hand) {
    const { task } = hand;
    clearTimeout(hand.timer);
    hand.task = hand.timer = 0;
    return task;
  }

  /** @param {Hand} hand */
  #dismiss(hand) {
    hand.worker.terminate();
    this.#hands = this.#hands.filter((other) => other !== hand);
    return this.#free(hand);
  }

  /** @param {number} task */
  #start(task) {
    const instance = this.#instance;
    const { exports } = instance;
    const serial = exports._engine_task_files(task);
    const free = this.#hands.filter((hand) => !hand.task);
    try {
      const hand = free.find(({ loaded }) => loaded === serial) ?? free[0] ?? this.#hire();
      const lacks = serial !== 0 && hand.loaded !== serial;
      if (lacks && this.#loaded.serial !== serial)
        this.#loaded = { serial, parcel: instance.pack(() => exports._engine_pack_files(task)) };
      /** @type {Order} */
      const order = {
        order: instance.pack(() => exports._engine_pack_order(task)),
        needsLoaded: serial !== 0,
        loaded: lacks ? this.#loaded.parcel : null,
        files: this.#owner.filesFor(task),
      };
      hand.worker.postMessage(order, buffersOf(order.order));
      hand.task = task;
      if (lacks) hand.loaded = serial;
    } catch (thrown) {
      const code = thrown instanceof RangeError ? 'memory' : 'crashed';
      instance.ask('fail', task, code, explain({ code, message: reasonOf(thrown) }));
      return;
    }
    // The next task should not have to wait for a worker to start.
    if (this.#hands.length < 2) this.#hire();
  }

  /**
   * @param {Hand} hand
   * @param {Failure} failure
   */
  #fail(hand, failure) {
    const task = this.#dismiss(hand);
    if (task) this.#instance.ask('fail', task, failure.code, explain(failure));
  }

  /**
   * @param {Hand} hand
   * @param {Report} report
   */
  async #hear(hand, report) {
    if ('code' in report) return this.#fail(hand, report);
    if (!hand.task) return;
    if ('stage' in report) return this.#instance.ask('progress', hand.task, report.stage, report.done);
    const task = report.memory > mostIdleBytes ? this.#dismiss(hand) : this.#free(hand);
    await this.#owner.finish(task, report);
  }
}
