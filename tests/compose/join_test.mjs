// Joined clips, as three.js plays them, against the clips that they are made of.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { marionette } from '../harness/harness.mjs';
import { assertAtMost, assertRefused, bonesOf, FEET, overFloor, play, RATE, run, worstJerk, worstSlide, writeSample } from './played.mjs';

writeSample();
const BONES = ['hips', 'head', 'leftHand', 'rightHand', 'leftLowerLeg', 'rightLowerLeg', ...FEET];
const names = await bonesOf('avatar.vrm', BONES);
const route = [{ clip: 'idle' }, { clip: 'walk', cycles: 2 }, { clip: 'run', cycles: 3 }, { clip: 'jump' }];
const way = (frames) => frames.at(-1).hips.at.clone().sub(frames[0].hips.at);

run({ motions: ['walk.bvh'], options: { 'root-motion': 'in-place' } }, 'spot.bvh');
run({
  motions: ['idle.bvh', 'walk.bvh', 'run.bvh', 'jump.bvh', 'strike.bvh', 'spot.bvh'],
  clips: {
    route: { join: route },
    quick: { source: 'route', speed: 2 },
    corner: { join: [{ clip: 'walk', cycles: 2 }, { clip: 'walk', cycles: 3, turn: 90 }, { clip: 'run', cycles: 2 }] },
    rightCorner: { source: 'corner', mirror: true },
    fromSpot: { join: [{ clip: 'spot', cycles: 2 }, { clip: 'walk', cycles: 2 }] },
    stances: { join: [{ clip: 'pause' }, { clip: 'strike' }] },
    posed: { join: [{ clip: 'pose', cycles: 2 }, { clip: 'walk' }] },
    pose: { source: 'strike', end: 0.03 },
    pause: { source: 'idle', end: 1.5, loop: 'off' },
    whole: { join: [{ clip: 'start' }, { clip: 'air' }, { clip: 'land' }] },
    start: { source: 'jump', end: 0.8 },
    air: { source: 'jump', start: 0.8, end: 1.2 },
    land: { source: 'jump', start: 1.2 },
  },
}, 'joined.glb');
const { clips, rest } = await play('joined.glb', names);
const parts = route.map(({ clip }) => clips[clip]);

// No joint is jolted more than in the parts themselves, and no flat foot slides.
for (const bone of BONES) assertAtMost(worstJerk(clips.route, bone), 1.15 * Math.max(...parts.map((part) => worstJerk(part, bone))), `the jerk of ${bone}`);
for (const name of ['route', 'fromSpot', 'stances']) assertAtMost(worstSlide(clips[name], rest), 0.05, `the slide in ${name}`);
for (const joint of FEET) assertAtMost(rest[joint].at.y - Math.min(...clips.route.map((frame) => frame[joint].at.y)), 0.003, `the depth of ${joint}`);

// Position and heading are carried on.
const [stride, bound] = [way(clips.walk).z, way(clips.run).z];
assertAtMost(Math.abs(way(clips.route).z - 2 * stride - 3 * bound), 0.5 * bound, 'the error in distance');
assertAtMost(Math.abs(way(clips.route).x), 0.05, 'the drift sideways');
const lastLeg = way(clips.corner.slice(-23));
assertAtMost(Math.abs(lastLeg.x - bound) + Math.abs(lastLeg.z), 0.02, 'the error after turning left');
assertAtMost(Math.abs(way(clips.spot).z), 0.01, 'the travel on the spot');
assertAtMost(Math.abs(way(clips.fromSpot).z - stride * (clips.fromSpot.length - 1) / (clips.walk.length - 1)), 0.03, 'the error in the travel that feet imply');

// A pose is held for a second a cycle.
assertAtMost(way(clips.posed.slice(0, 1.7 * RATE)).length(), 0.01, 'the movement of a pose');
assertAtMost(Math.abs(clips.posed.length - 2 * RATE - clips.walk.length), 2, 'the error in its length');

// Speed and mirroring are for the whole.
assertAtMost(Math.abs(clips.quick.length / clips.route.length - 0.5), 0.06, 'the error in length');
assertAtMost(Math.abs(way(clips.rightCorner).x + way(clips.corner).x), 0.05, 'the error of a mirrored turn');

// Feet step from one stance to another.
const gap = (frame) => overFloor(frame.leftFoot.at, frame.rightFoot.at);
assertAtMost(Math.abs(gap(clips.stances[0]) - gap(clips.idle[0])) + Math.abs(gap(clips.stances.at(-1)) - gap(clips.strike.at(-1))), 0.01, 'the error in stance');

// Cuts keep their height, even one that never touches the floor, and join up again as they were.
const worstGap = (frames, others) => Math.max(...frames.flatMap((frame, i) => BONES.map((bone) => frame[bone].at.distanceTo(others[i][bone].at))));
assertAtMost(worstGap(clips.air, clips.jump.slice(0.8 * RATE)), 0.03, 'the error in the air');
assert.equal(clips.whole.length, clips.jump.length);
assertAtMost(worstGap(clips.whole, clips.jump), 0.01, 'the error of the jump put together');

// A batch finds the parts in its other motions.
const two = { options: { hair: false }, clips: { both: { join: [{ clip: 'walk' }, { clip: 'run' }] } } };
run({ motions: ['walk.bvh', 'run.bvh'], ...two, options: { clip: ['walk', 'both'] } }, 'alone.glb');
mkdirSync('out');
writeFileSync('jobs.json', JSON.stringify({ avatars: ['avatar.vrm'], motions: ['walk.bvh', 'run.bvh'], output: 'out', ...two }));
marionette('batch', 'jobs.json');
assert.ok(readFileSync(`out/${readdirSync('out').find((name) => name.endsWith('walk.glb'))}`).equals(readFileSync('alone.glb')));

assertRefused({ clips: { a: { join: [{ clip: 'wlak' }, { clip: 'run' }] } } }, "no clip is called 'wlak'");
assertRefused({ clips: { a: { join: [{ clip: 'b' }] }, b: { join: [{ clip: 'walk' }, { clip: 'rnu' }] } } }, "no clip is called 'rnu'");
assertRefused({ clips: { a: { join: [{ clip: 'walk' }, { clip: 'a' }] } } }, "'a' is made from itself");
assertRefused({ clips: { a: { join: [{ clip: 'b' }] }, b: { join: [{ clip: 'a' }] } } }, 'is made from itself');
assertRefused({ clips: { run: { join: [{ clip: 'walk' }] } } }, "'run'");
assertRefused({ clips: { walk: { join: [{ clip: 'walk' }] } } }, "already has a clip called 'walk'");
assertRefused({ clips: { a: { join: [{ clip: 'walk', cycle: 2 }] } } }, '"cycle"', '"cycles"');
assertRefused({ clips: { a: { join: [{ clip: 'walk', cycles: 2 }] }, walk: { loop: 'off' } } }, "part 1 ('walk')", 'not a loop');
assertRefused({ clips: { a: { join: route, start: 60 } } }, "'a'", '60');
