// What Node tests share. A test runs in a scratch folder that is removed afterwards.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MeshBasicMaterial } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** Skips the test and says why, or fails it under MARIONETTE_REQUIRE_ALL=1. */
export function skip(reason) {
  if (process.env.MARIONETTE_REQUIRE_ALL === '1') throw new Error(reason);
  console.log(`SKIPPED: ${reason}`);
  process.exit(77);
}

/** The path of a corpus file. Skips the test when there is no corpus. */
export function corpus(name = '') {
  const folder = join(process.env.MARIONETTE_SHARED, 'corpus');
  if (!existsSync(folder)) skip('needs ../shared/corpus');
  return join(folder, name);
}

const run = (program, words) => execFileSync(program, words.map(String), { encoding: 'utf8', maxBuffer: 1 << 30, stdio: 'pipe' });

/** Both return the standard output, and throw on failure. */
export const marionette = (...words) => run(process.env.MARIONETTE, words);
export const tool = (name, ...words) => run(join(process.env.MARIONETTE_BUILD, 'tests', name), words);

/** The path of one of the built-in sample's files, such as avatar.vrm or walk.bvh. */
export function sample(name) {
  const folder = join(process.env.SCRATCH, 'built-in');
  if (!existsSync(folder)) tool('cli_sample', folder);
  return join(folder, name);
}

export function bytesOf(path) {
  const bytes = readFileSync(path);
  return bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.length);
}

/** Loads a glTF with three.js, without its textures. `nodes[i]` is the object for glTF node i. */
export async function loadGltf(path, plugins = []) {
  globalThis.ProgressEvent ??= Event; // three.js reports progress on data URIs
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  loader.register(() => ({ name: 'no_textures', loadMaterial: async () => new MeshBasicMaterial() }));
  for (const Plugin of plugins) loader.register((parser) => new Plugin(parser));
  const gltf = await loader.parseAsync(bytesOf(path), '');
  return Object.assign(gltf, { nodes: await gltf.parser.getDependencies('node') });
}
