// The keyboard's shortcuts: one table, which the page obeys and its help lists.
import { editingShortcuts } from '../editing/shortcuts.js';
import { t } from '../text/language.js';
import { askToOpen, download } from './files.js';

/** @import { Page } from '../page.js' */

/**
 * @typedef {object} Shortcut
 * @property {string[]} shown the keys, as the help names them
 * @property {string} meaning
 * @property {boolean} [command] held with Ctrl, or with ⌘ on a Mac
 * @property {Record<string, (shift: boolean) => unknown>} keys
 */

const COMMAND = /Mac|iPad/.test(navigator.userAgent) ? '⌘' : 'Ctrl+';
/** One press moves the camera as a drag over this share of the picture's height does. */
const CAMERA_STEP = 0.04;
const LONG_STEP_FRAMES = 10;
const CONTROL_KEYS = [' ', 'arrowleft', 'arrowright', 'home', 'end'];

/**
 * @param {Page} page
 * @returns {Shortcut[]}
 */
export function shortcuts(page) {
  const { studio } = page;
  /** @type {(frames: number) => (shift: boolean) => void} */
  const step = (frames) => (shift) => studio.step(shift ? frames * LONG_STEP_FRAMES : frames);
  /** @type {(across: number, down: number) => (shift: boolean) => void} */
  const camera = (across, down) => (shift) => studio[shift ? 'pan' : 'turn'](across * CAMERA_STEP, down * CAMERA_STEP);
  const [nearer, further] = [() => studio.zoom(1), () => studio.zoom(-1)];
  return [
    { shown: ['Space'], meaning: t('Play or pause'), keys: { ' ': () => studio.setView({ playing: !studio.state.view.playing }) } },
    { shown: ['←', '→'], meaning: t('Step one frame, or ten with Shift'), keys: { arrowleft: step(-1), arrowright: step(1) } },
    {
      shown: ['Home', 'End'],
      meaning: t('Go to the first or last frame'),
      keys: { home: () => studio.seek(0), end: () => studio.step(studio.state.preview?.frameCount ?? 0) },
    },
    {
      shown: ['1', '2', '3'],
      meaning: t('Result, Compare, Crowd'),
      keys: { 1: () => studio.setView({ mode: 'result' }), 2: () => studio.setView({ mode: 'compare' }), 3: () => studio.setView({ mode: 'crowd' }) },
    },
    {
      shown: ['W', 'A', 'S', 'D'],
      meaning: t('Turn the camera, or move it with Shift'),
      keys: { w: camera(0, -1), a: camera(-1, 0), s: camera(0, 1), d: camera(1, 0) },
    },
    { shown: ['+', '−'], meaning: t('Zoom'), keys: { '+': nearer, '=': nearer, '-': further } },
    { shown: ['0'], meaning: t('Reset the camera'), keys: { 0: () => studio.resetCamera() } },
    ...editingShortcuts(page),
    { shown: [`${COMMAND}O`], meaning: t('Open files'), command: true, keys: { o: () => askToOpen(studio, 'any') } },
    { shown: [`${COMMAND}S`], meaning: t('Save the recipe'), command: true, keys: { s: () => download(studio.saveRecipe()) } },
    { shown: [`${COMMAND}E`], meaning: t('Export'), command: true, keys: { e: () => page.arrange({ drawer: 'export' }) } },
    { shown: [`${COMMAND}Z`], meaning: t('Undo'), command: true, keys: { z: (shift) => (shift ? studio.redo() : studio.undo()) } },
    { shown: [`${COMMAND}Y`], meaning: t('Redo'), command: true, keys: { y: () => studio.redo() } },
  ];
}

/**
 * The key in lower case. Under a Korean or kana layout, the letter is that of the key's place.
 * @param {KeyboardEvent} event
 */
function keyOf({ key, code }) {
  const isLatin = /^[ -~]+$/.test(key) && key !== 'Process';
  return (isLatin ? key : code.replace(/^(Key|Digit)/, '')).toLowerCase();
}

/** @param {Page} page */
export function listenToKeys(page) {
  // Space and the arrows belong to a control that was reached by keyboard. After a click on a
  // button, they still play and step.
  let usesPointer = false;
  addEventListener('pointerdown', () => { usesPointer = true; }, { capture: true });

  addEventListener('keydown', (event) => {
    if (event.key === 'Tab') usesPointer = false;
    if (event.defaultPrevented || event.altKey || event.isComposing || document.querySelector('dialog, :popover-open')) return;
    const [key, command] = [keyOf(event), event.ctrlKey || event.metaKey];
    const target = /** @type {HTMLElement} */ (event.target);
    const run = shortcuts(page).find((each) => Boolean(each.command) === command && Object.hasOwn(each.keys, key))?.keys[key];
    if (!run) return;

    if (target.matches('input[type=text]')) {
      if (!command || key === 'z' || key === 'y') return;
      target.dispatchEvent(new Event('change')); // which enters half-typed text
    } else if (target.matches('select') && !command) {
      return;
    } else if (CONTROL_KEYS.includes(key)) {
      const ownsKey = key === ' '
        ? target.matches('button, summary, [type=checkbox], [type=radio]:not(:checked)') && !usesPointer
        : target.matches('[type=range]') || (target.matches('[type=radio]') && !usesPointer);
      if (ownsKey) return;
      if (key === ' ' && usesPointer) target.blur();
    }
    event.preventDefault();
    run(event.shiftKey);
  });
}
