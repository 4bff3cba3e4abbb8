// Which strips of an impostor's cells have pages. A strip keeps its pages until another needs them.

/** That is about 66 MB. */
export const MOST_PAGES = 112;

/** Drawing a page costs about as much as drawing a hundred far meshes once. So many users soon earn that back. */
export const LEAST_USERS_A_PAGE = 8;

/** A strip that has its pages counts so many times, lest two of equal demand take turns. */
const INCUMBENCY = 2;

/** No further strip is begun in a frame that has drawn so many pages, so that a turn of the camera causes no long pause. */
const MOST_NEW_PAGES = 16;

export const NONE = -1;

export class Pages {
  /** @type {number[]} The strip on each page, or NONE. It is replaced when it grows. */
  owners = [];

  #pagesOf;
  #users;
  /** @type {number[]} The strips that have users. */
  #demanded = [];

  /**
   * @param {number} stripCount
   * @param {(strip: number) => number} pagesOf
   */
  constructor(stripCount, pagesOf) {
    this.#pagesOf = pagesOf;
    this.#users = new Uint32Array(stripCount);
    /** Of each strip, or NONE. */
    this.firstPages = new Int16Array(stripCount).fill(NONE);
  }

  /** @param {number} strip */
  demand(strip) {
    if (this.#users[strip]++ === 0) this.#demanded.push(strip);
  }

  /** Gives pages to the demanded strips that are worth them, and then forgets the demands. */
  assign() {
    if (this.#demanded.length === 0) return;
    const chosen = new Set();
    const byWorth = this.#demanded.map((strip) => ({ strip, worth: this.#worthOf(strip) })).sort((a, b) => b.worth - a.worth);
    let total = 0;
    for (const { strip, worth } of byWorth) {
      if (worth === 0 || total + this.#pagesOf(strip) > MOST_PAGES) continue;
      total += this.#pagesOf(strip);
      chosen.add(strip);
    }
    if (total > this.owners.length) this.#grow(total);
    let added = 0;
    for (const strip of chosen) {
      if (this.firstPages[strip] === NONE && added < MOST_NEW_PAGES) added += this.#place(strip, chosen);
    }
    for (const strip of this.#demanded.splice(0)) this.#users[strip] = 0;
  }

  /** @param {number} strip */
  #worthOf(strip) {
    const users = this.#users[strip];
    if (this.firstPages[strip] !== NONE) return INCUMBENCY * users / this.#pagesOf(strip);
    if (users < LEAST_USERS_A_PAGE) return 0; // without measuring its clip
    return users >= LEAST_USERS_A_PAGE * this.#pagesOf(strip) ? users / this.#pagesOf(strip) : 0;
  }

  /** @param {number} least WebGL cannot enlarge a texture, so every strip is drawn again. */
  #grow(least) {
    const count = Math.min(Math.max(Math.ceil(1.25 * least), 2 * this.owners.length), MOST_PAGES);
    this.owners = Array.from({ length: count }, (_, page) => this.owners[page] ?? NONE);
  }

  /**
   * The first of so many pages in a row whose owners pass the test, or NONE.
   * @param {number} count
   * @param {(owner: number) => boolean} isOpen
   */
  #findRoom(count, isOpen) {
    for (let page = 0, run = 0; page < this.owners.length; page++) {
      run = isOpen(this.owners[page]) ? run + 1 : 0;
      if (run === count) return page + 1 - count;
    }
    return NONE;
  }

  /**
   * Gives the number of pages that the strip got.
   * @param {number} strip
   * @param {Set<number>} kept
   */
  #place(strip, kept) {
    const count = this.#pagesOf(strip);
    let first = this.#findRoom(count, (owner) => owner === NONE);
    if (first === NONE) first = this.#findRoom(count, (owner) => !kept.has(owner));
    if (first === NONE) return 0;
    for (const owner of new Set(this.owners.slice(first, first + count))) {
      if (owner === NONE) continue;
      this.owners.fill(NONE, this.firstPages[owner], this.firstPages[owner] + this.#pagesOf(owner));
      this.firstPages[owner] = NONE;
    }
    this.owners.fill(strip, first, first + count);
    this.firstPages[strip] = first;
    return count;
  }
}
