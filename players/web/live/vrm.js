// Puts the runtime's pose on an avatar that three-vrm has loaded.
import * as THREE from 'three';
import { failure, Runtime } from './runtime.js';

/** @import { Package } from './package.js' */

/**
 * What is used of three-vrm's `VRM`.
 * @typedef {{
 *   scene: THREE.Object3D,
 *   meta: { metaVersion: string },
 *   humanoid: { getRawBoneNode(name: any): THREE.Object3D | null, resetRawPose(): void },
 *   springBoneManager?: { reset(): void } | null,
 *   expressionManager?: { setValue(name: string, weight: number): void, update(): void } | null,
 *   materials?: THREE.Material[],
 * }} Vrm
 */

/** Metres. A bone that rests further from its joint is another avatar's. */
const MOST_MISMATCH = 0.005;

const scratch = new THREE.Matrix4();

/**
 * Each node with its rest pose in the character's space, parents first. VRM 0.x faces the other way.
 * @param {Vrm} vrm
 */
function listNodes({ scene, meta }) {
  const root = new THREE.Matrix4().makeRotationY(meta.metaVersion === '0' ? Math.PI : 0);
  const models = new Map([[scene, root]]);
  scene.traverse((node) => {
    const above = node.parent && node !== scene && models.get(node.parent);
    if (above) models.set(node, new THREE.Matrix4().compose(node.position, node.quaternion, node.scale).premultiply(above));
  });
  return models;
}

/**
 * Humanoid bones go by their role. Other joints go by name, and among equals by place.
 * @param {Vrm} vrm
 * @param {Package} source
 * @param {Map<THREE.Object3D, THREE.Matrix4>} models
 */
function matchJoints(vrm, source, models) {
  const { bones, boneJoints, rest } = source.inner;
  /** @type {Map<THREE.Object3D, number>} */
  const joints = new Map();
  const apart = (/** @type {THREE.Object3D} */ node, /** @type {number} */ joint) => new THREE.Vector3()
    .setFromMatrixPosition(Runtime.readMatrix(scratch, rest, 12 * joint))
    .distanceTo(new THREE.Vector3().setFromMatrixPosition(models.get(node) ?? scratch));
  bones.forEach((bone, i) => {
    const node = vrm.humanoid.getRawBoneNode(bone);
    if (!node || boneJoints[i] < 0) return;
    if (apart(node, boneJoints[i]) > MOST_MISMATCH) {
      throw failure('invalid', `${source.name}: it was made for another avatar, whose ${bone} is elsewhere; package this one`);
    }
    joints.set(node, boneJoints[i]);
  });
  const taken = new Set(joints.values());
  source.joints.forEach((name, joint) => {
    if (taken.has(joint)) return;
    const [nearest] = [...models.keys()].filter((node) => node !== vrm.scene && !joints.has(node) && node.userData.name === name)
      .sort((a, b) => apart(a, joint) - apart(b, joint));
    if (nearest && apart(nearest, joint) <= MOST_MISMATCH) joints.set(nearest, joint);
  });
  return joints;
}

export class VrmDriver {
  #vrm;
  #expressions;
  #nodes;

  /**
   * @param {Vrm} vrm
   * @param {Package} source
   */
  constructor(vrm, source) {
    vrm.humanoid.resetRawPose();
    vrm.springBoneManager?.reset();
    const models = listNodes(vrm);
    const joints = matchJoints(vrm, source, models);
    this.#vrm = vrm;
    this.#expressions = source.expressions;
    this.#nodes = [...models].slice(1).map(([node, model]) => {
      const joint = joints.get(node) ?? -1;
      const offset = joint < 0 ? null : Runtime.readMatrix(new THREE.Matrix4(), source.inner.rest, 12 * joint).invert().multiply(model);
      const above = /** @type {THREE.Matrix4} */ (node.parent && models.get(node.parent));
      const wasAutomatic = node.matrixAutoUpdate;
      node.updateMatrix();
      if (offset) node.matrixAutoUpdate = false;
      return { node, joint, offset, model, above, wasAutomatic };
    });
    models.get(vrm.scene)?.decompose(vrm.scene.position, vrm.scene.quaternion, vrm.scene.scale);
    vrm.scene.traverse((node) => { node.frustumCulled = false; }); // their bounds are those of the rest pose
  }

  /**
   * @param {Float32Array} floats
   * @param {number} models where the joints' matrices start
   * @param {number} weights where those of the expressions start
   * @param {number} seconds
   */
  follow(floats, models, weights, seconds) {
    for (let i = 0; i < this.#nodes.length; i++) {
      const { node, joint, offset, model, above } = this.#nodes[i];
      if (offset) {
        Runtime.readMatrix(model, floats, models + 12 * joint).multiply(offset);
        node.matrix.copy(above).invert().multiply(model);
        node.matrixWorldNeedsUpdate = true;
      } else {
        model.multiplyMatrices(above, node.matrix);
      }
    }
    const { expressionManager, materials } = this.#vrm;
    for (let i = 0; i < this.#expressions.length; i++) expressionManager?.setValue(this.#expressions[i], floats[weights + i]);
    expressionManager?.update();
    for (let i = 0; materials && i < materials.length; i++) /** @type {{ update?(seconds: number): void }} */ (materials[i]).update?.(seconds);
  }

  /** Gives the avatar back to three-vrm. */
  release() {
    for (const { node, wasAutomatic } of this.#nodes) {
      node.matrixAutoUpdate = wasAutomatic;
      node.updateMatrix();
    }
    this.#vrm.scene.removeFromParent();
  }
}
