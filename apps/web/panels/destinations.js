// Where an export can go: the engines of the library's table of targets, and the rows here.
import { importStep, t } from '../text/language.js';

/** @import { Tables } from '../engine/studio.js' */
/** @import { IconName } from '../kit/icons.js' */

/**
 * @typedef {object} Destination
 * @property {string} id
 * @property {string} name
 * @property {IconName} icon
 * @property {{extension: string, steps?: string[]}[]} formats the usual one first, each with what to do with the file
 * @property {string} [summary] otherwise the format's
 * @property {'format' | 'picture'} [asks] what the user must choose
 * @property {Record<string, string>} [options] added to the recipe for this export alone
 * @property {boolean} [offersUnityPackage]
 */

/** @type {Record<string, Partial<Destination>>} */
const TARGET_DETAILS = { unity: { offersUnityPackage: true }, blender: { icon: 'cube' }, three: { icon: 'globe' } };

/**
 * @param {Tables} tables
 * @returns {Destination[]}
 */
export function destinations({ targets, formats }) {
  return [
    ...targets.map((target) => ({
      id: target.name,
      name: target.label,
      icon: /** @type {IconName} */ ('game'),
      formats: target.formats.map(({ extension, steps }) => ({ extension, steps: steps.map(importStep) })),
      options: { target: target.name },
      ...TARGET_DETAILS[target.name],
    })),
    {
      id: 'crowd', name: t('Crowd'), icon: 'crowd', offersUnityPackage: true,
      summary: t('A zip of meshes and animation textures, from which the GPU plays thousands of characters.'),
      formats: [{
        extension: '',
        steps: [
          t('Unpack the zip. For Unity, leave it outside Assets.'),
          t('In Unity, add the Marionette package and choose Assets > Import Marionette Bake. On the web, use Marionette’s three.js player.'),
        ],
      }],
    },
    {
      id: 'runtime', name: t('Runtime'), icon: 'code', formats: formats.filter(({ output }) => output === 'package'),
      summary: t('One package for Marionette’s C runtime, in your own engine. Hair and face are animated at run time.'),
    },
    {
      id: 'pictures', name: t('Pictures'), icon: 'picture', asks: 'picture', formats: [],
      summary: t('A picture of the clip that is playing, from the current camera angle.'),
    },
    {
      id: 'format', name: t('Other formats'), icon: 'file', asks: 'format', formats: formats.filter(({ output }) => output === 'file'),
      summary: t('Choose a format by its name.'),
    },
  ];
}

/** @typedef {{id: string, name: string, extension: '.png' | '.webp', options: Record<string, string>, hides: string[]}} PictureKind */

/**
 * `options` are the kind's own defaults, and `hides` names those that mean nothing to it.
 * @returns {PictureKind[]}
 */
export const pictureKinds = () => [
  { id: 'still', name: t('Still picture (PNG)'), extension: '.png', options: {}, hides: ['sheet', 'columns', 'end', 'fps', 'quality', 'turntable'] },
  { id: 'film', name: t('Animation (WebP)'), extension: '.webp', options: {}, hides: ['sheet', 'columns'] },
  { id: 'sheet', name: t('Sprite sheet (PNG)'), extension: '.png', options: { sheet: '16', transparent: 'on' }, hides: ['fps', 'quality'] },
];
