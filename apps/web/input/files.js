// Files coming in, by a chooser or a drop, and going out as downloads.
import { filesOfDrop, filesOfInput, StudioError } from '../engine/studio.js';
import { box, make } from '../kit/dom.js';
import { icon } from '../kit/icons.js';
import { dialogBody, showDialog } from '../kit/widgets.js';
import { t } from '../text/language.js';

/** @import { Download, Studio } from '../engine/studio.js' */

/**
 * Shows the browser's chooser, and calls `take` unless it is cancelled.
 * @param {{accept?: string[], multiple?: boolean, folder?: boolean}} wanted
 * @param {(files: File[]) => unknown} take
 */
export function askForFiles({ accept, multiple, folder }, take) {
  // A tablet greys out every file whose extension it does not know, such as .vrm.
  const canFilter = !matchMedia('(pointer: coarse)').matches;
  const input = make('input', { type: 'file', hidden: true, multiple, webkitdirectory: folder, accept: canFilter && accept?.join(',') });
  input.addEventListener('cancel', () => input.remove());
  input.addEventListener('change', () => {
    input.remove();
    if (input.files?.length) take([...input.files]);
  });
  document.body.appendChild(input).click();
}

/**
 * @param {Studio} studio
 * @param {'any' | 'avatar' | 'motion' | 'recipe' | 'folder'} what
 */
export function askToOpen(studio, what) {
  const { avatar, motion } = studio.tables.extensions;
  const recipe = ['.json', '.zip'];
  const accept = { any: [...avatar, ...motion, ...recipe], avatar, motion, recipe, folder: undefined }[what];
  const role = what === 'avatar' || what === 'motion' ? what : 'any';
  askForFiles({ accept, multiple: what !== 'avatar', folder: what === 'folder' }, (files) => studio.open(filesOfInput(files), role));
}

/** @param {Studio} studio */
export function listenForDrops(studio) {
  /** @type {HTMLElement | undefined} */
  let veil;
  const hideVeil = () => {
    veil?.remove();
    veil = undefined;
  };
  /** @param {DragEvent} event */
  const hasFiles = (event) => event.dataTransfer?.types.includes('Files');

  /** @param {DragEvent} event */
  const welcome = (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    if (veil) return;
    veil = document.body.appendChild(box('drop-veil', box('', icon('upload'), t('Drop to open'))));
    veil.addEventListener('dragleave', hideVeil);
    veil.addEventListener('pointermove', hideVeil); // a drag that was given up may send nothing
  };
  addEventListener('dragenter', welcome);
  addEventListener('dragover', welcome);
  addEventListener('drop', async (event) => {
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    hideVeil();
    const files = await filesOfDrop(event.dataTransfer).catch(() => {
      showDialog(t('A file is missing or cannot be read'), '', dialogBody(t('The browser did not let the page read that folder. Drop the files that are in it instead.')));
    });
    if (files) await studio.open(files);
  });
}

/** The address of the last download, which stays valid so that a slow browser can finish. */
let lastAddress = '';

/**
 * Hands what the studio makes to the browser. Resolves to nothing when the studio fails or is
 * cancelled, which it tells in its own message.
 * @param {Promise<Download>} making
 */
export async function download(making) {
  try {
    const made = await making;
    URL.revokeObjectURL(lastAddress);
    lastAddress = URL.createObjectURL(made.blob);
    make('a', { href: lastAddress, download: made.name }).click();
    return made;
  } catch (error) {
    if (error instanceof StudioError) return undefined;
    throw error;
  }
}
