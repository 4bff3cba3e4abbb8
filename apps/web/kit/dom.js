// Making and changing elements. Text only ever becomes text nodes, so no name from a file is markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * An element. A property that starts with "on" is a listener, and any other an attribute, which
 * false and undefined leave out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} [properties]
 * @param {Child[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (typeof value === 'function') element.addEventListener(name.slice('on'.length), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? '' : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {string} classes
 * @param {Child[]} children
 */
export const box = (classes, ...children) => make('div', { class: classes }, ...children);

/**
 * @param {string} classes
 * @param {Child[]} children
 */
export const span = (classes, ...children) => make('span', { class: classes }, ...children);

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => typeof child === 'string' || child instanceof Node));
}

/**
 * As `fill`, and the focus goes to the control that has the place of the one that had it.
 * @param {Element} element
 * @param {Child[]} children
 */
export function refill(element, ...children) {
  const controls = () => /** @type {HTMLElement[]} */ ([...element.querySelectorAll('input, select, button')]);
  const focused = controls().findIndex((control) => control === document.activeElement);
  fill(element, ...children);
  controls()[focused]?.focus({ preventScroll: true });
}

/**
 * An element of an SVG picture.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function shape(tag, attributes) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/**
 * Leaves equal text alone, so that a screen reader does not say it again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

let lastId = 0;
export const newId = () => `part-${++lastId}`;

/**
 * A function that calls `build` only when its value differs from the last one's. Widgets that are
 * not rebuilt keep their focus and their half-typed text.
 * @template Value
 * @param {(value: Value) => void} build
 * @returns {(value: Value) => void}
 */
export function whenChanged(build) {
  /** @type {string | undefined} */
  let last;
  return (value) => {
    const now = JSON.stringify([value]);
    if (now === last) return;
    last = now;
    build(value);
  };
}
