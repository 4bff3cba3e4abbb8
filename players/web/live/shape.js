// A package's vertices, triangles and morph targets, as the GPU reads them.
import * as THREE from 'three';

/** @import { Told } from './runtime.js' */

/** Of the textures that are plain lists of texels. apps/js/live/cast.c has the same. */
export const PAGE_WIDTH = 1024;

/**
 * @param {Float32Array} floats of whole rows
 */
export function createListTexture(floats) {
  const texture = new THREE.DataTexture(floats, PAGE_WIDTH, floats.length / (4 * PAGE_WIDTH), THREE.RGBAFormat, THREE.FloatType);
  texture.needsUpdate = true;
  return texture;
}

/**
 * Each vertex gets a run of the deltas that move it. A delta is two texels: the position with the
 * number of its target, and the normal.
 * @param {Told} told
 * @param {number} vertexCount
 */
function gatherMorphs(told, vertexCount) {
  const targets = told.integers('morphVertices');
  const runs = new Float32Array(2 * vertexCount); // the first, and how many
  for (const vertices of targets) for (const vertex of vertices) runs[2 * vertex + 1]++;
  let total = 0;
  for (let at = 0; at < runs.length; at += 2) {
    runs[at] = total;
    total += runs[at + 1];
    runs[at + 1] = 0;
  }
  const deltas = new Float32Array(4 * PAGE_WIDTH * Math.ceil((2 * total + 1) / PAGE_WIDTH));
  targets.forEach((vertices, target) => {
    const positions = told.floats('morphPositions')[target];
    const normals = told.floats('morphNormals')[target];
    vertices.forEach((vertex, i) => {
      const at = 8 * (runs[2 * vertex] + runs[2 * vertex + 1]++);
      for (let axis = 0; axis < 3; axis++) {
        deltas[at + axis] = positions[3 * i + axis];
        deltas[at + 4 + axis] = normals[3 * i + axis] ?? 0;
      }
      deltas[at + 3] = target;
    });
  });
  return { runs, deltas };
}

/**
 * Four numbers a vertex, from number `first` on, filled up with zeros.
 * @param {ArrayLike<number>} numbers
 * @param {number} stride
 * @param {number} first
 */
function fourOf(numbers, stride, first) {
  const four = new Float32Array(4 * numbers.length / stride);
  for (let i = 0; i < four.length; i++) if (first + (i & 3) < stride) four[i] = numbers[(i >> 2) * stride + first + (i & 3)];
  return new THREE.BufferAttribute(four, 4);
}

export class Shape {
  /** @param {Told} told */
  constructor(told) {
    const [positions] = told.floats('positions');
    const [[, influences]] = told.integers('facts');
    const { runs, deltas } = gatherMorphs(told, positions.length / 3);
    const [uvs, moreUvs] = told.floats('uvs');
    const [colors] = told.floats('colors');
    this.deltas = createListTexture(deltas);
    /** @type {Record<string, THREE.BufferAttribute>} */
    this.attributes = {
      position: new THREE.BufferAttribute(positions, 3),
      normal: new THREE.BufferAttribute(told.floats('normals')[0], 3),
      first_uv: new THREE.BufferAttribute(uvs, 2),
      second_uv: new THREE.BufferAttribute(moreUvs.length ? moreUvs : uvs, 2),
      morph_run: new THREE.BufferAttribute(runs, 2),
    };
    if (colors.length) this.attributes.vertex_color = new THREE.BufferAttribute(colors, 4);
    for (let set = 0; 4 * set < influences; set++) {
      this.attributes[`binds_${set}`] = fourOf(told.integers('binds')[0], influences, 4 * set);
      this.attributes[`weights_${set}`] = fourOf(told.floats('weights')[0], influences, 4 * set);
    }
    this.defines = { HAS_COLORS: +(colors.length > 0), HAS_MORE_BINDS: +(influences > 4) };

    // Parts of one material are put together, to be one draw.
    const [indices] = told.integers('indices');
    const parts = told.integers('parts');
    const sorted = new Uint32Array(parts.reduce((sum, [, , count]) => sum + count, 0));
    let end = 0;
    /** For each material. */
    this.ranges = told.texts('materials').map((_, wanted) => {
      const start = end;
      for (const [material, first, count] of parts) {
        if (material !== wanted) continue;
        sorted.set(indices.subarray(first, first + count), end);
        end += count;
      }
      return { start, count: end - start };
    });
    this.index = new THREE.BufferAttribute(sorted, 1);
  }
}
