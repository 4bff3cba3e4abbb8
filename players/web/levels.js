// What the player draws of a level of detail.
import * as THREE from 'three';

/** @import { Bake } from './bake.js' */
/** @import { Level, Manifest } from './manifest.js' */

/** A level is drawn where its error is hard to see, and so an outline below this share of it is not seen. */
const UNSEEN_OUTLINE = 0.2;

/**
 * All of a level's triangles but the outline's, which lie side by side.
 * @param {Level} level
 */
export function surfaceRange({ opaque, blendDepth, blend }) {
  const ranges = [opaque, blendDepth, blend].filter(([, count]) => count > 0);
  return [ranges[0]?.[0] ?? 0, ranges.reduce((sum, [, count]) => sum + count, 0)];
}

/**
 * In metres. One whose width is measured on the screen counts as infinite.
 * @param {Manifest} manifest
 */
export function widestOutline({ materials }) {
  return materials.reduce((widest, { mtoon: { outlineMode, outlineWidth } }) => (
    outlineMode === 'none' || !outlineWidth ? widest : Math.max(widest, outlineMode === 'world' ? outlineWidth : Infinity)), 0);
}

/**
 * @param {Manifest} manifest
 * @param {Level} level
 */
export function showsOutline(manifest, level) {
  return level.outline[1] > 0 && widestOutline(manifest) >= UNSEEN_OUTLINE * level.error;
}

/**
 * @param {Bake} bake
 * @param {number[]} range of its indices
 * @param {Bake['attributes']} [own] attributes to add to the bake's
 */
export function createGeometry({ attributes, index }, [first, count], own) {
  const geometry = new THREE.InstancedBufferGeometry();
  Object.assign(geometry, { attributes: { ...attributes, ...own }, index, instanceCount: 0, boundingSphere: new THREE.Sphere(undefined, 0) });
  geometry.setDrawRange(first, count);
  return geometry;
}

/**
 * A child of a crowd, which is hidden until it has instances.
 * @param {string} name
 * @param {THREE.InstancedBufferGeometry} geometry
 * @param {THREE.Material} [material]
 */
export function createMesh(name, geometry, material) {
  const mesh = new THREE.Mesh(geometry, material);
  mesh.name = name;
  mesh.frustumCulled = mesh.matrixAutoUpdate = mesh.visible = false;
  mesh.raycast = () => {}; // the crowd answers for it
  return mesh;
}
