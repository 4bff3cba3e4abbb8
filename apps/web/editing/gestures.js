// The pointer over the picture: its place, and keeping a drag from the camera.

/** @import { Place } from '../engine/editor.js' */

/** How near a press must be, in pixels. */
const REACH = { mouse: 13, touch: 24 };

/**
 * @param {HTMLCanvasElement} canvas
 * @param {PointerEvent} event
 * @returns {[Place, number]} with the pointer's reach
 */
export function placeOf(canvas, { clientX, clientY, pointerType }) {
  const { left, top } = canvas.getBoundingClientRect();
  const height = canvas.clientHeight || 1;
  return [{ x: (clientX - left) / height, y: (clientY - top) / height }, (pointerType === 'touch' ? REACH.touch : REACH.mouse) / height];
}

/**
 * @typedef {object} Gesture
 * @property {(event: PointerEvent) => boolean} press false lets it through to the camera
 * @property {(event: PointerEvent) => void} move
 * @property {(keep: boolean) => void} lift
 * @property {(event: PointerEvent | null) => void} hover null when the pointer has left, or is busy
 */

/**
 * @param {HTMLElement} area holds the canvas
 * @param {Gesture} gesture
 */
export function listenToGestures(area, { press, move, lift, hover }) {
  /** @type {number | null} the pointer that drags */
  let dragger = null;
  /** @param {boolean} keep */
  const letGo = (keep) => {
    if (dragger !== null) lift(keep);
    dragger = null;
    removeEventListener('keydown', cancelOnEscape, true);
  };
  /** @param {KeyboardEvent} event */
  const cancelOnEscape = (event) => {
    event.stopPropagation(); // no shortcut may change the frame or the keys under a drag
    if (event.key === 'Escape') letGo(false);
  };
  area.addEventListener('pointerdown', (event) => {
    if (dragger === null) {
      if (event.button !== 0 || !(event.target instanceof HTMLCanvasElement) || !press(event)) return;
      dragger = event.pointerId;
      area.setPointerCapture(dragger);
      addEventListener('keydown', cancelOnEscape, true);
    }
    event.stopPropagation();
  }, { capture: true });
  area.addEventListener('pointermove', (event) => {
    if (event.pointerId === dragger) move(event);
    else if (dragger === null) hover(event.buttons ? null : event);
  });
  area.addEventListener('pointerup', ({ pointerId }) => pointerId === dragger && letGo(true));
  area.addEventListener('lostpointercapture', ({ pointerId }) => pointerId === dragger && letGo(false));
  area.addEventListener('pointerleave', () => hover(null));
}
