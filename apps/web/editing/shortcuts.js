// The keyboard's part in editing.
import { t } from '../text/language.js';
import { keyActions } from './keys.js';

/** @import { Shortcut } from '../input/keys.js' */
/** @import { Page } from '../page.js' */

/**
 * All but the first act only while the panel for editing is open. Those that move a bone also move a joint of the rig.
 * @param {Page} page
 * @returns {Shortcut[]}
 */
export function editingShortcuts(page) {
  const { studio } = page;
  const isEditing = () => page.layout.drawer === 'edit';
  /** @type {(act: (shift: boolean) => unknown) => (shift: boolean) => unknown} */
  const editing = (act) => (shift) => isEditing() && act(shift);
  const nudge = (/** @type {[number, number, number]} */ ...steps) => (/** @type {boolean} */ shift) => (
    studio.state.joints ? studio.rigger.nudge(steps) : isEditing() && studio.editor.nudge(steps, shift));
  const { copy, copyAcross, earlier, later, mirror, mute, remove, step } = keyActions(studio);
  return [
    { shown: ['E'], meaning: t('Edit the pose'), keys: { e: () => page.arrange({ drawer: isEditing() ? '' : 'edit' }) } },
    {
      shown: ['I', 'J', 'K', 'L', 'U', 'O'],
      meaning: t('Move the selected bone, or turn it with Shift'),
      keys: { i: nudge(0, 1, 0), j: nudge(-1, 0, 0), k: nudge(0, -1, 0), l: nudge(1, 0, 0), u: nudge(0, 0, -1), o: nudge(0, 0, 1) },
    },
    { shown: ['P', 'N'], meaning: t('Go to the previous or next key'), keys: { p: editing(() => step(-1)), n: editing(() => step(1)) } },
    { shown: ['G', 'H'], meaning: t('Move the key a frame earlier or later'), keys: { g: editing(earlier), h: editing(later) } },
    { shown: ['C'], meaning: t('Copy the key to this frame, or to the other side with Shift'), keys: { c: editing((shift) => (shift ? copyAcross : copy)()) } },
    { shown: ['X'], meaning: t('Mirror the key'), keys: { x: editing(mirror) } },
    { shown: ['M'], meaning: t('Mute the key'), keys: { m: editing(mute) } },
    { shown: ['Delete'], meaning: t('Delete the key'), keys: { delete: editing(remove), backspace: editing(remove) } },
  ];
}
