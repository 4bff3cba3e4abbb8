// The handles over the avatar, and dragging them. The model says where they are, and what is under the pointer.
import { listenToGestures, placeOf } from './gestures.js';
import { addLayer } from './layer.js';

/** @import { Editor } from '../engine/editor.js' */
/** @import { Page } from '../page.js' */

/** @param {string} name */
const radiusOf = (name) => (/Hand|Foot|hips|point/.test(name) ? 7.5 : /Lower/.test(name) ? 5.5 : 3.5);

/**
 * Lays the handles over the canvas, while the panel for editing is open.
 * @param {Page} page
 * @param {HTMLElement} area
 * @param {HTMLCanvasElement} canvas
 */
export function addHandles(page, area, canvas) {
  const { studio } = page;
  /** @type {ReturnType<Editor['pick']>} */
  let pointed = null;
  let aspect = 1;

  const draw = () => {
    const { handles, editor } = studio.state;
    layer.draw({ handles, selected: editor?.bone, pointed: pointed && pointed.ring < 0 ? pointed.handle : null, pointedRing: pointed?.ring });
    area.classList.toggle('over-handle', Boolean(handles && pointed));
  };
  const show = () => studio.editor.show(page.layout.drawer === 'edit', aspect);

  const layer = addLayer(canvas, '', radiusOf, () => {
    aspect = (canvas.clientWidth || 1) / (canvas.clientHeight || 1);
    show();
    draw();
  });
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
}
