// Whatever a file cannot hold is named in a warning, and a file that holds it all brings none.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { material, patch, retarget, writeInputs } from './engine_files.mjs';

function warnings(avatar, output, ...words) {
  const { status, stderr } = retarget(avatar, 'walk.bvh', '-o', output, ...words);
  assert.equal(status, 0, stderr);
  return stderr.split('\n').filter(Boolean);
}

/** Exactly one warning for each pattern. */
function expect(lines, ...patterns) {
  assert.deepEqual(patterns.map((pattern) => lines.filter((line) => pattern.test(line)).length), patterns.map(() => 1), lines.join('\n'));
  assert.equal(lines.length, patterns.length, lines.join('\n'));
}

writeInputs();
patch('girl.vrm', 'rich.vrm', (json) => {
  material(json, 'Brass').extensions = { KHR_materials_clearcoat: {}, KHR_materials_sheen: {} };
  material(json, 'Brass').pbrMetallicRoughness.metallicFactor = 1;
  material(json, 'Face').normalTexture = { index: 0, extensions: { KHR_texture_transform: { scale: [4, 4] } } };
  const { happy } = json.extensions.VRMC_vrm.expressions.preset;
  happy.extensions = { VRMC_vrm_expressions_node_transform: {} };
  happy.materialColorBinds = [{ material: 0, type: 'color', targetValue: [1, 0, 0, 1] }];
  json.extensionsUsed.push('KHR_materials_volume'); // which nothing uses
});
writeFileSync('gaze.json', JSON.stringify({ format: 'marionette-face-track', version: 1, gaze: [[0, 20, 0]] }));

const smile = ['--expression', 'happy'];
const unread = /^(?=.*clearcoat)(?=.*sheen)(?=.*node_transform)(?!.*volume)/;
const toon = /toon.*"Skin"/;
expect(warnings('girl.vrm', 'a.glb', ...smile));
expect(warnings('girl.vrm', 'a.vrma', ...smile));
expect(warnings('girl.vrm', 'a.vrm', '--target', 'unity', ...smile));
expect(warnings('girl.vrm', 'a.fbx', '--content', 'animation', ...smile));
expect(warnings('rich.vrm', 'a.glb', ...smile), unread);
expect(warnings('rich.vrm', 'a.glb', '--content', 'animation', ...smile), unread, /"Skin".*no materials/);
expect(warnings('rich.vrm', 'a.vrm', ...smile), unread, /"walk".*UniVRM and three-vrm/, /change the materials "Skin"/);
expect(warnings('girl.vrm', 'a.fbx'), toon, /cut-out.*"Hair"/, /two-sided.*"Skirt"/);
expect(warnings('rich.vrm', 'a.fbx', '--target', 'unity'), unread, toon, /"Brass".*metal/, /"Face".*base texture/);
expect(warnings('girl.vrm', 'a.usda'), toon);
assert.match(readFileSync('a.usda', 'utf8'), /string\[\] eventNames = \[.*"leftFootDown"/);
expect(warnings('girl.vrm', 'a.vrma', '--scale', '2'), /cannot store a scale/);
expect(warnings('girl.vrm', 'a.vrma', '--face-track', 'gaze.json'), /UniVRM.*gaze/);
expect(warnings('girl.vrm', 'a.vrma', '--face-track', 'gaze.json', '--target', 'three'));
expect(warnings('girl.vrm', 'a.bvh', ...smile), /only the humanoid bones/, /cannot store face.*"Face"/, /loop marks or events/);
expect(warnings('girl.vrm', 'a.vrma', '--root-bone', 'on'), /root-bone is not used/);
