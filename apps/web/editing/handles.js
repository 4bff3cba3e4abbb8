// The handles over the avatar, and dragging them. The model says where they are, and what is under the pointer.
import { box, fill, setText, span } from '../kit/dom.js';
import { handleName, sideOf } from './keys.js';

/** @import { Editor, Handles } from '../engine/editor.js' */
/** @import { Page } from '../page.js' */

/** How near a press must be, in pixels. */
const REACH = { mouse: 13, touch: 24 };

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function shape(tag, attributes) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @param {string} name */
const radiusOf = (name) => (/Hand|Foot|hips|point/.test(name) ? 7.5 : /Lower/.test(name) ? 5.5 : 3.5);

/**
 * @param {Handles} handles
 * @param {number} height of the picture, in pixels
 * @param {string | null | undefined} selected
 * @param {ReturnType<Editor['pick']>} pointed
 */
function drawing({ dots, rings }, height, selected, pointed) {
  /** @type {(x: number, y: number) => string} */
  const place = (x, y) => `${(x * height).toFixed(1)} ${(y * height).toFixed(1)}`;
  const named = Object.entries(dots);
  const links = named.flatMap(([name, { x, y, parent }]) => (parent
    ? shape('path', { class: name === 'point' ? 'link sight' : 'link', d: `M${place(x, y)}L${place(dots[parent].x, dots[parent].y)}` }) : []));
  const arcs = rings.flatMap((ring, axis) => {
    const d = ring.map(([x, y, isInFront], i) => {
      const [nextX, nextY] = ring[(i + 1) % ring.length];
      return isInFront ? `M${place(x, y)}L${place(nextX, nextY)}` : '';
    }).join('');
    return [shape('path', { class: 'ring-edge', d }), shape('path', { class: `ring ${'xyz'[axis]} ${pointed?.ring === axis ? 'pointed' : ''}`, d })];
  });
  const circles = named.sort(([a], [b]) => radiusOf(a) - radiusOf(b)).map(([name, { x, y, moves }]) => shape('circle', {
    'class': ['dot', sideOf(name), moves && 'moves', name === selected && 'selected', pointed?.handle === name && pointed.ring < 0 && 'pointed'].filter(Boolean).join(' '),
    'data-handle': name, 'cx': x * height, 'cy': y * height, 'r': radiusOf(name),
  }));
  return [...links, ...arcs, ...circles];
}

/**
 * A press on a handle is kept from the camera, and any other passes through to it.
 * @param {Page} page
 * @param {HTMLElement} area holds the canvas
 * @param {(event: PointerEvent) => [{x: number, y: number}, number]} placeOf with the pointer's reach
 * @param {(pointed: ReturnType<Editor['pick']>) => void} point
 */
function listenToDrags({ studio }, area, placeOf, point) {
  /** @type {number | null} the pointer that drags */
  let dragger = null;
  /** @param {boolean} keep */
  const letGo = (keep) => {
    if (dragger !== null) studio.editor.letGo(keep);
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
      if (event.button !== 0 || !(event.target instanceof HTMLCanvasElement) || !studio.editor.grab(...placeOf(event))) return;
      dragger = event.pointerId;
      area.setPointerCapture(dragger);
      addEventListener('keydown', cancelOnEscape, true);
    }
    event.stopPropagation();
  }, { capture: true });
  area.addEventListener('pointermove', (event) => {
    if (event.pointerId === dragger) studio.editor.drag(placeOf(event)[0]);
    else if (dragger === null) point(studio.state.handles && !event.buttons ? studio.editor.pick(...placeOf(event)) : null);
  });
  area.addEventListener('pointerup', ({ pointerId }) => pointerId === dragger && letGo(true));
  area.addEventListener('lostpointercapture', ({ pointerId }) => pointerId === dragger && letGo(false));
  area.addEventListener('pointerleave', () => point(null));
}

/**
 * Lays the handles over the canvas, while the panel for editing is open.
 * @param {Page} page
 * @param {HTMLElement} area
 * @param {HTMLCanvasElement} canvas
 */
export function addHandles(page, area, canvas) {
  const { studio } = page;
  const [picture, label] = [shape('svg', { 'aria-hidden': 'true' }), span('tag')];
  const layer = box('handles', picture, label);
  /** @type {ReturnType<Editor['pick']>} */
  let pointed = null;
  let [width, height] = [1, 1];

  const draw = () => {
    const { handles, editor } = studio.state;
    fill(picture, ...(handles ? drawing(handles, height, editor?.bone, pointed) : []));
    const dot = pointed && pointed.ring < 0 ? handles?.dots[pointed.handle] : undefined;
    area.classList.toggle('over-handle', Boolean(handles && pointed));
    label.hidden = !dot;
    if (!dot || !pointed) return;
    setText(label, handleName(pointed.handle));
    label.style.translate = `${dot.x * height + 14}px ${dot.y * height - 34}px`;
  };
  const show = () => studio.editor.show(page.layout.drawer === 'edit', width / height);

  const resizing = new ResizeObserver(() => {
    if (!layer.isConnected) return resizing.disconnect(); // the panels were built anew
    [width, height] = [canvas.clientWidth || 1, canvas.clientHeight || 1];
    layer.style.top = `${canvas.offsetTop}px`;
    show();
    return draw();
  });
  resizing.observe(canvas);
  page.watch(['layout'], show);
  page.watch(['handles', 'editor'], draw);

  listenToDrags(page, area, ({ clientX, clientY, pointerType }) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [{ x: (clientX - left) / height, y: (clientY - top) / height }, (pointerType === 'touch' ? REACH.touch : REACH.mouse) / height];
  }, (now) => {
    if (now?.handle === pointed?.handle && now?.ring === pointed?.ring) return;
    pointed = now;
    draw();
  });
  canvas.after(layer);
}
