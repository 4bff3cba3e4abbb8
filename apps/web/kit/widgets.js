// Buttons, choices, menus and dialogs, on the browser's own elements, which bring their keys with them.
import { t } from '../text/language.js';
import { box, fill, make, newId, span } from './dom.js';
import { icon } from './icons.js';

/** @import { Child } from './dom.js' */
/** @import { IconName } from './icons.js' */

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {{icon?: IconName, look?: string, tip?: string}} [style]
 */
export function button(label, onclick, style = {}) {
  return make('button', { type: 'button', class: `button ${style.look ?? ''}`, title: style.tip, onclick },
    style.icon && icon(style.icon), span('label', label));
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} [onclick]
 */
export function iconButton(name, label, onclick) {
  return make('button', { type: 'button', class: 'button plain square', title: label, 'aria-label': label, onclick }, icon(name));
}

/**
 * @param {Element} toggle
 * @param {boolean} isPressed
 */
export const setPressed = (toggle, isPressed) => toggle.setAttribute('aria-pressed', String(isPressed));

/**
 * One of a few, as radio buttons that `look` dresses.
 * @template {string} Value
 * @param {string} label
 * @param {string} look
 * @param {[Value, ...Child[]][]} choices
 * @param {(value: Value) => void} choose
 */
export function radios(label, look, choices, choose) {
  const name = newId();
  const inputs = choices.map(([value]) => make('input', { type: 'radio', name, value, onchange: () => choose(value) }));
  const element = make('div', { class: `radios ${look}`, role: 'radiogroup', 'aria-label': label },
    ...choices.map(([, ...content], i) => make('label', {}, inputs[i], ...content)));
  return {
    element,
    inputs,
    /** @param {Value} value */
    show(value) {
      for (const input of inputs) input.checked = input.value === value;
    },
  };
}

/**
 * @param {HTMLSelectElement} list
 * @param {[string | number, string][]} choices each a value and its label
 */
export function setChoices(list, choices) {
  fill(list, ...choices.map(([value, label]) => make('option', { value }, label)));
}

/**
 * @param {string} label
 * @param {[string | number, string][]} choices
 * @param {(value: string) => void} choose
 */
export function dropDown(label, choices, choose) {
  const list = make('select', { 'aria-label': label });
  list.addEventListener('change', () => choose(list.value));
  setChoices(list, choices);
  return list;
}

/**
 * Makes `opener` show a list of actions. Returns both.
 * @param {HTMLButtonElement} opener
 * @param {HTMLElement[]} items
 */
export function menu(opener, ...items) {
  const gap = 6;
  const list = make('div', { class: 'menu', popover: 'auto', id: newId() }, ...items);
  opener.setAttribute('popovertarget', list.id);
  list.addEventListener('click', () => list.hidePopover(), { capture: true });
  list.addEventListener('beforetoggle', () => {
    const { left, right, top, bottom } = opener.getBoundingClientRect();
    const [opensLeft, opensUp] = [left > innerWidth / 2, top > innerHeight * 0.7];
    list.style.inset = [
      opensUp ? 'auto' : `${bottom + gap}px`, opensLeft ? `${innerWidth - right}px` : 'auto',
      opensUp ? `${innerHeight - top + gap}px` : 'auto', opensLeft ? 'auto' : `${left}px`,
    ].join(' ');
  });
  const whole = box('menu-holder', opener, list);
  whole.addEventListener('keydown', (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || !list.matches(':popover-open')) return;
    const usable = items.filter((item) => item.matches('button:enabled'));
    const at = usable.findIndex((item) => item === document.activeElement);
    usable.at((at < 0 ? Math.min(step, 0) : at + step) % usable.length)?.focus();
    event.preventDefault();
  });
  return whole;
}

/**
 * Shows a modal dialog, which is removed when it closes.
 * @param {string} title
 * @param {string} look
 * @param {Child[]} content
 */
export function showDialog(title, look, ...content) {
  const heading = make('h2', { id: newId() }, title);
  const dialog = make('dialog', { class: look, 'aria-labelledby': heading.id });
  fill(dialog, make('header', {}, heading, iconButton('close', t('Close'), () => dialog.close())), ...content);
  dialog.addEventListener('close', () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * A part of a dialog that scrolls, by keyboard too.
 * @param {Child[]} content
 */
export const dialogBody = (...content) => make('div', { class: 'body', tabindex: 0 }, ...content);

/**
 * A remark with an icon.
 * @param {IconName} name
 * @param {Child[]} content
 */
export const remark = (name, ...content) => make('p', { class: `remark ${name}` }, icon(name), span('', ...content));
