// node three_check.mjs THREE BUILD DANCE.vmd MODEL.pmx
// Compares the solved joints with those of three.js r171, the last release with an MMD loader.
// THREE is that package's folder, and BUILD has the target mmd_joints. It is not part of the tests.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bytesOf } from '../harness/harness.mjs';

const [folder, build, dance, model] = process.argv.slice(2);
const load = (path) => import(pathToFileURL(join(folder, path)).href);
const three = await load('build/three.module.js');
const { MMDLoader } = await load('examples/jsm/loaders/MMDLoader.js');
const { MMDAnimationHelper } = await load('examples/jsm/animation/MMDAnimationHelper.js');
const { MMDParser } = await load('examples/jsm/libs/mmdparser.module.js');

const loader = new MMDLoader();
const parser = new MMDParser.Parser();
loader.meshBuilder.materialBuilder.build = () => new three.MeshBasicMaterial();
const mesh = loader.meshBuilder.build(parser.parsePmx(bytesOf(model), true), '');
const animation = loader.animationBuilder.build(parser.parseVmd(bytesOf(dance), true), mesh);
const helper = new MMDAnimationHelper({ pmxAnimation: true }).add(mesh, { animation, physics: false });
const height = new three.Box3().setFromBufferAttribute(mesh.geometry.attributes.position).max.y;

const metresPerUnit = 0.08;
const frames = JSON.parse(execFileSync(join(build, 'tests/mmd_joints'), [dance, model, '1'], { maxBuffer: 1 << 30, encoding: 'utf8' }));
const errors = [];
for (const [frame, joints] of frames.slice(0, -1).entries()) { // three.js loops on the last
  helper.update(frame ? 1 / 30 : 0);
  mesh.updateMatrixWorld(true);
  for (const [name, at] of Object.entries(joints)) {
    const theirs = mesh.skeleton.getBoneByName(name).getWorldPosition(new three.Vector3());
    errors.push({ share: theirs.distanceTo(new three.Vector3(...at).divideScalar(metresPerUnit)) / height, frame, name });
  }
}
errors.sort((a, b) => b.share - a.share);
console.log(`${frames.length} frames; worst`, errors[0], 'median', errors[errors.length >> 1].share,
  'above 1%:', errors.filter(({ share }) => share > 0.01).length, 'of', errors.length);
assert.ok(errors[0].share < 0.01);
