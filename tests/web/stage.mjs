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
  const crowd = Object.assign(new Crowd(await loadBake(folder), count), { impostors: false });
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

function readPixels() {
  const gl = renderer.getContext();
  const pixels = new Uint8Array(4 * WIDTH * HEIGHT);
  gl.readPixels(0, 0, WIDTH, HEIGHT, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels;
}

const countDiffering = (a, b) => a.filter((value, at) => at % 4 === 1 && Math.abs(value - b[at]) > 24).length;

/** A row of instances that are posed once a frame, against the same row drawn straight from its clips. */
export async function comparePoses(folder) {
  const bake = await loadBake(folder);
  const count = 90; // more than one row of the poses' texture
  const draw = (isPosed) => {
    // A pose that is wider than a texture has no room.
    const bones = isPosed ? bake.manifest.bones : [...bake.manifest.bones, ...new Array(2048).fill('')];
    const crowd = new Crowd(Object.assign(Object.create(bake), { manifest: { ...bake.manifest, bones } }), count);
    const { scene, camera, size } = lookAtCrowd(crowd);
    for (let i = 0; i < count; i++) {
      crowd.setMatrixAt(i, new THREE.Matrix4().setPosition((i % 15 - 7) * 0.6 * size, (i % 6 - 2.5) * size, -(8 + i / 8) * size));
      crowd.play(i, i % 2, { phase: 0.137 * i, fade: i % 3 });
    }
    crowd.update(0.1, camera, HEIGHT * 4);
    renderer.render(scene, camera);
    crowd.update(0.3, camera, HEIGHT * 4);
    renderer.render(scene, camera);
    const posed = crowd.children.filter(({ name, visible, material }) => name === 'opaque' && visible && material.defines.MARI_POSED).length;
    const pixels = readPixels();
    crowd.dispose();
    return { posed, pixels };
  };
  const [plain, posed] = [draw(false), draw(true)];
  const covered = countDiffering(plain.pixels, new Uint8Array(plain.pixels.length).fill(plain.pixels[1]));
  return { levels: [plain.posed, posed.posed], covered, differing: countDiffering(plain.pixels, posed.pixels) };
}

/** The shadow on a floor of one instance that is out of view, with levels of detail and without. */
export async function compareShadows(folder) {
  const crowd = Object.assign(new Crowd(await loadBake(folder), 1), { castShadow: true });
  const { scene, camera, size } = lookAtCrowd(crowd);
  const floor = new THREE.Mesh(new THREE.PlaneGeometry(99, 99).rotateX(-Math.PI / 2), new THREE.MeshLambertMaterial());
  const sun = new THREE.DirectionalLight(0xffffff, 9);
  sun.position.set(0, size, -5 * size);
  sun.shadow.mapSize.set(512, 512);
  Object.assign(sun.shadow.camera, { left: -2 * size, right: 2 * size, bottom: -2 * size, top: 2 * size });
  scene.add(floor, sun);
  sun.castShadow = floor.receiveShadow = renderer.shadowMap.enabled = true;
  camera.position.set(0, 3 * size, 3.5 * size);
  camera.lookAt(0, 0, 3.5 * size);
  renderer.info.autoReset = false;
  const [bare, whole, coarse] = [[0, 0], [1, 0], [1, 1]].map(([count, detailPixels]) => {
    Object.assign(crowd, { count, detailPixels }).update(0, camera, HEIGHT * 16);
    renderer.info.reset();
    renderer.render(scene, camera);
    return { triangles: renderer.info.render.triangles, pixels: readPixels() };
  });
  renderer.shadowMap.enabled = false;
  renderer.info.autoReset = true;
  return {
    triangles: [whole.triangles, coarse.triangles],
    seen: crowd.children.reduce((sum, { geometry }) => sum + geometry.instanceCount, 0),
    covered: countDiffering(bare.pixels, whole.pixels),
    differing: countDiffering(whole.pixels, coarse.pixels),
  };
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
