// The page's language. English is written where it is used, and is the key to its translations;
// what has no translation stays English.
import { CHOICES, OPTIONS, PICTURE_OPTIONS } from './options.js';
import { PHRASES } from './phrases.js';
import { STEPS } from './steps.js';
import { TERMS, VRM_NAMES } from './terms.js';

/** @import { Option } from '../engine/studio.js' */

/** @typedef {[japanese: string, korean: string]} Translations */

/** English, then the columns of the tables. Each name says in its own words who translated it. */
export const LANGUAGES = [
  { code: 'en', name: 'English' },
  { code: 'ja', name: '日本語（AI翻訳）' },
  { code: 'ko', name: '한국어 (AI 번역)' },
];

let column = -1;

/**
 * Takes the first of these language tags that the page speaks, or else English. Returns its code.
 * @param {readonly string[]} wanted
 */
export function chooseLanguage(wanted) {
  const found = wanted.map((tag) => LANGUAGES.findIndex(({ code }) => code === tag.toLowerCase().split('-')[0]));
  column = (found.find((index) => index >= 0) ?? 0) - 1;
  return LANGUAGES[column + 1].code;
}

/**
 * @template Entry
 * @param {Record<string, Entry[]>} table
 * @param {string} key
 * @returns {Entry | undefined}
 */
const lookUp = (table, key) => (Object.hasOwn(table, key) ? table[key][column] : undefined);

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * A phrase of the page, with its {places} filled. Give it a literal, which a test can find.
 * @param {string} english
 * @param {Record<string, string | number>} [values]
 */
export function t(english, values = {}) {
  return (lookUp(PHRASES, english) ?? english).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * A word from the engine's tables: a section, a format, a fault or a unit.
 * @param {string} english
 */
export const term = (english) => lookUp(TERMS, english) ?? english;

/** @param {string} english a step of importing a file into an engine */
export const importStep = (english) => lookUp(STEPS, english) ?? english;

/**
 * An option's label and help.
 * @param {Option} option
 * @param {boolean} isForPictures whose options share some names with others
 */
export function optionText(option, isForPictures) {
  const [label, help] = lookUp(isForPictures ? PICTURE_OPTIONS : OPTIONS, option.name) ?? [option.label, capitalised(option.help)];
  return { label, help: option.unset ? `${help} ${t('If empty: {meaning}.', { meaning: term(option.unset) })}` : help };
}

/** @param {string} choice */
export function choiceText(choice) {
  if (/^-?[xyz]$/.test(choice)) return choice.toUpperCase();
  const english = /^(vat|nlerp)$/.test(choice) ? choice.toUpperCase() : capitalised(choice.replaceAll('-', ' '));
  return lookUp(CHOICES, choice) ?? english;
}

/**
 * A bone or a preset expression, from its VRM name. Any other name is left as its author wrote it.
 * @param {string} name
 */
export function vrmName(name) {
  if (!Object.hasOwn(VRM_NAMES, name)) return name;
  return lookUp(VRM_NAMES, name) ?? capitalised(name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));
}
