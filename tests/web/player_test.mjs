// The web player in Chromium, against the native renderer.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { marionette, tool } from '../harness/harness.mjs';
import { withBrowser } from './browser.mjs';
import { assertLooksNative } from './compare.mjs';

process.env.THREE = join(process.env.MARIONETTE_SOURCE, 'node_modules', 'three');
const bakes = { bones: 'dual', vat: 'vat', stretched: 'stretched' };
for (const [folder, word] of Object.entries(bakes)) tool('bake_tentacles', folder, word, 'web');
for (const folder of ['newer', 'cut']) cpSync('vat', folder, { recursive: true });
writeFileSync('newer/manifest.json', readFileSync('vat/manifest.json', 'utf8').replace('"version": 1', '"version": 3'));
const markup = '</p><img src="x"><script>document.title = "run"</script>';
const named = JSON.parse(readFileSync('bones/manifest.json', 'utf8'));
cpSync('bones', 'named', { recursive: true });
named.credit = named.clips[0].name = named.expressions[0].name = markup;
writeFileSync('named/manifest.json', JSON.stringify(named));
truncateSync('cut/vertices.0.bin', 800);

/** A double-sided triangle that faces away from the camera, with a normal map that leans one way. */
function bakeBackFace(folder) {
  const floats = new Float32Array([0, 0, 0, 0, 1, 0, 0.7, 0, 0, /* UVs */ 0, 1, 0, 0, 1, 1]);
  const leaning = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGO41XALAARsAjUQ4/RCAAAAAElFTkSuQmCC';
  writeFileSync('back.bin', floats);
  writeFileSync('back.gltf', JSON.stringify({
    asset: { version: '2.0' },
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
    materials: [{ doubleSided: true, normalTexture: { index: 0 }, pbrMetallicRoughness: { metallicFactor: 0 } }],
    textures: [{ source: 0 }],
    images: [{ uri: `data:image/png;base64,${leaning}` }],
    accessors: ['VEC3', 'VEC2'].map((type, i) => ({ bufferView: 0, byteOffset: 36 * i, componentType: 5126, count: 3, type })),
    bufferViews: [{ buffer: 0, byteLength: floats.byteLength }],
    buffers: [{ uri: 'back.bin', byteLength: floats.byteLength }],
  }));
  marionette('bake', 'back.gltf', '-o', folder);
  return folder;
}

async function drawsDoNotGrowWithTheCrowd(page) {
  const [few, many] = await page.run(async () => {
    const { countWork } = await import('./stage.mjs');
    return [await countWork('/scratch/vat', 40), await countWork('/scratch/vat', 400)];
  });
  assert.equal(few.calls, many.calls);
  assert.equal(many.byLevel.reduce((sum, count) => sum + count), 200, 'those behind the camera are left out');
  assert.ok(many.byLevel.length > 2 && many.byLevel.every((count) => count > 0), `levels: ${many.byLevel}`);
}

async function posesChangeNoPicture(page) {
  const found = await page.run(async () => (await import('./stage.mjs')).comparePoses('/scratch/bones'));
  console.log('poses', found);
  assert.ok(found.levels[0] === 0 && found.levels[1] > 0 && found.covered > 2000 && found.differing < 0.005 * found.covered);
}

async function shadowsUseCoarserLevels(page) {
  const found = await page.run(async () => (await import('./stage.mjs')).compareShadows('/scratch/bones'));
  console.log('shadows', found);
  assert.equal(found.seen, 0, 'one that is out of view only casts its shadow');
  assert.ok(found.triangles[1] < 0.5 * found.triangles[0] && found.covered > 2000 && found.differing < 0.15 * found.covered);
}

async function mistakesAreExplained(page) {
  const messages = await page.run(async () => (await import('./stage.mjs')).refusals('/scratch/bones'));
  [/wave, arc/, /crowd of 1/, /has happy/, /404/, /version 3/, /800 bytes/]
    .forEach((pattern, i) => assert.match(messages[i], pattern));
}

async function thePageRunsFromItsFolder(page) {
  await page.open('/scratch/named/index.html');
  const { status, shown, outside, texts, images } = await page.run(async () => {
    const text = (id) => document.getElementById(id).textContent;
    const set = (id, value, event) => Object.assign(document.getElementById(id), { value }).dispatchEvent(new Event(event));
    set('count', 0, 'input');
    while (text('status').startsWith('Loading')) await new Promise((done) => { setTimeout(done, 50); });
    set('count', 25, 'input');
    set('clip', 1, 'change');
    set('face', 0, 'change');
    await new Promise(requestAnimationFrame);
    const names = performance.getEntriesByType('resource').map(({ name }) => name);
    return {
      status: text('status'),
      shown: text('shown'),
      outside: names.filter((name) => !name.startsWith(new URL('.', location))),
      texts: [text('credit'), ...['clip', 'face'].map((id) => document.getElementById(id).options[1].textContent)],
      images: document.images.length,
    };
  });
  assert.match(status, /bones .* draws/);
  assert.equal(shown, '10');
  assert.deepEqual(outside, []);
  assert.deepEqual([...texts, images], [markup, markup, markup, 0]);
}

await withBrowser(async (page) => {
  await page.open('/source/tests/web/stage.html');
  for (const folder of [...Object.keys(bakes), bakeBackFace('back')]) await assertLooksNative(page, folder);
  await drawsDoNotGrowWithTheCrowd(page);
  await posesChangeNoPicture(page);
  await shadowsUseCoarserLevels(page);
  await mistakesAreExplained(page);
  await thePageRunsFromItsFolder(page);
  assert.deepEqual(page.complaints, []);
});
