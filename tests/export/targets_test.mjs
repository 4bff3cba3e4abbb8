// What each target writes, held against what its importers need.
import assert from 'node:assert/strict';
import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createVRMAnimationClip, VRMAnimationLoaderPlugin, VRMLookAtQuaternionProxy } from '@pixiv/three-vrm-animation';
import { AnimationMixer, LoadingManager, Texture, Vector3 } from 'three';
import { FBXLoader } from 'three/addons/loaders/FBXLoader.js';
import { STEPS } from '../../apps/web/text/steps.js';
import { bytesOf, loadGltf, marionette } from '../harness/harness.mjs';
import { jsonOf, loadVrm, millimetre, show, validate } from './checks.mjs';
import { exportBoth, material, retarget, writeInputs } from './engine_files.mjs';

const position = (object) => object.getWorldPosition(new Vector3());
const clipNames = (path) => jsonOf(path).animations.map(({ name }) => name);

function loadFbx(path) {
  globalThis.window = globalThis;
  const manager = new LoadingManager().addHandler(/./, { path: '', setPath() {}, load: () => new Texture() });
  return new FBXLoader(manager).parse(bytesOf(path), '');
}

function aTargetSuppliesTheFormatAndItsSteps() {
  for (const [target, extension] of [['unity', 'fbx'], ['unreal', 'fbx'], ['godot', 'glb'], ['blender', 'glb'], ['three', 'glb']]) {
    const { stdout } = exportBoth('--target', target, '-o', target);
    assert.ok(existsSync(`${target}.${extension}`) && !existsSync(target));
    const steps = [...stdout.matchAll(/^ {2}\d\. (.*)$/gm)].map(([, step]) => step);
    assert.ok(steps.length >= 2 && steps.length <= 3 && steps.every((step) => step in STEPS), stdout);
  }
  exportBoth('--target', 'unity', '--content', 'vertex-cache', '--fps', '2', '-o', 'cache');
  assert.ok(existsSync('cache.glb'), 'an FBX cannot hold a vertex cache');

  const refused = retarget('girl.vrm', 'walk.bvh', '--target', 'godot', '-o', 'walk.vrma');
  assert.equal(refused.status, 1);
  assert.match(refused.stderr, /Godot.*\.glb or \.fbx/);
  assert.ok(!existsSync('walk.vrma'));
  assert.equal(retarget('girl.vrm', 'walk.bvh', '-o', 'bare').status, 2);
  assert.match(retarget('unity.fbx', 'walk.bvh', '--target', 'godot', '-o', 'z', '--report', 'z.glb').stderr, /report would replace/);

  writeFileSync('jobs.json', JSON.stringify({
    format: 'marionette-jobs', version: 1, avatars: ['girl.vrm'], motions: ['walk.bvh'], output: 'batch', options: { target: 'unreal' },
  }));
  marionette('batch', 'jobs.json');
  assert.ok(existsSync('batch/girl+walk.fbx'));
}

/** UniVRM takes all from a sparse array's start to the end of its view as items of that array. */
function sparseArraysEndWithTheirViews() {
  for (const path of ['plain.vrm', 'plain.glb']) {
    exportBoth('-o', path);
    const { accessors, bufferViews } = jsonOf(path);
    const sparse = accessors.flatMap((accessor) => accessor.sparse ?? []);
    assert.ok(sparse.length > 1);
    const left = ({ bufferView, byteOffset = 0 }) => bufferViews[bufferView].byteLength - byteOffset;
    for (const { count, indices, values } of sparse) assert.deepEqual([left(indices), left(values)], [2 * count, 12 * count]);
  }
}

async function godotGetsLoopNamesLitMaterialsAndDenseMorphs() {
  await validate('godot.glb', 'godot.glb');
  const json = jsonOf('godot.glb');
  assert.deepEqual(clipNames('godot.glb'), ['walk-loop', 'wave']);
  assert.ok(json.accessors.every(({ sparse }) => !sparse));
  assert.deepEqual(Object.keys(material(json, 'Skin').extensions), ['VRMC_materials_mtoon']);
  assert.ok(material(jsonOf('three.glb'), 'Skin').extensions.KHR_materials_unlit);

  for (const [name, written] of [['Cycle kick', 'once-Cycle kick'], ['Jump_Loop_2', 'Jump_Loop_2-once'], ['bicycle', 'bicycle-once']]) {
    retarget('girl.vrm', 'wave.vrma', '--end', '0.1', '--name', name, '--target', 'godot', '--content', 'animation', '-o', 'once');
    assert.deepEqual(clipNames('once.glb'), [written]);
  }
}

function optionsWinOverTheTarget() {
  exportBoth('--target', 'godot', '-o', 'own', ...['root-bone', 'loop-names', 'lit-materials', 'dense-morphs'].flatMap((name) => [`--${name}`, 'off']));
  assert.ok(readFileSync('own.glb').equals(readFileSync('plain.glb')));
}

async function theRootBoneCarriesTheTravel() {
  const ends = {};
  exportBoth('--target', 'godot', '--root-motion', 'keep', '-o', 'kept');
  for (const name of ['plain', 'godot', 'kept']) {
    const gltf = await loadGltf(`${name}.glb`);
    show(gltf.scene, gltf.animations[0], gltf.animations[0].duration);
    const root = gltf.scene.getObjectByName('RootMotion');
    assert.equal(root?.isBone, name === 'plain' ? undefined : true);
    ends[name] = { hand: position(gltf.scene.getObjectByName('leftHand')), root: root && position(root) };
    assert.deepEqual(gltf.animations.map(({ userData }) => userData.loop), [true, false]);
  }
  assert.ok(ends.godot.root.z > 0.5 && Math.abs(ends.godot.root.y) < millimetre);
  assert.equal(ends.kept.root.length(), 0);
  for (const name of ['godot', 'kept']) assert.ok(ends[name].hand.distanceTo(ends.plain.hand) < millimetre, name);
}

/** Unreal wants the same bones in every file, and Unity the same paths to them and to the face. */
function aFileOfClipsBindsToItsAvatar() {
  // three.js gives a bone that two meshes share a child of the same name.
  const paths = (object, above = '') => object.children.flatMap((child) =>
    (child.name === object.name ? paths(child, above) : [`${above}/${child.name}`, ...paths(child, `${above}/${child.name}`)]));
  const avatar = loadFbx('unreal.fbx');
  retarget('girl.vrm', 'wave.vrma', '--target', 'unreal', '--content', 'animation', '--root-motion', 'in-place', '-o', 'clip');
  const clip = loadFbx('clip.fbx');
  assert.deepEqual(paths(clip).toSorted(), paths(avatar).toSorted());
  assert.deepEqual(clip.children.map(({ name }) => name).toSorted(), ['Body', 'Face', 'Hair', 'RootMotion']);
  assert.deepEqual(clip.getObjectByName('Face').morphTargetDictionary, avatar.getObjectByName('Face').morphTargetDictionary);
  const face = ({ tracks }) => tracks.filter(({ name }) => name.includes('morphTarget')).map(({ name, values }) => [name, values]);
  assert.ok(face(clip.animations[0]).length > 0);
  assert.deepEqual(face(clip.animations[0]), face(avatar.animations[1]));
}

/** Unity blends whatever has a picture of transparency, as three.js does. */
function onlyWhatBlendsIsTransparentInAnFbx() {
  const transparent = new Set();
  loadFbx('unity.fbx').traverse((mesh) => [mesh.material ?? []].flat().forEach((each) => each.transparent && transparent.add(each.name)));
  assert.deepEqual([...transparent], ['Iris']);
}

async function threeVrmPlaysTheClipsBesideTheAvatar() {
  const { stdout, stderr } = exportBoth('--target', 'three', '-o', 'live.vrm');
  assert.match(stdout, /live\.vrm, live\.walk\.vrma, live\.wave\.vrma/);
  assert.equal(stderr, '');
  assert.equal(jsonOf('live.vrm').animations, undefined);
  const [vrm, keyed] = [await loadVrm('live.vrm'), await loadGltf('plain.glb')];
  vrm.scene.add(Object.assign(new VRMLookAtQuaternionProxy(vrm.lookAt), { name: 'gaze' }));
  const resting = position(vrm.humanoid.getRawBoneNode('rightHand'));
  const [wave] = (await loadGltf('live.wave.vrma', [VRMAnimationLoaderPlugin])).userData.vrmAnimations;
  const mixer = new AnimationMixer(vrm.scene);
  mixer.clipAction(createVRMAnimationClip(wave, vrm)).play();
  mixer.update(1.5);
  vrm.update(1 / 30);
  show(keyed.scene, keyed.animations[1], 1.5);
  const hand = position(vrm.humanoid.getRawBoneNode('rightHand'));
  assert.ok(hand.distanceTo(resting) > 0.1 && hand.distanceTo(position(keyed.scene.getObjectByName('rightHand'))) < millimetre);
}

function aClipFileNeverReplacesAnInput() {
  copyFileSync('wave.vrma', 'mine.wave.vrma');
  const { status, stderr } = retarget('girl.vrm', 'mine.wave.vrma', '--name', 'wave', '--target', 'unity', '-o', 'mine.vrm');
  assert.equal(status, 1);
  assert.match(stderr, /replace an input/);
  assert.ok(readFileSync('mine.wave.vrma').equals(readFileSync('wave.vrma')) && !existsSync('mine.vrm'));
}

writeInputs();
aTargetSuppliesTheFormatAndItsSteps();
sparseArraysEndWithTheirViews();
await godotGetsLoopNamesLitMaterialsAndDenseMorphs();
optionsWinOverTheTarget();
await theRootBoneCarriesTheTravel();
aFileOfClipsBindsToItsAvatar();
onlyWhatBlendsIsTransparentInAnFbx();
await threeVrmPlaysTheClipsBesideTheAvatar();
aClipFileNeverReplacesAnInput();
