// The browser's half of script_time.mjs.
import { VRMLoaderPlugin, VRMUtils } from '@pixiv/three-vrm';
import { createVRMAnimationClip, VRMAnimationLoaderPlugin } from '@pixiv/three-vrm-animation';
import { Crowd, loadBake } from 'marionette';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const renderer = new THREE.WebGLRenderer();
renderer.setSize(64, 64);
const camera = new THREE.PerspectiveCamera(50);
camera.position.set(0, 5, 20);
const placeOf = (i) => new THREE.Vector3(i % 10 - 4.5, 0, -Math.floor(i / 10));

async function marionettePlayer(count) {
  const crowd = new Crowd(await loadBake('/scratch/bones'), count);
  for (let i = 0; i < count; i++) {
    crowd.setMatrixAt(i, new THREE.Matrix4().setPosition(placeOf(i)));
    crowd.play(i, 0, { phase: 0.13 * i, repeat: true });
  }
  Object.assign(crowd, { applyTravel: true, onEvent() {} });
  let time = 0;
  return { scene: new THREE.Scene().add(crowd, new THREE.DirectionalLight()), update: (step) => crowd.update(time += step, camera, 1080) };
}

/** With the three optimisations that three-vrm recommends, and one copy of each image. */
async function threeVrmPlayer(count) {
  const sourceCache = {};
  const loader = new GLTFLoader().register((parser) => new VRMLoaderPlugin(Object.assign(parser, { sourceCache })))
    .register((parser) => new VRMAnimationLoaderPlugin(parser));
  const [animation] = (await loader.loadAsync('/scratch/motion.vrma')).userData.vrmAnimations;
  const file = await (await fetch('/scratch/avatar.vrm')).arrayBuffer();
  const scene = new THREE.Scene().add(new THREE.DirectionalLight());
  const players = [];
  for (let i = 0; i < count; i++) {
    const { vrm } = (await loader.parseAsync(file, '')).userData;
    VRMUtils.removeUnnecessaryVertices(vrm.scene);
    VRMUtils.combineSkeletons(vrm.scene);
    VRMUtils.combineMorphs(vrm);
    vrm.scene.traverse((object) => { object.frustumCulled = false; });
    vrm.scene.position.copy(placeOf(i));
    scene.add(vrm.scene);
    const mixer = new THREE.AnimationMixer(vrm.scene);
    mixer.clipAction(createVRMAnimationClip(animation, vrm)).play().time = 0.13 * i;
    players.push(mixer, vrm);
  }
  return { scene, update: (step) => players.forEach((player) => player.update(step)) };
}

let player;

/**
 * Every draw is cut to one triangle, which leaves the script's work as it is and keeps a software
 * GPU from holding it up.
 */
export async function begin(name, count) {
  player = await (name === 'three-vrm' ? threeVrmPlayer : marionettePlayer)(count);
  player.scene.traverse(({ geometry }) => geometry?.setDrawRange(geometry.drawRange.start, 3));
}

/** Returns the draw calls of a frame. */
export function play(frames) {
  for (let frame = 0; frame < frames; frame++) {
    player.update(1 / 60);
    renderer.render(player.scene, camera);
  }
  renderer.getContext().finish();
  return renderer.info.render.calls;
}
