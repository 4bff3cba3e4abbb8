// The small dialogs: warnings, keys, the notices, and the question before forgetting.
import { shortcuts } from '../input/keys.js';
import { make } from '../kit/dom.js';
import { button, dialogBody, remark, showDialog } from '../kit/widgets.js';
import { t } from '../text/language.js';

/** @import { Studio } from '../engine/studio.js' */
/** @import { Page } from '../page.js' */

/** @param {string[]} notes */
export function showNotes(notes) {
  showDialog(t('Warnings'), 'wide', dialogBody(
    make('p', { class: 'quiet' }, t('These things were skipped, repaired or guessed. You can still export.')),
    make('ul', { class: 'notes', lang: 'en' }, ...notes.map((note) => make('li', {}, note)))));
}

/** @param {Page} page */
export function showKeys(page) {
  /** @type {(meaning: string, ...how: (Node | string)[]) => HTMLElement[]} */
  const line = (meaning, ...how) => [make('dt', {}, meaning), make('dd', {}, ...how)];
  showDialog(t('Keyboard and mouse'), 'wide', dialogBody(make('dl', { class: 'facts' },
    ...line(t('Turn the camera'), t('Drag')),
    ...line(t('Move the camera'), t('Right-drag, or two fingers')),
    ...line(t('Zoom'), t('Scroll, or pinch')),
    ...shortcuts(page).flatMap(({ meaning, shown }) => line(meaning, ...shown.map((key) => make('kbd', {}, key)))))));
}

/** @param {Studio} studio */
export function showAbout({ tables }) {
  showDialog(`Marionette ${tables.version}`, 'wide', dialogBody(
    make('p', {}, t('Marionette puts motion on VRM avatars, with feet on the floor and swinging hair.')),
    remark('lock', t('Your files stay on this computer.'), ' ', t('This page works offline, and sends nothing anywhere.')),
    remark('globe', t('The Japanese and Korean texts are model-translated. Details of errors and warnings are in English.')),
    make('h3', {}, t('Licence and third-party notices')),
    make('pre', { lang: 'en' }, document.querySelector('template')?.content.textContent)));
}

/** @param {Page} page */
export function askToForget(page) {
  const keep = button(t('Cancel'), () => dialog.close());
  const dialog = showDialog(t('Forget everything?'), '',
    make('p', { class: 'body' }, t('This removes the files and settings that this browser has stored, and goes back to the sample. Your original files are not touched.')),
    make('footer', {}, keep, button(t('Forget everything'), () => {
      dialog.close();
      return page.forget();
    }, { icon: 'trash', look: 'primary' })));
  keep.focus();
}
