// Compares a scene that three.js loaded with the frames that fbx_export printed.
import { PropertyBinding, Vector3 } from 'three';
import { avatarPath, show } from '../export/checks.mjs';
import { tool } from '../harness/harness.mjs';

export const exportTake = (avatar, output, mode) => JSON.parse(tool('fbx_export', avatarPath(avatar), output, mode));

const metresPerUnit = 0.01;

export function skinnedPoints(scene) {
  const points = [];
  const point = new Vector3();
  scene.traverse((mesh) => {
    for (let i = 0; mesh.isMesh && i < mesh.geometry.attributes.position.count; i++) {
      points.push(mesh.localToWorld(mesh.getVertexPosition(i, point)).multiplyScalar(metresPerUnit).toArray());
    }
  });
  return points;
}

/** Importers reorder vertices, so each is matched with the nearest. Infinity if none is within 2 mm. */
export function worstVertex(expected, points) {
  points.sort((a, b) => a[0] - b[0]);
  let worst = 0;
  let first = 0;
  for (const [x, y, z] of expected.toSorted((a, b) => a[0] - b[0])) {
    while (first < points.length && points[first][0] < x - 0.002) first++;
    let nearest = Infinity;
    for (let i = first; i < points.length && points[i][0] < x + 0.002; i++) {
      nearest = Math.min(nearest, (points[i][0] - x) ** 2 + (points[i][1] - y) ** 2 + (points[i][2] - z) ** 2);
    }
    worst = Math.max(worst, Math.sqrt(nearest));
  }
  return worst;
}

/** The worst distances in metres. Joints are found by their own names, or `byBone` by VRM's. */
export function compare({ bones, names, frames }, scene, clip, { byBone, withVertices }) {
  const worst = { joint: 0, vertex: 0 };
  for (const { frame, joints, meshes } of frames) {
    show(scene, clip, frame / 30);
    for (const [bone, joint] of Object.entries(bones)) {
      const node = scene.getObjectByName(byBone ? bone : PropertyBinding.sanitizeNodeName(names[joint]));
      const at = node.getWorldPosition(new Vector3()).multiplyScalar(metresPerUnit);
      worst.joint = Math.max(worst.joint, at.distanceTo(new Vector3(...joints[joint])));
    }
    if (withVertices) worst.vertex = Math.max(worst.vertex, worstVertex(meshes.flat(), skinnedPoints(scene)));
  }
  return worst;
}
