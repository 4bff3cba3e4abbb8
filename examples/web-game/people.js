// The townspeople, who stroll round the square in rings. The GPU animates them from a bake.
import { Crowd } from 'marionette-motion/three';
import * as THREE from 'three';

/** @import { Bake, Package } from 'marionette-motion/three' */

const COUNT = 500;
const RINGS = 16;
const FIRST_RADIUS = 9.5;
const GOLDEN_RATIO = 1.61803; // spreads steps and colours without a pattern
const VARIED = ['hair', 'dress', 'top', 'skirt', 'bottom']; // words in the names of materials

const place = new THREE.Object3D();

export class People {
  #speed;
  #scale;

  /**
   * @param {Bake} bake
   * @param {Package['clips'][number]} walk the hero's, which the bake has too
   * @param {number} scale
   */
  constructor(bake, walk, scale) {
    this.#speed = walk.speed * scale;
    this.#scale = scale;
    this.crowd = new Crowd(bake, COUNT);
    this.crowd.detailPixels = 2;
    const varied = VARIED.filter((word) => bake.manifest.materials.some(({ name }) => name.toLowerCase().includes(word)));
    for (let i = 0; i < COUNT; i++) {
      this.crowd.play(i, walk.name, { phase: i * GOLDEN_RATIO, repeat: true });
      const color = (/** @type {number} */ part) => new THREE.Color().setHSL(i * GOLDEN_RATIO * (part + 1), 0.5, 0.45);
      varied.forEach((word, part) => this.crowd.setMaterialColorAt(i, word, color(part)));
      if (!varied.length) this.crowd.setColorAt(i, color(0).offsetHSL(0, 0.2, 0.27));
    }
  }

  /**
   * @param {number} time
   * @param {THREE.Camera} camera
   * @param {number} height of the picture, in pixels
   */
  update(time, camera, height) {
    place.scale.setScalar(this.#scale);
    for (let i = 0; i < COUNT; i++) {
      const ring = i % RINGS;
      const radius = FIRST_RADIUS + 0.8 * ring;
      const way = ring % 2 ? 1 : -1;
      const angle = 2 * Math.PI * i / COUNT + 0.06 * Math.sin(i * i) + ring + way * this.#speed * time / radius;
      place.position.set(radius * Math.sin(angle), 0, radius * Math.cos(angle));
      place.rotation.y = angle + way * Math.PI / 2;
      place.updateMatrix();
      this.crowd.setMatrixAt(i, place.matrix);
    }
    this.crowd.update(time, camera, height);
  }
}
