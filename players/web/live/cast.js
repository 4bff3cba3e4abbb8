// The live characters of one package. They are posed in one call, and drawn together.
import * as THREE from 'three';
import { Character } from './character.js';
import { Dyes } from './dyes.js';
import { readVector, writeVector } from './runtime.js';
import { createListTexture, PAGE_WIDTH } from './shape.js';

/** @import { Package } from './package.js' */
/** @import { Told } from './runtime.js' */
/** @import { Vrm } from './vrm.js' */

/**
 * A question about the ground. Find the first ground straight below `from` and within `distance`.
 * If there is one, set `height`, and `normal` unless it is level.
 * @typedef {{ readonly from: THREE.Vector3, readonly distance: number, height: number, readonly normal: THREE.Vector3 }} GroundProbe
 */

/**
 * @typedef {object} LayerOptions
 * @property {Record<string, number>} [mask] Weights by bone or joint. One that is not named has its parent's, and a root 0.
 * @property {boolean} [additive] Adds a clip's difference from its own start.
 */

/**
 * @typedef {object} CastOptions
 * @property {number} [capacity] The most characters at once; 1 by default.
 * @property {(probe: GroundProbe) => boolean} [ground] Tells whether there is ground. Feet, root motion and falls follow it.
 * @property {(character: Character, step: THREE.Vector3) => void} [move] Moves `character.position` by as much of `step` as your collisions allow.
 * @property {boolean} [rootMotion] With false, and no `move`, clips do not move the characters.
 * @property {Record<string, LayerOptions>} [layers] Layers by name, over those of the package's machine.
 */

/**
 * @param {Package} source
 * @param {Record<string, number>} weights
 */
function maskOf(source, weights) {
  const mask = new Float32Array(source.joints.length).fill(NaN);
  for (const [name, weight] of Object.entries(weights)) mask[source.findJoint(name)] = weight;
  source.inner.parents.forEach((parent, joint) => { if (Number.isNaN(mask[joint])) mask[joint] = mask[parent] ?? 0; });
  return mask;
}

/**
 * @param {Told} told
 * @param {string[]} added the names of the last layers
 */
function describeLayers(told, added) {
  const names = told.texts('layers');
  const states = [...told.texts('states')];
  return {
    names: [...names.slice(0, names.length - added.length), ...added],
    states: told.integers('stateCounts').map(([count]) => states.splice(0, count)),
    speeds: told.integers('layerFactors').map(([speed]) => speed),
    weights: told.integers('layerFactors').map(([, weight]) => weight),
  };
}

export class Cast extends THREE.Group {
  outlines = true;

  /** In metres a second. It moves the hair of all. */
  wind = new THREE.Vector3();

  /** @type {(Character | null)[]} */
  #slots;
  #shown;
  #records;
  #seconds = 0;
  #time = { value: new Float32Array(1) }; // an array, whose number the browser need not box
  /** @type {THREE.Mesh<THREE.InstancedBufferGeometry, THREE.ShaderMaterial>[]} */
  #meshes = [];
  #hooks;
  /** @type {{ error: unknown } | null} What a hook threw. It must not unwind the runtime's stack. */
  #thrown = null;

  /**
   * @param {Package} source
   * @param {CastOptions} [options]
   */
  constructor(source, { capacity = 1, ground, move, rootMotion = true, layers = {} } = {}) {
    super();
    const { runtime } = source.inner;
    if (!Number.isInteger(capacity) || capacity < 1 || capacity > 65536) throw new RangeError(`a cast holds 1 to 65536 characters, not ${capacity}`);
    if (runtime.hooks) throw new Error('a cast cannot be made inside the callbacks ground and move');
    const { result, told } = runtime.attempt(source.name, (lend) => {
      const added = Object.values(layers).flatMap(({ mask, additive = false }) => [mask ? lend(maskOf(source, mask)) : 0, +additive]);
      return runtime.call.create(capacity, +!!ground, +!!move, +rootMotion, lend(new Int32Array(added)), added.length / 2);
    });
    const [[controls, controlBytes, faces, records, recordSize, firstValue, firstBind, rows]] = told.integers('layout');
    this.package = source;
    this.capacity = capacity;
    /** The names of the machine's parameters. */
    this.parameters = told.texts('parameters');
    /** @internal Places are in `runtime.floats`, and `handle` is 0 once it is disposed of. */
    this.inner = {
      runtime,
      handle: result,
      controls: controls / 4,
      controlSize: controlBytes / 4,
      faces: faces / 4,
      records: records / 4,
      recordSize: 4 * recordSize,
      recordsEnd: records / 4 + 4 * PAGE_WIDTH * rows,
      layers: describeLayers(told, Object.keys(layers)),
      dyes: new Dyes(source.materials, capacity),
      followsRoot: rootMotion && !move,
    };
    /** The names of the layers. */
    this.layerNames = this.inner.layers.names;
    this.castShadow = this.receiveShadow = true;
    this.#slots = new Array(capacity).fill(null);
    this.#shown = new THREE.InstancedBufferAttribute(new Float32Array(capacity), 1).setUsage(THREE.DynamicDrawUsage);
    this.#records = createListTexture(runtime.floats.subarray(this.inner.records, this.inner.recordsEnd));
    this.#hooks = this.#createHooks(ground, move);
    this.#addMeshes({ RECORD_SIZE: recordSize, FIRST_BIND: firstBind }, firstValue);
  }

  /**
   * @param {Record<string, number>} layout
   * @param {number} firstValue
   */
  #addMeshes(layout, firstValue) {
    const { shape, look } = this.package.inner;
    const { dyes } = this.inner;
    const defines = { ...layout, ...shape.defines, PAGE_WIDTH, DYE_COUNT: dyes.count };
    const uniforms = { records: { value: this.#records }, deltas: { value: shape.deltas }, dyes: { value: dyes.texture }, time: this.#time };
    shape.ranges.forEach(({ start, count }, number) => {
      if (count === 0) return;
      const passes = look.createPasses(number, { defines, uniforms, firstValue });
      const geometry = new THREE.InstancedBufferGeometry();
      geometry.attributes = { ...shape.attributes, slot_number: this.#shown };
      geometry.index = shape.index;
      geometry.setDrawRange(start, count);
      geometry.boundingSphere = new THREE.Sphere(undefined, 0);
      for (const material of passes.outline ? [passes.surface, passes.outline] : [passes.surface]) {
        const mesh = new THREE.Mesh(geometry, material);
        mesh.name = passes.name;
        mesh.userData.isOutline = material === passes.outline;
        mesh.renderOrder = passes.order;
        mesh.customDepthMaterial = passes.shadow;
        mesh.customDistanceMaterial = passes.distance;
        mesh.frustumCulled = mesh.visible = mesh.matrixAutoUpdate = mesh.matrixWorldAutoUpdate = false;
        mesh.matrixWorld = this.matrixWorld;
        mesh.raycast = () => {}; // only the GPU knows where the triangles are
        this.#meshes.push(mesh);
        this.add(mesh);
      }
    });
  }

  /**
   * @param {CastOptions['ground']} ground
   * @param {CastOptions['move']} move
   */
  #createHooks(ground, move) {
    const { runtime } = this.inner;
    const probe = { from: new THREE.Vector3(), distance: 0.5, height: 0.5, normal: new THREE.Vector3() };
    const step = new THREE.Vector3();
    return {
      ground: () => {
        const { floats, words } = runtime;
        readVector(probe.from, floats, words);
        probe.distance = floats[words + 3];
        probe.height = NaN;
        probe.normal.set(0, 1, 0);
        let found = false;
        try {
          found = Boolean(ground?.(probe));
        } catch (error) {
          this.#thrown ??= { error };
        }
        runtime.floats[words] = probe.height;
        writeVector(runtime.floats, words + 1, probe.normal);
        return found;
      },
      move: (/** @type {number} */ slot) => {
        const character = this.#slots[slot];
        if (!character) return;
        readVector(step, runtime.floats, runtime.words);
        character.takeRotation(runtime.words + 3);
        try {
          move?.(character, step);
        } catch (error) {
          this.#thrown ??= { error };
        }
        writeVector(runtime.floats, runtime.words, character.position);
      },
    };
  }

  /**
   * @internal Lets the runtime call this cast's hooks, until `leave`.
   */
  enter() {
    const { runtime, handle } = this.inner;
    if (!handle) throw new Error('the cast has been disposed of');
    if (runtime.hooks) throw new Error('this cannot be called inside the callbacks ground and move');
    runtime.hooks = this.#hooks;
  }

  /** @internal */
  leave() {
    const thrown = this.#thrown;
    this.inner.runtime.hooks = this.#thrown = null;
    if (thrown) throw thrown.error;
  }

  /** Those that are alive, in a new array. */
  get characters() {
    return this.#slots.filter((character) => character !== null);
  }

  /**
   * Adds a character at the origin, as a child of the cast.
   * @param {{ vrm?: Vrm }} [options] `vrm` is the same avatar as three-vrm loaded it. It is then shown in place of the package's mesh.
   */
  spawn({ vrm } = {}) {
    this.enter();
    this.leave();
    const slot = this.#slots.indexOf(null);
    if (slot < 0) throw new RangeError(`the cast is full; give it a capacity above ${this.capacity}`);
    const character = new Character(this, slot, vrm, () => { this.#slots[slot] = null; });
    this.#slots[slot] = character;
    this.add(character);
    return character;
  }

  /**
   * Moves every character on. Call it once before each frame.
   * @param {number} seconds since the last call
   */
  update(seconds) {
    const { runtime, handle } = this.inner;
    const slots = this.#slots;
    this.enter();
    for (let slot = 0; slot < slots.length; slot++) slots[slot]?.beforeFrame();
    runtime.floats[runtime.words] = seconds;
    runtime.call.update(handle);
    for (let slot = 0; slot < slots.length; slot++) slots[slot]?.afterFrame(seconds);
    if (seconds > 0 && seconds < Infinity) this.#seconds += seconds;
    this.#time.value[0] = this.#seconds;
    this.leave();
    for (let slot = 0; slot < slots.length; slot++) slots[slot]?.reportEvents();
  }

  /**
   * The renderer calls this, so a character that was moved after `update` is drawn where it is.
   * @param {boolean} [force]
   */
  updateMatrixWorld(force) {
    super.updateMatrixWorld(force);
    const { runtime, handle, records, recordsEnd } = this.inner;
    if (!handle) return;
    const shown = this.#shown;
    let count = 0;
    for (let slot = 0; slot < this.#slots.length; slot++) {
      if (!this.#slots[slot]?.writeRecord()) continue;
      if (shown.array[count] !== slot) shown.needsUpdate = true;
      shown.array[count++] = slot;
    }
    const { image } = this.#records;
    if (image.data?.length === 0) image.data = runtime.floats.subarray(records, recordsEnd); // the memory has grown
    this.#records.needsUpdate = true;
    for (let i = 0; i < this.#meshes.length; i++) {
      const mesh = this.#meshes[i];
      const { isOutline } = mesh.userData;
      mesh.geometry.instanceCount = count;
      mesh.visible = count > 0 && (this.outlines || !isOutline);
      mesh.castShadow = this.castShadow && !isOutline;
      mesh.receiveShadow = this.receiveShadow;
      mesh.layers.mask = this.layers.mask;
    }
  }

  /** Frees its characters and all that it holds, and takes it out of the scene. */
  dispose() {
    if (!this.inner.handle) return;
    this.enter();
    this.leave();
    for (const character of this.characters) character.dispose();
    for (const mesh of this.#meshes) {
      for (const part of [mesh.geometry, mesh.material, mesh.customDepthMaterial, mesh.customDistanceMaterial]) part?.dispose();
    }
    this.#records.dispose();
    this.inner.dyes.texture.dispose();
    this.inner.runtime.call.destroy(this.inner.handle);
    this.inner.handle = 0;
    this.clear().removeFromParent();
  }
}
