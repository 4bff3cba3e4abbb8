// The texture `mari_faces`: each instance's own expressions, and its own colours for materials.
import * as THREE from 'three';
import { createDataTexture } from './bake.js';
import { PAGE_WIDTH } from './check.js';
import { writeExpressions } from './expressions.js';
import { UNDYED } from './materials.js';

/** @import { Manifest } from './manifest.js' */

/** An instance has the head of a record, and then a texel for each material, rounded up to whole heads. */
export class Faces {
  uniform = { value: createDataTexture(new Uint32Array(4 * PAGE_WIDTH), 1, 1) };

  #manifest;
  #capacity;
  #headsEach;
  /** @type {Float32Array | null} Made when first needed. */
  #floats = null;
  /** @type {Map<number, Record<string, number>>} */
  #weights = new Map();

  /**
   * @param {Manifest} manifest
   * @param {number} capacity
   */
  constructor(manifest, capacity) {
    this.#manifest = manifest;
    this.#capacity = capacity;
    this.#headsEach = 1 + Math.ceil(manifest.materials.length / manifest.record.firstBone);
  }

  /** @param {number} instance */
  #partsOf(instance) {
    const headSize = 4 * this.#manifest.record.firstBone;
    const size = this.#headsEach * headSize;
    if (!this.#floats) {
      const rows = Math.ceil(this.#capacity * size / 4 / PAGE_WIDTH);
      this.#floats = new Float32Array(4 * PAGE_WIDTH * rows);
      this.uniform.value.dispose();
      this.uniform.value = createDataTexture(new Uint32Array(this.#floats.buffer), rows, 1);
    }
    const own = this.#floats.subarray(instance * size, (instance + 1) * size);
    return { head: own.subarray(0, headSize), colors: own.subarray(headSize) };
  }

  /** @param {number} instance */
  #hasColors(instance) {
    return Boolean(this.#floats?.[4 * this.#manifest.record.firstBone * this.#headsEach * instance]);
  }

  /** @param {number} instance */
  hasExpressions(instance) {
    return this.#weights.has(instance);
  }

  /** @param {number} instance Gives the number that the shader takes, or -1. */
  headOf(instance) {
    return this.hasExpressions(instance) || this.#hasColors(instance) ? instance * this.#headsEach : -1;
  }

  /**
   * @param {number} instance
   * @param {Record<string, number> | null} weights
   */
  setExpressions(instance, weights) {
    const shows = weights !== null && Object.keys(weights).length > 0;
    if (!shows && !this.#weights.has(instance)) return;
    const hasColors = this.#hasColors(instance);
    const { head } = this.#partsOf(instance);
    writeExpressions(head, this.#manifest, weights ?? {});
    head[0] = +hasColors;
    if (shows) this.#weights.set(instance, { ...weights });
    else this.#weights.delete(instance);
    this.uniform.value.needsUpdate = true;
  }

  /**
   * @param {number} instance
   * @param {number} material
   * @param {number[] | null} dye as `mtoon_dye` takes it
   */
  setColor(instance, material, dye) {
    const { head, colors } = this.#partsOf(instance);
    for (let at = 0; !head[0] && at < colors.length; at += 4) colors.set(UNDYED, at);
    head[0] = 1;
    colors.set(dye ?? UNDYED, 4 * material);
    this.uniform.value.needsUpdate = true;
  }

  /** @param {number} instance */
  describe(instance) {
    const dyes = this.#hasColors(instance) ? this.#partsOf(instance).colors : null;
    const colors = this.#manifest.materials.flatMap(({ name }, i) => (
      !dyes || UNDYED.every((value, k) => dyes[4 * i + k] === value) ? []
        : [{ material: name, color: new THREE.Color().fromArray(dyes, 4 * i), bleach: dyes[4 * i + 3] }]));
    return { expressions: { ...this.#weights.get(instance) }, colors };
  }
}
