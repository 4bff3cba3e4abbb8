// What every panel is given: the studio, and the little that the page itself remembers.

/** @import { State, Studio } from './engine/studio.js' */

/**
 * How the page is arranged. The work itself is the studio's to keep.
 * @typedef {object} Layout
 * @property {string} language a code, or '' for the browser's
 * @property {'' | 'compose' | 'edit' | 'rig' | 'settings' | 'export'} drawer the panel beside the picture
 * @property {string} tab the page of settings
 * @property {string} destination
 * @property {string} extension the destination's format, or '' for its usual one
 * @property {string} pictureKind
 * @property {Record<string, string>} pictureOptions
 */

/** @typedef {keyof State | 'layout'} Subject */

/** @type {Layout} */
const FIRST_LAYOUT = { language: '', drawer: '', tab: '', destination: '', extension: '', pictureKind: 'still', pictureOptions: {} };
const STORAGE_KEY = 'marionette-studio-layout';

/**
 * A browser may refuse its storage, and the page then starts afresh each time.
 * @template Result
 * @param {(storage: Storage) => Result} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** @returns {Layout} */
export function keptLayout() {
  return { ...FIRST_LAYOUT, ...withStorage((storage) => JSON.parse(storage.getItem(STORAGE_KEY) ?? '{}')) };
}

export class Page {
  /** @type {{subjects: Subject[], update: (state: State) => void}[]} */
  #watchers = [];

  /** @param {Studio} studio */
  constructor(studio) {
    this.studio = studio;
    this.layout = keptLayout();
    studio.watch((changed) => this.#tell(changed));
  }

  /** @param {ReadonlySet<Subject>} changed */
  #tell(changed) {
    for (const { subjects, update } of this.#watchers) {
      if (subjects.some((subject) => changed.has(subject))) update(this.studio.state);
    }
  }

  /**
   * Calls `update` now, and whenever one of the subjects changes.
   * @param {Subject[]} subjects
   * @param {(state: State) => void} update
   */
  watch(subjects, update) {
    this.#watchers = [...this.#watchers, { subjects, update }];
    update(this.studio.state);
  }

  /** Ends every watch, before the panels are built anew. */
  unwatchAll() {
    this.#watchers = [];
  }

  /** @param {Partial<Layout>} changes */
  arrange(changes) {
    this.layout = { ...this.layout, ...changes };
    withStorage((storage) => storage.setItem(STORAGE_KEY, JSON.stringify(this.layout)));
    this.#tell(new Set(['layout']));
  }

  /** Empties all that the browser keeps for the studio. */
  async forget() {
    this.arrange(FIRST_LAYOUT);
    withStorage((storage) => storage.removeItem(STORAGE_KEY));
    await this.studio.forget();
  }
}
