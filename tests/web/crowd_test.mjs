// What the web player works out on the CPU: travel, events, bones and rays. It needs no browser.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as THREE from 'three';
import { loadGltf, marionette, tool } from '../harness/harness.mjs';

symlinkSync(join(process.env.MARIONETTE_SOURCE, 'node_modules'), 'node_modules');
process.env.THREE = resolve('node_modules/three');
writeFileSync('package.json', '{"type": "module"}');
tool('bake_tentacles', 'tentacles', 'once', 'web');
tool('cli_sample', '.');
marionette('bake', 'avatar.vrm', 'walk.bvh', '-o', 'walker');
marionette('retarget', 'avatar.vrm', 'walk.bvh', '--root-motion', 'in-place', '-o', 'walker.glb');
const { Crowd, loadBake } = await import(pathToFileURL('tentacles/player/marionette.js'));

const load = (folder) => loadBake(new Map(readdirSync(folder).filter((name) => name.includes('.')).map((name) => [name, readFileSync(join(folder, name))])));
const [tentacles, walker] = await Promise.all(['tentacles', 'walker'].map(load));
const placeOf = (crowd, instance) => crowd.getMatrixAt(instance, new THREE.Matrix4());
const pointOf = (matrix) => new THREE.Vector3().setFromMatrixPosition(matrix);
const assertSame = (a, b, limit = 1e-4) => assert.ok(a.elements.every((value, i) => Math.abs(value - b.elements[i]) < limit), `${a.elements} is not ${b.elements}`);

function run(crowd, from, to, steps) {
  for (let step = 0; step <= steps; step++) crowd.update(from + (to - from) * step / steps);
}

// In half a second "once" goes 0.45 m along +Z and turns by 1.5 radians. "arc" does so in its root.
function travelAddsUp(steps) {
  const lap = new THREE.Matrix4().makeRotationY(1.5).setPosition(0, 0, 0.45);
  const start = new THREE.Matrix4().makeRotationY(1).scale(new THREE.Vector3(2, 2, 2)).setPosition(3, 0, 1);
  const crowd = Object.assign(new Crowd(tentacles, 5), { applyTravel: true });
  crowd.update(100);
  assertSame(placeOf(crowd, 0), new THREE.Matrix4());
  [['once', { repeat: true }], ['once'], ['once', { repeat: true, speed: -1 }], ['arc'], ['once']].forEach((words, i) => {
    crowd.setMatrixAt(i, start);
    crowd.play(i, ...words);
  });
  crowd.setVisibleAt(4, false);
  assertSame(crowd.getStepAhead(1, 9, new THREE.Matrix4()), lap);
  run(crowd, 100, 101.5, steps);
  const thrice = lap.clone().multiply(lap).multiply(lap);
  [thrice, lap, thrice.clone().invert(), new THREE.Matrix4(), new THREE.Matrix4()]
    .forEach((way, i) => assertSame(placeOf(crowd, i), start.clone().multiply(way)));
  assert.deepEqual([0, 1].map((i) => crowd.getPlayback(i).finished), [false, true]);
}

function aStrideCoversTheGroundSpeed() {
  const crowd = Object.assign(new Crowd(walker, 1), { applyTravel: true });
  crowd.setMatrixAt(0, new THREE.Matrix4().makeScale(0.5, 0.5, 0.5));
  crowd.play(0, 'walk', { groundSpeed: 0.8 });
  run(crowd, 0, 20, 400);
  assert.ok(Math.abs(pointOf(placeOf(crowd, 0)).length() - 16) < 0.05);
  const { phase } = crowd.getPlayback(0);
  crowd.setSpeedAt(0, 3);
  assert.ok(Math.abs(crowd.getPlayback(0).phase - phase) < 1e-9, 'a new speed keeps the pose');
}

function eventsComeOnceALapEitherWay(steps) {
  const { events, frameCount, frameRate } = walker.findClip('walk');
  const heard = [[], []];
  const crowd = Object.assign(new Crowd(walker, 2), { onEvent: (instance, name) => heard[instance].push(name) });
  const duration = (frameCount - 1) / frameRate;
  crowd.play(0, 'walk', { phase: -1e-4 });
  crowd.play(1, 'walk', { phase: -1e-4, speed: -1 });
  run(crowd, 0, 3 * duration, steps);
  const names = events.map(({ name }) => name);
  assert.ok(names.includes('leftFootDown') && events.at(-1).time < duration - 1e-3);
  assert.deepEqual(heard, [[...names, ...names, ...names], [...names, ...names, ...names].reverse()]);
}

/** Against three.js's own skinning of the same motion, as a GLB. */
async function socketsAndRaysFollowThePose() {
  const { scene, animations } = await loadGltf('walker.glb');
  const mixer = new THREE.AnimationMixer(scene);
  mixer.clipAction(animations[0]).play();
  mixer.setTime(0.2);
  const crowd = new Crowd(walker, 3);
  crowd.position.set(1, 0, 0);
  crowd.setMatrixAt(0, new THREE.Matrix4().setPosition(9, 0, 0));
  crowd.setMatrixAt(1, new THREE.Matrix4().makeRotationY(1).setPosition(2, 0, 0));
  crowd.setMatrixAt(2, placeOf(crowd, 1));
  crowd.setVisibleAt(2, false);
  const bone = walker.manifest.bones.find((name) => /right.*hand|hand.*r/i.test(name));
  const socket = crowd.socket(1, bone);
  crowd.update(0.2);
  scene.applyMatrix4(new THREE.Matrix4().makeRotationY(1).setPosition(3, 0, 0));
  for (const each of [crowd, scene]) each.updateMatrixWorld();
  assertSame(socket.matrixWorld, scene.getObjectByName(THREE.PropertyBinding.sanitizeNodeName(bone)).matrixWorld, 2e-3);

  let [hits, disputed] = [0, 0];
  for (let i = 0; i < 60; i++) {
    const raycaster = new THREE.Raycaster(new THREE.Vector3(2.75 + 0.1 * (i % 6), 0.1 + 0.14 * Math.floor(i / 6), 4), new THREE.Vector3(0, 0, -1));
    const [ours, [theirs]] = [crowd, scene].map((each) => raycaster.intersectObject(each));
    assert.ok(ours.every(({ instanceId, object }) => instanceId === 1 && object === crowd) && ours.length <= 1);
    if (ours.length && theirs && ours[0].point.distanceTo(theirs.point) < 0.01) hits++;
    else if (ours.length || theirs) disputed++;
  }
  assert.ok(hits > 15 && disputed <= 2, `${hits} rays agree, and ${disputed} do not`);
}

for (const steps of [1, 97]) {
  travelAddsUp(steps);
  eventsComeOnceALapEitherWay(steps);
}
aStrideCoversTheGroundSpeed();
await socketsAndRaysFollowThePose();
assert.throws(() => new Crowd(walker, 1).setMaterialColorAt(0, 'hat', new THREE.Color()), /'hat'.*hair/i);
assert.throws(() => new Crowd(walker, 1).socket(0, 'wing'), /'wing'.*head/i);
