// Mouse, pen and fingers on the picture.

/** @import { Studio } from '../engine/studio.js' */

/** What one notch of a wheel scrolls, in each of a WheelEvent's modes: pixels, lines and pages. */
const SCROLL_PER_NOTCH = [100, 3, 1];
const MOST_NOTCHES_AT_ONCE = 2;
/** A touchpad sends its pinch as a wheel with Ctrl held, in much smaller amounts. */
const TOUCHPAD_PINCH_GAIN = 8;
/** Fingers that move twice as far apart zoom by this many notches. */
const NOTCHES_PER_DOUBLING = 5;

/** @param {{x: number, y: number}[]} points */
function middleAndSpread([first, second = first]) {
  return { x: (first.x + second.x) / 2, y: (first.y + second.y) / 2, spread: Math.hypot(first.x - second.x, first.y - second.y) };
}

/**
 * @param {Studio} studio
 * @param {HTMLCanvasElement} canvas
 */
export function listenToCamera(studio, canvas) {
  /** @type {Map<number, {x: number, y: number}>} */
  const pressed = new Map();

  canvas.addEventListener('pointerdown', ({ pointerId, x, y }) => {
    canvas.setPointerCapture(pointerId);
    pressed.set(pointerId, { x, y });
  });
  canvas.addEventListener('lostpointercapture', ({ pointerId }) => pressed.delete(pointerId));
  canvas.addEventListener('pointermove', ({ pointerId, x, y, buttons, shiftKey }) => {
    if (!pressed.has(pointerId)) return;
    const before = middleAndSpread([...pressed.values()]);
    const after = middleAndSpread([...pressed.set(pointerId, { x, y }).values()]);
    const [across, down] = [(after.x - before.x) / canvas.clientHeight, (after.y - before.y) / canvas.clientHeight];
    if (pressed.size > 1 || buttons > 1 || shiftKey) studio.pan(across, down);
    else studio.turn(across, down);
    if (before.spread > 0 && after.spread > 0) studio.zoom(NOTCHES_PER_DOUBLING * Math.log2(after.spread / before.spread));
  });
  canvas.addEventListener('wheel', (event) => {
    event.preventDefault();
    const notches = (-event.deltaY / SCROLL_PER_NOTCH[event.deltaMode]) * (event.ctrlKey ? TOUCHPAD_PINCH_GAIN : 1);
    studio.zoom(Math.max(-MOST_NOTCHES_AT_ONCE, Math.min(notches, MOST_NOTCHES_AT_ONCE)));
  }, { passive: false });
  canvas.addEventListener('dblclick', () => studio.resetCamera());
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
}
