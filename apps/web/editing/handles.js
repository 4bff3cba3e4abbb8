// The handles over the avatar, and dragging them. The model says where they are, and what is under the pointer.
import { box, fill, setText, span } from '../kit/dom.js';
import { listenToGestures, placeOf, shape } from './gestures.js';
import { handleName, sideOf } from './keys.js';

/** @import { Editor, Handles } from '../engine/editor.js' */
/** @import { Page } from '../page.js' */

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

  listenToGestures(area, {
    press: (event) => studio.editor.grab(...placeOf(canvas, event)),
    move: (event) => studio.editor.drag(placeOf(canvas, event)[0]),
    lift: (keep) => studio.editor.letGo(keep),
    hover(event) {
      const now = event && studio.state.handles ? studio.editor.pick(...placeOf(canvas, event)) : null;
      if (now?.handle === pointed?.handle && now?.ring === pointed?.ring) return;
      pointed = now;
      draw();
    },
  });
  canvas.after(layer);
}
