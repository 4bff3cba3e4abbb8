// Ties the model to the page's state, the workers, the picture and the browser's storage.
import { StudioError } from './error.js';
import { FileTable } from './files.js';
import { Instance } from './instance.js';
import { Keeper } from './keeper.js';
import { Picture } from './picture.js';
import { inbox, outbox, scratch, sessionRecipe } from './places.js';
import { Workers } from './workers.js';
/** @import { Listener } from './instance.js' */
/** @import { Kept } from './shelf.js' */
/** @import { Download, ErrorCode, Message, State, StudioSetup, Tables, ViewSettings } from './studio.js' */
/** @import { Outcome } from './worker.js' */

/** @typedef {{ error: StudioError | null, download?: Download | null }} Ending */

/** The bits of mari_studio_change. */
const changed = { files: 1, recipe: 2, preview: 4, view: 8, work: 16, message: 32, editor: 64 };

/** Which changes each member of the state follows. */
const followed = {
  files: changed.files,
  settings: changed.recipe,
  preview: changed.preview,
  view: changed.view,
  clock: changed.view,
  tasks: changed.work,
  notes: changed.work,
  message: changed.message,
  editor: changed.editor | changed.files | changed.recipe | changed.preview,
  handles: changed.editor | changed.recipe | changed.view,
  rigger: changed.editor | changed.files | changed.recipe,
  joints: changed.editor | changed.recipe | changed.view,
};

/** Not the mode, nor the size of a crowd: a reload is the way out of one that is too heavy. */
const keptViewSettings = /** @type {const} */ (['bones', 'colliders', 'contacts', 'repeats']);

export class Session {
  state = /** @type {State} */ ({ figures: null, graphics: 'ready', kept: 'pending', idle: false });
  table = new FileTable();
  /** @type {Instance} */
  #instance = /** @type {never} */ (null);
  /** @type {Workers} */
  #workers = /** @type {never} */ (null);
  /** @type {Picture} */
  #picture = /** @type {never} */ (null);
  /** @type {Keeper} */
  #keeper = /** @type {never} */ (null);
  #isAlive = false;

  /** @type {Set<(changed: Set<keyof State>) => void>} */
  #listeners = new Set();
  /** @type {Map<number, (ending: Ending) => void>} by ticket */
  #waiting = new Map();
  /** @type {Download | null} of the task that is being finished */
  #download = null;
  #changes = ~0;
  /** @type {Map<string, string>} each member of the state, as JSON */
  #texts = new Map();
  #errands = 0;
  /** Kept work that did not open stays on the shelf until the user makes something new. */
  #mayKeep = false;

  /**
   * @param {StudioSetup} setup
   * @returns {Promise<Tables>}
   */
  async start({ canvas, wasm, workerSource, paused, database = 'marionette-studio' }) {
    this.#keeper = new Keeper(database, {
      work: () => this.#work(),
      update: (kept) => this.#update({ kept }),
      fail: (message) => this.tell('storage', 'storage', message),
    });
    const [module, kept] = await Promise.all([WebAssembly.compile(wasm), this.#keeper.restore()]);
    const files = [...(kept?.files ?? [])];
    await Promise.all(files.map(([path, { blob, key }]) => this.table.add(path, blob, key)));
    const instance = await Instance.create(module, this.table, this.#listener(), canvas);
    this.#instance = instance;
    this.#workers = new Workers(instance, module, workerSource, {
      filesFor: (task) => this.table.forWorker(instance.ask('givenFolder', task)),
      finish: (task, outcome) => this.#finish(task, outcome),
    });
    this.#picture = new Picture(instance, canvas, {
      state: () => this.state,
      flush: () => this.#flush(),
      update: (members) => this.#update(members),
    });
    const tables = instance.ask('begin', scratch, inbox, outbox);
    instance.ask('setView', { ...kept?.view, playing: !paused });
    this.#isAlive = true;
    this.errand(async () => {
      const { error } = await this.request('restore', kept && sessionRecipe, kept?.clip);
      this.#mayKeep ||= !error;
    });
    this.#picture.open(); // while a worker opens the files
    this.#flush();
    return tables;
  }

  destroy() {
    if (!this.#isAlive) return;
    this.#isAlive = false;
    this.#workers.destroy();
    this.#picture.destroy();
    const error = new StudioError('cancelled', 'The studio was closed.');
    for (const resolve of this.#waiting.values()) resolve({ error });
  }

  /** @returns {Listener} */
  #listener() {
    return {
      changed: (changes) => {
        if (!this.#changes) queueMicrotask(() => this.#flush());
        this.#changes |= changes;
      },
      ended: (ticket, code, message) => {
        const error = code ? new StudioError(/** @type {ErrorCode} */ (code), message) : null;
        const download = this.#download;
        queueMicrotask(() => {
          this.#flush();
          this.#waiting.get(ticket)?.({ error, download });
          this.#waiting.delete(ticket);
        });
      },
    };
  }

  /**
   * @param {number} task
   * @param {Outcome} outcome
   */
  async #finish(task, { outcome, made, download }) {
    await Promise.all([...made].map(([path, blob]) => this.table.add(path, blob)));
    this.#download = download;
    this.#instance.unpack(outcome, () => this.#instance.exports._engine_finish_task(task));
    this.#download = null;
  }

  // ---- Commands ----

  /**
   * Runs a command of commands.c. The state shows its effect when this returns.
   * @param {string} command
   * @param {unknown[]} values
   */
  run(command, ...values) {
    const answer = this.#instance.ask(command, ...values);
    this.#flush();
    return answer;
  }

  /**
   * @param {string} command
   * @param {unknown[]} values
   * @returns {boolean}
   */
  edit(command, ...values) {
    const done = this.#instance.ask(command, ...values);
    this.#mayKeep ||= done;
    this.#flush();
    return done;
  }

  /**
   * Runs a command that starts work, and resolves when that has ended.
   * @param {string} command
   * @param {unknown[]} values
   * @returns {Promise<Ending>}
   */
  request(command, ...values) {
    return new Promise((resolve) => {
      this.#waiting.set(this.#instance.ask(command, ...values), resolve);
      this.#flush();
    });
  }

  /**
   * @param {string} command
   * @param {unknown[]} values
   */
  async download(command, ...values) {
    const { error, download } = await this.request(command, ...values);
    if (error || !download) throw error ?? new StudioError('io', 'Nothing was written.');
    return download;
  }

  /**
   * The studio is not idle until `step` ends.
   * @template T
   * @param {() => Promise<T>} step
   */
  async errand(step) {
    this.#errands++;
    try {
      const result = step();
      this.#update({});
      return await result;
    } finally {
      this.#errands--;
      this.#update({});
    }
  }

  /**
   * @param {Message['topic']} topic
   * @param {ErrorCode | ''} code
   * @param {string | null} text
   */
  tell(topic, code, text) {
    this.run('tell', topic, code, text);
  }

  /** @param {Partial<ViewSettings>} changes */
  setView(changes) {
    this.run('setView', changes);
    if (keptViewSettings.some((name) => name in changes)) this.keep();
  }

  // ---- Keeping the work ----

  keep({ byUser = false } = {}) {
    this.#mayKeep ||= byUser;
    if (this.#mayKeep) this.#update(this.#keeper.keep());
  }

  async forget() {
    this.#mayKeep = false;
    const earlier = [...this.table.files.keys()].filter((path) => path.startsWith(`${inbox}/`));
    this.#update(this.#keeper.forget());
    const { error } = await this.request('startAfresh');
    if (!error) earlier.forEach((path) => this.table.files.delete(path));
    this.#mayKeep = !error;
  }

  /**
   * Null while the recipe's files are being opened.
   * @returns {Kept | null}
   */
  #work() {
    const paths = this.#instance.ask('saveSession', sessionRecipe);
    const { view, settings } = this.state;
    if (!paths || !settings) return null;
    return {
      files: this.table.only([...paths, sessionRecipe]),
      view: Object.fromEntries(keptViewSettings.map((name) => [name, view[name]])),
      clip: settings.selected,
    };
  }

  // ---- The state ----

  /** @param {(changed: Set<keyof State>) => void} listener */
  watch(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Brings the state, the workers, the picture and the shelf up to date with the model. */
  #flush() {
    if (!this.#isAlive || !this.#changes) return;
    if (this.#changes & changed.work) this.#workers.update();
    const changes = this.#changes;
    this.#changes = 0;
    /** @type {Record<string, unknown>} */
    const members = {};
    for (const [name, causes] of Object.entries(followed)) {
      if (!(changes & causes)) continue;
      const text = this.#instance.askForText('state', name);
      // New files are news even when they are described alike, as a file that is opened again is.
      if (text !== this.#texts.get(name) || name === 'files') members[name] = JSON.parse(text);
      this.#texts.set(name, text);
    }
    if (changes & changed.view) this.#picture.redraw();
    const mustKeep = changes & changed.recipe && this.#mayKeep;
    this.#update(mustKeep ? { ...members, ...this.#keeper.keep() } : members);
  }

  /** @param {Partial<State>} members */
  #update(members) {
    const state = { ...this.state, ...members };
    const rests = !this.#errands && state.tasks?.length === 0 && state.kept !== 'pending';
    state.idle = rests && this.#picture.isSettled;
    const names = /** @type {(keyof State)[]} */ (Object.keys(state));
    const different = new Set(names.filter((name) => state[name] !== this.state[name]));
    this.state = state;
    for (const listener of different.size ? [...this.#listeners] : []) {
      try {
        listener(different);
      } catch (thrown) {
        reportError(thrown); // and the others are still told
      }
    }
  }
}
