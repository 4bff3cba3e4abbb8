// An instance's clips and clocks on the CPU, with their travel and events. docs/reference/bake-format.md has the formulas.

/** @import { Matrix4 } from 'three' */
/** @import { Clip, Manifest } from './manifest.js' */

const TRAVEL_TEXEL = 1;
const MOST_LAPS_OF_EVENTS = 1000; // in one step, or an absurd frame rate would hang the page

/** A turn about +Y, then a move. Its methods change it in place. */
export class Travel {
  x = 0;
  y = 0;
  z = 0;
  turn = 0;

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} z
   * @param {number} turn
   */
  set(x, y, z, turn) {
    this.x = x;
    this.y = y;
    this.z = z;
    this.turn = turn;
    return this;
  }

  /** @param {Travel} next Goes on from here by that. */
  append({ x, y, z, turn }) {
    const cos = Math.cos(this.turn);
    const sin = Math.sin(this.turn);
    return this.set(this.x + cos * x + sin * z, this.y + y, this.z + cos * z - sin * x, this.turn + turn);
  }

  invert() {
    const cos = Math.cos(this.turn);
    const sin = Math.sin(this.turn);
    return this.set(sin * this.z - cos * this.x, -this.y, -cos * this.z - sin * this.x, -this.turn);
  }

  /**
   * @param {Travel} other
   * @param {number} share
   */
  mix({ x, y, z, turn }, share) {
    const rest = 1 - share;
    return this.set(rest * this.x + share * x, rest * this.y + share * y, rest * this.z + share * z, rest * this.turn + share * turn);
  }

  /** @param {Matrix4} target */
  toMatrix(target) {
    return target.makeRotationY(this.turn).setPosition(this.x, this.y, this.z);
  }

  /**
   * Carries a matrix along its own axes.
   * @param {Float32Array} floats
   * @param {number} first of its three rows
   */
  moveRows(floats, first) {
    const cos = Math.cos(this.turn);
    const sin = Math.sin(this.turn);
    for (let at = first; at < first + 12; at += 4) {
      const x = floats[at];
      const z = floats[at + 2];
      floats[at + 3] += x * this.x + floats[at + 1] * this.y + z * this.z;
      floats[at] = cos * x - sin * z;
      floats[at + 2] = sin * x + cos * z;
    }
  }
}

const reached = new Travel();
const lap = new Travel();
const olderStep = new Travel();

/** One clip and its clock. At the crowd's `time` it has played for `start + speed * time` seconds. */
export class Track {
  start = 0;
  speed = 1;
  repeats = false;
  #frames;
  #recordSize;

  /**
   * @param {Float32Array} frames the records
   * @param {Manifest} manifest
   */
  constructor(frames, { clips, record }) {
    this.clip = clips[0];
    this.#frames = frames;
    this.#recordSize = 4 * record.size;
  }

  get duration() {
    return (this.clip.frameCount - 1) / this.clip.frameRate;
  }

  /**
   * @param {number} time
   * @param {number} speed
   */
  setSpeed(time, speed) {
    this.start += (this.speed - speed) * time;
    this.speed = speed;
  }

  /**
   * As the shader reads it.
   * @param {Float32Array} floats
   * @param {number} clipAt
   * @param {number} clockAt
   */
  write(floats, clipAt, clockAt) {
    const { firstFrame, frameCount, frameRate } = this.clip;
    floats.set([firstFrame, frameCount - 1, frameRate, +this.repeats], clipAt);
    floats.set([this.start, this.speed], clockAt);
  }

  /** @param {number} time */
  #lapAt(time) {
    return this.repeats && this.duration > 0 ? Math.floor((this.start + this.speed * time) / this.duration) : 0;
  }

  /** @param {number} time Gives the seconds into the clip. */
  phaseAt(time) {
    return Math.min(Math.max(this.start + this.speed * time - this.#lapAt(time) * this.duration, 0), this.duration) || 0;
  }

  /**
   * A texel of the records, between two frames.
   * @template {{ set(x: number, y: number, z: number, w: number): unknown }} Four
   * @param {Four} target
   * @param {number} texel
   * @param {number} phase
   */
  read(target, texel, phase) {
    const { firstFrame, frameCount, frameRate } = this.clip;
    const whole = Math.min(Math.floor(phase * frameRate), Math.max(frameCount - 2, 0));
    const blend = phase * frameRate - whole;
    const f = this.#frames;
    const a = (firstFrame + whole) * this.#recordSize + 4 * texel;
    const b = frameCount > 1 ? a + this.#recordSize : a;
    target.set(f[a] + (f[b] - f[a]) * blend, f[a + 1] + (f[b + 1] - f[a + 1]) * blend,
      f[a + 2] + (f[b + 2] - f[a + 2]) * blend, f[a + 3] + (f[b + 3] - f[a + 3]) * blend);
    return target;
  }

  /**
   * What the instance's matrix must add between two times, in its own axes.
   * @param {Travel} target
   * @param {number} from
   * @param {number} to
   */
  step(target, from, to) {
    if (this.clip.movesRoot) return target.set(0, 0, 0, 0);
    this.read(target, TRAVEL_TEXEL, this.phaseAt(from)).invert();
    const laps = this.#lapAt(to) - this.#lapAt(from);
    if (laps && Number.isFinite(laps)) {
      this.read(lap, TRAVEL_TEXEL, this.duration).append(this.read(reached, TRAVEL_TEXEL, 0).invert());
      if (laps < 0) lap.invert();
      for (let left = Math.abs(laps); left > 0; left = Math.floor(left / 2), lap.append(lap)) if (left % 2) target.append(lap);
    }
    return target.append(this.read(reached, TRAVEL_TEXEL, this.phaseAt(to)));
  }

  /**
   * In the order met, either way. One at `from` counts, and one at `to` does not.
   * @param {number} from
   * @param {number} to
   * @param {(instance: number, name: string) => void} raise may play another clip, which changes this track
   * @param {number} instance
   */
  raiseEvents(from, to, raise, instance) {
    const { duration, clip: { events } } = this;
    const begin = this.start + this.speed * from;
    const end = this.start + this.speed * to;
    const direction = end < begin ? -1 : 1;
    const last = Math.max(this.#lapAt(from), this.#lapAt(to));
    // An event on a loop's last frame belongs to the lap that has just ended.
    const laps = Math.min(Math.abs(this.#lapAt(to) - this.#lapAt(from)) + +(this.repeats && duration > 0), MOST_LAPS_OF_EVENTS);
    for (let k = 0; k <= laps; k++) {
      for (let i = 0; i < events.length; i++) {
        const event = events[direction > 0 ? i : events.length - 1 - i];
        const time = (direction > 0 ? last - laps + k : last - k) * duration + event.time;
        if ((time - begin) * direction >= 0 && (end - time) * direction > 0) raise(instance, event.name);
      }
    }
  }
}

/** The clip that plays, and the one that is giving way to it. */
export class Playhead {
  fadeEnd = 0;
  fadeRate = 0;

  /**
   * @param {Float32Array} frames
   * @param {Manifest} manifest
   */
  constructor(frames, manifest) {
    this.now = new Track(frames, manifest);
    this.before = new Track(frames, manifest);
  }

  /**
   * @param {Clip} clip
   * @param {number} time
   * @param {number} phase
   * @param {number} speed
   * @param {number} fade
   * @param {boolean} repeats
   */
  play(clip, time, phase, speed, fade, repeats) {
    [this.now, this.before] = [this.before, this.now];
    Object.assign(this.now, { clip, start: phase - speed * time, speed, repeats });
    this.fadeEnd = time + fade;
    this.fadeRate = fade > 0 ? 1 / fade : 0;
  }

  /** @param {number} time Gives the share of `before`. */
  fadeAt(time) {
    return Math.min(Math.max((this.fadeEnd - time) * this.fadeRate, 0), 1);
  }

  /**
   * @param {Travel} target
   * @param {number} from
   * @param {number} to
   */
  step(target, from, to) {
    const fade = this.fadeAt(0.5 * (from + to));
    this.now.step(target, from, to);
    return fade > 0 ? target.mix(this.before.step(olderStep, from, to), fade) : target;
  }
}
