// What the tests of the JavaScript package share. Each installs it as a user would.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { marionette, skip } from '../harness/harness.mjs';

/** The path of the package. Skips the test when it has not been built. */
export function packedFile() {
  const version = marionette('--version').trim().split(' ')[1];
  const packed = join(process.env.MARIONETTE_SOURCE, 'dist', `marionette-${version}.tgz`);
  if (!existsSync(packed)) skip('needs the package that scripts/web makes');
  return packed;
}

/** Installs the packed file into the scratch folder, which is empty and outside the checkout. */
export function install() {
  const packed = packedFile();
  writeFileSync('package.json', '{"private": true, "type": "module"}');
  execFileSync('npm', ['install', '--offline', '--no-audit', '--no-fund', '--cache', resolve('npm-cache'), packed], { stdio: 'pipe' });
}

/** The installed package, as a script in the scratch folder finds it. */
export function importInstalled() {
  writeFileSync('entry.js', "export * from 'marionette-motion';");
  return import(pathToFileURL('entry.js'));
}

export const input = (path) => ({ name: basename(path), bytes: readFileSync(path) });

/** Every file below a folder, by its path from there. */
export function filesIn(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
  return new Map(names.map((name) => [name, readFileSync(join(folder, name))]));
}

export function assertSameBytes(got, wanted, what) {
  assert.ok(wanted.length && Buffer.compare(got, wanted) === 0, `${what} differs from the native command's`);
}

export function assertSameFiles(got, wanted) {
  assert.deepEqual([...got.keys()].sort(), [...wanted.keys()].sort());
  for (const [name, bytes] of wanted) assertSameBytes(got.get(name), bytes, name);
}
