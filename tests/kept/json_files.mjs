// What the tests of the kept JSON files share.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { marionette } from '../harness/harness.mjs';

/** Copies a folder of tests/kept into the scratch folder. */
export const copyKept = (folder) => cpSync(join(process.env.MARIONETTE_SOURCE, 'tests/kept', folder), '.', { recursive: true });

export const read = (path) => JSON.parse(readFileSync(path));

/** For what other programs read: a new file must have every member of the old one, with its type. */
export function expectMembers(now, old, path) {
  if (path.endsWith('worstFrame')) return assert.ok(now === null || Number.isInteger(now), path);
  assert.equal(typeof now, typeof old, path);
  if (typeof old !== 'object') return undefined;
  return Object.keys(old).forEach((key) => expectMembers(now[key], old[key], `${path}.${key}`));
}

/** The command with these words must refuse the file once it states a newer version. */
export function expectNewerRefused(path, words) {
  const stored = read(path);
  writeFileSync(path, JSON.stringify({ ...stored, version: 1000 }));
  assert.throws(() => marionette(...words), ({ status, stderr }) => status === 1 && /version.*(update|newer)/i.test(stderr), path);
  writeFileSync(path, JSON.stringify(stored));
}
