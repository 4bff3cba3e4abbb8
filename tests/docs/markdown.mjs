// The pages of the manual, and the parts of a page. Paths are relative to the project's root.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const ROOT = process.env.MARIONETTE_SOURCE;

const pagesIn = (folder, recursive) => readdirSync(join(ROOT, folder), { recursive }).filter((name) => name.endsWith('.md')).map((name) => join(folder, name));

export const PAGES = [...pagesIn('.', false), ...pagesIn('docs', true), ...pagesIn('examples', true)];

/** The pages that a reader follows step by step. */
export const GUIDES = PAGES.filter((page) => /^(README|docs\/guides\/)/.test(page));

/** "README.ja.md" is in Japanese, and is a translation of "README.md". */
export const languageOf = (page) => page.match(/\.(ja|ko)\.md$/)?.[1] ?? 'en';
export const originalOf = (path) => path.replace(/\.(ja|ko)(\.\w+)$/, '$2');

const FENCE = /^```(\w*)\n([^]*?)^```/gm;

const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');

export const proseOf = (page) => textOf(page).replace(FENCE, '');

/** The fenced blocks. `lead` is the paragraph before one. */
export const blocksOf = (page) => [...textOf(page).matchAll(FENCE)].map(({ 1: kind, 2: code, index, input }) => (
  { kind, code, lead: input.slice(0, index).trimEnd().split('\n\n').at(-1) }));

/** The links and pictures that stay within the project. */
export const linksOf = (page) => [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([text, file, anchor]) => (
  { text, target: file ? join(dirname(page), file) : page, anchor: decodeURIComponent(anchor) }));

/** As GitHub makes them from the headings: a repeated one gets a number. */
export function anchorsOf(page) {
  const plain = [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) => (
    title.toLowerCase().replace(/\]\([^)]*\)|[^\p{L}\p{M}\p{N}_ -]/gu, '').replaceAll(' ', '-')));
  return plain.map((anchor, index) => {
    const earlier = plain.slice(0, index).filter((other) => other === anchor).length;
    return earlier ? `${anchor}-${earlier}` : anchor;
  });
}

/** The phrases between two of `mark`, such as "**" or "`". */
export const markedIn = (page, mark) => proseOf(page).split(mark).filter((_, index) => index % 2).map((phrase) => phrase.replace(/\s+/g, ' '));
