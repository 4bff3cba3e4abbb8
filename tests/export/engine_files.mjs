// The sample's files, with all the kinds of material that engines get wrong.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { tool } from '../harness/harness.mjs';
import { jsonOf } from './checks.mjs';

/** Writes a copy of a GLB whose JSON `change` has changed. */
export function patch(from, to, change) {
  const [bytes, json] = [readFileSync(from), jsonOf(from)];
  change(json);
  const text = Buffer.from(JSON.stringify(json));
  const padded = Buffer.concat([text, Buffer.alloc(-text.length & 3, ' ')]);
  const file = Buffer.concat([bytes.subarray(0, 20), padded, bytes.subarray(20 + bytes.readUInt32LE(12))]);
  file.writeUInt32LE(file.length, 8);
  file.writeUInt32LE(padded.length, 12);
  writeFileSync(to, file);
}

export const material = (json, name) => json.materials.find((each) => each.name === name);

/** Leaves avatar.vrm, girl.vrm, walk.bvh, which loops, and wave.vrma, which does not and moves the face. */
export function writeInputs() {
  tool('cli_sample', '.');
  patch('avatar.vrm', 'girl.vrm', (json) => {
    Object.assign(material(json, 'Hair'), { alphaMode: 'MASK', alphaCutoff: 0.25 });
    material(json, 'Iris').alphaMode = 'BLEND';
    material(json, 'Iris').extensions.VRMC_materials_mtoon.renderQueueOffsetNumber = -2;
    material(json, 'Skin').pbrMetallicRoughness.baseColorFactor = [0.5, 0.25, 0.125, 1];
    material(json, 'Socks').pbrMetallicRoughness.baseColorFactor = [0.5, 1, 0, 1];
  });
}

/** `marionette retarget`, with its status, standard output and standard error. */
export const retarget = (...words) => spawnSync(process.env.MARIONETTE, ['retarget', ...words], { encoding: 'utf8' });

/** girl.vrm with both clips. Throws on failure. */
export function exportBoth(...words) {
  const result = retarget('girl.vrm', 'walk.bvh', 'wave.vrma', ...words);
  if (result.status !== 0) throw new Error(result.stderr);
  return result;
}

export const isInstalled = (program) => spawnSync('sh', ['-c', `command -v ${program}`]).status === 0;
