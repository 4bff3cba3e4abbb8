// three.js reads our BVH with the joints where we have them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { BVHLoader } from 'three/addons/loaders/BVHLoader.js';
import { compare, exportTake } from '../fbx/read_back.mjs';

for (const [avatar, mode] of [['puppet', 'extract'], ['avatars/godette.vrm', 'keep'], ['avatars/vroid_mesh.vrm', 'extract']]) {
  const truth = exportTake(avatar, 'out.bvh', mode);
  const { skeleton, clip } = new BVHLoader().parse(readFileSync('out.bvh', 'utf8'));
  const worst = compare(truth, skeleton.bones[0], clip, { byBone: true });
  console.log(avatar, mode, worst);
  assert.ok(Math.abs(clip.duration - 1) < 1e-5);
  assert.ok(worst.joint < 0.001);
}
