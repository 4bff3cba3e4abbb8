// What the web player accepts, refuses and asks the server for. It needs no browser.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { tool } from '../harness/harness.mjs';

symlinkSync(join(process.env.MARIONETTE_SOURCE, 'node_modules'), 'node_modules');
process.env.THREE = resolve('node_modules/three');
writeFileSync('package.json', '{"type": "module"}');
tool('bake_tentacles', 'bake', 'web');
const { loadBake } = await import(pathToFileURL('bake/player/marionette.js'));

const folder = 'http://127.0.0.1:1/my%20crowd/';
const text = readFileSync('bake/manifest.json', 'utf8');

/** Loads the bake from a mock server that has these files in place of the real ones. */
function loadWith(changed) {
  globalThis.fetch = async ({ href }) => {
    const name = href.slice(folder.length);
    assert.ok(href.startsWith(folder) && /^[a-z]+(\.\d+)?\.(bin|png|json)$/.test(name), href);
    if (typeof changed[name] === 'function') return changed[name]();
    return new Response(changed[name] ?? readFileSync(join('bake', name)));
  };
  return loadBake('http://127.0.0.1:1/my crowd');
}

function loadEdited(edit) {
  const manifest = JSON.parse(text);
  edit(manifest);
  return loadWith({ 'manifest.json': JSON.stringify(manifest) });
}

const saved = `\ufeff${text.replaceAll('\n', '\r\n\r\n\t').replace('"vertexCount": 900', '"vertexCount": 9E2')}`;
assert.deepEqual((await loadWith({ 'manifest.json': saved })).manifest, JSON.parse(text));

// No name in a manifest is ever followed.
await loadEdited((manifest) => Object.assign(manifest, {
  name: '../name', files: ['../outside.bin', '/outside.bin', '%2e%2e/outside.bin', '..\\outside.bin', 'http://127.0.0.1:2/a'],
}));

for (const edit of [
  (manifest) => { manifest.record.size = `${manifest.record.size}\n#error`; },
  (manifest) => { manifest.frames.pages = '../outside'; },
  (manifest) => { manifest.constants.pages = 256; manifest.constants.rows = 2048; },
  (manifest) => { manifest.layerCount = 1e9; },
  (manifest) => { manifest.vatBox.min[0] = 'x'; },
  (manifest) => { manifest.mesh.levels[0].opaque[1] = 1e9; },
  (manifest) => { manifest.mesh.levels = []; },
  (manifest) => { manifest.clips[0].frameCount = 1e6; },
  (manifest) => { manifest.materials[0].driven[0] = 99; },
  (manifest) => { manifest.materials[0].baseColor[0] = 1e300; },
  (manifest) => { manifest.expressions[0].morphs[0].morph = -1; },
]) await assert.rejects(loadEdited(edit), /bake it again/, String(edit));

for (const name of ['positions', 'normals', 'uvs', 'ids', 'influences', 'indices', 'frames.0', 'constants.0']) {
  const spoilt = readFileSync(`bake/${name}.bin`).fill(0xff, 0, 16);
  await assert.rejects(loadWith({ [`${name}.bin`]: spoilt }), new RegExp(`${name.split('.')[0]}.*bake it again`));
}

// Whichever file is missing, unreachable or cut short, the error gives its address.
for (const name of readdirSync('bake').filter((each) => /\.(bin|png|json)$/.test(each))) {
  const whole = readFileSync(join('bake', name));
  const faults = [() => new Response('', { status: 404 }), () => Promise.reject(new TypeError('offline')), whole.subarray(0, whole.length >> 1), whole.subarray(0, 9), ''];
  for (const fault of faults) await assert.rejects(loadWith({ [name]: fault }), ({ message }) => message.startsWith(folder + name), name);
}
await assert.rejects(loadEdited((manifest) => { manifest.version = 99; }), /my%20crowd\/manifest\.json: .*version 99/);
