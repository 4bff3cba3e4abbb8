// Puts the page, the engine and the licences into one HTML file.
// Usage: node apps/web/build.mjs WASM_BUILD_FOLDER OUTPUT_FOLDER
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { zipSync } from 'fflate';
import { buildGame } from '../js/game.js';

/** Small enough to send by mail or chat. */
const MOST_BYTES = 5_000_000;
const BROWSERS = ['chrome114', 'firefox125', 'safari17'];

const [built, output] = process.argv.slice(2);
if (!output) {
  console.error('Usage: node apps/web/build.mjs WASM_BUILD_FOLDER OUTPUT_FOLDER');
  process.exit(2);
}

/** @param {string} path from this folder */
const source = (path) => fileURLToPath(new URL(path, import.meta.url));

const licence = readFileSync(source('../../LICENSE'));

/** @param {string} entry */
async function bundle(entry) {
  const { outputFiles } = await build({
    entryPoints: [source(entry)],
    alias: { 'marionette-engine': resolve(built, 'apps/web/engine.mjs') },
    define: { 'import.meta.url': '""' },
    loader: { '.svg': 'dataurl' },
    bundle: true,
    minify: true,
    charset: 'utf8',
    target: BROWSERS,
    write: false,
  });
  return outputFiles[0].text;
}

/** Its dates are fixed, so that a build can be repeated. */
function zippedUnityPackage() {
  const folder = source('../../players/unity');
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => statSync(join(folder, path)).isFile());
  const files = Object.fromEntries(paths.sort().map((path) => [path, readFileSync(join(folder, path))]));
  return zipSync({ 'marionette-unity': { ...files, LICENSE: licence } }, { mtime: new Date(2020, 0, 1) });
}

/** @param {string | Uint8Array} bytes */
const packed = (bytes) => gzipSync(bytes, { level: 9 }).toString('base64');

/** @param {string} text */
const hashSource = (text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

const [script, worker, style] = await Promise.all(['main.js', 'engine/worker.js', 'style/page.css'].map(bundle));
const game = await buildGame(built);
const gameFiles = Object.fromEntries(Object.entries(game.files).map(([name, text]) => [name, Buffer.from(text)]));
const notices = [
  `Marionette\n\n${licence}`,
  readFileSync(join(built, 'NOTICES.txt'), 'utf8'),
  `fflate\n\n${readFileSync(source('../../node_modules/fflate/LICENSE'), 'utf8')}`,
  `three.js\n\n${readFileSync(source('../../node_modules/three/LICENSE'), 'utf8')}`,
].join('\n\n');

/** @type {Record<string, string>} */
const parts = {
  // Only what is in the file may run, and nothing may be asked of any server.
  policy: [
    "default-src 'none'", `script-src ${hashSource(script)} ${hashSource(game.script)} 'wasm-unsafe-eval'`, `style-src ${hashSource(style)}`,
    'worker-src blob:', 'img-src data:', "base-uri 'none'", "form-action 'none'",
  ].join('; '),
  icon: `data:image/svg+xml;base64,${readFileSync(source('../studio/marionette-studio.svg'), 'base64')}`,
  notices: notices.replaceAll('&', '&amp;').replaceAll('<', '&lt;'),
  engine: packed(readFileSync(join(built, 'apps/web/engine.wasm'))),
  worker: packed(worker),
  unityPackage: packed(zippedUnityPackage()),
  game: packed(zipSync(gameFiles, { level: 0, mtime: new Date(2020, 0, 1) })),
  script,
  style,
};
const page = Buffer.from(readFileSync(source('index.html'), 'utf8').replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]));
if (page.length > MOST_BYTES) {
  console.error(`The browser studio is ${page.length} bytes, and may be at most ${MOST_BYTES}.`);
  process.exit(1);
}

mkdirSync(join(output, 'site'), { recursive: true });
writeFileSync(join(output, 'marionette-studio.html'), page);
writeFileSync(join(output, 'site/index.html'), page);
console.log(`${join(output, 'marionette-studio.html')}: ${(page.length / 1e6).toFixed(2)} MB`);
