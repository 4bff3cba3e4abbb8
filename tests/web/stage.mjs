// The browser's half of player_test.mjs.
import { Crowd, loadBake } from 'marionette';
import * as THREE from 'three';

const WIDTH = 480;
const HEIGHT = 240;
const renderer = new THREE.WebGLRenderer();
renderer.setSize(WIDTH, HEIGHT);

function lookAtCrowd(crowd) {
  const size = crowd.bake.bounds.max.y;
  const camera = new THREE.PerspectiveCamera(30, WIDTH / HEIGHT, size / 20, size * 1000);
  camera.position.set(0, 0.7 * size, 2.2 * size);
  camera.lookAt(0, 0.5 * size, 0);
  const scene = new THREE.Scene().add(crowd);
  scene.background = new THREE.Color(0.2, 0.3, 0.4);
  return { scene, camera, size };
}

/** The scene of scene_tool.c, as RGBA rows from the top, in base64. Blending is linear, as there. */
export async function drawScene(folder) {
  const bake = await loadBake(folder);
  const crowd = new Crowd(bake, 3);
  const { scene, camera, size } = lookAtCrowd(crowd);
  for (let i = 0; i < 3; i++) {
    const matrix = new THREE.Matrix4();
    if (i === 1) matrix.makeRotationY(0.5).scale(new THREE.Vector3(0.9, 0.9, 0.9));
    crowd.setMatrixAt(i, matrix.setPosition(0.7 * size * (i - 1), 0, 0));
    crowd.play(i, 0, { phase: 0.21 * i, speed: i === 1 ? 1.5 : 1, repeat: true });
  }
  crowd.setColorAt(1, new THREE.Color(0.7, 1, 0.6));
  if (bake.manifest.expressions.some(({ name }) => name === 'happy')) crowd.setExpressions(1, { happy: 1 });
  crowd.setMaterialColorAt(2, bake.manifest.materials.length - 1, new THREE.Color(0.2, 0.5, 1.2), 0.9);
  crowd.play(2, bake.manifest.clips.at(-1).name, { fade: 0.7, repeat: true });
  crowd.light.direction.set(0.6, 0.6, 0.5);
  crowd.light.color.setRGB(0.8, 0.7, 0.6);
  crowd.light.sky.setRGB(0.2, 0.3, 0.4);
  crowd.light.ground.setRGB(0.1, 0.1, 0.1);
  crowd.update(0.35);

  const target = new THREE.WebGLRenderTarget(WIDTH, HEIGHT, { colorSpace: THREE.SRGBColorSpace });
  renderer.setRenderTarget(target);
  renderer.render(scene, camera);
  const pixels = new Uint8Array(WIDTH * HEIGHT * 4);
  renderer.readRenderTargetPixels(target, 0, 0, WIDTH, HEIGHT, pixels);
  renderer.setRenderTarget(null);
  [target, crowd, bake].forEach((each) => each.dispose());
  const row = (y) => String.fromCharCode(...pixels.subarray(y * WIDTH * 4, (y + 1) * WIDTH * 4));
  return btoa(Array.from({ length: HEIGHT }, (_, y) => row(HEIGHT - 1 - y)).join(''));
}

/** What is drawn of a line of instances that runs from behind the camera into the distance. */
export async function countWork(folder, count) {
  const crowd = new Crowd(await loadBake(folder), count);
  const { scene, camera, size } = lookAtCrowd(crowd);
  for (let i = 0; i < count; i++) {
    const z = i % 2 ? 10 : 1 - 400 ** (i / count);
    crowd.setMatrixAt(i, new THREE.Matrix4().setPosition(0, 0, z * size));
  }
  scene.fog = new THREE.Fog(0, size, 400 * size); // these two only have to compile
  renderer.toneMapping = THREE.NeutralToneMapping;
  crowd.update(0, camera, HEIGHT * 4);
  renderer.render(scene, camera);
  const byLevel = crowd.children.filter(({ name }) => name === 'opaque').map(({ geometry }) => geometry.instanceCount);
  return { calls: renderer.info.render.calls, byLevel };
}

/** The messages of calls that must fail. */
export async function refusals(folder) {
  const crowd = new Crowd(await loadBake(folder), 1);
  const calls = [
    () => crowd.play(0, 'dance'), () => crowd.play(1, 0), () => crowd.setExpressions(0, { glum: 1 }),
    ...['missing', 'newer', 'cut'].map((name) => () => loadBake(`/scratch/${name}`)),
  ];
  return Promise.all(calls.map((call) => Promise.resolve().then(call).then(() => '', ({ message }) => message)));
}
