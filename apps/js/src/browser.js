// The package's entry point in browsers. A worker that is made from text needs nothing of a
// bundler, and also starts when the package comes from another origin.
import { createApi } from './api.js';

let workerUrl = '';

const { inspect, rig, retarget, bake, makePackage } = createApi({
  coreCount: () => navigator.hardwareConcurrency || 1,
  decode(base64) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return bytes;
  },
  startThread(source, hear, fail) {
    workerUrl ||= URL.createObjectURL(new Blob([source, '\nworker.serve(self);'], { type: 'text/javascript' }));
    const thread = new Worker(workerUrl, { name: 'Marionette' });
    thread.onmessage = ({ data }) => hear(data);
    thread.onerror = (event) => {
      event.preventDefault();
      fail(event.message ?? 'it was refused');
    };
    return {
      send: (order, transfer) => thread.postMessage(order, transfer),
      rest: (stop, milliseconds) => setTimeout(stop, milliseconds),
      stop: () => thread.terminate(),
    };
  },
});

export { inspect, rig, retarget, bake, makePackage, makePackage as package };
export { MarionetteError } from './error.js';
