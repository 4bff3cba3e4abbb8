// Which joint of the selected clip's rig plays each humanoid bone.
import { box, make, setText, whenChanged } from '../kit/dom.js';
import { button, dropDown, remark, setChoices } from '../kit/widgets.js';
import { boneName } from '../text/bones.js';
import { t } from '../text/language.js';
import { settingRow } from './control.js';

/** @import { Bone, Studio } from '../engine/studio.js' */
/** @import { Page } from '../page.js' */

/**
 * @param {Studio} studio
 * @param {Bone} bone
 * @param {number} index
 */
function boneRow(studio, bone, index) {
  const label = boneName(bone.name);
  const list = dropDown(label, [], (joint) => studio.mapBone(index, Number(joint)));
  const reset = () => studio.mapBone(index, studio.state.settings?.boneMap?.found[index] ?? -1);
  const row = settingRow({ label, help: t('The joint of the motion that moves the avatar’s {bone}', { bone: bone.name }), reset }, [list]);
  return { ...row, list, bone };
}

/** @param {Page} page */
export function boneMap(page) {
  const { studio } = page;
  const rows = studio.tables.bones.map((bone, index) => boneRow(studio, bone, index));
  const titles = { body: t('Body and head'), arms: t('Arms'), legs: t('Legs'), 'left-fingers': t('Left fingers'), 'right-fingers': t('Right fingers') };
  const groups = Object.entries(titles).map(([name, title]) => make('details', { class: 'fold' },
    make('summary', {}, title), ...rows.filter(({ bone }) => bone.group === name).map(({ element }) => element)));
  const summary = make('p', { class: 'quiet' });
  const incomplete = remark('warning', t('Choose a joint for each bone that is marked as missing.'));
  const reset = button(t('Reset the bone map'), () => studio.resetBoneMap(), { icon: 'reset', look: 'chip' });
  const showJoints = whenChanged((/** @type {string[]} */ joints) => {
    for (const { list, bone } of rows) setChoices(list, [bone.required ? t('Missing') : t('None'), ...joints].map((name, index) => [index - 1, name]));
  });

  page.watch(['settings'], ({ settings }) => {
    const map = settings?.boneMap;
    for (const group of groups) group.hidden = !map;
    reset.hidden = !map?.changed;
    incomplete.hidden = !map || map.complete;
    if (!map) return setText(summary, t('Add a motion to see its bones.'));
    showJoints(map.joints);
    rows.forEach(({ list, bone, mark }, index) => {
      const isMissing = bone.required && map.map[index] < 0;
      list.value = String(map.map[index]);
      list.setAttribute('aria-invalid', String(isMissing));
      mark(map.map[index] !== map.found[index]);
      if (isMissing) list.closest('details')?.setAttribute('open', '');
    });
    return setText(summary, t('{count} bones are mapped in {file}', { count: map.map.filter((joint) => joint >= 0).length, file: map.file }));
  });
  return box('bone-map', summary, incomplete, reset, ...groups);
}
