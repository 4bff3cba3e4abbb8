import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { tool } from '../harness/harness.mjs';
import { difference } from './difference.mjs';

/**
 * Draws one scene with the web player and with the native renderer. The measures are over the pixels
 * that show a character in either picture. Two rasterisers disagree on about one in a hundred of
 * those, along edges and outlines thinner than a pixel.
 */
export async function assertLooksNative(page, folder) {
  tool('web_scene', folder, `${folder}.native.rgba`);
  const native = readFileSync(`${folder}.native.rgba`);
  const web = Buffer.from(await page.run(async (url) => (await import('./stage.mjs')).drawScene(url), `/scratch/${folder}`), 'base64');
  writeFileSync(`${folder}.web.rgba`, web);
  assert.deepEqual(page.complaints, []);
  const { pixels, mean, wrong, summary } = difference(native, web, native.subarray(0, 3));
  console.log(`${folder}: ${summary}`);
  assert.ok(pixels > 5000 && mean < 2.5 && wrong < 0.02);
}
