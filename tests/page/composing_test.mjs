// Making a move set in the page, down to the native command's bytes, and hearing a line.
import assert from 'node:assert/strict';
import { marionette, tool } from '../harness/harness.mjs';
import { assertSameBytes, exportFor, takeWork } from './files.mjs';
import { withStudio } from './studio.mjs';

/** Half a second of a tone, as 16-bit WAV. */
function tone(rate = 8000) {
  const samples = Int16Array.from({ length: rate / 2 }, (_, i) => 9000 * Math.sin(i / 5));
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  return Buffer.concat([Buffer.from('RIFF'), words(36 + samples.byteLength), Buffer.from('WAVEfmt '), words(16, 0x10001, rate, 2 * rate, 0x100002),
    Buffer.from('data'), words(samples.byteLength), Buffer.from(samples.buffer)]);
}

tool('compose_sample', '.');

await withStudio(async (user) => {
  const shows = async (name) => {
    await user.until((wanted, { state } = globalThis.studio) => state.idle && state.preview.name === wanted
      && document.querySelector('.compose h3')?.textContent === wanted, name);
    assert.equal((await user.state()).message, null);
  };
  await user.click('Compose');
  await shows('walk');
  await user.select('Follow it with', 'run');
  await shows('walk_run');
  const { frameCount } = (await user.state()).preview;
  await user.type('Cycles', '3');
  await user.until((before) => globalThis.studio.state.preview.frameCount > before + 50, frameCount);
  await user.select('Add a layer', 'wave');
  await user.until(() => globalThis.control('Part of the body'));
  await user.select('Part of the body', 'rightArm');
  await user.settle();
  await user.run(() => globalThis.studio.seek(1));
  await user.click('Add an event at this frame');
  await user.until(() => document.querySelector('.timeline .event')?.textContent === 'hit');
  await user.choose('Attach a prop…', 'staff.glb');
  await user.until(() => globalThis.control('Both hands, in this clip'));
  await user.run(() => globalThis.studio.seek(2));
  await user.click('Cut at this frame');
  await shows('walk_run_1');
  const { files, preview } = await user.state();
  assert.ok(files.avatar.joints.includes('staff'));
  assert.deepEqual(files.clips.map(({ name }) => name).filter((name) => name.startsWith('walk_run_')), ['walk_run_1', 'walk_run_2']);
  assert.equal(preview.frameCount, 61);
  assert.deepEqual(preview.events.filter(({ name }) => name === 'hit'), [{ name: 'hit', time: 1 }]);

  await user.click('Delete');
  await user.until(() => !globalThis.studio.state.files.clips.some(({ name }) => name === 'walk_run_1'));
  await user.click('Undo');
  await user.until(() => globalThis.studio.state.files.clips.some(({ name }) => name === 'walk_run_1'));
  await user.settle();
  const { recipe } = await takeWork(user, 'work');
  const exported = await exportFor(user, 'three.js', 'GLB');
  marionette('retarget', '--recipe', recipe, '--target', 'three', '-o', 'native.glb');
  assertSameBytes(exported, 'native.glb');

  await user.click('Compose');
  await user.click('Open the sample move set');
  await shows('route');

  await user.run(async (bytes) => {
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function heard(when, offset) {
      globalThis.heard = { offset, time: globalThis.studio.state.clock.time };
      return start.call(this, when, offset);
    };
    globalThis.studio.selectClip(0);
    await globalThis.studio.setFile('speech', new File([Uint8Array.from(bytes)], 'line.wav'));
    globalThis.studio.set('speech-start', '0.25');
  }, [...tone()]);
  await user.settle();
  await user.click('Play or pause');
  const { offset, time } = await user.until(() => globalThis.heard);
  assert.ok(Math.abs(time - 0.25 - offset) < 1e-6);
});
