// A file that `marionette package` wrote, ready for the GPU.
import { Look } from './look.js';
import { failure, numberOf, Runtime } from './runtime.js';
import { Shape } from './shape.js';

/** @import { Told } from './runtime.js' */

export class Package {
  /**
   * @internal Use `loadPackage`.
   * @param {string} name
   * @param {Runtime} runtime
   * @param {Told} told
   * @param {ImageBitmap[]} images
   */
  constructor(name, runtime, told, images) {
    const [[, , hasMachine, hasRagdoll]] = told.integers('facts');
    /** The file's, as errors give it. */
    this.name = name;
    /** The avatar's name, authors and licence. */
    this.credit = told.texts('credit')[0];
    /** A clip's `duration` is in seconds, and its `speed` in metres a second. */
    this.clips = told.floats('clipFacts').map(([duration, loops, x, z], i) => (
      { name: told.texts('clips')[i], duration, loops: loops !== 0, speed: duration > 0 ? Math.hypot(x, z) / duration : 0 }));
    this.expressions = told.texts('expressions');
    this.materials = told.texts('materials');
    this.joints = told.texts('joints');
    this.hasMachine = hasMachine !== 0;
    this.hasRagdoll = hasRagdoll !== 0;
    /** @internal */
    this.inner = {
      runtime,
      shape: new Shape(told),
      look: new Look(told, images),
      clipNames: told.texts('clips'),
      bones: told.texts('bones'),
      boneJoints: told.integers('boneJoints')[0],
      parents: told.integers('parents')[0],
      rest: told.floats('rest')[0],
    };
  }

  /**
   * The number of a joint.
   * @param {string} name of a VRM 1.0 bone, such as `rightHand`, or of any node of the avatar
   */
  findJoint(name) {
    const joint = this.inner.boneJoints[this.inner.bones.indexOf(name)] ?? -1;
    return joint >= 0 ? joint : numberOf(this.joints, name, 'bone or joint');
  }

  /** Frees the textures. Dispose of its casts first. */
  dispose() {
    this.inner.shape.deltas.dispose();
    this.inner.look.dispose();
  }
}

/**
 * @param {string | URL | Blob | BufferSource} file
 * @param {AbortSignal} [signal]
 */
async function read(file, signal) {
  if (ArrayBuffer.isView(file)) return file;
  if (file instanceof ArrayBuffer) return new Uint8Array(file);
  if (file instanceof Blob) return new Uint8Array(await file.arrayBuffer());
  const response = await fetch(file, { signal });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/**
 * @param {Told} told
 * @param {string} name
 */
async function decodeImages(told, name) {
  const results = await Promise.allSettled(told.integers('images').map(async (bytes) => (
    createImageBitmap(new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (bytes)]), { premultiplyAlpha: 'none', colorSpaceConversion: 'none' }))));
  const images = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  const bad = results.findIndex(({ status }) => status === 'rejected');
  if (bad < 0) return images;
  for (const image of images) image.close();
  throw failure('corrupt', `${name}: image ${bad} cannot be decoded; repair the avatar's textures and package it again`);
}

/**
 * Rejects with an error that names the file, and has a `code` such as `io`, `corrupt` or `version`.
 * @param {string | URL | Blob | BufferSource} file an address, or the content
 * @param {{ name?: string, signal?: AbortSignal }} [options] `name` is for errors
 */
export async function loadPackage(file, { name, signal } = {}) {
  const isAddress = typeof file === 'string' || file instanceof URL;
  const title = name ?? (isAddress ? String(file) : /** @type {File} */ (file).name ?? 'the package');
  const [bytes, runtime] = await Promise.all([
    read(file, signal).catch((error) => {
      throw failure(signal?.aborted ? 'cancelled' : 'io', `${title}: cannot be read (${error.message})`, error);
    }),
    Runtime.create(),
  ]);
  const { told } = runtime.attempt(title, (lend) => runtime.call.open(lend(bytes), bytes.byteLength));
  return new Package(title, runtime, told, await decodeImages(told, title));
}
