// The page of `marionette bake --web`: the bake in this folder, as a crowd of any size.
import * as THREE from 'three';
import { Crowd, loadBake } from './marionette.js';

const MOST = 10000;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const BACKGROUND = 0xdfe6f0;

const element = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector('canvas'));

const bake = await loadBake('.');
const { clips, expressions, credit, mode } = bake.manifest;
const size = bake.bounds.getSize(new THREE.Vector3());
const spacing = 0.62 * Math.min(Math.max(size.x, size.z, 0.6 * size.y), 1.5 * size.y + 0.2 * size.x);

const crowd = new Crowd(bake, MOST);
crowd.castShadow = true;
for (let i = 0, matrix = new THREE.Matrix4(); i < MOST; i++) { // as the seeds of a sunflower
  const place = new THREE.Vector3().setFromCylindricalCoords(spacing * Math.sqrt(i), i * GOLDEN_ANGLE, 0);
  crowd.setMatrixAt(i, matrix.makeRotationY(0.5 * Math.sin(7 * i)).setPosition(place));
}

const floor = new THREE.Mesh(
  new THREE.PlaneGeometry(400 * spacing, 400 * spacing).rotateX(-Math.PI / 2),
  new THREE.ShadowMaterial({ color: 0x2a2f55, opacity: 0.25 }),
);
floor.receiveShadow = true;
floor.renderOrder = -1;
const sun = new THREE.DirectionalLight();
sun.castShadow = true;
sun.shadow.mapSize.set(2048, 2048);
const scene = new THREE.Scene().add(crowd, floor, sun);
scene.background = new THREE.Color(BACKGROUND);

const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
renderer.shadowMap.enabled = true;
const camera = new THREE.PerspectiveCamera(35);
const orbit = { yaw: 0, pitch: 0.3, zoom: 1 };

/** @param {number} fade */
function playClips(fade) {
  const chosen = element('clip').value;
  for (let i = 0; i < MOST; i++) {
    const clip = chosen === '' ? i % clips.length : Number(chosen);
    const phase = (i * GOLDEN_ANGLE / Math.PI) % 1 * clips[clip].frameCount / clips[clip].frameRate;
    crowd.play(i, clip, { phase, speed: 1 + 0.1 * Math.sin(3 * i), fade, repeat: true });
  }
}

function showFaces() {
  const chosen = element('face').value;
  const weights = chosen === '' ? null : { [expressions[Number(chosen)].name]: 1 };
  for (let i = 0; i < MOST; i++) crowd.setExpressions(i, weights);
}

function readCount() {
  crowd.count = Math.round(MOST ** (element('count').valueAsNumber / 100));
  element('shown').value = crowd.count.toLocaleString();
}

/**
 * @param {string} id
 * @param {string} first what the choice of none is called
 * @param {{name: string}[]} items
 * @param {() => void} apply
 */
function offer(id, first, items, apply) {
  const select = element(id);
  select.append(new Option(first, ''), ...items.map(({ name }, i) => new Option(name, String(i))));
  select.addEventListener('change', apply);
  select.parentElement?.toggleAttribute('hidden', items.length < (id === 'clip' ? 2 : 1));
}

/** Backs the camera and the sun's shadow away as the crowd grows. */
function frameCrowd() {
  const reach = spacing * Math.sqrt(crowd.count - 1);
  const distance = orbit.zoom * (1.1 * size.length() + 2.1 * reach) / Math.min(camera.aspect, 1);
  const target = new THREE.Vector3(0, bake.bounds.min.y + 0.55 * size.y, 0);
  camera.position.setFromSphericalCoords(distance, Math.PI / 2 - orbit.pitch, orbit.yaw).add(target);
  camera.lookAt(target);
  camera.near = distance / 50;
  camera.far = distance + 3 * (reach + size.length());
  camera.updateProjectionMatrix();
  const half = reach + size.length();
  sun.position.copy(crowd.light.direction).setLength(2 * half);
  Object.assign(sun.shadow.camera, { left: -half, right: half, bottom: -half, top: half, near: half / 2, far: 4 * half });
  sun.shadow.camera.updateProjectionMatrix();
}

function resize() {
  renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
  renderer.setSize(canvas.clientWidth, canvas.clientHeight, false);
  camera.aspect = canvas.clientWidth / canvas.clientHeight;
}

const meter = { since: 0, frames: 0, script: 0 };

/** @param {number} milliseconds */
function drawFrame(milliseconds) {
  const start = performance.now();
  frameCrowd();
  crowd.update(milliseconds / 1000, camera, canvas.height);
  renderer.render(scene, camera);
  meter.script += performance.now() - start;
  meter.frames++;
  if (milliseconds - meter.since < 500) return;
  const rate = 1000 * meter.frames / (milliseconds - meter.since);
  element('status').textContent = `${mode} · ${rate.toFixed(0)} fps · `
    + `${renderer.info.render.calls} draws · ${(meter.script / meter.frames).toFixed(2)} ms CPU`;
  Object.assign(meter, { since: milliseconds, frames: 0, script: 0 });
}

canvas.addEventListener('pointermove', ({ buttons, movementX, movementY }) => {
  if (!buttons) return;
  orbit.yaw -= 0.005 * movementX;
  orbit.pitch = THREE.MathUtils.clamp(orbit.pitch + 0.005 * movementY, 0, 1.5);
});
canvas.addEventListener('wheel', ({ deltaY }) => {
  orbit.zoom = THREE.MathUtils.clamp(orbit.zoom * Math.exp(0.001 * deltaY), 0.02, 4);
}, { passive: true });
addEventListener('resize', resize);
element('count').addEventListener('input', readCount);
element('credit').textContent = credit;
offer('clip', 'all of them', clips, () => playClips(0.4));
offer('face', 'as baked', expressions, showFaces);

readCount();
playClips(0);
resize();
renderer.setAnimationLoop(drawFrame);
