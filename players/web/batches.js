// Which instances are drawn and how finely, and the meshes that draw them.
import * as THREE from 'three';
import { PRESENCE, STRIDE } from './instances.js';
import { Poses } from './poses.js';
import { createMaterials, decoderDefines } from './shaders.js';

/** @import { Bake } from './bake.js' */
/** @import { Crowd } from './crowd.js' */
/** @import { Level, Pass } from './manifest.js' */
/** @typedef {ReturnType<typeof createMaterials>} Materials */

/** @type {Pass[]} */
const PASSES = ['opaque', 'outline', 'blendDepth', 'blend'];

/** A shadow is soft and lies aslant, so it hides this many times the error that the picture does. */
const SHADOW_COARSENESS = 3;

const frustum = new THREE.Frustum();
const clipFromCrowd = new THREE.Matrix4();
const inverse = new THREE.Matrix4();
const sphere = new THREE.Sphere();
const eye = new THREE.Vector3();

/**
 * All of a level's triangles but the outline's, which lie side by side.
 * @param {Level} level
 */
function surfaceRange({ opaque, blendDepth, blend }) {
  const ranges = [opaque, blendDepth, blend].filter(([, count]) => count > 0);
  return [ranges[0]?.[0] ?? 0, ranges.reduce((sum, [, count]) => sum + count, 0)];
}

/** The instances that show one level of detail, and a mesh for each of its passes. */
class Batch {
  count = 0;
  /** The first so many are in view. The others only cast shadows. */
  seen = 0;
  /** That of its largest instance. */
  scale = 0;
  isPosed = false;

  /**
   * @param {Bake} bake
   * @param {Level} level
   * @param {number} capacity
   */
  constructor(bake, level, capacity) {
    this.level = level;
    this.error = level.error;
    this.numbers = new THREE.InstancedBufferAttribute(new Uint32Array(capacity), 1).setUsage(THREE.DynamicDrawUsage);
    this.firstPose = new THREE.InstancedBufferAttribute(new Uint32Array(1), 1, false, Math.max(capacity, 1));
    this.quads = new THREE.InstancedBufferGeometry();
    this.quads.attributes = { instance_number: this.numbers, first_pose: this.firstPose };
    this.quads.setDrawRange(0, 6);
    this.meshes = PASSES.filter((pass) => level[pass][1] > 0).map((pass) => {
      const geometry = new THREE.InstancedBufferGeometry();
      geometry.attributes = { ...bake.attributes, ...this.quads.attributes };
      geometry.index = bake.index;
      geometry.setDrawRange(level[pass][0], level[pass][1]);
      geometry.boundingSphere = new THREE.Sphere(undefined, 0);
      const mesh = new THREE.Mesh(geometry);
      mesh.name = pass;
      mesh.renderOrder = PASSES.indexOf(pass);
      mesh.frustumCulled = mesh.visible = false;
      mesh.raycast = () => {}; // the crowd answers for them
      return mesh;
    });
    /** It casts the shadow of the other passes too. */
    this.caster = this.meshes.find(({ name }) => name !== 'outline');
  }

  /** @param {number} instance */
  push(instance) {
    if (this.numbers.array[this.count] !== instance) {
      this.numbers.array[this.count] = instance;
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
    for (const mesh of this.meshes) {
      mesh.material = materials[/** @type {Pass} */ (mesh.name)];
      mesh.customDepthMaterial = materials.shadow;
      mesh.customDistanceMaterial = materials.distance;
    }
  }

  /** @param {Crowd} crowd */
  show({ outlines, castShadow, receiveShadow }) {
    for (const mesh of this.meshes) {
      mesh.geometry.instanceCount = this.seen;
      mesh.castShadow = castShadow && mesh === this.caster;
      mesh.visible = (mesh.castShadow ? this.count : this.seen) > 0 && (outlines || mesh.name !== 'outline');
      mesh.receiveShadow = receiveShadow;
    }
  }
}

export class Batches {
  #floats;
  #bounds;
  #batches;
  #poses;
  #plainMaterials;
  #posedMaterials;
  /** The level of each instance that is out of view but casts a shadow, or -1. */
  #unseen;
  #detailPixels = 0;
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
    const defines = decoderDefines(bake);
    this.#floats = floats;
    this.#bounds = bake.bounds.getBoundingSphere(new THREE.Sphere());
    this.#unseen = new Int8Array(capacity);
    this.#poses = new Poses(manifest, defines, uniforms);
    this.#plainMaterials = createMaterials(manifest, defines, uniforms);
    this.#posedMaterials = createMaterials(manifest, { ...defines, ...this.#poses.defines, MARI_POSED: 1 }, { ...uniforms, mari_poses: this.#poses.uniform });
    this.#batches = manifest.mesh.levels.map((level) => new Batch(bake, level, capacity));
    this.meshes = this.#batches.flatMap(({ meshes }) => meshes);
    for (const batch of this.#batches) for (const mesh of batch.meshes) this.#attend(batch, mesh);
    this.#sharePoses();
  }

  /**
   * @param {Batch} batch
   * @param {THREE.Mesh<THREE.InstancedBufferGeometry>} mesh
   */
  #attend(batch, mesh) {
    const { geometry } = mesh;
    const { start, count } = geometry.drawRange;
    mesh.onBeforeRender = (renderer) => this.#pose(renderer, false);
    mesh.onBeforeShadow = (renderer, object, camera, shadowCamera) => {
      this.#pose(renderer, true);
      const [first, size] = surfaceRange(this.#shadowLevel(batch, mesh, renderer, shadowCamera));
      geometry.setDrawRange(first, mesh === batch.caster ? size : 0); // with VSM, those that only receive come too
      geometry.instanceCount = batch.count;
    };
    mesh.onAfterShadow = () => {
      geometry.setDrawRange(start, count);
      geometry.instanceCount = batch.seen;
    };
  }

  /**
   * The coarsest level whose error neither the camera nor the shadow map can show.
   * @param {Batch} batch
   * @param {THREE.Mesh} mesh
   * @param {THREE.WebGLRenderer} renderer
   * @param {THREE.Camera} shadowCamera
   */
  #shadowLevel(batch, mesh, renderer, shadowCamera) {
    let allowed = SHADOW_COARSENESS * batch.error;
    if (this.#detailPixels > 0 && 'isOrthographicCamera' in shadowCamera) {
      const { width = Infinity, height = Infinity } = renderer.getRenderTarget() ?? {};
      const { elements } = shadowCamera.projectionMatrix;
      const texel = 2 / Math.max(Math.abs(elements[0]) * width, Math.abs(elements[5]) * height);
      allowed = Math.max(allowed, this.#detailPixels * texel / (batch.scale * mesh.matrixWorld.getMaxScaleOnAxis()));
    }
    return (this.#batches.filter(({ error }) => error < allowed).at(-1) ?? batch).level;
  }

  /**
   * The first mesh that a frame draws calls this for all.
   * @param {THREE.WebGLRenderer} renderer
   * @param {boolean} forShadows which the renderer draws first, if at all
   */
  #pose(renderer, forShadows) {
    const { render: statistics } = renderer.info; // a restored context has new ones
    if (this.#posed.statistics === statistics && this.#posed.frame === statistics.frame) return;
    this.#posed = { statistics, frame: statistics.frame };
    for (const batch of this.#batches) batch.quads.instanceCount = forShadows ? batch.count : batch.seen;
    const posed = this.#batches.filter(({ isPosed, quads }) => isPosed && quads.instanceCount > 0);
    const last = posed.at(-1);
    if (last) this.#poses.draw(renderer, posed.map(({ quads }) => quads), last.firstPose.array[0] + last.count);
  }

  /** A batch that is too coarse to gain from poses, or finds no room among them, reads its clips. */
  #sharePoses() {
    let taken = 0;
    for (const batch of this.#batches) {
      batch.isPosed = this.#poses.areWorthIt(batch.level) && taken + Math.max(batch.count, 1) <= this.#poses.limit;
      batch.wear(batch.isPosed ? this.#posedMaterials : this.#plainMaterials);
      if (!batch.isPosed) continue;
      batch.poseFrom(taken);
      taken += batch.count;
    }
  }

  /**
   * @param {Crowd} crowd
   * @param {THREE.Camera | undefined} camera Without one, all get the whole mesh.
   * @param {number} height of the picture, in pixels
   */
  show(crowd, camera, height) {
    const count = Math.min(crowd.count, crowd.capacity);
    this.#detailPixels = camera ? crowd.detailPixels : 0;
    for (const batch of this.#batches) batch.count = batch.scale = 0;
    if (camera) this.#select(crowd, count, camera, height);
    else for (let instance = 0; instance < count; instance++) if (crowd.getVisibleAt(instance)) this.#batches[0].push(instance);
    for (const batch of this.#batches) batch.seen = batch.count;
    for (let instance = 0; camera && crowd.castShadow && instance < count; instance++) {
      if (this.#unseen[instance] >= 0) this.#batches[this.#unseen[instance]].push(instance);
    }
    this.#sharePoses();
    for (const batch of this.#batches) batch.show(crowd);
  }

  /**
   * @param {Crowd} crowd
   * @param {number} count
   * @param {THREE.Camera} camera
   * @param {number} height
   */
  #select(crowd, count, camera, height) {
    camera.updateWorldMatrix(true, false);
    crowd.updateWorldMatrix(true, false);
    clipFromCrowd.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse).multiply(crowd.matrixWorld);
    frustum.setFromProjectionMatrix(clipFromCrowd);
    eye.setFromMatrixPosition(camera.matrixWorld).applyMatrix4(inverse.copy(crowd.matrixWorld).invert());
    const clip = clipFromCrowd.elements;
    const pixelsPerMetre = 0.5 * height * Math.hypot(clip[1], clip[5], clip[9]); // where w is 1
    const wPerMetre = Math.hypot(clip[3], clip[7], clip[11]); // 0 for an orthographic camera
    const { center: { x, y, z }, radius } = this.#bounds;
    const { center } = sphere;
    const { castShadow, detailPixels } = crowd;
    const batches = this.#batches;
    const m = this.#floats;
    this.#unseen.fill(-1);
    for (let instance = 0, at = 0; instance < count; instance++, at += STRIDE) {
      if (!(m[at + PRESENCE] > 0)) continue;
      const scale = Math.sqrt(m[at] * m[at] + m[at + 1] * m[at + 1] + m[at + 2] * m[at + 2]);
      center.x = m[at] * x + m[at + 1] * y + m[at + 2] * z + m[at + 3];
      center.y = m[at + 4] * x + m[at + 5] * y + m[at + 6] * z + m[at + 7];
      center.z = m[at + 8] * x + m[at + 9] * y + m[at + 10] * z + m[at + 11];
      sphere.radius = radius * scale;
      const isSeen = frustum.intersectsSphere(sphere);
      if (!isSeen && !castShadow) continue;
      // The shadow of one that is out of view may still fall into it, at about its own distance.
      const w = isSeen || !wPerMetre ? clip[3] * center.x + clip[7] * center.y + clip[11] * center.z + clip[15] : wPerMetre * center.distanceTo(eye);
      const allowed = detailPixels * (w - sphere.radius * wPerMetre) / (pixelsPerMetre * scale);
      let level = batches.length - 1;
      while (level > 0 && batches[level].error >= allowed) level--;
      if (scale > batches[level].scale) batches[level].scale = scale;
      if (isSeen) batches[level].push(instance);
      else this.#unseen[instance] = level;
    }
  }

  dispose() {
    for (const { geometry } of this.meshes) geometry.dispose();
    for (const material of [this.#plainMaterials, this.#posedMaterials].flatMap(Object.values)) material.dispose();
    this.#poses.dispose();
  }
}
