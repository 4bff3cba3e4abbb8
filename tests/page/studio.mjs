// The browser studio in headless Chromium, from file://, used as a person would: by the labels of
// its controls, with a real pointer, keys, file choosers and downloads.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { skip } from '../harness/harness.mjs';
import { withBrowser } from '../web/browser.mjs';

export const PAGE = join(process.env.MARIONETTE_SOURCE, 'dist/marionette-studio.html');

/** Far more than any step needs. Its only use is that a test which hangs says where. */
const PATIENCE_MILLISECONDS = 300_000;
const KEY_CODES = { Tab: 9, Enter: 13, Escape: 27, End: 35, Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 };
const MODIFIERS = { Ctrl: 2, Shift: 8 };

/** Runs in the page. `control(label)` is the one in sight that has this label. */
function addFinder(keepsPictureSmall) {
  globalThis.labelOf = (element) => (element.ariaLabel ?? element.labels?.[0]?.textContent ?? element.textContent).trim();
  globalThis.control = (label) => [...(document.querySelector('dialog, :popover-open') ?? document).querySelectorAll('button, input, select, summary, [role=slider]')]
    .find((element) => element.checkVisibility() && globalThis.labelOf(element) === label);
  if (!keepsPictureSmall) return;
  // WebGL without a graphics card costs by the pixel.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('.stage canvas { max-width: 150px; max-height: 150px; top: 100px }');
  document.adoptedStyleSheets = [sheet];
}

function asUser(page) {
  const { ask, events, run } = page;
  const user = {
    ...page,

    /** Resolves to the first truthy result of `test`, which runs in the page. */
    until: (test, ...values) => run(`async (...values) => {
      for (const start = Date.now(); Date.now() - start < ${PATIENCE_MILLISECONDS};) {
        const result = (${test})(...values);
        if (result) return result instanceof Node || result;
        await new Promise((done) => setTimeout(done, 20));
      }
      const { files, settings, preview, ...rest } = globalThis.studio?.state ?? {};
      throw new Error('never true: ' + (${test}) + ', in the state ' + JSON.stringify(rest));
    }`, ...values),
    settle: () => user.until(() => globalThis.studio?.state.idle && globalThis.studio.state.files !== null),
    state: () => run(() => globalThis.studio.state),
    textOf: (selector) => run((wanted) => document.querySelector(wanted)?.innerText, selector),

    /** Opens the page, or opens it again. */
    async start() {
      await page.open(pathToFileURL(PAGE).href);
      await user.settle();
    },

    resize: (width, height) => ask('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: 1, mobile: false }),
    mouse: (type, x, y) => ask('Input.dispatchMouseEvent', { type, x, y, button: 'left', buttons: 1, clickCount: 1 }),

    /** The point at `across` of a control's width. Fails when something else lies over it. */
    pointOf: (label, across = 0.5) => run((wanted, share) => {
      const element = globalThis.control(wanted);
      if (!element) throw new Error(`no control is labelled "${wanted}"`);
      element.scrollIntoView({ block: 'nearest' });
      const { left, top, width, height } = element.getBoundingClientRect();
      const point = [left + width * share, top + Math.min(height / 2, 10)];
      if (!element.contains(document.elementFromPoint(...point))) throw new Error(`"${wanted}" is covered`);
      return point;
    }, label, across),

    async click(label) {
      const point = await user.pointOf(label);
      await user.mouse('mousePressed', ...point);
      await user.mouse('mouseReleased', ...point);
    },

    /** Each is a key such as 'Tab', ' ' or 'Ctrl+z'. */
    async press(...presses) {
      for (const held of presses.map((each) => each.split('+'))) {
        const key = held.pop();
        const modifiers = held.reduce((sum, name) => sum + MODIFIERS[name], 0);
        const text = key === 'Enter' ? '\r' : key.length === 1 && !modifiers ? key : undefined;
        const event = { key, modifiers, windowsVirtualKeyCode: KEY_CODES[key] ?? key.toUpperCase().charCodeAt(0) };
        await ask('Input.dispatchKeyEvent', { ...event, type: 'keyDown', text });
        await ask('Input.dispatchKeyEvent', { ...event, type: 'keyUp' });
      }
    },

    async type(label, text) {
      await user.click(label);
      await run(() => document.activeElement.select());
      await ask('Input.insertText', { text });
      await user.press('Enter');
    },

    /** A list's own window is out of the protocol's reach. */
    select: (label, value) => run((wanted, chosen) => {
      Object.assign(globalThis.control(wanted), { value: chosen }).dispatchEvent(new Event('change'));
    }, label, value),

    /** Does `give`, and waits until the files have opened or been refused. */
    async opening(give) {
      await run(() => { globalThis.before = { ...globalThis.studio.state }; });
      await give();
      await user.until(({ studio, before } = globalThis) => studio.state.files !== before.files
        || (studio.state.message?.code && studio.state.message !== before.message));
      await user.settle();
    },

    drop: (...paths) => user.opening(async () => {
      const data = { items: [], files: paths.map((path) => resolve(path)), dragOperationsMask: 1 };
      for (const type of ['dragEnter', 'dragOver', 'drop']) await ask('Input.dispatchDragEvent', { type, x: 400, y: 300, data });
    }),

    /** Presses a button, and picks these files in the chooser that it shows. */
    choose: (label, ...paths) => user.opening(async () => {
      const [[{ backendNodeId }]] = await Promise.all([once(events, 'Page.fileChooserOpened'), user.click(label)]);
      await ask('DOM.setFileInputFiles', { backendNodeId, files: paths.map((path) => resolve(path)) });
    }),

    /** Does `start`, and resolves to the path of the file that the browser then saves. */
    async download(start) {
      await run(() => globalThis.studio.dismissMessage());
      const failed = user.until(() => globalThis.studio.state.message?.code && globalThis.studio.state.message.text);
      const saved = new Promise((done, fail) => {
        events.once('Browser.downloadWillBegin', ({ guid, suggestedFilename }) => {
          events.on('Browser.downloadProgress', (progress) => {
            if (progress.guid === guid && progress.state === 'completed') done([guid, suggestedFilename]);
          });
        });
        failed.then((text) => fail(new Error(text)), () => {});
      });
      const [[guid, name]] = await Promise.all([saved, start()]);
      renameSync(join('downloads', guid), join('downloads', name));
      return join('downloads', name);
    },
  };
  return user;
}

export const centreOf = (user, selector) => user.run((wanted) => {
  const { left, top, width, height } = document.querySelector(wanted).getBoundingClientRect();
  return [left + width / 2, top + height / 2];
}, selector);

export async function drag(user, [x, y], [across, down], whileHeld = () => {}) {
  await user.mouse('mousePressed', x, y);
  for (const share of [0.5, 1]) await user.mouse('mouseMoved', x + share * across, y + share * down);
  await whileHeld();
  await user.mouse('mouseReleased', x + across, y + down);
  await user.settle();
}

/**
 * Calls `use` with a user at the studio, which is paused on its sample. Afterwards the page must
 * have asked for nothing outside itself, and logged no error.
 */
export async function withStudio(use, { language = 'en-GB', keepsPictureSmall = true } = {}) {
  if (!existsSync(PAGE)) skip('needs dist/marionette-studio.html, which scripts/web builds');
  mkdirSync('downloads', { recursive: true });
  await withBrowser(async (page) => {
    const user = asUser(page);
    const { ask, events, complaints } = page;
    events.on('Network.requestWillBeSent', ({ request: { url } }) => {
      if (!/^(blob|data):/.test(url) && url !== pathToFileURL(PAGE).href) complaints.push(`asked for ${url}`);
    });
    events.on('Log.entryAdded', ({ entry }) => entry.level === 'error' && complaints.push(entry.text));
    await Promise.all([
      ask('Network.enable'),
      ask('Browser.setDownloadBehavior', { behavior: 'allowAndName', downloadPath: resolve('downloads'), eventsEnabled: true }),
      ask('Page.setInterceptFileChooserDialog', { enabled: true }),
      ask('Page.addScriptToEvaluateOnNewDocument', { source: `(${addFinder})(${keepsPictureSmall})` }),
      ask('Emulation.setEmulatedMedia', { features: [{ name: 'prefers-reduced-motion', value: 'reduce' }] }),
      ask('Emulation.setUserAgentOverride', { userAgent: '', acceptLanguage: language }),
      ask('Emulation.setFocusEmulationEnabled', { enabled: true }),
      user.resize(1280, 720),
    ]);
    await user.start();
    await use(user);
    assert.deepEqual(complaints, []);
  });
}
