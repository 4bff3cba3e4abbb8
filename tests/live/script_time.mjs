// Script time a frame in Chromium: live characters against three-vrm. A benchmark, not a test.
// It needs the package that scripts/web makes.
//   node tests/live/script_time.mjs AVATAR.vrm WALK RUN [COUNT]
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { marionette } from '../harness/harness.mjs';
import { install } from '../js/installed.mjs';
import { withBrowser } from '../web/browser.mjs';

const [avatar, ...gaits] = process.argv.slice(2, 5).map((path) => resolve(path));
process.env.MARIONETTE_SOURCE ??= resolve(import.meta.dirname, '../..');
process.env.MARIONETTE ??= join(process.env.MARIONETTE_SOURCE, 'build/marionette');
const FRAMES = 20;

/** Runs in the page. Each draw is cut to one triangle, so that a software GPU does not hold up the script. */
async function begin(name, count) {
  const THREE = await import('three');
  const { scene, update } = await (await import('./players.mjs'))[name](count);
  scene.add(new THREE.DirectionalLight()).traverse(({ geometry }) => geometry?.setDrawRange(geometry.drawRange.start, 3));
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(64, 64);
  const camera = new THREE.PerspectiveCamera(50).translateZ(20);
  globalThis.play = (frames) => {
    for (let frame = 0; frame < frames; frame++) {
      update(1 / 60);
      renderer.render(scene, camera);
    }
    renderer.getContext().finish();
    return renderer.info.render.calls;
  };
}

const scratch = mkdtempSync(join(tmpdir(), 'marionette-'));
try {
  process.chdir(scratch);
  install();
  copyFileSync(avatar, 'avatar.vrm');
  marionette('package', avatar, ...gaits, '--auto-machine', '-o', 'avatar.mpack');
  gaits.forEach((gait, i) => marionette('retarget', avatar, gait, '--root-motion', 'in-place', '-o', `${i}.vrma`));
  await withBrowser(async (page) => {
    await page.open('/source/tests/live/stage.html');
    const best = {};
    for (const name of ['live', 'threeVrm']) {
      await page.run(begin, name, Number(process.argv[5] ?? 100));
      for (let run = 0; run < 5; run++) {
        const start = await page.threadSeconds();
        await page.run((frames) => globalThis.play(frames), FRAMES);
        best[name] = Math.min(best[name] ?? Infinity, 1000 * (await page.threadSeconds() - start) / FRAMES);
      }
      console.log(`${name}: ${best[name].toFixed(2)} ms and ${await page.run(() => globalThis.play(1))} draw calls a frame`);
    }
    console.log(`three-vrm takes ${(best.threeVrm / best.live).toFixed(1)} times as long.`);
  });
} finally {
  rmSync(scratch, { recursive: true });
}
