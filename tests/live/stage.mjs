// The browser's half of player_test.mjs.
import { VRMLoaderPlugin } from '@pixiv/three-vrm';
import { Cast, loadPackage } from 'marionette-motion/three';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const SIDE = 192;
const renderer = new THREE.WebGLRenderer({ preserveDrawingBuffer: true, alpha: true });
renderer.setSize(SIDE, SIDE);
renderer.shadowMap.enabled = true;

const point = () => new THREE.Vector3();
const loadVrm = async (url) => (await new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser)).loadAsync(url)).userData.vrm;

function shining(light, ...position) {
  light.position.set(...position);
  light.castShadow = true;
  light.shadow.normalBias = 0.03;
  return light;
}

function roof() {
  const slab = new THREE.Mesh(new THREE.BoxGeometry(2, 0.05, 4));
  slab.position.set(1, 3, 1);
  slab.castShadow = true;
  return slab;
}

const LIGHTS = {
  sun: () => [shining(new THREE.DirectionalLight(0xfff4e0, 2.2), 3, 4, 3), new THREE.HemisphereLight(0x99bbff, 0x554433, 0.8)],
  lamp: () => [shining(new THREE.PointLight(0xffb060, 5), -1, 1.6, 1), shining(new THREE.SpotLight(0x4060ff, 8, 0, 0.4, 0.5), 1.5, 2, 1), new THREE.AmbientLight(0xffffff, 0.1)],
  roof: () => [shining(new THREE.DirectionalLight(0xffffff, 2.5), 0, 6, 2), roof(), new THREE.AmbientLight(0xffffff, 0.3)],
};

function pixelsOf(scene, camera) {
  renderer.render(scene, camera);
  const gl = renderer.getContext();
  const pixels = new Uint8Array(4 * SIDE * SIDE);
  gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels;
}

/** Of the pixels that either covers: the mean difference, and the share that differs by more than 32 of 255. */
function difference(a, b) {
  let [covered, sum, far] = [0, 0, 0];
  for (let at = 0; at < a.length; at += 4) {
    if (!a[at + 3] && !b[at + 3]) continue;
    const apart = Math.max(...[0, 1, 2, 3].map((channel) => Math.abs(a[at + channel] - b[at + channel])));
    [covered, sum, far] = [covered + 1, sum + apart, far + (apart > 32)];
  }
  return { covered, mean: sum / covered, far: far / covered };
}

/** The package's own mesh against three-vrm's, which the same runtime poses. Gives a sheet of the pictures too. */
export async function compareLooks(packageUrl, vrmUrl) {
  const [source, vrm] = await Promise.all([loadPackage(packageUrl), loadVrm(vrmUrl)]);
  vrm.scene.traverse((node) => { node.castShadow = node.receiveShadow = true; });
  const cast = new Cast(source, { capacity: 2, rootMotion: false });
  const pair = [cast.spawn(), cast.spawn({ vrm })];
  for (const character of pair) {
    character.play(source.clips.at(-1).name, { fade: 0, phase: 0.3 });
    if (source.expressions.includes('happy')) character.setExpression('happy', 1);
    character.rotation.y = 0.3;
  }
  for (let frame = 0; frame < 10; frame++) cast.update(1 / 60);
  const { y: height } = pair[0].getJointPosition('head', point());
  const camera = new THREE.PerspectiveCamera(30);
  camera.position.set(0, 0.7 * height, 2.7 * height);
  const sheet = Object.assign(document.createElement('canvas'), { width: 3 * SIDE, height: 2 * SIDE });
  const results = Object.entries(LIGHTS).map(([name, lights], column) => {
    const scene = new THREE.Scene().add(cast, ...lights());
    const pictures = pair.map((shown, row) => {
      for (const character of pair) character.visible = character === shown;
      const pixels = pixelsOf(scene, camera);
      sheet.getContext('2d').drawImage(renderer.domElement, column * SIDE, row * SIDE);
      return pixels;
    });
    return { name, ...difference(...pictures) };
  });
  cast.dispose();
  source.dispose();
  return { results, sheet: sheet.toDataURL() };
}

/** What each call of the API leads to, for the test to judge. */
export async function tryCalls(url, vrmUrl) {
  const source = await loadPackage(url);
  const cast = new Cast(source, { capacity: 3, layers: { arm: { mask: { rightUpperArm: 1 } } } });
  const run = (seconds) => { for (let frame = 0; frame < 60 * seconds; frame++) cast.update(1 / 60); };
  const [hero, twin] = [cast.spawn(), cast.spawn()];
  const apart = (joint) => hero.getJointPosition(joint, point()).distanceTo(twin.getJointPosition(joint, point()));
  const seen = { events: [] };

  hero.play('wave', { layer: 'arm' });
  run(1);
  seen.masked = [apart('rightHand'), apart('leftHand')];
  hero.setLayerWeight('arm', 0);
  run(0.1);
  seen.weightless = apart('rightHand');
  cast.updateMatrixWorld();
  seen.socket = hero.socket('rightHand').getWorldPosition(point()).distanceTo(hero.getJointPosition('rightHand', point()));

  hero.lookTarget = new THREE.Vector3(5, 1, 1);
  run(0.1);
  const facing = (character) => character.socket('head').getWorldDirection(point()).x;
  seen.gaze = facing(hero) - facing(twin);
  hero.lookTarget = null;

  const across = () => source.joints.map((_, joint) => twin.getJointPosition(joint, point()).x);
  const calm = across();
  cast.wind.x = 4;
  run(1);
  seen.blown = Math.max(...across().map((x, joint) => x - calm[joint]));

  const voice = await new OfflineAudioContext(1, 1, 16000).createBuffer(1, 16000, 16000);
  voice.getChannelData(0).forEach((_, i, samples) => { // the harmonics of 125 Hz, loudest at the formants of "aa"
    for (let hertz = 125; hertz < 4000 && i > 3000 && i < 13000; hertz += 125) {
      samples[i] += [750, 1200, 2600].reduce((sum, formant) => sum + 0.1 / (1 + ((hertz - formant) / 70) ** 2), 0) * Math.sin(2 * Math.PI * hertz * i / 16000) * 750 / (hertz + 750);
    }
  });
  twin.speak(voice);
  run(0.5);
  seen.speech = [twin.getExpression('aa'), twin.speaking];
  run(1);
  seen.speech.push(twin.getExpression('aa'), twin.speaking);

  hero.onEvent = (name) => seen.events.push(name);
  hero.rotation.y = Math.PI / 2;
  hero.play('walk', { fade: 0, speed: 2 });
  const walk = source.clips.find(({ name }) => name === 'walk');
  run(walk.duration);
  seen.walked = [hero.position.x / (2 * walk.duration * walk.speed), hero.position.z, hero.getState()];

  // A second cast grows the memory under the first.
  const scene = new THREE.Scene().add(cast, new THREE.AmbientLight());
  const camera = new THREE.PerspectiveCamera().translateZ(3);
  const before = pixelsOf(scene, camera);
  new Cast(source, { capacity: 2000 }).dispose();
  seen.afterGrowth = difference(before, pixelsOf(scene, camera));

  const other = await loadVrm(vrmUrl);
  other.humanoid.getRawBoneNode('hips').parent.scale.multiplyScalar(1.1);
  other.humanoid.getRawBoneNode('hips').position.y += 0.1;
  other.humanoid.resetRawPose = () => {};
  const throwing = new Cast(source, { ground() { throw new Error('my own mistake'); } });
  throwing.spawn();
  seen.refusals = [
    () => hero.play('fly'), () => hero.set('pace', 1), () => hero.setExpression('smug', 1), () => hero.socket('wing'),
    () => cast.spawn({ vrm: other }), () => [cast.spawn(), cast.spawn()], () => throwing.update(0.1), () => [twin.dispose(), twin.play('walk')],
  ].map((mistake) => {
    try {
      return mistake() && 'nothing was thrown';
    } catch ({ message }) {
      return message;
    }
  });
  seen.left = cast.characters.length;
  return seen;
}

export const failureOf = (url) => loadPackage(url).then(() => 'loaded', ({ code, message }) => `${code} ${message}`);

export async function coverage(url) {
  const cast = new Cast(await loadPackage(url));
  cast.spawn();
  cast.update(0.1);
  const pixels = pixelsOf(new THREE.Scene().add(cast, new THREE.AmbientLight()), new THREE.PerspectiveCamera().translateZ(3));
  return difference(pixels, pixels).covered;
}

/** Gives a function that plays frames of twenty busy characters, short of the renderer's own work. */
export async function busyCast(url) {
  const cast = new Cast(await loadPackage(url), {
    capacity: 20,
    ground(probe) {
      probe.height = 0.1 * probe.from.x;
      return true;
    },
    move(character, step) { character.position.add(step); },
  });
  for (let i = 0; i < cast.capacity; i++) {
    const character = cast.spawn();
    character.set('speed', 1.2);
    character.socket('rightHand');
    character.lookTarget = new THREE.Vector3(1.5, 1.5, 9.5);
  }
  renderer.render(new THREE.Scene().add(cast), new THREE.PerspectiveCamera());
  return (frames) => {
    for (let frame = 0; frame < frames; frame++) {
      cast.update(1 / 60);
      cast.updateMatrixWorld();
    }
  };
}
