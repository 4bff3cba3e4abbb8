// Script time a frame in Chromium: the web player against three-vrm. A benchmark, not a test.
//   node tests/web/script_time.mjs AVATAR.vrm MOTION [COUNT]
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { marionette } from '../harness/harness.mjs';
import { withBrowser } from './browser.mjs';

const [avatar, motion] = process.argv.slice(2, 4).map((path) => resolve(path));
const count = Number(process.argv[4] ?? 100);
const source = process.env.MARIONETTE_SOURCE ??= fileURLToPath(new URL('../..', import.meta.url));
process.env.MARIONETTE ??= join(source, 'build', 'marionette');

/** The page's processor time for a frame, in the best of several runs. */
async function measure(page, player) {
  const frames = 20;
  const call = (...words) => page.run(async (name, ...values) => (await import('./script_time_page.mjs'))[name](...values), ...words);
  await call('begin', player, count);
  let best = Infinity;
  for (let run = 0; run < 5; run++) {
    const start = await page.threadSeconds();
    await call('play', frames);
    best = Math.min(best, (await page.threadSeconds() - start) / frames);
  }
  console.log(`${player}: ${(1000 * best).toFixed(2)} ms and ${await call('play', 1)} draw calls a frame`);
  return best;
}

const scratch = mkdtempSync(join(tmpdir(), 'marionette-'));
try {
  process.chdir(scratch);
  copyFileSync(avatar, 'avatar.vrm');
  marionette('retarget', avatar, motion, '--root-motion', 'in-place', '-o', 'motion.vrma');
  marionette('bake', avatar, motion, '--web', '--three', join(source, 'node_modules', 'three'), '-o', 'bones');
  const [ours, theirs] = await withBrowser(async (page) => {
    await page.open('/source/tests/web/stage.html');
    return [await measure(page, 'Marionette'), await measure(page, 'three-vrm')];
  });
  console.log(`With ${count} avatars, three-vrm takes ${(theirs / ours).toFixed(0)} times as long.`);
} finally {
  rmSync(scratch, { recursive: true });
}
