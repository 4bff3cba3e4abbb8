// Compressed bakes in Chromium: the player unpacks the very numbers and pixels that the library does.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { tool } from '../harness/harness.mjs';
import { withBrowser } from './browser.mjs';
import { assertLooksNative } from './compare.mjs';

const source = process.env.MARIONETTE_SOURCE;
process.env.THREE = join(source, 'node_modules', 'three');
tool('bake_tentacles', 'bones', 'compress', 'web');
tool('bake_tentacles', 'vat', 'compress', 'vat');
tool('bake_tentacles', 'plain-vat', 'vat');
const stems = ['frames', 'pictures'];
for (const stem of stems) {
  cpSync('vat', stem, { recursive: true });
  truncateSync(`${stem}/${stem}.packed`, statSync(`vat/${stem}.packed`).size - 1);
}
assert.equal(JSON.parse(readFileSync('vat/manifest.json')).version, 2, 'so that older players refuse it');

/** For each array of the two bakes, the most by which a number differs. */
const compare = (page, ...folders) => page.run(async (urls) => {
  const { loadBake } = await import('marionette');
  const [a, b] = (await Promise.all(urls.map((url) => loadBake(url)))).map(({ index, attributes, textures }) => ({
    index: index.array,
    ...Object.fromEntries(Object.entries(attributes).map(([name, { array }]) => [name, array])),
    ...Object.fromEntries(Object.entries(textures).map(([name, { image }]) => [name, image.data])),
    mari_frames: new Float32Array(textures.mari_frames.image.data.buffer),
  }));
  // An alpha that no material shows is not stored.
  b.mari_layers = b.mari_layers.map((value, i) => (i % 4 === 3 && a.mari_layers[i] === 255 ? 255 : value));
  return Object.fromEntries(Object.keys(a).map((name) => (
    [name, a[name].reduce((worst, value, i) => Math.max(worst, Math.abs(value - b[name][i])), 0)])));
}, folders);

await withBrowser(async (page) => {
  await page.open('/source/tests/web/stage.html');
  const rounding = { vertex_uvs: 2 ** -15, mari_position: 2 ** -14, mari_normal: 2 ** -8, mari_frames: 2 ** -13 };
  for (const pair of [['/scratch/vat', '/scratch/plain-vat'], ['/source/tests/kept/v2/bones', '/source/tests/kept/v1/bones']]) {
    for (const [name, worst] of Object.entries(await compare(page, ...pair))) assert.ok(worst <= (rounding[name] ?? 0), `${name}: ${worst}`);
  }
  for (const folder of ['bones', 'vat']) await assertLooksNative(page, folder);
  for (const stem of stems) {
    const message = await page.run(async (url) => (await import('marionette')).loadBake(url).catch((error) => error.message), `/scratch/${stem}`);
    assert.match(message, new RegExp(`${stem}/${stem}.packed is cut short`));
  }
});
