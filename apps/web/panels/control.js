// A row of widgets for any option, made from its row in the engine's table.
import { askForFiles } from '../input/files.js';
import { box, make, newId, setText, whenChanged } from '../kit/dom.js';
import { labelFor, plainNumber, slider, switchBox } from '../kit/fields.js';
import { button, dropDown, iconButton } from '../kit/widgets.js';
import { choiceText, optionText, t, term } from '../text/language.js';

/** @import { Option } from '../engine/studio.js' */
/** @import { Page } from '../page.js' */

/** @typedef {{own: string | null, inherited: string | null}} Value */

/**
 * Where a control's value is kept: in the recipe, or with the page.
 * @typedef {object} Store
 * @property {(option: Option) => Value} get
 * @property {(option: Option, text: string | null) => unknown} set
 * @property {boolean} isForPictures
 */

/**
 * The widgets at the end of a row. The first of `fields` is the one that the row's label names.
 * @typedef {{fields: HTMLElement[], extras?: HTMLElement[], show: (value: Value) => void}} Input
 * @typedef {(given: {page: Page, option: Option, label: string, set: (text: string | null) => void}) => Input} InputMaker
 */

/**
 * @param {Page} page
 * @returns {Store}
 */
export const recipeStore = ({ studio }) => ({
  get: ({ name }) => studio.state.settings?.values[name] ?? { own: null, inherited: null },
  set: ({ name }, text) => studio.set(name, text),
  isForPictures: false,
});

/** @param {() => void} onchange */
const textField = (onchange) => make('input', { type: 'text', autocomplete: 'off', spellcheck: 'false', onchange });

/** @type {InputMaker} */
function flagInput({ set }) {
  const input = switchBox((isOn) => set(isOn ? 'on' : 'off'));
  return { fields: [input], show: ({ own, inherited }) => { input.checked = (own ?? inherited) === 'on'; } };
}

/** @type {InputMaker} */
function choiceInput({ option, label, set }) {
  const list = dropDown(label, (option.choices ?? []).map((choice) => [choice, choiceText(choice)]), (choice) => set(choice || null));
  // Where the default depends on the output, leaving it alone is a choice of its own.
  const hasOneDefault = option.default !== null && !option.defaults;
  if (!hasOneDefault) list.prepend(make('option', { value: '' }, t('Default')));
  return { fields: [list], show: ({ own, inherited }) => { list.value = own ?? (hasOneDefault ? inherited : null) ?? ''; } };
}

/** @type {InputMaker} */
function numberInput({ option, label, set }) {
  const field = textField(() => set(plainNumber(field.value) || null));
  field.classList.add('number');
  const width = option.slider ? option.slider[1] - option.slider[0] : 0;
  const step = option.type === 'integer' || width > 30 ? 1 : width > 1.5 ? 0.05 : 0.01;
  const track = option.slider && slider(label, option.slider, step, set);
  return {
    fields: [field],
    extras: track ? [track] : [],
    show({ own, inherited }) {
      field.value = own ?? '';
      field.placeholder = inherited ?? '–';
      if (track) track.value = own ?? inherited ?? track.min;
    },
  };
}

/**
 * A field for each of several numbers that make one value. One that is left empty keeps what it
 * inherits, or takes `otherwise` from the numbers that were given.
 * @param {string} letters their names
 * @param {string} separator
 * @param {(given: string[]) => string} otherwise
 * @returns {InputMaker}
 */
const numbersInput = (letters, separator, otherwise) => ({ label, set }) => {
  /** @type {string[]} */
  let inheritedParts = [];
  const enter = () => {
    const parts = fields.map(({ value }) => plainNumber(value));
    const given = parts.filter(Boolean);
    set(given.length ? parts.map((part, i) => part || (inheritedParts[i] ?? otherwise(given))).join(separator) : null);
  };
  const fields = [...letters].map((letter) => {
    const field = textField(enter);
    field.classList.add('number');
    field.setAttribute('aria-label', `${label} ${letter}`);
    return field;
  });
  return {
    fields,
    show({ own, inherited }) {
      inheritedParts = inherited?.split(separator) ?? [];
      fields.forEach((field, i) => {
        field.value = own?.split(separator)[i] ?? '';
        field.placeholder = inheritedParts[i] ?? letters[i];
      });
    },
  };
};

const vectorInput = numbersInput('XYZ', ',', () => '0');
const sizeInput = numbersInput('WH', 'x', ([side]) => side);

/** @type {InputMaker} */
function textInput({ page, option, set }) {
  const field = textField(() => set(field.value.trim() || null));
  const suggestions = make('datalist', { id: newId() });
  if (option.name === 'cloth') {
    field.setAttribute('list', suggestions.id);
    page.watch(['files'], ({ files }) => suggestions.replaceChildren(...(files?.avatar.materials ?? []).map((value) => make('option', { value }))));
  }
  return {
    fields: [field],
    extras: [suggestions],
    show({ own, inherited }) {
      field.value = own ?? '';
      field.placeholder = inherited ?? '–';
    },
  };
}

/** @type {InputMaker} */
function colorInput({ set }) {
  const input = make('input', { type: 'color' });
  input.addEventListener('change', () => set(input.value.slice('#'.length)));
  return { fields: [input], show: ({ own, inherited }) => { input.value = `#${own ?? inherited}`; } };
}

/** @type {InputMaker} */
function fileInput({ page, option }) {
  const chooser = button('', () => askForFiles({}, ([file]) => page.studio.setFile(option.name, file)), { look: 'file' });
  return { fields: [chooser], show: ({ own, inherited }) => setText(chooser.children[0], own ?? inherited ?? t('Choose…')) };
}

/** @type {InputMaker} */
const absentInput = () => ({ fields: [make('output', { class: 'quiet' }, t('Not in a browser'))], show() {} });

/** @type {Record<Option['type'], InputMaker>} */
const INPUTS = {
  flag: flagInput, integer: numberInput, number: numberInput, vector: vectorInput, color: colorInput,
  choice: choiceInput, text: textInput, file: fileInput, folder: absentInput,
};

/**
 * A label, a button that resets, and the widgets. `mark` says whether the value is the user's own.
 * @param {{label: string, unit?: string | null, help?: string, reset: () => void}} about
 * @param {HTMLElement[]} fields
 * @param {HTMLElement[]} [extras]
 */
export function settingRow({ label, unit, help, reset }, fields, extras = []) {
  const resetter = iconButton('reset', t('Reset {name}', { name: label }), () => {
    reset();
    fields[0].focus();
  });
  const described = make('span', { id: newId(), class: 'help', hidden: true }, help);
  if (help) for (const field of fields) field.setAttribute('aria-describedby', described.id);
  const element = box('setting', labelFor(label, unit, fields[0]), resetter, ...extras, ...fields, described);
  /** @param {boolean} isChanged */
  const mark = (isChanged) => {
    element.classList.toggle('changed', isChanged);
    resetter.hidden = !isChanged;
  };
  return { element, mark };
}

/**
 * @param {Page} page
 * @param {Option} option
 * @param {Store} store
 */
export function control(page, option, store) {
  const { label, help } = optionText(option, store.isForPictures);
  /** @param {string | null} text */
  const set = (text) => {
    store.set(option, text);
    input.show(store.get(option)); // which also takes back what was refused
  };
  const isSize = store.isForPictures && option.name === 'size';
  const input = (option.unavailable ? absentInput : isSize ? sizeInput : INPUTS[option.type])({ page, option, label, set });
  const row = settingRow({ label, help, unit: option.unit && term(option.unit), reset: () => set(null) }, input.fields, input.extras);
  row.element.dataset.option = option.name;
  const show = whenChanged((/** @type {Value} */ value) => {
    input.show(value);
    row.mark(value.own !== null);
  });
  page.watch([store.isForPictures ? 'layout' : 'settings'], () => show(store.get(option)));
  return row.element;
}

/**
 * A line that explains whichever setting within `area` has the pointer or the focus.
 * @param {HTMLElement} area
 * @param {string} [otherwise]
 */
export function helpLine(area, otherwise = '') {
  const line = make('p', { class: 'help-line', 'aria-hidden': 'true' }, otherwise);
  for (const type of ['pointerover', 'focusin']) {
    area.addEventListener(type, ({ target }) => {
      if (target === line) return; // A long help grows over the pointer.
      setText(line, /** @type {Element} */ (target).closest('.setting')?.querySelector('.help')?.textContent || otherwise);
    });
  }
  return line;
}
