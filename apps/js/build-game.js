// node apps/js/build-game.js BUILD DIST
// Builds examples/web-game on the sample as DIST/site/game/, with the command that build.js has gathered.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { buildGame } from './game.js';

const [build, dist] = process.argv.slice(2).map((path) => resolve(path));
const [work, site] = [join(build, 'apps/js/game'), join(dist, 'site/game')];
for (const folder of [work, site]) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
}

/** @param {string[]} words */
const marionette = (...words) => execFileSync(process.execPath, [join(build, 'apps/js/package/command.js'), ...words], { cwd: work, stdio: 'pipe' });

marionette('demo', '-o', '.');
const inputs = ['avatar.vrm', ...readdirSync(work).filter((name) => /^(idle|walk|run|jump|wave)\./.test(name)).sort()];
marionette('package', ...inputs, '--auto-machine', '--compress', '-o', join(site, 'hero.mpack'));
marionette('bake', ...inputs, '--compress', '-o', join(site, 'people'));
for (const [name, text] of Object.entries((await buildGame(build)).files)) writeFileSync(join(site, name), text);
