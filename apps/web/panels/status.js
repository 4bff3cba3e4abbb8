// What the studio is doing, and what went wrong.
import { box, fill, make, setText, span, whenChanged } from '../kit/dom.js';
import { icon } from '../kit/icons.js';
import { button, iconButton } from '../kit/widgets.js';
import { t } from '../text/language.js';

/** @import { ErrorCode, Message, State, Task } from '../engine/studio.js' */
/** @import { Page } from '../page.js' */

/**
 * The engine's own words are English, so each kind of error has a headline in the page's language.
 * @returns {Record<ErrorCode, string>}
 */
const headlines = () => ({
  corrupt: t('This file is damaged, or its content does not match its extension'),
  unsupported: t('The studio cannot use this kind of file or feature'),
  version: t('This file is from a newer Marionette'),
  limit: t('This is too large or too long'),
  memory: t('The browser ran out of memory'),
  io: t('A file is missing or cannot be read'),
  'not-humanoid': t('The bones of a humanoid were not found'),
  invalid: t('That file or setting cannot be used'),
  graphics: t('The picture could not be drawn'),
  cancelled: t('Cancelled'),
  storage: t('The browser could not keep your work'),
  crashed: t('The work stopped unexpectedly'),
});

/** @param {Page} page */
export function message(page) {
  const place = make('div', { role: 'alert' });
  const show = whenChanged((/** @type {Message | null} */ told) => {
    const isError = told?.code !== 'cancelled';
    // News, and a fit that was cancelled, are told where the work was shown.
    if (!told?.code || (!isError && told.topic === 'preview')) return fill(place);
    // A setting that makes the preview fail stays set, so that the user can correct it.
    const isUnchanged = isError && told.code !== 'storage' && told.topic !== 'preview';
    return fill(place, box(`message ${isError ? 'error' : ''}`, icon(isError ? 'warning' : 'info'),
      box('words', make('strong', {}, headlines()[told.code]),
        isError && make('p', { lang: 'en' }, told.text),
        isUnchanged && make('p', { class: 'quiet' }, t('Your files and settings have not changed.'))),
      iconButton('close', t('Dismiss'), () => page.studio.dismissMessage())));
  });
  // The stage itself says why it has no picture at all.
  page.watch(['message', 'graphics'], (state) => show(state.message?.topic === 'graphics' && state.graphics !== 'ready' ? null : state.message));
  return place;
}

/**
 * A bar for the first of the tasks that `matters`, with its Cancel button.
 * @param {Page} page
 * @param {(task: Task) => boolean} matters
 */
export function taskBar(page, matters) {
  const titles = { Exporting: t('Exporting…'), Opening: t('Opening…'), Fitting: t('Fitting…'), Baking: t('Baking…') };
  const title = make('span', { role: 'status' });
  const bar = make('progress', { 'aria-label': t('Progress') });
  const cancel = button(t('Cancel'), () => page.studio.cancel(page.studio.state.tasks.find(matters)?.work), { look: 'link' });
  const whole = box('task', title, bar, cancel);
  page.watch(['tasks', 'layout'], ({ tasks }) => {
    const task = tasks.find(matters);
    whole.hidden = !task;
    if (!task) return;
    setText(title, titles[task.title]);
    bar.value = task.done;
  });
  return whole;
}

/** @param {Page} page */
export function progress(page) {
  const stopped = box('task', span('', t('The work on this view was stopped.')), button(t('Try again'), () => page.studio.retry(), { look: 'link' }));
  // After a stop, the picture may be that of earlier settings, until another takes its place.
  let stoppedOn = /** @type {State['preview'] | undefined} */ (undefined);
  const noteStop = whenChanged((/** @type {Message | null} */ told) => {
    if (told?.code && told.topic === 'preview') stoppedOn = page.studio.state.preview;
  });
  page.watch(['tasks', 'preview', 'view', 'message'], ({ tasks, preview, view, message: told }) => {
    if (tasks.some(({ work }) => work === 'preview')) stoppedOn = undefined;
    noteStop(told);
    const isUnfinished = preview === stoppedOn || (view.mode === 'crowd' ? preview?.kind !== 'crowd' : preview?.kind === 'raw');
    stopped.hidden = tasks.length > 0 || !isUnfinished;
  });
  return box('', taskBar(page, ({ work }) => work !== 'export' || page.layout.drawer !== 'export'), stopped);
}
