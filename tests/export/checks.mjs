// Checks of exported files by the Khronos validator and three.js.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { VRMLoaderPlugin } from '@pixiv/three-vrm';
import validator from 'gltf-validator';
import { AnimationMixer, LoopOnce, Vector3 } from 'three';
import { corpus, loadGltf, sample, tool } from '../harness/harness.mjs';

export const millimetre = 0.001;

export const corpusAvatars = () => readdirSync(corpus('avatars')).filter((name) => name.endsWith('.vrm')).map((name) => `avatars/${name}`);

/** The path of the sample's avatar for 'puppet', and otherwise of a corpus file. */
export const avatarPath = (name) => (name === 'puppet' ? sample('avatar.vrm') : corpus(name));

/** Exports that avatar, or the generated 'awkward' one, with made-up takes, and returns what the output should show. */
export const write = (name, out, ...words) => JSON.parse(tool('export_write', name === 'awkward' ? name : avatarPath(name), out, ...words));

export function jsonOf(path) {
  const bytes = readFileSync(path);
  return JSON.parse(bytes.subarray(20, 20 + bytes.readUInt32LE(12)).toString());
}

export async function validate(path, label) {
  const report = await validator.validateBytes(new Uint8Array(readFileSync(path)), { maxIssues: 0, writeTimestamp: false });
  assert.deepEqual(report.issues.messages.filter((issue) => issue.severity === 0).slice(0, 5), [], `${label} is not valid`);
}

class VrmPlugin extends VRMLoaderPlugin {
  constructor(parser) {
    super(parser);
    this.metaPlugin.needThumbnailImage = false;
    this.loadMesh = this.getMaterialType = this.extendMaterialParams = undefined; // no materials are loaded
  }
}

export const loadVrm = async (path) => (await loadGltf(path, [VrmPlugin])).userData.vrm;

/** Plays `clip` up to `time` and stays there. Nodes keep whatever an earlier clip left on them. */
export function show(root, clip, time) {
  const mixer = new AnimationMixer(root);
  Object.assign(mixer.clipAction(clip).setLoop(LoopOnce).play(), { clampWhenFinished: true });
  mixer.update(time);
  root.updateMatrixWorld(true);
}

export const gap = (object, position) => object.getWorldPosition(new Vector3()).distanceTo(new Vector3(...position));

/** Where the node of a skinned mesh stands means nothing in glTF, so those are passed over. */
export function jointError(gltf, frame) {
  const errors = frame.joints.map((position, joint) => gap(gltf.nodes[joint], position));
  return Math.max(...errors.filter((_, joint) => gltf.parser.json.nodes[joint].skin === undefined));
}

/** The objects that draw each glTF mesh, in the order of its primitives. */
function partsByMesh(gltf) {
  const meshes = [];
  gltf.parser.json.nodes.forEach(({ mesh }, index) => {
    if (mesh === undefined) return;
    const parts = [];
    gltf.nodes[index].traverse((object) => {
      if (object.isMesh && !gltf.nodes.some((node, other) => node === object && other !== index)) parts.push(object);
    });
    meshes[mesh] = parts.slice(0, gltf.parser.json.meshes[mesh].primitives.length);
  });
  return meshes;
}

/** The worst distance between three.js's morphed and skinned vertices and the expected ones. */
export function skinError(gltf, frame, stride) {
  const meshes = partsByMesh(gltf);
  assert.equal(meshes.length, frame.meshes.length);
  let worst = 0;
  frame.meshes.forEach((points, mesh) => {
    let first = 0;
    for (const part of meshes[mesh]) {
      const end = first + part.geometry.attributes.position.count;
      for (let vertex = Math.ceil(first / stride) * stride; vertex < end; vertex += stride) {
        const position = part.localToWorld(part.getVertexPosition(vertex - first, new Vector3()));
        worst = Math.max(worst, position.distanceTo(new Vector3(...points[vertex / stride])));
      }
      first = end;
    }
    assert.equal(Math.ceil(first / stride), points.length);
  });
  return worst;
}
