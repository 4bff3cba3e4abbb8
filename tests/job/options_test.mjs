// Options that no other test gives on the command line: each must reach its own setting.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { loadVrm } from '../export/checks.mjs';
import { patch } from '../export/engine_files.mjs';
import { marionette, sample } from '../harness/harness.mjs';

const inputs = [sample('avatar.vrm'), sample('run.bvh')];
const retarget = (...words) => marionette('retarget', ...inputs, '--raw', '--loop', 'off', '--end', 0.3, '-o', 'out.glb', ...words);
const isRefused = (wanted, pattern) => ({ status, stderr }) => status === wanted && pattern.test(stderr);

/** No two of the options, given one at a time after `common`, may give the same file. */
function expectOwnEffects(common, options) {
  const seen = new Map();
  for (const option of [[], ...Object.entries(options).map(([name, value]) => [`--${name}`, value])]) {
    retarget(...common, ...option);
    const bytes = readFileSync('out.glb', 'latin1');
    assert.ok(!seen.has(bytes), `${option[0]} does the same as ${seen.get(bytes)}`);
    seen.set(bytes, option[0] ?? 'nothing');
  }
}

expectOwnEffects([], {
  'left-arm-scale': 0.5, 'right-arm-scale': 0.5, 'left-leg-scale': 0.5, 'right-leg-scale': 0.5,
  'hair-stiffness': 0.5, 'hair-drag': 0.5, 'hair-gravity': 0.5, 'hair-trail': 0.5, 'hair-radius': 5, 'hair-colliders': 'none',
});
expectOwnEffects(['--rest', 'frame'], { 'rest-time': 0.2 });
expectOwnEffects(['--blink', '--speed', 0.1, '--hair', 'off'], { 'blink-interval': 0.3 });
expectOwnEffects(['--cloth', 'Skirt', '--hair', 'off', '--content', 'vertex-cache', '--fps', 10], {
  'cloth-pinned': 0.5, 'cloth-stretch': 0.5, 'cloth-shape': 0.5, 'cloth-drag': 0.5, 'cloth-thickness': 0.5,
});
expectOwnEffects(['--ragdoll', 0.1, '--hair', 'off'], {
  'ragdoll-push': '0,0,3', 'ragdoll-seconds': 0.5, 'ragdoll-friction': 0.5, 'ragdoll-damping': 0.5, 'ragdoll-flexibility': 0.5,
});

// A quality limit is that of the fault with the same name: the report's worst value just meets it.
const readReport = () => JSON.parse(readFileSync('report.json')).clips[0];
retarget('--report', 'report.json');
const faults = Object.entries(readReport().after);
const limitOf = (key) => `--max-${key.replace(/^loopSeam/, 'seam').replace(/(Mm|CmS|Deg)$/, '').replace(/[A-Z]/g, '-$&').toLowerCase()}`;
const limits = (except) => faults.flatMap(([key, { worst }]) => [limitOf(key), key === except ? 0.9 * worst : worst + 0.1]);
retarget(...limits());
const occurring = faults.filter(([, { worst }]) => worst > 0.5).map(([key]) => key);
assert.ok(occurring.length >= 4, 'a raw copy has faults');
for (const key of occurring) {
  assert.throws(() => retarget(...limits(key), '--report', 'report.json'), { status: 3 });
  assert.deepEqual(readReport().missedLimits, [key]);
}

for (const name of ['vertices', 'depth', 'frames']) {
  assert.throws(() => retarget(`--limit-${name}`, 2), isRefused(1, /limit of 2\b/), name);
}

// The licence of a rigged avatar, as three-vrm reads it.
const permissions = {
  'allow-redistribution': 'allowRedistribution', 'allow-violent': 'allowExcessivelyViolentUsage', 'allow-sexual': 'allowExcessivelySexualUsage',
  'allow-political': 'allowPoliticalOrReligiousUsage', 'allow-antisocial': 'allowAntisocialOrHateUsage',
};
retarget();
patch('out.glb', 'plain.glb', (json) => { delete json.asset.extras; delete json.extras; });
for (const [option, member] of Object.entries(permissions)) {
  marionette('rig', 'plain.glb', '--springs', 'only', `--${option}`, '--waive-credit', '--licence-url', 'https://example.com/terms', '-o', 'out.vrm');
  const { meta } = await loadVrm('out.vrm');
  assert.deepEqual(Object.values(permissions).filter((each) => meta[each]), [member]);
  assert.deepEqual([meta.creditNotation, meta.otherLicenseUrl], ['unnecessary', 'https://example.com/terms']);
}

// A motion that is not of a humanoid is refused, with the bones that it lacks.
const flag = `${process.env.MARIONETTE_SOURCE}/fuzz/seeds/usd/flag.usda`;
assert.throws(() => marionette('retarget', inputs[0], flag, '-o', 'never.glb'), isRefused(1, /leftUpperLeg/));
