// How long the browser studio takes to convert a clip, beside the command on one thread, and
// whether its page stalls meanwhile. Run scripts/web first.
// Usage: node bench/studio_bench.mjs build/marionette AVATAR MOTION
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROUNDS = 6;

const [command, ...inputs] = process.argv.slice(2).map((path) => resolve(path));
if (inputs.length !== 2) {
  console.error('Usage: node bench/studio_bench.mjs build/marionette AVATAR MOTION');
  process.exit(2);
}
process.env.MARIONETTE_SOURCE = fileURLToPath(new URL('..', import.meta.url));
const { withStudio } = await import('../tests/page/studio.mjs');

function convertNatively(spread) {
  const start = performance.now();
  execFileSync(command, ['retarget', ...inputs, '--arm-spread', spread, '-o', 'native.glb'],
    { env: { ...process.env, MARIONETTE_THREADS: '1' }, stdio: 'ignore' });
  return performance.now() - start;
}

/**
 * Runs in the page: does `step`, and gives its time and the longest gap between two turns of a timer.
 * An export with a setting of its own fits the clip anew, as the command does. The picture plays only
 * during a change, since without a graphics card it would take the export's cores.
 */
async function timeInPage(step, spread) {
  const { studio } = globalThis;
  const start = performance.now();
  let [last, gap] = [start, 0];
  const look = () => ([gap, last] = [Math.max(gap, performance.now() - last), performance.now()]);
  const timer = setInterval(look, 4);
  if (step === 'export') {
    await studio.export('.glb', { 'arm-spread': spread });
  } else {
    studio.setView({ playing: true });
    studio.set('arm-spread', spread);
    await new Promise((done) => studio.watch(() => studio.state.tasks.length || done()));
    studio.setView({ playing: false });
  }
  clearInterval(timer);
  look();
  return { time: last - start, gap };
}

const least = (values) => Math.min(...values);
const show = (label, milliseconds) => console.log(`${label.padEnd(48)}${milliseconds.toFixed(0).padStart(6)} ms`);

const folder = mkdtempSync(join(tmpdir(), 'marionette-'));
process.chdir(folder);
await withStudio(async (user) => {
  await user.drop(...inputs);
  const rounds = [];
  for (let round = 1; round <= ROUNDS; round++) {
    const before = await user.threadSeconds();
    const exported = await user.run(timeInPage, 'export', String(round));
    const pageTime = 1000 * (await user.threadSeconds() - before);
    const shown = await user.run(timeInPage, 'set', String(-round));
    await user.settle();
    rounds.push({ exported, pageTime, shown, native: convertNatively(String(round)) });
  }
  const [native, browser] = [least(rounds.map((each) => each.native)), least(rounds.map((each) => each.exported.time))];
  show('The command, on one thread', native);
  show(`The browser, once warm (${(browser / native).toFixed(2)} times that)`, browser);
  show('  of which in the page\'s own thread', least(rounds.map((each) => each.pageTime)));
  show('A changed setting, until it is shown', least(rounds.map((each) => each.shown.time)));
  show('The page\'s longest gap, in an export', Math.max(...rounds.map((each) => each.exported.gap)));
  show('The page\'s longest gap, in a change, playing', Math.max(...rounds.map((each) => each.shown.gap)));
}).finally(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
