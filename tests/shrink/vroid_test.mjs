// A real avatar with nine clips is a download of 3 MB at most, and still looks the same.
// With $PICTURE set, the two figures are saved there as a PNG.
import assert from 'node:assert/strict';
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { millimetre } from '../export/checks.mjs';
import { corpus, marionette } from '../harness/harness.mjs';
import { withBrowser } from '../web/browser.mjs';
import { playedError, statedError, validateInside } from './checks.mjs';

const clips = ['backflip', 'capoeira_rig1_24fps', 'clap', 'crawl', 'gangnam', 'idle', 'jump', 'run', 'walk'];
const inputs = [corpus('avatars/vroid_mesh.vrm'), ...clips.map((name) => corpus(`mixamo/${name}.fbx`))];
const sizeOf = (path) => (statSync(path).isFile() ? statSync(path).size
  : readdirSync(path).reduce((sum, name) => sum + sizeOf(`${path}/${name}`), 0));

const [stated] = Object.entries({ retarget: 'small.glb', package: 'small.mpack', bake: 'small' }).map(([command, out]) => {
  const error = statedError(marionette(command, ...inputs, '--compress', '--texture-size', 1024, '-o', out));
  console.log(`${out}: ${sizeOf(out)} bytes, ${(error / millimetre).toFixed(2)} mm`);
  assert.ok(sizeOf(out) <= 3e6 && error < millimetre);
  marionette('inspect', out);
  return error;
});

marionette('retarget', ...inputs, '-o', 'plain.glb');
await validateInside('small.glb');
const played = await playedError('plain.glb', 'small.glb', { step: 20, stride: 7 });
console.log(`three.js: ${(played / millimetre).toFixed(2)} mm`);
assert.ok(played <= stated + 0.02 * millimetre);

await withBrowser(async (page) => {
  await page.open('/source/tests/web/stage.html');
  const { pixels, mean, wrong, summary } = await page.run(async () => (
    (await import('../shrink/stage.mjs')).compareFigures('/scratch/plain.glb', '/scratch/small.glb', 'gangnam', 2)));
  console.log(summary);
  if (process.env.PICTURE) {
    await page.ask('Emulation.setDeviceMetricsOverride', { width: 1120, height: 920, deviceScaleFactor: 1, mobile: false });
    writeFileSync(process.env.PICTURE, await page.screenshot());
  }
  assert.deepEqual(page.complaints, []);
  // The limits of web/compare.mjs: here too, outlines thinner than a pixel fall on other pixels.
  assert.ok(pixels > 50000 && mean < 2.5 && wrong < 0.02);
});
