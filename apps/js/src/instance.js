// One instance of the WebAssembly module, and its memory as bytes and text.
import { MarionetteError } from './error.js';
import createModule from './module.js';

/** @import { Module } from './module.js' */

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();

export class Instance {
  /** @param {Module} module */
  constructor(module) {
    this.module = module;
  }

  /**
   * @param {WebAssembly.Module} compiled
   * @returns {Promise<Instance>}
   */
  static create(compiled) {
    return new Promise((resolve, reject) => {
      createModule({
        host: { processId: () => 1 }, // the C library asks as it starts, before the caller sets a host
        instantiateWasm: (imports, receive) => void WebAssembly.instantiate(compiled, imports).then(receive, reject),
        printErr() {}, // only of an abort, which also throws
      }).then((module) => resolve(new Instance(module)), reject);
    });
  }

  /**
   * A view, which lasts until the memory grows. Without a size, it ends before a zero byte.
   * @param {number} address
   * @param {number} [size]
   */
  view(address, size) {
    const start = address >>> 0;
    const memory = this.module.HEAPU8;
    return memory.subarray(start, size === undefined ? memory.indexOf(0, start) : start + (size >>> 0));
  }

  /**
   * @param {number} address
   * @param {number} [size]
   */
  text(address, size) {
    return decoder.decode(this.view(address, size));
  }

  /**
   * Copies bytes or text into a new block, with a zero byte after them, and returns its address.
   * @param {Uint8Array | string} content
   */
  put(content) {
    const bytes = typeof content === 'string' ? encoder.encode(content) : content;
    const address = bytes.length < 2 ** 32 - 1 ? this.module._malloc(bytes.length + 1) >>> 0 : 0;
    if (!address) throw new MarionetteError('memory', 'out of memory; use smaller or fewer files');
    this.module.HEAPU8.set(bytes, address);
    this.module.HEAPU8[address + bytes.length] = 0;
    return address;
  }
}
