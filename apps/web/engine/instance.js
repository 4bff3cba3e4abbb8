// One instance of the WebAssembly module, and the functions of host.h that it calls.
import create from 'marionette-engine';
import { Packer, Unpacker } from './parcel.js';
/** @import { Exports } from 'marionette-engine' */
/** @import { Parcel } from './parcel.js' */

/**
 * What the C code sees as its storage.
 * @typedef {object} Storage
 * @property {Map<string, { blob: Blob, borrowed?: boolean }>} files by path
 * @property {(path: string) => Uint8Array} read throws when it cannot
 * @property {(path: string, bytes: Uint8Array<ArrayBuffer>) => void} write
 */

/**
 * @typedef {object} Listener
 * @property {(stage: string, done: number) => void} [progress] of the task that a worker runs
 * @property {(changes: number) => void} [changed] the model has; it must not be called from here
 * @property {(ticket: number, code: string, message: string) => void} [ended] with no code if well
 */

const encoder = new TextEncoder();
const decoder = new TextDecoder();
const pathKinds = { missing: 0, file: 1, folder: 2 };

/**
 * @param {Storage} storage
 * @param {string} folder
 */
function namesIn(storage, folder) {
  const start = folder === '.' ? '' : `${folder}/`;
  const below = [...storage.files.keys()].filter((path) => path.startsWith(start));
  return [...new Set(below.map((path) => path.slice(start.length).split('/')[0]))];
}

export class Instance {
  /** @type {Exports} */
  exports = /** @type {never} */ (null);
  /** @type {Packer | Unpacker | null} */
  #mover = null;
  /** @type {Uint8Array | null} what host_take will copy */
  #offered = null;

  /**
   * @param {WebAssembly.Module} module
   * @param {Storage} storage
   * @param {Listener} listener
   * @param {HTMLCanvasElement} [canvas]
   */
  static async create(module, storage, listener, canvas) {
    const instance = new Instance();
    const host = instance.#host(storage, listener);
    instance.exports = await new Promise((resolve, reject) => {
      /** @type {Parameters<typeof create>[0]['instantiateWasm']} */
      const instantiateWasm = (imports, receive) => {
        WebAssembly.instantiate(module, imports).then((made) => receive(made, module), reject);
        return {};
      };
      create({ instantiateWasm, locateFile: (name) => name, host, canvas }).then(resolve, reject);
    });
    return instance;
  }

  /**
   * @param {Storage} storage
   * @param {Listener} listener
   * @returns {Record<string, (...numbers: number[]) => unknown>}
   */
  #host(storage, listener) {
    return {
      find: (pointer) => {
        const path = this.#text(pointer);
        if (storage.files.has(path)) return pathKinds.file;
        return namesIn(storage, path).length ? pathKinds.folder : pathKinds.missing;
      },
      size: (path) => storage.files.get(this.#text(path))?.blob.size ?? -1,
      read: (path) => {
        try {
          this.#offered = storage.read(this.#text(path));
          return this.#offered.length;
        } catch {
          return -1;
        }
      },
      list: (folder) => {
        const names = namesIn(storage, this.#text(folder));
        this.#offered = encoder.encode(names.map((name) => `${name}\0`).join(''));
        return this.#offered.length;
      },
      take: (pointer) => {
        if (pointer && this.#offered) this.exports.HEAPU8.set(this.#offered, pointer >>> 0);
        this.#offered = null;
      },
      write: (path, bytes, size) => storage.write(this.#text(path), this.#view(bytes, size).slice()),
      move: (bytes, size) => this.#mover?.move(this.#view(bytes, size)),
      progress: (stage, done) => listener.progress?.(this.#text(stage), done),
      changed: (changes) => listener.changed?.(changes),
      ended: (ticket, code, message) =>
        listener.ended?.(ticket, this.#text(code), this.#text(message)),
    };
  }

  /**
   * Pointers above 2 GB arrive as negative numbers.
   * @param {number} pointer
   * @param {number} size
   */
  #view(pointer, size) {
    return this.exports.HEAPU8.subarray(pointer >>> 0, (pointer >>> 0) + (size >>> 0));
  }

  /** @param {number} pointer */
  #text(pointer) {
    const end = this.exports.HEAPU8.indexOf(0, pointer >>> 0);
    return decoder.decode(this.#view(pointer, end - (pointer >>> 0)));
  }

  /**
   * Runs a command of commands.c, and returns its answer as JSON text.
   * @param {string} command
   * @param {unknown[]} values
   */
  askForText(command, ...values) {
    const request = encoder.encode(`${JSON.stringify([command, ...values])}\0`);
    const pointer = this.exports._malloc(request.length);
    if (!pointer) throw new RangeError('out of memory');
    this.#view(pointer, request.length).set(request);
    const answer = this.exports._engine_ask(pointer);
    this.exports._free(pointer);
    if (!answer) throw new TypeError(`the engine cannot do ${command}(${values.join(', ')})`);
    return this.#text(answer);
  }

  /**
   * @param {string} command
   * @param {unknown[]} values
   */
  ask(command, ...values) {
    return JSON.parse(this.askForText(command, ...values));
  }

  /**
   * Collects what the C code packs during `call`.
   * @param {() => void} call
   */
  pack(call) {
    const packer = (this.#mover = new Packer());
    try {
      call();
      return packer.finish();
    } finally {
      this.#mover = null;
    }
  }

  /**
   * Supplies what the C code unpacks during `call`.
   * @template T
   * @param {Parcel} parcel
   * @param {() => T} call
   */
  unpack(parcel, call) {
    this.#mover = new Unpacker(parcel);
    try {
      return call();
    } finally {
      this.#mover = null;
    }
  }
}
