// Choosing where the work is going, and getting the file.
import { download } from '../input/files.js';
import { box, fill, make, setText, span, whenChanged } from '../kit/dom.js';
import { unpack } from '../kit/embedded.js';
import { icon } from '../kit/icons.js';
import { button, radios, remark } from '../kit/widgets.js';
import { t, term } from '../text/language.js';
import { control, helpLine, recipeStore } from './control.js';
import { destinations, pictureKinds } from './destinations.js';
import { isRestricted, showLicence } from './licence.js';
import { taskBar } from './status.js';

/** @import { Download, Option } from '../engine/studio.js' */
/** @import { Page } from '../page.js' */
/** @import { Store } from './control.js' */
/** @import { Destination } from './destinations.js' */

/**
 * What the user has chosen so far. `output` is the engine's kind of output, or 'picture'.
 * @param {Page} page
 */
function chosen({ layout, studio }) {
  const destination = destinations(studio.tables).find(({ id }) => id === layout.destination);
  const kind = pictureKinds().find(({ id }) => id === layout.pictureKind) ?? pictureKinds()[0];
  const isPicture = destination?.asks === 'picture';
  const format = destination?.formats.find(({ extension }) => extension === layout.extension) ?? destination?.formats[0];
  const extension = format?.extension ?? kind.extension;
  const output = isPicture ? 'picture' : studio.tables.formats.find((each) => each.extension === extension)?.output;
  return { destination, kind, extension, output, steps: format?.steps ?? [] };
}

/** @param {string} extension */
const formatName = (extension) => extension.slice(1).toUpperCase().replace('WEBP', 'WebP') || 'ZIP';

/**
 * @param {Page} page
 * @returns {Promise<Download>}
 */
function makeFile(page) {
  const { destination, kind, extension, output } = chosen(page);
  if (output !== 'picture') return page.studio.export(extension, destination?.options);
  const own = Object.entries(page.layout.pictureOptions).filter(([name]) => !kind.hides.includes(name));
  return page.studio.picture(kind.extension, { ...kind.options, ...Object.fromEntries(own) });
}

/** What the studio does with these options of a picture when they are left empty. */
const FROM_THE_VIEW = new Map([
  ['yaw', 'as in the view'], ['pitch', 'as in the view'], ['zoom', 'as in the view'], ['time', 'for a still, the frame in view; otherwise 0'],
]);

/** @param {Option} option */
function withViewAsDefault(option) {
  const unset = FROM_THE_VIEW.get(option.name);
  return unset ? { ...option, default: null, unset } : option;
}

/**
 * A picture's options are no part of the recipe.
 * @param {Page} page
 * @returns {Store}
 */
function pictureStore(page) {
  /** @param {Option} option */
  const get = (option) => ({
    own: page.layout.pictureOptions[option.name] ?? null,
    inherited: chosen(page).kind.options[option.name] ?? option.default,
  });
  /**
   * @param {Option} option
   * @param {string | null} text
   */
  const set = (option, text) => {
    const pictureOptions = { ...page.layout.pictureOptions };
    if (text === null || text === get(option).inherited) delete pictureOptions[option.name];
    else pictureOptions[option.name] = text;
    page.arrange({ pictureOptions });
  };
  return { get, set, isForPictures: true };
}

/**
 * The formats of the chosen destination, while `isWanted`.
 * @param {Page} page
 * @param {(destination: Destination) => boolean} isWanted
 */
function formatList(page, isWanted) {
  const place = box('');
  /** @type {ReturnType<typeof radios<string>> | undefined} */
  let list;
  const showFormats = whenChanged((/** @type {string[]} */ extensions) => {
    const formats = extensions.flatMap((extension) => page.studio.tables.formats.filter((format) => format.extension === extension));
    list = radios(t('Format'), 'list', formats.map(({ extension, label }) => [extension, term(label)]), (extension) => page.arrange({ extension }));
    fill(place, formats.length > 1 && list.element);
  });
  page.watch(['layout'], () => {
    const { destination, extension } = chosen(page);
    showFormats(destination && isWanted(destination) ? destination.formats.map((format) => format.extension) : []);
    list?.show(extension);
  });
  return place;
}

/**
 * The options that shape the chosen output, and not the motion.
 * @param {Page} page
 */
function outputSettings(page) {
  const { sections, pictureOptions, formats } = page.studio.tables;
  const outputCount = new Set(formats.map(({ output }) => output)).size;
  const forFiles = sections.flatMap((section) => section.options
    .filter(({ outputs, perClip }) => !perClip && (section.page === 'Output' || outputs.length < outputCount)));
  const rows = [
    ...forFiles.map((option) => ({ option, isForPictures: false, element: control(page, option, recipeStore(page)) })),
    ...pictureOptions.map(withViewAsDefault).map((option) => ({ option, isForPictures: true, element: control(page, option, pictureStore(page)) })),
  ];
  const fold = make('details', { class: 'fold' }, make('summary', {}, t('More settings')),
    formatList(page, ({ asks }) => !asks), ...rows.map(({ element }) => element));
  // It is the panel's last row, so its content would open out of sight.
  fold.addEventListener('toggle', () => fold.open && fold.scrollIntoView({ block: 'nearest' }));
  page.watch(['layout'], () => {
    const { destination, kind, output } = chosen(page);
    fold.hidden = !destination;
    for (const { option, isForPictures, element } of rows) {
      element.hidden = output === 'picture'
        ? !isForPictures || kind.hides.includes(option.name)
        : isForPictures || !option.outputs.some((each) => each === output) || option.name in (destination?.options ?? {});
    }
  });
  return fold;
}

/** Someone who has only this page needs the package from it too. */
function unityPackage() {
  const save = () => download(unpack('unity-package').blob().then((blob) => ({ name: 'marionette-unity.zip', blob })));
  return box('offer', button(t('Get the Unity package'), save, { icon: 'download', look: 'chip' }),
    make('p', { class: 'quiet' }, t('Unpack it, and choose its package.json under “Add package from disk”.')));
}

/** @param {Page} page */
function choices(page) {
  const places = radios(t('Where is it going?'), 'tiles', destinations(page.studio.tables).map((each) => [each.id, icon(each.icon), each.name]),
    (destination) => page.arrange({ destination, extension: '' }));
  const kinds = radios(t('Kind of picture'), 'list', pictureKinds().map(({ id, name }) => [id, name]), (pictureKind) => page.arrange({ pictureKind }));
  const [summary, advice] = [make('p', { class: 'summary' }), box('steps')];

  page.watch(['layout'], () => {
    const { destination, kind, extension, steps } = chosen(page);
    places.show(page.layout.destination);
    kinds.show(kind.id);
    kinds.element.hidden = destination?.asks !== 'picture';
    const isOneScene = destination && ['.fbx', '.glb'].includes(extension);
    setText(summary, destination?.summary
      ?? (isOneScene ? t('One {format} with the avatar, its textures and the clips. Hair and face movement is stored as keys.', { format: formatName(extension) }) : ''));
    advice.hidden = steps.length === 0;
    fill(advice, make('h3', {}, t('What to do with the file')), make('ol', {}, ...steps.map((step) => make('li', {}, step))),
      destination?.offersUnityPackage && unityPackage());
  });
  return [make('h3', {}, t('Where is it going?')), places.element, summary, formatList(page, ({ asks }) => asks === 'format'), kinds.element, advice];
}

/** @param {Page} page */
function action(page) {
  const { studio } = page;
  const outcome = make('div', { role: 'status' });
  const start = button('', async () => {
    if (studio.state.tasks.some(({ work }) => work === 'export')) return;
    fill(outcome);
    const made = await download(makeFile(page));
    const megabytes = Math.max((made?.blob.size ?? 0) / 1e6, 0.1).toFixed(1);
    fill(outcome, made && remark('check', t('{name} ({megabytes} MB) is in your downloads.', { name: made.name, megabytes })));
  }, { icon: 'download', look: 'primary large' });
  const count = span('quiet');
  const terms = button(t('Terms of use: restricted'), () => studio.state.files && showLicence(studio.state.files.avatar.licence), { icon: 'warning', look: 'chip warns' });
  const forgetOutcome = whenChanged(() => fill(outcome));

  page.watch(['layout', 'tasks', 'files', 'settings'], ({ tasks, files, settings }) => {
    const { destination, extension, output } = chosen(page);
    setText(start.children[1], destination ? t('Export as {format}', { format: formatName(extension) }) : t('Choose where it is going'));
    start.disabled = !destination || !files;
    start.setAttribute('aria-disabled', String(tasks.some(({ work }) => work === 'export'))); // it keeps the focus
    const ticks = settings?.chosen ?? [];
    setText(count, output === 'picture' ? '' : t('Clips: {ticked} of {count}', { ticked: ticks.filter(Boolean).length, count: ticks.length }));
    terms.hidden = !files || !isRestricted(files.avatar.licence);
    forgetOutcome([destination?.id, extension, files?.avatar.file]);
  });
  return [outcome, taskBar(page, ({ work }) => work === 'export'), box('row apart', count, terms), start];
}

/** @param {Page} page */
export function exportPanel(page) {
  const settings = outputSettings(page);
  settings.append(helpLine(settings, t('Point at a setting to see what it does.')));
  return [box('scrolls', ...choices(page), settings), make('footer', {}, ...action(page))];
}
