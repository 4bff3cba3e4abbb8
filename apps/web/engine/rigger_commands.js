// The commands of rigger.d.ts.
/** @import { Rigger } from './rigger.js' */
/** @import { Session } from './session.js' */

/**
 * @param {Session} session
 * @returns {Rigger}
 */
export function riggerCommands(session) {
  /** @type {(command: string, given: object) => any} */
  const ask = (command, given) => session.run('rig', command, given);
  /** @type {(command: string, given: object) => boolean} */
  const edit = (command, given) => session.edit('rig', command, given);
  return {
    set: (changes) => ask('set', changes),
    pick: (at, reach) => ask('pick', { ...at, reach }),
    brushSize: (at) => ask('brushSize', at),
    pickBone: (at) => ask('pickBone', at),
    press: (at, reach) => ask('press', { ...at, reach }),
    move: (at) => ask('move', at),
    lift: (keep) => edit('lift', { keep }),
    nudge: ([x, y, z]) => edit('nudge', { x, y, z }),
    clear: (tool) => edit('clear', { tool }),
  };
}
