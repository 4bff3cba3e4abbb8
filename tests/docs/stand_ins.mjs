// The files that the guides ask a reader to bring, all made from the built-in sample.
import { copyFileSync } from 'node:fs';
import { marionette, tool } from '../harness/harness.mjs';
import { writeBarePuppet } from '../page/files.mjs';

/** Mixamo's names, for the sample's motions. */
const MOTIONS = { Idle: 'idle.bvh', Walking: 'walk.bvh', Running: 'run.bvh', Waving: 'wave.vrma' };

/** Writes them into the current folder, beside the sample's own files, and returns their names. */
export async function writeStandIns() {
  tool('compose_sample', '.');
  tool('mmd_dance');
  await writeBarePuppet('figure.obj');
  copyFileSync('avatar.vrm', 'girl.vrm');
  for (const [name, file] of Object.entries(MOTIONS)) {
    marionette('retarget', 'avatar.vrm', file, '--raw', '--hair', 'off', '--name', name, '--content', 'animation', '-o', `${name}.fbx`);
  }
  return ['girl.vrm', 'staff.glb', 'figure.obj', 'dance.vmd', 'dancer.pmx', ...Object.keys(MOTIONS).map((name) => `${name}.fbx`)];
}
