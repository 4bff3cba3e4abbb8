// The rows and inputs of a panel's forms.
import { box, make, newId, span } from './dom.js';

/** @import { Child } from './dom.js' */

/**
 * A number as a Japanese keyboard or a decimal comma gives it, in the form that the engine reads.
 * @param {string} text
 */
export const plainNumber = (text) => text.normalize('NFKC').trim().replace(/[,。]/, '.').replace(/^[−ー]/, '-');

/**
 * @param {string} label
 * @param {(text: string) => void} enter is given the text as a plain number
 */
export const numberBox = (label, enter) => make('input', {
  'type': 'text', 'class': 'number', 'inputmode': 'decimal', 'autocomplete': 'off', 'aria-label': label, 'title': label,
  'onchange': ({ target }) => enter(plainNumber(target.value)),
});

/** @param {(isOn: boolean) => unknown} set */
export const switchBox = (set) => make('input', { type: 'checkbox', role: 'switch', onchange: ({ target }) => set(target.checked) });

/**
 * @param {string} label
 * @param {[number, number]} range
 * @param {number} step
 * @param {(text: string) => void} set
 */
export function slider(label, [min, max], step, set) {
  const input = make('input', { type: 'range', min, max, step, 'aria-label': label });
  input.addEventListener('input', () => set(input.value));
  return input;
}

/**
 * The label of a row, which it ties to `field`.
 * @param {string} label
 * @param {string | null | undefined} unit
 * @param {HTMLElement} field
 */
export function labelFor(label, unit, field) {
  field.id = newId();
  return make('label', { for: field.id }, label, unit && ' ', unit && span('unit', `(${unit})`));
}

/**
 * @param {string} label names the first field
 * @param {string | null} unit
 * @param {HTMLElement[]} fields
 */
export const row = (label, unit, ...fields) => box('setting', labelFor(label, unit, fields[0]), ...fields);

/**
 * @param {string} title
 * @param {Child[]} content
 */
export const group = (title, ...content) => make('section', { class: 'group' }, make('h3', {}, title), ...content);
