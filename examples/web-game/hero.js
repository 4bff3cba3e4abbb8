// The live character: keys set her machine's parameters, and the town stops her and holds her up.
import { Cast } from 'marionette-motion/three';
import * as THREE from 'three';

/** @import { Package } from 'marionette-motion/three' */
/** @import { Control, Keys } from './keys.js' */
/** @import { Town } from './town.js' */

const TURN_RATE = 3; // radians a second
const STEP_HEIGHT = 0.25; // metres; anything higher is a wall, or a drop
const GRAVITY = 9.8;
const SECONDS_DOWN = 2.5;
const NOTICE_DISTANCE = 4; // within which she watches the ball

export class Hero {
  #town;
  #seconds = 0;
  #falling = 0; // metres a second
  #down = 0; // seconds until she gets up
  #velocity = new THREE.Vector3();
  #runSpeed;
  #actions;
  #wave;

  /**
   * @param {Package} source
   * @param {Town} town
   */
  constructor(source, town) {
    this.#town = town;
    this.cast = new Cast(source, {
      ground: (probe) => {
        probe.height = town.heightAt(probe.from.x, probe.from.z);
        return true;
      },
      move: (_, step) => this.#move(step),
      layers: { arm: { mask: { rightUpperArm: 1 } } },
    });
    if (!this.cast.parameters.includes('speed')) throw new Error('the game needs a state machine with the parameter "speed"');
    this.cast.wind.set(0.4, 0, 0);
    this.body = this.cast.spawn();
    this.body.canFall = true;
    this.body.onEvent = (name) => {
      if (name === 'leftFootDown' || name === 'rightFootDown') town.stampAt(this.body, name.replace('Down', ''));
    };
    // A very small or very large avatar is brought to a size that can climb the stairs.
    const { y: headHeight } = this.body.getJointPosition('head', new THREE.Vector3());
    this.body.scale.setScalar(THREE.MathUtils.clamp(headHeight, 1, 1.7) / headHeight);

    const gaits = source.clips.filter(({ loops, speed }) => loops && speed > 0.2 * headHeight).sort((a, b) => a.speed - b.speed);
    this.walk = gaits.find(({ name }) => /^walk(ing)?$/i.test(name)) ?? gaits[0] ?? source.clips[0];
    this.#runSpeed = gaits.at(-1)?.speed ?? 0;
    this.#wave = source.clips.find(({ name }) => /wav(e|ing)/i.test(name));
    const { parameters } = this.cast;
    const withOwnKeys = ['speed', 'sideways', 'jump', this.#wave?.name.replaceAll(' ', '_')];
    this.#actions = parameters.filter((name) => !withOwnKeys.includes(name)).slice(0, 9)
      .map((label, i) => ({ code: `Digit${i + 1}`, label }));

    /** @type {Control[]} */
    this.controls = [
      { code: 'KeyW', label: 'Walk' }, { code: 'KeyA', label: 'Left' }, { code: 'KeyD', label: 'Right' }, { code: 'ShiftLeft', label: 'Run' },
      ...parameters.includes('sideways') ? [{ code: 'KeyS', label: 'Back' }, { code: 'KeyQ', label: '←' }, { code: 'KeyE', label: '→' }] : [],
      ...parameters.includes('jump') ? [{ code: 'Space', label: 'Jump' }] : [],
      ...this.#wave ? [{ code: 'KeyF', label: 'Wave' }] : [],
      { code: 'KeyK', label: 'Fall' },
      ...this.#actions,
    ];
  }

  /** @param {THREE.Vector3} step what the clips would move her by */
  #move(step) {
    const { body } = this;
    const { position } = body;
    const town = this.#town;
    if (body.limp > 0 || this.#seconds === 0) return;
    if (body.getState() !== 'jump') this.#velocity.copy(step).divideScalar(this.#seconds);
    else if (this.#velocity.length() * this.#seconds > step.length()) step.copy(this.#velocity).multiplyScalar(this.#seconds); // she keeps her pace

    // One axis at a time, so that she slides along a wall.
    if (town.heightAt(position.x + step.x, position.z) <= position.y + STEP_HEIGHT) position.x += step.x;
    if (town.heightAt(position.x, position.z + step.z) <= position.y + STEP_HEIGHT) position.z += step.z;

    const floor = town.heightAt(position.x, position.z);
    const isInAir = position.y - floor > (this.#falling > 0 ? 0 : STEP_HEIGHT);
    this.#falling = isInAir ? this.#falling + GRAVITY * this.#seconds : 0;
    position.y = isInAir ? Math.max(position.y - this.#falling * this.#seconds, floor) : floor;
    body.grounded = THREE.MathUtils.damp(body.grounded, isInAir ? 0 : 1, 20, this.#seconds);
  }

  /** @param {Keys} keys */
  #steer(keys) {
    const { body } = this;
    const pace = keys.held('ShiftLeft') ? this.#runSpeed : this.walk.speed;
    body.rotateY(keys.axis('KeyA', 'KeyD') * TURN_RATE * this.#seconds);
    body.set('speed', keys.axis('KeyW', 'KeyS') * pace);
    if (this.cast.parameters.includes('sideways')) body.set('sideways', keys.axis('KeyQ', 'KeyE') * pace);
    if (keys.pressed('Space')) body.trigger('jump');
    for (const { code, label } of this.#actions) if (keys.pressed(code)) body.trigger(label);

    // The wave is on a layer of its own, so the legs go on with whatever they do.
    if (keys.pressed('KeyF') && this.#wave) body.play(this.#wave.name, { layer: 'arm' });
    if (body.getState('arm') !== 'rest' && body.getProgress('arm') > 1) body.stop({ layer: 'arm' });
  }

  /**
   * @param {number} seconds
   * @param {Keys} keys
   */
  update(seconds, keys) {
    const { body } = this;
    const { ball, ballVelocity } = this.#town;
    const distance = ball.position.distanceTo(body.position);
    this.#seconds = seconds;
    if (body.limp === 0) this.#steer(keys);
    if ((keys.pressed('KeyK') || distance < 0.75) && body.limp === 0) {
      body.set('speed', 0);
      body.fall(ballVelocity, 'spine');
      this.#down = SECONDS_DOWN;
    }
    if (this.#down > 0 && (this.#down -= seconds) <= 0) body.getUp();

    body.lookTarget = ball.position;
    body.headWeight = body.eyeWeight = THREE.MathUtils.clamp(NOTICE_DISTANCE - distance, 0, 1);
    this.cast.update(seconds);
    keys.endFrame();
  }
}
