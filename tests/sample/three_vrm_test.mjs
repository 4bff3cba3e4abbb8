// The puppet, as VRM 1.0 and as 0.x with shared vertex buffers, against the Khronos validator and three-vrm.
import assert from 'node:assert/strict';
import { VRMLoaderPlugin } from '@pixiv/three-vrm';
import { Quaternion, Texture } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { jsonOf, loadVrm, millimetre, show, validate } from '../export/checks.mjs';
import { vrm0Error } from '../export/vrm0.mjs';
import { bytesOf, loadGltf, marionette, tool } from '../harness/harness.mjs';
import { checkFace, checkSprings } from '../sim/three_vrm.mjs';

/** Gives three-vrm the body's pose from our GLB, and compares the joints that it then constrains with ours. */
async function checkConstraints() {
  marionette('retarget', 'avatar.vrm', 'run.bvh', 'wave.vrma', '-o', 'moving.glb');
  await validate('moving.glb', 'the retargeted puppet');
  const [vrm, ours] = [await loadVrm('avatar.vrm'), await loadGltf('moving.glb')];
  const twin = (node) => ours.scene.getObjectByName(node.name);
  const turned = {};
  let worst = 0;
  for (const clip of ours.animations) {
    for (let frame = 0; frame < clip.duration * 30; frame += 3) {
      show(ours.scene, clip, frame / 30);
      for (const { node } of Object.values(vrm.humanoid.rawHumanBones)) node.quaternion.copy(twin(node).quaternion);
      vrm.scene.updateMatrixWorld(true);
      vrm.nodeConstraintManager.update();
      for (const { destination, constructor: { name: kind } } of vrm.nodeConstraintManager.constraints) {
        const rotation = destination.quaternion.clone().normalize();
        worst = Math.max(worst, rotation.angleTo(twin(destination).quaternion.clone().normalize()));
        turned[kind] = Math.max(turned[kind] ?? 0, rotation.angleTo(new Quaternion()));
      }
    }
  }
  console.log(`constraints: within ${worst.toExponential(1)} rad`, turned);
  assert.equal(Object.keys(turned).length, 3, 'roll, aim and rotation');
  assert.ok(Object.values(turned).every((angle) => angle > 0.1), 'each kind must turn its joint');
  assert.ok(worst < 0.001);
}

/** What three-vrm makes of each material, with blank textures. */
async function looks(path) {
  const loader = new GLTFLoader().register(() => ({ name: 'blank_textures', loadTexture: async () => new Texture() }));
  loader.register((parser) => new VRMLoaderPlugin(parser));
  const { materials } = (await loader.parseAsync(bytesOf(path), '')).userData.vrm;
  return Object.fromEntries(materials.map((material) => [material.name.replace(/ \d+/, ''), {
    colors: [material.color, material.shadeColorFactor, material.parametricRimColorFactor].flatMap((color) => color.toArray()),
    outline: material.outlineWidthMode,
    painted: Boolean(material.map),
    matcap: Boolean(material.matcapTexture),
  }]));
}

tool('cli_sample', '.');
await validate('avatar.vrm', 'the puppet');
await validate('wave.vrma', 'the wave');
await checkConstraints();

const apart = await vrm0Error('avatar.vrm'); // writes old.vrm
console.log(`0.x and 1.0: ${(apart / millimetre).toFixed(4)} mm apart`);
assert.ok(apart < millimetre);

assert.ok(jsonOf('avatar.vrm').extensions.VRMC_springBone.springs.some(({ center }) => center !== undefined));
assert.ok(jsonOf('old.vrm').extensions.VRM.secondaryAnimation.boneGroups.some(({ center }) => center >= 0));
for (const path of ['avatar.vrm', 'old.vrm']) {
  await checkSprings(path);
  await checkFace(path);
}

const modern = await looks('avatar.vrm');
assert.ok(modern.Brass.matcap && modern.Hair.painted && modern.Hair.outline === 'worldCoordinates');
assert.ok(modern.Hair.colors.slice(6).every((channel) => channel > 0), 'the rim');
const old = await looks('old.vrm');
for (const [name, { colors, ...rest }] of Object.entries(modern)) {
  assert.deepEqual({ ...old[name], colors }, { ...rest, colors }, name);
  // three-vrm decodes 0.x colours with a gamma of 2.2, which is within 0.01 of the sRGB curve.
  assert.ok(colors.every((channel, i) => Math.abs(channel - old[name].colors[i]) < 0.01), name);
}
