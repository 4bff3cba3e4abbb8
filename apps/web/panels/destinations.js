// Where an export can go. To add a place, add a row.
import { t } from '../text/language.js';

/** @import { IconName } from '../kit/icons.js' */

/**
 * @typedef {object} Destination
 * @property {string} id
 * @property {string} name
 * @property {IconName} icon
 * @property {string} summary
 * @property {string} [extension] one of the engine's formats
 * @property {'format' | 'picture'} [asks] what the user chooses, where there is no one extension
 * @property {Record<string, string>} [options] added to the recipe for this export alone
 * @property {string[]} [steps] what to do with the file
 */

/** @returns {Destination[]} */
export function destinations() {
  const fbx = t('One FBX with the avatar, its textures and the clips. Hair and face are keyed.');
  const glb = t('One GLB with the avatar, its textures and the clips. Hair and face are keyed.');
  return [
    {
      id: 'unity', name: 'Unity', icon: 'game', extension: '.fbx', summary: fbx,
      steps: [
        t('Drag the file into your project’s Assets folder.'),
        t('Under Rig, keep the animation type Generic, or the hair will not move.'),
        t('Under Animation, tick Loop Time for the clips that repeat.'),
      ],
    },
    {
      id: 'unreal', name: 'Unreal', icon: 'game', extension: '.fbx', summary: fbx,
      steps: [t('Drag the file into the Content Browser.'), t('Import it as a skeletal mesh, with its animations and morph targets.')],
    },
    {
      id: 'godot', name: 'Godot', icon: 'game', extension: '.glb', summary: glb,
      steps: [t('Copy the file into your project’s folder.'), t('Double-click it, and set the loop mode of the clips that repeat.')],
    },
    {
      id: 'blender', name: 'Blender', icon: 'cube', extension: '.glb', summary: glb,
      steps: [t('Choose File, Import, glTF 2.0.'), t('Each clip is an action, in the Action Editor.')],
    },
    {
      id: 'three', name: 'three.js', icon: 'globe', extension: '.glb', summary: glb,
      steps: [t('Load the file with GLTFLoader.'), t('Play its animations with an AnimationMixer.')],
    },
    {
      id: 'crowd', name: t('Crowd'), icon: 'crowd', extension: '',
      summary: t('A zip of meshes and animation textures, from which the GPU plays thousands of characters.'),
      steps: [t('Unpack the zip into your project.'), t('Play it with Marionette’s player for Unity or the web.')],
    },
    {
      id: 'runtime', name: t('Runtime'), icon: 'code', extension: '.mpack',
      summary: t('One package for Marionette’s C runtime, in an engine of your own. Hair and face stay live.'),
    },
    { id: 'pictures', name: t('Pictures'), icon: 'picture', asks: 'picture', summary: t('A picture of what is playing, from the angle that you see.') },
    { id: 'format', name: t('Other formats'), icon: 'file', asks: 'format', summary: t('Choose a format by its name.') },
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
