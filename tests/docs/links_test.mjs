// Every link leads to a file, and to a heading that it has. No page or picture is left unlinked.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { anchorsOf, languageOf, linksOf, PAGES, ROOT } from './markdown.mjs';

const MOST_PICTURE_BYTES = 2.5e6;

const reached = new Set();
for (const page of PAGES) {
  for (const { text, target, anchor } of linksOf(page)) {
    assert.ok(existsSync(join(ROOT, target)), `${page}: ${text} leads nowhere`);
    assert.ok(!anchor || anchorsOf(target).includes(anchor), `${page}: ${text} names no heading`);
    if (target !== page) reached.add(target);
  }
}
const pictures = readdirSync(join(ROOT, 'docs/images')).map((name) => `docs/images/${name}`);
assert.deepEqual([...PAGES, ...pictures].filter((path) => !reached.has(path)), [], 'no page links to these');

const indexed = ['docs/README.md', ...linksOf('docs/README.md').map(({ target }) => target)];
const manual = PAGES.filter((page) => page.startsWith('docs/') && languageOf(page) === 'en');
assert.deepEqual(manual.filter((page) => !indexed.includes(page)), [], 'docs/README.md does not list these');

const pictureBytes = pictures.reduce((sum, path) => sum + statSync(join(ROOT, path)).size, 0);
assert.ok(pictureBytes < MOST_PICTURE_BYTES, `the pictures, which every download holds, take ${pictureBytes} bytes`);
