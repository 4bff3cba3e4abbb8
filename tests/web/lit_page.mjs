// The browser's half of lit_test.mjs.
import { VRMLoaderPlugin } from '@pixiv/three-vrm';
import { Cast, Crowd, loadBake, loadPackage, Swapper } from 'marionette-motion/three';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { difference } from './difference.mjs';

const [WIDTH, HEIGHT] = [128, 192];
const BACKGROUND = [64, 0, 64];
const STEP = 1 / 60;
const renderer = new THREE.WebGLRenderer({ preserveDrawingBuffer: true });
renderer.setSize(WIDTH, HEIGHT);
renderer.setClearColor(`rgb(${BACKGROUND})`);
renderer.shadowMap.enabled = true;
const gl = renderer.getContext();
const pictures = Object.assign(document.createElement('canvas'), { width: 9 * WIDTH, height: 2 * HEIGHT });
let pictureCount = 0;

const [bake, source] = await Promise.all([loadBake('/scratch/walker'), loadPackage('/scratch/walker.mpack')]);
const height = bake.bounds.max.y;
const camera = new THREE.PerspectiveCamera(30, WIDTH / HEIGHT);
camera.position.set(0.5 * height, 0.7 * height, 2 * height);
camera.lookAt(0, 0.5 * height, 0);

function shining(light, ...position) {
  light.position.set(...position);
  light.castShadow = true;
  light.shadow.normalBias = 0.03;
  light.shadow.mapSize.set(256, 256);
  if (light.isDirectionalLight) Object.assign(light.shadow.camera, { left: -2, right: 2, bottom: -2, top: 2 });
  return light;
}

const LIGHTS = {
  sun: () => [shining(new THREE.DirectionalLight(0xfff4e0, 2.2), 2, 4, 3), new THREE.HemisphereLight(0x99bbff, 0x554433, 0.8)],
  lamp: () => [shining(new THREE.PointLight(0xffb060, 6), -0.3, 2.2, 1), shining(new THREE.SpotLight(0x4060ff, 8, 0, 0.5, 0.5), 1.5, 2, 1), new THREE.AmbientLight(0xffffff, 0.1)],
  roof: () => [shining(new THREE.DirectionalLight(0xffffff, 2.5), 0, 4, 4), new THREE.AmbientLight(0xffffff, 0.3),
    Object.assign(new THREE.Mesh(new THREE.BoxGeometry(2, 0.05, 4).translate(1, 3, 1)), { castShadow: true })],
};

function draw(scene, keep = false) {
  renderer.render(scene, camera);
  const pixels = new Uint8Array(4 * WIDTH * HEIGHT);
  gl.readPixels(0, 0, WIDTH, HEIGHT, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  if (keep) pictures.getContext('2d').drawImage(renderer.domElement, pictureCount % 9 * WIDTH, Math.floor(pictureCount++ / 9) * HEIGHT);
  return pixels;
}

function compare(a, b) {
  const { pixels, mean, wrong } = difference(a, b, BACKGROUND);
  return { pixels, mean, wrong };
}

export const sheet = () => pictures.toDataURL().split(',')[1];

function member(phase) {
  const crowd = Object.assign(new Crowd(bake, 1), { castShadow: true });
  crowd.play(0, 'walk', { phase });
  crowd.update(0);
  return crowd;
}

export async function compareLooks() {
  const { vrm } = (await new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser)).loadAsync('/scratch/avatar.vrm')).userData;
  vrm.scene.traverse((node) => { node.castShadow = node.receiveShadow = true; });
  const crowd = member(0.3);
  const cast = new Cast(source, { capacity: 2, rootMotion: false });
  const three = [crowd, cast.spawn(), cast.spawn({ vrm })];
  for (const character of cast.characters) {
    character.play('walk', { fade: 0, phase: 0.3 });
    character.detail = 1; // no live hair or feet
  }
  cast.update(0);
  const floor = Object.assign(new THREE.Mesh(new THREE.PlaneGeometry(3, 3).rotateX(-Math.PI / 2), new THREE.MeshLambertMaterial()), { receiveShadow: true });
  return Object.fromEntries(Object.entries(LIGHTS).map(([name, lights]) => {
    const scene = new THREE.Scene().add(crowd, cast, ...lights());
    const [ours, live, theirs] = three.map((shown) => {
      for (const each of three) each.visible = each === shown;
      return draw(scene, true);
    });
    three.forEach((each) => { each.visible = false; });
    const bare = draw(scene.add(floor));
    crowd.visible = true;
    const stoodOn = draw(scene, true);
    const isFloor = (at) => BACKGROUND.every((value, channel) => ours[at + channel] === value);
    const shadowed = bare.filter((value, at) => at % 4 === 0 && isFloor(at) && stoodOn[at] < value - 20).length;
    return [name, { live: compare(ours, live), vrm: compare(ours, theirs), shadowed }];
  }));
}

/** How far a crowd looks from how it does in a scene with no lights. */
export function ownLight() {
  const [crowd, older] = [member(0), member(0)];
  const scene = new THREE.Scene().add(crowd);
  const alone = draw(scene);
  const moon = new THREE.AmbientLight(0xffffff, 0.05);
  const night = compare(alone, draw(scene.add(moon))).mean;
  const switchedOff = compare(alone, draw(scene.remove(moon))).mean;
  older.light.direction.normalize();
  return { night, switchedOff, kept: Math.floor(compare(alone, draw(new THREE.Scene().add(older, moon))).mean * 100) };
}

/** A recoloured member walks past a camera that follows it, with and without a swap there and back. */
export function swap() {
  const walk = (swaps) => {
    const crowd = Object.assign(new Crowd(bake, 1), { applyTravel: true });
    const cast = new Cast(source);
    const swapper = new Swapper(crowd, cast);
    let steps = 0;
    const hear = (name) => { steps += name.endsWith('FootDown'); };
    crowd.onEvent = (instance, name) => hear(name);
    crowd.position.x = 0.2;
    crowd.setMatrixAt(0, new THREE.Matrix4().makeRotationY(0.4).scale(new THREE.Vector3(0.9, 0.9, 0.9)).setPosition(-0.2, 0, 0));
    crowd.setMaterialColorAt(0, 'hair', new THREE.Color(0.1, 0.9, 0.3));
    crowd.setColorAt(0, new THREE.Color(1, 0.8, 0.8));
    crowd.setExpressions(0, { happy: 1 });
    crowd.play(0, 'walk', { phase: 0.2, speed: 0.9 });
    crowd.update(0);
    const stage = new THREE.Group().add(crowd, cast);
    const scene = new THREE.Scene().add(stage, new THREE.HemisphereLight(0xffffff, 0x888888, 3));
    const frames = [];
    const places = [];
    for (let frame = 1; frame <= 70; frame++) {
      if (swaps && frame === 4) swapper.take(0).onEvent = hear;
      if (swaps && frame === 44) swapper.giveBack(0);
      cast.update(STEP);
      crowd.update(frame * STEP);
      swapper.update(STEP);
      places.push(new THREE.Vector3().setFromMatrixPosition(crowd.getMatrixAt(0, new THREE.Matrix4())));
      stage.position.copy(places.at(-1)).add(crowd.position).negate();
      if ([3, 4, 12, 13, 21, 22, 43, 44, 52, 53, 61, 62].includes(frame)) frames.push(draw(scene, swaps ? [3, 12, 22, 52, 62].includes(frame) : frame === 22));
    }
    const changes = frames.flatMap((pixels, i) => (i % 2 ? [compare(frames[i - 1], pixels).mean] : []));
    return { frames, changes, places, steps, phase: crowd.getPlayback(0).phase, left: cast.characters.length };
  };
  const [plain, swapped] = [walk(false), walk(true)];
  const covered = (pixels) => compare(pixels, pixels).pixels;
  return {
    usualFrame: Math.max(...plain.changes),
    worstFrame: Math.max(...swapped.changes),
    holes: swapped.frames.filter((pixels, i) => covered(pixels) < 0.93 * covered(plain.frames[i])).length,
    taken: compare(plain.frames[5], swapped.frames[5]),
    drift: Math.max(...plain.places.map((place, i) => place.distanceTo(swapped.places[i]))),
    late: Math.abs(plain.phase - swapped.phase),
    steps: [plain.steps, swapped.steps],
    left: swapped.left,
  };
}

/** A ray through every fourth pixel, in the middle of a cross-fade to a clip that moves its root. */
export async function rays() {
  const results = [];
  for (const folder of ['vat', 'stretched']) {
    const crowd = Object.assign(new Crowd(await loadBake(`/scratch/${folder}`), 1), { outlines: false });
    crowd.scale.setScalar(0.8 * height / crowd.bake.bounds.max.y);
    crowd.play(0, 'arc', { fade: 0.5 });
    crowd.update(0.25);
    const pixels = draw(new THREE.Scene().add(crowd));
    const raycaster = new THREE.Raycaster();
    const result = { covered: 0, disputed: 0 };
    for (let y = 0; y < HEIGHT; y += 4) {
      for (let x = 0; x < WIDTH; x += 4) {
        raycaster.setFromCamera(new THREE.Vector2((2 * x + 1) / WIDTH - 1, (2 * y + 1) / HEIGHT - 1), camera);
        const [hit] = raycaster.intersectObject(crowd);
        const isDrawn = BACKGROUND.some((value, channel) => pixels[4 * (y * WIDTH + x) + channel] !== value);
        // A ray does not see the holes of a cut-out.
        const isSolid = hit && crowd.bake.manifest.materials[hit.face.materialIndex].alphaMode === 'opaque';
        result.covered += isDrawn;
        result.disputed += isDrawn ? !hit : Boolean(isSolid);
      }
    }
    results.push(result);
  }
  return results;
}

export async function loseContext() {
  const crowd = member(0.1);
  crowd.setMaterialColorAt(0, 'hair', new THREE.Color(1, 0, 0));
  const scene = new THREE.Scene().add(crowd, ...LIGHTS.sun());
  const before = draw(scene);
  const extension = gl.getExtension('WEBGL_lose_context');
  const next = (event) => new Promise((done) => { renderer.domElement.addEventListener(event, () => setTimeout(done), { once: true }); });
  extension.loseContext();
  await next('webglcontextlost');
  crowd.update(0);
  renderer.render(scene, camera);
  extension.restoreContext();
  await next('webglcontextrestored');
  renderer.setClearColor(`rgb(${BACKGROUND})`);
  return compare(before, draw(scene));
}
