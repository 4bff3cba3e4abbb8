// Every option, on the pages that the engine's table gives. A new row there shows up by itself.
import { box, fill, make, setText, span, whenChanged } from '../kit/dom.js';
import { group, slider } from '../kit/fields.js';
import { radios } from '../kit/widgets.js';
import { t, term, vrmName } from '../text/language.js';
import { boneMap } from './bone_map.js';
import { control, helpLine, recipeStore, settingRow } from './control.js';

/** @import { Section } from '../engine/studio.js' */
/** @import { Page } from '../page.js' */

/**
 * @param {Page} page
 * @param {string} name
 */
function expressionRow({ studio }, name) {
  const label = vrmName(name);
  const track = slider(label, [0, 1], 0.01, (weight) => studio.setExpression(name, Number(weight) || null));
  const row = settingRow({ label, help: t('Holds the expression {name} for the whole clip', { name }), reset: () => studio.setExpression(name, null) }, [track]);
  return { ...row, track };
}

/** @param {Page} page */
function expressions(page) {
  const list = box('');
  /** @type {ReturnType<typeof expressionRow>[]} */
  let rows = [];
  const showNames = whenChanged((/** @type {string[]} */ names) => {
    rows = names.map((name) => expressionRow(page, name));
    fill(list, ...rows.map(({ element }) => element), !names.length && make('p', { class: 'quiet' }, t('This avatar has no expressions.')));
  });
  page.watch(['files', 'settings'], ({ files, settings }) => {
    showNames(files?.avatar.expressions ?? []);
    rows.forEach(({ track, mark }, index) => {
      const weight = settings?.expressions[index] ?? null;
      track.valueAsNumber = weight ?? 0;
      mark(weight !== null);
    });
  });
  return list;
}

/**
 * @param {Page} page
 * @param {Section} section
 */
function sectionGroup(page, { title, widget, options }) {
  return group(term(title),
    widget && { expressions, 'bone-map': boneMap }[widget](page),
    ...options.map((option) => control(page, option, recipeStore(page))));
}

/** @param {Page} page */
function scope(page) {
  const one = span('clipped');
  const choice = radios(t('Settings apply to'), 'segments fills', [['all', t('All clips')], ['one', one]], (which) => page.studio.setScope(which === 'one'));
  page.watch(['files', 'settings'], ({ files, settings }) => {
    const clip = files?.clips[settings?.selected ?? -1];
    setText(one, clip ? t('Only {name}', { name: clip.name }) : t('One clip'));
    choice.inputs[1].disabled = !clip;
    choice.show(settings?.forOneClip ? 'one' : 'all');
  });
  return choice.element;
}

/** @param {Page} page */
export function settingsPanel(page) {
  const { sections } = page.studio.tables;
  const names = [...new Set(sections.map((section) => section.page))];
  const tabs = radios(t('Kind of setting'), 'tabs', names.map((name) => [name, term(name)]), (tab) => page.arrange({ tab }));
  const body = box('scrolls');
  /** @type {Map<string, HTMLElement[]>} */
  const built = new Map();
  const show = whenChanged((/** @type {string} */ name) => {
    const groups = built.get(name) ?? sections.filter((section) => section.page === name).map((section) => sectionGroup(page, section));
    built.set(name, groups);
    fill(body, ...groups);
    body.scrollTop = 0;
    tabs.show(name);
  });
  page.watch(['layout'], () => show(names.includes(page.layout.tab) ? page.layout.tab : names[0]));
  return [tabs.element, body, make('footer', {}, helpLine(body, t('Point at a setting to see what it does.')), scope(page))];
}
