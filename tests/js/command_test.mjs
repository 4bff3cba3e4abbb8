// The package's command against the native one: the same words must give the same status, text and files.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { closeSync, cpSync, existsSync, mkdirSync, openSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { corpus, tool } from '../harness/harness.mjs';
import { assertSameBytes, assertSameFiles, filesIn, install } from './installed.mjs';

install();
const packaged = resolve('node_modules/.bin/marionette');
const run = (program, folder, words, more) => spawnSync(program, words, { cwd: folder, encoding: 'utf8', maxBuffer: 1 << 28, ...more });

mkdirSync('native');
tool('cli_sample', 'native/입력 🎭');
writeFileSync('native/broken.fbx', 'Kaydara FBX Binary  \0\x1a\0 and no more');
writeFileSync('native/jobs.json', JSON.stringify({
  avatars: ['입력 🎭/avatar.vrm'], motions: ['입력 🎭/walk.bvh', 'broken.fbx'], output: 'batch', type: 'vrma', options: { end: 0.2 },
}));
cpSync('native', 'packaged', { recursive: true });
for (const folder of ['native', 'packaged']) symlinkSync('입력 🎭/avatar.vrm', `${folder}/link.vrm`);

// musl and glibc have their own words for some causes, and pointers here are half as wide.
const comparable = (text) => text.replace(/\([A-Z][a-z ]+\);/g, '(cause);').replace(/memory \d+ bytes/, 'memory');

function compare(status, ...words) {
  const wanted = run(process.env.MARIONETTE, 'native', words);
  const got = run(packaged, 'packaged', words);
  assert.equal(wanted.status, status, wanted.stderr);
  assert.equal(got.status, status, `${words.join(' ')}: ${got.stderr}`);
  assert.equal(comparable(got.stdout), comparable(wanted.stdout));
  assert.equal(comparable(got.stderr), comparable(wanted.stderr));
}

const [avatar, walk, wave] = ['avatar.vrm', 'walk.bvh', 'wave.vrma'].map((name) => `입력 🎭/${name}`);
const small = ['--end', '0.2', '--texture-size', '64'];
compare(0, '--version');
for (const command of ['retarget', 'bake', 'package', 'pack', 'inspect']) compare(0, command, '--help');
compare(0, 'inspect', avatar, '--json');
compare(0, 'inspect', walk, '--write-bone-map', 'map.json');
for (const format of ['glb', 'vrm', 'vrma', 'bvh', 'fbx', 'usda', 'usdz', 'abc']) {
  compare(0, 'retarget', avatar, walk, '--end', '0.2', '--bone-map', 'map.json', '-o', `new/folder/결과.${format}`);
}
compare(0, 'retarget', 'new/folder/결과.usda', 'new/folder/결과.usdz', '-o', 'from-usd.glb');
compare(0, 'inspect', resolve(process.env.MARIONETTE_SOURCE, 'fuzz/seeds/usd/flag.usdc'), '--json');
compare(0, 'bake', avatar, walk, wave, ...small, '-o', 'crowd');
compare(0, 'bake', avatar, walk, ...small, '--mode', 'vat', '-o', 'crowd'); // replaces the folder
compare(0, 'bake', avatar, walk, '--end', '0.2', '--block-textures', '-o', 'blocks');
compare(0, 'inspect', 'crowd');
compare(0, 'package', avatar, walk, '-o', 'puppet.mpack', '--report', 'report.json');
for (const [command, out] of Object.entries({ retarget: 'small.glb', package: 'small.mpack', bake: 'small' })) {
  compare(0, command, avatar, walk, '--end', '0.2', '--compress', '-o', out);
}
compare(0, 'pack', walk, '-o', 'walk.mclip');
for (const [encoding, name] of Object.entries({ shift_jis: '89459872 8740 fbfc 8160 b1 ff', cp949: 'bfdec6c8 8c63', gbk: 'd7f3 e946', big5: 'a5aa f9d8', 'windows-1252': 'e9 80' })) {
  const text = readFileSync(`native/${walk}`, 'latin1').replace(/JOINT \S+/, `JOINT ${Buffer.from(name.replaceAll(' ', ''), 'hex').toString('latin1')}`);
  writeFileSync('legacy.bvh', text, 'latin1');
  compare(0, 'inspect', '../legacy.bvh', '--json', '--encoding', encoding);
}
compare(1, 'batch', 'jobs.json');
compare(1, 'batch', 'jobs.json'); // resumes
compare(1, 'retarget', avatar, 'missing.fbx', '-o', 'never.glb');
compare(1, 'retarget', avatar, 'broken.fbx', '-o', 'never.glb');
compare(1, 'retarget', avatar, walk, '-o', 'link.vrm'); // is the input
compare(1, 'retarget', avatar, walk, '--end', '0.1', '-o', 'map.json/never.glb');
compare(2, 'retarget', avatar, walk, '--fsp', '30', '-o', 'never.glb');
compare(3, 'retarget', avatar, walk, '--max-skate', '0', '--raw', '-o', 'missed.glb');
assertSameFiles(filesIn('packaged'), filesIn('native'));

assert.equal(run(packaged, '.', ['demo']).status, 0);
assert.ok(existsSync('marionette-demo/crowd/manifest.json') && !existsSync('marionette-demo/crowd.webp'));
assertSameBytes(readFileSync('marionette-demo/avatar.vrm'), readFileSync(`native/${avatar}`), 'the sample');
assert.equal(run(packaged, '.', ['bench', '--seconds', '0.05']).status, 0);

const refusal = run(packaged, '.', ['render', 'marionette-demo/animated.glb', '-o', 'picture.png']);
assert.equal(refusal.status, 2);
assert.match(refusal.stderr, /no OpenGL/);

const full = openSync('/dev/full', 'w');
assert.equal(run(packaged, '.', ['--help'], { stdio: ['ignore', full, 'pipe'] }).status, 1);
closeSync(full);

const notices = readFileSync('node_modules/marionette-motion/NOTICES.txt', 'utf8');
const libraries = readFileSync(`${process.env.MARIONETTE_SOURCE}/scripts/packages/sources.txt`, 'utf8').trim().split('\n');
for (const name of [...libraries, 'Emscripten', 'musl']) assert.ok(notices.includes(`\n${name}\n===`), `no licence of ${name}`);

// Real files: PNG, JPEG and WebP textures, compressed meshes and a compressed FBX.
compare(0, 'retarget', corpus('avatars/vroid_mesh.vrm'), corpus('mixamo/walk.fbx'), '-o', 'real/walk.glb');
compare(0, 'bake', corpus('gltf/vroid_meshopt_webp.glb'), corpus('mixamo/run.fbx'), ...small, '-o', 'real/webp');
compare(0, 'bake', corpus('gltf/cesium_man.glb'), ...small, '-o', 'real/jpeg');
assertSameFiles(filesIn('packaged/real'), filesIn('native/real'));
