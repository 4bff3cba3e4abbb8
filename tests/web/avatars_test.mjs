// Real avatars, from `bake --web` to Chromium, against the native renderer.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { corpus, marionette } from '../harness/harness.mjs';
import { withBrowser } from './browser.mjs';
import { assertLooksNative } from './compare.mjs';

const motions = ['walk', 'clap'].map((name) => corpus(`mixamo/${name}.fbx`));
symlinkSync(join(process.env.MARIONETTE_SOURCE, 'node_modules'), 'node_modules');
marionette('bake', corpus('avatars/vroid_mesh.vrm'), ...motions, '--raw', '--web', '--texture-size', 256, '-o', 'bones');
marionette('bake', corpus('avatars/godette.vrm'), ...motions, '--raw', '--mode', 'vat', '-o', 'vat');

await withBrowser(async (page) => {
  await page.open('/source/tests/web/stage.html');
  for (const folder of ['bones', 'vat']) await assertLooksNative(page, folder);
});
