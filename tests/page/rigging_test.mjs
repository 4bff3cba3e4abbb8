// A bare mesh is rigged, corrected and painted, down to the native command's bytes.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { loadGltf, marionette } from '../harness/harness.mjs';
import { assertSameBytes, exportFor, takeWork, writeBarePuppet } from './files.mjs';
import { centreOf, drag, withStudio } from './studio.mjs';

/** As three.js reads them: the sum of a bone's weights. */
async function weightOf(path, bone) {
  let total = 0;
  (await loadGltf(path)).scene.traverse((mesh) => {
    if (!mesh.isSkinnedMesh) return;
    const { skinIndex, skinWeight } = mesh.geometry.attributes;
    for (let i = 0; i < 4 * skinWeight.count; i++) {
      if (mesh.skeleton.bones[skinIndex.getComponent(i >> 2, i & 3)].name === bone) total += skinWeight.getComponent(i >> 2, i & 3);
    }
  });
  return total;
}

const countsOf = async (user) => (({ jointCount, strokeCount }) => [jointCount, strokeCount])((await user.state()).rigger);

await writeBarePuppet('bare.obj');
await withStudio(async (user) => {
  await user.run(() => document.adoptedStyleSheets[0].replaceSync('.stage canvas { max-width: 240px; max-height: 300px }'));
  await user.drop('bare.obj');
  const { files, rigger, preview } = await user.state();
  assert.ok(rigger.wasBare && preview.frameCount > 1);
  await user.run(() => globalThis.studio.chooseAll(false));
  assert.equal(files.clips[0].name, 'walk');

  await user.click('Rigging');
  await user.settle();
  const knees = () => Promise.all(['left', 'right'].map((side) => centreOf(user, `[data-handle=${side}LowerLeg]`)));
  const [chest, before] = [await centreOf(user, '[data-handle=spine]'), await knees()];
  await drag(user, before[0], [0, -8]);
  assert.deepEqual(await countsOf(user), [2, 0]);
  (await knees()).forEach(([, y], side) => assert.ok(Math.abs(before[side][1] - 8 - y) < 3, `a knee went from ${before[side][1]} to ${y}`));

  await user.click('Brush');
  await user.select('Bone', (await user.state()).rigger.bones.find(({ name }) => name === 'leftFoot').joint);
  assert.ok((await user.state()).view.playing);
  await drag(user, chest, [0, -12], () => user.run(() => globalThis.studio.setView({ playing: false })));
  await user.click('Smooth');
  await drag(user, chest, [0, -6]);
  assert.deepEqual(await countsOf(user), [2, 2]);
  await user.click('Undo');
  await user.settle();
  assert.deepEqual(await countsOf(user), [2, 1]);

  const work = await takeWork(user, 'work');
  const exported = await exportFor(user, 'three.js', 'GLB');
  marionette('retarget', '--recipe', work.recipe, '--target', 'three', '-o', 'native.glb');
  assertSameBytes(exported, 'native.glb');

  const recipe = JSON.parse(readFileSync(work.recipe));
  assert.deepEqual(recipe.options.stroke.map(({ add }) => add), ['leftFoot']);
  const joints = recipe.options.joint.flatMap((joint) => ['--joint', JSON.stringify(joint)]);
  marionette('retarget', work.avatar, 'walk.bvh', ...joints, '--target', 'three', '-o', 'unpainted.glb');
  assert.ok(await weightOf(exported, 'leftFoot') > await weightOf('unpainted.glb', 'leftFoot') + 0.2);
});
