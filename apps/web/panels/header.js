// The top of the page: undo, the three views, the language, and the ways to settings and export.
import { askToOpen, download } from '../input/files.js';
import { box, make, setText, span } from '../kit/dom.js';
import { icon } from '../kit/icons.js';
import { button, dropDown, iconButton, menu, radios } from '../kit/widgets.js';
import { LANGUAGES, t } from '../text/language.js';
import { askToForget, showAbout, showKeys, showNotes } from './dialogs.js';
import { showPlay } from './play.js';

/** @import { Mode } from '../engine/studio.js' */
/** @import { Page } from '../page.js' */

/** @param {Page} page */
function history(page) {
  const undo = iconButton('undo', t('Undo'), () => page.studio.undo());
  const redo = iconButton('redo', t('Redo'), () => page.studio.redo());
  page.watch(['settings'], ({ settings }) => {
    undo.disabled = !settings?.canUndo;
    redo.disabled = !settings?.canRedo;
  });
  return box('row tight', undo, redo);
}

/** @param {Page} page */
function views(page) {
  const choice = radios(t('View'), 'segments views', [
    ['result', icon('person'), t('Result')],
    ['compare', icon('compare'), t('Compare')],
    ['crowd', icon('crowd'), t('Crowd')],
  ], (/** @type {Mode} */ mode) => page.studio.setView({ mode }));
  page.watch(['view'], ({ view }) => choice.show(view.mode));
  return choice.element;
}

/** @param {Page} page */
function notes(page) {
  const count = span('count');
  const opener = button(t('Warnings'), () => showNotes(page.studio.state.notes), { icon: 'warning', look: 'warns shrinks' });
  opener.append(count);
  page.watch(['notes'], (state) => {
    opener.hidden = state.notes.length === 0;
    setText(count, String(state.notes.length));
  });
  return opener;
}

/** @param {Page} page */
function language(page) {
  const list = dropDown(t('Language'), LANGUAGES.map(({ code, name }) => [code, name]), (code) => page.arrange({ language: code }));
  for (const option of list.options) option.lang = option.value;
  list.value = document.documentElement.lang;
  list.id = 'language';
  return box('language', icon('globe'), list);
}

/** @param {Page} page */
function more(page) {
  const { studio } = page;
  return menu(iconButton('more', t('Menu')),
    button(t('Open files…'), () => askToOpen(studio, 'any'), { icon: 'file' }),
    button(t('Open a folder…'), () => askToOpen(studio, 'folder'), { icon: 'folder' }),
    make('hr'),
    make('p', {}, t('A recipe holds all your settings. You can open it again here or on the command line.')),
    button(t('Open a recipe…'), () => askToOpen(studio, 'recipe'), { icon: 'upload' }),
    button(t('Save the recipe'), () => download(studio.saveRecipe()), { icon: 'download' }),
    button(t('Save the recipe with its files'), () => download(studio.saveRecipe(true)), { icon: 'download' }),
    make('hr'),
    button(t('Keyboard and mouse'), () => showKeys(page), { icon: 'keys' }),
    button(t('About and licences'), () => showAbout(studio), { icon: 'info' }),
    button(t('Forget everything…'), () => askToForget(page), { icon: 'trash' }));
}

/**
 * @param {Page} page
 * @param {'compose' | 'edit' | 'rig' | 'settings' | 'export'} name
 * @param {string} label
 * @param {Parameters<typeof button>[2]} style
 */
function drawerButton(page, name, label, style) {
  const opener = button(label, () => page.arrange({ drawer: page.layout.drawer === name ? '' : name }), style);
  opener.id = `open-${name}`;
  page.watch(['layout'], () => opener.setAttribute('aria-expanded', String(page.layout.drawer === name)));
  return opener;
}

/** @param {Page} page */
export function header(page) {
  return make('header', { class: 'top' },
    box('row', span('logo'), make('h1', { lang: 'en' }, 'Marionette'), history(page), notes(page)),
    box('row middle', views(page), button(t('Game'), () => showPlay(page.studio), { icon: 'game', look: 'shrinks', tip: t('Play your avatar') })),
    box('row end', language(page), more(page),
      drawerButton(page, 'rig', t('Rigging'), { icon: 'brush', look: 'shrinks soon', tip: t('Rigging') }),
      drawerButton(page, 'compose', t('Compose'), { icon: 'layers', look: 'shrinks' }),
      drawerButton(page, 'edit', t('Edit'), { icon: 'pose', look: 'shrinks' }),
      drawerButton(page, 'settings', t('Settings'), { icon: 'settings', look: 'shrinks' }),
      drawerButton(page, 'export', t('Export'), { icon: 'download', look: 'primary' })));
}
