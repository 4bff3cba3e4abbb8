// Mixamo's clips, which walk and run on the spot, joined with another rig's, which travels.
import { corpus } from '../harness/harness.mjs';
import { assertAtMost, bonesOf, FEET, play, run, worstJerk, worstSlide, writeSample } from './played.mjs';

const PARTS = ['idle', 'walk', 'run', 'jump'];
const motions = [...PARTS.map((name) => corpus(`mixamo/${name}.fbx`)), corpus('motions/bandai_walk.bvh')];
writeSample();
const names = await bonesOf('avatar.vrm', ['hips', 'head', 'leftHand', 'rightHand', ...FEET]);
run({
  motions,
  clips: {
    route: { join: [{ clip: 'idle' }, { clip: 'walk', cycles: 2 }, { clip: 'run', cycles: 3 }, { clip: 'jump' }] },
    mixed: { join: [{ clip: 'bandai_walk' }, { clip: 'run', cycles: 2 }, { clip: 'walk' }, { clip: 'idle' }] },
  },
}, 'joined.glb');
const { clips, rest } = await play('joined.glb', names);
for (const name of ['route', 'mixed']) {
  const [frames, end] = [clips[name], clips[name].at(-1).hips.at];
  for (const bone of Object.keys(names))
    assertAtMost(worstJerk(frames, bone), 1.25 * Math.max(...PARTS.map((part) => worstJerk(clips[part], bone))), `the jerk of ${bone} in ${name}`);
  assertAtMost(worstSlide(frames, rest), 0.1, `the slide in ${name}`);
  assertAtMost(Math.abs(end.x), 0.03 * end.z, `the drift sideways in ${name}`);
}
