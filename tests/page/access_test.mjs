// The page by keyboard and by touch, its labels, its size, and its ban on outside requests.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { assertSameBytes } from './files.mjs';
import { PAGE, withStudio } from './studio.mjs';

const CONTROL_ROLES = ['button', 'checkbox', 'combobox', 'image', 'radio', 'slider', 'switch', 'textbox', 'ColorWell', 'DisclosureTriangle'];
const SIZES = [[1280, 720], [1024, 768], [768, 1024]];

/** Tabs to the control that has this label. Each stop on the way must show its focus. */
async function tabTo(user, label) {
  for (let stops = 0; stops < 100; stops++) {
    await user.press('Tab');
    const { name, isMarked } = await user.run(({ activeElement, body } = document) => ({
      name: globalThis.labelOf(activeElement),
      isMarked: activeElement === body || getComputedStyle(activeElement.matches('[type=radio]') ? activeElement.labels[0] : activeElement).outlineStyle !== 'none',
    }));
    assert.ok(isMarked, `${name} shows no focus`);
    if (name === label) return;
  }
  assert.fail(`Tab does not reach ${label}`);
}

async function keyboardDoesTheWholeJob(user) {
  await user.press('End', 'Home', 'Shift+ArrowRight', 'ArrowLeft');
  assert.equal((await user.state()).clock.frame, 9);
  await user.press(' ');
  assert.ok((await user.state()).view.playing);
  await user.press(' ', '2');
  await user.until(() => document.querySelector('.captions').checkVisibility() && document.querySelector('.report').open);
  await user.press('1');

  await tabTo(user, (await user.state()).files.clips[0].name);
  await user.press('ArrowDown');
  assert.equal((await user.state()).settings.selected, 1);

  await tabTo(user, 'Settings');
  await user.press('Enter');
  await tabTo(user, 'Stand on the floor');
  await user.press(' ');
  assert.equal((await user.state()).settings.values.ground.own, 'off');
  await user.press('Ctrl+z', 'Escape');
  assert.equal((await user.state()).settings.values.ground.own, null);
  assert.equal(await user.run(() => document.activeElement.id), 'open-settings');

  await user.press('Ctrl+e');
  await tabTo(user, 'Unity');
  await user.press('ArrowRight', 'ArrowRight');
  await tabTo(user, 'Export as GLB');
  assert.match(readFileSync(await user.download(() => user.press('Enter')), 'latin1'), /^glTF/);
  await user.press('Escape');
}

async function fingersTurnAndZoom(user) {
  const [x, y] = await user.run(() => {
    globalThis.moves = { turn: 0, zoom: 0 };
    for (const name of ['turn', 'zoom']) globalThis.studio[name] = (amount) => { globalThis.moves[name] += amount; };
    const { left, top } = document.querySelector('canvas').getBoundingClientRect();
    return [left, top + 70];
  });
  const touch = (type, ...offsets) => user.ask('Input.dispatchTouchEvent', { type, touchPoints: offsets.map((offset, id) => ({ x: x + offset, y, id })) });
  for (const [from, to] of [[[30], [90]], [[60, 90], [20, 130]]]) {
    await touch('touchStart', ...from);
    await touch('touchMove', ...to);
    await touch('touchEnd');
  }
  await user.until(() => globalThis.moves.turn > 0.3 && globalThis.moves.zoom > 3);
}

async function assertLabelledAndInside(user, where) {
  await user.run(() => document.querySelectorAll('.drawer details').forEach((fold) => { fold.open = true; }));
  const { nodes } = await user.ask('Accessibility.getFullAXTree');
  const controls = nodes.filter(({ ignored, role }) => !ignored && CONTROL_ROLES.includes(role?.value));
  assert.ok(controls.length > 20);
  assert.deepEqual(controls.filter(({ name }) => !name?.value).map(({ role }) => role.value), [], where);
  for (const size of SIZES) {
    await user.resize(...size);
    assert.deepEqual(await user.run(() => [...document.querySelectorAll('html, .top, .sidebar, .transport, .tabs, .scrolls')]
      .filter((part) => part.scrollWidth > part.clientWidth || (part.matches('html') && part.scrollHeight > part.clientHeight))
      .map((part) => part.className || 'page')), [], `${where} overflows at ${size}`);
  }
}

async function everyPanelIsLabelledAndFits(user) {
  const press = (selector) => user.run((wanted) => document.querySelector(wanted).click(), selector);
  const valuesOf = (selector) => user.run((wanted) => [...document.querySelectorAll(wanted)].map(({ value }) => value), selector);
  await press('#open-settings');
  for (const tab of await valuesOf('.tabs input')) {
    await press(`.tabs [value="${tab}"]`);
    await assertLabelledAndInside(user, tab);
  }
  await press('#open-edit');
  await user.settle();
  await user.click('Fist');
  await assertLabelledAndInside(user, 'editing');
  await press('#open-export');
  for (const destination of ['pictures', 'format']) {
    await press(`.tiles [value=${destination}]`);
    await assertLabelledAndInside(user, destination);
  }
}

/** The other tests say that they prefer less motion, and so start paused. */
async function sampleMovesByItself(user) {
  await user.ask('Emulation.setEmulatedMedia', { features: [] });
  await user.start();
  await user.until(() => parseInt(document.querySelector('.clock').textContent) > 0);
}

function pageIsOneClosedFile() {
  const [, policy] = readFileSync(PAGE, 'utf8').match(/Content-Security-Policy" content="([^"]*)"/);
  const allowed = policy.split('; ').flatMap((directive) => directive.split(' ').slice(1));
  assert.match(policy, /^default-src 'none';/);
  assert.deepEqual(allowed.filter((source) => !/^('none'|'sha256-.*'|'wasm-unsafe-eval'|blob:|data:)$/.test(source)), []);
  assert.ok(readFileSync(PAGE).length <= 5e6);
  assertSameBytes(PAGE, join(dirname(PAGE), 'site/index.html'));
}

await withStudio(async (user) => {
  pageIsOneClosedFile();
  await keyboardDoesTheWholeJob(user);
  await fingersTurnAndZoom(user);
  await everyPanelIsLabelledAndFits(user);
  await sampleMovesByItself(user);
});
