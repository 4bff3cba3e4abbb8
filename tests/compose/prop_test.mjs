// A prop in one hand and in two, and in every kind of output.
import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { Vector3 } from 'three';
import { marionette } from '../harness/harness.mjs';
import { assertAtMost, assertRefused, bonesOf, play, run, writeSample } from './played.mjs';

writeSample();
const bones = await bonesOf('avatar.vrm', ['head', 'leftFoot', ...['left', 'right'].flatMap((side) => ['Hand', 'MiddleProximal', 'MiddleDistal', 'IndexProximal', 'LittleProximal'].map((bone) => side + bone))]);
const staff = { file: 'staff.glb', proportional: true };
const hat = { file: 'staff.glb', name: 'hat', bone: 'head', at: [0, 0.3, 0.1], turned: [90, 0, 0], scale: 0.2 };
const hold = [{ prop: 'staff', hand: 'rightHand' }, { prop: 'staff', hand: 'leftHand', at: [0, 0.25, 0] }];
const motions = ['walk.bvh', 'strike.bvh', 'idle.bvh'];

run({
  motions,
  options: { prop: [staff, hat], height: 1.25, clip: ['walk', 'strike', 'combo', 'apart'] },
  clips: { strike: { hold }, apart: { source: 'walk', hold }, combo: { join: [{ clip: 'walk', cycles: 2 }, { clip: 'strike' }] } },
}, 'held.glb');
const { clips, rest } = await play('held.glb', { ...bones, staff: 'staff', hat: 'hat' });

// The offset and the turn are in the T-pose's axes, at the authored size.
const size = rest.head.at.y / (await play('avatar.vrm', bones)).rest.head.at.y;
assertAtMost(rest.hat.at.clone().sub(rest.head.at).divideScalar(size).distanceTo(new Vector3(0, 0.3, 0.1)), 1e-4, 'the error in place');
assertAtMost(new Vector3(0, 1, 0).applyQuaternion(rest.hat.turn).distanceTo(new Vector3(0, 0, 1)), 1e-3, 'the error in turn');

// The handle runs through each fist, across the knuckles, and the other hand does not slip on it.
const onStaff = (frame, point) => point.clone().sub(frame.staff.at).applyQuaternion(frame.staff.turn.clone().invert());
for (const [name, frames] of [['strike', clips.strike], ['combo', clips.combo.slice(-25)], ['apart', clips.apart]]) {
  for (const frame of frames) {
    for (const side of ['left', 'right']) {
      const [knuckle, tip, index, little] = ['MiddleProximal', 'MiddleDistal', 'IndexProximal', 'LittleProximal'].map((bone) => onStaff(frame, frame[side + bone].at));
      assertAtMost(Math.max(Math.hypot(knuckle.x, knuckle.z), Math.hypot(tip.x, tip.z)), 0.03, `the ${side} fingers' distance from the handle in ${name}`);
      assert.ok(index.sub(little).normalize().y > 0.9);
    }
    assertAtMost(onStaff(frame, frame.leftHand.at).distanceTo(onStaff(frames[0], frames[0].leftHand.at)), 0.005, `the slip in ${name}`);
  }
}
assert.ok(clips.combo[0].leftHand.at.distanceTo(clips.combo[0].staff.at) > 0.25, 'the walk has its left hand free');

// A prop is not part of the body, so the motion and the height are as they are without it.
run({ motions, options: { height: 1.25, clip: ['walk'] } }, 'bare.glb');
assert.deepEqual((await play('bare.glb', bones)).clips.walk, clips.walk.map((frame) => Object.fromEntries(Object.keys(bones).map((bone) => [bone, frame[bone]]))));

for (const [output, command] of [['a.vrm'], ['a.fbx'], ['a.usdz'], ['a.mpack', 'package'], ['crowd', 'bake']]) {
  run({ motions: ['walk.bvh'], options: { prop: [staff] } }, output, command);
  const file = statSync(output).isDirectory() ? `${output}/manifest.json` : output;
  assert.ok(readFileSync(file).includes(command === 'bake' ? 'StaffWood' : 'staff'), `${output} lacks the prop`);
}
marionette('bake', 'bare.glb', '--prop', JSON.stringify(staff), '--event', '{"name": "swoosh", "time": 0.5}', '-o', 'own');
assert.ok(['StaffWood', 'swoosh'].every((word) => readFileSync('own/manifest.json').includes(word)), 'a model with its own clips takes both');

assertRefused({ options: { prop: [{ file: 'sword.glb' }] } }, 'sword.glb');
assertRefused({ options: { prop: [{ file: 'walk.bvh' }] } }, 'walk.bvh');
assertRefused({ options: { prop: [{ ...staff, bone: 'rightHnad' }] } }, '"rightHnad"', '"rightHand"');
assertRefused({ options: { prop: [{ ...staff, bone: 'jaw' }] } }, 'no bone jaw');
assertRefused({ options: { prop: [staff, staff] } }, "already has a node called 'staff'");
assertRefused({ clips: { strike: { hold } } }, "no prop called 'staff'");
assertRefused({ options: { prop: [staff] }, clips: { strike: { hold: [{ ...hold[1], time: [1, 5] }] } } }, 'hold 1', '5 s');
