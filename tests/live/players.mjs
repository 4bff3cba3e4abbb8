// For script_time.mjs: avatars that blend a walk and a run, with live hair, by each player.
import { VRMLoaderPlugin, VRMUtils } from '@pixiv/three-vrm';
import { createVRMAnimationClip, VRMAnimationLoaderPlugin } from '@pixiv/three-vrm-animation';
import { Cast, loadPackage } from 'marionette-motion/three';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

export async function live(count) {
  const source = await loadPackage('/scratch/avatar.mpack');
  const [walk, run] = source.clips;
  const cast = new Cast(source, { capacity: count, rootMotion: false });
  for (let i = 0; i < count; i++) {
    const character = cast.spawn();
    character.position.set(i % 10 - 4.5, 0, -Math.floor(i / 10));
    character.set('speed', THREE.MathUtils.lerp(walk.speed, run.speed, (i + 1) / (count + 1)));
  }
  return { scene: new THREE.Scene().add(cast), update: (seconds) => cast.update(seconds) };
}

/** With the three optimisations that three-vrm recommends, and one copy of each image. */
export async function threeVrm(count) {
  const sourceCache = {};
  const loader = new GLTFLoader().register((parser) => new VRMLoaderPlugin(Object.assign(parser, { sourceCache })));
  const gaits = await Promise.all([0, 1].map((i) => new GLTFLoader().register((parser) => new VRMAnimationLoaderPlugin(parser)).loadAsync(`/scratch/${i}.vrma`)));
  const file = await (await fetch('/scratch/avatar.vrm')).arrayBuffer();
  const [scene, moving] = [new THREE.Scene(), []];
  while (scene.children.length < count) {
    const { vrm } = (await loader.parseAsync(file, '')).userData;
    for (const step of ['removeUnnecessaryVertices', 'combineSkeletons']) VRMUtils[step](vrm.scene);
    VRMUtils.combineMorphs(vrm);
    scene.add(vrm.scene);
    const mixer = new THREE.AnimationMixer(vrm.scene);
    for (const { userData } of gaits) mixer.clipAction(createVRMAnimationClip(userData.vrmAnimations[0], vrm)).setEffectiveWeight(0.5).play();
    moving.push(mixer, vrm);
  }
  scene.traverse((object) => { object.frustumCulled = false; });
  return { scene, update: (seconds) => moving.forEach((each) => each.update(seconds)) };
}
