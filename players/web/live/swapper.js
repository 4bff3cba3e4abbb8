// Swaps members of a crowd for live characters, and back.
import * as THREE from 'three';

/** @import { Crowd } from '../crowd.js' */
/** @import { Cast } from './cast.js' */
/** @import { Character } from './character.js' */

/**
 * @typedef {object} Swap
 * @property {number} instance
 * @property {Character} character
 * @property {number} rate presence that the character gains in a second; negative on its way back
 * @property {boolean} isNew the cast may not have posed it yet
 */

/** Long enough for live hair to settle unseen. */
const DEFAULT_FADE = 0.3;

/** A presence that looks whole, and leaves travel and events to the character. */
const NEARLY_WHOLE = 1 - 1e-6;

const place = new THREE.Matrix4();
const part = new THREE.Matrix4();

/**
 * Both show the same clip in the same place and colours, while one takes over the other's pixels.
 * That hides what still differs: hair, feet on the ground, and the level of detail.
 */
export class Swapper {
  #crowd;
  #cast;
  /** @type {Swap[]} */
  #swaps = [];

  /**
   * @param {Crowd} crowd
   * @param {Cast} cast of the same avatar, with the crowd's clips under the same names
   */
  constructor(crowd, cast) {
    this.#crowd = crowd;
    this.#cast = cast;
  }

  /** @param {number} instance */
  #find(instance) {
    return this.#swaps.find((swap) => swap.instance === instance);
  }

  /** @param {number} instance Gives the character that has taken its place, unless that is being given back. */
  characterOf(instance) {
    const swap = this.#find(instance);
    return swap && swap.rate > 0 ? swap.character : undefined;
  }

  /** Whether the cast has room for another. A character that is being given back keeps its place until it has faded. */
  get hasRoom() {
    return this.#cast.characters.length < this.#cast.capacity;
  }

  /**
   * Puts a live character in an instance's place. Call it before or after a frame's updates, and not between them.
   * @param {number} instance
   * @param {{ fade?: number }} [options] seconds
   */
  take(instance, { fade = DEFAULT_FADE } = {}) {
    let swap = this.#find(instance);
    if (!swap) {
      const character = this.#cast.spawn();
      try {
        this.#imitate(character, instance);
      } catch (error) {
        character.dispose();
        throw error;
      }
      swap = { instance, character, rate: 0, isNew: true };
      this.#swaps.push(swap);
      this.#crowd.setPresenceAt(instance, NEARLY_WHOLE);
    }
    swap.rate = fade > 0 ? 1 / fade : Infinity;
    return swap.character;
  }

  /**
   * @param {Character} character
   * @param {number} instance
   */
  #imitate(character, instance) {
    const crowd = this.#crowd;
    const { clip, phase, speed } = crowd.getPlayback(instance);
    const { expressions, colors } = crowd.getAppearance(instance);
    character.play(clip, { phase, speed, fade: 0 });
    for (const [name, weight] of Object.entries(expressions)) character.setExpression(name, weight);
    for (const { material, color, bleach } of colors) character.setMaterialColor(material, color, bleach);
    crowd.getColorAt(instance, character.tint);
    crowd.getMatrixAt(instance, place).multiply(crowd.getRootMatrixAt(instance, part));
    this.#carry(place, crowd, this.#cast).decompose(character.position, character.quaternion, character.scale);
    character.teleport();
    character.presence = 0;
  }

  /**
   * @param {THREE.Matrix4} matrix
   * @param {THREE.Object3D} from the space that it is in
   * @param {THREE.Object3D} to
   */
  #carry(matrix, from, to) {
    from.updateWorldMatrix(true, false);
    to.updateWorldMatrix(true, false);
    return matrix.premultiply(from.matrixWorld).premultiply(part.copy(to.matrixWorld).invert());
  }

  /**
   * Shows the instance again where its character now is, and then disposes of the character.
   * @param {number} instance
   * @param {object} [options]
   * @param {string} [options.clip] By default it is what the character plays, if the bake has that, and otherwise
   *   the instance's last clip. A character that plays anything else cross-fades to it.
   * @param {number} [options.speed] by default the instance's last
   * @param {number} [options.fade] seconds
   */
  giveBack(instance, { clip, speed, fade = DEFAULT_FADE } = {}) {
    const swap = this.#find(instance);
    if (!swap || swap.rate < 0) return;
    const crowd = this.#crowd;
    const { character } = swap;
    const last = crowd.getPlayback(instance);
    const state = character.getState();
    const { name, frameCount, frameRate, loops } = crowd.bake.findClip(
      clip ?? (crowd.bake.manifest.clips.some((each) => each.name === state) ? state : last.clip));
    const progress = character.getProgress();
    const share = loops ? progress - Math.floor(progress) : name === state ? Math.min(progress, 1) : 0;
    const phase = swap.isNew && name === last.clip ? last.phase : share * (frameCount - 1) / frameRate;
    const playback = { phase, speed: speed ?? last.speed };
    // A fade from a clip to itself would give its events twice.
    if (name !== state || speed !== undefined) character.play(name, { ...playback, fade: name === state ? 0 : fade });
    crowd.play(instance, name, { ...playback, repeat: name === last.clip ? last.repeat : undefined });
    swap.rate = fade > 0 ? -1 / fade : -Infinity;
  }

  /**
   * Call it before each frame, after the `update` of the cast and that of the crowd.
   * @param {number} seconds since the last call
   */
  update(seconds) {
    const crowd = this.#crowd;
    for (let i = this.#swaps.length - 1; i >= 0; i--) {
      const swap = this.#swaps[i];
      const { instance, character, rate } = swap;
      const change = Number.isFinite(rate) ? rate * seconds : rate;
      // One that the game has disposed of comes back at once.
      character.presence = character.parent ? THREE.MathUtils.clamp(character.presence + change, 0, 1) : 0;
      swap.isNew = false;
      crowd.setPresenceAt(instance, 1 - character.presence);
      character.updateMatrix();
      this.#carry(place.copy(character.matrix), this.#cast, crowd).multiply(crowd.getRootMatrixAt(instance, part).invert());
      crowd.setMatrixAt(instance, place);
      if (character.presence > 0 || (rate > 0 && character.parent)) continue;
      character.dispose();
      this.#swaps.splice(i, 1);
    }
  }
}
