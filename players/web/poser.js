// One instance's pose on the CPU, for props and rays. It follows shaders/decode_*.glsl, without the morphs.
import * as THREE from 'three';
import { surfaceRange } from './levels.js';
import { Travel } from './playhead.js';

/** @import { Bake } from './bake.js' */
/** @import { Clip, Level } from './manifest.js' */
/** @import { Playhead, Track } from './playhead.js' */
/**
 * A level's triangles, and room for posing them.
 * @typedef {{ corners: ArrayLike<number>, used: number[], points: Float32Array, bones: THREE.Matrix4[] }} Shape
 */

/** Rays meet the coarsest level of detail that strays less than this share of the height: 5 mm on a person. */
const RAY_ERROR = 0.003;
const VAT_STEPS = 65535;

const root = new Travel();
const olderRoot = new Travel();
const rotation = new THREE.Quaternion();
const olderRotation = new THREE.Quaternion();
const texel = new THREE.Vector4();
const olderTexel = new THREE.Vector4();
const matrix = new THREE.Matrix4();
const box = new THREE.Box3();
const rootRay = new THREE.Ray();
const [a, b, c, point] = Array.from({ length: 4 }, () => new THREE.Vector3());

/** @param {THREE.Texture} texture */
const texelsOf = (texture) => /** @type {{ data: Uint16Array | Uint32Array }} */ (texture.image).data;

export class Poser {
  #bake;
  #pivots;
  /** @type {Playhead | undefined} */
  #playhead;
  #time = 0;
  /** @type {Shape | undefined} What rays meet. */
  #mesh;

  /** @param {Bake} bake */
  constructor(bake) {
    this.#bake = bake;
    this.frames = new Float32Array(texelsOf(bake.textures.mari_frames).buffer);
    this.#pivots = new Float32Array(texelsOf(bake.textures.mari_constants).buffer);
  }

  /** @param {string | number} bone a name, a part of only one name, or a number */
  findBone(bone) {
    const { bones, mode } = this.#bake.manifest;
    if (mode !== 'bones') throw new Error('only a bake in the bones mode has bones');
    if (typeof bone === 'number' ? bone in bones : bones.includes(bone)) return typeof bone === 'number' ? bone : bones.indexOf(bone);
    const alike = new Set(bones.filter((name) => typeof bone === 'string' && name.toLowerCase().includes(bone.toLowerCase())));
    if (alike.size === 1) return bones.indexOf([...alike][0]);
    throw new Error(`there is no bone '${bone}'; the bake has ${[...(alike.size ? alike : new Set(bones))].join(', ')}`);
  }

  /**
   * Over the ground. A loop's is from its start to its end along an arc, so that a sway from side to side does not count.
   * @param {Clip} clip
   */
  strideSpeed({ firstFrame, frameCount, frameRate }) {
    if (frameCount < 2) return 0;
    const travelOf = (/** @type {number} */ frame) => new THREE.Vector4().fromArray(this.frames, 4 * (frame * this.#bake.manifest.record.size + 1));
    const { x, z, w: turn } = travelOf(firstFrame + frameCount - 1).sub(travelOf(firstFrame));
    const half = Math.min(Math.abs(turn), Math.PI) / 2;
    return Math.hypot(x, z) * (half > 0 ? half / Math.sin(half) : 1) * frameRate / (frameCount - 1);
  }

  /**
   * Chooses what the other methods pose.
   * @param {Playhead} playhead
   * @param {number} time
   */
  seek(playhead, time) {
    this.#playhead = playhead;
    this.#time = time;
    return this;
  }

  get #played() {
    return /** @type {Playhead} */ (this.#playhead);
  }

  /**
   * Reads a texel of both clips, and gives the share of the older.
   * @param {Parameters<Track['read']>[0]} target
   * @param {Parameters<Track['read']>[0]} older
   * @param {number} number
   */
  #readBoth(target, older, number) {
    const { now, before } = this.#played;
    now.read(target, number, now.phaseAt(this.#time));
    before.read(older, number, before.phaseAt(this.#time));
    return this.#played.fadeAt(this.#time);
  }

  /** @param {number} number */
  #read(number) {
    const fade = this.#readBoth(texel, olderTexel, number);
    return texel.lerp(olderTexel, fade);
  }

  /** @param {THREE.Matrix4} target */
  rootMatrix(target) {
    const fade = this.#readBoth(root, olderRoot, 0);
    olderRoot.turn -= 2 * Math.PI * Math.round((olderRoot.turn - root.turn) / (2 * Math.PI));
    return root.mix(olderRoot, fade).toMatrix(target);
  }

  /**
   * From the mesh as it is stored to the pose, before the root.
   * @param {THREE.Matrix4} target
   * @param {number} bone
   */
  #skinMatrix(target, bone) {
    const { record, boneTexels } = this.#bake.manifest;
    const first = record.firstBone + boneTexels * bone;
    if (boneTexels === 3) {
      target.identity();
      for (let row = 0; row < 3; row++) this.#read(first + row).toArray(target.elements, 4 * row);
      return target.transpose();
    }
    const fade = this.#readBoth(rotation, olderRotation, first);
    texel.copy(rotation.normalize());
    olderTexel.copy(olderRotation.normalize()).multiplyScalar(rotation.dot(olderRotation) < 0 ? -1 : 1);
    texel.lerp(olderTexel, fade).normalize();
    rotation.set(texel.x, texel.y, texel.z, texel.w);
    const { x, y, z, w: scale } = this.#read(first + 1);
    a.fromArray(this.#pivots, 4 * bone).applyQuaternion(rotation).multiplyScalar(scale);
    return target.compose(b.set(x, y, z).sub(a), rotation, c.setScalar(scale));
  }

  /**
   * At the bone's pivot, with the axes that the stored mesh has. It is in metres, whatever the scale of that mesh.
   * @param {THREE.Matrix4} target
   * @param {number} bone
   */
  jointMatrix(target, bone) {
    this.#skinMatrix(target, bone);
    a.fromArray(this.#pivots, 4 * bone).applyMatrix4(target);
    return target.extractRotation(matrix.copy(target)).setPosition(a).premultiply(this.rootMatrix(matrix));
  }

  /**
   * @param {Level} level
   * @returns {Shape}
   */
  createShape(level) {
    const { manifest: { mesh, bones }, index } = this.#bake;
    const [first, count] = surfaceRange(level);
    const corners = index.array.subarray(first, first + count);
    return { corners, used: [...new Set(corners)], points: new Float32Array(3 * mesh.vertexCount), bones: bones.map(() => new THREE.Matrix4()) };
  }

  #createMesh() {
    const { manifest: { mesh: { levels } }, bounds } = this.#bake;
    return this.createShape(levels.filter(({ error }) => error <= RAY_ERROR * (bounds.max.y - bounds.min.y)).at(-1) ?? levels[0]);
  }

  /**
   * Blends linearly, even where the picture has dual quaternions.
   * @param {Float32Array} points
   * @param {number[]} used
   * @param {THREE.Matrix4[]} bones
   */
  #skin(points, used, bones) {
    const { attributes, manifest: { mesh: { influenceSets } } } = this.#bake;
    const influences = attributes.mari_bones0.array;
    bones.forEach((bone, number) => this.#skinMatrix(bone, number));
    for (const vertex of used) {
      a.fromArray(attributes.mari_position.array, 3 * vertex);
      point.set(0, 0, 0);
      for (let i = 0; i < 4 * influenceSets; i++) {
        const at = 8 * (vertex * influenceSets + (i >> 2)) + (i & 3);
        if (influences[at + 4] === 0) break;
        point.addScaledVector(b.copy(a).applyMatrix4(bones[influences[at]]), influences[at + 4] / 65535);
      }
      point.toArray(points, 3 * vertex);
    }
  }

  /**
   * @param {Float32Array} points
   * @param {number[]} used
   * @param {Track} track
   * @param {number} share
   */
  #addStored(points, used, track, share) {
    const { manifest: { mesh: { vertexCount }, vatBox: { min, max } }, textures, attributes } = this.#bake;
    const stored = texelsOf(textures.mari_vertices);
    const { firstFrame, frameCount, frameRate } = track.clip;
    const at = track.phaseAt(this.#time) * frameRate;
    const whole = Math.min(Math.floor(at), frameCount - 1);
    const toNext = whole + 1 < frameCount ? 4 * vertexCount : 0;
    for (const vertex of used) {
      const first = 4 * ((firstFrame + whole) * vertexCount + attributes.mari_ids.array[4 * vertex]);
      for (let axis = 0; axis < 3; axis++) {
        const steps = THREE.MathUtils.lerp(stored[first + axis], stored[first + toNext + axis], at - whole);
        points[3 * vertex + axis] += share * THREE.MathUtils.lerp(min[axis], max[axis], steps / VAT_STEPS);
      }
    }
  }

  /** @param {Shape} shape Its `points` get the pose, before the root. */
  #pose({ used, points, bones }) {
    const { now, before } = this.#played;
    const fade = this.#played.fadeAt(this.#time);
    if (this.#bake.manifest.mode === 'bones') {
      this.#skin(points, used, bones);
    } else {
      this.#addStored(points.fill(0), used, now, 1 - fade);
      if (fade > 0) this.#addStored(points, used, before, fade);
    }
  }

  /** @param {Shape} shape Gives the places of the vertices that it uses, in the instance's own space. */
  pointsOf(shape) {
    const places = new Float32Array(3 * shape.used.length);
    this.#pose(shape);
    this.rootMatrix(matrix);
    shape.used.forEach((vertex, i) => point.fromArray(shape.points, 3 * vertex).applyMatrix4(matrix).toArray(places, 3 * i));
    return places;
  }

  /**
   * The nearest hit, from either side of a triangle.
   * @param {THREE.Ray} ray in the instance's own space, as the hit is
   * @param {number} near
   */
  cast(ray, near) {
    const { now, before } = this.#played;
    const fade = this.#played.fadeAt(this.#time);
    box.makeEmpty();
    for (const { clip: { bounds } } of fade > 0 ? [now, before] : [now]) box.expandByPoint(a.fromArray(bounds.min)).expandByPoint(a.fromArray(bounds.max));
    if (!ray.intersectsBox(box)) return null;

    this.#mesh ??= this.#createMesh();
    this.#pose(this.#mesh);
    const { corners, points } = this.#mesh;
    rootRay.copy(ray).applyMatrix4(this.rootMatrix(matrix).invert());
    let [nearest, hitAt] = [Infinity, -1];
    for (let at = 0; at < corners.length; at += 3) {
      a.fromArray(points, 3 * corners[at]);
      b.fromArray(points, 3 * corners[at + 1]);
      c.fromArray(points, 3 * corners[at + 2]);
      const distance = rootRay.intersectTriangle(a, b, c, false, point)?.distanceTo(rootRay.origin) ?? Infinity;
      if (distance >= near && distance < nearest) [nearest, hitAt] = [distance, at];
    }
    if (hitAt < 0) return null;
    const [first, second, third] = [0, 1, 2].map((i) => corners[hitAt + i]);
    const normal = THREE.Triangle.getNormal(a.fromArray(points, 3 * first), b.fromArray(points, 3 * second), c.fromArray(points, 3 * third), new THREE.Vector3());
    const materialIndex = this.#bake.attributes.mari_ids.array[4 * first + 1];
    return {
      point: ray.at(nearest, new THREE.Vector3()),
      face: { a: first, b: second, c: third, normal: normal.transformDirection(this.rootMatrix(matrix)), materialIndex },
    };
  }
}
