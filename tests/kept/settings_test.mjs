// JSON files that releases wrote or read keep their meaning, and a newer version is refused.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { AnimationMixer, Vector3 } from 'three';
import { loadGltf, marionette, tool } from '../harness/harness.mjs';
import { copyKept, expectMembers, expectNewerRefused, read } from './json_files.mjs';

copyKept('v1');
tool('cli_sample', '.');

/** Checks what recipe.json asks for, with the face track and the bone map that it names. */
async function expectTheRecipe(path, name, fps) {
  const gltf = await loadGltf(path);
  const [clip] = gltf.animations;
  assert.equal(clip.name, name);
  assert.equal(Math.max(...clip.tracks.map(({ times }) => times.length)), 0.5 * fps + 1);
  const mixer = new AnimationMixer(gltf.scene);
  mixer.clipAction(clip).play();
  const at = (bone) => gltf.scene.getObjectByName(bone).getWorldPosition(new Vector3());
  mixer.setTime(0);
  assert.ok(at('rightFoot').z > at('leftFoot').z + 0.1, 'mirrored, it starts on the right foot');
  mixer.setTime(0.2);
  const hips = at('hips');
  assert.ok(Math.hypot(hips.x - 1, hips.z - 2) < 0.05, 'it walks in place at the offset');
  const face = gltf.scene.getObjectsByProperty('isMesh', true).find((mesh) => mesh.morphTargetDictionary?.aa >= 0);
  for (const [morph, weight] of Object.entries({ aa: 0.4, ou: 0.7 })) {
    const shown = face.morphTargetInfluences[face.morphTargetDictionary[morph]];
    assert.ok(Math.abs(shown - weight) < 0.01, `${morph} is ${shown}`);
  }
}

marionette('retarget', '--recipe', 'recipe.json', '-o', 'recipe.glb');
await expectTheRecipe('recipe.glb', 'stroll', 10);
marionette('batch', 'jobs.json');
await expectTheRecipe('out/avatar+walk.glb', 'march', 20);

// The stored bone map says what the names do.
const walk = ['retarget', 'avatar.vrm', 'walk.bvh', '--raw'];
marionette(...walk, '-o', 'named.vrma');
marionette(...walk, '-o', 'mapped.vrma', '--bone-map', 'bone-map.json');
assert.ok(readFileSync('mapped.vrma').equals(readFileSync('named.vrma')));

const pack = ['package', 'avatar.vrm', 'walk.bvh', 'wave.vrma', '--raw', '--fps', 5, '--machine', 'machine.json', '-o', 'new.mpack'];
marionette(...pack);
const machineOf = (path) => JSON.parse(marionette('inspect', path, '--json')).machine;
assert.deepEqual(machineOf('new.mpack').states, ['move', 'rest', 'wave']);
assert.deepEqual(machineOf('new.mpack'), machineOf('puppet.mpack'));

marionette('retarget', 'avatar.vrm', 'walk.bvh', '-o', 'walk.vrma', '--report', 'new-report.json');
expectMembers(read('new-report.json'), read('report.json'), 'report');
assert.equal(read('new-report.json').format, read('report.json').format);

const readers = {
  'recipe.json': ['retarget', '--recipe', 'recipe.json', '-o', 'new.glb'],
  'jobs.json': ['batch', 'jobs.json'],
  'bone-map.json': [...walk, '-o', 'new.glb', '--bone-map', 'bone-map.json'],
  'face.json': [...walk, '-o', 'new.glb', '--face-track', 'face.json'],
  'machine.json': pack,
  'vat/manifest.json': ['inspect', 'vat'],
};
for (const [path, words] of Object.entries(readers)) expectNewerRefused(path, words);
