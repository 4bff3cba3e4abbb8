// The puppet and every corpus avatar as VRM 1.0 and as VRMA, read back by the @pixiv packages.
import assert from 'node:assert/strict';
import { createVRMAnimationClip, VRMAnimationLoaderPlugin, VRMLookAtQuaternionProxy } from '@pixiv/three-vrm-animation';
import { Vector3 } from 'three';
import { loadGltf } from '../harness/harness.mjs';
import { corpusAvatars, gap, jsonOf, loadVrm, millimetre, show, validate, write } from './checks.mjs';

function checkSpringsAreLive(json, truth) {
  const springs = json.extensions.VRMC_springBone?.springs ?? [];
  const listed = springs.flatMap((spring) => spring.joints.map((joint) => joint.node));
  assert.equal(new Set(listed).size, listed.length, 'a node is in two springs');
  const swinging = springs.flatMap((spring) => spring.joints.slice(0, -1).map((joint) => joint.node));
  assert.equal(swinging.length, truth.swinging);
  for (const { channels } of json.animations) assert.ok(channels.every(({ target }) => target.path === 'weights' || !swinging.includes(target.node)));
}

function checkVrmaLayout(json) {
  const { humanoid, expressions = {} } = json.extensions.VRMC_vrm_animation;
  assert.ok(json.nodes.every((node) => !node.rotation && !node.scale));
  assert.deepEqual(json.nodes[json.scenes[0].nodes[0]].children, [humanoid.humanBones.hips.node]);
  assert.ok(!humanoid.humanBones.leftEye && !humanoid.humanBones.rightEye);
  const nodes = Object.values({ ...expressions.preset, ...expressions.custom }).map(({ node }) => node);
  assert.ok(nodes.every((node) => node >= json.nodes.length - nodes.length && json.scenes[0].nodes.includes(node)));
  const targets = json.animations[0].channels.map(({ target }) => target.node);
  assert.deepEqual(targets, targets.toSorted((a, b) => a - b));
}

/** Plays the VRMA on the VRM, and returns the worst error of a humanoid joint. */
function play(vrm, animations, truth) {
  let worst = 0;
  if (vrm.lookAt) vrm.scene.add(Object.assign(new VRMLookAtQuaternionProxy(vrm.lookAt), { name: 'gaze' }));
  for (const frame of truth.frames) {
    show(vrm.scene, createVRMAnimationClip(animations[frame.take], vrm), frame.time);
    vrm.humanoid.update();
    for (const [bone, joint] of Object.entries(truth.bones)) {
      const node = vrm.humanoid.getRawBoneNode(bone);
      if (node) worst = Math.max(worst, gap(node, frame.joints[joint]));
    }
    for (const [name, weight] of Object.entries(frame.expressions)) assert.ok(Math.abs(vrm.expressionManager.getValue(name) - weight) < 1e-4, name);
    const degrees = frame.gaze.map((radians) => (radians * 180) / Math.PI);
    if (vrm.lookAt) assert.ok(Math.hypot(vrm.lookAt.yaw - degrees[0], vrm.lookAt.pitch - degrees[1]) < 0.01);
  }
  return worst;
}

async function check(name, ...words) {
  const truth = write(name, 'out.vrm');
  write(name, 'out.vrma', ...words);
  await validate('out.vrm', name);
  await validate('out.vrma', name);
  checkSpringsAreLive(jsonOf('out.vrm'), truth);
  checkVrmaLayout(jsonOf('out.vrma'));

  const vrm = await loadVrm('out.vrm');
  assert.equal(vrm.meta.metaVersion, '1');
  assert.ok(vrm.meta.name && vrm.meta.authors.length);
  assert.equal(vrm.springBoneManager?.joints.size ?? 0, truth.swinging);
  const worst = play(vrm, (await loadGltf('out.vrma', [VRMAnimationLoaderPlugin])).userData.vrmAnimations, truth);
  console.log(`${[name, ...words].join(' ')}: ${(worst / millimetre).toFixed(4)} mm`);
  assert.ok(worst < millimetre, name);
}

await check('puppet');
for (const name of corpusAvatars()) await check(name);
await check('avatars/vroid_mesh.vrm', 'reduced');
await check('gltf/cesium_man.glb'); // rests with its arms down, under turned nodes
const { humanoid } = await loadVrm('out.vrm');
const [shoulder, wrist] = ['leftUpperArm', 'leftHand'].map((bone) => humanoid.getRawBoneNode(bone).getWorldPosition(new Vector3()));
assert.ok(wrist.sub(shoulder).normalize().x > 0.99, 'the VRM does not rest in a T-pose');
