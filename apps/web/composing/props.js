// Props, which every clip has, and the other hand that one clip puts on them.
import { askForFiles } from '../input/files.js';
import { span } from '../kit/dom.js';
import { group, row } from '../kit/fields.js';
import { icon } from '../kit/icons.js';
import { button } from '../kit/widgets.js';
import { boneName } from '../text/bones.js';
import { t } from '../text/language.js';
import { changing, choiceField, item, numberField, switchRow, vectorRow } from './fields.js';

/** @import { Composing, Hold, Prop } from '../engine/composing.js' */
/** @import { Studio } from '../engine/studio.js' */

const CENTIMETRES = 100;
const MODEL = /\.(glb|gltf)$/i;
const BONES = ['rightHand', 'leftHand', 'head', 'neck', 'chest', 'spine', 'hips',
  ...['UpperArm', 'LowerArm', 'UpperLeg', 'LowerLeg', 'Foot'].flatMap((part) => [`right${part}`, `left${part}`])];

/** Metres along the handle at which a second hand first goes: just under the other. */
const SECOND_GRIP = -0.1;

/** @type {(path: string) => string} */
const stemOf = (path) => path.replace(/^.*\//, '').replace(/\.[^.]*$/, '');
/** @type {(prop: Prop) => string} */
const nameOf = ({ name, file }) => name ?? stemOf(file);
/** @type {(prop: Prop) => string} */
const boneOf = ({ bone }) => bone ?? 'rightHand';
/** @type {(prop: Prop) => boolean} */
const isInHand = (prop) => boneOf(prop).endsWith('Hand');
/** @type {(prop: Prop) => Hold[]} */
const gripOf = (prop) => (isInHand(prop) ? [{ prop: nameOf(prop), hand: boneOf(prop) }] : []);

/**
 * @param {string} wanted
 * @param {string[]} taken
 */
export function freeName(wanted, taken) {
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) name = `${wanted}_${number}`;
  return name;
}

/**
 * It goes in the right hand, or else in the left, and that hand closes round it.
 * @param {Studio} studio
 * @param {File[]} files
 */
async function attach(studio, files) {
  const paths = await studio.composer.keep(files);
  const [file, composing] = [paths.find((path) => MODEL.test(path)) ?? paths[0], studio.state.settings?.composing];
  if (!file || !composing) return;
  const bone = composing.prop.some((other) => boneOf(other) === 'rightHand') ? 'leftHand' : 'rightHand';
  const prop = { file, name: freeName(stemOf(file), studio.state.files?.avatar.joints ?? []), bone };
  studio.composer.change({ option: 'prop', values: [...composing.prop, prop] }, { option: 'hold', values: [...composing.hold, ...gripOf(prop)] });
}

/**
 * @param {Studio} studio
 * @param {Composing} composing
 * @param {Prop} prop
 */
function secondHand({ composer }, { clip }, prop) {
  if (!clip || !isInHand(prop)) return [];
  const hand = boneOf(prop) === 'rightHand' ? 'leftHand' : 'rightHand';
  const index = clip.hold.findIndex((hold) => hold.prop === nameOf(prop) && hold.hand === hand);
  const put = (/** @type {Hold[]} */ values) => composer.change({ option: 'hold', clip: clip.name, values });
  const { set, remove } = changing(clip.hold, index, put);
  return [
    switchRow(t('Both hands, in this clip'), index >= 0, (isOn) => (isOn ? put([...clip.hold, { prop: nameOf(prop), hand, at: [0, SECOND_GRIP, 0] }]) : remove())),
    index >= 0 && vectorRow(t('Other hand'), 'cm', CENTIMETRES, clip.hold[index].at, (at) => set({ at })),
  ];
}

/**
 * @param {Studio} studio
 * @param {Composing} composing
 * @param {number} index
 */
function propItem(studio, composing, index) {
  const [{ composer }, prop] = [studio, composing.prop[index]];
  const { set } = changing(composing.prop, index, (values) => composer.change({ option: 'prop', values }));
  const isOther = (/** @type {Hold} */ hold) => hold.prop !== nameOf(prop);
  /** Moves or removes the prop, and lets go of it. @param {Prop[]} instead */
  const replace = (instead) => composer.change(
    { option: 'prop', values: composing.prop.flatMap((each, i) => (i === index ? instead : [each])) },
    { option: 'hold', values: [...composing.hold.filter(isOther), ...instead.flatMap(gripOf)] },
    ...Object.entries(composing.holdsOfClips).map(([clip, holds]) => ({ option: 'hold', clip, values: holds.filter(isOther) })));
  return item([icon('cube'), span('clipped name', nameOf(prop))], [t('Remove the prop'), () => replace([])],
    row(t('Bone'), null, choiceField(t('Bone'), BONES.map((bone) => [bone, boneName(bone)]), boneOf(prop), (bone) => replace([{ ...prop, bone }]))),
    vectorRow(t('Place'), 'cm', CENTIMETRES, prop.at, (at) => set({ at })),
    vectorRow(t('Turn'), '°', 1, prop.turned, (turned) => set({ turned })),
    row(t('Size'), '×', numberField(t('Size'), prop.scale, (scale) => set({ scale }), '1')),
    switchRow(t('Follows the avatar’s size'), Boolean(prop.proportional), (proportional) => set({ proportional })),
    ...secondHand(studio, composing, prop));
}

/**
 * @param {Studio} studio
 * @param {Composing} composing
 */
export const props = (studio, composing) => group(t('Props'),
  ...composing.prop.map((_, index) => propItem(studio, composing, index)),
  button(t('Attach a prop…'), () => askForFiles({ multiple: true }, (files) => attach(studio, files)),
    { icon: 'add', look: 'chip', tip: t('A GLB, or a glTF with its files') }));
