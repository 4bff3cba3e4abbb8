// Far instances as cards, with pictures that the player draws when it first needs them.
import * as THREE from 'three';
import { drawAside } from './aside.js';
import { createCardMaterial, createCellMaterials } from './card_shaders.js';
import {
  Cards, CELLS_A_PAGE, FIRST_TEXEL_SHARE, FLOATS_A_CARD, nearestView, PAGE_COLUMNS, PAGE_ROWS, VIEW_COUNT, WHOLE_TEXEL_SHARE,
} from './cards.js';
import { CARD_CLIP, FADE_END, FADE_RATE, PRESENCE, STRIDE, WHOLE_SHARE } from './instances.js';
import { createGeometry, createMesh, showsOutline, surfaceRange, widestOutline } from './levels.js';
import { LEAST_USERS_A_PAGE, MOST_PAGES, NONE, Pages } from './pages.js';
import { IN_VIEW } from './sight.js';

/** @import { Bake } from './bake.js' */
/** @import { Crowd } from './crowd.js' */
/** @import { Source } from './mtoon.js' */
/** @import { Sight } from './sight.js' */

const MOST_MATERIALS = 255; // a texel names one in a byte

/** Half of a body's depth, as a share of a cell's width. */
const HALF_DEPTH = 0.25;

const FLOATS_A_PAGE = CELLS_A_PAGE * FLOATS_A_CARD;
const CELL_FORMAT = { format: THREE.RGBAIntegerFormat, type: THREE.UnsignedShortType, minFilter: THREE.NearestFilter, magFilter: THREE.NearestFilter };
const NOTHING = new Uint32Array(4);

export class Impostors {
  #bake;
  #floats;
  #cards;
  #pages;
  #widestOutline;
  #levelHasOutline;
  #hasOutlines = false;
  /** The strip that each instance would show: `clip * VIEW_COUNT + view`. */
  #strips;
  #attributes;
  #cardFloats = new Float32Array(MOST_PAGES * FLOATS_A_PAGE);
  #target = new THREE.WebGLArrayRenderTarget(1, 1, 0);
  #uniforms = {
    cards: { value: new THREE.DataTexture(this.#cardFloats, FLOATS_A_PAGE / 4, MOST_PAGES, THREE.RGBAFormat, THREE.FloatType) },
    cells: { value: Object.assign(this.#target.texture, CELL_FORMAT) },
    page: { value: 0 },
    cell_clip: { value: new THREE.Vector4() },
    cell_clock: { value: new THREE.Vector3() },
    is_multisampled: { value: false },
  };

  #cellMaterials;
  #cellGeometries;
  /** @type {WeakMap<object, number[]>} What each page shows, by a renderer's statistics, which a restored context replaces. */
  #drawn = new WeakMap();

  /**
   * Gives null where a crowd can have none.
   * @param {Bake} bake
   * @param {number} capacity
   * @param {Float32Array} floats of the instances
   * @param {Source} source of the meshes
   */
  static create(bake, capacity, floats, source) {
    const { mesh, materials } = bake.manifest;
    if (capacity < LEAST_USERS_A_PAGE || mesh.levels.length < 2 || materials.length > MOST_MATERIALS) return null;
    const cards = new Cards(bake);
    return cards.texel > 0 && Number.isFinite(cards.texel) ? new Impostors(bake, capacity, floats, source, cards) : null;
  }

  /**
   * @param {Bake} bake
   * @param {number} capacity
   * @param {Float32Array} floats
   * @param {Source} meshSource
   * @param {Cards} cards
   */
  constructor(bake, capacity, floats, meshSource, cards) {
    this.#bake = bake;
    this.#floats = floats;
    this.#cards = cards;
    this.#pages = new Pages(bake.manifest.clips.length * VIEW_COUNT, (strip) => this.#timingOf(strip).pageCount);
    this.#widestOutline = widestOutline(bake.manifest);
    this.#levelHasOutline = showsOutline(bake.manifest, cards.level);
    this.#strips = new Int32Array(capacity);
    /** How many of each instance's pixels its card draws, up to WHOLE_SHARE. The mesh draws the others. */
    this.shares = new Uint8Array(capacity);

    const source = {
      ...meshSource,
      defines: { ...meshSource.defines, MARI_CELL_WIDTH: cards.cellWidth, MARI_CELL_HEIGHT: cards.cellHeight },
      uniforms: {
        ...meshSource.uniforms,
        ...this.#uniforms,
        ground: { value: bake.bounds.min.y + 0.5 * cards.texel }, // a little above the soles, which the floor would fight with
        half_depth: { value: HALF_DEPTH * cards.cellWidth * cards.texel },
      },
    };
    this.#cellMaterials = createCellMaterials(bake.manifest, source);
    this.#cellGeometries = { surface: createGeometry(bake, surfaceRange(cards.level)), outline: createGeometry(bake, cards.level.outline) };
    this.#attributes = {
      instance_number: new THREE.InstancedBufferAttribute(new Uint32Array(capacity), 1).setUsage(THREE.DynamicDrawUsage),
      instance_strip: new THREE.InstancedBufferAttribute(new Float32Array(4 * capacity), 4).setUsage(THREE.DynamicDrawUsage),
    };
    // A card reads none of the bake's attributes, but has them uploaded for the cells.
    this.mesh = createMesh('impostors', createGeometry(bake, [0, 6], this.#attributes).setIndex(null), createCardMaterial(source));
    this.mesh.onBeforeRender = (renderer) => {
      const samples = renderer.getRenderTarget()?.samples;
      this.#uniforms.is_multisampled.value = samples === undefined ? Boolean(renderer.getContextAttributes()?.antialias) : samples > 1;
      this.#drawPages(renderer);
    };
  }

  /** @param {number} strip */
  #timingOf(strip) {
    return this.#cards.timingOf(Math.floor(strip / VIEW_COUNT));
  }

  /**
   * Decides who is an impostor, and sets `shares`.
   * @param {Crowd} crowd
   * @param {Sight} sight
   * @param {number} time
   */
  show({ impostors, outlines, receiveShadow }, sight, time) {
    const hasOutlines = outlines && this.#levelHasOutline;
    if (hasOutlines !== this.#hasOutlines) this.#drawn = new WeakMap();
    this.#hasOutlines = hasOutlines;
    this.shares.fill(0);
    // An outline of a width on the screen would shrink with the card.
    if (impostors && !(outlines && this.#widestOutline === Infinity)) this.#demandStrips(sight, time);
    this.#pages.assign();
    const count = this.#gather(sight.count);
    for (const attribute of count ? Object.values(this.#attributes) : []) {
      attribute.clearUpdateRanges();
      attribute.addUpdateRange(0, count * attribute.itemSize);
      attribute.needsUpdate = true;
    }
    this.mesh.geometry.instanceCount = count;
    this.mesh.visible = count > 0;
    this.mesh.receiveShadow = receiveShadow;
    this.mesh.castShadow = false; // a coarse mesh casts it
  }

  /**
   * One that is in a cross-fade, or only partly present, stays a mesh.
   * @param {Sight} sight
   * @param {number} time
   */
  #demandStrips({ count, states, allowedErrors, eye, bounds: { center } }, time) {
    const first = this.#cards.texel / FIRST_TEXEL_SHARE;
    const rise = WHOLE_SHARE / (this.#cards.texel / WHOLE_TEXEL_SHARE - first);
    const m = this.#floats;
    for (let instance = 0, at = 0; instance < count; instance++, at += STRIDE) {
      const share = Math.min((allowedErrors[instance] - first) * rise, WHOLE_SHARE);
      if (!(share >= 1) || states[instance] !== IN_VIEW) continue;
      if (m[at + CARD_CLIP] < 0 || m[at + PRESENCE] < 1 || (m[at + FADE_END] - time) * m[at + FADE_RATE] > 0) continue;
      const x = eye.x - eye.w * (m[at] * center.x + m[at + 1] * center.y + m[at + 2] * center.z + m[at + 3]);
      const y = eye.y - eye.w * (m[at + 4] * center.x + m[at + 5] * center.y + m[at + 6] * center.z + m[at + 7]);
      const z = eye.z - eye.w * (m[at + 8] * center.x + m[at + 9] * center.y + m[at + 10] * center.z + m[at + 11]);
      const view = nearestView(m[at] * x + m[at + 4] * y + m[at + 8] * z, m[at + 1] * x + m[at + 5] * y + m[at + 9] * z,
        m[at + 2] * x + m[at + 6] * y + m[at + 10] * z);
      this.shares[instance] = share;
      this.#strips[instance] = m[at + CARD_CLIP] * VIEW_COUNT + view;
      this.#pages.demand(this.#strips[instance]);
    }
  }

  /** @param {number} instanceCount Lists those whose strips have pages, and gives their number. */
  #gather(instanceCount) {
    const { instance_number: { array: numbers }, instance_strip: { array: strips } } = this.#attributes;
    let count = 0;
    for (let instance = 0; instance < instanceCount; instance++) {
      if (this.shares[instance] === 0) continue;
      const page = this.#pages.firstPages[this.#strips[instance]];
      if (page === NONE) {
        this.shares[instance] = 0;
        continue;
      }
      const { intervals, rate } = this.#timingOf(this.#strips[instance]);
      strips[4 * count] = page * CELLS_A_PAGE;
      strips[4 * count + 1] = intervals;
      strips[4 * count + 2] = rate;
      strips[4 * count + 3] = this.shares[instance] / WHOLE_SHARE;
      numbers[count++] = instance;
    }
    return count;
  }

  /** @param {THREE.WebGLRenderer} renderer Draws the pages that do not yet show what their strips need. */
  #drawPages(renderer) {
    const { owners, firstPages } = this.#pages;
    if (this.#target.depth !== owners.length) { // WebGL cannot enlarge a texture, so every page is drawn again
      this.#target.setSize(PAGE_COLUMNS * this.#cards.cellWidth, PAGE_ROWS * this.#cards.cellHeight, owners.length);
      this.#drawn = new WeakMap();
    }
    const drawn = this.#drawn.get(renderer.info.render) ?? [];
    this.#drawn.set(renderer.info.render, drawn);
    const stale = owners.flatMap((strip, page) => {
      const part = page - firstPages[strip];
      if (strip === NONE || drawn[page] === strip * MOST_PAGES + part) return [];
      drawn[page] = strip * MOST_PAGES + part;
      return [{ page, clip: Math.floor(strip / VIEW_COUNT), view: strip % VIEW_COUNT, firstCell: part * CELLS_A_PAGE, cellCount: 0 }];
    });
    if (stale.length === 0) return;
    for (const each of stale.sort((a, b) => a.clip - b.clip || a.firstCell - b.firstCell)) {
      const floats = this.#cardFloats.subarray(each.page * FLOATS_A_PAGE);
      each.cellCount = this.#cards.fitPage(floats, each.clip, each.view, each.firstCell, this.#hasOutlines ? this.#widestOutline : 0);
    }
    this.#uniforms.cards.value.needsUpdate = true;
    for (const each of stale) this.#drawPage(renderer, each);
  }

  /**
   * @param {THREE.WebGLRenderer} renderer
   * @param {{ page: number, clip: number, firstCell: number, cellCount: number }} content
   */
  #drawPage(renderer, { page, clip, firstCell, cellCount }) {
    const { firstFrame, frameCount, frameRate, bounds: { min, max } } = this.#bake.manifest.clips[clip];
    const step = (frameCount - 1) / frameRate / this.#cards.timingOf(clip).intervals;
    this.#uniforms.page.value = page;
    this.#uniforms.cell_clip.value.set(firstFrame, frameCount - 1, frameRate, 0);
    this.#uniforms.cell_clock.value.set(firstCell * step, step, 2 * Math.hypot(...max.map((most, axis) => most - min[axis])));
    drawAside(renderer, this.#target, page, (draw) => {
      const gl = /** @type {WebGL2RenderingContext} */ (renderer.getContext());
      renderer.state.buffers.color.setMask(true);
      renderer.state.buffers.depth.setMask(true);
      gl.clearBufferuiv(gl.COLOR, 0, NOTHING); // the renderer would take the page's background
      renderer.clearDepth();
      for (const pass of /** @type {const} */ (['surface', 'outline'])) {
        this.#cellGeometries[pass].instanceCount = cellCount;
        if (pass === 'surface' || this.#hasOutlines) draw(this.#cellGeometries[pass], this.#cellMaterials[pass]);
      }
    });
  }

  dispose() {
    const { mesh } = this;
    for (const each of [mesh.geometry, mesh.material, ...Object.values(this.#cellMaterials), this.#target, this.#uniforms.cards.value]) each.dispose();
  }
}
