// three-vrm shows an avatar alike from its VRM 1.0 file and from the 0.x form that our reader is tested on.
import assert from 'node:assert/strict';
import { millimetre, write } from './checks.mjs';
import { vrm0Error } from './vrm0.mjs';

for (const name of ['vrm1_debug_robot', 'vrm1_spring_swing', 'vroid_mesh']) {
  write(`avatars/${name}.vrm`, 'modern.vrm', 'still');
  const error = await vrm0Error('modern.vrm');
  console.log(`${name}: ${(error / millimetre).toFixed(4)} mm`);
  assert.ok(error < millimetre, name);
}
