// The GLB of the geometry mode, against the validator and against three.js's own skinning.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { AnimationMixer, Vector3 } from 'three';
import { validate } from '../export/checks.mjs';
import { corpus, loadGltf, marionette, sample } from '../harness/harness.mjs';

function meshesOf(root) {
  const meshes = [];
  root.traverse((object) => object.isMesh && meshes.push(object));
  return meshes;
}

async function bakeSpans(...inputs) {
  marionette('bake', ...inputs, '--mode', 'geometry', '--texture-size', 64, '-o', 'spans');
  await validate('spans/spans.glb', inputs[0]);
  const gltf = await loadGltf('spans/spans.glb');
  const manifest = JSON.parse(readFileSync('spans/manifest.json'));
  assert.equal(gltf.parser.json.scenes[1].nodes.length, manifest.spanCount);
  assert.deepEqual(gltf.parser.json.scenes[gltf.parser.json.scene].nodes, [0]);
  assert.ok(!gltf.parser.json.skins && !gltf.animations.length);
  return gltf;
}

/** The third span of a model's own clip must hold its frames 8 to 12. One vertex in `stride` is compared. */
async function checkFrames(path, stride) {
  const source = await loadGltf(path);
  const mixer = new AnimationMixer(source.scene);
  mixer.clipAction(source.animations[0]).play();
  const spans = await bakeSpans(path, '--root-motion', 'keep');
  const { attributes } = meshesOf(spans.nodes[2])[0].geometry;
  assert.deepEqual([...attributes._playback.array.slice(0, 4)], [8, 4, 30, 0]);

  ['position', '_frame_1', '_frame_2', '_frame_3', '_frame_4'].forEach((name, step) => {
    mixer.setTime((8 + step) / 30);
    source.scene.updateMatrixWorld();
    const expected = meshesOf(source.scene).flatMap((mesh) => Array.from({ length: mesh.geometry.attributes.position.count },
      (_, i) => mesh.localToWorld(mesh.getVertexPosition(i, new Vector3()))));
    for (let i = 0; i < attributes[name].count; i += stride) {
      const point = new Vector3().fromBufferAttribute(attributes[name], i);
      const distance = expected.reduce((least, each) => Math.min(least, each.distanceTo(point)), Infinity);
      assert.ok(distance < 5e-4, `${name} ${i} is ${distance} m from any vertex`);
    }
  });
}

marionette('retarget', sample('avatar.vrm'), sample('walk.bvh'), '--raw', '--end', 0.5, '-o', 'puppet.glb');
await checkFrames('puppet.glb', 29);
await bakeSpans(corpus('avatars/godette.vrm'), corpus('mixamo/walk.fbx'), '--raw');
await checkFrames(corpus('gltf/rigged_figure.glb'), 1);
