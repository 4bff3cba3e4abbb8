// examples/web-game as files for a static host, for dist/site/ and for the browser studio.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as esbuild from 'esbuild';
import { playerModules } from './players.js';

/** @param {string} path from the project's root */
const source = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/**
 * `script` is a plain script that defines `marionetteGame`, which the studio runs as it is.
 * `files` are all that a host needs beside hero.mpack and people/.
 * @param {string} build the WebAssembly build's folder
 */
export async function buildGame(build) {
  const { outputFiles: [{ text: script }] } = await esbuild.build({
    entryPoints: [source('examples/web-game/game.js')], plugins: [playerModules(build)],
    bundle: true, minify: true, format: 'iife', globalName: 'marionetteGame', target: 'es2022', write: false,
  });
  const licences = { Marionette: 'LICENSE', 'three.js': 'node_modules/three/LICENSE' };
  const files = {
    'index.html': readFileSync(source('examples/web-game/index.html'), 'utf8'),
    'game.js': `${script}export const { play } = marionetteGame;\n`,
    'NOTICES.txt': [
      ...Object.entries(licences).map(([name, path]) => `${name}\n\n${readFileSync(source(path), 'utf8')}`),
      readFileSync(join(build, 'NOTICES.txt'), 'utf8'), // for the C library within the runtime
    ].join('\n\n'),
  };
  return { script, files };
}
