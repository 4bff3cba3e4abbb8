// The files of a compressed bake, which docs/reference/bake-format.md specifies.

/** @import { Manifest } from './manifest.js' */

const BLOCK_ROWS = 32;
const ALL_ZERO = 31;
const MOST_GROWTH = 43; // words for each packed byte

/** @param {string} name */
const damaged = (name) => new Error(
  `${name} is cut short, or is not the one that the manifest describes; clear the cache, or copy the bake again`);

/** Reads bits from the highest of each byte down. Past the end they are zeros. */
class Bits {
  /** @param {ArrayBuffer} file */
  constructor(file) {
    const padded = new Uint8Array(file.byteLength + 5);
    padded.set(new Uint8Array(file));
    this.view = new DataView(padded.buffer);
    this.end = file.byteLength;
    this.byte = 0;
    this.bit = 0;
  }

  /** The next 32. */
  peek() {
    const at = Math.min(this.byte, this.end);
    return this.view.getInt32(at) << this.bit | this.view.getUint8(at + 4) >> 8 - this.bit;
  }

  /** @param {number} count up to 32 */
  take(count) {
    const bits = count && this.peek() >>> 32 - count;
    this.byte += this.bit + count >> 3;
    this.bit = this.bit + count & 7;
    return bits;
  }

  /** @param {number} order of an exponential Golomb code */
  difference(order) {
    const zeros = Math.clz32(this.peek());
    this.take(zeros);
    this.take(1);
    const length = Math.min(zeros + order, 32);
    const residual = (length < 32 ? 1 << length : 0) + this.take(length) - (1 << order) | 0;
    return residual >>> 1 ^ -(residual & 1);
  }
}

/**
 * @param {ArrayBuffer} file
 * @param {string} name for errors
 * @param {[rows: number, columns: number, wordSize: number]} shape
 * @returns {ArrayBuffer} the words, row after row
 */
export function unpackTable(file, name, [rows, columns, wordSize]) {
  if (rows * columns > MOST_GROWTH * file.byteLength) throw damaged(name);
  const words = new (wordSize === 4 ? Uint32Array : wordSize === 2 ? Uint16Array : Uint8Array)(rows * columns);
  const floats = new Float32Array(words.buffer, 0, wordSize === 4 ? words.length : 0);
  const bits = new Bits(file);
  for (let column = 0; column < columns; column++) {
    const exponent = bits.take(8);
    const grid = 2 ** (exponent - 127);
    let [last, before, linear, order] = [0, 0, 0, 0];
    for (let row = 0, at = column; row < rows; row++, at += columns) {
      if (row % BLOCK_ROWS === 0) {
        linear = bits.take(1);
        order = bits.take(5);
      }
      const word = (linear ? 2 * last - before : last) + (order === ALL_ZERO ? 0 : bits.difference(order)) | 0;
      before = last;
      last = word;
      if (exponent) floats[at] = word * grid;
      else words[at] = word;
    }
  }
  if (bits.byte + Math.sign(bits.bit) !== file.byteLength) throw damaged(name);
  return words.buffer;
}

/**
 * @param {Blob} webp an opaque one, whose bytes a canvas keeps
 * @param {string} name
 * @param {number} width
 * @param {number} height
 */
async function decodeWebp(webp, name, width, height) {
  const image = await createImageBitmap(webp, { colorSpaceConversion: 'none' }).catch(() => null);
  if (image?.width !== width || image.height !== height) throw damaged(name);
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  if (!context) throw new Error(`${name}: the browser has no memory left for a canvas`);
  context.drawImage(image, 0, 0);
  image.close();
  return context.getImageData(0, 0, width, height).data;
}

/**
 * @param {Uint8Array} layers receives the pictures
 * @param {ArrayBuffer} file
 * @param {string} name for errors
 * @param {Manifest} manifest
 */
export async function unpackPictures(layers, file, name, { pictures, layerSide }) {
  const view = new DataView(file);
  let next = 0;
  function takePart() {
    if (next + 4 > file.byteLength) throw damaged(name);
    const start = next + 4;
    next = start + view.getUint32(next, true);
    return new Blob([file.slice(start, next)], { type: 'image/webp' });
  }
  const parts = pictures.map(() => [takePart(), takePart()]);
  if (next !== file.byteLength) throw damaged(name);

  await Promise.all(pictures.map(async ({ layer, rectangle: [x, y, width, height] }, picture) => {
    const [color, alpha] = await Promise.all(
      parts[picture].map((part) => (part.size ? decodeWebp(part, name, width, height) : null)));
    if (!color) return;
    for (let at = 0; alpha && at < color.length; at += 4) color[at + 3] = alpha[at + 1];
    for (let row = 0; row < height; row++) {
      layers.set(color.subarray(4 * width * row, 4 * width * (row + 1)),
        4 * ((layer * layerSide + y + row) * layerSide + x));
    }
  }));
}
