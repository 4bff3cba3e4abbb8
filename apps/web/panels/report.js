// The worst value of each fault, in the raw copy and after fitting.
import { fill, make, span, whenChanged } from '../kit/dom.js';
import { t, term } from '../text/language.js';

/** @import { Preview, Studio } from '../engine/studio.js' */
/** @import { Page } from '../page.js' */

/** Half of the last digit that is shown. */
const LEAST_GAIN = 0.05;

/**
 * @param {Studio} studio
 * @param {string} key
 */
export function faultText({ tables }, key) {
  const { label, unit } = tables.faults.find((fault) => fault.key === key) ?? { label: key, unit: '' };
  return { label: term(label), unit: term(unit) };
}

/**
 * @param {Studio} studio
 * @param {Preview['faults'][number]} fault
 */
function faultRow(studio, { key, before, after }) {
  const { label, unit } = faultText(studio, key);
  return make('tr', { onclick: () => studio.goToWorst(key), title: t('Go to the worst frame') },
    make('th', { scope: 'row' }, make('button', { type: 'button' }, label, ' ', span('unit', `(${unit})`))),
    make('td', { class: 'quiet' }, before.worst.toFixed(1)),
    make('td', { class: after.worst < before.worst - LEAST_GAIN ? 'better' : '' }, after.worst.toFixed(1)));
}

/** @param {Page} page */
export function report(page) {
  const rows = make('tbody');
  const card = make('details', { class: 'card report' }, make('summary', {}, make('h2', {}, t('Before and after'))),
    make('table', {},
      make('thead', {}, make('tr', {}, ...[t('Worst frame'), t('Raw'), t('Fitted')].map((title) => make('th', { scope: 'col' }, title)))),
      rows));
  const show = whenChanged((/** @type {Preview['faults']} */ faults) => fill(rows, ...faults.map((fault) => faultRow(page.studio, fault))));
  const openToCompare = whenChanged((/** @type {boolean} */ compares) => { card.open = compares; });

  page.watch(['preview', 'view'], ({ preview, view }) => {
    // The last figures stay, dimmed, while a clip is being fitted, so that the list does not jump.
    const isWaiting = preview?.kind === 'raw';
    card.classList.toggle('stale', isWaiting);
    if (!isWaiting) show(preview?.faults ?? []);
    card.hidden = rows.childElementCount === 0;
    openToCompare(view.mode === 'compare');
  });
  return card;
}
