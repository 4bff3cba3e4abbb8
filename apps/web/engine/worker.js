// A worker: it runs one task of the studio model at a time, in an instance of its own.
import { unzipSync } from 'fflate';
import { reasonOf, StudioError } from './error.js';
import { Instance } from './instance.js';
import { buffersOf } from './parcel.js';
import { folderOfArchive, outbox, plainPath } from './places.js';
import { zipped } from './zip.js';
/** @import { Storage } from './instance.js' */
/** @import { Parcel } from './parcel.js' */
/** @import { Download, ErrorCode } from './studio.js' */

/**
 * A file that is `borrowed` still lies on the user's disk, where it may change.
 * @typedef {Map<string, { blob: Blob, borrowed?: boolean }>} Files
 */

/**
 * @typedef {object} Order
 * @property {Parcel} order
 * @property {boolean} needsLoaded whether it works on a loaded avatar and motions
 * @property {Parcel | null} loaded those, unless the worker has them
 * @property {Files} files
 */

/**
 * @typedef {object} Outcome
 * @property {Parcel} outcome
 * @property {Map<string, Blob>} made new files, and copies of the borrowed ones that were read
 * @property {Download | null} download
 * @property {number} memory bytes that the instance has grown to
 */

/** @typedef {{ code: ErrorCode, message: string }} Failure */
/** @typedef {{ stage: string, done: number }} Progress */
/** @typedef {Outcome | Failure | Progress} Report */

/** @type {{ postMessage(report: Report, transfer?: Transferable[]): void }} */
const page = /** @type {never} */ (globalThis);

/** @type {new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer }} */
const Reader = Reflect.get(globalThis, 'FileReaderSync');

/** @type {Map<string, Blob>} */
let made = new Map();
/** @type {Map<string, Uint8Array<ArrayBuffer>>} */
let outputs = new Map();

/** @param {Blob} blob */
function bytesOf(blob) {
  return new Uint8Array(new Reader().readAsArrayBuffer(blob));
}

/** @type {Storage} */
const storage = {
  files: new Map(),
  read(path) {
    const file = this.files.get(path);
    if (!file) throw new Error('no such file');
    const bytes = bytesOf(file.blob);
    if (file.borrowed) this.write(path, bytes);
    return bytes;
  },
  write(path, bytes) {
    const blob = new Blob([bytes]);
    this.files.set(path, { blob });
    if (path.startsWith(`${outbox}/`)) outputs.set(path.slice(outbox.length + 1), bytes);
    else made.set(path, blob);
  },
};

function unpackArchives() {
  for (const [path, { blob, borrowed }] of [...storage.files]) {
    const folder = folderOfArchive(path);
    if (!folder || !borrowed) continue;
    try {
      for (const [name, bytes] of Object.entries(unzipSync(bytesOf(blob)))) {
        if (name.endsWith('/')) continue;
        const file = new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (bytes)]);
        storage.files.set(`${folder}/${plainPath(name)}`, { blob: file, borrowed });
      }
    } catch (thrown) {
      const advice = 'unpack it yourself, and open its files';
      throw new StudioError('corrupt', `${path}: this archive cannot be unpacked (${reasonOf(thrown)}); ${advice}`);
    }
  }
}

/** @returns {Download | null} */
function download() {
  const names = [...outputs.keys()];
  if (!names.length) return null;
  if (names.length === 1) return { name: names[0], blob: new Blob([...outputs.values()]) };
  // The last to be written is the one that names the others.
  const title = names[names.length - 1].split('/')[0].replace(/(\.sheet)?\.\w+$/, '');
  return zipped(title, Object.fromEntries(outputs));
}

const progressMilliseconds = 60;
let lastProgress = { stage: '', time: 0 };

/**
 * @param {string} stage
 * @param {number} done
 */
function progress(stage, done) {
  const time = performance.now();
  if (stage === lastProgress.stage && time - lastProgress.time < progressMilliseconds) return;
  lastProgress = { stage, time };
  page.postMessage({ stage, done });
}

/**
 * @param {Instance} instance
 * @param {Order} order
 */
function run(instance, { order, needsLoaded, loaded, files }) {
  const { exports } = instance;
  storage.files = files;
  unpackArchives();
  const ready = !loaded || instance.unpack(loaded, exports._engine_take_files);
  const ran = ready && instance.unpack(order, () => exports._engine_run_order(Number(needsLoaded)));
  if (!ran) throw new RangeError('out of memory');
  if (!exports._engine_order_went_well()) outputs.clear();
  const outcome = instance.pack(exports._engine_pack_outcome);
  const memory = exports.HEAPU8.length;
  page.postMessage({ outcome, made, download: download(), memory }, buffersOf(outcome));
  made = new Map();
  outputs = new Map();
}

/**
 * @param {unknown} thrown
 * @returns {Failure}
 */
function failureOf(thrown) {
  const message = reasonOf(thrown);
  if (thrown instanceof StudioError) return { code: thrown.code, message };
  // Browsers agree on no type for it.
  return { code: /memory|allocation/i.test(message) ? 'memory' : 'crashed', message };
}

/** @type {Promise<Instance>} */
let starting;

// The first message is the module. The page ends a worker that has reported a failure.
onmessage = async (/** @type {MessageEvent<WebAssembly.Module | Order>} */ { data }) => {
  try {
    if (data instanceof WebAssembly.Module) {
      await (starting = Instance.create(data, storage, { progress }));
    } else {
      run(await starting, data);
    }
  } catch (thrown) {
    page.postMessage(failureOf(thrown));
  }
};
