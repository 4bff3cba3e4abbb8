// When the work is put on the shelf, and what is said when that fails.
import { reasonOf } from './error.js';
import { Shelf } from './shelf.js';
/** @import { Kept } from './shelf.js' */
/** @import { State } from './studio.js' */

/**
 * @typedef {object} Owner
 * @property {() => Kept | null} work as it is now, or null when a change will follow
 * @property {(kept: State['kept']) => void} update
 * @property {(message: string) => void} fail
 */

/** @param {unknown} thrown */
function explain(thrown) {
  const cause =
    thrown instanceof Error && thrown.name === 'QuotaExceededError'
      ? 'The browser has no room to keep your work'
      : `The browser refuses to keep your work (${reasonOf(thrown)})`;
  return `${cause}, so a reload would lose it. Save a recipe with its files before you leave.`;
}

export class Keeper {
  #shelf;
  #owner;
  /** Writes go one after another. */
  #queue = Promise.resolve();
  #waiting = 0;
  #willKeep = false;
  #hasFailed = false;

  /**
   * @param {string | null} database
   * @param {Owner} owner
   */
  constructor(database, owner) {
    this.#shelf = database === null ? null : new Shelf(database);
    this.#owner = owner;
  }

  /** A refusal is told at the first change, when there is something to lose. */
  async restore() {
    const work = await this.#shelf?.read().catch(() => undefined);
    this.#owner.update(work === undefined ? 'no' : 'yes');
    return work ?? null;
  }

  /** A change is written at once, and those that come meanwhile are written together. */
  keep() {
    if (this.#willKeep) return {};
    this.#willKeep = Boolean(this.#shelf);
    return this.#write(async (shelf) => {
      this.#willKeep = false;
      const work = this.#owner.work();
      if (work) await shelf.write(work);
    });
  }

  forget() {
    this.#willKeep = false;
    return this.#write((shelf) => shelf.write(null));
  }

  /**
   * Returns what changes in the state, as the two above do.
   * @param {(shelf: Shelf) => Promise<void>} write
   * @returns {Partial<State>}
   */
  #write(write) {
    const shelf = this.#shelf;
    if (!shelf) return {};
    this.#waiting++;
    this.#queue = this.#queue.then(async () => {
      try {
        await write(shelf);
        this.#hasFailed = false;
      } catch (thrown) {
        if (!this.#hasFailed) this.#owner.fail(explain(thrown));
        this.#hasFailed = true;
      }
      if (--this.#waiting === 0) this.#owner.update(this.#hasFailed ? 'no' : 'yes');
    });
    return { kept: 'pending' };
  }
}
