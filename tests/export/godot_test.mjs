// Godot 3's own editor imports what the target writes, and poses it as three.js does.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { loadGltf, skip } from '../harness/harness.mjs';
import { gap, millimetre, show } from './checks.mjs';
import { exportBoth, isInstalled, writeInputs } from './engine_files.mjs';

if (!isInstalled('godot3-server')) skip('needs godot3-server');
writeInputs();
mkdirSync('game');
writeFileSync('game/project.godot', '');
exportBoth('--target', 'godot', '-o', 'game/girl');

/** Godot 3 cannot import and then quit, and its server may hang as it exits, so it is stopped once `isDone`. */
async function runGodot(words, isDone) {
  const env = { PATH: process.env.PATH, HOME: process.cwd() };
  const godot = spawn('godot3-server', ['--path', '.', ...words], { cwd: 'game', env, stdio: 'ignore', timeout: 300_000, killSignal: 'SIGKILL' });
  const ended = once(godot, 'exit');
  while (!isDone() && godot.exitCode === null && godot.signalCode === null) await setTimeout(100);
  godot.kill('SIGKILL');
  await ended;
  assert.ok(isDone(), `godot3-server ${words.join(' ')} did not finish`);
}

// Godot's optimiser would drop keys, and move joints by a few millimetres. The checksum is written last.
writeFileSync('game/girl.glb.import', '[remap]\nimporter="scene"\n[params]\nanimation/optimizer/enabled=false\nanimation/fps=30\n');
await runGodot(['--editor'], () => existsSync('game/.import') && readdirSync('game/.import').some((name) => name.endsWith('.md5')));
copyFileSync(new URL('godot_check.gd', import.meta.url), 'game/check.gd');
await runGodot(['--script', 'check.gd'], () => existsSync('game/result.json'));
const { loops, unshaded, shapes, bones } = JSON.parse(readFileSync('game/result.json', 'utf8'));
assert.deepEqual(loops, { 'walk-loop': true, wave: false });
assert.deepEqual([unshaded, shapes], [0, 12]);

const gltf = await loadGltf('game/girl.glb');
show(gltf.scene, gltf.animations[0], 0.8);
const worst = Math.max(...Object.entries(bones).map(([name, at]) => gap(gltf.scene.getObjectByName(name), at)));
console.log(`worst joint: ${(worst / millimetre).toFixed(4)} mm`);
assert.ok(worst < millimetre && bones.RootMotion[2] > 0.3);
