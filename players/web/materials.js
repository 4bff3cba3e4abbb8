// All materials as rows of one texture, so that a single draw call shows them all.
import * as THREE from 'three';

/** @import { Manifest, Material, TextureUse } from './manifest.js' */

/** What expressions can drive, in the order of a material's `driven` and of its first columns. */
export const VALUES = [
  'baseColor', 'emission', 'shadeColor', 'matcapColor', 'rimColor', 'outlineColor', 'uvTransform',
];
const SLOTS = [
  'base', 'shade', 'normal', 'emission', 'shadingShift', 'rim', 'matcap', 'outlineWidth', 'uvMask',
  'metallicRoughness', 'occlusion',
];
const SETTINGS = ['kind', 'tile', 'toon', 'mixes', 'finish', 'uvSpeed', 'driven', 'moreDriven'];
const COLUMNS = VALUES.length + SETTINGS.length + 4 * SLOTS.length;
const WRAPS = [10497, 33071, 33648];

/** The colour for a material that leaves it as it is, as `mtoon_dye` takes it. */
export const UNDYED = [1, 1, 1, 0];

/**
 * Each of VALUES while no expression is shown.
 * @param {Material} material
 */
export function baseValues({ baseColor, emission, mtoon, textures }) {
  const colors = [emission, mtoon.shadeColor, mtoon.matcapColor, mtoon.rimColor, mtoon.outlineColor];
  return [baseColor, ...colors.map((rgb) => [...rgb, 1]), [...textures.base.scale, ...textures.base.offset]];
}

/**
 * A column for each of SETTINGS.
 * @param {Material} material
 */
function settingColumns(material) {
  const { mtoon } = material;
  const blends = material.alphaMode === 'blend';
  const cutoff = blends ? 0.5 / 255 : material.alphaMode === 'mask' ? material.alphaCutoff : -1;
  const widths = ['world', 'screen'].map((mode) => (mtoon.outlineMode === mode ? mtoon.outlineWidth : 0));
  return [
    [['pbr', 'unlit', 'mtoon'].indexOf(material.shading), +blends, +material.doubleSided, cutoff],
    [...material.uvScale, ...material.uvOffset],
    [mtoon.shadingShift, mtoon.shadingToony, mtoon.giEqualization, 0],
    [mtoon.rimFresnelPower, mtoon.rimLift, mtoon.rimLightingMix, mtoon.outlineLightingMix],
    [...widths, material.roughness, material.metallic],
    [...mtoon.uvScrollSpeed, mtoon.uvRotationSpeed, 0],
    [...material.driven, -1],
  ];
}

/**
 * Four columns. A width of 0 says that there is no picture.
 * @param {Manifest} manifest
 * @param {TextureUse | undefined} use
 */
function slotColumns(manifest, use) {
  if (!use || use.picture < 0) return new Array(16).fill(0);
  const { rectangle, layer, wrap, nearest } = manifest.pictures[use.picture];
  return [
    ...rectangle,
    layer, ...wrap.map((mode) => WRAPS.indexOf(mode)), +nearest,
    ...use.scale, ...use.offset,
    Math.cos(use.rotation), Math.sin(use.rotation), use.uvSet, use.strength,
  ];
}

/** @param {Manifest} manifest */
export function createMaterialTable(manifest) {
  const rows = manifest.materials.map((material) => [
    baseValues(material),
    settingColumns(material),
    SLOTS.map((slot) => slotColumns(manifest, material.textures[slot])),
  ]);
  const texels = new Float32Array(rows.flat(3));
  const table = new THREE.DataTexture(texels, COLUMNS, rows.length, THREE.RGBAFormat, THREE.FloatType);
  table.needsUpdate = true;
  return table;
}

/**
 * The table's columns by name, and a bit for each slot that some material fills.
 * @param {Manifest} manifest
 */
export function materialDefines({ materials }) {
  /** @type {Record<string, number>} */
  const defines = { FIRST_SLOT: VALUES.length + SETTINGS.length, USED_SLOTS: 0 };
  const shout = (/** @type {string} */ name) => name.replace(/[A-Z]/g, '_$&').toUpperCase();
  [...VALUES, ...SETTINGS].forEach((name, column) => { defines[`COLUMN_${shout(name)}`] = column; });
  SLOTS.forEach((name, slot) => {
    defines[`SLOT_${shout(name)}`] = slot;
    if (materials.some(({ textures }) => (textures[name]?.picture ?? -1) >= 0)) defines.USED_SLOTS |= 1 << slot;
  });
  return defines;
}

/**
 * The numbers of the materials of that name, or else of all whose names contain it in either case.
 * @param {string[]} names
 * @param {string | number} wanted
 */
export function findMaterials(names, wanted) {
  const numbersWhere = (/** @type {(name: string, number: number) => boolean} */ test) => (
    names.flatMap((name, number) => (test(name, number) ? [number] : [])));
  let found = numbersWhere((name, number) => name === wanted || number === wanted);
  if (!found.length && typeof wanted === 'string') found = numbersWhere((name) => name.toLowerCase().includes(wanted.toLowerCase()));
  if (!found.length) throw new Error(`there is no material '${wanted}'; the bake has ${names.join(', ')}`);
  return found;
}
