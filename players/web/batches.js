// The meshes that draw a crowd, and which instances each of them gets.
import * as THREE from 'three';
import { Impostors } from './impostors.js';
import { SHARE_SHIFT, WHOLE_SHARE } from './instances.js';
import { createGeometry, createMesh, showsOutline, surfaceRange } from './levels.js';
import { Poses } from './poses.js';
import { createMaterials, createSource, decoderDefines, sideOf } from './shaders.js';
import { ABSENT, IN_VIEW, Sight } from './sight.js';

/** @import { Bake } from './bake.js' */
/** @import { Crowd } from './crowd.js' */
/** @import { Level, Pass } from './manifest.js' */
/** @typedef {ReturnType<typeof createMaterials>} Materials */

/** @type {Pass[]} */
const PASSES = ['opaque', 'outline', 'blendDepth', 'blend'];

/** A shadow is soft and lies aslant, so it hides this many times the error that the picture does. */
const SHADOW_COARSENESS = 3;

/** Instances that share a level of detail, and a mesh for each of its passes. */
class Batch {
  count = 0;
  isPosed = false;

  /**
   * @param {Bake} bake
   * @param {Level} level
   * @param {number} capacity
   * @param {THREE.Material} [blank] for a batch that only casts shadows: three.js wants a material for its picture too
   */
  constructor(bake, level, capacity, blank) {
    this.level = level;
    this.triangleCount = surfaceRange(level)[1] / 3;
    this.isSeen = !blank;
    /** What its shadow can hide, whatever the light. */
    this.shadowError = (blank ? 1 : SHADOW_COARSENESS) * level.error;
    this.numbers = new THREE.InstancedBufferAttribute(new Uint32Array(capacity), 1).setUsage(THREE.DynamicDrawUsage);
    this.firstPose = new THREE.InstancedBufferAttribute(new Uint32Array(1), 1, false, Math.max(capacity, 1));
    const attributes = { instance_number: this.numbers, first_pose: this.firstPose };
    this.quads = Object.assign(new THREE.InstancedBufferGeometry(), { attributes, drawRange: { start: 0, count: 6 } });
    const passes = PASSES.filter((pass) => (pass === 'outline' ? showsOutline(bake.manifest, level) : level[pass][1] > 0));
    this.meshes = blank ? [createMesh('shadow', createGeometry(bake, [0, 0], attributes), blank)] : passes.map((pass) => (
      Object.assign(createMesh(pass, createGeometry(bake, level[pass], attributes)), { renderOrder: PASSES.indexOf(pass) })));
    /** It casts the shadow of the other passes too. */
    this.caster = this.meshes.find(({ name }) => name !== 'outline');
  }

  /** @param {number} number of an instance, with its impostor's share from SHARE_SHIFT up */
  push(number) {
    if (this.numbers.array[this.count] !== number) {
      this.numbers.array[this.count] = number;
      this.numbers.needsUpdate = true;
    }
    this.count++;
  }

  /** @param {number} pose */
  poseFrom(pose) {
    if (this.firstPose.array[0] === pose) return;
    this.firstPose.array[0] = pose;
    this.firstPose.needsUpdate = true;
  }

  /** @param {Materials} materials */
  wear(materials) {
    if (this.meshes[0]?.customDepthMaterial === materials.shadow) return;
    for (const mesh of this.meshes) {
      if (this.isSeen) mesh.material = materials[/** @type {Pass} */ (mesh.name)];
      mesh.customDepthMaterial = materials.shadow;
      mesh.customDistanceMaterial = materials.distance;
    }
  }

  /** @param {Crowd} crowd */
  show({ outlines, castShadow, receiveShadow }) {
    this.quads.instanceCount = this.count;
    for (const mesh of this.meshes) {
      mesh.geometry.instanceCount = this.isSeen ? this.count : 0;
      mesh.visible = this.count > 0 && (outlines || mesh.name !== 'outline');
      mesh.castShadow = castShadow && mesh === this.caster;
      mesh.receiveShadow = receiveShadow;
    }
  }
}

export class Batches {
  #sight;
  #errors;
  /** For each level, those whose meshes are in the picture. */
  #seen;
  /** For each level, those that only cast a shadow, being out of view or impostors. */
  #casters;
  #batches;
  #poses;
  #impostors;
  #blank;
  #plainMaterials;
  #posedMaterials;
  /** The poses are for this frame of the renderer that has these statistics. */
  #posed = { statistics: {}, frame: -1 };

  /**
   * @param {Bake} bake
   * @param {number} capacity
   * @param {Float32Array} floats of the instances
   * @param {Record<string, THREE.IUniform>} uniforms
   */
  constructor(bake, capacity, floats, uniforms) {
    const { manifest } = bake;
    const { levels } = manifest.mesh;
    const defines = decoderDefines(bake);
    const source = createSource(manifest, defines, uniforms);
    this.#sight = new Sight(bake.bounds, capacity, floats);
    this.#errors = levels.map(({ error }) => error);
    this.#poses = new Poses(manifest, defines, uniforms);
    this.#impostors = Impostors.create(bake, capacity, floats, source);
    this.#blank = new THREE.MeshBasicMaterial({ side: sideOf(manifest) });
    this.#plainMaterials = createMaterials(manifest, source);
    this.#posedMaterials = createMaterials(manifest,
      createSource(manifest, { ...defines, ...this.#poses.defines, MARI_POSED: 1 }, { ...uniforms, mari_poses: this.#poses.uniform }));
    this.#seen = levels.map((level) => new Batch(bake, level, capacity));
    this.#casters = levels.map((level) => new Batch(bake, level, capacity, this.#blank));
    this.#batches = [...this.#seen, ...this.#casters];
    this.meshes = [...this.#batches.flatMap(({ meshes }) => meshes), ...this.#impostors ? [this.#impostors.mesh] : []];
    for (const batch of this.#batches) for (const mesh of batch.meshes) this.#attend(batch, mesh);
    this.#sharePoses();
  }

  /** @param {number} allowed Gives the coarsest level whose error is below it. */
  #levelFor(allowed) {
    let level = this.#errors.length - 1;
    while (level > 0 && this.#errors[level] >= allowed) level--;
    return level;
  }

  /**
   * @param {Batch} batch
   * @param {THREE.Mesh<THREE.InstancedBufferGeometry>} mesh
   */
  #attend(batch, mesh) {
    const { geometry } = mesh;
    const { start, count } = geometry.drawRange;
    mesh.onBeforeRender = (renderer) => this.#pose(renderer, this.#seen);
    mesh.onBeforeShadow = (renderer, object, camera, shadowCamera) => {
      this.#pose(renderer, this.#batches); // the renderer draws shadows first, if at all
      const { level } = this.#seen[this.#levelFor(Math.max(batch.shadowError, this.#errorOfTexel(mesh, renderer, shadowCamera)))];
      const [first, size] = surfaceRange(level.error > batch.level.error ? level : batch.level);
      geometry.setDrawRange(first, size);
      geometry.instanceCount = mesh.castShadow ? batch.count : 0; // with VSM, those that only receive come too
    };
    mesh.onAfterShadow = () => {
      geometry.setDrawRange(start, count);
      geometry.instanceCount = batch.isSeen ? batch.count : 0;
    };
  }

  /**
   * What the shadow map of a directional light cannot show, in the bake's metres.
   * @param {THREE.Mesh} mesh
   * @param {THREE.WebGLRenderer} renderer
   * @param {THREE.Camera} shadowCamera
   */
  #errorOfTexel(mesh, renderer, shadowCamera) {
    const { detailPixels, scale } = this.#sight;
    const map = renderer.getRenderTarget();
    if (!map || !(detailPixels > 0 && 'isOrthographicCamera' in shadowCamera)) return 0;
    const { elements } = shadowCamera.projectionMatrix;
    const texel = 2 / Math.max(Math.abs(elements[0]) * map.width, Math.abs(elements[5]) * map.height);
    return detailPixels * texel / (scale * mesh.matrixWorld.getMaxScaleOnAxis());
  }

  /**
   * The first mesh that a frame draws calls this for all.
   * @param {THREE.WebGLRenderer} renderer
   * @param {Batch[]} batches
   */
  #pose(renderer, batches) {
    const { render: statistics } = renderer.info; // a restored context has new ones
    if (this.#posed.statistics === statistics && this.#posed.frame === statistics.frame) return;
    this.#posed = { statistics, frame: statistics.frame };
    const posed = batches.filter(({ isPosed, count }) => isPosed && count > 0);
    const last = posed.at(-1);
    if (last) this.#poses.draw(renderer, posed.map(({ quads }) => quads), last.firstPose.array[0] + last.count);
  }

  /** A batch that is too coarse to gain from poses, or finds no room among them, reads its clips. */
  #sharePoses() {
    let taken = 0;
    for (const batch of this.#batches) {
      batch.isPosed = this.#poses.areWorthIt(batch.triangleCount) && taken + Math.max(batch.count, 1) <= this.#poses.limit;
      batch.wear(batch.isPosed ? this.#posedMaterials : this.#plainMaterials);
      if (!batch.isPosed) continue;
      batch.poseFrom(taken);
      taken += batch.count;
    }
  }

  /**
   * @param {Crowd} crowd
   * @param {number} time
   * @param {THREE.Camera | undefined} camera Without one, all get the whole mesh.
   * @param {number} height of the picture, in pixels
   */
  show(crowd, time, camera, height) {
    this.#sight.look(crowd, camera, height);
    this.#impostors?.show(crowd, this.#sight, time);
    const { count, states, allowedErrors } = this.#sight;
    const shares = this.#impostors?.shares;
    for (const batch of this.#batches) batch.count = 0;
    for (let instance = 0; instance < count; instance++) {
      const share = shares ? shares[instance] : 0;
      if (states[instance] === IN_VIEW && share < WHOLE_SHARE) {
        this.#seen[this.#levelFor(allowedErrors[instance])].push((share << SHARE_SHIFT | instance) >>> 0);
      } else if (states[instance] !== ABSENT && crowd.castShadow) {
        this.#casters[this.#levelFor(SHADOW_COARSENESS * allowedErrors[instance])].push(instance);
      }
    }
    this.#sharePoses();
    for (const batch of this.#batches) batch.show(crowd);
  }

  dispose() {
    for (const { meshes } of this.#batches) for (const { geometry } of meshes) geometry.dispose();
    for (const material of [this.#plainMaterials, this.#posedMaterials].flatMap(Object.values)) material.dispose();
    for (const each of [this.#blank, this.#poses, this.#impostors]) each?.dispose();
  }
}
