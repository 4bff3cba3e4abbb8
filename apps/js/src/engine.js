// Carries out one request through api.c, on the thread that calls it.
import { MarionetteError } from './error.js';
import { Instance } from './instance.js';

/** @import { ErrorCode, Progress, Result } from './index.js' */
/** @import { Request, Setting, Task } from './request.js' */

/**
 * A row of the library's table of options, as mari_capabilities_json gives it.
 * @typedef {object} Option
 * @property {string} name
 * @property {string} help
 * @property {string} type
 * @property {string | null} unit
 * @property {string | null} default
 * @property {Record<string, string> | null} defaults by output, where the default depends on it
 * @property {string | null} unset
 * @property {[number, number] | null} range
 * @property {string[] | null} choices
 * @property {boolean} repeats
 * @property {boolean} perClip
 * @property {string[]} outputs
 *
 * @typedef {{ version: string, tables: { title: string, options: Option[] }[] }} Tables
 * @typedef {{ warn(message: string): void, progress(progress: Progress): void }} Observer
 */

/**
 * By mari_error_code. Nothing here draws, so the graphics error needs no code of its own.
 * @type {ErrorCode[]}
 */
const CODES = ['crashed', 'corrupt', 'unsupported', 'version', 'limit', 'memory', 'io', 'not-humanoid', 'invalid', 'unsupported', 'cancelled'];
const OUTPUTS = ['file', 'bake', 'package']; // mari_output
const FUNCTIONS = { inspect: 'inspect', rig: 'rig', file: 'retarget', bake: 'bake', package: 'package' };
const OUTPUT_FOLDER = 'output/';

/** Options of the command that name what it reads and writes. A call has other ways to say that. */
const COMMAND_ONLY = ['output', 'report', 'recipe'];

/**
 * The options that a task takes. Inspecting takes those of the table that loads files.
 * @param {Tables} tables
 * @param {Task} task
 */
export function optionsOf({ tables }, task) {
  if (task === 'inspect') return tables.find(({ options }) => options.some(({ name }) => name === 'encoding'))?.options ?? [];
  return tables.flatMap(({ options }) => options).filter(({ name, outputs }) => outputs.includes(task) && !COMMAND_ONLY.includes(name));
}

/**
 * The value in the form that the command takes, once for each time that it would be given.
 * @param {Setting['value']} value
 * @param {Option | undefined} option
 */
function textsOf(value, option) {
  if (Array.isArray(value)) return option?.repeats ? value.map(String) : [value.join(',')];
  if (typeof value === 'boolean') return [value ? 'on' : 'off'];
  return [String(value)];
}

export class Engine {
  /** @type {Record<string, string>} */
  #texts = {};
  /** @type {Result['files']} */
  #files = new Map();
  #failure = new MarionetteError('crashed', 'the library failed, and gave no reason');
  #instance;

  /**
   * @param {Instance} instance
   * @param {Observer} [observer]
   */
  constructor(instance, observer) {
    this.#instance = instance;
    instance.module.host = {
      warn: (message) => observer?.warn(instance.text(message)),
      progress: (stage, done) => observer?.progress({ stage: instance.text(stage), done }),
      fail: (code, message) => void (this.#failure = new MarionetteError(CODES[code] ?? 'crashed', instance.text(message))),
      giveText: (name, at, size) => void (this.#texts[instance.text(name)] = instance.text(at, size)),
      giveFile: (path, at, size) => void this.#files.set(instance.text(path), instance.view(at, size).slice()),
      hasDrives: () => 0,
      print: (stream, at, size) => console.error(instance.text(at, size)), // a failed assertion
    };
  }

  /**
   * @param {WebAssembly.Module} compiled
   * @param {Observer} [observer]
   */
  static async create(compiled, observer) {
    return new Engine(await Instance.create(compiled), observer);
  }

  /**
   * Calls a function of api.c, with its text and bytes copied in, and throws if it fails.
   * @param {(...values: number[]) => number} entry
   * @param {...(number | string | Uint8Array | null)} values
   */
  #call(entry, ...values) {
    const blocks = values.map((value) => (value === null || typeof value === 'number' ? 0 : this.#instance.put(value)));
    if (!entry(...values.map((value, i) => (typeof value === 'number' ? value : blocks[i])))) throw this.#failure;
    for (const block of blocks) this.#instance.module._free(block);
  }

  /** @returns {Tables} */
  tables() {
    this.#call(this.#instance.module._api_tables);
    return JSON.parse(this.#texts.tables);
  }

  /**
   * Begins a recipe for rigging.
   * @returns {Option[]} the options that it takes
   */
  beginRigging() {
    this.#call(this.#instance.module._api_begin);
    this.#call(this.#instance.module._api_choose_rigging);
    return JSON.parse(this.#texts.options).filter((/** @type {Option} */ { name }) => !COMMAND_ONLY.includes(name));
  }

  /** @param {Request} request */
  #fillRecipe({ task, files, inputs, settings, recipe }) {
    const { module } = this.#instance;
    let options = settings.length && task !== 'rig' ? optionsOf(this.tables(), task) : [];
    if (task === 'rig') options = this.beginRigging();
    else this.#call(module._api_begin);
    for (const [path, bytes] of files) this.#call(module._api_add_file, path, bytes, bytes.length);
    for (const path of inputs) this.#call(module._api_add_input, path);
    for (const { name, value, clip } of settings) {
      const option = options.find((each) => each.name === name);
      // The library goes first, since it suggests the nearest name for one that it does not know.
      for (const text of textsOf(value, option)) this.#call(module._api_set, name, text, clip);
      if (!option) throw new MarionetteError('invalid', `${FUNCTIONS[task]}() does not take the option '${name}'`);
    }
    if (recipe !== null) this.#call(module._api_load_recipe, recipe);
  }

  /**
   * An engine serves one request.
   * @param {Request} request
   * @returns {{ description: Record<string, any> } | Omit<Result, 'warnings'> | Pick<Result, 'files' | 'summary'>}
   */
  run(request) {
    const { module } = this.#instance;
    this.#fillRecipe(request);
    if (request.task === 'inspect') {
      this.#call(module._api_inspect, request.inputs[0]);
      return { description: JSON.parse(this.#texts.description) };
    }
    let folder = OUTPUT_FOLDER;
    while ([...request.files.keys()].some((path) => `${path}/`.startsWith(folder))) folder = `_${folder}`;
    const output = folder + request.output;
    this.#call(module._api_set, 'output', output, null);
    if (request.task === 'rig') {
      this.#call(module._api_rig, output, request.output);
      return { files: this.#files, summary: this.#texts.summary };
    }
    this.#call(module._api_run, OUTPUTS.indexOf(request.task), request.task === 'bake' ? `${output}/` : folder);
    const { report, summary, missed } = this.#texts;
    return { files: this.#files, report: JSON.parse(report), summary, missedLimits: missed.split('\n').filter(Boolean) };
  }
}
