// The commands, recipes and C programs of the README and the guides work on an installed Marionette.
// threejs_test.mjs follows the guide that needs a browser.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { accessSync, constants, readdirSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { AnimationMixer, Vector3 } from 'three';
import { loadGltf, marionette } from '../harness/harness.mjs';
import { GUIDES, languageOf, ROOT } from './markdown.mjs';
import { follow } from './reader.mjs';

execFileSync('cmake', ['--install', process.env.MARIONETTE_BUILD, '--prefix', resolve('prefix')], { encoding: 'utf8' });
const pkgconfig = resolve('prefix', readdirSync('prefix', { recursive: true }).find((path) => basename(path) === 'pkgconfig'));
const env = { PATH: resolve('prefix/bin') + delimiter + process.env.PATH, PKG_CONFIG_PATH: pkgconfig, LD_LIBRARY_PATH: dirname(pkgconfig) };

/** The scripts build the project and run these tests, so they cannot run here. */
function adapt(line) {
  if (!line.startsWith('scripts/')) return line.replace(/^cc /, 'cc -Wall -Wextra -Wpedantic -Werror ');
  accessSync(join(ROOT, line), constants.X_OK);
  return null;
}

/** As three.js plays the file's first clip. A negative time counts from its end. */
async function heightOf(path, bone, seconds) {
  const { scene, animations: [clip] } = await loadGltf(path);
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(clip).play();
  mixer.setTime((seconds + clip.duration) % clip.duration);
  return scene.getObjectByName(bone).getWorldPosition(new Vector3()).y;
}

const clipsOf = async (path) => (await loadGltf(path)).animations.map(({ name }) => name).sort();

/** What a guide says that its commands achieve. `at` gives the path of a file that they wrote. */
const PROMISES = {
  async 'fixing.md'(at) {
    assert.ok(await heightOf(at('posed.glb'), 'leftHand', 1) > await heightOf(at('posed.glb'), 'leftHand', 0) + 0.2, 'the left hand rises');
  },
  async 'composing.md'(at) {
    assert.deepEqual(await clipsOf(at('moves.glb')), ['greet', 'hurry', 'pause']);
    assert.ok((await loadGltf(at('moves.glb'))).scene.getObjectByName('staff'));
  },
  async 'physics.md'(at) {
    assert.ok(await heightOf(at('fall.glb'), 'head', -0.01) < 0.4, 'the head ends near the floor');
  },
  async 'rigging.md'(at) {
    assert.match(marionette('inspect', at('figure.vrm')), /Figure/);
    assert.deepEqual(await clipsOf(at('walking.glb')), ['Walking']);
  },
  'c-library.md'(at, printed) {
    const [, walked, climbed] = printed.match(/Walked (\S+) m and climbed (\S+) m/).map(Number);
    assert.ok(walked > 2 && walked <= 3 * 0.8 + 0.05 && Math.abs(climbed - 0.1 * walked) < 0.02, printed);
    assert.match(printed, /leftFootDown[^]*rightFootDown/);
  },
};

const pages = GUIDES.filter((page) => languageOf(page) === 'en' && basename(page) !== 'threejs.md');
assert.deepEqual(Object.keys(PROMISES).filter((name) => !pages.includes(`docs/guides/${name}`)), []);
for (const page of pages) {
  console.log(page);
  const { folder, printed } = await follow(page, { env, adapt });
  await PROMISES[basename(page)]?.((name) => join(folder, name), printed);
}
