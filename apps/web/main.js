// Starts the engine from the bytes inside the page, and lays the panels out around its canvas.
import { playSpeech } from './composing/speech.js';
import { createStudio } from './engine/studio.js';
import { listenToCamera } from './input/camera.js';
import { listenForDrops } from './input/files.js';
import { listenToKeys } from './input/keys.js';
import { box, fill, make } from './kit/dom.js';
import { unpack } from './kit/embedded.js';
import { keptLayout, Page } from './page.js';
import { drawer } from './panels/drawer.js';
import { header } from './panels/header.js';
import { sidebar } from './panels/sidebar.js';
import { stage } from './panels/stage.js';
import { timeline } from './panels/timeline.js';
import { chooseLanguage, t } from './text/language.js';

const root = /** @type {HTMLElement} */ (document.getElementById('root'));

/** @param {string} language a code, or '' for the browser's */
function speak(language) {
  document.documentElement.lang = chooseLanguage([language, ...navigator.languages]);
}

/**
 * Builds every panel, and again in each new language. The canvas stays, with its picture.
 * @param {Page} page
 * @param {HTMLCanvasElement} canvas
 */
function build(page, canvas) {
  const { language } = page.layout;
  const focused = document.activeElement?.id;
  speak(language);
  page.unwatchAll();
  fill(root, header(page), sidebar(page), make('main', {}, stage(page, canvas), timeline(page)), drawer(page));
  if (focused) document.getElementById(focused)?.focus();
  page.watch(['layout'], () => {
    if (page.layout.language !== language) build(page, canvas);
  });
}

/** @param {Page} page */
function askBeforeLosingWork({ studio }) {
  addEventListener('beforeunload', (event) => {
    const { tasks, kept, settings } = studio.state;
    const isUnkept = kept === 'pending' || (kept === 'no' && !settings?.saved);
    if (isUnkept || tasks.some(({ work }) => work === 'export')) event.preventDefault();
  });
}

async function start() {
  const canvas = make('canvas', { role: 'img' });
  const [wasm, workerSource] = await Promise.all([unpack('engine').arrayBuffer(), unpack('worker').text()]);
  const paused = matchMedia('(prefers-reduced-motion: reduce)').matches;
  const page = new Page(await createStudio({ canvas, wasm, workerSource, paused }));
  build(page, canvas);
  listenToCamera(page.studio, canvas);
  listenToKeys(page);
  listenForDrops(page.studio);
  playSpeech(page.studio);
  askBeforeLosingWork(page);
  Object.assign(globalThis, { studio: page.studio }); // for the browser's console, and for tests
}

speak(keptLayout().language);
start().catch((error) => {
  fill(root, box('splash',
    make('h1', {}, t('The studio could not start')),
    make('p', {}, t('Open this file in a recent Chrome, Edge, Firefox or Safari.')),
    make('p', { class: 'quiet', lang: 'en' }, String(error))));
});
