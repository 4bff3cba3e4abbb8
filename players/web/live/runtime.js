// One instance of the runtime's WebAssembly. apps/js/live is its other side.

/** By the numbers of mari_error_code. */
const CODES = ['', 'corrupt', 'unsupported', 'version', 'limit', 'memory', 'io', 'not-humanoid', 'invalid'];
const NOT_SUPPORTED = 52; // WASI's ENOSYS
const ARRAYS = { f: Float32Array, i: Int32Array, h: Uint16Array, b: Uint8Array };

/**
 * An error like those of the converter.
 * @param {string} code
 * @param {string} message
 * @param {unknown} [cause]
 */
export const failure = (code, message, cause) => Object.assign(new Error(message, { cause }), { name: 'MarionetteError', code });

/**
 * The number of a name, or an error that lists the names.
 * @param {string[]} names
 * @param {string} name
 * @param {string} what
 */
export function numberOf(names, name, what) {
  const number = names.indexOf(name);
  if (number < 0) throw new RangeError(`there is no ${what} "${name}"; there are: ${names.join(', ') || 'none'}`);
  return number;
}

// three.js's own toArray and fromArray meet so many kinds of array that the browser boxes their numbers.

/** @param {Float32Array} floats @param {number} at @param {import('three').Vector3} vector */
export function writeVector(floats, at, vector) {
  floats[at] = vector.x;
  floats[at + 1] = vector.y;
  floats[at + 2] = vector.z;
}

/** @param {import('three').Vector3} vector @param {Float32Array} floats @param {number} at */
export function readVector(vector, floats, at) {
  vector.x = floats[at];
  vector.y = floats[at + 1];
  vector.z = floats[at + 2];
}

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

async function compile() {
  const { wasm } = await import('./binary.js');
  const zipped = new Blob([Uint8Array.from(atob(wasm), (letter) => letter.charCodeAt(0))]);
  return WebAssembly.compile(await new Response(zipped.stream().pipeThrough(new DecompressionStream('gzip'))).arrayBuffer());
}

/** What the runtime has told, as lists by key. */
export class Told {
  /** @type {Map<string, any[]>} */
  lists = new Map();

  /** @param {string} key @returns {string[]} */
  texts(key) { return this.lists.get(key) ?? []; }

  /** @param {string} key @returns {Float32Array[]} */
  floats(key) { return this.lists.get(key) ?? []; }

  /** @param {string} key @returns {(Int32Array | Uint16Array | Uint8Array<ArrayBuffer>)[]} */
  integers(key) { return this.lists.get(key) ?? []; }
}

export class Runtime {
  /** @type {Record<string, (...numbers: number[]) => number>} */
  call = {};

  /** All of the memory. It is replaced when the memory grows, which no frame causes. */
  floats = new Float32Array();

  /** Where in `floats` a call's real numbers go. */
  words = 0;

  /** @type {{ ground(): boolean, move(character: number): void } | null} those of the cast that is at work */
  hooks = null;

  #told = new Told();
  /** @type {Map<number, string>} */
  #names = new Map();

  static async create() {
    compiled ??= compile().catch((error) => {
      compiled = undefined;
      throw error;
    });
    const runtime = new Runtime();
    await runtime.#start(await compiled);
    return runtime;
  }

  /** @param {WebAssembly.Module} module */
  async #start(module) {
    const see = () => { this.floats = new Float32Array(/** @type {WebAssembly.Memory} */ (exports.memory).buffer); };
    const { exports } = await WebAssembly.instantiate(module, {
      host: {
        tell: this.#tell.bind(this),
        ground: () => this.hooks?.ground(),
        move: (/** @type {number} */ character) => this.hooks?.move(character),
      },
      env: { emscripten_notify_memory_growth: see },
      wasi_snapshot_preview1: new Proxy({}, { get: () => () => NOT_SUPPORTED }), // it needs no environment and no output
    });
    this.call = /** @type {Runtime['call']} */ (exports);
    see();
    this.call._initialize();
    this.words = this.call.words() / 4;
  }

  /** @param {number} key @param {number} kind @param {number} at @param {number} count */
  #tell(key, kind, at, count) {
    const Numbers = ARRAYS[/** @type {keyof typeof ARRAYS} */ (String.fromCharCode(kind))];
    const { lists } = this.#told;
    const name = this.name(key);
    if (!lists.has(name)) lists.set(name, []);
    lists.get(name)?.push(Numbers ? new Numbers(this.floats.buffer, at, count).slice() : this.#text(at));
  }

  /** @param {number} at */
  #text(at) {
    const bytes = new Uint8Array(this.floats.buffer, at);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /**
   * A text that lasts as long as the package. It is decoded once.
   * @param {number} at
   */
  name(at) {
    if (!this.#names.has(at)) this.#names.set(at, this.#text(at));
    return /** @type {string} */ (this.#names.get(at));
  }

  /**
   * Makes a call that gives 0 when it fails.
   * @param {string} subject for the error
   * @param {(lend: (array: ArrayBufferView) => number) => number} work `lend` copies an array in, for this call
   */
  attempt(subject, work) {
    /** @type {number[]} */
    const lent = [];
    const told = this.#told = new Told();
    try {
      const result = work(({ buffer, byteOffset, byteLength }) => {
        const at = this.call.malloc(byteLength + 1);
        if (!at) throw failure('memory', `${subject}: out of memory`);
        lent.push(at);
        new Uint8Array(this.floats.buffer).set(new Uint8Array(buffer, byteOffset, byteLength), at);
        return at;
      });
      if (!result) throw failure(CODES[this.call.errorCode()], `${subject}: ${this.#text(this.call.errorMessage())}`);
      return { result, told };
    } finally {
      this.#told = new Told();
      for (const at of lent) this.call.free(at);
    }
  }

  /**
   * @param {import('three').Matrix4} target
   * @param {Float32Array} floats
   * @param {number} at where three rows of four start
   */
  static readMatrix(target, floats, at) {
    const { elements } = target;
    for (let i = 0; i < 12; i++) elements[4 * (i & 3) + (i >> 2)] = floats[at + i];
    elements[3] = elements[7] = elements[11] = 0;
    elements[15] = 1;
    return target;
  }
}
