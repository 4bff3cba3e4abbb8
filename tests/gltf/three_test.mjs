// The reader against three.js and three-vrm, on every glTF and VRM of the corpus.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { VRMExpressionLoaderPlugin, VRMHumanoidLoaderPlugin, VRMSpringBoneLoaderPlugin } from '@pixiv/three-vrm';
import { AnimationMixer, LoopOnce, Vector3 } from 'three';
import { corpus, loadGltf, tool } from '../harness/harness.mjs';

console.warn = () => {}; // three-vrm remarks on the corpus's faults

const filesIn = (folder) => readdirSync(corpus(folder)).filter((name) => /\.(vrm|glb|gltf)$/.test(name)).map((name) => corpus(`${folder}/${name}`));
const dump = (...words) => JSON.parse(tool('gltf_dump', ...words));
const worst = {};

/** Within 0.1 mm, or that share of a distance from the origin above a metre. */
function assertNear(kind, ours, theirs, where) {
  assert.equal(ours.length, theirs.length, where);
  const error = Math.hypot(...ours.map((value, i) => value - theirs[i])) / Math.max(1, Math.hypot(...theirs));
  assert.ok(error < 1e-4, `${where}: ${kind} ${ours} should be ${theirs}`);
  worst[kind] = Math.max(worst[kind] ?? 0, error);
}

const primitivesOf = (gltf, node) => (node.isMesh ? [node] : node.children.filter((child) => child.isMesh && !gltf.nodes.includes(child)));

function checkMeshes(gltf, avatar, where) {
  const shown = gltf.parser.json.nodes.filter((node) => node.mesh !== undefined);
  assert.equal(avatar.meshes.length, shown.length, where);
  for (const { node, count, step, corners } of avatar.meshes) {
    let corner = 0;
    for (const primitive of primitivesOf(gltf, gltf.nodes[node])) {
      const { index, attributes: { position, uv } } = primitive.geometry;
      primitive.morphTargetInfluences?.fill(1);
      for (let i = 0; i < (index ?? position).count; i++, corner++) {
        if (corner % step) continue;
        const vertex = index ? index.getX(i) : i;
        const point = primitive.localToWorld(primitive.getVertexPosition(vertex, new Vector3()));
        assertNear('vertex', corners[corner / step][0], point.toArray(), where);
        if (uv) assertNear('uv', corners[corner / step][1], [uv.getX(vertex), uv.getY(vertex)], where);
      }
    }
    assert.equal(count, corner, where);
  }
}

function checkSprings(gltf, avatar, where) {
  const joints = [...(gltf.userData.vrmSpringBoneManager?.joints ?? [])];
  assert.equal(avatar.springs.length, new Set(joints.map((joint) => joint.bone)).size, where);
  for (const { node, tail, settings, colliders } of avatar.springs) {
    const joint = joints.find(({ bone }) => bone === gltf.nodes[node]);
    const { stiffness, dragForce, gravityPower, hitRadius } = joint.settings;
    assertNear('spring setting', settings, [stiffness, dragForce, gravityPower, hitRadius], where);
    assertNear('spring tail', tail, joint.bone.localToWorld(joint.initialLocalChildPosition.clone()).toArray(), where);
    if (gltf.parser.json.extensionsUsed.includes('VRMC_springBone_extended_collider')) continue; // unknown to this three-vrm
    const theirs = joint.colliderGroups.flatMap((group) => group.colliders).map((collider) => [
      ...collider.parent.localToWorld(collider.shape.offset.clone()).toArray(), collider.shape.radius ?? 0]);
    assertNear('collider', colliders.flat(2), theirs.flat(), where);
  }
}

function checkHumanoidAndFace(gltf, avatar, where) {
  const bones = Object.entries(gltf.userData.vrmHumanoid?.rawHumanBones ?? {}).filter(([, { node }]) => node);
  assert.deepEqual(avatar.bones, Object.fromEntries(bones.map(([name, { node }]) => [name, gltf.nodes.indexOf(node)])), where);
  for (const { expressionName, binds } of gltf.userData.vrmExpressionManager?.expressions ?? []) {
    // Ours takes a custom "Surprised" of VRM 0.x as the preset.
    const ours = avatar.expressions[expressionName] ?? avatar.expressions[expressionName.toLowerCase()];
    assert.ok(ours, `${where}: ${expressionName}`);
    const theirs = binds.filter((bind) => bind.primitives).flatMap((bind) => [bind.index, bind.weight]);
    assertNear('morph bind', ours.flat(), theirs, `${where}: ${expressionName}`);
  }
}

function checkClips(gltf, path) {
  for (const share of [0, 0.37, 0.81, 1]) {
    const clips = dump(path, share);
    const joined = clips.length === 1 && gltf.animations.length > 1;
    if (!joined) assert.equal(clips.length, gltf.animations.length, path);
    clips.forEach(({ duration, time, points, morphs }, i) => {
      const mixer = new AnimationMixer(gltf.scene);
      const played = joined ? gltf.animations : [gltf.animations[i]];
      // three.js plays from time 0, and our clip from its first key.
      const start = Math.min(...played.flatMap((clip) => clip.tracks.map((track) => track.times[0])));
      for (const clip of played) {
        assertNear('duration', [duration], [clip.duration - start], path);
        Object.assign(mixer.clipAction(clip), { loop: LoopOnce, clampWhenFinished: true }).play();
      }
      mixer.setTime(start + time);
      gltf.scene.updateMatrixWorld(true);
      gltf.nodes.forEach((node, k) => assertNear('joint', points[k], new Vector3(0.1, 0.2, 0.3).applyMatrix4(node.matrixWorld).toArray(), `${path} clip ${i} node ${k} at ${time}`));
      for (const [node, weights] of morphs) assertNear('morph weight', weights, primitivesOf(gltf, gltf.nodes[node])[0].morphTargetInfluences, path);
      mixer.stopAllAction();
    });
  }
}

for (const path of ['avatars', 'gltf', 'mixamo', 'motions'].flatMap(filesIn)) {
  const gltf = await loadGltf(path, [VRMHumanoidLoaderPlugin, VRMExpressionLoaderPlugin, VRMSpringBoneLoaderPlugin]);
  if (gltf.animations.length) checkClips(gltf, path);
  if (gltf.parser.json.extensions?.VRM) gltf.scene.rotation.y = Math.PI;
  gltf.scene.updateMatrixWorld(true);
  const avatar = dump(path);
  checkMeshes(gltf, avatar, path);
  checkSprings(gltf, avatar, path);
  checkHumanoidAndFace(gltf, avatar, path);
}
console.log('largest differences:', worst);
assert.equal(Object.keys(worst).length, 9, 'every kind of value was compared');
