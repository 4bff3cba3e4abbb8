// examples/web-game as it is in dist/site/, played by keyboard in Chromium, at 60 frames a second of its own time.
import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { skip, tool } from '../harness/harness.mjs';
import { withBrowser } from '../web/browser.mjs';

const site = join(process.env.MARIONETTE_SOURCE, 'dist/site/game');
if (!existsSync(site)) skip('needs dist/site/game, which scripts/web builds');

/** Runs in the page, before the game. */
function takeOverTheClock() {
  let next;
  let now = 0;
  globalThis.requestAnimationFrame = (callback) => { next = callback; };
  globalThis.tick = () => next(now += 1000 / 60);
}

/** Runs in the page. Each frame logs what the game asked for, and what came of it. */
async function watch() {
  while (!globalThis.game) {
    if (document.querySelector('p').textContent !== 'Loading…') throw new Error(document.querySelector('p').textContent);
    await new Promise((done) => setTimeout(done, 20));
  }
  const { town, hero: { body, cast } } = globalThis.game;
  town.visible = false; // a software GPU is slow
  const point = body.position.clone();
  const [log, asked] = [globalThis.log = [], {}];
  let events = [];
  const [set, update, onEvent] = [body.set.bind(body), cast.update.bind(cast), body.onEvent];
  body.set = (name, value) => set(name, asked[name] = value);
  body.onEvent = (name, weight) => { events.push(name); onEvent(name, weight); };
  cast.update = (seconds) => {
    const inputs = [seconds, asked.speed, asked.jump ?? 0, body.grounded, body.position.y, body.headWeight, ...body.lookTarget, ...cast.wind];
    asked.jump = 0;
    events = [];
    update(seconds);
    log.push({
      inputs: [...inputs, ...body.position, ...body.quaternion, ...body.scale],
      joints: cast.package.joints.map((_, joint) => body.getJointPosition(joint, point).toArray()),
      position: body.position.toArray(),
      turn: body.quaternion.toArray(),
      states: [body.getState(), body.getState('arm')],
      events,
    });
  };
  const joint = Object.fromEntries(['hips', 'head', 'rightHand', 'leftFoot', 'rightFoot', 'leftToes', 'rightToes'].map((name) => [name, cast.package.findJoint(name)]));
  return { joint, names: cast.package.joints, parameters: cast.parameters, blocks: town.blocks.map(({ min, max }) => [...min, ...max]) };
}

await withBrowser(async (page) => {
  await page.ask('Emulation.setDeviceMetricsOverride', { width: 320, height: 200, deviceScaleFactor: 1, mobile: false });
  await page.ask('Page.addScriptToEvaluateOnNewDocument', { source: `(${takeOverTheClock})()` });
  await page.open('/source/dist/site/game/index.html');
  const { joint, names, parameters, blocks } = await page.run(watch);
  const all = [];
  async function hold(codes, frames) {
    for (const code of codes) await page.ask('Input.dispatchKeyEvent', { type: 'keyDown', code });
    const log = await page.run((count) => {
      for (let i = 0; i < count; i++) globalThis.tick();
      return globalThis.log.splice(0);
    }, frames);
    for (const code of codes) await page.ask('Input.dispatchKeyEvent', { type: 'keyUp', code });
    all.push(...log);
    return log;
  }
  const heightAt = ([x, , z]) => Math.max(0, ...blocks.filter((b) => x >= b[0] && x <= b[3] && z >= b[2] && z <= b[5]).map((b) => b[4]));
  const standing = (await hold([], 60)).at(-1);

  // Hair swings when she turns on the spot: seen from her own head, it moves.
  const hair = names.flatMap((name, number) => (/hair|tail/i.test(name) ? [number] : []));
  function seenFromHead({ joints, turn: [, y, , w] }, number) {
    const [dx, dy, dz] = joints[number].map((value, axis) => value - joints[joint.head][axis]);
    const angle = -2 * Math.atan2(y, w);
    return [dx * Math.cos(angle) + dz * Math.sin(angle), dy, dz * Math.cos(angle) - dx * Math.sin(angle)];
  }
  const swing = (log) => Math.max(...log.flatMap((frame) => hair.map((number) => {
    const rest = seenFromHead(standing, number);
    return Math.hypot(...seenFromHead(frame, number).map((value, axis) => value - rest[axis]));
  })));
  const still = swing(await hold([], 30));
  const turning = [...await hold(['KeyA'], 30), ...await hold(['KeyD'], 30)];
  console.log(`hair: ${(1000 * still).toFixed(0)} mm standing, ${(1000 * swing(turning)).toFixed(0)} mm turning`);
  assert.ok(swing(turning) > Math.max(0.04, 3 * still));
  assert.ok(Math.hypot(...turning.at(-1).position) < 0.01, 'she turned on the spot');

  // Up the stairs. A planted foot rests on a step, and no foot is ever in one.
  const climb = await hold(['KeyW'], 350);
  assert.ok(Math.abs(climb.at(-1).position[1] - 0.72) < 1e-3, `she is at ${climb.at(-1).position}`);
  const steps = climb.flatMap(({ events }) => events).filter((name) => name.endsWith('FootDown'));
  assert.ok(steps.length >= 10 && steps.every((name, i) => name !== steps[i - 1]), `footsteps: ${steps}`);
  const clearance = ({ joints }, name) => joints[joint[name]][1] - heightAt(joints[joint[name]]) - standing.joints[joint[name]][1];
  let [deepest, highest, planted] = [0, 0, 0];
  climb.forEach((frame, i) => {
    for (const side of ['left', 'right']) {
      const lowest = (at) => Math.min(clearance(at, `${side}Foot`), clearance(at, `${side}Toes`));
      const flat = climb[i + 10]; // the foot is flat by now
      if (!frame.events.includes(`${side}FootDown`) || !flat || flat.position[1] === 0) continue;
      planted++;
      [deepest, highest] = [Math.min(deepest, lowest(flat)), Math.max(highest, lowest(flat))];
    }
  });
  console.log(`${planted} steps on the stairs: from ${(1000 * deepest).toFixed(1)} to ${(1000 * highest).toFixed(1)} mm above them`);
  assert.ok(planted >= 5 && deepest > -0.01 && highest < 0.01);

  // She runs down the other side, and jumps.
  const run = await hold(['KeyW', 'ShiftLeft'], 110);
  assert.ok(run.at(-1).position[2] - run.at(-31).position[2] > 0.8 && run.at(-1).position[1] === 0);
  await hold([], 40);
  if (parameters.includes('jump')) {
    const jump = await hold(['Space'], 150);
    assert.ok(jump.some(({ states }) => states[0] === 'jump') && jump.at(-1).states[0] === 'move');
    assert.ok(jump.some((frame) => Math.min(clearance(frame, 'leftToes'), clearance(frame, 'rightToes')) > 0.05), 'both feet leave the ground');
  }

  writeFileSync('frames.bin', new Float32Array([blocks.length, ...blocks.flat(), ...all.flatMap(({ inputs }) => inputs)]));
  // As many lanes as the browser has, so that the result does not depend on this processor.
  process.env.MARIONETTE_SIMD = 'sse2';
  const native = tool('live_replay', join(site, 'hero.mpack'), 'frames.bin').trim().split('\n').map((line) => line.split(' '));
  assert.equal(native.length, all.length * names.length);
  const apart = all.flatMap(({ joints }) => joints).reduce((most, at, i) => Math.max(most, Math.hypot(...at.map((value, axis) => value - native[i][axis]))), 0);
  console.log(`${all.length} frames: joints are within ${(1000 * apart).toFixed(4)} mm of the C runtime's`);
  assert.ok(apart < 1e-4);

  const wave = await hold(['KeyF'], 260);
  assert.ok(wave.some(({ joints }) => joints[joint.rightHand][1] > joints[joint.head][1] - 0.1), 'the hand goes up');
  assert.ok(wave.every(({ states }) => states[0] === 'move') && wave.at(-1).states[1] === 'rest');

  const hips = (await hold(['KeyK'], 220)).map(({ joints }) => joints[joint.hips]);
  assert.ok(hips[140][1] < 0.25 && hips[140][1] > 0 && Math.abs(hips.at(-1)[1] - standing.joints[joint.hips][1]) < 0.05, 'she falls and gets up');
  assert.ok(hips.every((at, i) => i === 0 || Math.hypot(...at.map((value, axis) => value - hips[i - 1][axis])) < 0.1), 'without a leap');

  await page.run(() => {
    globalThis.game.town.visible = true;
    globalThis.tick();
  });
  assert.equal(await page.run(() => globalThis.game.people.crowd.count), 500);
  assert.deepEqual(page.complaints, []);
});
