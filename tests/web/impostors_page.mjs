// The browser's half of impostors_test.mjs.
import { Crowd, loadBake } from 'marionette';
import * as THREE from 'three';

const [WIDTH, HEIGHT] = [360, 240];
const [COLUMNS, COUNT] = [6, 24];
const BLOCK = 6; // pixels that are averaged, since a card may stand a pixel from its mesh
const BACKGROUND = 0x400040;
const renderer = new THREE.WebGLRenderer({ preserveDrawingBuffer: true });
renderer.setSize(WIDTH, HEIGHT);
renderer.shadowMap.enabled = true;
const gl = renderer.getContext();
const sheet = Object.assign(document.createElement('canvas'), { width: 4 * WIDTH, height: 3 * HEIGHT });
let pictureCount = 0;

export const pictures = () => sheet.toDataURL().split(',')[1];

/** A wall of instances that are 40 pixels tall, with their own clocks and colours. */
async function createStage(folder) {
  const crowd = new Crowd(await loadBake(folder), COUNT);
  const size = crowd.bake.bounds.max.y;
  for (let i = 0; i < COUNT; i++) {
    const place = new THREE.Vector3(i % COLUMNS - 2.5, Math.floor(i / COLUMNS) - 1.9, 0).multiplyScalar(1.4 * size);
    crowd.setMatrixAt(i, new THREE.Matrix4().makeRotationY(i % 2 ? 0.8 : -2.4).setPosition(place));
    crowd.play(i, crowd.bake.manifest.clips.length - 1, { phase: 4 * i / 30, repeat: true }); // on the moments of cells
    if (i % 3 === 0) crowd.setColorAt(i, new THREE.Color(0.3, 1, 0.3));
    for (let m = 0; i % 3 === 1 && m < crowd.bake.manifest.materials.length; m += 2) crowd.setMaterialColorAt(i, m, new THREE.Color(0.1, 0.3, 1.5));
  }
  const camera = new THREE.PerspectiveCamera(2 * THREE.MathUtils.radToDeg(Math.atan(3 / 200)), WIDTH / HEIGHT, 150 * size, 250 * size);
  camera.position.z = 200 * size;
  const scene = Object.assign(new THREE.Scene().add(crowd), { background: new THREE.Color(BACKGROUND) });
  return { crowd, camera, scene, size };
}

const countOf = ({ children }, name) => children.filter((mesh) => mesh.name === name).reduce((sum, { geometry }) => sum + geometry.instanceCount, 0);

function draw({ crowd, camera, scene }, impostors, { time = 0.3, height = 0.8 * HEIGHT, after, keep } = {}) {
  Object.assign(crowd, { impostors }).update(time, camera, height);
  after?.();
  renderer.render(scene, camera);
  const pixels = new Uint8Array(4 * WIDTH * HEIGHT);
  gl.readPixels(0, 0, WIDTH, HEIGHT, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  if (keep) sheet.getContext('2d').drawImage(renderer.domElement, pictureCount % 4 * WIDTH, Math.floor(pictureCount++ / 4) * HEIGHT);
  return { pixels, cards: countOf(crowd, 'impostors'), triangles: renderer.info.render.triangles };
}

/** How far two pictures' blocks are apart, as a share of how far those of the first are from the background. */
function distance({ pixels: a }, { pixels: b }) {
  const sums = [0, 1].map(() => new Float32Array(3 * WIDTH * HEIGHT / BLOCK ** 2));
  a.forEach((value, at) => {
    if (at % 4 === 3) return;
    const block = Math.floor((at >> 2) / WIDTH / BLOCK) * WIDTH / BLOCK + Math.floor((at >> 2) % WIDTH / BLOCK);
    sums[0][3 * block + at % 4] += value - b[at];
    sums[1][3 * block + at % 4] += value - a[at % 4];
  });
  const [apart, whole] = sums.map((blocks) => blocks.reduce((sum, value) => sum + Math.abs(value), 0));
  return apart / whole;
}

/** `height` makes the meshes finer than they need to be, so that they stand for the truth. */
function compare(stage, options) {
  const meshes = draw(stage, false, { ...options, height: 2 * HEIGHT, keep: true });
  const { cards, ...rest } = draw(stage, true, { ...options, keep: true });
  // The error that is allowed: the same picture, a pixel up and a pixel across.
  const moved = { pixels: meshes.pixels.slice().copyWithin(4 * (WIDTH + 1), 0) };
  return { cards, apart: distance(meshes, rest), allowed: distance(meshes, moved), picture: meshes };
}

/** The cards against the meshes: under its own light, under a sun, and in the shadow of a roof. */
export async function looks(folder) {
  const stage = await createStage(folder);
  const { crowd, scene, size } = stage;
  const own = compare(stage);
  const triangles = [draw(stage, false).triangles, draw(stage, true).triangles];
  const later = distance(own.picture, draw(stage, true, { time: 0.5 }));

  const sun = Object.assign(new THREE.DirectionalLight(0xffe0c0, 3), { castShadow: true });
  sun.position.set(3, 2, 8).multiplyScalar(size);
  Object.assign(sun.shadow.camera, { left: -5 * size, right: 5 * size, bottom: -5 * size, top: 5 * size, far: 20 * size });
  sun.shadow.normalBias = 0.03 * size;
  scene.add(sun);
  crowd.castShadow = true;
  const sunlit = compare(stage);
  const roof = new THREE.Mesh(new THREE.BoxGeometry(20 * size, 20 * size, 0.1).translate(0, 0, 2 * size), new THREE.MeshBasicMaterial({ colorWrite: false, depthWrite: false }));
  scene.add(Object.assign(roof, { castShadow: true }));
  const shaded = compare(stage);
  crowd.dispose();
  return {
    triangles,
    later,
    shade: distance(sunlit.picture, shaded.picture),
    lights: [own, sunlit, shaded].map(({ cards, apart, allowed }) => ({ cards, apart, allowed })),
  };
}

/** The picture stays in place while the player is told of ever fewer pixels, and so goes from meshes to cards. */
export async function change(folder) {
  const stage = await createStage(folder);
  const heights = Array.from({ length: 60 }, (_, i) => 3 * HEIGHT * 0.98 ** i);
  const countAt = (name, height) => {
    stage.crowd.update(0.3, stage.camera, height);
    return countOf(stage.crowd, name);
  };
  const [first, last] = [heights.findIndex((height) => countAt('impostors', height) > 0), heights.findIndex((height) => countAt('opaque', height) === 0)];
  const frames = heights.slice(first - 1, last + 1).map((height) => draw(stage, true, { height }));
  const changed = (a, b) => a.pixels.filter((value, at) => at % 4 === 1 && value !== b.pixels[at]).length;
  const steps = frames.slice(1).map((frame, i) => changed(frames[i], frame));
  const whole = changed(frames[0], frames.at(-1));

  const cardsAfter = (after) => draw(stage, true, { after }).cards;
  const left = [cardsAfter(() => stage.crowd.play(0, 0, { fade: 1 })), cardsAfter(() => stage.crowd.setPresenceAt(1, 0.5))];

  const before = draw(stage, true);
  const extension = gl.getExtension('WEBGL_lose_context');
  for (const [call, event] of [['loseContext', 'webglcontextlost'], ['restoreContext', 'webglcontextrestored']]) {
    extension[call]();
    await new Promise((done) => { renderer.domElement.addEventListener(event, () => setTimeout(done), { once: true }); });
    draw(stage, true);
  }
  return { frames: steps.length, largestStep: Math.max(...steps) / whole, left, restored: distance(before, draw(stage, true)) };
}
