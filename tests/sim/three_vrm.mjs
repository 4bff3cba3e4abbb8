// Springs, gaze and expression overrides against @pixiv/three-vrm, given the same poses and step.
import assert from 'node:assert/strict';
import { basename } from 'node:path';
import {
  VRMExpressionLoaderPlugin, VRMHumanoidLoaderPlugin, VRMLookAtLoaderPlugin, VRMSpringBoneLoaderPlugin,
} from '@pixiv/three-vrm';
import { Quaternion, Vector3 } from 'three';
import { loadGltf, tool } from '../harness/harness.mjs';

console.warn = () => {}; // about what it ignores in each file
const plugins = [VRMHumanoidLoaderPlugin, VRMSpringBoneLoaderPlugin, VRMExpressionLoaderPlugin];

async function load(path) {
  const gltf = await loadGltf(path, plugins);
  await new VRMLookAtLoaderPlugin(gltf.parser).afterRoot(gltf);
  // We turn a 0.x avatar to face +Z, and three-vrm does not.
  const sign = gltf.parser.json.extensions.VRM ? -1 : 1;
  return {
    gltf,
    steps: JSON.parse(tool('sim_probe', path)),
    point: ([x, y, z]) => new Vector3(sign * x, y, sign * z),
    rotation: ([x, y, z, w]) => new Quaternion(sign * x, y, sign * z, w),
  };
}

function pose({ gltf, point, rotation }, step) {
  for (const [bone, [translation, turn]] of Object.entries(step.bones)) {
    const node = gltf.userData.vrmHumanoid.getRawBoneNode(bone);
    node.position.copy(point(translation));
    node.quaternion.copy(rotation(turn));
  }
  gltf.scene.updateMatrixWorld(true);
}

export async function checkSprings(path) {
  const name = basename(path);
  const avatar = await load(path);
  const { gltf, steps, point } = avatar;
  const springs = gltf.userData.vrmSpringBoneManager;
  // The specification gives a bone one length. three-vrm measures it again in each step, to a child
  // that it has not yet moved with the bone's parent. Without the child it uses the rest length.
  for (const joint of springs.joints) joint.child = null;
  assert.equal(Object.keys(steps[0].tails).length, springs.joints.size);
  const rests = new Map([...springs.joints].map(({ bone }) => [bone, bone.quaternion.clone()]));
  let worst = 0;
  let swing = 0;
  for (const step of steps) {
    pose(avatar, step);
    springs.update(1 / 60);
    for (const { bone, initialLocalChildPosition } of springs.joints) {
      const tail = initialLocalChildPosition.clone().applyMatrix4(bone.matrixWorld);
      const node = gltf.parser.json.nodes[gltf.nodes.indexOf(bone)];
      worst = Math.max(worst, tail.distanceTo(point(step.tails[node.name])));
      swing = Math.max(swing, bone.quaternion.angleTo(rests.get(bone)));
    }
  }
  console.log(`${name}: tails within ${(worst * 1000).toFixed(4)} mm; swing ${swing.toFixed(2)} rad`);
  assert.ok(worst < 0.001, `${name}: a tail is ${worst} m from three-vrm's`);
  assert.ok(swing > 0.1, 'the shaking must swing the bones');
}

export async function checkFace(path) {
  const name = basename(path);
  const avatar = await load(path);
  const { gltf, steps, point, rotation } = avatar;
  const { vrmLookAt: lookAt, vrmExpressionManager: face, vrmHumanoid: humanoid } = gltf.userData;
  let compared = 0;
  for (const step of steps) {
    pose(avatar, step);
    for (const [expression, weight] of Object.entries(step.weights)) face.setValue(expression, weight);
    if (lookAt) {
      lookAt.lookAt(point(step.target));
      lookAt.update(0);
      assert.ok(Math.abs((lookAt.yaw * Math.PI) / 180 - step.yaw) < 1e-4, `${name}: yaw ${lookAt.yaw} ${step.yaw}`);
      assert.ok(Math.abs((lookAt.pitch * Math.PI) / 180 - step.pitch) < 1e-4, `${name}: pitch ${lookAt.pitch} ${step.pitch}`);
    }
    for (const [eye, ours] of Object.entries(step.eyes)) {
      const angle = humanoid.getRawBoneNode(eye).quaternion.clone().normalize().angleTo(rotation(ours).normalize());
      assert.ok(angle < 1e-4, `${name}: ${eye} is off by ${angle} rad`);
      compared++;
    }
    const applied = {};
    for (const expression of face.expressions) {
      expression.addBind({ clearAppliedWeight() {}, applyWeight: (weight) => (applied[expression.expressionName] = weight) });
    }
    face.update();
    for (const [expression, weight] of Object.entries(applied)) {
      assert.ok(Math.abs(weight - step.shown[expression]) < 1e-4, `${name}: ${expression} is ${step.shown[expression]}, not ${weight}`);
      compared++;
    }
  }
  assert.ok(compared > steps.length);
  console.log(`${name}: ${compared} eye rotations and expression weights agree`);
}
