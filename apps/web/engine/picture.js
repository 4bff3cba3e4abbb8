// Playing and drawing: the renderer draws straight to the page's canvas, when there is cause.
/** @import { Instance } from './instance.js' */
/** @import { Figures, State } from './studio.js' */

/**
 * @typedef {object} Owner
 * @property {() => State} state
 * @property {() => void} flush tells the page of the model's changes now
 * @property {(changes: Partial<State>) => void} update
 */

const figuresMilliseconds = 400;

/** After the page was hidden, playback goes on from where it was. */
const longestStepSeconds = 1;

/** More pixels than this to one of the screen's units cost much, and do not show. */
const finestScale = 2;

const lostMessage =
  'The browser has reset its graphics. Your work is kept, and exports still work; ' +
  'reload the page if the picture does not come back.';

export class Picture {
  #instance;
  #canvas;
  #owner;
  #listening = new AbortController();
  #resizing = new ResizeObserver(() => this.redraw());
  #request = 0;
  /** @type {'draft' | 'fine' | null} what must be drawn next */
  #wanted = null;
  #lastTime = 0;
  #counted = { since: 0, frames: 0 };
  #isOpen = false;

  /**
   * @param {Instance} instance
   * @param {HTMLCanvasElement} canvas
   * @param {Owner} owner
   */
  constructor(instance, canvas, owner) {
    this.#instance = instance;
    this.#canvas = canvas;
    this.#owner = owner;
    const { signal } = this.#listening;
    canvas.addEventListener('webglcontextlost', (event) => this.#lose(event), { signal });
    canvas.addEventListener('webglcontextrestored', () => this.open(), { signal });
    this.#resizing.observe(canvas);
  }

  /** A playing picture is up to date once it has shown the last change. */
  get isSettled() {
    return !this.#wanted || !this.#isOpen || document.hidden;
  }

  open() {
    this.#isOpen = Boolean(this.#instance.exports._engine_open_picture());
    this.#owner.update({ graphics: this.#isOpen ? 'ready' : 'missing' });
    this.redraw();
  }

  redraw() {
    this.#wanted = 'draft';
    this.#request ||= requestAnimationFrame((time) => this.#frame(time));
  }

  destroy() {
    cancelAnimationFrame(this.#request);
    this.#listening.abort();
    this.#resizing.disconnect();
    this.#instance.exports._engine_close_picture();
  }

  /** @param {Event} event */
  #lose(event) {
    event.preventDefault(); // which asks for it to be given back
    this.#isOpen = false;
    this.#instance.exports._engine_close_picture();
    this.#instance.ask('tell', 'graphics', 'graphics', lostMessage);
    this.#owner.update({ graphics: 'lost', figures: null });
  }

  /** @param {number} time in milliseconds */
  #frame(time) {
    const { view, preview } = this.#owner.state();
    if (view.playing && this.#lastTime) {
      const seconds = Math.min((time - this.#lastTime) / 1000, longestStepSeconds);
      this.#instance.exports._engine_advance(seconds);
      this.#owner.flush();
    }
    const moves = this.#owner.state().view.playing && preview !== null && preview.frameCount !== 1;
    this.#lastTime = moves ? time : 0;

    // Each change is drawn as a draft first, and finely once nothing moves.
    const draft = moves || this.#wanted === 'draft';
    if (this.#isOpen && preview) this.#draw(draft);
    this.#wanted = draft && !moves ? 'fine' : null;
    this.#request = draft ? requestAnimationFrame((next) => this.#frame(next)) : 0;
    this.#owner.update(this.#count(time, moves));
  }

  /** @param {boolean} draft */
  #draw(draft) {
    const canvas = this.#canvas;
    const scale = Math.min(devicePixelRatio, finestScale);
    const { panes } = this.#owner.state().view;
    const width = Math.floor((canvas.clientWidth * scale) / panes) * panes;
    const height = Math.round(canvas.clientHeight * scale);
    if (!width || !height) return;
    if (canvas.width !== width) canvas.width = width;
    if (canvas.height !== height) canvas.height = height;
    this.#instance.exports._engine_draw(width, height, scale, Number(draft));
  }

  /**
   * The time of a frame is that between two of them, since WebGL draws after its calls return.
   * @param {number} time
   * @param {boolean} moves
   * @returns {{ figures?: Figures | null }}
   */
  #count(time, moves) {
    const isCrowd = this.#isOpen && this.#owner.state().preview?.kind === 'crowd';
    const { since, frames } = this.#counted;
    const counts = isCrowd && moves;
    if (counts && since && time - since < figuresMilliseconds) {
      this.#counted.frames++;
      return {};
    }
    this.#counted = { since: counts ? time : 0, frames: 1 };
    if (!isCrowd) return { figures: null };
    const earlier = this.#owner.state().figures?.frameMilliseconds ?? 0;
    const frameMilliseconds = counts && since ? (time - since) / frames : earlier;
    return { figures: { ...this.#instance.ask('figures'), frameMilliseconds } };
  }
}
