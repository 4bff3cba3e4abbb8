// three.js reads our FBX with the joints, skin and blend shapes where we have them.
import assert from 'node:assert/strict';
import { LoadingManager, Texture } from 'three';
import { FBXLoader } from 'three/addons/loaders/FBXLoader.js';
import { bytesOf } from '../harness/harness.mjs';
import { compare, exportTake } from './read_back.mjs';

// Embedded pictures arrive as blobs, which are counted but not decoded.
const pictures = [];
globalThis.window = globalThis;
URL.createObjectURL = (blob) => `blob:${pictures.push(blob)}`;
const textures = { path: '', setPath() {}, load: () => new Texture() };
const manager = new LoadingManager().addHandler(/./, textures);

const cases = [['puppet', 'extract'], ['puppet', 'animation'], ['avatars/godette.vrm', 'keep'], ['avatars/vroid_mesh.vrm', 'extract']];
for (const [avatar, mode] of cases) {
  const truth = exportTake(avatar, 'out.fbx', mode);
  pictures.length = 0;
  const scene = new FBXLoader(manager).parse(bytesOf('out.fbx'), '');
  const withVertices = mode !== 'animation';
  assert.deepEqual(scene.animations.map((clip) => clip.name), ['bend']);
  const worst = compare(truth, scene, scene.animations[0], { withVertices });
  console.log(avatar, mode, worst);
  assert.ok(worst.joint < 0.001 && worst.vertex < 0.001);
  assert.equal(pictures.length > 0, withVertices);
  assert.equal(scene.children.filter((child) => child.isBone).length, 1);
  assert.equal(scene.getObjectByName('RootMotion') !== undefined, mode === 'extract');
}
