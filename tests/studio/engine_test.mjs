// The browser studio's engine, through its own interface, where the browser lets it down.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { marionette } from '../harness/harness.mjs';
import { assertSameBytes, takeWork, unzip } from '../page/files.mjs';
import { withStudio } from '../page/studio.mjs';

/** Runs before the page. The worker that gets the next task meets `globalThis.mishap` in it. */
function prepareMishaps() {
  function inWorker() {
    addEventListener('message', ({ data: { mishap } }) => {
      const fail = (error) => () => { throw error; };
      if (mishap === 'trap') performance.now = fail(new WebAssembly.RuntimeError('unreachable'));
      if (mishap === 'memory') WebAssembly.Memory.prototype.grow = fail(new RangeError('refused'));
      if (mishap === 'hang') performance.now = () => { for (;;); };
    });
  }
  const { Blob: RealBlob, Worker: { prototype: { postMessage } } } = globalThis;
  globalThis.Blob = class extends RealBlob {
    constructor(parts, options) {
      super(options?.type === 'text/javascript' ? [`(${inWorker})();`, ...parts] : parts, options);
    }
  };
  Worker.prototype.postMessage = function send(message, transfer) {
    if (message.order) [message.mishap, globalThis.mishap] = [globalThis.mishap, undefined];
    postMessage.call(this, message, transfer);
  };
}

/** Calls a command that makes a download, and saves that. */
async function save(user, command, ...values) {
  const [name, text] = await user.run(async (which, given) => {
    const download = await globalThis.studio[which](...given);
    const reader = new FileReader();
    await new Promise((done) => Object.assign(reader, { onload: done }).readAsDataURL(download.blob));
    return [download.name, reader.result.split(',')[1]];
  }, command, values);
  writeFileSync(name, Buffer.from(text, 'base64'));
  return name;
}

/** Splits a VRM into a .gltf and the file of its buffer. */
function writeGltf(folder, vrm) {
  const bytes = readFileSync(vrm);
  const end = 20 + bytes.readUInt32LE(12);
  const gltf = JSON.parse(bytes.subarray(20, end));
  gltf.buffers[0].uri = 'data/%EB%AA%B8.bin';
  mkdirSync(join(folder, 'data'), { recursive: true });
  writeFileSync(join(folder, 'girl.gltf'), JSON.stringify(gltf));
  writeFileSync(join(folder, 'data/몸.bin'), bytes.subarray(end + 8));
  writeFileSync(join(folder, 'unused.psd'), 'layers');
}

async function gltfKeepsItsNeighboursAfterTheDiskChanges(user, sample) {
  writeGltf('girl', sample.avatar);
  await user.drop(sample.motions[0], 'girl');
  await user.run(() => globalThis.studio.set('fps', '6'));
  await user.settle();
  mkdirSync('native');
  marionette('retarget', 'girl/girl.gltf', sample.motions[0], '--fps', 6, '-o', 'native/girl-animated.usda');
  writeFileSync('girl/data/몸.bin', 'gone');

  await user.start();
  const names = unzip(await save(user, 'export', '.usda'), 'usda');
  assert.ok(names.length > 1 && names.length >= readdirSync('native').length);
  for (const name of names) assertSameBytes(join('usda', name), join('native', name));
  const kept = unzip(await save(user, 'saveRecipe', true), 'kept');
  assert.deepEqual(kept.filter((name) => name.includes('/')), ['girl/data/몸.bin', 'girl/girl.gltf']);
}

async function workersFailAndTheWorkStays(user) {
  const exportWith = (mishap, options) => user.run(async (which, given) => {
    const { studio } = globalThis;
    globalThis.mishap = which;
    const stop = studio.watch(() => which === 'hang' && studio.state.tasks.length && setTimeout(() => studio.cancel()));
    const code = await studio.export('.glb', given).then(() => null, (error) => error.code);
    stop();
    return [code, studio.state.message.code];
  }, mishap, options);

  const before = readFileSync(await save(user, 'export', '.glb'));
  assert.deepEqual(await exportWith('trap', {}), ['crashed', 'crashed']);
  assert.deepEqual(await exportWith('memory', { fps: '240', speed: '0.01' }), ['memory', 'memory']);
  assert.deepEqual(await exportWith('hang', {}), ['cancelled', 'cancelled']);
  await user.settle();
  assert.ok(before.equals(readFileSync(await save(user, 'export', '.glb'))));
}

async function fullStorageIsToldAndKeepsWhatItHad(user) {
  const setFps = async (value) => {
    await user.run((text) => globalThis.studio.set('fps', text), value);
    await user.settle();
    return user.state();
  };
  await user.run(() => {
    IDBObjectStore.prototype.put = () => { throw new DOMException('full', 'QuotaExceededError'); };
  });
  await setFps('7');
  const { kept, message } = await setFps('8');
  assert.deepEqual([kept, message.code], ['no', 'storage']);
  assert.match(message.text, /no room/);

  await save(user, 'saveRecipe', true); // as the message advises
  await user.settle();
  await user.start();
  const { files, settings } = await user.state();
  assert.deepEqual([files.avatar.file, settings.values.fps.own], ['girl.gltf', '6']);
}

async function pictureIsOfTheView(user) {
  const small = { size: '40x40', samples: '1' };
  const picture = async (options) => readFileSync(await save(user, 'picture', '.png', { ...small, ...options }));
  const [front, given] = [await picture(), await picture({ yaw: '90' })];
  await user.run(() => globalThis.studio.turn(0.4, 0));
  assert.ok(!front.equals(await picture()), 'the camera has turned');
  assert.ok(given.equals(await picture({ yaw: '90' })), 'a given angle wins');
}

await withStudio(async (user) => {
  await user.ask('Page.addScriptToEvaluateOnNewDocument', { source: `(${prepareMishaps})()` });
  await gltfKeepsItsNeighboursAfterTheDiskChanges(user, await takeWork(user, 'sample'));
  await workersFailAndTheWorkStays(user);
  await fullStorageIsToldAndKeepsWhatItHad(user);
  await pictureIsOfTheView(user);
});
