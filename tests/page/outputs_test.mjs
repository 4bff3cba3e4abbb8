// Recipes, bakes, packages and pictures, from the built-in sample.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { marionette } from '../harness/harness.mjs';
import { assertSameBytes, exportFor, takeWork, unzip } from './files.mjs';
import { centreOf, withStudio } from './studio.mjs';

const pngSize = (path) => [16, 20].map((offset) => readFileSync(path).readUInt32BE(offset));

/** Changes an option for one clip, an expression and the bone map, and keeps only that clip. */
async function edit(user) {
  const { files: { clips: [{ name }] } } = await user.state();
  await user.click('More for motions');
  await user.click('Tick only the selected clip');
  await user.click('Settings');
  await user.click(`Only ${name}`);
  await user.click('Clip');
  await user.click('Mirror');
  await user.click('All clips');
  await user.click('Face');
  await user.click('Happy');
  await user.click('Rig');
  await user.click('Legs');
  await user.select('Left toes', '-1');
  await user.settle();
}

async function recipeGivesTheCommandTheSameBytes(user, work) {
  const text = readFileSync(work.recipe, 'utf8');
  for (const word of ['mirror', 'happy', 'bone-map']) assert.ok(text.includes(word), word);
  marionette('retarget', '--recipe', work.recipe, '-o', 'native.vrma');
  await user.click('Export');
  await user.click('Other formats');
  assertSameBytes(await exportFor(user, 'VRMA, for any VRM avatar', 'VRMA'), 'native.vrma');
  marionette('package', '--recipe', work.recipe, '-o', 'native.mpack');
  assertSameBytes(await exportFor(user, 'Runtime', 'MPACK'), 'native.mpack');
}

async function recipeBringsTheWorkBack(user, work) {
  await user.click('Forget everything…');
  await user.opening(() => user.click('Forget everything'));
  await user.click('Menu');
  await user.choose('Open a recipe…', work.zip);
  await user.click('Export');
  await user.click('Other formats');
  assertSameBytes(await exportFor(user, 'VRMA, for any VRM avatar', 'VRMA'), 'native.vrma');
}

async function bakeIsAZipOfTheCommandsFolder(user, work) {
  await user.run(() => document.querySelector('.tiles [value=crowd]').click());
  await user.click('More settings');
  await user.type('Texture size (px)', '64');
  await user.mouse('mouseMoved', ...await centreOf(user, '.export .help-line'));
  assert.match(await user.textOf('.export .help-line'), /textures/, 'the help stays when it lies under the pointer');
  const names = unzip(await user.download(() => user.click('Export as ZIP')), 'bake');
  marionette('bake', '--recipe', work.recipe, '--texture-size', 64, '-o', 'native-bake');
  const wanted = readdirSync('native-bake', { recursive: true }).filter((name) => statSync(join('native-bake', name)).isFile()).sort();
  assert.deepEqual(names.map((name) => basename(name)), wanted.map((name) => basename(name)));
  names.forEach((name, index) => assertSameBytes(join('bake', name), join('native-bake', wanted[index])));
}

async function picturesHaveTheSizeAskedFor(user) {
  await user.click('Pictures');
  await user.type('Size W', '48');
  await user.type('Size H', '64');
  await user.type('Samples', '1');
  assert.deepEqual(pngSize(await exportFor(user, 'Still picture (PNG)', 'PNG')), [48, 64]);

  await user.click('Animation (WebP)');
  await user.type('Frames a second', '3');
  assert.match(readFileSync(await user.download(() => user.click('Export as WebP')), 'latin1'), /^RIFF[^]{4}WEBP[^]*ANIM[^]*ANMF[^]*ANMF/);

  await user.click('Sprite sheet (PNG)');
  await user.type('Frames in a sheet', '6');
  await user.type('Columns', '3');
  const names = unzip(await user.download(() => user.click('Export as PNG')), 'sheet');
  assert.deepEqual(pngSize(join('sheet', names.find((name) => name.endsWith('.png')))), [3 * 48, 2 * 64]);
  assert.ok(names.some((name) => name.endsWith('.sheet.json')));
}

await withStudio(async (user) => {
  await edit(user);
  const work = await takeWork(user, 'work');
  await recipeGivesTheCommandTheSameBytes(user, work);
  await recipeBringsTheWorkBack(user, work);
  await bakeIsAZipOfTheCommandsFolder(user, work);
  await picturesHaveTheSizeAskedFor(user);
});
