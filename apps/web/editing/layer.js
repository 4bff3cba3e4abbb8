// A layer of dots over the picture, for the editor's handles and for the joints of a rig.
import { box, fill, setText, shape, span } from '../kit/dom.js';
import { handleName, sideOf } from '../text/bones.js';

/** @import { Handles } from '../engine/editor.js' */

/**
 * @typedef {object} Drawing
 * @property {Handles | null | undefined} handles
 * @property {string | null | undefined} selected
 * @property {string | null | undefined} pointed a dot, which gets a label
 * @property {number} [pointedRing]
 */

/**
 * @param {Handles} handles
 * @param {Drawing} drawing
 * @param {number} height of the picture, in pixels
 * @param {(name: string) => number} radiusOf
 */
function shapes({ dots, rings }, { selected, pointed, pointedRing }, height, radiusOf) {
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
    return [shape('path', { class: 'ring-edge', d }), shape('path', { class: `ring ${'xyz'[axis]} ${pointedRing === axis ? 'pointed' : ''}`, d })];
  });
  const circles = named.sort(([a], [b]) => radiusOf(a) - radiusOf(b)).map(([name, { x, y, moves }]) => shape('circle', {
    'class': ['dot', sideOf(name), moves && 'moves', name === selected && 'selected', name === pointed && 'pointed'].filter(Boolean).join(' '),
    'data-handle': name, 'cx': x * height, 'cy': y * height, 'r': radiusOf(name),
  }));
  return [...links, ...arcs, ...circles];
}

/**
 * Lays it over the canvas, and keeps it there. `resized` is called when the canvas has another size.
 * @param {HTMLCanvasElement} canvas
 * @param {string} look
 * @param {(name: string) => number} radiusOf a dot, in pixels
 * @param {() => void} resized
 */
export function addLayer(canvas, look, radiusOf, resized) {
  const [picture, label] = [shape('svg', { 'aria-hidden': 'true' }), span('tag')];
  const element = box(`handles ${look}`, picture, label);
  let height = 1;
  const resizing = new ResizeObserver(() => {
    if (!element.isConnected) return resizing.disconnect(); // the panels were built anew
    height = canvas.clientHeight || 1;
    element.style.top = `${canvas.offsetTop}px`;
    return resized();
  });
  resizing.observe(canvas);
  canvas.after(element);

  /** @param {Drawing} drawing */
  function draw(drawing) {
    const { handles, pointed } = drawing;
    fill(picture, ...(handles ? shapes(handles, drawing, height, radiusOf) : []));
    const dot = pointed && handles?.dots[pointed];
    label.hidden = !dot;
    if (!dot) return;
    setText(label, handleName(pointed));
    label.style.translate = `${dot.x * height + 14}px ${dot.y * height - 34}px`;
  }
  return { element, draw };
}
