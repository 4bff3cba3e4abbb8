// A package's textures and materials.
import * as THREE from 'three';
import { createLitMaterial } from '../mtoon.js';
import { fragment, shared, SLOTS, vertex } from './shaders.js';

/** @import { Told } from './runtime.js' */

const COLOR_SLOTS = ['BASE', 'EMISSION', 'SHADE', 'MATCAP', 'RIM'];
const SHADOW_SLOTS = ['BASE', 'UV_MASK'];
const VALUE_COUNT = 7;
const [OPAQUE, BLEND] = [0, 2];

/** By glTF's numbers. @type {Record<number, THREE.Wrapping>} */
const WRAPS = { 33071: THREE.ClampToEdgeWrapping, 33648: THREE.MirroredRepeatWrapping };
/** @type {Record<number, THREE.MinificationTextureFilter>} */
const FILTERS = {
  9728: THREE.NearestFilter,
  9729: THREE.LinearFilter,
  9984: THREE.NearestMipmapNearestFilter,
  9985: THREE.LinearMipmapNearestFilter,
  9986: THREE.NearestMipmapLinearFilter,
};

export class Look {
  /** @type {Map<string, THREE.Texture>} */
  #textures = new Map();
  #samplers;
  #images;
  #materials;
  #driven;

  /**
   * @param {Told} told
   * @param {ImageBitmap[]} images
   */
  constructor(told, images) {
    this.#samplers = told.integers('textures');
    this.#images = images;
    this.#driven = told.integers('driven');
    this.#materials = told.texts('materials').map((name, i) => ({
      name,
      settings: told.floats('materialSettings')[i],
      values: told.floats('materialValues')[i],
      slots: told.floats('materialSlots')[i],
    }));
  }

  /**
   * @param {number} number
   * @param {boolean} isColor
   */
  #texture(number, isColor) {
    const key = `${number} ${isColor}`;
    const [image, wrapU, wrapV, shrinking, growing] = this.#samplers[number];
    const texture = this.#textures.get(key) ?? Object.assign(new THREE.Texture(this.#images[image]), {
      wrapS: WRAPS[wrapU] ?? THREE.RepeatWrapping,
      wrapT: WRAPS[wrapV] ?? THREE.RepeatWrapping,
      minFilter: FILTERS[shrinking] ?? THREE.LinearMipmapLinearFilter,
      magFilter: FILTERS[growing] === THREE.NearestFilter ? THREE.NearestFilter : THREE.LinearFilter,
      colorSpace: isColor ? THREE.SRGBColorSpace : THREE.NoColorSpace,
      flipY: false,
      needsUpdate: true,
    });
    this.#textures.set(key, texture);
    return texture;
  }

  /**
   * What draws one material of the package.
   * @param {number} number
   * @param {{ defines: Record<string, number>, uniforms: Record<string, THREE.IUniform>, firstValue: number }} cast
   */
  createPasses(number, cast) {
    const { name, settings, values, slots } = this.#materials[number];
    const [, alphaMode, doubleSided, , , , blendWritesDepth, queueOffset] = settings;
    const driven = new Int32Array(VALUE_COUNT).fill(-1);
    this.#driven.forEach(([material, value], i) => { if (material === number) driven[value] = cast.firstValue + i; });

    /** @param {string[]} wanted */
    const sourceWith = (wanted) => {
      const defines = { ...cast.defines };
      /** @type {Record<string, THREE.IUniform>} */
      const uniforms = { ...cast.uniforms, settings: { value: settings }, values: { value: values }, slots: { value: slots }, driven: { value: driven } };
      uniforms.material_number = { value: number };
      SLOTS.forEach((slot, i) => {
        const texture = slots[8 * i + 7];
        if (texture < 0 || !wanted.includes(slot)) return;
        defines[`HAS_${slot}`] = 1;
        uniforms[`picture_${i}`] = { value: this.#texture(texture, COLOR_SLOTS.includes(slot)) };
      });
      return { defines, uniforms, shared, vertex, fragment };
    };
    const seen = sourceWith(SLOTS);
    const cutOut = sourceWith(alphaMode === OPAQUE ? [] : SHADOW_SLOTS);
    const blends = alphaMode === BLEND;
    const side = doubleSided ? THREE.DoubleSide : THREE.FrontSide;
    return {
      name,
      // MToon's queue, in which what writes depth comes first.
      order: blends ? queueOffset + (blendWritesDepth ? 0 : 19) : 0,
      surface: createLitMaterial('surface', seen, { name, side, transparent: blends, depthWrite: !blends || blendWritesDepth !== 0 }),
      outline: settings[12] + settings[13] > 0 ? createLitMaterial('outline', seen) : undefined,
      shadow: createLitMaterial('shadow', cutOut),
      distance: createLitMaterial('distance', cutOut),
    };
  }

  dispose() {
    for (const texture of this.#textures.values()) texture.dispose();
    for (const image of this.#images) image.close();
  }
}
