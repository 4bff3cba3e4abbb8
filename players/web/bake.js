// A bake folder, fetched and turned into three.js attributes and textures.
import * as THREE from 'three';
import { createBlockTexture, findBlockFormat } from './blocks.js';
import { checkFinite, checkIndices, checkManifest, PAGE_WIDTH } from './check.js';
import { createMaterialTable } from './materials.js';
import { unpackPictures, unpackTable } from './packed.js';
import { decodePng } from './png.js';

/** @import { Manifest, Pages } from './manifest.js' */
/** @typedef {[rows: number, columns: number, wordSize: number]} Shape */
/**
 * @typedef {object} Files
 * @property {boolean} compressed
 * @property {(name: string) => string} address
 * @property {(name: string, size?: number) => Promise<ArrayBuffer>} get
 */
/** @typedef {THREE.BufferAttribute | THREE.InterleavedBufferAttribute} Attribute */

/** Constant data that any number of crowds share. `loadBake` makes it. */
export class Bake {
  /**
   * @param {Manifest} manifest
   * @param {THREE.BufferAttribute} index
   * @param {Record<string, Attribute>} attributes by their names in the shaders
   * @param {Record<string, THREE.Texture>} textures likewise
   */
  constructor(manifest, index, attributes, textures) {
    this.manifest = manifest;
    this.index = index;
    this.attributes = attributes;
    this.textures = textures;
    const { min, max } = manifest.bounds;
    this.bounds = new THREE.Box3(new THREE.Vector3(...min), new THREE.Vector3(...max));
  }

  /** @param {string | number} clip a name or a number */
  findClip(clip) {
    const { clips } = this.manifest;
    const found = typeof clip === 'number' ? clips[clip] : clips.find(({ name }) => name === clip);
    if (found) return found;
    throw new Error(`there is no clip '${clip}'; the bake has ${clips.map(({ name }) => name).join(', ')}`);
  }

  /** Frees the textures. Dispose of its crowds too. */
  dispose() {
    for (const texture of Object.values(this.textures)) texture.dispose();
  }
}

/**
 * @param {Uint16Array | Uint32Array} texels whole pages
 * @param {number} rows
 * @param {number} pages
 */
export function createDataTexture(texels, rows, pages) {
  const texture = new THREE.DataArrayTexture(texels, PAGE_WIDTH, rows, pages);
  texture.format = THREE.RGBAIntegerFormat;
  texture.type = texels instanceof Uint16Array ? THREE.UnsignedShortType : THREE.UnsignedIntType;
  texture.needsUpdate = true;
  return texture;
}

/**
 * @param {Files} files
 * @param {string} stem
 * @param {Shape} shape
 */
async function loadArray({ compressed, address, get }, stem, shape) {
  if (!compressed) return get(`${stem}.bin`, shape[0] * shape[1] * shape[2]);
  return unpackTable(await get(`${stem}.packed`), address(`${stem}.packed`), shape);
}

/**
 * @param {Files} files
 * @param {string} stem
 * @param {Pages} layout
 * @param {Uint16ArrayConstructor | Uint32ArrayConstructor} Channels
 * @param {Shape} shape of the whole, when it is packed
 */
async function loadPages(files, stem, { texelCount, rows, pages }, Channels, shape) {
  const full = PAGE_WIDTH * rows * 4;
  const texels = new Channels(full * pages);
  if (texelCount && files.compressed) {
    texels.set(new Channels(await loadArray(files, stem, shape)));
  } else if (texelCount) {
    await Promise.all(Array.from({ length: pages }, async (_, page) => {
      const size = Math.min(full, 4 * texelCount - page * full) * Channels.BYTES_PER_ELEMENT;
      texels.set(new Channels(await files.get(`${stem}.${page}.bin`, size)), page * full);
    }));
  }
  return createDataTexture(texels, rows, pages);
}

/**
 * @param {Files} files
 * @param {Manifest} manifest
 */
async function loadPlainLayers({ compressed, address, get }, manifest) {
  const { layerCount, layerSide, pictures } = manifest;
  const size = layerSide * layerSide * 4;
  const pixels = new Uint8Array(size * layerCount);
  if (!compressed) {
    await Promise.all(Array.from({ length: layerCount }, async (_, layer) => {
      const file = await get(`layer.${layer}.png`);
      await naming(address(`layer.${layer}.png`), () => decodePng(pixels.subarray(layer * size), file, layerSide));
    }));
  } else if (pictures.length) {
    await unpackPictures(pixels, await get('pictures.packed'), address('pictures.packed'), manifest);
  }
  const texture = new THREE.DataArrayTexture(pixels, layerSide, layerSide, layerCount);
  texture.generateMipmaps = true;
  return texture;
}

/**
 * @param {Files} files
 * @param {Manifest} manifest
 */
async function loadLayers(files, manifest) {
  const blocks = findBlockFormat(manifest);
  const file = blocks && await files.get(blocks.file);
  const texture = blocks && file
    ? await naming(files.address(blocks.file), () => createBlockTexture(file, blocks, manifest))
    : await loadPlainLayers(files, manifest);
  texture.colorSpace = THREE.SRGBColorSpace;
  texture.minFilter = THREE.LinearMipmapLinearFilter;
  texture.magFilter = THREE.LinearFilter;
  texture.needsUpdate = true;
  return texture;
}

/**
 * @param {Files} files
 * @param {Manifest['mesh']} mesh
 */
async function loadSkin(files, { vertexCount, influenceSets }) {
  const [positions, normals, influences] = await Promise.all([
    loadArray(files, 'positions', [vertexCount, 3, 4]),
    loadArray(files, 'normals', [vertexCount, 3, 4]),
    loadArray(files, 'influences', [vertexCount, 8 * influenceSets, 2]),
  ]);
  /** @type {Record<string, Attribute>} */
  const attributes = {
    mari_position: new THREE.BufferAttribute(new Float32Array(positions), 3),
    mari_normal: new THREE.BufferAttribute(new Float32Array(normals), 3),
  };
  const sets = new THREE.InterleavedBuffer(new Uint16Array(influences), 8 * influenceSets);
  for (let set = 0; set < influenceSets; set++) {
    const bones = new THREE.InterleavedBufferAttribute(sets, 4, 8 * set);
    attributes[`mari_bones${set}`] = Object.assign(bones, { gpuType: THREE.IntType });
    attributes[`mari_weights${set}`] = new THREE.InterleavedBufferAttribute(sets, 4, 8 * set + 4, true);
  }
  return attributes;
}

/**
 * @param {Files} files
 * @param {Manifest} manifest
 */
async function loadAttributes(files, { mode, mesh }) {
  const [ids, uvs, colors, skin] = await Promise.all([
    loadArray(files, 'ids', [mesh.vertexCount, 4, 4]),
    loadArray(files, 'uvs', [mesh.vertexCount, 4, 4]),
    loadArray(files, 'colors', [mesh.vertexCount, 4, 1]),
    mode === 'bones' ? loadSkin(files, mesh) : {},
  ]);
  return {
    mari_ids: new THREE.BufferAttribute(new Uint32Array(ids), 4),
    vertex_uvs: new THREE.BufferAttribute(new Float32Array(uvs), 4),
    vertex_color: new THREE.BufferAttribute(new Uint8Array(colors), 4, true),
    ...skin,
  };
}

/** @param {Bake} bake */
function checkArrays({ manifest, index, attributes, textures }) {
  const floatsOf = (/** @type {string} */ name, /** @type {number} */ texels) => (
    new Float32Array(/** @type {{data: Uint32Array}} */ (textures[name].image).data.buffer, 0, 4 * texels));
  checkIndices(manifest, index.array, attributes.mari_ids.array, attributes.mari_bones0?.array ?? []);
  checkFinite(attributes.vertex_uvs.array, 'uvs.bin');
  checkFinite(attributes.mari_position?.array ?? [], 'positions.bin');
  checkFinite(attributes.mari_normal?.array ?? [], 'normals.bin');
  checkFinite(floatsOf('mari_frames', manifest.frames.texelCount), 'a page of frames');
  checkFinite(floatsOf('mari_constants', manifest.bones.length), 'constants.0.bin');
  checkFinite(/** @type {{data: Float32Array}} */ (textures.materials.image).data, 'manifest.json');
}

/**
 * Puts a file's address before the message of whatever goes wrong with it.
 * @template Result
 * @param {string} address
 * @param {() => Result | Promise<Result>} work
 * @param {string} [advice] for an error that is the browser's, and not ours
 */
async function naming(address, work, advice = 'it is cut short or damaged; copy the bake again') {
  try {
    return await work();
  } catch (cause) {
    const { name, message } = /** @type {Error} */ (cause);
    throw new Error(`${address}: ${name === 'Error' && !('code' in Object(cause)) ? message : `${advice} (${message})`}`, { cause });
  }
}

/** @param {string} address */
function fetchBytes(address) {
  return naming(address, async () => {
    const response = await fetch(new URL(address));
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return response.arrayBuffer();
  }, 'it could not be fetched whole');
}

/**
 * @param {Map<string, Uint8Array>} files
 * @param {string} name
 */
function bytesAmong(files, name) {
  const file = files.get(name);
  if (!file) throw new Error(`${name}: it is not among the bake's files`);
  return new Uint8Array(file).buffer;
}

/**
 * @param {string | URL | Map<string, Uint8Array>} folder the address of a bake folder, relative to the page; or its files by name
 * @returns {Promise<Bake>}
 */
export async function loadBake(folder) {
  const base = folder instanceof Map ? null : new URL(folder, globalThis.document?.baseURI);
  if (base && !base.pathname.endsWith('/')) base.pathname += '/';

  /** @type {Files['address']} */
  const address = (name) => (base ? new URL(name + base.search, base).href : name);

  /** @type {Files['get']} */
  async function get(name, size) {
    const bytes = folder instanceof Map ? bytesAmong(folder, name) : await fetchBytes(address(name));
    if (size === undefined || bytes.byteLength === size) return bytes;
    throw new Error(`${address(name)} has ${bytes.byteLength} bytes, not ${size}; `
      + 'clear the cache, or copy the bake again');
  }

  const text = new TextDecoder().decode(await get('manifest.json'));
  const manifest = await naming(address('manifest.json'), () => {
    /** @type {Manifest} */
    const parsed = JSON.parse(text);
    checkManifest(parsed);
    return parsed;
  });
  const files = { compressed: manifest.compressed === true, address, get };
  const { frameCount, mesh: { vertexCount, indexCount, indexSize } } = manifest;
  const [indices, attributes, frames, constants, vertices, layers] = await Promise.all([
    loadArray(files, 'indices', [indexCount, 1, indexSize]),
    loadAttributes(files, manifest),
    loadPages(files, 'frames', manifest.frames, Uint32Array, [frameCount, 4 * manifest.record.size, 4]),
    loadPages(files, 'constants', manifest.constants, Uint32Array, [manifest.constants.texelCount, 8, 2]),
    loadPages(files, 'vertices', manifest.vertices, Uint16Array, [frameCount, 4 * vertexCount, 2]),
    loadLayers(files, manifest),
  ]);
  const index = new THREE.BufferAttribute(new (indexSize === 2 ? Uint16Array : Uint32Array)(indices), 1);
  const bake = new Bake(manifest, index, attributes, {
    mari_frames: frames,
    mari_constants: constants,
    mari_vertices: vertices,
    mari_layers: layers,
    materials: createMaterialTable(manifest),
  });
  checkArrays(bake);
  return bake;
}
