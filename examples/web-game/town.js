// The square: its ground, stairs, houses and lamps, and a ball that rolls to and fro. Plain three.js.
import * as THREE from 'three';

/** @import { Character } from 'marionette-motion/three' */

const STEPS = 6;
const RISE = 0.12;
const TREAD = 0.35;
const LAMPS = 6;
const HOUSES = 22;
const NIGHT = 0x10142b;

/**
 * @param {THREE.BufferGeometry} geometry
 * @param {THREE.ColorRepresentation} color
 * @param {[number, number, number]} position
 */
function solid(geometry, color, position) {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ color }));
  mesh.position.set(...position);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

export class Town extends THREE.Scene {
  /** @type {THREE.Box3[]} What can be stood on, or walked into. */
  blocks = [];

  ball = solid(new THREE.IcosahedronGeometry(0.4, 2), 0xe0524a, [-5, 0.4, 0]);
  ballVelocity = new THREE.Vector3();
  #moon = new THREE.DirectionalLight(0xaebfff, 0.9);
  #prints = Array.from({ length: 24 }, () => solid(new THREE.CircleGeometry(0.05, 10).rotateX(-Math.PI / 2), 0x3c3a44, [0, -1, 0]));
  #printCount = 0;

  constructor() {
    super();
    this.background = new THREE.Color(NIGHT);
    this.fog = new THREE.Fog(NIGHT, 12, 45);
    this.#moon.castShadow = true;
    this.#moon.shadow.mapSize.setScalar(2048);
    this.#moon.shadow.normalBias = 0.03;
    Object.assign(this.#moon.shadow.camera, { left: -12, right: 12, top: 12, bottom: -12, far: 50 });
    this.add(new THREE.HemisphereLight(0x8090d0, 0x403040, 0.6), this.#moon, this.#moon.target, this.ball, ...this.#prints);
    this.add(Object.assign(solid(new THREE.CircleGeometry(60, 24).rotateX(-Math.PI / 2), 0x77737c, [0, 0, 0]), { castShadow: false }));

    for (let step = 0; step < STEPS; step++) {
      this.#addBlock([2.4, RISE * (step + 1), 5.4 - 2 * TREAD * step], 0, 4.2, step % 2 ? 0xb9a88f : 0xa8977f);
    }
    for (let i = 0; i < HOUSES; i++) {
      const angle = 2 * Math.PI * i / HOUSES;
      this.#addBlock([7, 4 + (i * 7) % 5, 7], 28 * Math.sin(angle), 28 * Math.cos(angle), new THREE.Color().setHSL(i * 0.38, 0.25, 0.45));
    }
    for (let i = 0; i < LAMPS; i++) {
      const angle = 2 * Math.PI * (i + 0.5) / LAMPS;
      this.#addLamp(8.5 * Math.sin(angle), 8.5 * Math.cos(angle));
    }
    this.#addLamp(2.2, -0.8);
  }

  /**
   * @param {[number, number, number]} size
   * @param {number} x
   * @param {number} z
   * @param {THREE.ColorRepresentation} color
   */
  #addBlock(size, x, z, color) {
    const block = solid(new THREE.BoxGeometry(...size), color, [x, size[1] / 2, z]);
    this.blocks.push(new THREE.Box3().setFromObject(block));
    this.add(block);
  }

  /** @param {number} x @param {number} z */
  #addLamp(x, z) {
    const light = new THREE.PointLight(0xffc27a, 16, 16, 1.7);
    light.position.set(x, 3, z);
    light.add(new THREE.Mesh(new THREE.IcosahedronGeometry(0.16, 2), new THREE.MeshBasicMaterial({ color: 0xffe9c4 })));
    this.#addBlock([0.08, 2.85, 0.08], x, z, 0x222228);
    this.add(light);
  }

  /** The top of whatever is there. @param {number} x @param {number} z */
  heightAt(x, z) {
    let height = 0;
    for (const { min, max } of this.blocks) {
      if (x >= min.x && x <= max.x && z >= min.z && z <= max.z) height = Math.max(height, max.y);
    }
    return height;
  }

  /** Leaves a footprint. @param {Character} character @param {string} foot */
  stampAt(character, foot) {
    const { position } = this.#prints[this.#printCount++ % this.#prints.length];
    character.getJointPosition(foot, position);
    position.y = this.heightAt(position.x, position.z) + 0.004;
  }

  /**
   * @param {number} time
   * @param {THREE.Vector3} middle of where shadows are needed
   */
  update(time, middle) {
    this.ball.position.z = 4 * Math.sin(0.6 * time);
    this.ball.rotation.x = this.ball.position.z / 0.4;
    this.ballVelocity.set(1, 0.5, 3 * Math.sign(Math.cos(0.6 * time)));
    this.#moon.target.position.copy(middle).round();
    this.#moon.position.set(-8, 16, -6).add(this.#moon.target.position);
  }
}
