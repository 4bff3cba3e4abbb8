// Keeping the work in IndexedDB, so that a reload brings it back. Each write is one transaction
// that leaves all of the work, so neither a closed tab nor a second one can leave half of it.

/**
 * @typedef {object} KeptFile
 * @property {string} key the same for as long as the content is, and in no other tab
 * @property {Blob} blob
 */

/**
 * @typedef {object} Kept
 * @property {Map<string, KeptFile>} files by path; the recipe is among them
 * @property {Record<string, unknown>} view
 * @property {number} clip the selected one
 */

/** @typedef {Omit<Kept, 'files'> & { keys: Map<string, string> }} Index */

const storeName = 'work';
const indexKey = 'index';

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export class Shelf {
  #name;

  /** @param {string} name of the database */
  constructor(name) {
    this.#name = name;
  }

  /**
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(store: IDBObjectStore) => Promise<T>} use
   */
  async #transact(mode, use) {
    const opening = indexedDB.open(this.#name, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(storeName);
    const database = await resultOf(opening);
    try {
      const transaction = database.transaction(storeName, mode);
      const ended = new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      const used = use(transaction.objectStore(storeName)).catch((thrown) => {
        if (!transaction.error) transaction.abort();
        throw thrown;
      });
      return (await Promise.all([used, ended]))[0];
    } finally {
      database.close();
    }
  }

  /** @returns {Promise<Kept | null>} */
  read() {
    return this.#transact('readonly', async (store) => {
      /** @type {Index | undefined} */
      const index = await resultOf(store.get(indexKey));
      if (!index) return null;
      const files = new Map();
      for (const [path, key] of index.keys) {
        const blob = await resultOf(store.get(key));
        if (blob) files.set(path, { key, blob });
      }
      return { files, view: index.view, clip: index.clip };
    });
  }

  /**
   * Only the files that are not there yet are stored. Null empties the shelf.
   * @param {Kept | null} work
   */
  write(work) {
    return this.#transact('readwrite', async (store) => {
      const unwanted = new Set(await resultOf(store.getAllKeys()));
      /** @type {Index['keys']} */
      const keys = new Map();
      for (const [path, { key, blob }] of work?.files ?? []) {
        keys.set(path, key);
        if (!unwanted.delete(key)) store.put(blob, key);
      }
      for (const key of unwanted) store.delete(key);
      if (work) store.put({ keys, view: work.view, clip: work.clip }, indexKey);
    });
  }
}
