// The joints and the brush's ring over the avatar, and the pointer's gestures with them.
import { listenToGestures, placeOf, shape } from '../editing/gestures.js';
import { handleName, sideOf } from '../editing/keys.js';
import { box, fill, setText, span } from '../kit/dom.js';

/** @import { Handles } from '../engine/editor.js' */
/** @import { Page } from '../page.js' */

/**
 * @param {Handles} handles
 * @param {number} height of the picture, in pixels
 * @param {string | undefined} selected
 * @param {string | null} pointed
 */
function skeleton({ dots }, height, selected, pointed) {
  const named = Object.entries(dots);
  const links = named.flatMap(([, { x, y, parent }]) => (parent
    ? shape('path', { class: 'link', d: `M${x * height} ${y * height}L${dots[parent].x * height} ${dots[parent].y * height}` }) : []));
  return [...links, ...named.map(([name, { x, y }]) => shape('circle', {
    'class': ['dot moves', sideOf(name), name === selected && 'selected', name === pointed && 'pointed'].filter(Boolean).join(' '),
    'data-joint': name, 'cx': x * height, 'cy': y * height, 'r': /Thumb|Index|Middle|Ring|Little/.test(name) ? 3.5 : 6,
  }))];
}

/**
 * @param {Page} page
 * @param {HTMLElement} area holds the canvas
 * @param {HTMLCanvasElement} canvas
 */
export function addRiggingTools(page, area, canvas) {
  const { studio } = page;
  const { rigger } = studio;
  const [picture, label, ring] = [shape('svg', { 'aria-hidden': 'true' }), span('tag'), span('brush-ring')];
  const layer = box('handles rigging', picture, label, ring);
  /** @type {string | null} */
  let pointed = null;
  const tool = () => studio.state.rigger?.tool ?? 'none';

  const draw = () => {
    const { joints, view } = studio.state;
    const height = canvas.clientHeight;
    const selected = joints && studio.state.rigger?.bones.find(({ joint }) => joint === view.weightJoint)?.name;
    fill(picture, ...(joints ? skeleton(joints, height, selected ?? undefined, pointed) : []));
    const dot = pointed ? joints?.dots[pointed] : undefined;
    area.classList.toggle('over-joint', Boolean(dot));
    label.hidden = !dot;
    if (!dot || !pointed) return;
    setText(label, handleName(pointed));
    label.style.translate = `${dot.x * height + 14}px ${dot.y * height - 34}px`;
  };

  /** @param {PointerEvent | null} event */
  const point = (event) => {
    const [at, reach] = event ? placeOf(canvas, event) : [];
    const size = at && tool() === 'brush' ? rigger.brushSize(at) * canvas.clientHeight : 0;
    ring.hidden = !size;
    area.classList.toggle('over-skin', size > 0);
    if (at && size) {
      ring.dataset.mode = studio.state.rigger?.mode;
      ring.style.width = `${2 * size}px`;
      ring.style.translate = `${at.x * canvas.clientHeight - size}px ${at.y * canvas.clientHeight - size}px`;
    }
    const now = at && studio.state.joints ? rigger.pick(at, reach ?? 0) : null;
    if (now === pointed) return;
    pointed = now;
    draw();
  };

  listenToGestures(area, {
    press(event) {
      const [at, reach] = placeOf(canvas, event);
      if (tool() === 'none' || event.shiftKey) return false;
      if (tool() !== 'brush' || !event.altKey) return rigger.press(at, reach);
      return rigger.pickBone(at);
    },
    move(event) {
      rigger.move(placeOf(canvas, event)[0]);
      if (tool() === 'brush') point(event);
    },
    lift: (keep) => rigger.lift(keep),
    hover: point,
  });
  const resizing = new ResizeObserver(() => {
    if (!layer.isConnected) return resizing.disconnect(); // the panels were built anew
    layer.style.top = `${canvas.offsetTop}px`;
    return draw();
  });
  resizing.observe(canvas);
  page.watch(['layout'], () => {
    if (page.layout.drawer !== 'rig' && tool() !== 'none') rigger.set({ tool: 'none' });
    point(null);
  });
  page.watch(['joints', 'view'], draw);
  canvas.after(layer);
}
