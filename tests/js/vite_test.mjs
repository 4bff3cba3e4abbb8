// The guide's page as a Vite project with no configuration, built and in development, in Chromium.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build, createServer } from 'vite';
import { marionette, tool } from '../harness/harness.mjs';
import { withBrowser } from '../web/browser.mjs';
import { install } from './installed.mjs';

install();
tool('cli_sample', '.');
marionette('retarget', 'avatar.vrm', 'walk.bvh', '-o', 'wanted.glb');
const wanted = createHash('sha256').update(readFileSync('wanted.glb')).digest('hex');

const guide = readFileSync('node_modules/marionette-motion/README.md', 'utf8');
const [, markup] = guide.match(/```html\n(.*?)```/s);
writeFileSync('index.html', `<!doctype html>${markup}<script type="module">import * as api from 'marionette-motion'; globalThis.api = api;</script>`);

/** Chooses files as a visitor would, and returns the digest of what the page then offers. */
async function upload(page, avatar) {
  const { root } = await page.ask('DOM.getDocument');
  const { nodeId } = await page.ask('DOM.querySelector', { nodeId: root.nodeId, selector: 'input' });
  await page.run(() => document.querySelector('a').replaceChildren());
  await page.ask('DOM.setFileInputFiles', { nodeId, files: [resolve(avatar)] });
  return page.run(async () => {
    const link = document.querySelector('a');
    while (!link.textContent) await new Promise((done) => setTimeout(done, 20));
    if (link.textContent !== 'Download') return link.textContent;
    const digest = await crypto.subtle.digest('SHA-256', await (await fetch(link.href)).arrayBuffer());
    return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
  });
}

async function check(page, address) {
  await page.open(address);
  assert.match(await upload(page, 'cut.vrm'), /^cut\.vrm: /);
  assert.equal(await page.run(async () => {
    const stop = new AbortController();
    const motion = await (await fetch('walk.bvh')).blob();
    const avatar = await (await fetch('avatar.vrm')).blob();
    return globalThis.api.bake({ avatar, motions: [motion], signal: stop.signal, onProgress: () => stop.abort() }).catch(({ code }) => code);
  }), 'cancelled');
  assert.equal(await upload(page, 'avatar.vrm'), wanted);
  assert.deepEqual(page.complaints.filter((text) => !text.startsWith('[vite] conn')), []);
}

tool('cli_sample', 'public');
writeFileSync('cut.vrm', readFileSync('avatar.vrm').subarray(0, 5000));
await build({ base: './', logLevel: 'error' }); // the test's server has the site in a folder
const server = await createServer({ logLevel: 'error', server: { host: '127.0.0.1', port: 0 } });
try {
  await server.listen();
  await withBrowser(async (page) => {
    await check(page, '/scratch/dist/index.html');
    await check(page, server.resolvedUrls.local[0]);

    // With no bundler, and under the policy that the guide gives.
    const policy = guide.match(/`(script-src [^`]+)`/)[1];
    for (const [name, content] of Object.entries({ allowed: policy, refused: "script-src 'self' 'wasm-unsafe-eval'" })) {
      writeFileSync(`${name}.html`, `<meta http-equiv="Content-Security-Policy" content="${content}"><script type="module" src="plain.js"></script>`);
    }
    writeFileSync('plain.js', `import { inspect } from './node_modules/marionette-motion/browser.js';
      globalThis.outcome = fetch('avatar.vrm').then((got) => got.blob()).then((file) => inspect(file)).then(() => 'done', ({ code }) => code);`);
    await page.open('/scratch/allowed.html');
    assert.equal(await page.run(() => globalThis.outcome), 'done');
    await page.open('/scratch/refused.html');
    assert.equal(await page.run(() => globalThis.outcome), 'crashed');
  });
} finally {
  await server.close();
}
