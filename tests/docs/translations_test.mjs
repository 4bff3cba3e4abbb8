// A translation has the commands, links, steps and figures of its English page.
import assert from 'node:assert/strict';
import { blocksOf, GUIDES, languageOf, linksOf, markedIn, originalOf, proseOf } from './markdown.mjs';

const sorted = (items) => [...new Set(items)].sort();

const PARTS = {
  'code blocks': (page) => blocksOf(page).map(({ kind, code }) => [kind, code]),
  'code in sentences': (page) => sorted(markedIn(page, '`')),
  'links': (page) => sorted(linksOf(page).map(({ target, anchor }) => `${originalOf(target)}#${anchor}`)),
  'headings, steps and rows': (page) => proseOf(page).match(/^(#+|\d+\.|-|\|) /gm),
  'figures in tables': (page) => proseOf(page).match(/^\|.*/gm)?.map((row) => sorted(row.match(/\d[\d,]*(\.\d+)?(?<!,)/g) ?? [])),
};

const translations = GUIDES.filter((page) => languageOf(page) !== 'en');
assert.ok(translations.length >= 4);
for (const page of translations) {
  for (const [name, partOf] of Object.entries(PARTS)) assert.deepEqual(partOf(page), partOf(originalOf(page)), `${page} has other ${name} than its original`);
  assert.match(proseOf(page), /model-translated/, `${page} does not say that it is model-translated`);
  for (const { target } of linksOf(page).filter((link) => link.target.includes('/studio-'))) {
    assert.ok(target.endsWith(`.${languageOf(page)}.webp`), `${page} shows the studio in another language: ${target}`);
  }
}
