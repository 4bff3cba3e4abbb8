// Many instances of one bake. The GPU plays them from the time alone.
import * as THREE from 'three';
import { createDataTexture } from './bake.js';
import { PAGE_WIDTH } from './check.js';
import { writeExpressions } from './expressions.js';
import { createMaterial } from './shaders.js';

/** @import { Bake } from './bake.js' */
/** @import { Level, Pass } from './manifest.js' */

/** @type {Pass[]} */
const PASSES = ['opaque', 'outline', 'blendDepth', 'blend'];

// An instance's floats. The first twelve are the rows of its matrix. A clip is its first frame,
// intervals, frame rate and whether it wraps; a clock is its moment at time 0 and its speed.
const TINT = 12;
const CLIP = 16;
const CLOCK = 20;
const FACE = 22;
const OLD_CLIP = 24;
const OLD_CLOCK = 28;
const FADE_END = 30;
const FADE_RATE = 31;
const STRIDE = 32;

const frustum = new THREE.Frustum();
const clipFromCrowd = new THREE.Matrix4();
const sphere = new THREE.Sphere();

/** The instances that show one level of detail, and a mesh for each of its passes. */
class Batch {
  /**
   * @param {Bake} bake
   * @param {Level} level
   * @param {number} capacity
   * @param {Record<string, THREE.ShaderMaterial>} materials
   */
  constructor(bake, level, capacity, materials) {
    this.error = level.error;
    this.count = 0;
    this.numbers = new THREE.InstancedBufferAttribute(new Uint32Array(capacity), 1);
    this.numbers.setUsage(THREE.DynamicDrawUsage);
    this.meshes = PASSES.filter((pass) => level[pass][1] > 0).map((pass) => {
      const geometry = new THREE.InstancedBufferGeometry();
      geometry.attributes = { ...bake.attributes, instance_number: this.numbers };
      geometry.index = bake.index;
      geometry.setDrawRange(level[pass][0], level[pass][1]);
      geometry.boundingSphere = new THREE.Sphere(undefined, 0);
      const mesh = new THREE.Mesh(geometry, materials[pass]);
      mesh.name = pass;
      mesh.renderOrder = PASSES.indexOf(pass);
      mesh.customDepthMaterial = materials.shadow;
      mesh.frustumCulled = mesh.visible = false;
      mesh.raycast = () => {}; // only the GPU knows where the triangles are
      return mesh;
    });
  }

  /** @param {number} instance */
  push(instance) {
    if (this.numbers.array[this.count] !== instance) {
      this.numbers.array[this.count] = instance;
      this.numbers.needsUpdate = true;
    }
    this.count++;
  }

  /** @param {Crowd} crowd */
  show({ outlines, castShadow }) {
    for (const mesh of this.meshes) {
      const isOutline = mesh.name === 'outline';
      mesh.geometry.instanceCount = this.count;
      mesh.visible = this.count > 0 && (outlines || !isOutline);
      mesh.castShadow = castShadow && !isOutline;
    }
  }
}

export class Crowd extends THREE.Group {
  /** How far, in pixels, a level of detail may stray. 0 always draws the whole mesh. */
  detailPixels = 1;

  outlines = true;

  /** Linear colours. A surface that faces a light of colour 1 shows its own colour. */
  light = {
    direction: new THREE.Vector3(-0.36, 0.80, 0.48), // towards the light, in the world
    color: new THREE.Color(0.78, 0.76, 0.73),
    sky: new THREE.Color(0.27, 0.30, 0.35),
    ground: new THREE.Color(0.17, 0.17, 0.18),
  };

  #time = { value: 0 };
  #bounds;
  #floats;
  #instances;
  #faces;
  #faceTexture;
  #materials;
  #batches;

  /**
   * Every instance starts at the origin, playing the first clip over and over.
   * @param {Bake} bake
   * @param {number} capacity the most instances
   */
  constructor(bake, capacity) {
    super();
    this.bake = bake;
    this.capacity = capacity;
    /** How many instances are drawn, from the first. */
    this.count = capacity;
    const { manifest } = bake;
    const rowsFor = (/** @type {number} */ texels) => Math.max(Math.ceil(texels / PAGE_WIDTH), 1);

    const rows = rowsFor(capacity * STRIDE / 4);
    this.#floats = new Float32Array(rows * PAGE_WIDTH * 4);
    this.#instances = new THREE.DataTexture(this.#floats, PAGE_WIDTH, rows, THREE.RGBAFormat, THREE.FloatType);
    const faceRows = rowsFor(manifest.expressions.length ? capacity * manifest.record.firstBone : 0);
    this.#faces = new Float32Array(faceRows * PAGE_WIDTH * 4);
    this.#faceTexture = createDataTexture(new Uint32Array(this.#faces.buffer), faceRows, 1);
    this.#bounds = bake.bounds.getBoundingSphere(new THREE.Sphere());

    const uniforms = this.#createUniforms();
    this.#materials = Object.fromEntries([...PASSES, /** @type {const} */ ('shadow')]
      .map((pass) => [pass, createMaterial(manifest, pass, uniforms)]));
    this.#batches = manifest.mesh.levels.map((level) => new Batch(bake, level, capacity, this.#materials));
    this.add(...this.#batches.flatMap(({ meshes }) => meshes));

    const identity = new THREE.Matrix4();
    const white = new THREE.Color(1, 1, 1);
    for (let instance = 0; instance < capacity; instance++) {
      this.setMatrixAt(instance, identity);
      this.setColorAt(instance, white);
      this.play(instance, 0, { repeat: true });
      this.setExpressions(instance, null);
    }
  }

  #createUniforms() {
    const values = {
      ...this.bake.textures,
      mari_faces: this.#faceTexture,
      instances: this.#instances,
      light_direction: this.light.direction,
      light_color: this.light.color,
      sky_color: this.light.sky,
      ground_color: this.light.ground,
    };
    const uniforms = Object.entries(values).map(([name, value]) => [name, { value }]);
    return { ...Object.fromEntries(uniforms), time: this.#time };
  }

  /**
   * Where an instance's floats start, which are about to change.
   * @param {number} instance
   */
  #edit(instance) {
    if (!Number.isInteger(instance) || instance < 0 || instance >= this.capacity) {
      throw new RangeError(`no instance ${instance} in a crowd of ${this.capacity}`);
    }
    this.#instances.needsUpdate = true;
    return instance * STRIDE;
  }

  /**
   * @param {number} instance
   * @param {THREE.Matrix4} matrix with a uniform scale, in the crowd's own space
   */
  setMatrixAt(instance, { elements }) {
    const at = this.#edit(instance);
    for (let i = 0; i < 12; i++) this.#floats[at + i] = elements[4 * (i & 3) + (i >> 2)];
  }

  /**
   * @param {number} instance
   * @param {THREE.Color} tint multiplies the surface's colours
   */
  setColorAt(instance, tint) {
    tint.toArray(this.#floats, this.#edit(instance) + TINT);
  }

  /**
   * Starts a clip at the time of the last `update`.
   * @param {number} instance
   * @param {string | number} clip a name or a number
   * @param {object} [options]
   * @param {number} [options.phase] seconds into the clip
   * @param {number} [options.speed]
   * @param {number} [options.fade] seconds over which the clip before gives way
   * @param {boolean} [options.repeat] whether it starts again at its end; by default, if it is a loop
   */
  play(instance, clip, { phase = 0, speed = 1, fade = 0, repeat } = {}) {
    const { firstFrame, frameCount, frameRate, loops } = this.bake.findClip(clip);
    const at = this.#edit(instance);
    const floats = this.#floats;
    const now = this.#time.value;
    floats.copyWithin(at + OLD_CLIP, at + CLIP, at + CLIP + 4);
    floats.copyWithin(at + OLD_CLOCK, at + CLOCK, at + CLOCK + 2);
    floats[at + FADE_END] = now + fade;
    floats[at + FADE_RATE] = fade > 0 ? 1 / fade : 0;
    floats.set([firstFrame, frameCount - 1, frameRate, +(repeat ?? loops)], at + CLIP);
    floats.set([phase - speed * now, speed], at + CLOCK);
  }

  /**
   * Adds to the face that the clip has. Only a bake of the bones mode has expressions.
   * @param {number} instance
   * @param {Record<string, number> | null} weights by name, such as `{ happy: 1 }`
   */
  setExpressions(instance, weights) {
    const { manifest } = this.bake;
    const at = this.#edit(instance);
    const shows = weights !== null && Object.keys(weights).length > 0;
    if (shows) {
      const size = 4 * manifest.record.firstBone;
      writeExpressions(this.#faces.subarray(instance * size, (instance + 1) * size), manifest, weights);
      this.#faceTexture.needsUpdate = true;
    }
    this.#floats[at + FACE] = shows ? instance : -1;
  }

  /**
   * Call this before each frame. With a camera, it also picks each instance's level of detail and
   * leaves out those that are off the screen.
   * @param {number} time seconds
   * @param {THREE.Camera} [camera]
   * @param {number} [height] of the picture, in pixels
   */
  update(time, camera, height = 1080) {
    this.#time.value = time;
    const count = Math.min(this.count, this.capacity);
    for (const batch of this.#batches) batch.count = 0;
    if (camera) this.#select(count, camera, height);
    else for (let instance = 0; instance < count; instance++) this.#batches[0].push(instance);
    for (const batch of this.#batches) batch.show(this);
  }

  /**
   * @param {number} count
   * @param {THREE.Camera} camera
   * @param {number} height
   */
  #select(count, camera, height) {
    camera.updateWorldMatrix(true, false);
    this.updateWorldMatrix(true, false);
    clipFromCrowd.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse).multiply(this.matrixWorld);
    frustum.setFromProjectionMatrix(clipFromCrowd);
    const clip = clipFromCrowd.elements;
    const pixelsPerMetre = 0.5 * height * Math.hypot(clip[1], clip[5], clip[9]); // where w is 1
    const { center: { x, y, z }, radius } = this.#bounds;
    const { center } = sphere;
    const batches = this.#batches;
    const m = this.#floats;
    for (let instance = 0, at = 0; instance < count; instance++, at += STRIDE) {
      const scale = Math.sqrt(m[at] * m[at] + m[at + 1] * m[at + 1] + m[at + 2] * m[at + 2]);
      center.x = m[at] * x + m[at + 1] * y + m[at + 2] * z + m[at + 3];
      center.y = m[at + 4] * x + m[at + 5] * y + m[at + 6] * z + m[at + 7];
      center.z = m[at + 8] * x + m[at + 9] * y + m[at + 10] * z + m[at + 11];
      sphere.radius = radius * scale;
      let level = batches.length - 1;
      if (frustum.intersectsSphere(sphere)) {
        const w = clip[3] * center.x + clip[7] * center.y + clip[11] * center.z + clip[15];
        const nearest = w - sphere.radius * Math.hypot(clip[3], clip[7], clip[11]);
        const allowed = this.detailPixels * nearest / (pixelsPerMetre * scale);
        while (level > 0 && batches[level].error >= allowed) level--;
      } else if (!this.castShadow) { // a shadow may still fall into view
        continue;
      }
      batches[level].push(instance);
    }
  }

  /** Frees what the crowd holds on the GPU, but not the bake's textures. */
  dispose() {
    for (const { meshes } of this.#batches) for (const mesh of meshes) mesh.geometry.dispose();
    for (const material of Object.values(this.#materials)) material.dispose();
    this.#instances.dispose();
    this.#faceTexture.dispose();
  }
}
