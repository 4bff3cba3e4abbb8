// The place beside the picture, which holds one panel at a time. Each is built when first opened.
import { composePanel } from '../composing/panel.js';
import { editPanel } from '../editing/panel.js';
import { make, whenChanged } from '../kit/dom.js';
import { iconButton } from '../kit/widgets.js';
import { rigPanel } from '../rigging/panel.js';
import { t } from '../text/language.js';
import { exportPanel } from './export.js';
import { settingsPanel } from './settings.js';

/** @import { Layout, Page } from '../page.js' */

/** @param {Page} page */
export function drawer(page) {
  const kinds = {
    rig: { title: t('Rigging'), build: rigPanel },
    compose: { title: t('Compose'), build: composePanel },
    edit: { title: t('Edit'), build: editPanel },
    settings: { title: t('Settings'), build: settingsPanel },
    export: { title: t('Export'), build: exportPanel },
  };
  /** @type {Map<string, HTMLElement>} */
  const panels = new Map();
  const close = () => {
    document.getElementById(`open-${page.layout.drawer}`)?.focus();
    page.arrange({ drawer: '' });
  };
  const whole = make('div', { class: 'drawer' });
  whole.addEventListener('keydown', ({ key, isComposing }) => {
    if (key === 'Escape' && !isComposing) close();
  });

  const show = whenChanged((/** @type {Layout['drawer']} */ name) => {
    if (name && !panels.has(name)) {
      const { title, build } = kinds[name];
      panels.set(name, whole.appendChild(make('aside', { class: `card panel ${name}`, tabindex: -1, 'aria-label': title },
        make('header', {}, make('h2', {}, title), iconButton('close', t('Close'), close)), ...build(page))));
    }
    whole.hidden = !name;
    for (const [each, panel] of panels) panel.hidden = each !== name;
    panels.get(name)?.focus();
  });
  page.watch(['layout'], () => show(page.layout.drawer));
  return whole;
}
