// A canvas multiplies colours by alpha, which blackens the texels that filtering reads at the edge
// of a cut-out. The layers are therefore decoded here.

/**
 * @param {Uint8Array} rows each led by its filter's number; restored in place
 * @param {number} stride bytes in a row, that number included
 * @param {number} step bytes in a pixel
 */
function unfilter(rows, stride, step) {
  /** @type {Uint8Array} */
  let above = new Uint8Array(stride - 1);
  for (let start = 0; start < rows.length; start += stride) {
    const filter = rows[start];
    const row = rows.subarray(start + 1, start + stride);
    for (let i = 0; filter && i < row.length; i++) {
      const left = i < step ? 0 : row[i - step];
      const up = above[i];
      if (filter < 4) {
        row[i] += filter === 1 ? left : filter === 2 ? up : (left + up) >> 1;
        continue;
      }
      const corner = i < step ? 0 : above[i - step];
      const toLeft = Math.abs(up - corner);
      const toUp = Math.abs(left - corner);
      const toCorner = Math.abs(left + up - 2 * corner);
      row[i] += toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner;
    }
    above = row;
  }
}

/**
 * @param {Uint8Array} rgba receives the pixels
 * @param {ArrayBuffer} file a square 8-bit RGB or RGBA PNG that is not interlaced
 * @param {number} side
 */
export async function decodePng(rgba, file, side) {
  const view = new DataView(file);
  const step = { 0x0802: 3, 0x0806: 4 }[view.getUint16(24)];
  if (view.getUint32(16) !== side || view.getUint32(20) !== side || !step || view.getUint8(28)) {
    throw new Error('a layer is not the PNG that was baked; does the server convert images?');
  }
  const chunks = [];
  for (let at = 8; at < file.byteLength; at += 12 + view.getUint32(at)) {
    const isData = view.getUint32(at + 4) === 0x49444154; // "IDAT"
    if (isData) chunks.push(new Uint8Array(file, at + 8, view.getUint32(at)));
  }
  const inflated = new Blob(chunks).stream().pipeThrough(new DecompressionStream('deflate'));
  const rows = new Uint8Array(await new Response(inflated).arrayBuffer());
  const stride = 1 + side * step;
  if (rows.length !== side * stride) throw new RangeError('the picture has too few rows');
  unfilter(rows, stride, step);
  for (let y = 0, to = 0; y < side; y++) {
    for (let from = y * stride + 1; from < (y + 1) * stride; from += step) {
      rgba[to++] = rows[from];
      rgba[to++] = rows[from + 1];
      rgba[to++] = rows[from + 2];
      rgba[to++] = step === 4 ? rows[from + 3] : 255;
    }
  }
}
