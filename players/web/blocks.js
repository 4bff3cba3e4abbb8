// The block textures of a bake, which the GPU samples without unpacking them.
import * as THREE from 'three';
import { BLOCK_SIDE } from './check.js';

/** @import { Manifest } from './manifest.js' */

// BC3 comes first: it looks better, and the drivers of desktops unpack ETC2.
const FORMATS = [
  {
    file: 'layers.bc3',
    extension: 'WEBGL_compressed_texture_s3tc_srgb',
    format: THREE.RGBA_S3TC_DXT5_Format,
    layersEach: 1,
    defines: { MARI_BLOCKS: 1 },
  },
  {
    file: 'layers.etc2',
    extension: 'WEBGL_compressed_texture_etc',
    format: THREE.RGB_ETC2_Format,
    layersEach: 2,
    defines: { MARI_BLOCKS: 1, MARI_ALPHA_APART: 1 },
  },
];

/** @type {string[] | undefined} */
let extensions;

/** A bake is loaded without a renderer, so the device is asked through a context of its own, once. */
function deviceExtensions() {
  if (extensions) return extensions;
  const canvas = globalThis.document?.createElement('canvas') ?? (globalThis.OffscreenCanvas && new OffscreenCanvas(1, 1));
  const context = canvas?.getContext('webgl2');
  extensions = context?.getSupportedExtensions() ?? [];
  context?.getExtension('WEBGL_lose_context')?.loseContext();
  return extensions;
}

/**
 * The format that both the bake and this device have, if there is one.
 * @param {Manifest} manifest
 */
export function findBlockFormat({ blockTextures }) {
  return blockTextures === true ? FORMATS.find(({ extension }) => deviceExtensions().includes(extension)) : undefined;
}

/**
 * Its `userData.defines` are what a shader needs to read it.
 * @param {ArrayBuffer} file
 * @param {typeof FORMATS[number]} kind
 * @param {Manifest} manifest
 */
export async function createBlockTexture(file, { format, layersEach, defines }, { layerCount, layerSide }) {
  const inflated = new Blob([file]).stream().pipeThrough(new DecompressionStream('deflate'));
  const blocks = new Uint8Array(await new Response(inflated).arrayBuffer());
  const mipmaps = [];
  let end = 0;
  for (let side = layerSide; side >= 1; side /= 2) {
    const start = end;
    end += Math.max(side, BLOCK_SIDE) ** 2 * layerCount;
    mipmaps.push({ data: blocks.subarray(start, end), width: side, height: side });
  }
  if (end !== blocks.length) throw new RangeError(`it holds ${blocks.length} bytes, not ${end}`);
  const texture = new THREE.CompressedArrayTexture(mipmaps, layerSide, layerSide, layerCount * layersEach, format);
  texture.userData.defines = defines;
  return texture;
}
