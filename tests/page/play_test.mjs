// The Play view runs the game from the one file, and its zip runs from a static server.
import assert from 'node:assert/strict';
import { withBrowser } from '../web/browser.mjs';
import { unzip } from './files.mjs';
import { withStudio } from './studio.mjs';

/** Runs in the page. A software GPU is too slow to draw the town in every frame. */
function hideTheTown() {
  let game;
  Object.defineProperty(globalThis, 'game', {
    get: () => game,
    set(started) {
      game = started;
      game.town.visible = false;
    },
  });
}

await withStudio(async (user) => {
  await user.run(hideTheTown);
  await user.click('Game');
  await user.until(() => globalThis.game !== undefined || document.querySelector('.screen .remark'));
  assert.equal(await user.textOf('.screen [role=status]'), '');
  await user.ask('Input.dispatchKeyEvent', { type: 'keyDown', code: 'KeyW' });
  await user.until(() => globalThis.game.hero.body.position.z > 0.3);
  await user.ask('Input.dispatchKeyEvent', { type: 'keyUp', code: 'KeyW' });

  const zip = await user.download(() => user.click('Export the game'));
  assert.match(zip, /puppet-game\.zip$/);
  unzip(zip, 'game');
  await user.click('Close');
  await user.until(() => !document.querySelector('dialog'));
  await user.settle();
});

await withBrowser(async (page) => {
  await page.ask('Page.addScriptToEvaluateOnNewDocument', { source: `(${hideTheTown})()` });
  await page.open('/scratch/game/index.html');
  assert.match(await page.run(async () => {
    while (document.querySelector('p').textContent === 'Loading…') await new Promise((done) => setTimeout(done, 20));
    return document.querySelector('p').textContent;
  }), /sample puppet/);
  assert.deepEqual(page.complaints, []);
});
