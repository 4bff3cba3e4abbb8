// Blender gets the colours and the cut-outs that the avatar has.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { skip } from '../harness/harness.mjs';
import { exportBoth, isInstalled, writeInputs } from './engine_files.mjs';

if (!isInstalled('blender')) skip('needs blender');
writeInputs();
for (const name of ['girl.glb', 'girl.fbx']) exportBoth('--target', 'blender', '-o', name);
exportBoth('--target', 'blender', '--content', 'animation', '-o', 'clips.fbx');
const script = fileURLToPath(new URL('blender_materials.py', import.meta.url));
const { stdout, stderr } = spawnSync('blender', ['--background', '--factory-startup', '--python', script], { encoding: 'utf8' });
assert.match(stdout, /checked the materials/, stderr);
