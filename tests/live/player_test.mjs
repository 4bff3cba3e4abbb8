// The live character of the installed package's /three entry, in Chromium.
// With AVATAR set to a VRM, it also compares that one with three-vrm, and leaves the pictures in the file SHEET.
import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { marionette, tool } from '../harness/harness.mjs';
import { install } from '../js/installed.mjs';
import { withBrowser } from '../web/browser.mjs';

install();
tool('cli_sample', '.');
marionette('package', 'avatar.vrm', 'idle.bvh', 'walk.bvh', 'run.bvh', 'wave.vrma', '--auto-machine', '-o', 'hero.mpack');
const whole = readFileSync('hero.mpack');
writeFileSync('cut.mpack', whole.subarray(0, whole.length >> 1));
writeFileSync('newer.mpack', Buffer.from(whole).fill(99, 8, 9));

function theGuideHasTheRightTypes() {
  mkdirSync('node_modules/@types');
  for (const name of ['three', '@types/three', '@pixiv']) symlinkSync(join(process.env.MARIONETTE_SOURCE, 'node_modules', name), join('node_modules', name));
  const guide = readFileSync(join(process.env.MARIONETTE_SOURCE, 'docs/reference/live-character.md'), 'utf8');
  writeFileSync('guide.ts', `${guide.match(/```js\n(.*?)```/s)[1]}
    declare const scene: THREE.Scene, camera: THREE.Camera, renderer: THREE.WebGLRenderer, vrm: import('@pixiv/three-vrm').VRM;
    cast.spawn({ vrm });
    // @ts-expect-error
    hero.play(1);
    // @ts-expect-error
    new (await import('marionette-motion/three')).Crowd('no bake', 1);`);
  const program = ts.createProgram(['guide.ts'], { strict: true, skipLibCheck: true, types: [], target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.NodeNext });
  assert.deepEqual(ts.getPreEmitDiagnostics(program).map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' ')), []);
}

await withBrowser(async (page) => {
  await page.open('/source/tests/live/stage.html');
  const call = (...words) => page.run(async (name, ...values) => (await import('./stage.mjs'))[name](...values), ...words);

  async function looksAsThreeVrm(packaged, avatar) {
    const { results, sheet } = await call('compareLooks', `/scratch/${packaged}`, `/scratch/${avatar}`);
    if (process.env.SHEET) writeFileSync(process.env.SHEET, sheet.split(',')[1], 'base64');
    console.log(JSON.stringify(results));
    for (const { name, covered, mean, far } of results) assert.ok(covered > 2000 && mean < 3 && far < 0.02, `${avatar} under the ${name}`);
  }
  await looksAsThreeVrm('hero.mpack', 'avatar.vrm');
  if (process.env.AVATAR) {
    copyFileSync(process.env.AVATAR, 'own.vrm');
    marionette('package', 'own.vrm', 'walk.bvh', '-o', 'own.mpack');
    await looksAsThreeVrm('own.mpack', 'own.vrm');
  }

  const seen = await call('tryCalls', '/scratch/hero.mpack', '/scratch/avatar.vrm');
  assert.ok(seen.masked[0] > 0.2 && seen.masked[1] < 1e-5 && seen.weightless < 1e-5, 'a masked layer moves one arm');
  assert.ok(seen.socket < 1e-5 && seen.gaze > 0.5 && seen.blown > 0.03);
  assert.ok(seen.speech[0] > 0.3 && seen.speech[1] && seen.speech[2] === 0 && !seen.speech[3], 'the mouth says "aa" and shuts');
  assert.ok(Math.abs(seen.walked[0] - 1) < 0.03 && Math.abs(seen.walked[1]) < 0.01 && seen.walked[2] === 'walk');
  assert.ok(seen.events.filter((name) => name === 'rightFootDown').length === 2, 'a clip played by hand has events');
  assert.ok(seen.afterGrowth.covered > 100 && seen.afterGrowth.mean === 0);
  [/"fly".*walk/, /"pace".*speed/, /"smug".*happy/, /"wing"/, /hero\.mpack.*another avatar/, /full/, /my own mistake/, /disposed/]
    .forEach((pattern, i) => assert.match(seen.refusals[i], pattern));
  assert.equal(seen.left, 2);

  assert.match(await call('failureOf', '/scratch/absent.mpack'), /^io .*absent\.mpack.*404/);
  assert.match(await call('failureOf', '/scratch/cut.mpack'), /^corrupt .*cut\.mpack.*cut short/);
  assert.match(await call('failureOf', '/scratch/newer.mpack'), /^version .*newer\.mpack.*version 99/);
  assert.match(await call('failureOf', '/scratch/avatar.vrm'), /^corrupt .*avatar\.vrm.*not a package/);
  for (const kept of ['v1/puppet', 'v2/flag']) assert.ok(await call('coverage', `/source/tests/kept/${kept}.mpack`) > 20, kept);

  // Until the browser has compiled the frame, it boxes numbers. So the best of a few runs counts.
  await page.open('/source/tests/live/stage.html');
  await page.run(async () => { globalThis.play = await (await import('./stage.mjs')).busyCast('/scratch/hero.mpack'); });
  const allocated = ({ selfSize, children }) => children.reduce((sum, child) => sum + allocated(child), selfSize);
  const frames = 500;
  let least = Infinity;
  for (let run = 0; run < 6 && least >= 12; run++) {
    await page.run((count) => globalThis.play(count), frames);
    await page.ask('HeapProfiler.startSampling', { samplingInterval: 64, includeObjectsCollectedByMajorGC: true, includeObjectsCollectedByMinorGC: true });
    await page.run((count) => globalThis.play(count), frames);
    const { head } = (await page.ask('HeapProfiler.stopSampling')).profile;
    least = Math.min(least, allocated(head) / frames);
  }
  console.log(`${least.toFixed(1)} bytes of garbage a frame, for twenty characters`);
  assert.ok(least < 12, 'less than the smallest object; asking costs a little');
  assert.deepEqual(page.complaints, []);
});
theGuideHasTheRightTypes();
