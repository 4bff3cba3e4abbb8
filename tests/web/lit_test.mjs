// A crowd's member, a live character and three-vrm under the same lights, in Chromium.
// AVATAR names a VRM to take in place of the sample, and SHEET a file for the pictures.
import assert from 'node:assert/strict';
import { copyFileSync, writeFileSync } from 'node:fs';
import { marionette, tool } from '../harness/harness.mjs';
import { install } from '../js/installed.mjs';
import { withBrowser } from './browser.mjs';

install();
tool('cli_sample', '.');
if (process.env.AVATAR) copyFileSync(process.env.AVATAR, 'avatar.vrm');
marionette('package', 'avatar.vrm', 'walk.bvh', '-o', 'walker.mpack');
marionette('bake', 'avatar.vrm', 'walk.bvh', '-o', 'walker');
tool('bake_tentacles', 'vat', 'vat');
tool('bake_tentacles', 'stretched', 'stretched');

await withBrowser(async (page) => {
  await page.open('/source/tests/live/stage.html');
  const call = async (name) => {
    const result = await page.run(async (word) => (await import('/source/tests/web/lit_page.mjs'))[word](), name);
    if (name !== 'sheet') console.log(name, JSON.stringify(result));
    return result;
  };
  const [looks, own, swap, rays, restored] = [await call('compareLooks'), await call('ownLight'), await call('swap'), await call('rays'), await call('loseContext')];
  if (process.env.SHEET) writeFileSync(process.env.SHEET, await call('sheet'), 'base64');
  assert.deepEqual(page.complaints, []);

  // What differs is mostly thin stripes, since a bake stops short of a narrow picture's last mipmaps.
  for (const [light, { live, vrm, shadowed }] of Object.entries(looks)) {
    for (const { pixels, mean, wrong } of [live, vrm]) assert.ok(pixels > 1500 && mean < 3 && wrong < 0.025, `under the ${light}`);
    assert.ok(shadowed > 100, `under the ${light} it casts a shadow`);
  }
  assert.ok(own.kept === 0 && own.night > 30 && own.switchedOff > 30, 'only a scene with lights darkens a crowd');
  assert.ok(swap.worstFrame < 1.25 * swap.usualFrame && swap.holes === 0, 'no frame of a swap changes much more than one of the walk');
  assert.ok(swap.taken.mean < swap.usualFrame && swap.drift < 0.002 && swap.late < 0.002 && swap.left === 0 && swap.steps[0] === swap.steps[1]);
  for (const { covered, disputed } of rays) assert.ok(covered > 50 && disputed < 0.08 * covered, 'rays hit what is drawn');
  assert.ok(restored.pixels > 1500 && restored.mean === 0);
});
