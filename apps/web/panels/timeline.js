// Playing and scrubbing, with the contacts and the worst frames marked.
import { keyLane } from '../editing/lane.js';
import { box, fill, make, setText, span, whenChanged } from '../kit/dom.js';
import { icon } from '../kit/icons.js';
import { dropDown, iconButton, setPressed } from '../kit/widgets.js';
import { t } from '../text/language.js';
import { faultText } from './report.js';
import { viewTools } from './view_tools.js';

/** @import { Preview, Studio } from '../engine/studio.js' */
/** @import { Page } from '../page.js' */

const SPEEDS = [0.1, 0.25, 0.5, 1, 2];
const RULER_STEPS_SECONDS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 60, 120, 300, 600, 3600];
const MOST_RULER_STEPS = 8;

/** @param {Preview} preview */
const lastFrame = ({ frameCount }) => Math.max(frameCount - 1, 1);

/**
 * Puts `element` at a frame of the track, or over the frames from `first` to `last`.
 * @param {HTMLElement} element
 * @param {Preview} preview
 * @param {number} first
 * @param {number} [last]
 */
function placed(element, preview, first, last) {
  /** @param {number} frame */
  const percent = (frame) => 100 * Math.max(0, Math.min(frame / lastFrame(preview), 1));
  element.style.left = `${percent(first)}%`;
  if (last !== undefined) element.style.width = `${percent(last) - percent(first)}%`;
  return element;
}

/** @param {Preview} preview */
function ruler(preview) {
  const duration = lastFrame(preview) / preview.frameRate;
  const step = RULER_STEPS_SECONDS.find((seconds) => duration / seconds <= MOST_RULER_STEPS) ?? duration;
  const roomForLastLabel = 0.06 * duration;
  return box('ruler', ...Array.from({ length: Math.floor((duration - roomForLastLabel) / step) + 1 }, (_, i) => (
    placed(span('', t('{seconds} s', { seconds: (i * step).toFixed(step < 1 ? 1 : 0) })), preview, i * step * preview.frameRate))));
}

/**
 * @param {Preview} preview
 * @param {'left' | 'right'} lane
 */
function contacts(preview, lane) {
  const parts = { foot: t('A planted foot'), hand: t('A planted hand'), knee: t('A planted knee'), elbow: t('A planted elbow') };
  return box(`lane ${lane}`, ...preview.contacts.filter(({ side }) => side === lane).map(({ part, first, last }) => (
    placed(make('span', { class: `contact ${part}`, title: `${parts[part]} · ${first}–${last}` }), preview, first - 0.5, last + 0.5))));
}

/**
 * The footsteps are left out, since the contacts show them.
 * @param {Preview} preview
 */
const events = (preview) => preview.events.filter(({ name }) => !/^(left|right)Foot(Up|Down)$/.test(name)).map(({ name, time }) => (
  placed(make('span', { 'class': 'event', 'data-frame': Math.round(time * preview.frameRate) }, name), preview, time * preview.frameRate)));

/**
 * Hollow for the raw copy, and solid for the result.
 * @param {Studio} studio
 * @param {Preview} preview
 */
function worstFrames(studio, preview) {
  const moments = /** @type {const} */ ([['before', t('Raw copy')], ['after', t('Fitted')]]);
  return box('lane', ...moments.flatMap(([moment, name]) => preview.faults.map(({ key, [moment]: { frame, worst } }) => {
    const { label, unit } = faultText(studio, key);
    const title = `${name} · ${label} ${worst.toFixed(1)} ${unit}`;
    return frame !== null && placed(make('span', { class: `worst ${moment}`, title, 'data-frame': frame }), preview, frame);
  })));
}

/**
 * A press on a worst frame's mark goes exactly there.
 * @param {Studio} studio
 * @param {HTMLElement} track
 */
function listenToScrubbing(studio, track) {
  /** @type {(event: PointerEvent, marked?: string) => void} */
  const scrub = ({ clientX }, marked) => {
    const { preview } = studio.state;
    if (!preview?.frameRate) return;
    const { left, width } = track.getBoundingClientRect();
    const frame = marked ? Number(marked) : (Math.max(clientX - left, 0) / width) * lastFrame(preview);
    studio.seek(frame / preview.frameRate);
  };
  track.addEventListener('pointerdown', (event) => {
    track.setPointerCapture(event.pointerId);
    scrub(event, /** @type {HTMLElement} */ (event.target).dataset.frame);
  });
  track.addEventListener('pointermove', (event) => {
    if (track.hasPointerCapture(event.pointerId)) scrub(event);
  });
}

/** @param {Page} page */
function lanes(page) {
  const { studio } = page;
  const [marks, playhead] = [box('marks'), box('playhead')];
  const track = make('div', { class: 'track', role: 'slider', tabindex: 0, 'aria-label': t('Timeline'), 'aria-valuemin': 0 }, marks, playhead);
  const whole = box('lanes', box('lane-names', span('', t('Left')), span('', t('Right')), span('', t('Worst'))), track, ...keyLane(page));
  listenToScrubbing(studio, track);

  page.watch(['preview'], ({ preview }) => {
    whole.hidden = preview?.kind === 'crowd';
    if (!preview?.frameCount) return fill(marks);
    track.setAttribute('aria-valuemax', String(preview.frameCount - 1));
    return fill(marks, ruler(preview), contacts(preview, 'left'), contacts(preview, 'right'), worstFrames(studio, preview), ...events(preview));
  });
  page.watch(['clock', 'preview', 'view'], ({ clock, preview, view }) => {
    if (preview) placed(playhead, preview, clock.time * preview.frameRate);
    // A screen reader would say every frame that is played.
    if (!view.playing || !track.hasAttribute('aria-valuenow')) track.setAttribute('aria-valuenow', String(clock.frame));
  });
  return whole;
}

/** @param {Page} page */
function transport(page) {
  const { studio } = page;
  const play = iconButton('play', t('Play or pause'), () => studio.setView({ playing: !studio.state.view.playing }));
  const repeat = iconButton('repeat', t('Repeat'), () => studio.setView({ repeats: !studio.state.view.repeats }));
  const speed = dropDown(t('Playback speed'), SPEEDS.map((factor) => [factor, `${factor}×`]), (factor) => studio.setView({ speed: Number(factor) }));
  const steps = [iconButton('back', t('One frame back'), () => studio.step(-1)), iconButton('forward', t('One frame forward'), () => studio.step(1))];
  const [frames, loops] = [span('clock'), span('badge', t('Loops'))];
  play.classList.add('play');

  const showPlaying = whenChanged((/** @type {boolean} */ playing) => fill(play, icon(playing ? 'pause' : 'play')));
  page.watch(['view'], ({ view }) => {
    showPlaying(view.playing);
    setPressed(repeat, view.repeats);
    speed.value = String(view.speed);
  });
  page.watch(['clock', 'preview'], ({ clock, preview }) => {
    setText(frames, preview?.frameCount ? `${clock.frame} / ${preview.frameCount - 1}` : '');
    loops.hidden = !preview?.loops;
  });
  frames.title = t('Frame');
  return box('transport', box('row tight', steps[0], play, steps[1], repeat, speed), box('row readout', frames, loops), viewTools(page));
}

/** @param {Page} page */
export function timeline(page) {
  return make('section', { class: 'card timeline', 'aria-label': t('Playback') }, transport(page), lanes(page));
}
