// Files that the studio's tests bring and take away.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unzipSync } from 'fflate';
import { Vector3 } from 'three';
import { loadGltf, tool } from '../harness/harness.mjs';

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

/** The sample's surface alone, in centimetres. */
export async function writeBarePuppet(path) {
  tool('cli_sample', '.');
  const { scene } = await loadGltf('avatar.vrm');
  const lines = [];
  let first = 1;
  scene.updateMatrixWorld();
  scene.traverse((mesh) => {
    if (!mesh.isMesh) return;
    const { index, attributes: { position } } = mesh.geometry;
    for (let i = 0; i < position.count; i++) {
      lines.push(`v ${mesh.localToWorld(mesh.getVertexPosition(i, new Vector3())).multiplyScalar(100).toArray().join(' ')}`);
    }
    for (let i = 0; i < index.count; i += 3) lines.push(`f ${[0, 1, 2].map((k) => first + index.getX(i + k)).join(' ')}`);
    first += position.count;
  });
  writeFileSync(path, lines.join('\n'));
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
