// The package's entry point in Node.
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { createApi } from './api.js';

const { inspect, rig, retarget, bake, makePackage } = createApi({
  coreCount: availableParallelism,
  decode: (base64) => Buffer.from(base64, 'base64'),
  startThread(source, hear, fail) {
    // The program's own flags, such as --input-type and --import, are not meant for this script.
    const thread = new Worker(`${source}\nworker.serve(require('node:worker_threads').parentPort);`, { eval: true, execArgv: [] });
    thread.on('message', hear).on('error', ({ message }) => fail(message)).on('exit', () => fail('it has stopped'));
    return {
      send(order, transfer) {
        thread.ref();
        thread.postMessage(order, transfer);
      },
      rest(stop, milliseconds) {
        thread.unref();
        return setTimeout(stop, milliseconds).unref();
      },
      stop: () => void thread.terminate(),
    };
  },
});

export { inspect, rig, retarget, bake, makePackage, makePackage as package };
export { MarionetteError } from './error.js';
