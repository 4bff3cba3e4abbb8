// A compressed GLB against the same one uncompressed, by the Khronos validator and three.js.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { Vector3 } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { jsonOf, millimetre, show, validate } from '../export/checks.mjs';
import { loadGltf } from '../harness/harness.mjs';

/** In metres, from what the command printed. */
export const statedError = (text) => millimetre * Number(text.match(/vertices moved by up to ([\d.]+) mm/)[1]);

/** The validator does not decode meshopt, so it also gets a copy that three.js's decoder has undone. */
export async function validateInside(path) {
  await validate(path, path);
  await MeshoptDecoder.ready;
  const file = readFileSync(path);
  const json = jsonOf(path);
  const binary = file.subarray(28 + file.readUInt32LE(12));
  const decoded = Buffer.alloc(json.buffers[1].byteLength);
  for (const view of json.bufferViews.filter(({ extensions }) => extensions)) {
    const { byteOffset, byteLength, count, byteStride, mode, filter } = view.extensions.EXT_meshopt_compression;
    assert.equal(binary[byteOffset], mode === 'TRIANGLES' ? 0xe1 : 0xa0, 'the versions that the extension names');
    MeshoptDecoder.decodeGltfBuffer(decoded.subarray(view.byteOffset, view.byteOffset + view.byteLength),
      count, byteStride, binary.subarray(byteOffset, byteOffset + byteLength), mode, filter);
    delete view.extensions;
  }
  json.buffers = [binary, decoded].map((bytes) => (
    { byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString('base64')}` }));
  for (const list of ['extensionsUsed', 'extensionsRequired']) {
    json[list] = json[list].filter((name) => name !== 'EXT_meshopt_compression');
    if (!json[list].length) delete json[list];
  }
  writeFileSync('decoded.gltf', JSON.stringify(json));
  await validate('decoded.gltf', `${path}, decoded,`);
}

function pointsOf(gltf, stride) {
  const points = gltf.nodes.map((node) => node.getWorldPosition(new Vector3()));
  gltf.scene.traverse((part) => {
    for (let vertex = 0; part.isMesh && vertex < part.geometry.attributes.position.count; vertex += stride) {
      points.push(part.localToWorld(part.getVertexPosition(vertex, new Vector3())));
    }
  });
  return points;
}

/** The farthest apart that three.js puts a joint or a vertex, over every `step`th frame. */
export async function playedError(plainPath, smallPath, { step = 1, stride = 1 } = {}) {
  const both = [await loadGltf(plainPath), await loadGltf(smallPath)];
  let worst = 0;
  both[0].animations.forEach(({ duration }, clip) => {
    for (let frame = 0; frame <= Math.round(30 * duration); frame += step) {
      const [plain, small] = both.map((gltf) => {
        show(gltf.scene, gltf.animations[clip], frame / 30);
        return pointsOf(gltf, stride);
      });
      assert.equal(small.length, plain.length);
      plain.forEach((point, i) => { worst = Math.max(worst, point.distanceTo(small[i])); });
    }
  });
  return worst;
}
