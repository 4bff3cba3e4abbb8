// Layers and named events.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { assertAtMost, assertRefused, bonesOf, FEET, play, RATE, run, worstJerk, worstSlide, writeSample } from './played.mjs';

writeSample();
const names = await bonesOf('avatar.vrm', ['hips', 'head', 'leftHand', 'rightHand', 'rightLowerArm', 'rightIndexProximal', ...FEET]);
const hit = { name: 'hit', time: 0.8 };
const recipe = {
  options: { clip: ['walk', 'wave', 'strike', 'arm', 'upper', 'late', 'fists', 'combo', 'thrice'] },
  clips: {
    arm: { source: 'walk', layer: [{ clip: 'wave', body: 'rightArm' }] },
    upper: { source: 'walk', layer: [{ clip: 'wave' }] },
    late: { source: 'walk', cycles: 4, layer: [{ clip: 'strike', time: 1.5 }] },
    fists: { source: 'walk', cycles: 1, layer: [{ clip: 'strike', body: 'hands' }] },
    strike: { event: [hit] },
    combo: { join: [{ clip: 'strike' }, { clip: 'strike' }], speed: 2, event: [{ name: 'ready', time: 0 }] },
    thrice: { source: 'walk', cycles: 3, event: [hit] },
  },
};
run(recipe, 'layered.glb');
const { clips, rest, json } = await play('layered.glb', names);
const walkAt = (frame) => clips.walk[frame % (clips.walk.length - 1)];
const isEased = (frame) => Math.min(frame, clips.wave.length - 1 - frame) >= 0.3 * RATE;
const worst = (frames, measure) => Math.max(...frames.map(measure));

// The walk repeats under the wave. Its legs and its other arm are its own, and the waving arm is the wave's.
for (const frames of [clips.arm, clips.upper]) {
  assert.equal(frames.length, clips.wave.length);
  assertAtMost(worst(frames, (frame, i) => Math.abs(frame.leftFoot.at.y - walkAt(i).leftFoot.at.y)), 0.002, 'the change in a step');
  assertAtMost(worst(frames, (frame, i) => isEased(i) && frame.rightLowerArm.own.angleTo(clips.wave[i].rightLowerArm.own)), 0.1, 'the error in the elbow');
  assertAtMost(worstSlide(frames, rest), 0.01, 'the slide');
  assertAtMost(worstJerk(frames, 'rightHand'), 1.15 * (worstJerk(clips.wave, 'rightHand') + worstJerk(clips.walk, 'rightHand')), 'the jerk');
  assertAtMost(frames[0].rightLowerArm.own.angleTo(frames.at(-1).rightLowerArm.own), 0.002, 'the seam');
}
assertAtMost(worst(clips.arm, (frame, i) => Math.abs(frame.leftHand.at.y - walkAt(i).leftHand.at.y)), 0.005, 'the change in the other arm');
assertAtMost(worst(clips.upper, (frame, i) => isEased(i) && frame.head.turn.angleTo(clips.wave[i].head.turn)), 0.08, 'the sway of the head');

// A timed layer is only in its range, and fingers are only fingers.
const handChange = (frame, i) => Math.abs(frame.rightHand.at.y - walkAt(i).rightHand.at.y);
assertAtMost(worst(clips.late, (frame, i) => (i < 1.3 * RATE || i > 3.3 * RATE ? handChange(frame, i) : 0)), 0.005, 'the change outside the range');
assert.ok(worst(clips.late, handChange) > 0.1);
assertAtMost(worst(clips.fists, handChange), 0.01, 'the change in the arm');
assertAtMost(clips.fists[16].rightIndexProximal.own.angleTo(clips.strike[16].rightIndexProximal.own), 0.02, 'the error in a finger');

// Events follow their clips, and lie among the footsteps in every output.
const eventsOf = (clip) => JSON.stringify(json.animations.find(({ name }) => name === clip).extras);
const timesOf = (clip, name) => [...eventsOf(clip).matchAll(new RegExp(`"name":"${name}","time":([\\d.]+)`, 'g'))].map(([, time]) => Number(Number(time).toFixed(2)));
assert.deepEqual(timesOf('strike', 'hit'), [0.8]);
assert.deepEqual(timesOf('late', 'hit'), [2.3]);
assert.deepEqual(timesOf('combo', 'hit'), [0.4, 1.2]);
assert.deepEqual(timesOf('combo', 'ready'), [0]);
assert.deepEqual(timesOf('thrice', 'hit'), [0.8, 1.87, 2.93]);
assert.equal(timesOf('thrice', 'rightFootDown').length, 3);
const marked = { motions: ['strike.bvh'], clips: { strike: { event: [{ name: 'swoosh', time: 0.5 }] } } };
run(marked, 'crowd', 'bake');
assert.ok(readFileSync('crowd/manifest.json').includes('swoosh'));
assert.match(run(marked, 'moves.mpack', 'package'), /strike: .* events 1,/);

assertRefused({ clips: { walk: { layer: [{ clip: 'wvae' }] } } }, "no clip is called 'wvae'");
assertRefused({ clips: { walk: { layer: [{ clip: 'wave', body: 'tail' }] } } }, '"tail"');
assertRefused({ clips: { jump: { layer: [{ clip: 'wave', time: 9 }] } } }, "layer 1 ('wave')", '9 s');
assertRefused({ clips: { strike: { event: [{ name: 'hit', time: 7 }] } } }, 'strike', "'hit'", '7 s');
