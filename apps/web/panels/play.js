// The Play view: examples/web-game with the user's avatar and ticked clips, and that game as a zip.
import { unzipSync } from 'fflate';
import { StudioError } from '../engine/studio.js';
import { zipped } from '../engine/zip.js';
import { download } from '../input/files.js';
import { box, fill, make, span } from '../kit/dom.js';
import { unpack } from '../kit/embedded.js';
import { button, remark, showDialog } from '../kit/widgets.js';
import { t } from '../text/language.js';
import { isRestricted, showLicence } from './licence.js';

/** @import { Download, Studio } from '../engine/studio.js' */

/** @typedef {Record<string, Uint8Array<ArrayBuffer>>} Files */
/** @typedef {{ play(setup: object): Promise<{ stop(): void }> }} Game */

/** @param {Blob | Response} zip */
const unzip = async (zip) => /** @type {Files} */ (unzipSync(new Uint8Array(await zip.arrayBuffer())));

/**
 * The game's own files. The page's policy knows its script by its hash.
 * @returns {Promise<{ files: Files, game: Game }>}
 */
async function loadGame() {
  const files = await unzip(unpack('game'));
  if (!Reflect.has(globalThis, 'marionetteGame')) {
    const module = new TextDecoder().decode(files['game.js']);
    document.head.append(make('script', {}, module.slice(0, module.lastIndexOf('export const'))));
  }
  return { files, game: Reflect.get(globalThis, 'marionetteGame') };
}

/**
 * The package and the bake, by the names that the game has for them.
 * @param {Studio} studio
 * @param {() => boolean} isWanted
 */
async function makeAssets(studio, isWanted) {
  const inPlace = { 'root-motion': 'in-place' };
  const { own, inherited } = studio.state.settings?.values.machine ?? {};
  const hasOwnMachine = Boolean(own ?? inherited);
  const packaged = await studio.export('.mpack', { ...inPlace, 'auto-machine': hasOwnMachine ? 'off' : 'on' });
  if (!isWanted()) return null;
  const baked = await studio.export('', { ...inPlace, mode: 'bones' });
  /** @type {Files} */
  const hero = {};
  const written = hasOwnMachine ? { [packaged.name]: new Uint8Array(await packaged.blob.arrayBuffer()) } : await unzip(packaged.blob);
  for (const [name, bytes] of Object.entries(written)) hero[name.endsWith('.mpack') ? 'hero.mpack' : 'hero.auto-machine.json'] = bytes;
  const people = Object.entries(await unzip(baked.blob)).map(([path, bytes]) => /** @type {const} */ ([path.slice(path.indexOf('/') + 1), bytes]));
  return { hero, people: new Map(people), title: packaged.name.replace(/(-animated)?(\.auto-machine)?\.\w+$/, '') };
}

/**
 * @param {Files} files
 * @param {NonNullable<Awaited<ReturnType<typeof makeAssets>>>} assets
 * @returns {Promise<Download>}
 */
async function zipGame(files, { hero, people, title }) {
  return zipped(`${title}-game`, { ...files, ...hero, people: Object.fromEntries(people) });
}

const labels = () => ({
  Walk: t('Walk'), Run: t('Run'), Left: t('Turn left'), Right: t('Turn right'), Back: t('Step back'), Jump: t('Jump'), Wave: t('Wave'), Fall: t('Fall over'),
});

/** @param {Studio} studio */
export async function showPlay(studio) {
  const canvas = make('canvas', { tabindex: 0, role: 'application', 'aria-label': t('Play your avatar') });
  const buttons = make('nav');
  const status = make('div', { role: 'status' }, span('', t('Making the game…')), make('progress', { 'aria-label': t('Progress') }));
  const licence = studio.state.files?.avatar.licence;
  const save = button(t('Export the game'), () => {}, { icon: 'download', look: 'primary' });
  save.disabled = true;
  const dialog = showDialog(t('Play your avatar'), 'game', box('screen', canvas, status, buttons), make('footer', {},
    span('quiet', t('The game uses the ticked clips. It works best with an idle, a walk and a run. The zip runs on any static web host.')),
    licence && isRestricted(licence) && button(t('Terms of use: restricted'), () => showLicence(licence), { icon: 'warning', look: 'chip warns' }),
    save));

  const { playing } = studio.state.view;
  studio.setView({ playing: false });
  /** @type {{ stop(): void } | undefined} */
  let running;
  let isMaking = true;
  dialog.addEventListener('close', () => {
    if (isMaking) studio.cancel('export');
    running?.stop();
    studio.setView({ playing });
  });
  try {
    const [{ files, game }, assets] = await Promise.all([loadGame(), makeAssets(studio, () => dialog.open)]);
    isMaking = false;
    if (!assets || !dialog.open) return;
    const started = await game.play({ canvas, buttons, hero: assets.hero['hero.mpack'], people: assets.people, labels: labels() });
    if (!dialog.open) return started.stop();
    running = started;
    Object.assign(globalThis, { game: running }); // for the browser's console, and for tests
    save.addEventListener('click', () => download(zipGame(files, assets)));
    save.disabled = false;
    fill(status);
    canvas.focus();
  } catch (error) {
    isMaking = false;
    if (error instanceof StudioError) studio.dismissMessage(); // it is told here
    fill(status, remark('warning', t('The game could not be made.')), make('p', { lang: 'en' }, /** @type {Error} */ (error).message));
  }
}
