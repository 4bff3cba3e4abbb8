// A small third-person game: a live hero among 500 baked townspeople. Start reading here.
import { loadBake, loadPackage } from 'marionette-motion/three';
import * as THREE from 'three';
import { Hero } from './hero.js';
import { Keys } from './keys.js';
import { People } from './people.js';
import { Town } from './town.js';

/** Seconds. After a longer pause, such as in a hidden tab, the game goes on where it was. */
const LONGEST_FRAME = 0.1;
const CAMERA_OFFSET = new THREE.Vector3(0, 1.7, -3.4);

/**
 * @param {object} setup
 * @param {HTMLCanvasElement} setup.canvas
 * @param {HTMLElement} setup.buttons gets a button for each key
 * @param {Parameters<typeof loadPackage>[0]} setup.hero a package with the automatic machine
 * @param {Parameters<typeof loadBake>[0]} setup.people a bake of the same clips
 * @param {Record<string, string>} [setup.labels] translations of the buttons
 */
export async function play({ canvas, buttons, hero: heroFile, people: peopleFolder, labels = {} }) {
  const [source, bake] = await Promise.all([loadPackage(heroFile), loadBake(peopleFolder)]);
  const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
  renderer.shadowMap.enabled = true;
  const camera = new THREE.PerspectiveCamera(50, 1, 0.1, 80);
  const town = new Town();
  const hero = new Hero(source, town);
  const people = new People(bake, hero.walk, hero.body.scale.y);
  const keys = new Keys(buttons, hero.controls, labels);
  town.add(hero.cast, people.crowd);

  const goal = new THREE.Vector3();
  const focus = new THREE.Vector3();
  /** @param {number} share of the way to the place behind the hero */
  function follow(share) {
    const { position, quaternion } = hero.body;
    camera.position.lerp(goal.copy(CAMERA_OFFSET).applyQuaternion(quaternion).add(position), share);
    focus.lerp(hero.body.getJointPosition('hips', goal), Math.min(3 * share, 1));
    camera.lookAt(focus.x, focus.y + 0.4, focus.z);
  }

  function fitCanvas() {
    const { clientWidth: width, clientHeight: height } = canvas;
    const ratio = Math.min(devicePixelRatio, 2);
    if (canvas.width === Math.floor(width * ratio) && canvas.height === Math.floor(height * ratio)) return;
    renderer.setDrawingBufferSize(width, height, ratio);
    camera.aspect = width / height;
    camera.updateProjectionMatrix();
  }

  let last = Infinity;
  let time = 0;
  follow(1);
  renderer.setAnimationLoop((now) => {
    const seconds = THREE.MathUtils.clamp((now - last) / 1000, 0, LONGEST_FRAME);
    last = now;
    time += seconds;
    fitCanvas();
    town.update(time, hero.body.position);
    hero.update(seconds, keys);
    follow(1 - Math.exp(-3 * seconds));
    people.update(time, camera, canvas.height);
    renderer.render(town, camera);
  });

  function stop() {
    renderer.setAnimationLoop(null);
    for (const part of [keys, hero.cast, people.crowd, source, bake, renderer]) part.dispose();
    renderer.forceContextLoss();
  }
  return { town, hero, people, camera, credit: source.credit, stop };
}
