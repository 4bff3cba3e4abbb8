// Whether a bake holds together. Its counts become shader text and its indices steer the GPU.

/** @import { Manifest } from './manifest.js' */

export const PAGE_WIDTH = 2048;
export const BLOCK_SIDE = 4;
const MOST_PAGES = 256;
const MOST_COUNT = 1 << 24; // shaders count in floats
const NEWEST_VERSION = 2;

/**
 * @param {unknown} condition
 * @param {string} fault
 */
function insist(condition, fault) {
  if (!condition) throw new Error(`${fault}; the bake is damaged, so bake it again`);
}

const within = (/** @type {number} */ value, /** @type {number} */ least, most = MOST_COUNT) => (
  Number.isInteger(value) && value >= least && value <= most);

/** @param {Manifest} manifest */
export function checkManifest(manifest) {
  const { format, version, mode, mesh, record, frameCount } = manifest;
  if (format !== 'marionette-bake') throw new Error('manifest.json is not the manifest of a bake');
  if (version > NEWEST_VERSION) {
    throw new Error(`the bake is of version ${version}; use the player that came with it`);
  }
  if (mode !== 'bones' && mode !== 'vat') {
    throw new Error(`WebGL cannot play the ${mode} mode; bake with --mode bones or --mode vat`);
  }
  const { bones, morphs, valueCount, boneTexels, materials, pictures, layerCount } = manifest;
  const skinned = +(mode === 'bones');
  insist(within(mesh.vertexCount, 1) && within(mesh.influenceSets, skinned, 2 * skinned)
    && mesh.indexSize === (mesh.vertexCount > 0xffff ? 4 : 2) && within(mesh.indexCount, 3, 2 ** 31)
    && mesh.levels.length > 0
    && mesh.levels.every(({ opaque, outline, blendDepth, blend }) => [opaque, outline, blendDepth, blend]
      .every(([first, count]) => within(first, 0, mesh.indexCount) && within(count, 0, mesh.indexCount - first))),
  'the mesh does not fit its indices');
  insist(within(valueCount, 0) && within(boneTexels, 2, 3) && within(frameCount, 1)
    && record.firstValue === 2 + Math.ceil(morphs.length / 4) && record.firstBone === record.firstValue + valueCount
    && record.size === record.firstBone + bones.length * boneTexels
    && manifest.frames.texelCount === frameCount * record.size
    && manifest.vertices.texelCount === (skinned ? 0 : frameCount * mesh.vertexCount)
    && [manifest.frames, manifest.constants, manifest.vertices].every(({ texelCount, rows, pages }) => (
      within(rows, 1, PAGE_WIDTH) && within(pages, 1, MOST_PAGES)
      && within(texelCount, (rows - 1) * pages * PAGE_WIDTH, rows * pages * PAGE_WIDTH))),
  'the data textures do not fit the frames');
  checkFinite([manifest.deltaPositionRange, manifest.deltaNormalRange,
    ...[manifest.vatBox, manifest.bounds].flatMap(({ min, max }) => [...min, ...max])], 'manifest.json');
  insist(manifest.clips.length > 0 && manifest.clips.every((clip) => (
    within(clip.firstFrame, 0) && within(clip.frameCount, 1, frameCount - clip.firstFrame) && clip.frameRate > 0
    && Number.isFinite(clip.frameRate))),
  'the clips do not fit the frames');
  insist(within(layerCount, 1, MOST_PAGES) && within(manifest.layerSide, 1, PAGE_WIDTH)
    && pictures.every(({ layer, rectangle: [x, y, width, height] }) => within(layer, 0, layerCount - 1)
      && within(width, 1) && within(height, 1)
      && within(x, 0, manifest.layerSide - width) && within(y, 0, manifest.layerSide - height))
    && materials.every(({ driven, textures }) => driven.every((value) => within(value, -1, valueCount - 1))
      && Object.values(textures).every((use) => !use || within(use.picture, -1, pictures.length - 1))),
  'a material names what the bake lacks');
  insist(!manifest.blockTextures || (layerCount <= MOST_PAGES / 2 && Number.isInteger(Math.log2(manifest.layerSide))
    && Math.min(manifest.layerSide, ...pictures.flatMap(({ rectangle }) => rectangle.slice(2))) >= BLOCK_SIDE),
  'the pictures do not suit block textures');
  insist(manifest.expressions.every((each) => each.morphs.every(({ morph }) => within(morph, 0, morphs.length - 1))
    && each.materials.every(({ material }) => within(material, 0, materials.length - 1))),
  'an expression names what the bake lacks');
}

/**
 * @param {ArrayLike<number>} floats
 * @param {string} name of their file
 */
export function checkFinite(floats, name) {
  let finite = true;
  for (let i = 0; i < floats.length; i++) finite &&= Number.isFinite(floats[i]);
  insist(finite, `${name} holds numbers that are not finite`);
}

/**
 * @param {Manifest} manifest
 * @param {{every(test: (index: number) => boolean): boolean}} indices
 * @param {ArrayLike<number>} ids
 * @param {ArrayLike<number>} influences
 */
export function checkIndices({ mesh, materials, bones, morphs, constants }, indices, ids, influences) {
  insist(indices.every((index) => index < mesh.vertexCount), 'indices.bin names a vertex that is not there');
  for (let at = 0; at < ids.length; at += 4) {
    insist(ids[at] < mesh.vertexCount && ids[at + 1] < materials.length && ids[at + 3] <= morphs.length
      && ids[at + 2] + ids[at + 3] <= constants.texelCount, 'ids.bin names what is not there');
  }
  for (let i = 0; i < influences.length; i++) {
    insist(i & 4 || influences[i] < bones.length, 'influences.bin names a bone that is not there');
  }
}
