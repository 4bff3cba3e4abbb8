// The picture, and what lies over it.
import { addHandles } from '../editing/handles.js';
import { box, fill, make, setText, span, whenChanged } from '../kit/dom.js';
import { dropDown, iconButton, remark, setChoices } from '../kit/widgets.js';
import { addRiggingTools } from '../rigging/tools.js';
import { t } from '../text/language.js';
import { message, progress } from './status.js';

/** @import { Page } from '../page.js' */

/** @param {Page} page */
function captions(page) {
  const panes = box('captions', ...[t('Source'), t('Raw copy'), t('Fitted')].map((name) => box('', span('tag', name))));
  page.watch(['view'], ({ view }) => { panes.hidden = view.panes === 1; });
  return panes;
}

/** @param {Page} page */
function weightChooser(page) {
  const list = dropDown(t('Weights of'), [], (joint) => page.studio.setView({ weightJoint: Number(joint) }));
  const chooser = make('label', { class: 'tag' }, t('Weights of'), list);
  const showJoints = whenChanged((/** @type {string[]} */ joints) => {
    setChoices(list, [t('Every bone'), ...joints].map((name, index) => [index - 1, name]));
  });
  page.watch(['view', 'files', 'layout'], ({ view, files }) => {
    chooser.hidden = !view.weights || page.layout.drawer === 'rig' || view.mode === 'crowd';
    showJoints(files?.avatar.joints ?? []);
    list.value = String(view.weightJoint);
  });
  return chooser;
}

/** @param {Page} page */
function figures(page) {
  const line = span('tag figures');
  page.watch(['figures'], (state) => {
    line.hidden = !state.figures;
    if (!state.figures) return;
    const { frameMilliseconds, visible, drawCalls, triangles, device } = state.figures;
    line.title = device;
    setText(line, [
      t('{visible} in view · {calls} draw calls · {triangles} triangles', { visible: visible.toLocaleString('en'), calls: drawCalls, triangles: triangles.toLocaleString('en') }),
      ...(frameMilliseconds ? [t('{time} ms a frame', { time: frameMilliseconds.toFixed(1) })] : []), // known once it has played
    ].join(' · '));
  });
  return line;
}

/**
 * Says why the picture is not what the chosen view promises.
 * @param {Page} page
 */
function excuse(page) {
  const place = make('div', { class: 'excuse', role: 'status' });
  const show = whenChanged((/** @type {string | false} */ text) => fill(place, text && remark('info', text)));
  page.watch(['graphics', 'view', 'preview', 'settings'], ({ graphics, view, preview, settings }) => {
    const showsGeometryBake = view.mode === 'crowd' && settings?.values.mode?.own === 'geometry';
    show((graphics === 'missing' && t('WebGL 2 is not available in this browser, so there is no picture. You can still export. Turning on hardware acceleration may help.'))
      || (graphics === 'lost' && t('The browser reset its graphics. Your work is safe, and the picture will come back.'))
      || (showsGeometryBake && t('A browser has no geometry shaders, so it cannot show a geometry bake. You can still export one.'))
      || (view.mode === 'compare' && preview?.kind === 'clip' && !preview.comparable && t('This model plays its own clips, so there is nothing to compare.')));
  });
  return place;
}

/**
 * @param {Page} page
 * @param {HTMLCanvasElement} canvas
 */
export function stage(page, canvas) {
  canvas.setAttribute('aria-label', t('The avatar, playing the selected clip'));
  const hint = span('hint', t('Drag to turn · Scroll or pinch to zoom'));
  page.watch(['view'], ({ view }) => { hint.hidden = view.mode !== 'result'; });
  const whole = box('stage', canvas, captions(page), hint,
    box('over top-left', weightChooser(page), figures(page)),
    box('over top-right', iconButton('camera', t('Reset the camera'), () => page.studio.resetCamera())),
    box('over top-middle', message(page), excuse(page)),
    box('over bottom-middle', progress(page)));
  addHandles(page, whole, canvas);
  addRiggingTools(page, whole, canvas);
  return whole;
}
