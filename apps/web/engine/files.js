// The files that the page's instance knows: those that were given, and those that the studio made.
import { folderOfArchive, inbox, plainPath } from './places.js';
/** @import { KeptFile } from './shelf.js' */
/** @import { GivenFile } from './studio.js' */

/**
 * Workers read any file from its blob. The page cannot wait for one, so the files that the model
 * reads there, which are bone maps, also have their `bytes`.
 * @typedef {KeptFile & { borrowed?: boolean, bytes?: Uint8Array }} Entry
 */

const mostBytesAtHand = 1 << 17;

function newKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

export class FileTable {
  /** @type {Map<string, Entry>} */
  files = new Map();
  #lastFolder = 0;

  /** @param {string} path */
  read(path) {
    const bytes = this.files.get(path)?.bytes;
    if (!bytes) throw new Error('not at hand');
    return bytes;
  }

  /**
   * @param {string} path
   * @param {Uint8Array<ArrayBuffer>} bytes
   */
  write(path, bytes) {
    this.files.set(path, { key: newKey(), blob: new Blob([bytes]), bytes });
  }

  /**
   * Adds a file whose content cannot change.
   * @param {string} path
   * @param {Blob} blob
   */
  async add(path, blob, key = newKey()) {
    const [top, number] = path.split('/');
    if (top === inbox) this.#lastFolder = Math.max(this.#lastFolder, Number(number));
    // A blob that cannot be read is reported by the worker that needs it.
    const small = blob.size <= mostBytesAtHand && (await blob.arrayBuffer().catch(() => null));
    this.files.set(path, { key, blob, bytes: small ? new Uint8Array(small) : undefined });
  }

  newFolder() {
    return `${inbox}/${++this.#lastFolder}`;
  }

  /**
   * Notes files of the user's, none of which is read yet. Returns the paths to open.
   * @param {string} folder
   * @param {GivenFile[]} given
   */
  borrow(folder, given) {
    return given.map(({ path, file }) => {
      const whole = `${folder}/${plainPath(path) || 'file'}`;
      this.files.set(whole, { key: newKey(), blob: file, borrowed: true });
      return folderOfArchive(whole) ?? whole;
    });
  }

  /**
   * Lets go of a folder's files that were not read, or of all when it did not open.
   * @param {string} folder
   * @param {boolean} hasOpened
   */
  giveBack(folder, hasOpened) {
    for (const [path, { borrowed }] of this.files) {
      if (path.startsWith(`${folder}/`) && (borrowed || !hasOpened)) this.files.delete(path);
    }
  }

  /**
   * What a worker needs to know. Borrowed files matter only to the task that opens them.
   * @param {string | null} folder of those
   */
  forWorker(folder) {
    const wanted = [...this.files].filter(
      ([path, { borrowed }]) => !borrowed || (folder && path.startsWith(`${folder}/`)),
    );
    return new Map(wanted.map(([path, { blob, borrowed }]) => [path, { blob, borrowed }]));
  }

  /**
   * @param {string[]} paths
   * @returns {Map<string, Entry>}
   */
  only(paths) {
    const wanted = new Set(paths);
    return new Map([...this.files].filter(([path, file]) => wanted.has(path) && !file.borrowed));
  }
}
