// Our picture against three-vrm's in Chromium, under one camera and light. To look at them, set
// MARIONETTE_PICTURES to a folder: each PNG there has ours on the left.
import assert from 'node:assert/strict';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { corpus, tool } from '../harness/harness.mjs';
import { withBrowser } from '../web/browser.mjs';

const SHOTS = [
  { avatar: 'vroid_mesh', name: 'body', height: 0.9, distance: 3.4 },
  { avatar: 'vroid_mesh', name: 'face', height: 1.55, distance: 0.8 },
  { avatar: 'godette', name: 'body', height: 0.7, distance: 2.8 },
  { avatar: 'vrm1_uv_animation', name: 'body', height: 1, distance: 4, time: 0.7 },
];

symlinkSync(corpus('avatars'), 'avatars');
await withBrowser(async (page) => {
  await page.open('/source/tests/web/stage.html');
  for (const { avatar, name, height, distance, time = 0, side = 640 } of SHOTS) {
    const picture = `${avatar}-${name}.png`;
    tool('render_portrait', `avatars/${avatar}.vrm`, picture, side, height, distance, time);
    const { pixels, mean, wrong, summary, png } = await page.run(
      async (...values) => (await import('/source/tests/render/three_vrm_page.mjs')).compare(...values),
      `/scratch/avatars/${avatar}.vrm`, `/scratch/${picture}`, { side, height, distance, time });
    if (process.env.MARIONETTE_PICTURES) writeFileSync(join(process.env.MARIONETTE_PICTURES, picture), png, 'base64');
    console.log(`${picture}: ${summary}`);
    // Two rasterisers differ along edges, the bake halves some textures, and our PBR has a fill light.
    assert.ok(pixels > 20000 && mean < 3 && wrong < 0.025);
  }
});
