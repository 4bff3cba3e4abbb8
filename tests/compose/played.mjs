// Clips as three.js plays them, and measures of them that owe nothing to the code under test.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { AnimationMixer, LoopOnce, Quaternion, Vector3 } from 'three';
import { loadGltf, marionette, tool } from '../harness/harness.mjs';

export const RATE = 30;
export const FEET = ['leftFoot', 'leftToes', 'rightFoot', 'rightToes'];
export const MOTIONS = ['idle.bvh', 'walk.bvh', 'run.bvh', 'jump.bvh', 'wave.vrma', 'strike.bvh'];

export const writeSample = () => tool('compose_sample', '.');

/** Runs a recipe on the puppet and the sample's motions, unless it names others. */
export function run(recipe, output, command = 'retarget') {
  writeFileSync('recipe.json', JSON.stringify({ avatar: 'avatar.vrm', motions: MOTIONS, ...recipe, options: { hair: false, ...recipe.options } }));
  return marionette(command, '--recipe', 'recipe.json', '-o', output);
}

export function assertRefused(recipe, ...words) {
  assert.throws(() => run(recipe, 'refused.glb'), ({ stdout, stderr }) => {
    for (const word of words) assert.ok(stderr.includes(word), `"${word}" is not in: ${stderr}`);
    return !stdout.includes('frames at');
  });
}

/** For each clip and frame, each node's place and turn in the world, and its own turn. */
export async function play(path, names) {
  const gltf = await loadGltf(path);
  const { scene, animations, nodes, parser } = gltf;
  const nodeOf = (name) => nodes[parser.json.nodes.findIndex((node) => node.name === name)];
  const pose = () => Object.fromEntries(Object.entries(names).map(([key, name]) => [key, {
    at: nodeOf(name).getWorldPosition(new Vector3()), turn: nodeOf(name).getWorldQuaternion(new Quaternion()), own: nodeOf(name).quaternion.clone(),
  }]));
  const rest = pose();
  const clips = Object.fromEntries(animations.map((clip) => {
    const mixer = new AnimationMixer(scene);
    const action = Object.assign(mixer.clipAction(clip).setLoop(LoopOnce), { clampWhenFinished: true }).play();
    const frames = Array.from({ length: Math.round(clip.duration * RATE) + 1 }, (_, frame) => {
      mixer.setTime(Math.min(frame / RATE, clip.duration - 1e-6));
      return pose();
    });
    action.stop();
    return [clip.name, frames];
  }));
  return { clips, rest, json: parser.json };
}

/** The node's name for each of these humanoid bones. */
export async function bonesOf(avatar, bones) {
  const { extensions, nodes } = (await loadGltf(avatar)).parser.json;
  const map = extensions.VRMC_vrm?.humanoid.humanBones ?? Object.fromEntries(extensions.VRM.humanoid.humanBones.map((each) => [each.bone, each]));
  return Object.fromEntries(bones.filter((bone) => map[bone]).map((bone) => [bone, nodes[map[bone].node].name]));
}

export const overFloor = (a, b) => Math.hypot(a.x - b.x, a.z - b.z);

/** Metres by which a joint's step changes from one frame to the next, at worst. */
export function worstJerk(frames, bone) {
  const at = frames.map((frame) => frame[bone].at);
  return Math.max(...at.slice(2).map((now, i) => now.clone().add(at[i]).addScaledVector(at[i + 1], -2).length()));
}

/** The m/s of the stillest joint of a foot whose ankle and toes are both within 2 mm of standing, at worst. */
export function worstSlide(frames, rest) {
  const speeds = frames.slice(1).flatMap((now, i) => ['left', 'right'].flatMap((side) => {
    const joints = [`${side}Foot`, `${side}Toes`].filter((joint) => rest[joint]);
    const isFlat = joints.every((joint) => [now, frames[i]].every((frame) => frame[joint].at.y < rest[joint].at.y + 0.002));
    return isFlat ? [RATE * Math.min(...joints.map((joint) => overFloor(now[joint].at, frames[i][joint].at)))] : [];
  }));
  assert.ok(speeds.length > 0, 'no foot ever stands');
  return Math.max(...speeds);
}

export function assertAtMost(value, limit, what) {
  assert.ok(value <= limit, `${what} is ${value}, over ${limit}`);
}
