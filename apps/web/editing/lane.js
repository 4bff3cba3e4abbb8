// The keys on the timeline. Each is a bar over its range, whose parts can be dragged.
import { box, fill, make, span, whenChanged } from '../kit/dom.js';
import { sideOf } from '../text/bones.js';
import { t } from '../text/language.js';
import { goToKey, keyName, rangeOf, shifted, shiftKey, timingOf } from './keys.js';

/** @import { Key } from '../engine/editor.js' */
/** @import { Page } from '../page.js' */
/** @import { Range } from './keys.js' */

/** While editing there is room for this many, so that a new key does not resize the picture. */
const LEAST_ROWS = 3;
/** The share of the timeline that is kept free for a key's name. */
const NAME_SHARE = 0.25;

/**
 * Keys of one thing share a row, and so do things that keep clear of each other. A name stands after the last key of its thing, or
 * where there is no room, before the first, or else within it.
 * @param {Key[]} keys
 * @param {Range[]} ranges
 * @param {number} lastFrame
 * @param {boolean} loops
 */
function layOut(keys, ranges, lastFrame, loops) {
  const things = keys.map((key) => `${keyName(key)} ${key.edit.time === undefined}`);
  const places = ranges.map(({ from, to }) => ({ from, to, row: -1, name: 'none' }));
  const [room, shifts] = [NAME_SHARE * lastFrame, loops ? [0, -lastFrame, lastFrame] : [0]];
  for (const thing of new Set(things)) {
    const own = places.filter((_, key) => things[key] === thing).sort((a, b) => a.to - b.to);
    const [first, last] = [own[0], own[own.length - 1]];
    if (last.to + room <= lastFrame) Object.assign(last, { name: 'after', to: last.to + room });
    else if (first.from >= room) Object.assign(first, { name: 'before', from: first.from - room });
    else first.name = 'within';
    /** @param {number} row */
    const isTaken = (row) => places.some((a) => a.row === row && own.some((b) => shifts.some((shift) => a.from + shift < b.to && b.from < a.to + shift)));
    let row = 0;
    while (isTaken(row)) row++;
    for (const place of own) place.row = row;
  }
  return places;
}

/**
 * @param {HTMLElement} bar
 * @param {Range} range
 */
function setRange(bar, range) {
  for (const [part, frame] of Object.entries(range)) bar.style.setProperty(`--${part}`, String(frame));
  bar.classList.toggle('holds', range.end > range.start);
}

/**
 * @param {Key} key
 * @param {number} index
 * @param {Range} range
 */
function keyBar(key, index, range) {
  const isTimed = key.edit.time !== undefined;
  const name = keyName(key);
  const label = isTimed ? t('{key}, frames {first} to {last}', { key: name, first: range.from, last: range.to }) : name;
  const grips = isTimed ? ['from', 'to', 'start', 'end'].map((part) => make('i', { 'data-part': part })) : [];
  const classes = ['key', key.kind === 'expression' || key.kind === 'gaze' || key.kind === 'look' ? 'face' : sideOf(key.subject), key.edit.muted ? 'muted' : ''];
  const bar = make('button', { 'type': 'button', 'class': classes.join(' '), 'title': label, 'aria-label': label, 'data-key': index }, span('name', name), ...grips);
  setRange(bar, range);
  return bar;
}

/**
 * @param {Page} page
 * @param {HTMLElement} lane
 */
function listenToKeyDrags(page, lane) {
  const { studio } = page;
  /** @type {{key: number, part: keyof Range | 'whole', x: number, range: Range, frames: number} | null} */
  let drag = null;
  /** @param {Event} event */
  const keyAt = ({ target }) => Number(/** @type {HTMLElement} */ (target).closest('.key')?.getAttribute('data-key') ?? -1);
  /** @param {number} key */
  const rangeAt = (key) => {
    const edit = studio.state.editor?.keys[key]?.edit;
    return edit?.time === undefined ? null : rangeOf(edit, timingOf(studio.state).rate);
  };
  /** @type {(key: number, range: Range) => void} */
  const showRange = (key, range) => lane.querySelectorAll(`[data-key="${key}"]`).forEach((bar) => setRange(/** @type {HTMLElement} */ (bar), range));
  /** @param {number} key */
  const choose = (key) => {
    if (page.layout.drawer !== 'edit') page.arrange({ drawer: 'edit' });
    goToKey(studio, key);
  };

  lane.addEventListener('pointerdown', (event) => {
    const [key, grip] = [keyAt(event), /** @type {keyof Range | undefined} */ (/** @type {HTMLElement} */ (event.target).dataset.part)];
    if (key < 0 || event.button !== 0) return;
    const [range, wasEditing] = [rangeAt(key), page.layout.drawer === 'edit'];
    choose(key);
    if (!range || !wasEditing) return;
    // The one mark of a key that does not hold moves it whole, or with Shift draws out its hold.
    const isOneMark = range.start === range.end && (grip === 'start' || grip === 'end');
    drag = { key, part: isOneMark ? (event.shiftKey ? 'end' : 'whole') : grip ?? 'whole', x: event.clientX, range, frames: 0 };
    lane.setPointerCapture(event.pointerId);
  });
  lane.addEventListener('pointermove', ({ clientX }) => {
    if (!drag) return;
    drag.frames = Math.round(((clientX - drag.x) / lane.clientWidth) * Number(lane.style.getPropertyValue('--frames')));
    showRange(drag.key, shifted(drag.range, drag.part, drag.frames, timingOf(studio.state).lastFrame));
  });
  for (const type of ['pointerup', 'lostpointercapture']) {
    lane.addEventListener(type, () => {
      if (!drag) return;
      const { key, part, range, frames } = drag;
      drag = null;
      showRange(key, range);
      if (frames && type === 'pointerup') shiftKey(studio, key, part, frames);
    });
  }
  lane.addEventListener('click', (event) => event.detail === 0 && keyAt(event) >= 0 && choose(keyAt(event)));
}

/**
 * The lane's name and the lane, as one more row of the timeline's grid.
 * @param {Page} page
 */
export function keyLane(page) {
  const [name, bars, now] = [span('key-lane-name', t('Keys')), box('bars'), box('now')];
  const lane = make('div', { 'class': 'key-lane', 'role': 'group', 'aria-label': t('Keys') }, bars, now);
  listenToKeyDrags(page, lane);

  const showKeys = whenChanged((/** @type {[Key[], number, number, boolean]} */ [keys, rate, lastFrame, loops]) => {
    const focused = bars.contains(document.activeElement) && document.activeElement?.getAttribute('data-key');
    const ranges = keys.map(({ edit }) => (edit.time === undefined ? { from: 0, start: 0, end: lastFrame, to: lastFrame } : rangeOf(edit, rate)));
    const places = layOut(keys, ranges, lastFrame, loops);
    // What reaches past a loop's seam is shown again on the other side.
    fill(bars, ...keys.flatMap((key, index) => (loops && key.edit.time !== undefined ? [0, -1, 1] : [0]).map((cycle) => {
      const bar = keyBar(key, index, ranges[index]);
      bar.style.setProperty('--row', String(places[index].row));
      bar.dataset.name = cycle ? 'none' : places[index].name;
      bar.style.setProperty('--shift', String(cycle * lastFrame));
      if (cycle) Object.assign(bar, { tabIndex: -1, ariaHidden: 'true', ariaLabel: null });
      return bar;
    })));
    bars.style.setProperty('--cycle', String(lastFrame));
    lane.style.setProperty('--rows', String(Math.max(0, ...places.map(({ row }) => row)) + 1));
    if (focused) /** @type {HTMLElement | null} */ (bars.querySelector(`[data-key="${focused}"]`))?.focus();
  });
  page.watch(['editor', 'preview', 'layout'], ({ editor, preview }) => {
    const isEditing = page.layout.drawer === 'edit';
    lane.hidden = name.hidden = !editor || !(isEditing || editor.keys.length);
    lane.style.setProperty('--least-rows', String(isEditing ? LEAST_ROWS : 1));
    lane.style.setProperty('--frames', String(Math.max((preview?.frameCount ?? 0) - 1, 1)));
    showKeys([editor?.cycle ? editor.keys : [], preview?.frameRate ?? 0, Math.max(editor?.cycle?.lastFrame ?? 0, 1), Boolean(editor?.cycle?.loops)]);
    for (const bar of bars.children) bar.classList.toggle('selected', isEditing && bar.getAttribute('data-key') === String(editor?.key));
  });
  page.watch(['clock', 'preview'], ({ clock, preview }) => now.style.setProperty('--frame', String(clock.time * (preview?.frameRate ?? 0))));
  return [name, lane];
}
