// An avatar's terms of use, with what they restrict marked.
import { make } from '../kit/dom.js';
import { dialogBody, remark, showDialog } from '../kit/widgets.js';
import { t } from '../text/language.js';

/** @import { Licence } from '../engine/studio.js' */

/** @typedef {{name: string, value: string | null, restricts?: boolean}} Term */

/**
 * @param {Licence} licence
 * @returns {Term[]}
 */
function permissions(licence) {
  if (!licence.hasTerms) return [];
  const { performer, commercialUse, modification, allowsRedistribution, needsCredit, barredUses } = licence;
  const [yes, no] = [t('Allowed'), t('Not allowed')];
  const performers = { author: t('The author only'), licensed: t('Licensed people'), everyone: t('Everyone') };
  const commerce = { none: no, personal: t('By individuals'), corporation: yes };
  const changes = { prohibited: no, allowed: t('For own use'), redistributable: yes };
  const uses = { violent: t('Violent use'), sexual: t('Sexual use'), political: t('Political or religious use'), antisocial: t('Antisocial use') };
  return [
    { name: t('May be worn by'), value: performers[performer], restricts: performer !== 'everyone' },
    { name: t('Commercial use'), value: commerce[commercialUse], restricts: commercialUse !== 'corporation' },
    { name: t('Changes'), value: changes[modification], restricts: modification !== 'redistributable' },
    { name: t('Sharing'), value: allowsRedistribution ? yes : no, restricts: !allowsRedistribution },
    { name: t('Credit'), value: needsCredit ? t('Required') : t('Not needed'), restricts: needsCredit },
    ...barredUses.map((use) => ({ name: uses[use], value: no, restricts: true })),
  ];
}

/** @param {Licence} licence */
export const isRestricted = (licence) => permissions(licence).some(({ restricts }) => restricts);

/**
 * Addresses are shown as text: a link from a file would lead out of the page.
 * @param {Licence} licence
 */
export function showLicence(licence) {
  /** @type {Term[]} */
  const terms = [
    { name: t('Avatar'), value: licence.name },
    { name: t('Author'), value: licence.authors.join(', ') },
    { name: t('Licence'), value: licence.licence },
    ...permissions(licence),
    { name: t('Copyright'), value: licence.copyright },
    { name: t('More terms'), value: licence.otherLicence },
    { name: t('Other permissions'), value: licence.otherPermissions },
    { name: t('Third parties'), value: licence.thirdParties },
  ];
  showDialog(t('Terms of use'), 'wide', dialogBody(
    !licence.hasTerms && !licence.copyright && remark('info', t('This file states no terms of use.')),
    make('dl', { class: 'facts' }, ...terms.filter(({ value }) => value).flatMap(({ name, value, restricts }) => [
      make('dt', {}, name),
      make('dd', {}, restricts ? remark('warning', value) : value),
    ]))));
}
