// We skin an FBX avatar, playing its own clip, as three.js does, and make a valid VRM of it.
import assert from 'node:assert/strict';
import { LoadingManager, Texture } from 'three';
import { FBXLoader } from 'three/addons/loaders/FBXLoader.js';
import { loadVrm, show, validate } from '../export/checks.mjs';
import { bytesOf, corpus, marionette, tool } from '../harness/harness.mjs';
import { exportTake, skinnedPoints, worstVertex } from './read_back.mjs';

globalThis.window = globalThis;
URL.createObjectURL = () => 'blob:';
const manager = new LoadingManager().addHandler(/./, { path: '', setPath() {}, load: () => new Texture() });

async function check(path) {
  const scene = new FBXLoader(manager).parse(bytesOf(path), '');
  const clip = scene.animations.findLast((each) => each.tracks.length);
  const start = Math.min(...clip.tracks.map((track) => track.times[0]));
  show(scene, clip, start + 0.5);
  const ours = JSON.parse(tool('fbx_skin', path, 60));
  const theirs = [...new Map(skinnedPoints(scene).map((point) => [point.join(), point])).values()];
  const worst = Math.max(worstVertex(ours, theirs), worstVertex(theirs, ours));
  console.log(path, worst);
  assert.ok(worst < 0.001);

  marionette('retarget', path, 'ours.fbx', '-o', 'out.vrm', '--end', 0.1, '--loop', 'off');
  await validate('out.vrm', path);
  assert.ok((await loadVrm('out.vrm')).humanoid.getRawBoneNode('leftHand'));
}

for (const avatar of ['puppet', 'avatars/godette.vrm']) {
  exportTake(avatar, 'ours.fbx', 'keep');
  await check('ours.fbx');
}
for (const name of ['mixamo', 'kenney']) await check(corpus(`characters/${name}_character.fbx`));
