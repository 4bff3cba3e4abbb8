// Whatever goes wrong, the page says so and keeps the work, until it is told to forget.
import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import { exportFor, takeWork } from './files.mjs';
import { withStudio } from './studio.mjs';

const MARKUP = '<img src=x onerror=alert(1)>';
const spread = (user) => user.run(() => globalThis.studio.state.settings.values['arm-spread'].own);

/** A copy of a VRM whose title and author are markup. */
function withHostileLicence(path) {
  const bytes = readFileSync(path);
  const end = 20 + bytes.readUInt32LE(12);
  const gltf = JSON.parse(bytes.subarray(20, end));
  Object.assign(gltf.extensions.VRMC_vrm.meta, { name: MARKUP, authors: [MARKUP] });
  const text = Buffer.from(JSON.stringify(gltf));
  const copy = Buffer.concat([bytes.subarray(0, 20), text, Buffer.alloc(-text.length & 3, ' '), bytes.subarray(end)]);
  copy.writeUInt32LE(copy.length, 8);
  copy.writeUInt32LE((text.length + 3) & ~3, 12);
  return copy;
}

async function namesFromFilesStayText(user, sample) {
  mkdirSync('내 폴더/motions', { recursive: true });
  writeFileSync('내 폴더/girl.vrm', withHostileLicence(sample.avatar));
  const ending = extname(sample.motions[0]);
  for (const name of ['내 폴더/motions/걷기', MARKUP]) copyFileSync(sample.motions[0], name + ending);
  await user.drop('내 폴더', MARKUP + ending);
  assert.equal(await user.textOf('.avatar .name'), MARKUP);
  assert.deepEqual(await user.run(() => [...document.querySelectorAll('.clip .clipped')].map(({ textContent }) => textContent)), ['걷기', MARKUP]);
  await user.click('Terms of use');
  assert.ok((await user.textOf('dialog')).includes(MARKUP));
  assert.equal(await user.run(() => document.images.length), 0);
  await user.click('Close');
  await user.until(() => !document.querySelector('dialog'));
}

async function settingsAreUndoneAndRefused(user) {
  await user.click('Settings');
  await user.type('Arm spread (°)', '１２,５'); // as a Japanese keyboard and a decimal comma give it
  assert.equal(await spread(user), '12.5');
  await user.click('Undo');
  assert.equal(await user.run(() => globalThis.control('Arm spread (°)').value), '');
  await user.click('Redo');
  await user.type('Arm spread (°)', '1000');
  assert.match(await user.textOf('.message'), /cannot be used[^]*arm-spread/);
  assert.equal(await user.run(() => globalThis.control('Arm spread (°)').value), '12.5');
  await user.settle();
}

async function badFileChangesNothing(user, sample) {
  const { files } = await user.state();
  writeFileSync('cut.vrm', readFileSync(sample.avatar).subarray(0, 5000));
  await user.choose('Change', 'cut.vrm');
  assert.match(await user.textOf('.message'), /This file is damaged[^]*cut\.vrm/);
  assert.deepEqual((await user.state()).files, files);
  assert.equal(await spread(user), '12.5');
  await user.click('Dismiss');
  assert.equal(await user.textOf('.message'), undefined);
}

/** Presses Cancel in the turn in which it appears, so the work cannot finish first. */
const cancelAtOnce = (user) => user.run(() => {
  const stop = globalThis.studio.watch(() => {
    const cancel = globalThis.control('Cancel');
    if (!cancel) return;
    stop();
    queueMicrotask(() => cancel.click());
  });
});

async function workIsCancelledAndTakenUp(user) {
  await cancelAtOnce(user);
  await user.click('Stand on the floor');
  await user.until(() => globalThis.control('Try again'));
  await user.click('Try again');
  await user.until(() => globalThis.studio.state.idle && globalThis.studio.state.preview.kind === 'clip');

  let downloads = 0;
  user.events.on('Browser.downloadWillBegin', () => downloads++);
  await user.click('Export');
  await user.click('Blender');
  await cancelAtOnce(user);
  await user.click('Export as GLB');
  await user.settle();
  assert.doesNotMatch(await user.textOf('.export footer'), /downloads/);
  await exportFor(user, 'Blender', 'GLB');
  assert.equal(downloads, 1);
}

async function lostPictureComesBack(user) {
  const picture = async () => {
    await user.settle();
    const clip = await user.run(() => ({ ...document.querySelector('canvas').getBoundingClientRect().toJSON(), scale: 1 }));
    return (await user.ask('Page.captureScreenshot', { clip })).data;
  };
  await user.run(() => globalThis.studio.dismissMessage());
  const before = await picture();
  await user.run(() => {
    globalThis.loser = document.querySelector('canvas').getContext('webgl2').getExtension('WEBGL_lose_context');
    globalThis.loser.loseContext();
  });
  await user.until(() => /Your work is safe/.test(document.querySelector('.excuse').textContent));
  await user.run(() => globalThis.loser.restoreContext());
  await user.until(() => globalThis.studio.state.graphics === 'ready');
  assert.equal(await user.textOf('.over.top-middle'), '');
  assert.ok(await picture() === before, 'the picture is as it was');
  assert.equal(await spread(user), '12.5');
}

async function oneButtonForgets(user) {
  await user.click('Forget everything…');
  await user.opening(() => user.click('Forget everything'));
  assert.equal(await user.run(() => localStorage.length), 0);
  await user.start();
  assert.ok((await user.state()).files.avatar.isSample);
  assert.equal(await spread(user), null);
}

await withStudio(async (user) => {
  const sample = await takeWork(user, 'sample');
  await namesFromFilesStayText(user, sample);
  await settingsAreUndoneAndRefused(user);
  await badFileChangesNothing(user, sample);
  await workIsCancelledAndTakenUp(user);
  await lostPictureComesBack(user);
  await oneButtonForgets(user);
});
