// What the editor's panels share: the names of keys, their frames, and what can be done to one.
import { boneName, handleName } from '../text/bones.js';
import { t, vrmName } from '../text/language.js';

/** @import { Edit, Key } from '../engine/editor.js' */
/** @import { State, Studio } from '../engine/studio.js' */

/**
 * A key's range, in whole frames: it eases in from `from`, holds from `start` to `end`, and has eased out by `to`.
 * @typedef {{from: number, start: number, end: number, to: number}} Range
 */

/** @returns {Record<string, string>} */
export const shapeNames = () => ({ fist: t('Fist'), open: t('Open hand'), point: t('Pointing'), grip: t('Grip'), peace: t('Peace'), relaxed: t('Relaxed') });

/** @param {Key} key */
export function keyName({ kind, subject, edit }) {
  const parts = {
    turn: () => [boneName(subject), t('Turn')],
    move: () => [handleName(subject), t('Move')],
    pin: () => [boneName(subject), t('Pin')],
    contact: () => [boneName(subject), edit.planted ? t('Planted') : t('Not planted')],
    hand: () => [boneName(subject), shapeNames()[String(edit.shape)]],
    look: () => [subject === 'head' ? boneName(subject) : t('Eyes'), t('Look')],
    expression: () => [vrmName(subject)],
    gaze: () => [t('Gaze')],
  };
  return parts[kind]().join(' · ');
}

/** @param {number | [number, number] | undefined} value */
const pairOf = (value = 0) => (Array.isArray(value) ? value : [value, value]);

/**
 * @param {Edit} edit one that has a time
 * @param {number} rate frames a second
 * @returns {Range}
 */
export function rangeOf({ time, ease }, rate) {
  const [[start, end], [easeIn, easeOut]] = [pairOf(time), pairOf(ease)].map((pair) => pair.map((seconds) => Math.round(seconds * rate)));
  return { from: start - easeIn, start, end, to: end + easeOut };
}

/**
 * @param {Edit} edit
 * @param {Range} range
 * @param {number} rate
 * @returns {Edit}
 */
export const withRange = (edit, { from, start, end, to }, rate) => ({
  ...edit, time: [start / rate, end / rate], ease: [(start - from) / rate, (to - end) / rate],
});

/**
 * Moves one part of a range, or all of it, as far as the other parts and the clip allow. An end of the hold takes its ease along.
 * @param {Range} range
 * @param {keyof Range | 'whole'} part
 * @param {number} frames
 * @param {number} lastFrame
 * @returns {Range}
 */
export function shifted({ from, start, end, to }, part, frames, lastFrame) {
  const [least, most] = {
    from: [-Infinity, start - from], start: [-start, end - start], end: [start - end, lastFrame - end], to: [end - to, Infinity], whole: [-start, lastFrame - end],
  }[part];
  const step = Math.min(Math.max(frames, least), most);
  /** @param {string[]} movers */
  const by = (...movers) => (part === 'whole' || movers.includes(part) ? step : 0);
  return { from: from + by('from', 'start'), start: start + by('start'), end: end + by('end'), to: to + by('end', 'to') };
}

/** The frames that keys lie on. While the clip cannot be fitted, a key can still be brought back into it. @param {State} state */
export const timingOf = ({ editor, preview }) => ({ rate: preview?.frameRate || 30, lastFrame: editor?.cycle?.lastFrame ?? Infinity });

/**
 * Selects a key, and goes to it unless it holds at the frame shown.
 * @param {Studio} studio
 * @param {number} key
 */
export function goToKey(studio, key) {
  const { editor, clock } = studio.state;
  studio.editor.select({ key });
  const edit = editor?.keys[key]?.edit;
  if (edit?.time === undefined) return;
  const { rate } = timingOf(studio.state);
  const { start, end } = rangeOf(edit, rate);
  studio.seek(Math.min(Math.max(clock.frame, start), end) / rate);
}

/**
 * @param {Studio} studio
 * @param {number} key
 * @param {keyof Range | 'whole'} part
 * @param {number} frames
 * @param {boolean} [goesOn]
 */
export function shiftKey(studio, key, part, frames, goesOn) {
  const [edit, { rate, lastFrame }] = [studio.state.editor?.keys[key]?.edit, timingOf(studio.state)];
  if (edit?.time === undefined) return;
  studio.editor.change(key, withRange(edit, shifted(rangeOf(edit, rate), part, frames, lastFrame), rate), goesOn);
  goToKey(studio, key);
}

/**
 * What can be done to the selected key. Each does nothing when there is none.
 * @param {Studio} studio
 */
export function keyActions(studio) {
  /** @param {(key: number, edit: Edit) => unknown} act */
  const selected = (act) => () => {
    const { editor } = studio.state;
    if (editor?.keys[editor.key]) act(editor.key, editor.keys[editor.key].edit);
  };
  return {
    copy: selected((key) => studio.editor.copy(key, false)),
    copyAcross: selected((key) => studio.editor.copy(key, true)),
    mirror: selected((key) => studio.editor.mirror(key)),
    mute: selected((key, edit) => studio.editor.change(key, { ...edit, muted: !edit.muted })),
    earlier: selected((key) => shiftKey(studio, key, 'whole', -1, true)),
    later: selected((key) => shiftKey(studio, key, 'whole', 1, true)),
    remove: selected((key) => studio.editor.remove(key)),

    /** To the next key in time, or with -1 to the one before. @param {number} way */
    step(way) {
      const { keys = [], key = -1 } = studio.state.editor ?? {};
      const order = [...keys.keys()].sort((a, b) => pairOf(keys[a].edit.time)[0] - pairOf(keys[b].edit.time)[0]);
      const place = order.indexOf(key);
      if (order.length) goToKey(studio, order.at((place < 0 ? Math.min(way, 0) : place + way) % order.length) ?? key);
    },
  };
}
