// The selected key: what can be done to it, its time, and its values.
import { box, make, refill, whenChanged } from '../kit/dom.js';
import { numberBox, row, slider, switchBox } from '../kit/fields.js';
import { dropDown, iconButton, setChoices, setPressed } from '../kit/widgets.js';
import { boneName, isFinger, sideOf } from '../text/bones.js';
import { t } from '../text/language.js';
import { goToKey, keyActions, keyName, rangeOf, shapeNames, timingOf, withRange } from './keys.js';

/** @import { Edit, Key } from '../engine/editor.js' */
/** @import { Page } from '../page.js' */

/**
 * @typedef {(change: (edit: Edit) => Edit, goesOn?: boolean) => void} Put
 * @typedef {{element: HTMLElement, show: (edit: Edit) => void}} Row
 */

const PERCENT = 100;
const MOST_GAZE_DEGREES = 90;
const USUAL_EASE_FRAMES = 10;

/** @type {(numbers: number[], index: number, value: number) => number[]} */
const replaced = (numbers, index, value) => numbers.map((number, i) => (i === index ? value : number));

/**
 * @param {string} label
 * @param {string | null} unit
 * @param {HTMLElement[]} fields
 * @param {Row['show']} show
 * @returns {Row}
 */
const shownRow = (label, unit, fields, show) => ({ element: row(label, unit, ...fields), show });

/**
 * @param {{label: string, unit: string, parts: string[]}} names
 * @param {(edit: Edit) => number[]} read
 * @param {(edit: Edit, numbers: number[]) => Edit} write
 * @param {Put} put
 */
function numbersRow({ label, unit, parts }, read, write, put) {
  const fields = parts.map((part, changed) => numberBox(part, (text) => put((edit) => {
    const typed = Number(text);
    return Number.isFinite(typed) ? write(edit, replaced(read(edit), changed, typed)) : edit;
  })));
  return shownRow(label, unit, fields, (edit) => read(edit).forEach((number, i) => { fields[i].value = String(Number(number.toFixed(1))); }));
}

/**
 * @param {string} label
 * @param {string} unit
 * @param {string} member
 * @param {number} scale from the recipe's unit to the one shown
 * @param {Put} put
 */
const vectorRow = (label, unit, member, scale, put) => numbersRow({ label, unit, parts: [...'XYZ'].map((axis) => `${label} ${axis}`) },
  (edit) => /** @type {number[]} */ (edit[member]).map((number) => number * scale),
  (edit, numbers) => ({ ...edit, [member]: numbers.map((number) => number / scale) }), put);

/**
 * @param {string} label
 * @param {[number, number]} range
 * @param {(edit: Edit) => number} read
 * @param {(edit: Edit, value: number) => Edit} write
 * @param {Put} put
 */
function sliderRow(label, range, read, write, put) {
  const track = slider(label, range, (range[1] - range[0]) / PERCENT, (text) => put((edit) => write(edit, Number(text)), true));
  return shownRow(label, null, [track], (edit) => { track.valueAsNumber = read(edit); });
}

/**
 * @param {string} label
 * @param {(edit: Edit) => boolean} read
 * @param {(edit: Edit, isOn: boolean) => Edit} write
 * @param {Put} put
 */
function switchRow(label, read, write, put) {
  const input = switchBox((isOn) => put((edit) => write(edit, isOn)));
  return shownRow(label, null, [input], (edit) => { input.checked = read(edit); });
}

/**
 * @param {Page} page
 * @param {Key} key
 * @param {Put} put
 * @returns {Row[]}
 */
function timeRows({ studio }, key, put) {
  const range = (/** @type {Edit} */ edit) => rangeOf(edit, timingOf(studio.state).rate);
  /** @type {(edit: Edit, hold: number[], ease: number[]) => Edit} */
  const timed = (edit, hold, ease) => {
    const { rate, lastFrame } = timingOf(studio.state);
    const [start, end] = hold.map((frame) => Math.min(Math.max(Math.round(frame), 0), lastFrame));
    const [easeIn, easeOut] = ease.map((frames) => Math.max(Math.round(frames), 0));
    return withRange(edit, { from: start - easeIn, start, end, to: end + easeOut }, rate);
  };
  const holdOf = (/** @type {Edit} */ edit) => [range(edit).start, range(edit).end];
  const easeOf = (/** @type {Edit} */ edit) => [range(edit).start - range(edit).from, range(edit).to - range(edit).end];
  /** An end that passes the other takes it along. @type {(edit: Edit, hold: number[]) => number[]} */
  const inOrder = (edit, [start, end]) => (start <= end ? [start, end] : Array(2).fill(start === holdOf(edit)[0] ? end : start));

  const whole = switchRow(t('Throughout the clip'), ({ time }) => time === undefined, (edit, isOn) => (isOn
    ? { ...edit, time: undefined, ease: undefined }
    : timed(edit, Array(2).fill(studio.state.clock.frame), Array(2).fill(USUAL_EASE_FRAMES))), put);
  if (key.edit.time === undefined) return [whole];
  return [
    whole,
    numbersRow({ label: t('Holds'), unit: t('frames'), parts: [t('First frame'), t('Last frame')] }, holdOf, (edit, hold) => timed(edit, inOrder(edit, hold), easeOf(edit)), put),
    numbersRow({ label: t('Eases in and out'), unit: t('frames'), parts: [t('Ease in'), t('Ease out')] }, easeOf, (edit, ease) => timed(edit, holdOf(edit), ease), put),
  ];
}

/**
 * A pin that changes what it is on stays where it starts.
 * @param {Page} page
 * @param {Key} key
 * @param {Put} put
 */
function anchorRow({ studio }, { subject }, put) {
  const ownLimb = new RegExp(`^${sideOf(subject)}(${subject.endsWith('Hand') ? 'UpperArm|LowerArm|Hand' : 'UpperLeg|LowerLeg|Foot|Toes'})$`);
  const bones = (studio.state.editor?.bones ?? []).filter((bone) => !ownLimb.test(bone) && !isFinger(bone));
  const list = dropDown(t('Pinned to'), [], (on) => put((edit) => ({ ...edit, on, at: undefined, turned: undefined })));
  setChoices(list, [['world', t('A place')], ['travel', t('A place that travels along')], ...bones.map((bone) => /** @type {[string, string]} */ ([bone, boneName(bone)]))]);
  return shownRow(t('Pinned to'), null, [list], ({ on }) => { list.value = String(on ?? 'world'); });
}

/**
 * @param {Page} page
 * @param {Key} key
 * @param {Put} put
 * @returns {Row[]}
 */
function valueRows(page, key, put) {
  const weight = () => sliderRow(t('Strength'), [0, 1], (edit) => Number(edit.weight), (edit, value) => ({ ...edit, weight: value }), put);
  const place = () => vectorRow(t('Place'), key.edit.metres ? 'cm' : t('% of leg'), 'at', PERCENT, put);
  /** @type {(label: string, index: number, sign: number) => Row} */
  const gaze = (label, index, sign) => sliderRow(label, [-MOST_GAZE_DEGREES, MOST_GAZE_DEGREES], (edit) => sign * /** @type {number[]} */ (edit.gaze)[index],
    (edit, value) => ({ ...edit, gaze: replaced(/** @type {number[]} */ (edit.gaze), index, sign * value) }), put);
  const shape = () => {
    const list = dropDown(t('Shape'), Object.entries(shapeNames()), (chosen) => put((edit) => ({ ...edit, shape: chosen })));
    return shownRow(t('Shape'), null, [list], (edit) => { list.value = String(edit.shape); });
  };
  return {
    turn: () => [vectorRow(t('Turn'), '°', 'by', 1, put)],
    move: () => [vectorRow(t('Move'), /Hand|Arm/.test(key.subject) ? t('% of arm') : t('% of leg'), 'by', PERCENT, put)],
    pin: () => [anchorRow(page, key, put), ...(key.edit.at ? [place()] : [])],
    contact: () => [switchRow(t('Planted'), (edit) => Boolean(edit.planted), (edit, planted) => ({ ...edit, planted }), put)],
    look: () => [switchRow(t('The head turns too'), (edit) => edit.look === 'head', (edit, isOn) => ({ ...edit, look: isOn ? 'head' : 'eyes' }), put), place()],
    hand: () => [shape(), weight()],
    expression: () => [weight()],
    gaze: () => [gaze(t('Sideways'), 0, 1), gaze(t('Up and down'), 1, -1)],
  }[key.kind]();
}

/** @param {Page} page */
function actionBar({ studio }) {
  const actions = keyActions(studio);
  const mute = iconButton('mute', t('Mute the key'), actions.mute);
  const element = box('row tight key-actions',
    iconButton('copy', t('Copy the key to this frame'), actions.copy), iconButton('both', t('Copy the key to the other side'), actions.copyAcross),
    iconButton('mirror', t('Mirror the key'), actions.mirror), mute, iconButton('trash', t('Delete the key'), actions.remove));
  return { element, mute };
}

/** @param {Page} page */
export function keyForm(page) {
  const { studio } = page;
  const chooser = dropDown(t('Key'), [], (key) => goToKey(studio, Number(key)));
  const [actions, fields] = [actionBar(page), box('')];
  const selected = () => studio.state.editor?.keys[studio.state.editor.key];
  /** @type {Row[]} */
  let rows = [];
  const showValues = () => rows.forEach(({ show }) => show(selected()?.edit ?? {}));
  /** @type {Put} */
  const put = (change, goesOn) => {
    const [key, index] = [selected(), studio.state.editor?.key ?? -1];
    if (key) studio.editor.change(index, change(key.edit), goesOn);
    showValues(); // which also takes back what was refused
  };

  const showNames = whenChanged((/** @type {string[]} */ names) => setChoices(chooser, [t('No key is selected'), ...names].map((name, i) => [i - 1, name])));
  const buildRows = whenChanged(() => {
    const key = selected();
    rows = key ? [...valueRows(page, key, put), ...timeRows(page, key, put)] : [];
    refill(fields, ...rows.map(({ element }) => element));
  });
  page.watch(['editor'], ({ editor }) => {
    const [key, { rate }] = [selected(), timingOf(studio.state)];
    showNames((editor?.keys ?? []).map((each) => (each.edit.time === undefined ? keyName(each) : `${keyName(each)} · ${rangeOf(each.edit, rate).start}`)));
    chooser.value = String(editor?.key ?? -1);
    chooser.disabled = !editor?.keys.length;
    for (const control of actions.element.querySelectorAll('button')) control.disabled = !key;
    setPressed(actions.mute, Boolean(key?.edit.muted));
    buildRows([key?.kind, key?.subject, key?.edit.time === undefined, Boolean(key?.edit.at), key?.edit.metres, editor?.bones]);
    showValues();
  });
  return make('footer', { class: 'key-form' }, chooser, actions.element, fields);
}
