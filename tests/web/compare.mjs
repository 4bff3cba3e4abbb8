import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { tool } from '../harness/harness.mjs';

/**
 * Draws one scene with the web player and with the native renderer. The measures are over the pixels
 * that show a character in either picture. Two rasterisers disagree on about one in a hundred of
 * those, along edges and outlines thinner than a pixel.
 */
export async function assertLooksNative(page, folder) {
  tool('web_scene', 'draw', folder, `${folder}.native.rgba`);
  const native = readFileSync(`${folder}.native.rgba`);
  const web = Buffer.from(await page.run(async (url) => (await import('./stage.mjs')).drawScene(url), `/scratch/${folder}`), 'base64');
  writeFileSync(`${folder}.web.rgba`, web);
  assert.deepEqual(page.complaints, []);
  const apart = (a, i, b, k) => Math.max(...[0, 1, 2].map((channel) => Math.abs(a[i + channel] - b[k + channel])));
  const differences = [];
  for (let i = 0; i < native.length; i += 4) {
    if (apart(native, i, native, 0) > 2 || apart(web, i, native, 0) > 2) differences.push(apart(native, i, web, i));
  }
  const mean = differences.reduce((sum, each) => sum + each) / differences.length;
  const wrong = differences.filter((each) => each > 24).length / differences.length;
  console.log(`${folder}: ${differences.length} pixels, off by ${mean.toFixed(2)} of 255; ${(100 * wrong).toFixed(2)}% by over 24`);
  assert.ok(differences.length > 5000 && mean < 2.5 && wrong < 0.02);
}
