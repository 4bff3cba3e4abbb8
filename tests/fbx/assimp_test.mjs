// assimp reads our FBX, and its glTF of it has the joints where we have them.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { loadGltf, skip } from '../harness/harness.mjs';
import { compare, exportTake } from './read_back.mjs';

if (spawnSync('assimp', ['version']).error) skip('needs assimp');

// That glTF lacks the animation of blend shapes, so vertices are compared on an avatar with none.
const cases = [['puppet', 'keep', false], ['avatars/godette.vrm', 'keep', false], ['avatars/vrm1_spring_swing.vrm', 'extract', true]];
for (const [avatar, mode, withVertices] of cases) {
  const truth = exportTake(avatar, 'out.fbx', mode);
  const run = spawnSync('assimp', ['export', 'out.fbx', 'out.glb', '-fglb2'], { encoding: 'utf8' });
  assert.equal(run.status, 0, run.stdout);
  const { scene, animations } = await loadGltf('out.glb');
  const worst = compare(truth, scene, animations[0], { withVertices });
  console.log(avatar, mode, worst);
  assert.ok(worst.joint < 0.001 && worst.vertex < 0.001);
}
