// The formats and members that release 0.2 added keep their meaning, as three.js finds it in the result.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { Vector3 } from 'three';
import { assertAtMost, bonesOf, play, RATE, writeSample } from '../compose/played.mjs';
import { show } from '../export/checks.mjs';
import { loadGltf, marionette, tool } from '../harness/harness.mjs';
import { writeBarePuppet } from '../page/files.mjs';
import { copyKept, expectMembers, expectNewerRefused, read } from './json_files.mjs';

copyKept('v1-from-0.2');
writeSample();
const bones = await bonesOf('avatar.vrm', ['hips', 'head', 'leftEye', 'leftHand', 'rightHand', 'leftMiddleIntermediate']);
const degreesOf = (radians) => (radians * 180) / Math.PI;
const yawOf = ({ turn }) => (({ x, z }) => degreesOf(Math.atan2(x, z)))(new Vector3(0, 0, 1).applyQuaternion(turn));
const at = (frames, seconds) => frames[Math.round(seconds * RATE)];
const isFist = (frame) => degreesOf(2 * Math.acos(Math.abs(frame.leftMiddleIntermediate.own.w))) > 50;

function assertNear(value, expected, tolerance, what) {
  assertAtMost(Math.abs(value - expected), tolerance, `the error of ${what}`);
}

async function edits() {
  marionette('retarget', '--recipe', 'edits.json', '-o', 'edits.glb');
  const { idle, moved, pinned, expressive } = (await play('edits.glb', bones)).clips;
  const rise = (bone, seconds) => at(moved, seconds)[bone].at.y - at(idle, seconds)[bone].at.y;
  assert.ok(rise('leftHand', 0.4) > 0.15 && rise('leftHand', 0.6) > 0.15, 'the mirrored move holds');
  for (const seconds of [0.1, 1]) assertNear(rise('leftHand', seconds), 0, 0.001, 'the hand outside its range');
  assertNear(rise('rightHand', 0.5), 0, 0.001, 'the muted hand');
  assertNear(yawOf(at(moved, 0.5).head) - yawOf(at(idle, 0.5).head), 30, 1, 'the turn');

  assertAtMost(at(pinned, 0.5).leftHand.at.distanceTo(new Vector3(0.25, 0.9, 0.15)), 0.005, 'the distance from the pin');
  assertNear(yawOf(at(pinned, 0.5).leftHand), -90, 2, 'the pinned rotation');
  assertNear(yawOf(at(pinned, 0.5).head), -45, 10, 'the look');

  assert.ok(isFist(at(expressive, 0.5)) && !isFist(at(idle, 0.5)));
  assert.ok(yawOf(at(expressive, 0.5).leftEye) > yawOf(at(idle, 0.5).leftEye) + 1, 'a positive yaw looks left');
  const { scene, animations } = await loadGltf('edits.glb');
  show(scene, animations.find(({ name }) => name === 'expressive'), 0.5);
  const face = scene.getObjectsByProperty('isMesh', true).find((mesh) => mesh.morphTargetDictionary?.aa >= 0);
  assertNear(face.morphTargetInfluences[face.morphTargetDictionary.aa], 0.4, 0.01, 'the expression');
}

async function composing() {
  marionette('retarget', '--recipe', 'composing.json', '-o', 'composed.glb');
  const { clips: { pause, route, walk, greet, grasp }, rest, json } = await play('composed.glb', { ...bones, rod: 'rod', staff: 'staff' });
  const extrasOf = (clip) => json.animations.find(({ name }) => name === clip).extras;
  assert.ok(pause.length === RATE + 1 && extrasOf('pause').loop, 'the cut lasts a second, and repeats');

  const travel = route.at(-1).hips.at.clone().sub(route[0].hips.at);
  const stride = walk.at(-1).hips.at.z - walk[0].hips.at.z;
  assertNear(travel.x / stride, 3, 1, 'the strides after a turn to the left');
  assertNear(greet.length - 1, 2 * (walk.length - 1), 3, 'the frames of two cycles');
  assert.ok(at(greet, 1.1).rightHand.at.y > at(greet, 0.1).rightHand.at.y + 0.2, 'the layer raises the arm in its time');

  assertAtMost(rest.rod.at.distanceTo(new Vector3(0, 0.4, 0).add(rest.head.at)), 0.001, 'the offset of the prop');
  assertNear(new Vector3(1, 0, 0).applyQuaternion(rest.rod.turn).y, 1, 0.001, 'the rotation of the prop');
  assertAtMost(rest.staff.at.distanceTo(rest.leftHand.at), 0.1, 'the distance from the hand to its prop');
  assert.ok(isFist(at(grasp, 0.5)) && !isFist(at(grasp, 0)), 'the hold closes the hand in its time');
  assertNear(extrasOf('grasp').events.find(({ name }) => name === 'hit').time, 0.8, 1e-6, 'the event');
}

/** The largest weight of the head on the vertices of one shoe. `side` is 1 for the left, and -1 for the right. */
function headOnShoe(scene, side) {
  let most = 0;
  for (const { geometry: { attributes: { position, skinIndex, skinWeight } }, skeleton } of scene.getObjectsByProperty('isSkinnedMesh', true)) {
    for (let i = 0; i < 4 * position.count; i++) {
      const isShoe = position.getY(i >> 2) < 0.1 && side * position.getX(i >> 2) > 0;
      if (isShoe && skeleton.bones[skinIndex.getComponent(i >> 2, i & 3)].name === 'head') most = Math.max(most, skinWeight.getComponent(i >> 2, i & 3));
    }
  }
  return most;
}

async function rigging() {
  await writeBarePuppet('bare.obj');
  const rig = ['rig', 'bare.obj', '--joints', 'joints.json', '--springs', 'off', '-o', 'rigged.vrm'];
  marionette(...rig);
  marionette('retarget', '--recipe', 'rigging.json', '-o', 'painted.vrm');
  for (const path of ['rigged.vrm', 'painted.vrm']) {
    const { rest } = await play(path, await bonesOf(path, ['leftLowerLeg']));
    assertNear(rest.leftLowerLeg.at.y, 0.3, 0.003, `the knee of ${path}`);
  }
  const { scene } = await loadGltf('painted.vrm');
  const [left, right] = [1, -1].map((side) => headOnShoe(scene, side));
  assert.ok(left > 0.8 && right > 0.1 && right < left - 0.1, `the shoes have ${left} and ${right} of the head`);
  expectNewerRefused('joints.json', rig);
}

function filesForOtherPrograms() {
  marionette('retarget', 'avatar.vrm', 'run.bvh', '-o', 'run.glb', '--report', 'new-report.json');
  expectMembers(read('new-report.json'), read('report.json'), 'report');
  marionette('render', 'run.glb', '--sheet', 2, '--size', '32x32', '-o', 'run.png');
  expectMembers(read('run.sheet.json'), read('walk.sheet.json'), 'sheet');

  tool('mmd_seed', '.');
  marionette('retarget', 'figure.pmx', 'squat.vmd', '--event', '{"name": "hit", "time": 0}', '-o', 'new.fbx');
  const notesOf = (path) => JSON.parse(readFileSync(path, 'utf8').match(/\{"version":1,.*?"materials":\[.*?\]\}/)[0]);
  expectMembers(notesOf('new.fbx'), notesOf('notes.fbx'), 'notes');
}

await edits();
await composing();
await rigging();
filesForOtherPrograms();
