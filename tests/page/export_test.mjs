// An artist's first visit, from a VRoid avatar and Mixamo clips to the native command's bytes.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { corpus, marionette } from '../harness/harness.mjs';
import { assertSameBytes, exportFor, unzip } from './files.mjs';
import { withStudio } from './studio.mjs';

const inputs = ['avatars/vroid_mesh.vrm', 'mixamo/walk.fbx', 'mixamo/run.fbx'].map(corpus);

await withStudio(async (user) => {
  assert.ok((await user.state()).files.avatar.isSample);
  assert.equal(await user.run(() => [...document.querySelectorAll('.setting')].filter((row) => row.checkVisibility()).length), 0);
  assert.match(await user.textOf('.privacy'), /Your files stay on this computer/);

  await user.drop(...inputs);
  const { files, preview } = await user.state();
  assert.deepEqual([files.avatar.file, ...files.clips.map(({ name }) => name)], ['vroid_mesh.vrm', 'walk', 'run']);
  assert.match(await user.textOf('.clips'), /walk[^]*run/);
  assert.ok(await user.run(() => document.querySelector('.lane.left .contact.foot') && document.querySelector('.worst.before') !== null));

  const lastFrame = preview.frameCount - 1;
  const [from, to] = [await user.pointOf('Timeline', 0.01), await user.pointOf('Timeline', 12 / lastFrame)];
  await user.mouse('mousePressed', ...from);
  await user.mouse('mouseMoved', ...to);
  await user.mouse('mouseReleased', ...to);
  await user.until((text) => document.querySelector('.clock').textContent === text, `12 / ${lastFrame}`);

  await user.click('Settings');
  await user.type('Arm spread (°)', '8');
  await user.settle();

  await user.start();
  assert.deepEqual((await user.state()).files, files);
  assert.equal(await user.run(() => globalThis.control('Arm spread (°)').value), '8');

  for (const [destination, target, format] of [['three.js', 'three', 'GLB'], ['Unity', 'unity', 'FBX']]) {
    const native = `native.${format.toLowerCase()}`;
    marionette('retarget', ...inputs, '--arm-spread', 8, '--target', target, '-o', native);
    assertSameBytes(await exportFor(user, destination, format), native);
  }
  assert.match(await user.textOf('.export footer'), /\.fbx .* is in your downloads/);

  unzip(await user.download(() => user.click('Get the Unity package')), 'player');
  assertSameBytes('player/marionette-unity/package.json', join(process.env.MARIONETTE_SOURCE, 'players/unity/package.json'));
});
