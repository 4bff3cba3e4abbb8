// Drawing into a target of our own, in the middle of the renderer's frame.
import * as THREE from 'three';

const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1);
const stand = new THREE.Mesh();
const scene = new THREE.Scene();
const whole = /** @type {THREE.GeometryGroup} */ ({ start: 0, count: Infinity });

/**
 * Unlike a nested `render`, this keeps the frame's lights, clipping and statistics.
 * @param {THREE.WebGLRenderer} renderer inside a mesh's `onBeforeRender` or `onBeforeShadow`
 * @param {THREE.WebGLRenderTarget} target
 * @param {number} layer of the target
 * @param {(draw: (geometry: THREE.BufferGeometry, material: THREE.Material) => void) => void} work
 *   `projectionMatrix` only turns Z, from -1 to 1 and towards the viewer, into this renderer's kind of depth.
 *   A geometry's attributes must also be those of a visible mesh, so that the renderer has uploaded them.
 */
export function drawAside(renderer, target, layer, work) {
  const gl = renderer.getContext();
  const viewport = new THREE.Vector4().fromArray(gl.getParameter(gl.VIEWPORT) ?? [0, 0, 0, 0]); // one eye's, or one of a shadow's
  const [before, face, level] = [renderer.getRenderTarget(), renderer.getActiveCubeFace(), renderer.getActiveMipmapLevel()];
  renderer.setRenderTarget(target, layer);
  work((geometry, material) => renderer.renderBufferDirect(camera, scene, geometry, material, stand, whole));
  renderer.setRenderTarget(before, face, level);
  renderer.state.viewport(viewport);
}
