// What the user brought: the way in, the avatar, the clips and how well the selected one fits.
import { askToOpen } from '../input/files.js';
import { box, fill, make, setText, span, whenChanged } from '../kit/dom.js';
import { button, remark } from '../kit/widgets.js';
import { t } from '../text/language.js';
import { clipList } from './clips.js';
import { askToForget } from './dialogs.js';
import { isRestricted, showLicence } from './licence.js';
import { report } from './report.js';

/** @import { Files } from '../engine/studio.js' */
/** @import { Page } from '../page.js' */

/** @param {string[]} extensions */
const listed = (extensions) => extensions.map((extension) => extension.slice(1).toUpperCase()).join(', ');

/**
 * Asks for whichever of the avatar and the motions is still the sample's.
 * @param {Page} page
 */
function invitation(page) {
  const { studio } = page;
  const { extensions, lacks } = studio.tables;
  const [title, hint] = [make('h2'), make('p')];
  const formats = [
    t('Avatars: {formats}', { formats: listed(extensions.avatar) }),
    t('A standing figure with no skeleton is rigged automatically.'),
    t('Motions: {formats}', { formats: listed(extensions.motion) }),
    lacks.includes('collada') && t('A browser cannot read COLLADA (.dae). Download the motion as FBX.'),
  ];
  const card = make('section', { class: 'invitation' }, title, hint,
    box('row',
      button(t('Choose files'), () => askToOpen(studio, 'any'), { icon: 'upload', look: 'strong' }),
      button(t('Folder'), () => askToOpen(studio, 'folder'), { icon: 'folder', tip: t('Open a folder…') })),
    make('details', {}, make('summary', {}, t('Which files work?')), ...formats.map((line) => line && make('p', {}, line))));

  page.watch(['files'], ({ files }) => {
    const needsAvatar = files?.avatar.isSample;
    const needsMotions = files?.clips.every(({ isSample }) => isSample);
    card.hidden = !needsAvatar && !needsMotions;
    const [wanted, example] = !needsMotions ? [t('Now drop your avatar'), t('A VRM from VRoid Studio, for example.')]
      : !needsAvatar ? [t('Now drop your motions'), t('FBX files from Mixamo, for example.')]
        : [t('Drop your avatar and motions here'), t('A VRM from VRoid Studio and FBX files from Mixamo, for example.')];
    setText(title, wanted);
    setText(hint, example);
  });
  return card;
}

/** @param {Files['avatar']} avatar */
function avatarFacts({ file, isSample, licence }) {
  const restricts = isRestricted(licence);
  const name = isSample ? t('Sample puppet') : licence.name || file;
  return [
    make('p', { class: 'name', title: file }, name),
    !isSample && licence.authors.length > 0 && make('p', { class: 'quiet clipped' }, licence.authors.join(', ')),
    button(restricts ? t('Terms of use: restricted') : t('Terms of use'), () => showLicence(licence),
      { icon: restricts ? 'warning' : 'info', look: restricts ? 'chip warns' : 'chip' }),
  ];
}

/** @param {Page} page */
function avatarCard(page) {
  const facts = box('avatar-facts');
  const show = whenChanged((/** @type {Files['avatar'] | undefined} */ avatar) => fill(facts, ...(avatar ? avatarFacts(avatar) : [])));
  page.watch(['files'], ({ files }) => show(files?.avatar));
  return make('section', { class: 'card avatar' },
    make('header', {}, make('h2', {}, t('Avatar')),
      button(t('Change'), () => askToOpen(page.studio, 'avatar'), { look: 'link', tip: t('Open another avatar') })),
    facts);
}

/** @param {Page} page */
function privacy(page) {
  const unkept = remark('warning', t('This browser cannot store your work. Save the recipe before you close the page.'));
  const forget = button(t('Forget everything…'), () => askToForget(page), { look: 'link' });
  page.watch(['kept', 'files', 'settings'], ({ kept, files, settings }) => {
    const hasWork = settings?.canUndo || (files && !(files.avatar.isSample && files.clips.every(({ isSample }) => isSample)));
    unkept.hidden = kept !== 'no' || !hasWork;
    forget.hidden = !hasWork;
  });
  return make('footer', { class: 'privacy' }, unkept, remark('lock', span('', t('Your files stay on this computer.')), forget));
}

/** @param {Page} page */
export function sidebar(page) {
  return make('aside', { class: 'sidebar', 'aria-label': t('Your files') },
    invitation(page), avatarCard(page), clipList(page), report(page), privacy(page));
}
