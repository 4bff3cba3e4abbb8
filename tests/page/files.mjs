// Files that the studio's tests bring and take away.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unzipSync } from 'fflate';

export function assertSameBytes(path, otherPath) {
  assert.ok(readFileSync(path).equals(readFileSync(otherPath)), `${path} differs from ${otherPath}`);
}

/** Returns the paths of the files, within `folder`. */
export function unzip(path, folder) {
  const files = Object.entries(unzipSync(readFileSync(path))).filter(([name]) => !name.endsWith('/'));
  for (const [name, bytes] of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
  return files.map(([name]) => name).sort();
}

/** Saves the work with its files, and unpacks it. */
export async function takeWork(user, folder) {
  await user.click('Menu');
  const zip = await user.download(() => user.click('Save the recipe with its files'));
  const recipe = join(folder, unzip(zip, folder).find((name) => name.endsWith('.recipe.json')));
  const inputs = JSON.parse(readFileSync(recipe));
  const [avatar, ...motions] = [inputs.avatar, ...inputs.motions].map((input) => join(dirname(recipe), input));
  return { zip, recipe, avatar, motions };
}

/** Exports for the destination that has this label. */
export async function exportFor(user, destination, format) {
  if (!await user.run(() => document.querySelector('.export')?.checkVisibility())) await user.click('Export');
  await user.click(destination);
  return user.download(() => user.click(`Export as ${format}`));
}
