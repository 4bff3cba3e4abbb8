// Block textures in Chromium: the player fetches only the format that the device has, and draws it.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { tool } from '../harness/harness.mjs';
import { withBrowser } from './browser.mjs';
import { assertLooksNative } from './compare.mjs';

const NO_BC3 = '-GL_EXT_texture_compression_s3tc -GL_EXT_texture_compression_s3tc_srgb';

process.env.THREE = join(process.env.MARIONETTE_SOURCE, 'node_modules', 'three');
tool('bake_tentacles', 'bones', 'blocks', 'web');
assert.equal(JSON.parse(readFileSync('bones/manifest.json')).version, 2);
cpSync('bones', 'short', { recursive: true });
writeFileSync('short/layers.bc3', deflateSync(Buffer.alloc(16)));
cpSync('bones', 'lacking', { recursive: true });
rmSync('lacking/layers.bc3');

/** Opens the page on a device that lacks the extensions whose names match. */
async function openWithout(page, pattern) {
  await page.open('/source/tests/web/stage.html');
  await page.run((hidden) => {
    const { getSupportedExtensions } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.getSupportedExtensions = function listed() {
      return getSupportedExtensions.call(this).filter((name) => !name.match(hidden));
    };
  }, pattern);
}

const fetchedLayers = (page) => page.run(() => performance.getEntriesByType('resource')
  .map(({ name }) => name.split('/').pop()).filter((name) => name.startsWith('layer')).sort());

await withBrowser(async (page) => {
  const plain = [0, 1, 2, 3].map((layer) => `layer.${layer}.png`);
  for (const [hidden, files] of [['s3tc|etc', plain], ['s3tc', ['layers.etc2']], ['^$', ['layers.bc3']]]) {
    await openWithout(page, hidden);
    process.env.MESA_EXTENSION_OVERRIDE = files[0] === 'layers.etc2' ? NO_BC3 : ''; // for the native renderer
    await assertLooksNative(page, 'bones');
    assert.deepEqual(await fetchedLayers(page), files);
  }
  for (const [folder, fault] of [['short', /layers.bc3: it is cut short/], ['lacking', /layers.bc3: .*404/]]) {
    assert.match(await page.run(async (url) => (await import('marionette')).loadBake(url).catch((error) => error.message), `/scratch/${folder}`), fault);
  }
});
