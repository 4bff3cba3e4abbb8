// PMX models as VRM: they are valid, keep their terms, and their hair and skirt swing in three-vrm.
import assert from 'node:assert/strict';
import { Quaternion } from 'three';
import { loadVrm, validate } from '../export/checks.mjs';
import { corpus, marionette, tool } from '../harness/harness.mjs';

async function convert(model, ...words) {
  marionette('retarget', model, ...words, '--rest-file', model, '-o', 'out.vrm');
  await validate('out.vrm', model);
}

tool('mmd_seed', '.');
await convert('figure.pmx', 'squat.vmd');
const figure = await loadVrm('out.vrm');
assert.match(figure.meta.copyrightInformation, /No resale/);
assert.equal(figure.humanoid.getRawBoneNode('leftHand').name, '左手首');
assert.equal(figure.springBoneManager.joints.size, 2);
assert.ok(figure.expressionManager.getExpression('aa'));

for (const model of ['mmt/mmt_test_model', 'gene/Gene_light', 'miku/miku']) {
  await convert(corpus(`mmd/${model}.pmx`), corpus('mmd/walk.vmd'), '--end', 0.2);
}

const vrm = await loadVrm('out.vrm');
assert.match(vrm.meta.copyrightInformation, /CRYPTON FUTURE MEDIA/);
const swinging = ['左髪２', '右髪５', '左ｽｶｰﾄ前', '右ｽｶｰﾄ後'].map((name) => vrm.scene.getObjectByName(name));
const widest = swinging.map(() => 0);
for (let frame = 0; frame < 90; frame++) {
  vrm.scene.position.z = frame < 60 ? 0 : (frame - 60) / 40; // stands, then walks off
  vrm.scene.updateMatrixWorld(true);
  vrm.update(1 / 60);
  swinging.forEach((bone, i) => {
    const degrees = (bone.quaternion.angleTo(new Quaternion()) * 180) / Math.PI;
    // Weight straightens hanging hair a little, as in MMD.
    if (frame < 60) assert.ok(degrees < 15, `${bone.name} leaves its shape by ${degrees} degrees at rest`);
    else widest[i] = Math.max(widest[i], degrees);
  });
}
console.log('degrees of swing', widest);
assert.ok(widest.every((degrees) => degrees > 3));
