// What every build that bundles the players shares: their two generated modules.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';

/** What a page may have to download for the runtime, gzipped. */
const MOST_RUNTIME_BYTES = 150_000;

const shaders = fileURLToPath(new URL('../../shaders', import.meta.url));

/** players/web/decoders.js, as `bake --web` writes it. */
function decodersModule() {
  return readdirSync(shaders).sort().filter((name) => /^(decode_(?!geometry).*|mtoon|pbr)\.glsl$/.test(name))
    .map((name) => `export const ${name.replace(/^decode_|\.glsl$/g, '')} = ${JSON.stringify(readFileSync(join(shaders, name), 'utf8'))};\n`).join('');
}

/**
 * players/web/live/binary.js. It is gzipped before base64, after which a server could not do as well.
 * @param {string} build the WebAssembly build's folder
 */
export function binaryModule(build) {
  const text = `export const wasm = '${gzipSync(readFileSync(join(build, 'apps/js/live.wasm')), { level: 9 }).toString('base64')}';\n`;
  const { length } = gzipSync(text);
  if (length > MOST_RUNTIME_BYTES) throw new Error(`The runtime is ${length} bytes gzipped, and may be at most ${MOST_RUNTIME_BYTES}.`);
  return text;
}

/**
 * @param {string} [build] With the WebAssembly build's folder, the runtime goes into the bundle. Without, it stays ./binary.js.
 * @returns {import('esbuild').Plugin}
 */
export function playerModules(build) {
  return {
    name: 'player modules',
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^marionette-motion\/three$/ }, () => ({ path: fileURLToPath(new URL('src/three.js', import.meta.url)) }));
      onResolve({ filter: /^\.\/decoders\.js$/ }, ({ path }) => ({ path, namespace: 'player' }));
      onResolve({ filter: /^\.\/binary\.js$/ }, ({ path }) => (build ? { path, namespace: 'player' } : { path, external: true }));
      onLoad({ filter: /./, namespace: 'player' }, ({ path }) => ({ contents: build && path === './binary.js' ? binaryModule(build) : decodersModule() }));
    },
  };
}
