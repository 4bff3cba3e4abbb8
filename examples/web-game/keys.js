// The keyboard, and a button for each key so that a finger can play too.

/** @typedef {{ code: string, label: string }} Control */

/** @type {Record<string, string>} */
const ALIASES = { ArrowUp: 'KeyW', ArrowLeft: 'KeyA', ArrowDown: 'KeyS', ArrowRight: 'KeyD', ShiftRight: 'ShiftLeft' };

export class Keys {
  #held = new Set();
  #pressed = new Set();
  #listening = new AbortController();

  /**
   * @param {HTMLElement} bar
   * @param {Control[]} controls
   * @param {Record<string, string>} labels
   */
  constructor(bar, controls, labels) {
    const { signal } = this.#listening;
    const press = (/** @type {string} */ code) => {
      if (!this.#held.has(code)) this.#pressed.add(code);
      this.#held.add(code);
    };
    addEventListener('keydown', (event) => {
      const code = ALIASES[event.code] ?? event.code;
      const isOnButton = code === 'Space' && event.target instanceof HTMLButtonElement;
      if (event.ctrlKey || event.metaKey || isOnButton || !controls.some((control) => control.code === code)) return;
      event.preventDefault();
      press(code);
    }, { signal });
    addEventListener('keyup', ({ code }) => this.#held.delete(ALIASES[code] ?? code), { signal });
    addEventListener('blur', () => this.#held.clear(), { signal });

    bar.replaceChildren(...controls.map(({ code, label }) => {
      const button = Object.assign(document.createElement('button'), { type: 'button', tabIndex: -1 });
      button.append(Object.assign(document.createElement('kbd'), { textContent: code.replace(/Key|Digit|Left/, '') }), labels[label] ?? label);
      button.onpointerdown = (event) => {
        event.preventDefault();
        press(code);
      };
      button.onpointerup = button.onpointerleave = () => this.#held.delete(code);
      return button;
    }));
  }

  /** @param {string} code */
  held(code) { return this.#held.has(code); }

  /** @param {string} code Tells whether it went down since the last frame. */
  pressed(code) { return this.#pressed.has(code); }

  /** @param {string} more @param {string} less */
  axis(more, less) { return +this.held(more) - +this.held(less); }

  endFrame() {
    if (this.#pressed.size) this.#pressed.clear();
  }

  dispose() { this.#listening.abort(); }
}
