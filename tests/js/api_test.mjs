// The package's API in Node, against what the native command writes.
import assert from 'node:assert/strict';
import { File } from 'node:buffer';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { marionette, tool } from '../harness/harness.mjs';
import { assertSameBytes, assertSameFiles, filesIn, importInstalled, input, install } from './installed.mjs';

install();
tool('cli_sample', '.');
const api = await importInstalled();
const [avatar, walk, wave] = ['avatar.vrm', 'walk.bvh', 'wave.vrma'].map(input);
const short = { avatar, motions: [walk], options: { end: 0.2 } };
marionette('retarget', 'avatar.vrm', 'walk.bvh', '--end', 0.2, '-o', 'short.glb');

const failure = (code, message = /./) => (error) => {
  assert.ok(error instanceof api.MarionetteError, error);
  assert.equal(error.code, code, error.message);
  assert.match(error.message, message);
  return true;
};
const assertStillWorks = async () => assertSameBytes((await api.retarget(short)).bytes, readFileSync('short.glb'), 'a later call');

test('every kind of option reaches the library', async () => {
  marionette('inspect', 'walk.bvh', '--write-bone-map', 'map.json');
  const options = { fps: 24, blink: true, loop: false, 'root-motion': 'in-place', wind: [1, 0, -2.5], end: 0.5, edit: { turn: 'head', by: [0, 25, 0] } };
  const edit = [{ move: 'leftHand', by: [0.1, 0.5, 0.3], time: 0.2 }, { move: 'hips', by: [0, -0.1, 0] }];
  const wanted = { walk: { name: 'stroll', 'bone-map': 'map.json' }, wave: { mirror: true, expression: ['happy=0.7', 'aa=0.2'], edit } };
  writeFileSync('recipe.json', JSON.stringify({ avatar: 'avatar.vrm', motions: ['walk.bvh', 'wave.vrma'], options: { ...options, wind: '1,0,-2.5' }, clips: wanted }));
  marionette('retarget', '--recipe', 'recipe.json', '-o', 'both.glb', '--report', 'report.json');

  const clips = { ...wanted, walk: { name: 'stroll', 'bone-map': input('map.json') } };
  const result = await api.retarget({ avatar, motions: [walk, wave], options, clips });
  assertSameBytes(result.bytes, readFileSync('both.glb'), result.name);
  assert.deepEqual(result.report.clips, JSON.parse(readFileSync('report.json')).clips);
  assert.equal(result.report.clips.length, 2);

  const byRecipe = await api.retarget({ recipe: input('recipe.json'), files: [avatar, walk, wave, input('map.json')] });
  assertSameBytes(byRecipe.bytes, result.bytes, "a recipe's output");
});

test('rigging gives what the command writes', async () => {
  marionette('rig', 'avatar.vrm', '--title', 'Doll', '--stature', 1.2, '-o', 'rigged.vrm');
  const { name, bytes } = await api.rig({ mesh: avatar, options: { title: 'Doll', stature: 1.2 } });
  assertSameBytes(bytes, readFileSync('rigged.vrm'), name);
  await assert.rejects(api.rig({ mesh: avatar, options: { fps: 24 } }), failure('invalid'));
});

test('an output of several files', async () => {
  marionette('retarget', 'avatar.vrm', 'walk.bvh', '--end', 0.2, '-o', 'usd/scene.usda');
  assertSameFiles((await api.retarget({ ...short, output: 'scene.usda' })).files, filesIn('usd'));
});

test('a target supplies the format, and says how to import it', async () => {
  marionette('retarget', 'avatar.vrm', 'walk.bvh', '--end', 0.2, '--target', 'unity', '-o', 'animated');
  const { name, bytes, summary } = await api.retarget({ ...short, options: { ...short.options, target: 'unity' } });
  assert.equal(name, 'animated.fbx');
  assertSameBytes(bytes, readFileSync(name), name);
  assert.match(summary, /For Unity: .*animated\.fbx\n {2}1\. /);
});

test('a .gltf finds its buffer among the files', async () => {
  const jsonEnd = 20 + avatar.bytes.readUInt32LE(12);
  const gltf = JSON.parse(avatar.bytes.subarray(20, jsonEnd));
  gltf.buffers[0].uri = 'parts/body.bin';
  const split = { name: 'model/avatar.gltf', bytes: Buffer.from(JSON.stringify(gltf)) };
  const files = [{ name: 'model/parts/body.bin', bytes: avatar.bytes.subarray(jsonEnd + 8) }];
  marionette('retarget', 'avatar.vrm', 'walk.bvh', '--end', 0.2, '-o', 'short.bvh');
  assertSameBytes((await api.retarget({ ...short, avatar: split, files, output: 'short.bvh' })).bytes, readFileSync('short.bvh'), 'the motion');
  await assert.rejects(api.retarget({ ...short, avatar: split }), failure('io', /body\.bin/));
});

test('bake, package and inspect', async () => {
  marionette('bake', 'avatar.vrm', 'walk.bvh', '--end', 0.2, '--texture-size', 64, '-o', 'crowd');
  const { files } = await api.bake({ ...short, options: { end: 0.2, 'texture-size': 64 } });
  assertSameFiles(files, filesIn('crowd'));

  writeFileSync('machine.json', JSON.stringify({ layers: [{ name: 'legs', states: [{ name: 'walking', clip: 'walk' }] }] }));
  marionette('package', 'avatar.vrm', 'walk.bvh', '--machine', 'machine.json', '-o', 'puppet.mpack');
  const made = await api.package({ avatar, motions: [walk], options: { machine: input('machine.json') } });
  assertSameBytes(made.bytes, readFileSync('puppet.mpack'), made.name);

  const described = (...words) => JSON.parse(marionette('inspect', '--json', ...words));
  assert.deepEqual(await api.inspect(avatar), described('avatar.vrm'));
  assert.deepEqual(await api.inspect('crowd', { files: new Map([...files].map(([name, bytes]) => [`crowd/${name}`, bytes])) }), described('crowd'));
  await assert.rejects(api.inspect(avatar, { options: { 'limit-joints': 3 } }), failure('limit'));
});

test('bytes come in any form, and stay the caller\'s', async () => {
  const padded = new Uint8Array([0, ...avatar.bytes, 0]);
  const running = api.retarget({ ...short, avatar: padded.subarray(1, -1), motions: new Set([new File([walk.bytes], 'walk.bvh')]) });
  padded.fill(0);
  assertSameBytes((await running).bytes, readFileSync('short.glb'), 'the result');
  assert.equal(padded.length, avatar.bytes.length + 2);

  const namesakes = await api.retarget({ ...short, motions: [walk, { name: 'walk.bvh', bytes: readFileSync('run.bvh') }], output: 'avatar.vrm' });
  assert.deepEqual(namesakes.report.clips.map(({ name }) => name), ['walk', 'walk_2']);
});

test('errors have codes, and spoil no later call', async () => {
  const cut = { name: '끊긴.vrm', bytes: avatar.bytes.subarray(0, 5000) };
  await assert.rejects(api.retarget({ ...short, avatar: cut }), failure('corrupt', /끊긴\.vrm/));
  await assert.rejects(api.retarget({ ...short, avatar: 'avatar.vrm' }), failure('io', /give its bytes/));
  await assert.rejects(api.retarget({ ...short, options: { fsp: 30 } }), failure('invalid', /fps/));
  await assert.rejects(api.retarget({ ...short, options: { fps: -1 } }), failure('invalid'));
  await assert.rejects(api.retarget({ ...short, options: { mode: 'vat' } }), failure('invalid', /retarget\(\) does not take/));
  await assert.rejects(api.retarget({ ...short, fps: 30 }), failure('invalid', /'fps'/));
  await assert.rejects(api.retarget({ ...short, motions: walk }), failure('invalid', /list/));
  await assert.rejects(api.retarget({ ...short, output: 'film.mp4' }), api.MarionetteError);
  await assert.rejects(api.retarget(), failure('invalid'));
  const mine = new Error('thrown by a listener');
  await assert.rejects(api.retarget({ ...short, onProgress() { throw mine; } }), mine);
  await assertStillWorks();
});

test('warnings and missed limits', async () => {
  const heard = [];
  const legacy = Buffer.from(walk.bytes.toString('latin1').replace('End Site', 'End \x83\x65\x83\x58\x83\x67'), 'latin1');
  const result = await api.retarget({
    avatar, motions: [{ name: 'walk.bvh', bytes: legacy }], options: { raw: true, 'max-skate': 0 }, onWarning: (message) => heard.push(message),
  });
  assert.match(heard.join(), /encoding/);
  assert.deepEqual(result.warnings, heard);
  assert.equal(result.missedLimits.length, 1);
  assert.ok(result.bytes.length);
});

test('progress is heard while the work runs, and a signal stops it', async () => {
  const stop = new AbortController();
  const heard = [];
  const onProgress = (progress) => {
    heard.push(progress);
    stop.abort('enough');
  };
  await assert.rejects(api.bake({ avatar, motions: [walk, wave], signal: stop.signal, onProgress }), { code: 'cancelled', cause: 'enough' });
  await assert.rejects(api.inspect(avatar, { signal: stop.signal }), failure('cancelled'));
  await assertStillWorks();
  assert.equal(heard.length, 1);
  assert.ok(heard[0].stage && heard[0].done >= 0 && heard[0].done <= 1);
});

test('more calls than workers, one of them cancelled while it waits', async () => {
  const stop = new AbortController();
  const calls = Array.from({ length: 6 }, () => api.retarget(short));
  const last = assert.rejects(api.retarget({ ...short, signal: stop.signal }), failure('cancelled'));
  setImmediate(() => stop.abort());
  await last;
  for (const { bytes } of await Promise.all(calls)) assertSameBytes(bytes, readFileSync('short.glb'), 'one of many');
});

const guide = readFileSync('node_modules/marionette-motion/README.md', 'utf8');
const example = (after) => guide.slice(guide.indexOf(after)).match(/```js\n(.*?)```/s)[1];

test("the guide's script runs, and its process ends", () => {
  execFileSync(process.execPath, ['--input-type=module', '-e', example('## The API').replaceAll('girl.vrm', 'avatar.vrm').replaceAll('Walking.fbx', 'walk.bvh')]);
  marionette('retarget', 'avatar.vrm', 'walk.bvh', '--root-motion', 'in-place', '--blink', '-o', 'wanted.glb');
  assertSameBytes(readFileSync('walking.glb'), readFileSync('wanted.glb'), "the guide's output");
});

test('the types know the options', () => {
  writeFileSync('use.ts', `
    import { bake, inspect, MarionetteError, package as pack, retarget, type ErrorCode } from 'marionette-motion';
    declare const file: File;
    const { bytes } = await retarget({ avatar: file, motions: [file], options: { fps: 30, loop: true, wind: [1, 0, 0] }, clips: { walk: { mirror: true } } });
    new Blob([bytes]);
    (await bake({ avatar: bytes, options: { mode: 'vat' } })).files.get('manifest.json');
    await pack({ avatar: { name: 'a.vrm', bytes }, options: { machine: file } });
    await inspect(file, { options: { encoding: 'CP932' } }).catch((error): ErrorCode | false => error instanceof MarionetteError && error.code);
    // @ts-expect-error
    retarget({ avatar: file, options: { mode: 'vat' } });
    // @ts-expect-error
    retarget({ avatar: file, options: { fps: 'fast' } });
    // @ts-expect-error
    bake({ avatar: file, options: { mode: 'soft' } });
    // @ts-expect-error
    bake({ avatar: file, clips: { walk: { mode: 'vat' } } });`);
  const tsc = `${process.env.MARIONETTE_SOURCE}/node_modules/.bin/tsc`;
  execFileSync(tsc, ['--strict', '--noEmit', '--target', 'es2022', '--module', 'nodenext', 'use.ts'], { stdio: 'inherit' });
});
