// The panel for composing: new clips from the selected one, and its parts, layers and events.
import { box, make, refill, span, whenChanged } from '../kit/dom.js';
import { group, row } from '../kit/fields.js';
import { button, iconButton, remark } from '../kit/widgets.js';
import { t } from '../text/language.js';
import { adder, changing, choiceField, item, named, numberField } from './fields.js';
import { freeName, props } from './props.js';

/** @import { Change, ClipEvent, ComposedClip, Composing, Layer, Part } from '../engine/composing.js' */
/** @import { Studio } from '../engine/studio.js' */
/** @import { Page } from '../page.js' */

const PERCENT = 100;

/** @type {(seconds: number) => number} */
const rounded = (seconds) => Number(seconds.toFixed(4));

/** @param {Studio} studio */
const clipNames = (studio) => studio.state.files?.clips.map(({ name }) => name) ?? [];

/** @param {Studio} studio */
const now = ({ state: { clock, preview } }) => (preview?.frameRate ? clock.frame / preview.frameRate : 0);

/**
 * Makes clips, and selects the first once the studio has it.
 * @param {Studio} studio
 * @param {Change[]} changes
 */
function makeClips(studio, ...changes) {
  if (!studio.composer.change(...changes)) return;
  const stop = studio.watch((changed) => {
    if (!changed.has('files') && studio.state.tasks.some(({ work }) => work === 'open')) return;
    stop();
    const index = clipNames(studio).indexOf(changes[0].clip ?? '');
    if (index >= 0) queueMicrotask(() => studio.selectClip(index));
  });
}

/**
 * Both halves are new clips. Those of a plain cut are cut from its own source, in that one's time.
 * @param {Studio} studio
 * @param {ComposedClip} clip
 */
function cutHere(studio, clip) {
  const isComposed = clip.join.length + clip.layer.length > 0;
  const [start, end] = isComposed ? [] : [clip.start, clip.end];
  const at = rounded(isComposed ? now(studio) : Number(start ?? clip.firstSecond) + now(studio) * Number(clip.speed ?? 1));
  const [first, second] = ['1', '2'].map((half) => freeName(`${clip.name}_${half}`, clipNames(studio)));
  const source = (!isComposed && clip.source) || clip.name;
  /** @type {(name: string, options: Record<string, string | number | null | undefined>) => Change[]} */
  const half = (name, options) => Object.entries({ source, ...options }).map(([option, value]) => ({ option, clip: name, values: value ? [value] : [] }));
  const manner = isComposed ? {} : { speed: clip.speed, mirror: clip.mirror };
  makeClips(studio, ...half(first, { start, end: at, ...manner }), ...half(second, { start: at, end, ...manner }));
}

/**
 * @param {Studio} studio
 * @param {ComposedClip} clip
 */
function newClips(studio, clip) {
  const name = (/** @type {string} */ ending) => freeName(`${clip.name}_${ending}`, clipNames(studio));
  const cut = button(t('Cut at this frame'), () => cutHere(studio, clip), { icon: 'cut', look: 'chip cut' });
  return box('chips', cut,
    button(t('Copy'), () => makeClips(studio, { option: 'source', clip: name('copy'), values: [clip.name] }), { icon: 'copy', look: 'chip' }),
    Boolean(clip.source || clip.join.length) && button(t('Delete'), () => studio.composer.change({ clip: clip.name }), { icon: 'trash', look: 'chip' }));
}

/**
 * @param {Studio} studio
 * @param {ComposedClip} clip
 * @param {string[]} others
 */
function sequence(studio, { name, join }, others) {
  const put = (/** @type {Part[]} */ values) => studio.composer.change(values.length ? { option: 'join', clip: name, values } : { clip: name });
  const begin = (/** @type {string} */ next) => makeClips(studio, { option: 'join', clip: freeName(`${name}_${next}`, clipNames(studio)), values: [{ clip: name }, { clip: next }] });
  const parts = join.map((part, i) => {
    const { set, remove } = changing(join, i, put);
    const earlier = iconButton('up', t('Play it earlier'), () => put([...join.slice(0, i - 1), part, join[i - 1], ...join.slice(i + 1)]));
    earlier.disabled = i === 0;
    return item([span('step', String(i + 1)), choiceField(t('Part {number}', { number: i + 1 }), named(others), part.clip, (clip) => set({ clip })), earlier],
      [t('Remove the part'), remove],
      box('pairs',
        row(t('Cycles'), null, numberField(t('Cycles'), part.cycles, (cycles) => set({ cycles }), '1')),
        i > 0 && row(t('Blend'), t('s'), numberField(t('Blend'), part.blend, (blend) => set({ blend }), t('auto')))));
  });
  return group(t('Sequence'), ...parts, join.length
    ? adder(t('Add a part'), others, (clip) => put([...join, { clip }]))
    : adder(t('Follow it with'), clipNames(studio), begin));
}

/** @returns {[string, string][]} */
const bodies = () => [['upperBody', t('Upper body')], ['head', t('Head and face')], ['arms', t('Both arms')], ['leftArm', t('Left arm')], ['rightArm', t('Right arm')],
  ['hands', t('All fingers')], ['leftHand', t('Left fingers')], ['rightHand', t('Right fingers')]];

/**
 * @param {Studio} studio
 * @param {ComposedClip} clip
 * @param {string[]} others
 */
function layers({ composer }, { name, layer: all }, others) {
  const put = (/** @type {Layer[]} */ values) => composer.change({ option: 'layer', clip: name, values });
  const items = all.map((layer, i) => {
    const { set, remove } = changing(all, i, put);
    const [start, end] = [layer.time].flat();
    /** @type {(from?: number, to?: number) => boolean} */
    const time = (from, to) => set({ time: to === undefined ? from : [from ?? 0, to] });
    return item([choiceField(t('Layer {number}', { number: i + 1 }), named(others), layer.clip, (clip) => set({ clip })),
      choiceField(t('Part of the body'), bodies(), layer.body ?? 'upperBody', (body) => set({ body }))], [t('Remove the layer'), remove],
    row(t('Time'), t('s'), numberField(t('Starts at'), start, (from) => time(from, end), t('auto')), numberField(t('Ends at'), end, (to) => time(start, to), t('auto'))),
    row(t('Strength'), '%', numberField(t('Strength'), (layer.weight ?? 1) * PERCENT, (weight) => set({ weight: (weight ?? PERCENT) / PERCENT }))));
  });
  return group(t('Layers'), ...items, adder(t('Add a layer'), others, (clip) => put([...all, { clip }])));
}

/**
 * @param {Studio} studio
 * @param {ComposedClip} clip
 */
function events(studio, { name, event: all }) {
  const put = (/** @type {ClipEvent[]} */ values) => studio.composer.change({ option: 'event', clip: name, values });
  const items = all.map((event, i) => {
    const { set, remove } = changing(all, i, put);
    const field = make('input', { 'type': 'text', 'value': event.name, 'aria-label': t('Event name'), 'onchange': () => {
      if (!set({ name: field.value.trim() })) field.value = event.name;
    } });
    return item([field, numberField(t('Time'), event.time, (time) => set({ time })), span('unit', t('s'))], [t('Remove the event'), remove]);
  });
  return group(t('Events'), ...items,
    button(t('Add an event at this frame'), () => put([...all, { name: 'hit', time: rounded(now(studio)) }]), { icon: 'flag', look: 'chip' }));
}

/**
 * @param {Studio} studio
 * @param {Composing} composing
 */
function groups(studio, composing) {
  const { clip } = composing;
  if (!clip || studio.state.files?.ownClips)
    return [remark('info', t('Only motions that are put on a humanoid avatar can be joined and layered.')), props(studio, composing)];
  const others = clipNames(studio).filter((name) => name !== clip.name);
  return [group(clip.name, newClips(studio, clip)), sequence(studio, clip, others), layers(studio, clip, others), events(studio, clip), props(studio, composing)];
}

/** @param {Page} page */
export function composePanel(page) {
  const { studio } = page;
  const content = box('groups');
  const show = whenChanged((/** @type {[Composing | undefined, string[]]} */ [composing]) => {
    refill(content, ...(composing ? groups(studio, composing) : []));
  });
  const showCut = () => {
    const [cut, { clock, preview }] = [content.querySelector('button.cut'), studio.state];
    cut?.toggleAttribute('disabled', clock.frame < 1 || clock.frame >= (preview?.frameCount ?? 0) - 1);
  };
  // A change comes as its field loses the focus, so wait until the next control has it.
  page.watch(['settings', 'files'], () => setTimeout(() => {
    show([studio.state.settings?.composing, clipNames(studio)]);
    showCut();
  }));
  page.watch(['clock', 'preview'], showCut);
  return [box('scrolls', content), make('footer', {},
    button(t('Open the sample move set'), () => studio.composer.openMoveSet(), { icon: 'sparkle', tip: t('This replaces your motions and settings. Undo brings them back.') }))];
}
