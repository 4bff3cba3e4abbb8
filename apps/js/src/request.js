// Turns a call's arguments into a request: plain data that can be sent to a worker.
import { MarionetteError, messageOf } from './error.js';

/** @import { Bytes, Input, Job } from './index.js' */

/**
 * @typedef {'inspect' | 'rig' | 'file' | 'bake' | 'package'} Task
 * @typedef {{ name: string, value: boolean | number | string | (number | string)[], clip: string | null }} Setting
 *
 * @typedef {object} Request
 * @property {Task} task
 * @property {Map<string, Uint8Array<ArrayBuffer>>} files by path
 * @property {string[]} inputs the paths of the avatar and then the motions, or of what is inspected
 * @property {Setting[]} settings
 * @property {string | null} recipe
 * @property {string} output
 */

const CALL_MEMBERS = ['files', 'options', 'signal', 'onProgress', 'onWarning'];
const JOB_MEMBERS = [...CALL_MEMBERS, 'avatar', 'motions', 'clips', 'recipe'];
const MEMBERS = { inspect: CALL_MEMBERS, rig: [...CALL_MEMBERS, 'mesh', 'output'], bake: JOB_MEMBERS, file: [...JOB_MEMBERS, 'output'], package: [...JOB_MEMBERS, 'output'] };
const OUTPUTS = { inspect: '', rig: 'rigged.vrm', bake: 'bake', file: 'animated.glb', package: 'character.mpack' };

/** @param {string} message */
const invalid = (message) => new MarionetteError('invalid', message);

/** Unlike `instanceof`, this also knows what another frame made. @param {unknown} value */
const kindOf = (value) => Object.prototype.toString.call(value).slice('[object '.length, -1);

/**
 * @param {any} value
 * @returns {value is Bytes}
 */
const isBytes = (value) => ArrayBuffer.isView(value) || ['ArrayBuffer', 'Blob', 'File'].includes(kindOf(value));

/**
 * Copies at once, so that what the caller does with its bytes afterwards changes nothing.
 * @param {Bytes} bytes
 * @param {string} path
 */
async function copyOf(bytes, path) {
  try {
    if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength).slice();
    return new Uint8Array('arrayBuffer' in bytes ? await bytes.arrayBuffer() : bytes.slice(0));
  } catch (cause) {
    throw new MarionetteError('io', `${path}: cannot read (${messageOf(cause)}); choose the file again`, { cause });
  }
}

/** The files of one call, each under a path of its own. */
class Files {
  /** @type {Map<string, Bytes>} */
  byPath = new Map();
  /** The paths that were given in place of files. @type {string[]} */
  named = [];

  /**
   * @param {Input | undefined} input
   * @param {string} role what the caller gave it as, and its name if it has none
   * @returns {string} its path
   */
  add(input, role) {
    if (typeof input === 'string') {
      this.named.push(input);
      return input;
    }
    const bytes = isBytes(input) ? input : input?.bytes;
    if (!input || !isBytes(bytes)) throw invalid(`'${role}' must be a File, bytes, or {name, bytes}`);
    const name = ('name' in input && String(input.name).replaceAll('\\', '/')) || role;
    let path = name;
    for (let n = 2; (this.byPath.get(path) ?? bytes) !== bytes; n++) path = `${n}/${name}`;
    this.byPath.set(path, bytes);
    return path;
  }

  /**
   * @param {Iterable<Input> | undefined} inputs
   * @param {string} member
   * @param {string} role
   */
  addAll(inputs = [], member, role) {
    if (isBytes(inputs) || typeof inputs !== 'object' || !inputs?.[Symbol.iterator]) throw invalid(`'${member}' must be a list of files`);
    return Array.from(inputs, (input) => this.add(input, role));
  }

  async read() {
    const paths = [...this.byPath.keys()];
    const missing = this.named.find((name) => name !== '.' && !paths.some((path) => `${path}/`.startsWith(name.replace(/\/?$/, '/'))));
    if (missing !== undefined) throw new MarionetteError('io', `${missing}: this file is not in 'files'; read or fetch it, and give its bytes there`);
    return new Map(await Promise.all(Array.from(this.byPath, async ([path, bytes]) => /** @type {const} */ ([path, await copyOf(bytes, path)]))));
  }
}

/** Whether a value is a plain object, and no file. @param {any} value */
const isData = (value) => kindOf(value) === 'Object' && !('bytes' in value);

/**
 * An object as JSON text, with each file in it replaced by its path.
 * @param {object} object
 * @param {string} name of its option
 * @param {Files} files
 */
const textOf = (object, name, files) =>
  JSON.stringify(Object.fromEntries(Object.entries(object).map(([member, value]) => [member, isBytes(value) || isBytes(value?.bytes) ? files.add(value, name) : value])));

/**
 * @param {object | undefined} options
 * @param {string | null} clip
 * @param {Files} files
 * @returns {Setting[]}
 */
function settingsOf(options, clip, files) {
  return Object.entries(options ?? {}).filter(([, value]) => value !== undefined && value !== null).map(([name, value]) => {
    if (Array.isArray(value)) return { name, value: value.map((item) => (isData(item) ? textOf(item, name, files) : String(item))), clip };
    if (isData(value)) return { name, value: textOf(value, name, files), clip };
    return { name, value: ['boolean', 'number', 'string'].includes(typeof value) ? value : files.add(value, name), clip };
  });
}

/**
 * @param {Task} task
 * @param {Job<object> & { output?: string, mesh?: Input }} job
 * @param {Input} [inspected]
 * @returns {Promise<Request>}
 */
export async function requestFor(task, job, inspected) {
  if (kindOf(job) !== 'Object') throw invalid(`give an object with any of these members: ${MEMBERS[task].join(', ')}`);
  const stray = Object.keys(job).find((member) => !MEMBERS[task].includes(member));
  if (stray) throw invalid(`'${stray}' is not a known member; use one of: ${MEMBERS[task].join(', ')}`);
  const target = task === 'file' && /** @type {{ target?: string }} */ (job.options)?.target;
  const output = job.output ?? (target && target !== 'none' ? 'animated' : OUTPUTS[task]); // a target adds its extension
  if (typeof output !== 'string' || /[/\\]/.test(output)) throw invalid("'output' must be a file's name, with no folder");

  const files = new Files();
  const inputs = [];
  if (task === 'inspect') inputs.push(files.add(inspected, 'file'));
  else if (task === 'rig') inputs.push(files.add(job.mesh, 'mesh'));
  else if (job.avatar || job.motions || !job.recipe) inputs.push(files.add(job.avatar, 'avatar'));
  inputs.push(...files.addAll(job.motions, 'motions', 'motion'));
  files.addAll(job.files instanceof Map ? Array.from(job.files, ([name, bytes]) => ({ name, bytes })) : /** @type {Input[]} */ (job.files), 'files', 'file');
  const recipe = job.recipe ? files.add(job.recipe, 'recipe') : null;
  const settings = [
    ...settingsOf(job.options, null, files),
    ...Object.entries(job.clips ?? {}).flatMap(([clip, options]) => settingsOf(options, clip, files)),
  ];
  return { task, files: await files.read(), inputs, settings, recipe, output };
}
