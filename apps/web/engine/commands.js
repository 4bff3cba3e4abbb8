// The commands of studio.d.ts.
import { editorCommands } from './editor_commands.js';
import { riggerCommands } from './rigger_commands.js';
import { reasonOf } from './error.js';
import { plainPath } from './places.js';
import { Session } from './session.js';
/** @import { GivenFile, Studio, StudioSetup } from './studio.js' */

/** @param {Record<string, string>} options */
function inTurn(options) {
  return Object.entries(options).flatMap(([name, value]) => [name, String(value)]);
}

/**
 * @param {Session} session
 * @param {GivenFile[]} files
 * @param {string} role
 */
async function open(session, files, role) {
  if (!files.length) return false;
  const folder = session.table.newFolder();
  const { error } = await session.request('open', session.table.borrow(folder, files), role);
  session.table.giveBack(folder, !error);
  if (!error) session.keep({ byUser: true });
  return !error;
}

/**
 * Copies files into one folder. Resolves to their paths, or to none when one cannot be read.
 * @param {Session} session
 * @param {File[]} files
 */
async function keep(session, files) {
  const folder = session.table.newFolder();
  const paths = files.map(({ name }) => `${folder}/${plainPath(name)}`);
  for (const [i, path] of paths.entries()) {
    try {
      await session.table.add(path, new Blob([await files[i].arrayBuffer()]));
    } catch (thrown) {
      session.tell('edit', 'io', `${path}: the browser cannot read it (${reasonOf(thrown)})`);
      return [];
    }
  }
  return paths;
}

/**
 * @param {Session} session
 * @param {string} name
 * @param {File} file
 */
async function setFile(session, name, file) {
  const [path] = await keep(session, [file]);
  return Boolean(path) && session.edit('set', name, path);
}

/**
 * @param {Session} session
 * @returns {Studio['composer']}
 */
function composer(session) {
  const asText = (/** @type {unknown} */ value) => (typeof value === 'string' ? value : JSON.stringify(value));
  return {
    change: (...changes) => session.edit('compose', changes.map((change) => ({ ...change, values: change.values?.map(asText) }))),
    keep: (files) => session.errand(() => keep(session, files)),
    async openMoveSet() {
      const { error } = await session.request('openMoveSet');
      if (!error) session.keep({ byUser: true });
      return !error;
    },
    sound: (path) => session.table.files.get(path)?.blob,
  };
}

/**
 * @param {StudioSetup} setup
 * @returns {Promise<Studio>}
 */
export async function createStudio(setup) {
  const session = new Session();
  const tables = await session.start(setup);
  return {
    tables,
    get state() {
      return session.state;
    },
    watch: (listener) => session.watch(listener),
    whenIdle: () =>
      new Promise((resolve) => {
        const look = () => session.state.idle && (resolve(), stop());
        const stop = session.watch(look);
        look();
      }),

    open: (files, role = 'any') => session.errand(() => open(session, files, role)),
    removeClip: (clip) => session.edit('removeClip', clip),
    retry: () => session.run('retry'),
    forget: () => session.errand(() => session.forget()),

    selectClip: (clip) => session.run('selectClip', clip),
    chooseClip: (clip, chosen) => session.edit('chooseClip', clip, chosen),
    chooseAll: (all) => session.edit('chooseAll', all),
    setScope: (forOneClip) => session.run('setScope', forOneClip),

    set: (name, value) => session.edit('set', name, value === null ? null : String(value)),
    setFile: (name, file) => session.errand(() => setFile(session, name, file)),
    setExpression: (name, weight) => session.edit('setExpression', name, weight),
    mapBone: (bone, joint) => session.edit('mapBone', bone, joint),
    resetBoneMap: () => session.run('resetBoneMap'),
    editor: editorCommands(session),
    rigger: riggerCommands(session),
    composer: composer(session),
    undo: () => session.run('undo', false),
    redo: () => session.run('undo', true),

    setView: (changes) => session.setView(changes),
    seek: (seconds) => session.run('seek', Math.min(seconds, Number.MAX_SAFE_INTEGER)),
    step: (frames) => session.run('step', Math.round(frames)),
    goToWorst: (fault) => session.run('goToWorst', fault),
    turn: (across, down) => session.run('turn', across, down),
    pan: (across, down) => session.run('pan', across, down),
    zoom: (steps) => session.run('zoom', steps),
    resetCamera: () => session.run('resetCamera'),

    export: (extension, options = {}) =>
      session.download('export', extension ? `-animated${extension}` : '-crowd', inTurn(options), !extension),
    picture: (extension, options = {}) => session.download('picture', extension, inTurn(options)),
    saveRecipe: (withFiles = false) => session.download('saveRecipe', '.recipe.json', withFiles),

    cancel: (work) => session.run('cancel', work),
    dismissMessage: () => session.tell('edit', '', null),
    destroy: () => session.destroy(),
  };
}
