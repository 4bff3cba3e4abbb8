// Every word of the page, and of the engine's tables, has its Japanese and its Korean.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chooseLanguage, optionText, t } from '../../apps/web/text/language.js';
import { CHOICES, OPTIONS, PICTURE_OPTIONS } from '../../apps/web/text/options.js';
import { PHRASES } from '../../apps/web/text/phrases.js';
import { STEPS } from '../../apps/web/text/steps.js';
import { TERMS, VRM_NAMES } from '../../apps/web/text/terms.js';
import { withStudio } from './studio.mjs';

const SCRIPTS = [/[\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Han}]/u, /\p{sc=Hangul}/u];

function assertCovers(table, keys, what) {
  assert.deepEqual([...new Set(keys)].filter((key) => !Object.hasOwn(table, key)), [], `${what} that apps/web/text does not translate`);
}

function phrasesAreThoseOfThePage() {
  const folder = join(process.env.MARIONETTE_SOURCE, 'apps/web');
  const sources = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.js')).map((name) => readFileSync(join(folder, name), 'utf8'));
  const used = sources.flatMap((text) => [...text.matchAll(/\bt\('([^']*)'/g)].map(([, phrase]) => phrase));
  assertCovers(PHRASES, used, 'phrases');
  assert.deepEqual(Object.keys(PHRASES).filter((phrase) => !used.includes(phrase)), [], 'phrases that the page does not use');
  const places = (text) => (text.match(/\{\w+\}/g) ?? []).sort();
  for (const [english, translations] of Object.entries(PHRASES)) {
    for (const translation of translations) assert.deepEqual(places(translation), places(english), english);
  }
}

function eachColumnIsInItsOwnScript() {
  for (const [key, columns] of [PHRASES, TERMS, VRM_NAMES, CHOICES, OPTIONS, PICTURE_OPTIONS].flatMap(Object.entries)) {
    SCRIPTS.forEach((script, column) => [columns[column]].flat().forEach((text) => assert.match(text, script, key)));
  }
}

function englishFillsTheGaps() {
  assert.equal(chooseLanguage(['fr-FR', 'ko-KR', 'ja']), 'ko');
  assert.equal(t('A new {thing}', { thing: 'phrase' }), 'A new phrase');
  assert.deepEqual(optionText({ name: 'new', label: 'New', help: 'It is new.' }, false), { label: 'New', help: 'It is new.' });
  assert.equal(chooseLanguage(['fr-FR']), 'en');
}

function tablesAreTranslated({ sections, pictureOptions, formats, faults, bones, targets }) {
  const options = sections.flatMap((section) => section.options);
  const usable = [...options, ...pictureOptions].filter(({ unavailable }) => !unavailable);
  assertCovers(OPTIONS, options.map(({ name }) => name), 'options');
  assertCovers(PICTURE_OPTIONS, pictureOptions.map(({ name }) => name), 'options of pictures');
  assertCovers(CHOICES, usable.flatMap(({ choices }) => choices ?? []).filter((choice) => !/^-?[xyz]$/.test(choice)), 'choices');
  assertCovers(TERMS, [
    ...sections.flatMap(({ page, title }) => [page, title]),
    ...usable.flatMap(({ unset }) => unset ?? []),
    ...[...formats.filter(({ output }) => output === 'file'), ...faults].map(({ label }) => label),
  ], 'terms');
  assertCovers(STEPS, targets.flatMap((target) => target.formats).flatMap(({ steps }) => steps), 'steps');
  assertCovers(VRM_NAMES, bones.map(({ name }) => name.replace(/^(?:left|right)(.)/, (_, letter) => letter.toLowerCase())), 'bones');
}

phrasesAreThoseOfThePage();
eachColumnIsInItsOwnScript();
englishFillsTheGaps();

await withStudio(async (user) => {
  tablesAreTranslated(await user.run(() => globalThis.studio.tables));

  assert.equal(await user.run(() => globalThis.control('言語').selectedOptions[0].text), '日本語（AI翻訳）');
  writeFileSync('empty.vrm', 'glTF');
  await user.drop('empty.vrm');
  assert.match(await user.textOf('.message strong'), SCRIPTS[0]);

  await user.select('言語', 'ko');
  assert.match(await user.textOf('.message strong'), SCRIPTS[1]);
  await user.start();
  await user.click('설정');
  assert.match(await user.textOf('[data-option=ground]'), /바닥에 세우기/);
  assert.equal(await user.run(() => document.documentElement.lang), 'ko');
}, { language: 'ja-JP' });
