// The joints and the brush's ring over the avatar, and the pointer's gestures with them.
import { listenToGestures, placeOf } from '../editing/gestures.js';
import { addLayer } from '../editing/layer.js';
import { span } from '../kit/dom.js';
import { isFinger } from '../text/bones.js';

/** @import { Page } from '../page.js' */

/** @param {string} name */
const radiusOf = (name) => (isFinger(name) ? 3.5 : 6);

/**
 * @param {Page} page
 * @param {HTMLElement} area holds the canvas
 * @param {HTMLCanvasElement} canvas
 */
export function addRiggingTools(page, area, canvas) {
  const { studio } = page;
  const { rigger } = studio;
  const layer = addLayer(canvas, 'rigging', radiusOf, () => draw());
  const ring = layer.element.appendChild(span('brush-ring'));
  /** @type {string | null} */
  let pointed = null;
  const tool = () => studio.state.rigger?.tool ?? 'none';

  const draw = () => {
    const { joints, view } = studio.state;
    const selected = joints && studio.state.rigger?.bones.find(({ joint }) => joint === view.weightJoint)?.name;
    layer.draw({ handles: joints, selected, pointed });
    area.classList.toggle('over-joint', Boolean(pointed && joints?.dots[pointed]));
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
  page.watch(['layout'], () => {
    if (page.layout.drawer !== 'rig' && tool() !== 'none') rigger.set({ tool: 'none' });
    point(null);
  });
  page.watch(['joints', 'view'], draw);
}
