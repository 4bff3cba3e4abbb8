// The list of clips: one is shown, and the ticked ones are exported.
import { askToOpen } from '../input/files.js';
import { box, fill, make, setText, span, whenChanged } from '../kit/dom.js';
import { button, iconButton, menu } from '../kit/widgets.js';
import { t } from '../text/language.js';

/** @import { Composing } from '../engine/composing.js' */
/** @import { Files, Studio } from '../engine/studio.js' */
/** @import { Page } from '../page.js' */

/**
 * @param {Studio} studio
 * @param {Files['clips'][number]} clip
 * @param {number} index
 */
function clipRow(studio, { name, file, seconds }, index) {
  const tick = make('input', { type: 'checkbox', 'aria-label': t('Export {name}', { name }), title: t('Ticked clips are exported, and are played by the crowd') });
  tick.addEventListener('change', () => {
    studio.chooseClip(index, tick.checked);
    tick.checked = studio.state.settings?.chosen[index] ?? false; // the last tick cannot go
  });
  const selector = make('input', { type: 'radio', name: 'clip', 'aria-label': name, onchange: () => studio.selectClip(index) });
  const length = t('{seconds} s', { seconds: seconds.toFixed(1) });
  const note = span('quiet');
  /** A clip that the recipe makes has no length until it is made. @param {Composing['kinds'][number] | undefined} kind */
  const showKind = (kind) => setText(note, kind ? { joined: t('joined'), layered: t('layered'), derived: t('derived') }[kind] : length);
  const element = make('li', {}, make('label', { class: 'tick' }, tick),
    make('label', { class: 'clip', title: `${name}\n${file}` }, selector,
      span('clipped', name), note));
  return { element, tick, selector, showKind };
}

/** @param {Page} page */
export function clipList(page) {
  const { studio } = page;
  const list = make('ul', { class: 'clips' });
  /** @type {ReturnType<typeof clipRow>[]} */
  let rows = [];
  const showClips = whenChanged((/** @type {Files['clips']} */ clips) => {
    rows = clips.map((clip, index) => clipRow(studio, clip, index));
    fill(list, ...rows.map(({ element }) => element));
  });
  const reveal = whenChanged((/** @type {number} */ selected) => rows[selected]?.element.scrollIntoView({ block: 'nearest' }));
  const actions = [
    button(t('Tick every clip'), () => studio.chooseAll(true), { icon: 'check' }),
    button(t('Tick only the selected clip'), () => studio.chooseAll(false), { icon: 'check' }),
    button(t('Remove the selected clip’s file'), () => studio.removeClip(studio.state.settings?.selected ?? -1), { icon: 'trash' }),
  ];

  page.watch(['files', 'settings'], ({ files, settings }) => {
    showClips(files?.clips ?? []);
    const selected = settings?.selected ?? -1;
    rows.forEach(({ tick, selector, showKind }, index) => {
      showKind(settings?.composing.kinds[index]);
      tick.checked = settings?.chosen[index] ?? false;
      selector.checked = index === selected;
      tick.tabIndex = index === selected ? 0 : -1; // the arrows go from row to row
    });
    for (const action of actions) action.disabled = selected < 0;
    reveal(selected);
  });
  return make('section', { class: 'card motions' },
    make('header', {}, make('h2', {}, t('Motions')),
      box('row tight',
        button(t('Add'), () => askToOpen(studio, 'motion'), { look: 'link', tip: t('Add motions') }),
        menu(iconButton('more', t('More for motions')), ...actions))),
    list);
}
