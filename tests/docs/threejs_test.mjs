// The guide to three.js, from an empty folder to pages that draw a moving avatar in Chromium.
import assert from 'node:assert/strict';
import { join, resolve } from 'node:path';
import { createServer } from 'vite';
import { packedFile } from '../js/installed.mjs';
import { withBrowser } from '../web/browser.mjs';
import { blocksOf, ROOT } from './markdown.mjs';
import { follow } from './reader.mjs';

const GUIDE = 'docs/guides/threejs.md';

/** Far more than a page needs. Its only use is that a page which never moves fails with a reason. */
const MOST_FRAMES = 5000;

/** Vite reports its connection, and three-vrm that it has made an object for the gaze. */
const HARMLESS = /^(\[vite\] conn|createVRMAnimationClip: VRMLookAtQuaternionProxy is not found)/;

const env = { npm_config_offline: 'true', npm_config_cache: resolve('npm-cache'), npm_config_ignore_scripts: 'true', npm_config_audit: 'false' };

/** The checkout's own copies of the packages stand in for the registry. */
const withLocalPackages = (line) => line.replace(/ (three|vite|@pixiv\/\S+)(?= |$)/g, (_, name) => ` '${join(ROOT, 'node_modules', name)}'`);

/** Runs in the page. Resolves to whether it drew three different pictures with many colours. */
async function moves(mostFrames) {
  const pen = new OffscreenCanvas(64, 64).getContext('2d', { willReadFrequently: true });
  const pictures = new Set();
  for (let frame = 0; frame < mostFrames && pictures.size < 3; frame++) {
    await new Promise((done) => requestAnimationFrame(done));
    for (const canvas of document.querySelectorAll('canvas')) pen.drawImage(canvas, 0, 0, 64, 64);
    const pixels = new Uint32Array(pen.getImageData(0, 0, 64, 64).data.buffer);
    if (new Set(pixels).size > 50) pictures.add(pixels.join());
  }
  return pictures.size === 3;
}

const bring = [packedFile()];
await withBrowser(async (page) => {
  let shown = 0;
  async function show(root) {
    const server = await createServer({ root, logLevel: 'error', server: { host: '127.0.0.1', port: 0 } });
    try {
      await server.listen();
      await page.open(server.resolvedUrls.local[0]);
      await page.run(`async () => { await import('/main.js'); }`);
      assert.ok(await page.run(moves, MOST_FRAMES), `example ${shown + 1} shows nothing that moves`);
      await page.run(() => document.querySelector('canvas').click());
      await page.open('about:blank');
    } finally {
      await server.close();
    }
    shown++;
  }

  await page.ask('Emulation.setDeviceMetricsOverride', { width: 160, height: 120, deviceScaleFactor: 1, mobile: false });
  await follow(GUIDE, {
    bring,
    env,
    adapt: (line, folder) => (line === 'npx vite' ? show(folder) : line.startsWith('npm install') ? withLocalPackages(line) : line),
    saved: (folder) => shown > 0 && show(folder),
  });
  assert.equal(shown, blocksOf(GUIDE).filter(({ lead }) => lead.endsWith('`main.js`:')).length);
  assert.deepEqual(page.complaints.filter((text) => !HARMLESS.test(text)), []);
});
