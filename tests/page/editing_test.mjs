// Fixing a pose with the pointer and the keyboard, down to the native command's bytes.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { AnimationMixer, Quaternion, Vector3 } from 'three';
import { loadGltf, marionette } from '../harness/harness.mjs';
import { assertSameBytes, exportFor, takeWork } from './files.mjs';
import { centreOf, drag, withStudio } from './studio.mjs';

const MILLIMETRE = 0.001;
const UP = new Vector3(0, 1, 0);

const keysOf = async (user) => (await user.state()).editor.keys.map(({ edit }) => edit);

async function goToFrame(user, frame) {
  await drag(user, await user.pointOf('Timeline', frame / ((await user.state()).preview.frameCount - 1)), [0, 0]);
  assert.equal((await user.state()).clock.frame, frame);
}

/** As three.js plays the clip: for each frame and bone, its place and its turn from the rest pose. */
async function framesOf(path, clipName, bones) {
  const { scene, animations, nodes } = await loadGltf(path);
  const read = () => Object.fromEntries(Object.entries(bones).map(([bone, { node }]) => (
    [bone, { at: nodes[node].getWorldPosition(new Vector3()), turn: nodes[node].getWorldQuaternion(new Quaternion()) }])));
  const [rest, clip, mixer] = [read(), animations.find(({ name }) => name === clipName), new AnimationMixer(scene)];
  mixer.clipAction(clip).play();
  return Array.from({ length: Math.round(clip.duration * 30) }, (_, frame) => {
    mixer.setTime(frame / 30);
    const pose = read();
    for (const bone of Object.keys(pose)) pose[bone].turn.multiply(rest[bone].turn.clone().invert());
    return pose;
  });
}

async function assertOnlyTheEditsShow(work, exported, clip, [move, look]) {
  const { parser, nodes } = await loadGltf(work.avatar);
  const { json } = (await loadGltf(exported)).parser;
  const named = Object.entries(parser.json.extensions.VRMC_vrm.humanoid.humanBones).map(([bone, { node }]) => (
    [bone, { node: json.nodes.findIndex(({ name }) => name === nodes[node].userData.name) }]));
  marionette('retarget', work.avatar, ...work.motions, '--target', 'three', '-o', 'plain.glb');
  const [plain, edited] = await Promise.all(['plain.glb', exported].map((path) => framesOf(path, clip, Object.fromEntries(named))));

  const span = (...bones) => bones.slice(1).reduce((sum, bone, i) => sum + plain[0][bone].at.distanceTo(plain[0][bones[i]].at), 0);
  const front = new Vector3(0, 0, 1).applyQuaternion(plain[30].hips.turn);
  const goal = new Vector3(...move.by).multiplyScalar(span('leftUpperArm', 'leftLowerArm', 'leftHand'))
    .applyAxisAngle(UP, Math.atan2(front.x, front.z)).add(plain[30].leftHand.at);
  assert.ok(goal.distanceTo(plain[30].leftHand.at) > 100 * MILLIMETRE);
  assert.ok(goal.distanceTo(edited[30].leftHand.at) < 5 * MILLIMETRE, `the hand is ${goal.distanceTo(edited[30].leftHand.at)} m from its goal`);

  const camera = new Vector3(...look.at).multiplyScalar(span('leftUpperLeg', 'leftLowerLeg', 'leftFoot')).add(edited[30].hips.at.clone().setY(0));
  const sight = new Vector3(0, 0, 1).applyQuaternion(edited[30].head.turn);
  assert.ok(sight.angleTo(camera.sub(edited[30].leftEye.at)) < 0.05);
  assert.ok(edited[30].head.turn.angleTo(plain[30].head.turn) > 0.2);

  // An export drops keys that lie within a fraction of a millimetre of a line.
  plain.forEach((pose, frame) => {
    for (const bone of frame <= 20 || frame >= 40 ? Object.keys(pose) : ['leftFoot', 'leftToes', 'rightFoot', 'rightToes']) {
      assert.ok(pose[bone].at.distanceTo(edited[frame][bone].at) < 0.5 * MILLIMETRE, `${bone} has moved in frame ${frame}`);
    }
  });
}

async function keysAreMovedCopiedMirroredMutedAndDeleted(user) {
  const before = await keysOf(user);
  const frameWidth = (await user.pointOf('Timeline', 1 / ((await user.state()).preview.frameCount - 1) + 0.5))[0] - (await user.pointOf('Timeline'))[0];
  const mark = (part) => centreOf(user, `[data-key="0"] [data-part=${part}]`);
  await drag(user, await mark('start'), [6 * frameWidth, 0]);
  await drag(user, await mark('to'), [5 * frameWidth, 0]);
  assert.deepEqual((await keysOf(user))[0], { ...before[0], time: 1.2, ease: [0.3333, 0.5] });

  await goToFrame(user, 60);
  await user.press('c', 'x', 'm');
  const [x, y, z] = before[0].by;
  assert.deepEqual((await keysOf(user))[2], { move: 'rightHand', by: [-x, y, z], time: 2, ease: [0.3333, 0.5], muted: true });
  await user.click('Delete the key');
  assert.equal((await keysOf(user)).length, 2);
  for (let step = 0; step < 6; step++) await user.press('Ctrl+z');
  assert.deepEqual(await keysOf(user), before);
  await user.settle();
}

async function theOtherKeysAreAdded(user) {
  await user.select('Bone', 'rightHand');
  await user.run(() => document.activeElement.blur());
  await user.press('i', 'i');
  for (const label of ['Pin', 'Peace', 'Gaze']) await user.click(label);
  await user.select('Add an expression', 'happy');
  await user.type('Last frame', '80');
  await user.select('Bone', 'leftFoot');
  await user.click('Not planted');
  await user.settle();
  const { editor, message, preview } = await user.state();
  assert.equal(message, null);
  assert.deepEqual(editor.keys.slice(2).map(({ kind, subject }) => `${kind} ${subject}`),
    ['move rightHand', 'pin rightHand', 'hand rightHand', 'gaze eyes', 'expression happy', 'contact leftFoot']);
  assert.deepEqual(editor.keys[6].edit.time, [2, 2.6667]);
  assert.ok(!preview.contacts.some(({ side, first, last }) => side === 'left' && first <= 65 && last >= 65));
}

await withStudio(async (user) => {
  await user.run(() => document.adoptedStyleSheets[0].replaceSync('.stage canvas { max-width: 160px; max-height: 300px }'));
  const clip = (await user.state()).files.clips.findIndex(({ name }) => name === 'idle');
  await user.run((index) => globalThis.studio.selectClip(index), clip);
  await user.click('Edit');
  await user.settle();
  await goToFrame(user, 30);

  const hand = () => centreOf(user, '[data-handle=leftHand]');
  const [from, way] = [await hand(), [14, -32]];
  const assertUnderPointer = async () => {
    const [x, y] = await hand();
    assert.ok(Math.hypot(x - from[0] - way[0], y - from[1] - way[1]) < 1, `the hand went by ${x - from[0]}, ${y - from[1]}`);
  };
  await drag(user, from, way, async () => {
    await assertUnderPointer();
    assert.deepEqual(await keysOf(user), []);
  });
  await assertUnderPointer();
  await user.pointOf('Left hand · Move, frames 20 to 40');

  await user.click('Look at the camera');
  await user.settle();
  const keys = await keysOf(user);
  for (let step = 0; step < 2; step++) await user.click('Undo');
  await user.settle();
  assert.deepEqual([await keysOf(user), await hand()], [[], from]);
  for (let step = 0; step < 2; step++) await user.click('Redo');
  await user.settle();
  assert.deepEqual(await keysOf(user), keys);

  const work = await takeWork(user, 'work');
  assert.deepEqual(JSON.parse(readFileSync(work.recipe)).clips.idle.edit, keys);
  const exported = await exportFor(user, 'three.js', 'GLB');
  marionette('retarget', '--recipe', work.recipe, '--target', 'three', '-o', 'native.glb');
  assertSameBytes(exported, 'native.glb');
  await assertOnlyTheEditsShow(work, exported, 'idle', keys);

  await user.click('Edit');
  await user.settle();
  await keysAreMovedCopiedMirroredMutedAndDeleted(user);
  await theOtherKeysAreAdded(user);
});
