// The sizes, moments and rectangles of an impostor's cells, measured on the CPU.
//
// A cell is the picture of one moment from one direction. A strip is all the cells of one clip from one direction, so
// the GPU plays it by the time alone. shaders/decode_impostor.glsl has the layouts.
import * as THREE from 'three';
import { Playhead } from './playhead.js';
import { Poser } from './poser.js';

/** @import { Bake } from './bake.js' */
/** @import { Shape } from './poser.js' */
/** @typedef {{ pageCount: number, intervals: number, rate: number }} Timing How a clip is divided into cells. */

export const PAGE_COLUMNS = 8;
export const PAGE_ROWS = 4;
export const CELLS_A_PAGE = PAGE_COLUMNS * PAGE_ROWS;
export const FLOATS_A_CARD = 16;

// The directions are the whole points of an octahedron. A view's number is made of its point's X and Z, and of whether
// it is from below.
const VIEW_RADIUS = 6;
const VIEW_SIDE = 2 * VIEW_RADIUS + 1;
export const VIEW_COUNT = 2 * VIEW_SIDE * VIEW_SIDE;

// A texel covers at most this share of the allowed error where an instance begins to be an impostor. At the second
// share it is nothing else.
export const FIRST_TEXEL_SHARE = 0.9;
export const WHOLE_TEXEL_SHARE = 0.8;

const TEXELS_A_CELL = 2304; // about 34 by 68 for a person
const HIGHEST_RATE = 30; // cells a second
const UNSEEN_STEP = 0.5; // texels from one cell to the next
const SPARE_PAGE = 0.25; // no page is added for less of one than this
const USUAL_POSES = 8;
const SPEED_PROBES = 64;

const UP = new THREE.Vector3(0, 1, 0);
const [right, up, toward, corner] = Array.from({ length: 4 }, () => new THREE.Vector3());
const axes = new THREE.Matrix4();
const rotation = new THREE.Quaternion();

/**
 * The view that is nearest to a direction in the instance's own space.
 * @param {number} x
 * @param {number} y
 * @param {number} z
 */
export function nearestView(x, y, z) {
  const scale = VIEW_RADIUS / (Math.abs(x) + Math.abs(y) + Math.abs(z));
  const column = (x * scale + VIEW_RADIUS + 0.5) | 0;
  const row = (z * scale + VIEW_RADIUS + 0.5) | 0;
  const isLevel = Math.abs(column - VIEW_RADIUS) + Math.abs(row - VIEW_RADIUS) >= VIEW_RADIUS; // the two halves share these
  return (y < 0 && !isLevel ? VIEW_COUNT / 2 : 0) + row * VIEW_SIDE + column;
}

/** @param {number} view Sets `right`, `up` and `toward`. */
function face(view) {
  const [x, z] = [view % VIEW_SIDE - VIEW_RADIUS, Math.floor(view / VIEW_SIDE) % VIEW_SIDE - VIEW_RADIUS];
  const y = VIEW_RADIUS - Math.abs(x) - Math.abs(z);
  toward.set(x, view < VIEW_COUNT / 2 ? y : -y, z).normalize();
  if (x || z) right.crossVectors(UP, toward).normalize();
  else right.set(1, 0, 0);
  up.crossVectors(toward, right);
}

/**
 * The extent of the points along `right` and `up`, their mean, and their covariance with the depth along `toward`.
 * @param {Float32Array} points
 */
function measure(points) {
  let [left, bottom, farRight, top] = [Infinity, Infinity, -Infinity, -Infinity];
  let [sx, sy, sz, xx, xy, yy, xz, yz] = [0, 0, 0, 0, 0, 0, 0, 0];
  for (let at = 0; at < points.length; at += 3) {
    const x = points[at] * right.x + points[at + 1] * right.y + points[at + 2] * right.z;
    const y = points[at] * up.x + points[at + 1] * up.y + points[at + 2] * up.z;
    const z = points[at] * toward.x + points[at + 1] * toward.y + points[at + 2] * toward.z;
    left = Math.min(left, x);
    farRight = Math.max(farRight, x);
    bottom = Math.min(bottom, y);
    top = Math.max(top, y);
    sx += x;
    sy += y;
    sz += z;
    xx += x * x;
    xy += x * y;
    yy += y * y;
    xz += x * z;
    yz += y * z;
  }
  const n = points.length / 3;
  const [x, y, z] = [sx / n, sy / n, sz / n];
  return {
    left, bottom, width: farRight - left, height: top - bottom, x, y, z,
    xx: xx / n - x * x, xy: xy / n - x * y, yy: yy / n - y * y, xz: xz / n - x * z, yz: yz / n - y * z,
  };
}

export class Cards {
  #bake;
  #poser;
  #playhead;
  #shape;
  /** @type {Timing[]} */
  #timings = [];
  /** The poses of the last page, which the next one shares if it differs only in its view. */
  #posed = { clip: -1, firstCell: 0, poses: /** @type {Float32Array[]} */ ([]) };

  /** @param {Bake} bake */
  constructor(bake) {
    const { levels } = bake.manifest.mesh;
    this.#bake = bake;
    this.#poser = new Poser(bake);
    this.#playhead = new Playhead(this.#poser.frames, bake.manifest);
    const { x: width, y: height } = this.#usualSize(this.#poser.createShape(levels[levels.length - 1]));
    /** The usual side of a texel, in metres. */
    this.texel = Math.sqrt(width * height / TEXELS_A_CELL);
    this.cellWidth = Math.round(width / this.texel);
    this.cellHeight = Math.round(height / this.texel);
    /** Cells show the level that the mesh has where the impostor takes over, so that the two look alike. */
    this.level = levels.filter(({ error }) => error < this.texel / WHOLE_TEXEL_SHARE).at(-1) ?? levels[0];
    this.#shape = this.#poser.createShape(this.level);
  }

  /** @param {number} clip */
  #durationOf(clip) {
    const { frameCount, frameRate } = this.#bake.manifest.clips[clip];
    return (frameCount - 1) / frameRate;
  }

  /**
   * @param {Shape} shape
   * @param {number} clip
   * @param {number} seconds
   */
  #pose(shape, clip, seconds) {
    this.#playhead.play(this.#bake.manifest.clips[clip], 0, seconds, 1, 0, false);
    return this.#poser.seek(this.#playhead, 0).pointsOf(shape);
  }

  /** @param {Shape} shape Gives the mean width and height of some poses, spread over the clips. */
  #usualSize(shape) {
    const mean = new THREE.Vector3();
    for (let i = 0; i < USUAL_POSES; i++) {
      const clip = Math.floor(i * this.#bake.manifest.clips.length / USUAL_POSES);
      const box = new THREE.Box3().setFromArray(this.#pose(shape, clip, this.#durationOf(clip) * i / USUAL_POSES));
      mean.addScaledVector(box.getSize(corner), 1 / USUAL_POSES);
    }
    const width = Math.max(mean.x, mean.z, 0.25 * mean.y);
    return new THREE.Vector2(width, Math.max(mean.y, 0.7 * width)); // seen from above, even a flat creature is tall
  }

  /** @param {number} clip Gives metres a second, among vertices spread over the mesh. It stops looking at `enough`. */
  #highestSpeed(clip, /** @type {number} */ enough) {
    const { frameCount, frameRate } = this.#bake.manifest.clips[clip];
    const { used } = this.#shape;
    const probes = { ...this.#shape, used: Array.from({ length: SPEED_PROBES }, (_, i) => used[Math.floor(i * used.length / SPEED_PROBES)]) };
    let speed = 0;
    for (let frame = 1, last = this.#pose(probes, clip, 0); frame < frameCount && speed < enough; frame++) {
      const next = this.#pose(probes, clip, frame / frameRate);
      for (let at = 0; at < next.length; at += 3) speed = Math.max(speed, frameRate * corner.fromArray(next, at).distanceTo(up.fromArray(last, at)));
      last = next;
    }
    return speed;
  }

  /** @param {number} clip It is measured when it is first asked for. */
  timingOf(clip) {
    if (this.#timings[clip]) return this.#timings[clip];
    const duration = this.#durationOf(clip);
    const step = UNSEEN_STEP * this.texel;
    const wanted = Math.max(Math.round(duration * Math.min(this.#highestSpeed(clip, HIGHEST_RATE * step) / step, HIGHEST_RATE)), 1);
    const pageCount = Math.max(Math.ceil((wanted + 1) / CELLS_A_PAGE - SPARE_PAGE), 1);
    const intervals = Math.min(wanted, pageCount * CELLS_A_PAGE - 1);
    this.#timings[clip] = { pageCount, intervals, rate: duration > 0 ? intervals / duration : 0 };
    return this.#timings[clip];
  }

  /**
   * Writes the cards of a page, as `mari_find_card` reads them, and gives their number.
   * @param {Float32Array} floats
   * @param {number} clip
   * @param {number} view
   * @param {number} firstCell
   * @param {number} outline the metres by which it stands out
   */
  fitPage(floats, clip, view, firstCell, outline) {
    if (this.#posed.clip !== clip || this.#posed.firstCell !== firstCell) {
      const { intervals } = this.timingOf(clip);
      const poses = Array.from({ length: Math.min(intervals + 1 - firstCell, CELLS_A_PAGE) }, (_, i) => (
        this.#pose(this.#shape, clip, this.#durationOf(clip) * (firstCell + i) / intervals)));
      this.#posed = { clip, firstCell, poses };
    }
    this.#posed.poses.forEach((points, i) => this.#fit(floats.subarray(i * FLOATS_A_CARD), points, view, outline + 0.25 * this.texel));
    return this.#posed.poses.length;
  }

  /**
   * The card lies in the plane that fits the points' depths best, by least squares. Seen from a little to the side of
   * its own direction, it then shows each part nearest to where it belongs.
   * @param {Float32Array} floats
   * @param {Float32Array} points
   * @param {number} view
   * @param {number} margin
   */
  #fit(floats, points, view, margin) {
    face(view);
    rotation.setFromRotationMatrix(axes.makeBasis(right, up, toward)).toArray(floats, 12);
    const { left, bottom, width, height, x, y, z, xx, xy, yy, xz, yz } = measure(points);
    const firmness = 4 * this.texel ** 2; // lest a thin body tip the card
    const determinant = (xx + firmness) * (yy + firmness) - xy * xy;
    corner.set(x, y, z + 2 * this.texel).applyMatrix4(axes); // what shows is in front of the middle
    right.addScaledVector(toward, (xz * (yy + firmness) - yz * xy) / determinant);
    up.addScaledVector(toward, (yz * (xx + firmness) - xz * xy) / determinant);
    corner.addScaledVector(right, left - margin - x).addScaledVector(up, bottom - margin - y).toArray(floats, 0);
    right.multiplyScalar(width + 2 * margin).toArray(floats, 4);
    up.multiplyScalar(height + 2 * margin).toArray(floats, 8);
  }
}
