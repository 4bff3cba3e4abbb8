// What a cast's characters show apart from their pose: their presence, and their colours for materials.
import { findMaterials, UNDYED } from '../materials.js';
import { createListTexture, PAGE_WIDTH } from './shape.js';

export class Dyes {
  #names;
  #floats;

  /**
   * @param {string[]} names of the materials
   * @param {number} capacity
   */
  constructor(names, capacity) {
    this.#names = names;
    /** Texels for each character. */
    this.count = 1 + names.length;
    this.#floats = new Float32Array(4 * PAGE_WIDTH * Math.ceil(capacity * this.count / PAGE_WIDTH));
    this.texture = createListTexture(this.#floats);
  }

  /** @param {number} slot */
  reset(slot) {
    for (let texel = 0; texel < this.count; texel++) this.#floats.set(UNDYED, 4 * (slot * this.count + texel));
    this.texture.needsUpdate = true;
  }

  /**
   * @param {number} slot
   * @param {number} share
   */
  setPresence(slot, share) {
    if (this.#floats[4 * slot * this.count] === Math.fround(share)) return;
    this.#floats[4 * slot * this.count] = share;
    this.texture.needsUpdate = true;
  }

  /**
   * @param {number} slot
   * @param {string | number} material
   * @param {import('three').Color | null} color
   * @param {number} bleach
   */
  setColor(slot, material, color, bleach) {
    for (const number of findMaterials(this.#names, material)) {
      this.#floats.set(color ? [color.r, color.g, color.b, bleach] : UNDYED, 4 * (slot * this.count + 1 + number));
    }
    this.texture.needsUpdate = true;
  }
}
