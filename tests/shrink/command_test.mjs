// --compress and --texture-size on the sample, through the command.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { Vector3 } from 'three';
import { jsonOf, loadVrm, millimetre } from '../export/checks.mjs';
import { marionette, tool } from '../harness/harness.mjs';
import { playedError, statedError, validateInside } from './checks.mjs';

tool('cli_sample', '.');
const retarget = (out, ...words) => marionette('retarget', 'avatar.vrm', 'walk.bvh', 'wave.vrma', '--end', 0.5, '-o', out, ...words);

async function aGlbPlaysWithinTheErrorThatItStates(...words) {
  retarget('plain.glb', ...words);
  const stated = statedError(retarget('small.glb', '--compress', ...words));
  await validateInside('small.glb');
  const played = await playedError('plain.glb', 'small.glb');
  console.log(`${words.join(' ')}: stated ${stated / millimetre} mm, played ${(played / millimetre).toFixed(3)} mm`);
  assert.ok(played <= stated + 0.02 * millimetre && stated < millimetre);
  return played / stated;
}

async function itIsReadBack() {
  assert.ok(statSync('small.glb').size < 0.5 * statSync('plain.glb').size);
  assert.deepEqual(jsonOf('small.glb').extensionsRequired.toSorted(), ['EXT_meshopt_compression', 'EXT_texture_webp', 'KHR_mesh_quantization']);
  const [plain, small] = ['plain.glb', 'small.glb'].map((path) => {
    marionette('bake', path, '-o', `${path}.bake`);
    return JSON.parse(readFileSync(`${path}.bake/manifest.json`));
  });
  assert.deepEqual(small.pictures, plain.pictures);
  assert.equal(small.frameCount, plain.frameCount);
  assert.equal(small.version, 1, 'a bake that is not compressed stays readable by older players');
  for (const end of ['min', 'max']) assert.ok(new Vector3(...small.bounds[end]).distanceTo(new Vector3(...plain.bounds[end])) < millimetre);
}

async function aVrmKeepsItsExpressions() {
  retarget('small.vrm', '--compress', '--target', 'three');
  await validateInside('small.vrm');
  assert.equal(jsonOf('small.walk.vrma').extensionsRequired, undefined);
  const shown = async (path) => (await loadVrm(path)).expressionManager.expressions.map(({ name, binds }) => (
    [name, ...binds.filter(({ primitives }) => primitives).map(({ primitives: [mesh], index }) => Object.keys(mesh.morphTargetDictionary)[index])]));
  assert.deepEqual(await shown('small.vrm'), await shown('avatar.vrm'));
}

function theTexturesOfALayerAreThoseThatItNames() {
  retarget('layer.usda', '--texture-size', 8);
  const named = new Set(readFileSync('layer.usda', 'utf8').match(/(?<=textures\/)[^@]+/g));
  assert.deepEqual([...named].sort(), readdirSync('textures').sort());
  for (const name of named) {
    const png = readFileSync(`textures/${name}`);
    assert.ok(Math.max(png.readUInt32BE(16), png.readUInt32BE(20)) <= 8);
  }
}

assert.ok(await aGlbPlaysWithinTheErrorThatItStates() > 0.8, 'the error is measured, and no mere bound');
await itIsReadBack();
await aGlbPlaysWithinTheErrorThatItStates('--scale', 1.5, '--heading', 40, '--root-bone', 'on');
await aGlbPlaysWithinTheErrorThatItStates('--content', 'animation', '--all-morphs');
await aVrmKeepsItsExpressions();
theTexturesOfALayerAreThoseThatItNames();
assert.throws(() => retarget('never.glb', '--compress', '--target', 'godot'), /Godot cannot import compressed/);
assert.ok(!existsSync('never.glb'));
