// The panel for editing: choosing a bone, and adding the keys that are not made by a drag.
import { box, make, whenChanged } from '../kit/dom.js';
import { group } from '../kit/fields.js';
import { button, dropDown, radios, remark, setChoices } from '../kit/widgets.js';
import { boneName, sideOf } from '../text/bones.js';
import { t, vrmName } from '../text/language.js';
import { keyForm } from './key_form.js';
import { shapeNames } from './keys.js';

/** @import { Edit } from '../engine/editor.js' */
/** @import { IconName } from '../kit/icons.js' */
/** @import { Page } from '../page.js' */

/** A new pin, contact, shape or expression holds for half a second. @type {Edit} */
const HELD = { time: [0, 0.5] };
const QUICK_EASE_SECONDS = 0.2;

/** @type {(label: string, icon: IconName, onclick: () => unknown) => HTMLButtonElement} */
const chip = (label, icon, onclick) => button(label, onclick, { icon, look: 'chip' });

/**
 * A list that does something with what is chosen, and has a first line that stands for nothing.
 * @param {string} label
 * @param {string} nothing
 * @param {(name: string) => string} nameOf
 * @param {(name: string) => void} choose
 */
function nameList(label, nothing, nameOf, choose) {
  const list = dropDown(label, [], choose);
  const show = whenChanged((/** @type {string[]} */ names) => setChoices(list, ['', ...names].map((name) => [name, name ? nameOf(name) : nothing])));
  return { list, show };
}

/** @param {Page} page */
function body(page) {
  const { studio } = page;
  const bones = nameList(t('Bone'), t('No bone is selected'), boneName, (bone) => studio.editor.select({ bone }));
  const selected = () => studio.state.editor?.bone ?? '';
  const forEnds = [
    chip(t('Pin'), 'pin', () => studio.editor.add({ pin: selected(), ...HELD })),
    chip(t('Planted'), 'contacts', () => studio.editor.add({ contact: selected(), planted: true, ...HELD, ease: QUICK_EASE_SECONDS })),
    chip(t('Not planted'), 'upload', () => studio.editor.add({ contact: selected(), planted: false, ...HELD, ease: QUICK_EASE_SECONDS })),
  ];
  page.watch(['editor'], ({ editor }) => {
    bones.show(editor?.bones ?? []);
    bones.list.value = selected();
    for (const each of forEnds) {
      each.disabled = !/(Hand|Foot)$/.test(selected());
      each.title = each.disabled ? t('Select a hand or a foot first.') : '';
    }
  });
  return group(t('Body'), bones.list, box('chips', ...forEnds));
}

/** @param {Page} page */
function hands(page) {
  const { studio } = page;
  let hand = 'leftHand';
  const side = radios(t('Hand'), 'segments fills', ['leftHand', 'rightHand'].map((bone) => [bone, boneName(bone)]), (bone) => { hand = bone; });
  const follow = whenChanged((/** @type {string} */ bone) => {
    if (sideOf(bone) !== 'middle') hand = `${sideOf(bone)}Hand`;
    side.show(hand);
  });
  page.watch(['editor'], ({ editor }) => follow(editor?.bone ?? ''));
  return group(t('Hand shapes'), side.element, box('shapes', ...Object.entries(shapeNames()).map(([shape, name]) => (
    button(name, () => studio.editor.add({ hand, shape, ...HELD, ease: QUICK_EASE_SECONDS }), { look: 'chip' })))));
}

/** @param {Page} page */
function face(page) {
  const { studio } = page;
  const expressions = nameList(t('Add an expression'), `${t('Add an expression')}…`, vrmName, (expression) => {
    if (expression) studio.editor.add({ expression, ...HELD, ease: QUICK_EASE_SECONDS });
    expressions.list.value = '';
  });
  page.watch(['files'], ({ files }) => {
    expressions.show(files?.avatar.expressions ?? []);
    expressions.list.disabled = !files?.avatar.expressions.length;
  });
  return group(t('Head and face'),
    box('chips',
      chip(t('Look at the camera'), 'camera', () => studio.editor.addLook(true)),
      chip(t('Look at a point'), 'target', () => studio.editor.addLook(false)),
      chip(t('Gaze'), 'eye', () => studio.editor.add({ gaze: [30, 0], ...HELD, ease: QUICK_EASE_SECONDS }))),
    expressions.list);
}

/** @param {Page} page */
export function editPanel(page) {
  const help = make('p', { class: 'quiet' }, t('Drag a dot on the avatar to move it, or a ring to turn it. Each change is a key at this frame.'));
  const excuse = remark('info', t('Only a motion that is put on a humanoid avatar can be edited.'));
  const tools = make('fieldset', {}, body(page), hands(page), face(page));
  page.watch(['editor', 'view'], ({ editor, view }) => {
    excuse.hidden = Boolean(editor);
    help.hidden = !editor;
    tools.disabled = !editor?.cycle || view.mode === 'crowd';
  });
  return [box('scrolls', help, excuse, tools), keyForm(page)];
}
