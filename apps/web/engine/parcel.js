// A parcel's bytes on their way between two instances of the engine (see src/studio/parcel.h).
// They are kept in pieces, which are transferred and not copied.

/** @typedef {Uint8Array<ArrayBuffer>[]} Parcel */

const pieceSize = 1 << 18;

export class Packer {
  /** @type {Parcel} */
  #pieces = [];
  #piece = new Uint8Array(pieceSize);
  #used = 0;

  /** @param {Uint8Array} bytes */
  move(bytes) {
    if (bytes.length > pieceSize - this.#used) this.#endPiece();
    if (bytes.length > pieceSize) {
      this.#pieces.push(bytes.slice());
    } else {
      this.#piece.set(bytes, this.#used);
      this.#used += bytes.length;
    }
  }

  #endPiece() {
    if (this.#used) this.#pieces.push(this.#piece.slice(0, this.#used));
    this.#used = 0;
  }

  finish() {
    this.#endPiece();
    return this.#pieces;
  }
}

/** It is asked for the same runs of bytes that the packer was given, so none spans two pieces. */
export class Unpacker {
  #pieces;
  #index = 0;
  #used = 0;

  /** @param {Parcel} pieces */
  constructor(pieces) {
    this.#pieces = pieces;
  }

  /** @param {Uint8Array} bytes */
  move(bytes) {
    const piece = this.#pieces[this.#index];
    bytes.set(piece.subarray(this.#used, this.#used + bytes.length));
    this.#used += bytes.length;
    if (this.#used < piece.length) return;
    this.#index++;
    this.#used = 0;
  }
}

/** @param {Parcel} parcel */
export function buffersOf(parcel) {
  return parcel.map((piece) => piece.buffer);
}
