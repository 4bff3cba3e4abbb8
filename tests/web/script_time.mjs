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

const scratch = mkdtempSync(join(tmpdir(), 'marionette-'));
try {
  process.chdir(scratch);
  copyFileSync(avatar, 'avatar.vrm');
  marionette('retarget', avatar, motion, '--root-motion', 'in-place', '-o', 'motion.vrma');
  marionette('bake', avatar, motion, '--web', '--three', join(source, 'node_modules', 'three'), '-o', 'bones');
  const [ours, theirs] = await withBrowser(async (page) => {
    await page.open('/source/tests/web/stage.html');
    return page.run(async (size) => (await import('./script_time_page.mjs')).measure(size), count);
  });
  console.log(`${count} avatars, ms of script a frame, best of the frames`);
  console.table({ Marionette: ours, 'three-vrm': theirs });
  console.log(`three-vrm takes ${(theirs.total / ours.total).toFixed(0)} times as long`);
} finally {
  rmSync(scratch, { recursive: true });
}
