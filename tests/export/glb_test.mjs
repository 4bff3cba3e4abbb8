// Each kind of GLB, and every corpus avatar as a GLB, is valid, and three.js plays it as we do.
import assert from 'node:assert/strict';
import { loadGltf } from '../harness/harness.mjs';
import { corpusAvatars, jointError, jsonOf, millimetre, show, skinError, validate, write } from './checks.mjs';

function checkNames(json, truth) {
  const names = json.nodes.map((node) => node.name);
  assert.ok(names.every(Boolean));
  assert.equal(new Set(names).size, names.length);
  truth.names.forEach((name, joint) => {
    if (name && truth.names.indexOf(name) === joint) assert.equal(names[joint], name);
  });
}

async function check(name, ...words) {
  const label = [name, ...words].join(' ');
  const truth = write(name, 'out.glb', ...words);
  await validate('out.glb', label);
  const json = jsonOf('out.glb');
  assert.equal(json.extensionsRequired, undefined);
  if (!words.includes('cache')) checkNames(json, truth);

  const gltf = await loadGltf('out.glb');
  let worst = 0;
  for (const frame of truth.frames.toReversed()) { // the take with hair first, so that the other must undo it
    show(gltf.scene, gltf.animations[frame.take], frame.time);
    if (!words.includes('cache')) worst = Math.max(worst, jointError(gltf, frame));
    if (!words.includes('animation')) worst = Math.max(worst, skinError(gltf, frame, truth.stride));
  }
  console.log(`${label}: ${(worst / millimetre).toFixed(4)} mm`);
  assert.ok(worst < millimetre, label);
  return json;
}

// three.js knows only four influences a vertex, so this one is just validated.
const awkward = write('awkward', 'out.glb', 'placed');
await validate('out.glb', 'awkward');
checkNames(jsonOf('out.glb'), awkward);

for (const words of [[], ['still'], ['cache', 'placed'], ['reduced', 'placed'], ['animation']]) await check('puppet', ...words);

for (const name of corpusAvatars()) await check(name);
for (const name of ['cesium_man', 'fox', 'animated_morph_cube', 'vroid_meshopt_webp']) await check(`gltf/${name}.glb`);
await check('gltf/simple_skin.gltf', 'placed');
await check('avatars/godette.vrm', 'still');
await check('avatars/godette.vrm', 'cache', 'placed');
await check('avatars/vrm1_uv_animation.vrm', 'cache');
await check('avatars/vroid_mesh.vrm', 'reduced', 'placed');

const alone = await check('avatars/vroid_mesh.vrm', 'animation');
assert.equal(alone.images, undefined);
assert.ok(alone.animations[0].channels.some((channel) => channel.target.path === 'weights'));
