// The commands of editor.d.ts.
/** @import { Editor } from './editor.js' */
/** @import { Session } from './session.js' */

/**
 * @param {Session} session
 * @returns {Editor}
 */
export function editorCommands(session) {
  /** @type {(command: string, given: object) => any} */
  const ask = (command, given) => session.run('edit', command, given);
  /** @type {(command: string, given: object) => boolean} */
  const edit = (command, given) => session.edit('edit', command, given);
  return {
    show: (isOn, aspect) => ask('show', { isOn, aspect }),
    select: (selection) => ask('select', selection),
    pick: (at, reach) => ask('pick', { ...at, reach }),
    grab: (at, reach) => ask('grab', { ...at, reach }),
    drag: (at) => ask('drag', at),
    letGo: (keep) => edit('letGo', { keep }),
    nudge: ([x, y, z], turns) => edit('nudge', { x, y, z, turns }),
    add: (added) => edit('put', { edit: added }),
    addLook: (atCamera) => edit('look', { atCamera }),
    change: (key, changed, goesOn) => edit('put', { key, edit: changed, goesOn }),
    remove: (key) => edit('put', { key }),
    copy: (key, toOtherSide) => edit('copy', { key, toOtherSide }),
    mirror: (key) => edit('mirror', { key }),
  };
}
