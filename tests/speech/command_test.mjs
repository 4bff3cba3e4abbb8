// A line in a clip and alone, read back by three.js and three-vrm; and a loop played several times.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { VRMAnimationLoaderPlugin } from '@pixiv/three-vrm-animation';
import { validate } from '../export/checks.mjs';
import { loadGltf, marionette, tool } from '../harness/harness.mjs';

/** An "ah" at 120 Hz from 1 s to 2 s of a file of 3 s: pulses through three resonances. */
function writeLine(path) {
  const rate = 16000;
  let samples = Array.from({ length: 3 * rate }, (_, i) => (i >= rate && i < 2 * rate && i % 133 === 0 ? 1 : 0));
  for (const [hertz, width] of [[0, 200], [750, 90], [1200, 110], [2600, 150], [3600, 200]]) {
    const radius = Math.exp((-Math.PI * width) / rate);
    let [last, before] = [0, 0];
    samples = samples.map((sample) => {
      [last, before] = [sample + 2 * radius * Math.cos((2 * Math.PI * hertz) / rate) * last - radius ** 2 * before, last];
      return hertz ? last : last - before;
    });
  }
  const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)));
  const data = Buffer.from(Int16Array.from(samples, (sample) => (20000 * sample) / peak).buffer);
  const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
  const format = words(16, 0x10001, rate, 2 * rate, 0x100002);
  writeFileSync(path, Buffer.concat([Buffer.from('RIFF'), words(36 + data.length), Buffer.from('WAVEfmt '), format, Buffer.from('data'), words(data.length), data]));
}

async function vrma(path, ...words) {
  marionette('retarget', 'avatar.vrm', '-o', path, ...words);
  await validate(path);
  return (await loadGltf(path, [VRMAnimationLoaderPlugin])).userData.vrmAnimations[0];
}

const valueAt = (track, time) => track.createInterpolant().evaluate(time);
const command = (...words) => spawnSync(process.env.MARIONETTE, ['retarget', 'avatar.vrm', '-o', 'out.glb', '--raw', ...words], { encoding: 'utf8' });

tool('cli_sample', '.');
writeLine('line.wav');

const alone = await vrma('line.vrma', '--speech', 'line.wav', '--speech-start', 0.5);
assert.equal(alone.humanoidTracks.rotation.size + alone.humanoidTracks.translation.size, 0);
assert.ok(Math.abs(alone.duration - 3.5) < 0.04);
const open = (time) => valueAt(alone.expressionTracks.preset.get('aa'), time)[0];
assert.deepEqual([open(0), open(1.4), open(2.6), open(3.5)], [0, 0, 0, 0]);
assert.ok(open(1.55) > 0.7 && open(2.4) > 0.7);

const once = await vrma('once.vrma', 'walk.bvh');
const talking = await vrma('talking.vrma', 'walk.bvh', '--speech', 'line.wav');
const cycles = Math.ceil(3 / once.duration);
assert.ok(Math.abs(talking.duration - cycles * once.duration) < 1e-4);
const thrice = await vrma('thrice.vrma', 'walk.bvh', '--cycles', 3);
const hips = (clip, time) => valueAt(clip.humanoidTracks.translation.get('hips'), time)[2];
const stride = hips(once, once.duration) - hips(once, 0);
assert.ok(stride > 0.3 && Math.abs(hips(thrice, 2 * once.duration + 0.2) - hips(once, 0.2) - 2 * stride) < 1e-4);

// A model's own clip keeps the morphs that it moves, and gains the mouth.
async function morphsAt(path, time) {
  const { animations } = await loadGltf(path);
  return animations[0].tracks.filter((track) => track.name.endsWith('morphTargetInfluences')).flatMap((track) => [...valueAt(track, time)]);
}
marionette('retarget', 'avatar.vrm', 'walk.bvh', '--raw', '--cycles', 4, '--expression', 'happy=0.5', '-o', 'smiling.glb');
marionette('retarget', 'smiling.glb', '--speech', 'line.wav', '-o', 'both.glb');
const [smile, silent, spoken] = [await morphsAt('smiling.glb', 0.5), await morphsAt('both.glb', 0.5), await morphsAt('both.glb', 1.5)];
assert.ok(smile.includes(0.5) && spoken.includes(0.5));
assert.deepEqual(silent, smile);
assert.ok(spoken.some((weight, i) => weight > 0.7 && smile[i] === 0));

assert.match(command('wave.vrma', '--speech', 'line.wav', '--speech-start', 5).stderr, /the speech ends at 8.00 s and is cut off/);
writeFileSync('song.mp3', 'ID3 and so on, for a while');
writeFileSync('cut.wav', 'RIFF\0\0\0\0WAVEfmt ');
for (const file of ['song.mp3', 'cut.wav', 'missing.wav']) {
  const { status, stderr } = command('walk.bvh', '--speech', file);
  assert.ok(status === 1 && stderr.includes(file), stderr);
}
