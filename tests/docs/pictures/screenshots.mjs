// The pictures of the browser studio. Each is taken by following the steps of its guide.
import { writeFileSync } from 'node:fs';
import { chooseLanguage, t } from '../../../apps/web/text/language.js';
import { centreOf, drag, withStudio } from '../../page/studio.mjs';

const QUALITY = 72;

/** Runs in the page. Puts a numbered disc on each element, at these shares of its width and height. */
function number(places) {
  places.forEach(([selector, across, down], index) => {
    const { left, top, width, height } = document.querySelector(selector).getBoundingClientRect();
    const disc = document.body.appendChild(document.createElement('div'));
    disc.textContent = index + 1;
    Object.assign(disc.style, {
      position: 'fixed', left: `${left + across * width}px`, top: `${top + down * height}px`, translate: '-50% -50%',
      zIndex: 9, width: '34px', border: '3px solid white', borderRadius: '50%',
      background: '#ffc400', color: 'black', font: 'bold 20px/28px sans-serif', textAlign: 'center', boxShadow: '0 1px 5px #0008',
    });
  });
}

const taken = (follow, language = 'en') => (path) => withStudio(async (user) => {
  chooseLanguage([language]);
  await follow(user);
  await user.settle();
  await user.run(() => document.activeElement.blur());
  await user.ask('Input.dispatchMouseEvent', { type: 'mouseMoved', x: 0, y: 0 });
  const { data } = await user.ask('Page.captureScreenshot', { format: 'webp', quality: QUALITY });
  writeFileSync(path, Buffer.from(data, 'base64'));
}, { language, keepsPictureSmall: false });

async function press(user, ...labels) {
  for (const label of labels) {
    await user.click(t(label));
    await user.settle();
  }
}

async function goTo(user, seconds) {
  await user.run((time) => globalThis.studio.seek(time), seconds);
  await user.settle();
}

/** Chooses from a list, and waits for the clip that this makes. */
async function compose(user, label, value, clip) {
  await user.select(label, value);
  await user.until((wanted, { state } = globalThis.studio) => state.idle && state.preview.name === wanted
    && document.querySelector('.compose h3')?.textContent === wanted, clip);
}

const IN_EVERY_LANGUAGE = {
  'export': async (user) => {
    await press(user, 'wave', 'Export', 'Unity');
    await goTo(user, 1.3);
  },
  'start': async (user) => {
    await goTo(user, 0.1);
    await user.run(number, [['.invitation', 0.9, 0.15], ['.motions', 0.5, 0.75], ['.stage', 0.68, 0.4], ['.timeline', 0.4, 0.2], ['#open-export', 0.15, 1.35]]);
  },
  'compare': async (user) => {
    await user.drop('crouch.vmd');
    await press(user, 'Compare');
    await goTo(user, 0.6);
    await user.run(() => {
      globalThis.studio.turn(0.08, 0);
      globalThis.studio.zoom(1);
    });
  },
};

const IN_ENGLISH = {
  'settings': async (user) => {
    await press(user, 'idle', 'Settings');
    await user.type('Arm spread (°)', '15');
  },
  'edit': async (user) => {
    await press(user, 'idle', 'Edit');
    await goTo(user, 1);
    await drag(user, await centreOf(user, '[data-handle=leftHand]'), [40, -105]);
    await press(user, 'Peace', 'Look at the camera');
  },
  'compose': async (user) => {
    await press(user, 'Compose');
    await compose(user, 'Follow it with', 'run', 'walk_run');
    await user.type('Cycles', '3');
    await user.settle();
    await compose(user, 'Add a layer', 'wave', 'walk_run');
    await user.until(() => globalThis.control('Part of the body'));
    await compose(user, 'Part of the body', 'rightArm', 'walk_run');
    await goTo(user, 1.3);
  },
  'prop': async (user) => {
    await press(user, 'Compose');
    await user.opening(() => user.click('Open the sample move set'));
    await press(user, 'strike');
    await goTo(user, 0.65);
    await user.run(() => globalThis.studio.turn(-0.08, 0));
  },
  'joints': async (user) => {
    await user.drop('figure.obj');
    await press(user, 'Rigging');
  },
  'brush': async (user) => {
    await user.drop('figure.obj');
    await press(user, 'Rigging', 'Brush');
    await user.select('Bone', (await user.state()).rigger.bones.find(({ name }) => name === 'leftUpperArm').joint);
    await goTo(user, 0.1);
  },
  'mmd': async (user) => {
    await user.drop('dance.vmd');
    await press(user, 'Export', 'Other formats', 'VRMA, for any VRM avatar');
    await goTo(user, 0.4);
  },
  'crowd': async (user) => {
    await press(user, 'Crowd', 'Export');
    await user.run(() => document.querySelector('.export [value=crowd]').click());
  },
  'game': async (user) => {
    await user.click('Game');
    await user.until(() => !globalThis.control('Export the game').disabled);
    await user.run(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  },
};

export const SCREENSHOTS = Object.fromEntries([
  ...Object.entries({ ...IN_EVERY_LANGUAGE, ...IN_ENGLISH }).map(([name, follow]) => [`studio-${name}`, taken(follow)]),
  ...['ja', 'ko'].flatMap((language) => Object.entries(IN_EVERY_LANGUAGE).map(([name, follow]) => [`studio-${name}.${language}`, taken(follow, language)])),
]);
