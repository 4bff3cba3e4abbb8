// What a camera sees of a crowd: which instances are in view, and how much error each can hide.
import * as THREE from 'three';
import { PRESENCE, STRIDE } from './instances.js';

/** @import { Crowd } from './crowd.js' */

export const [ABSENT, OUT_OF_VIEW, IN_VIEW] = [0, 1, 2];

const frustum = new THREE.Frustum();
const matrix = new THREE.Matrix4();
const sphere = new THREE.Sphere();
const place = new THREE.Vector3();

export class Sight {
  /** The instances that it has looked at, from the first. */
  count = 0;
  /** The camera's place in the crowd's space, or with w = 0 the direction to an orthographic one. */
  eye = new THREE.Vector4();
  /** Of the largest instance. */
  scale = 0;
  /** 0 without a camera, when no instance can hide any error. */
  detailPixels = 0;

  #floats;

  /**
   * @param {THREE.Box3} bounds of the bake
   * @param {number} capacity
   * @param {Float32Array} floats of the instances
   */
  constructor(bounds, capacity, floats) {
    this.#floats = floats;
    this.bounds = bounds.getBoundingSphere(new THREE.Sphere());
    /** ABSENT, OUT_OF_VIEW or IN_VIEW. */
    this.states = new Uint8Array(capacity);
    /** Metres in the instance's own space. */
    this.allowedErrors = new Float32Array(capacity);
  }

  /**
   * @param {Crowd} crowd
   * @param {THREE.Camera | undefined} camera
   * @param {number} height of the picture, in pixels
   */
  look(crowd, camera, height) {
    this.count = Math.min(crowd.count, crowd.capacity);
    this.detailPixels = camera ? crowd.detailPixels : 0;
    for (let instance = 0; instance < this.count; instance++) {
      this.states[instance] = this.#floats[instance * STRIDE + PRESENCE] > 0 ? IN_VIEW : ABSENT;
      this.allowedErrors[instance] = 0;
    }
    if (!camera) return;
    camera.updateWorldMatrix(true, false);
    crowd.updateWorldMatrix(true, false);
    const inPerspective = +(camera.projectionMatrix.elements[11] !== 0);
    this.eye.set(0, 0, 1 - inPerspective, inPerspective).applyMatrix4(camera.matrixWorld).applyMatrix4(matrix.copy(crowd.matrixWorld).invert());
    this.#measure(matrix.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse).multiply(crowd.matrixWorld), height);
  }

  /**
   * @param {THREE.Matrix4} clipFromCrowd
   * @param {number} height
   */
  #measure(clipFromCrowd, height) {
    frustum.setFromProjectionMatrix(clipFromCrowd);
    place.copy(this.eye);
    const clip = clipFromCrowd.elements;
    const errorPerW = this.detailPixels / (0.5 * height * Math.hypot(clip[1], clip[5], clip[9]));
    const wPerMetre = Math.hypot(clip[3], clip[7], clip[11]); // 0 for an orthographic camera
    const { center: { x, y, z }, radius } = this.bounds;
    const { center } = sphere;
    const { states, allowedErrors, count } = this;
    const m = this.#floats;
    let largest = 0;
    for (let instance = 0, at = 0; instance < count; instance++, at += STRIDE) {
      if (states[instance] === ABSENT) continue;
      const scale = Math.sqrt(m[at] * m[at] + m[at + 1] * m[at + 1] + m[at + 2] * m[at + 2]);
      center.x = m[at] * x + m[at + 1] * y + m[at + 2] * z + m[at + 3];
      center.y = m[at + 4] * x + m[at + 5] * y + m[at + 6] * z + m[at + 7];
      center.z = m[at + 8] * x + m[at + 9] * y + m[at + 10] * z + m[at + 11];
      sphere.radius = radius * scale;
      let w = clip[3] * center.x + clip[7] * center.y + clip[11] * center.z + clip[15];
      if (!frustum.intersectsSphere(sphere)) {
        states[instance] = OUT_OF_VIEW;
        if (wPerMetre) w = wPerMetre * center.distanceTo(place); // its shadow may fall into view, at about that distance
      }
      allowedErrors[instance] = errorPerW * (w - sphere.radius * wPerMetre) / scale;
      if (scale > largest) largest = scale;
    }
    this.scale = largest;
  }
}
