// The fields of the composing panel, which is built anew from the recipe whenever that changes.
import { box } from '../kit/dom.js';
import { numberBox, row, switchBox } from '../kit/fields.js';
import { dropDown, iconButton } from '../kit/widgets.js';

/** @import { Child } from '../kit/dom.js' */

const MOST_DECIMALS = 3;

/**
 * An empty field gives undefined, and what is no number is taken back.
 * @param {string} label
 * @param {number | undefined} value
 * @param {(value: number | undefined) => unknown} put which returns false to refuse it
 * @param {string} [placeholder] what applies when it is empty
 */
export function numberField(label, value, put, placeholder) {
  const shown = value === undefined ? '' : String(Number(value.toFixed(MOST_DECIMALS)));
  const field = numberBox(label, (text) => {
    const typed = text ? Number(text) : undefined;
    if (!Number.isFinite(typed ?? 0) || put(typed) === false) field.value = shown;
  });
  return Object.assign(field, { value: shown, placeholder: placeholder ?? '' });
}

/**
 * @param {string} label
 * @param {[string, string][]} choices
 * @param {string} value which is listed even when it is not among them
 * @param {(value: string) => unknown} put
 */
export function choiceField(label, choices, value, put) {
  const list = dropDown(label, choices.some(([each]) => each === value) ? choices : [[value, value], ...choices], put);
  list.value = value;
  return list;
}

/**
 * A list whose first line says what choosing from it does.
 * @param {string} label
 * @param {string[]} names
 * @param {(name: string) => unknown} add
 */
export function adder(label, names, add) {
  const list = choiceField(label, [['', `${label}…`], ...named(names)], '', (name) => name && add(name));
  list.classList.add('adder');
  return list;
}

/** @type {(names: string[]) => [string, string][]} */
export const named = (names) => names.map((name) => [name, name]);

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(isOn: boolean) => unknown} put
 */
export const switchRow = (label, checked, put) => row(label, null,
  Object.assign(switchBox(put), { checked }));

/**
 * @param {string} label
 * @param {string} unit
 * @param {number} scale from the recipe's unit to the one shown
 * @param {number[] | undefined} vector
 * @param {(vector: number[]) => unknown} put
 */
export function vectorRow(label, unit, scale, vector, put) {
  const numbers = vector ?? [0, 0, 0];
  return row(label, unit, ...[...'XYZ'].map((axis, i) => (
    numberField(`${label} ${axis}`, numbers[i] * scale, (typed) => put(numbers.map((number, k) => (k === i ? (typed ?? 0) / scale : number)))))));
}

/**
 * One of a list, with its own first line and a way to remove it.
 * @param {Child[]} head
 * @param {[label: string, remove: () => unknown]} removal
 * @param {Child[]} rows
 */
export const item = (head, [label, remove], ...rows) => box('item', box('row tight', ...head, iconButton('trash', label, remove)), ...rows);

/**
 * The ways to change one of an option's values.
 * @template {object} Value
 * @param {Value[]} values
 * @param {number} index
 * @param {(values: Value[]) => boolean} put
 */
export function changing(values, index, put) {
  return {
    set: (/** @type {Partial<Value>} */ members) => put(values.map((value, i) => (i === index ? { ...value, ...members } : value))),
    remove: () => put(values.filter((_, i) => i !== index)),
  };
}
