// Overlays, and the size of the crowd. None of it is exported.
import { box, make, setText } from '../kit/dom.js';
import { button, menu, setPressed } from '../kit/widgets.js';
import { t } from '../text/language.js';

/** @import { Page } from '../page.js' */

const CROWD_SIZES = [2, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 3000, 5000, 10000];

/** @param {Page} page */
function overlays(page) {
  const { studio } = page;
  const toggles = /** @type {const} */ ([
    ['bones', t('Bones'), t('The skeleton: left in blue, right in orange, swinging bones in pink')],
    ['colliders', t('Colliders'), t('The shapes that hair and skirts stay out of')],
    ['contacts', t('Contacts'), t('Rings under planted feet, hands and knees')],
    ['weights', t('Weights'), t('Which bones move each part of the skin')],
  ]).map(([name, label, tip]) => {
    const toggle = button(label, () => studio.setView({ [name]: !studio.state.view[name] }), { icon: name, look: 'plain folds', tip: `${label}: ${tip}` });
    page.watch(['view'], ({ view }) => setPressed(toggle, view[name]));
    return toggle;
  });
  return make('div', { class: 'row tight', role: 'group', 'aria-label': t('Overlays') }, ...toggles);
}

/** @param {Page} page */
function crowdSize(page) {
  const slider = make('input', { type: 'range', min: 0, max: CROWD_SIZES.length - 1, 'aria-label': t('Characters') });
  const count = make('output');
  slider.addEventListener('input', () => page.studio.setView({ crowdCount: CROWD_SIZES[slider.valueAsNumber] }));
  page.watch(['view'], ({ view }) => {
    slider.valueAsNumber = CROWD_SIZES.findIndex((size) => size >= view.crowdCount);
    slider.setAttribute('aria-valuetext', String(view.crowdCount));
    setText(count, view.crowdCount.toLocaleString('en'));
  });
  return make('label', { class: 'row crowd-size' }, t('Characters'), slider, count);
}

function absentEffects() {
  return menu(button(t('Effects'), () => {}, { icon: 'sparkle', look: 'plain folds absent', tip: `${t('Effects')}: ${t('Not in a browser')}` }),
    make('p', {}, t('Dissolve, shatter and hologram need geometry shaders, which a browser does not have. The desktop program can draw them.')));
}

/** @param {Page} page */
export function viewTools(page) {
  const [forOne, forCrowd] = [overlays(page), crowdSize(page)];
  page.watch(['view'], ({ view }) => {
    forOne.hidden = view.mode === 'crowd';
    forCrowd.hidden = !forOne.hidden;
  });
  return box('row tight view-tools', forOne, forCrowd, page.studio.tables.lacks.includes('effects') && absentEffects());
}
