// A worker, in Node or a browser. Each request gets a new instance of the module, so that neither a
// failure nor the memory of a large file outlasts it.
import { Engine } from './engine.js';
import { MarionetteError, messageOf } from './error.js';

/** @import { ErrorCode, Progress } from './index.js' */
/** @import { Request } from './request.js' */

/**
 * @typedef {{ compiled: WebAssembly.Module, request: Request }} Order
 * @typedef {{ warning: string } | { progress: Progress } | { result: any } | { error: { code: ErrorCode, message: string } }} News
 */

const PROGRESS_MILLISECONDS = 50;

/** @param {MessagePort} port */
export function serve(port) {
  /** @type {(news: News, transfer?: ArrayBuffer[]) => void} */
  const tell = (news, transfer = []) => port.postMessage(news, transfer);

  port.onmessage = async (/** @type {MessageEvent<Order>} */ { data: { compiled, request } }) => {
    let last = { stage: '', time: 0 };
    try {
      const engine = await Engine.create(compiled, {
        warn: (warning) => tell({ warning }),
        progress({ stage, done }) {
          const time = performance.now();
          if (stage === last.stage && done < 1 && time - last.time < PROGRESS_MILLISECONDS) return;
          last = { stage, time };
          tell({ progress: { stage, done } });
        },
      });
      const result = engine.run(request);
      tell({ result }, 'files' in result ? Array.from(result.files.values(), ({ buffer }) => buffer) : []);
    } catch (error) {
      const message = messageOf(error);
      if (error instanceof MarionetteError) tell({ error: { code: error.code, message } });
      else if (/memory|allocat/i.test(message)) tell({ error: { code: 'memory', message: `out of memory (${message}); use smaller or fewer files` } });
      else tell({ error: { code: 'crashed', message: `the work stopped unexpectedly (${message})` } });
    }
  };
}
