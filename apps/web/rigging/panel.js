// The panel for the rig: the joints of a mesh that came bare, and the weight brush.
import { box, make, setText, span, whenChanged } from '../kit/dom.js';
import { group, row, switchBox } from '../kit/fields.js';
import { icon } from '../kit/icons.js';
import { button, dropDown, radios, remark, setChoices } from '../kit/widgets.js';
import { boneName } from '../text/bones.js';
import { t } from '../text/language.js';

/** @import { RiggerSettings, RiggerState, Tool } from '../engine/rigger.js' */
/** @import { Page } from '../page.js' */

const RADII = [0.005, 0.01, 0.015, 0.02, 0.03, 0.04, 0.06, 0.08, 0.1, 0.15, 0.2, 0.3, 0.5];
const STRENGTHS = [0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1];

/**
 * @param {Page} page
 * @param {(rigger: RiggerState) => void} update
 */
const follow = (page, update) => page.watch(['rigger'], ({ rigger }) => rigger && update(rigger));

/**
 * @param {Page} page
 * @param {string} label
 * @param {'radius' | 'strength'} name
 * @param {number[]} steps
 * @param {string} unit of a hundredth
 */
function slider(page, label, name, steps, unit) {
  const [input, shown] = [make('input', { type: 'range', min: 0, max: steps.length - 1 }), make('output')];
  input.addEventListener('input', () => page.studio.rigger.set({ [name]: steps[input.valueAsNumber] }));
  follow(page, (rigger) => {
    const text = `${Number((100 * rigger[name]).toFixed(1))} ${unit}`;
    input.valueAsNumber = steps.findIndex((step) => step >= 0.999 * rigger[name]);
    input.setAttribute('aria-valuetext', text);
    setText(shown, text);
  });
  return row(label, null, input, shown);
}

/**
 * @param {Page} page
 * @param {string} label
 * @param {'mirror' | 'fingers'} name
 */
function toggle(page, label, name) {
  const input = switchBox((isOn) => page.studio.rigger.set({ [name]: isOn }));
  follow(page, (rigger) => { input.checked = rigger[name]; });
  return row(label, null, input);
}

/** @param {Page} page */
function boneList(page) {
  const list = dropDown(t('Bone'), [], (joint) => page.studio.setView({ weightJoint: Number(joint) }));
  const show = whenChanged((/** @type {RiggerState['bones']} */ bones) => setChoices(list, [[-1, t('Every bone')],
    ...bones.map(({ joint, name, isHumanoid }) => /** @type {[number, string]} */ ([joint, isHumanoid ? boneName(name) : name]))]));
  const scale = box('weight-scale', span('', '0'), make('i'), span('', '1'));
  page.watch(['rigger', 'view'], ({ rigger, view }) => {
    show(rigger?.bones ?? []);
    list.value = String(view.weightJoint);
    scale.hidden = view.weightJoint < 0;
  });
  return group(t('Bone'), list, scale);
}

/**
 * @param {Page} page
 * @param {Tool} tool
 * @param {string} label
 * @param {(rigger: RiggerState) => number} countOf
 */
function clearer(page, tool, label, countOf) {
  const clear = button(label, () => page.studio.rigger.clear(tool), { icon: 'reset', look: 'chip' });
  follow(page, (rigger) => { clear.disabled = !countOf(rigger); });
  return box('chips', clear);
}

/** @param {Page} page */
function joints(page) {
  return group(t('Joints'),
    make('p', { class: 'quiet' }, t('Drag each dot to the middle of its joint. The weights are updated. Turn the camera to set the depth, and play the clip to check the result.')),
    toggle(page, t('Show the fingers'), 'fingers'),
    toggle(page, t('Both sides'), 'mirror'),
    clearer(page, 'joints', t('Put the joints back'), ({ jointCount }) => jointCount));
}

/** @param {Page} page */
function brush(page) {
  const modes = radios(t('Brush'), 'segments fills', [['add', t('Add')], ['remove', t('Subtract')], ['smooth', t('Smooth')]],
    (/** @type {RiggerSettings['mode']} */ mode) => page.studio.rigger.set({ mode }));
  follow(page, ({ mode }) => modes.show(mode));
  return group(t('Brush'),
    make('p', { class: 'quiet' }, t('Paint on the avatar, even while it moves. Alt-click selects the bone under the pointer. Drag beside the avatar to turn the camera.')),
    modes.element,
    slider(page, t('Size'), 'radius', RADII, 'cm'),
    slider(page, t('Strength'), 'strength', STRENGTHS, '%'),
    toggle(page, t('Both sides'), 'mirror'),
    clearer(page, 'brush', t('Remove every stroke'), ({ strokeCount }) => strokeCount));
}

/** @param {Page} page */
export function rigPanel(page) {
  const { rigger } = page.studio;
  const tools = radios(t('Tool'), 'segments fills tools', [['joints', icon('bones'), t('Joints')], ['brush', icon('brush'), t('Brush')]],
    (tool) => rigger.set({ tool }));
  const ownSkeleton = remark('info', t('This avatar has its own joints. To rig a mesh, drop one that has no skeleton.'));
  const noSkin = remark('info', t('This model has no skin to paint. A standing figure with no skeleton is rigged when you drop it here.'));
  const [forJoints, forBrush] = [joints(page), brush(page)];
  const controls = make('fieldset', {}, tools.element, boneList(page), forJoints, forBrush);
  page.watch(['rigger', 'layout'], ({ rigger: state }) => {
    if (!state) return;
    const isUsable = state.tool === 'brush' || (state.tool === 'joints' && state.wasBare);
    if (page.layout.drawer === 'rig' && !isUsable) {
      rigger.set({ tool: state.wasBare ? 'joints' : 'brush' }); // which calls this again
      return;
    }
    tools.show(state.tool === 'joints' ? 'joints' : 'brush');
    tools.inputs[0].disabled = !state.wasBare;
    forJoints.hidden = state.tool !== 'joints';
    forBrush.hidden = !forJoints.hidden;
    ownSkeleton.hidden = state.wasBare || !state.hasSkin;
    noSkin.hidden = state.hasSkin;
    controls.disabled = !state.hasSkin;
  });
  return [box('scrolls', noSkin, controls, ownSkeleton)];
}
