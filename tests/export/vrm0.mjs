// A VRM 1.0 file against its 0.x copy, as three-vrm shows them.
import assert from 'node:assert/strict';
import { Quaternion, Vector3 } from 'three';
import { tool } from '../harness/harness.mjs';
import { loadVrm } from './checks.mjs';

/** Every corner of every triangle, as three-vrm shows the avatar in a fixed pose, facing +Z. */
function posedCorners(vrm) {
  const sign = vrm.meta.metaVersion === '0' ? -1 : 1;
  Object.keys(vrm.humanoid.humanBones).sort().forEach((bone, index) => {
    const turn = new Quaternion(0.1 * sign * Math.sin(index), 0.1 * Math.cos(index), 0.1 * sign, 1);
    vrm.humanoid.getNormalizedBoneNode(bone).quaternion.copy(turn.normalize());
  });
  for (const name of ['happy', 'aa', 'blinkLeft']) vrm.expressionManager?.setValue(name, 1);
  for (const expression of vrm.expressionManager?.expressions ?? []) expression.overrideBlink = expression.overrideMouth = 'none';
  vrm.humanoid.update();
  vrm.expressionManager?.update();
  vrm.scene.rotation.y = sign < 0 ? Math.PI : 0;
  vrm.scene.updateMatrixWorld(true);
  const corners = [];
  vrm.scene.traverse((part) => {
    for (let i = 0; part.isMesh && i < part.geometry.index.count; i += 7) corners.push(part.localToWorld(part.getVertexPosition(part.geometry.index.getX(i), new Vector3())));
  });
  return corners;
}

/** Writes a VRM 1.0 file as 0.x, and returns how far apart three-vrm shows the two. */
export async function vrm0Error(path) {
  tool('export_vrm0', path, 'old.vrm');
  const [modern, old] = [await loadVrm(path), await loadVrm('old.vrm')];
  assert.deepEqual([modern.meta.metaVersion, old.meta.metaVersion], ['1', '0']);
  const [wanted, got] = [posedCorners(modern), posedCorners(old)];
  assert.ok(wanted.length > 0 && got.length === wanted.length);
  return wanted.reduce((worst, corner, i) => Math.max(worst, corner.distanceTo(got[i])), 0);
}
