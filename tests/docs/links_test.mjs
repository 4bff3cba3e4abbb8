// Every link between the pages of the manual leads to a file, and to a heading that it has.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const root = process.env.MARIONETTE_SOURCE;
const pages = ['README.md', ...readdirSync(join(root, 'docs'), { recursive: true }).filter((name) => name.endsWith('.md')).map((name) => `docs/${name}`)];
const prose = (path) => readFileSync(join(root, path), 'utf8').replace(/^```[^]*?^```/gm, '');
const anchors = (path) => [...prose(path).matchAll(/^#+ (.*)/gm)]
  .map(([, title]) => title.toLowerCase().replace(/[^\w -]/g, '').replaceAll(' ', '-'));

const reached = new Set(['README.md']);
for (const page of pages) {
  for (const [link, file, anchor] of prose(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
    const target = file ? join(dirname(page), file) : page;
    assert.ok(existsSync(join(root, target)), `${page}: ${link} leads nowhere`);
    assert.ok(!anchor || anchors(target).includes(anchor), `${page}: ${link} names no heading`);
    if (target !== page) reached.add(target);
  }
}
assert.deepEqual(pages.filter((page) => !reached.has(page)), [], 'no page links to these');
