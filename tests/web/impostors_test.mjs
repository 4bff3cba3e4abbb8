// The web player's impostors against its own meshes, in Chromium. SHEET names a file for the pictures.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MOST_PAGES, NONE, Pages } from '../../players/web/pages.js';
import { marionette, tool } from '../harness/harness.mjs';
import { withBrowser } from './browser.mjs';

function theMostUsedStripsGetPages() {
  const pages = new Pages(300, (strip) => 1 + strip % 3);
  const run = (from, to, usersOf) => {
    for (let frame = 0; frame < 20; frame++) {
      for (let strip = from; strip < to; strip++) for (let i = 0; i < usersOf(strip); i++) pages.demand(strip);
      pages.assign();
      pages.firstPages.forEach((first, strip) => assert.deepEqual(
        pages.owners.flatMap((owner, page) => (owner === strip ? [page - first] : [])), first === NONE ? [] : [0, 1, 2].slice(0, 1 + strip % 3)));
    }
  };
  run(0, 3, () => 9);
  assert.deepEqual([...pages.firstPages.subarray(0, 3)], [0, NONE, NONE], 'a longer strip needs more users');
  run(0, 150, () => 30);
  run(150, 300, (strip) => (strip >= 280 ? 900 : 30));
  assert.ok(pages.owners.length <= MOST_PAGES && pages.firstPages.subarray(280).every((first) => first !== NONE));
}

theMostUsedStripsGetPages();
tool('cli_sample', '.');
marionette('bake', 'avatar.vrm', 'walk.bvh', '-o', 'bones', '--web', '--three', join(process.env.MARIONETTE_SOURCE, 'node_modules', 'three'));
tool('bake_tentacles', 'vat', 'vat');

await withBrowser(async (page) => {
  await page.open('/source/tests/web/stage.html');
  const call = (name, folder) => page.run(async (word, path) => (await import('./impostors_page.mjs'))[word](path), name, `/scratch/${folder}`);
  const [looks, change] = [[await call('looks', 'bones'), await call('looks', 'vat')], await call('change', 'bones')];
  console.log(JSON.stringify({ looks, change }));
  if (process.env.SHEET) writeFileSync(process.env.SHEET, await call('pictures'), 'base64');
  assert.deepEqual(page.complaints, []);
  for (const { triangles, later, shade, lights } of looks) {
    assert.ok(triangles[1] === 48 && triangles[0] > 20 * triangles[1]);
    for (const { cards, apart, allowed } of lights) assert.ok(cards === 24 && apart < allowed, 'cards look like meshes under each light');
    assert.ok(later > 1.2 * lights[0].apart && shade > 1.2 * lights[2].apart, 'and less so at another moment, or with no shadow on them');
  }
  assert.ok(change.frames >= 5 && change.largestStep < 0.35, 'a mesh gives way to its card little by little');
  assert.deepEqual(change.left, [23, 22], 'a cross-fade and a partial presence need the mesh');
  assert.equal(change.restored, 0);
});
