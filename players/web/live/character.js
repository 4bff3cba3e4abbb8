// One live character. It passes what the game asks to the runtime, which does all the animating.
import * as THREE from 'three';
import { failure, numberOf, readVector, Runtime, writeVector } from './runtime.js';
import { VrmDriver } from './vrm.js';

/** @import { Cast } from './cast.js' */
/** @import { Vrm } from './vrm.js' */

// The floats of `control` in apps/js/live/cast.c.
const POSITION = 0;
const ROTATION = 3;
const SCALE = 7;
const WIND = 10;
const LOOK_TARGET = 13;
const HEAD_WEIGHT = 16;
const EYE_WEIGHT = 17;
const GROUNDED = 18;
const LIMP = 19;
const CAN_FALL = 20;
const HIDDEN = 21;
const LEVEL = 22;
const PRESENT = 23;
const TELEPORTED = 24;
const RISING = 25;
const SPEECH_TIME = 26;
const SPEAKS = 27;
const EVENT_COUNT = 28;

/** In a record, after the rows of its matrix. */
const TINT = 12;

const DEFAULT_FADE = 0.2;
const matrix = new THREE.Matrix4();

/**
 * Places and directions are in the space of its cast. Its scale must be uniform.
 */
export class Character extends THREE.Object3D {
  /** @type {THREE.Vector3 | null} What the head and the eyes turn to. */
  lookTarget = null;

  /** How far the head turns to `lookTarget`, from 0 to 1. */
  headWeight = 1;

  /** The same for the eyes. */
  eyeWeight = 1;

  /** How firmly the feet follow the ground. Fade it to 0 in the air. */
  grounded = 1;

  /** The ragdoll's weight, from 0 to 1. */
  limp = 0;

  /** Lets the ragdoll follow each frame, so that a fall starts with the body's own velocity. */
  canFall = false;

  /** 0 has everything. 1 is posed 30 times a second, without feet or live hair, and 2 is posed 15 times, without fingers. */
  detail = 0;

  /** Multiplies its colours. */
  tint = new THREE.Color(1, 1, 1);

  /** The share of its pixels that is drawn. */
  presence = 1;

  /** @type {((name: string, weight: number) => void) | null} Called at the end of the cast's `update`. */
  onEvent = null;

  #slot;
  #runtime;
  #control;
  #model;
  #driver;
  /** @type {(() => void) | null} */
  #release;
  /** @type {{ joint: number, object: THREE.Object3D }[]} */
  #sockets = [];

  /**
   * @internal Use `Cast.spawn`.
   * @param {Cast} cast
   * @param {number} slot
   * @param {Vrm | undefined} vrm
   * @param {() => void} release
   */
  constructor(cast, slot, vrm, release) {
    super();
    const { runtime, handle, controls, controlSize } = cast.inner;
    this.cast = cast;
    this.#driver = vrm && new VrmDriver(vrm, cast.package);
    this.#slot = slot;
    this.#runtime = runtime;
    this.#release = release;
    this.#control = controls + slot * controlSize;
    this.#model = runtime.call.reset(handle, slot) / 4;
    cast.inner.dyes.reset(slot);
    if (vrm) this.add(vrm.scene);
    if (!cast.package.hasMachine && cast.package.clips.length) this.play(cast.package.clips[0].name, { fade: 0 });
  }

  /** Its cast's, for a call of the runtime. */
  get #handle() {
    if (!this.#release) throw new Error('the character has been disposed of');
    return this.cast.inner.handle;
  }

  /** @param {string | undefined} layer */
  #layerNumber(layer) {
    return layer === undefined ? 0 : numberOf(this.cast.layerNames, layer, 'layer');
  }

  /**
   * @param {number} parameter
   * @param {number} value
   */
  #set(parameter, value) {
    if (parameter < 0) throw new RangeError('the state machine has too many parameters to add the one that this needs');
    this.#runtime.floats[this.#runtime.words] = value;
    this.#runtime.call.set(this.#handle, this.#slot, parameter);
  }

  /**
   * Sets a parameter of the machine.
   * @param {string} name
   * @param {number | boolean} value
   */
  set(name, value) {
    this.#set(numberOf(this.cast.parameters, name, 'parameter'), +value);
  }

  /** @param {string} name of a parameter. A number that eases gives where it has got to. */
  get(name) {
    this.#runtime.call.get(this.#handle, this.#slot, numberOf(this.cast.parameters, name, 'parameter'));
    return this.#runtime.floats[this.#runtime.words];
  }

  /** @param {string} name of a trigger of the machine */
  trigger(name) {
    this.set(name, 1);
  }

  /**
   * Cross-fades to a clip, or else to a state of that name. A clip that is no loop then gives way
   * to the layer's first state; on the first layer of a package with no machine, it holds its end.
   * @param {string} name
   * @param {object} [options]
   * @param {string} [options.layer] by default the first
   * @param {number} [options.fade] seconds; 0.2 by default
   * @param {number} [options.phase] seconds into a clip
   * @param {number} [options.speed] of a clip
   */
  play(name, options) {
    const layer = this.#layerNumber(options?.layer);
    const { states, speeds } = this.cast.inner.layers;
    const { clips, inner: { clipNames } } = this.cast.package;
    const clip = clipNames.indexOf(name);
    if (clip < 0 && !states[layer].includes(name)) numberOf([...new Set([...clipNames, ...states[layer]])], name, 'clip or state');
    const speed = options?.speed ?? 1;
    if (clip >= 0 && (speed !== 1 || speeds[layer] >= 0)) this.#set(speeds[layer], speed);
    const { floats, words, call } = this.#runtime;
    floats[words] = clip < 0 ? 0 : (options?.phase ?? 0) / clips[clip].duration;
    floats[words + 1] = options?.fade ?? DEFAULT_FADE;
    call.play(this.#handle, this.#slot, layer, clip < 0 ? states[layer].indexOf(name) : states[layer].length + clip);
  }

  /**
   * Cross-fades to a layer's first state. In a layer that the cast added, that shows nothing.
   * @param {{ layer?: string, fade?: number }} [options]
   */
  stop(options) {
    const { floats, words, call } = this.#runtime;
    floats[words] = 0;
    floats[words + 1] = options?.fade ?? DEFAULT_FADE;
    call.play(this.#handle, this.#slot, this.#layerNumber(options?.layer), 0);
  }

  /**
   * @param {string} layer
   * @param {number} weight from 0 to 1
   */
  setLayerWeight(layer, weight) {
    this.#set(this.cast.inner.layers.weights[this.#layerNumber(layer)], weight);
  }

  /**
   * The name of the state or the clip that a layer plays.
   * @param {string} [layer]
   */
  getState(layer) {
    const number = this.#layerNumber(layer);
    const state = this.#runtime.call.state(this.#handle, this.#slot, number);
    const states = this.cast.inner.layers.states[number];
    return state < states.length ? states[state] : this.cast.package.clips[state - states.length].name;
  }

  /**
   * How many times that has played through.
   * @param {string} [layer]
   */
  getProgress(layer) {
    this.#runtime.call.state(this.#handle, this.#slot, this.#layerNumber(layer));
    return this.#runtime.floats[this.#runtime.words];
  }

  /**
   * Adds to the face that the clips have, until it is set again.
   * @param {string} name such as `happy`
   * @param {number} weight
   */
  setExpression(name, weight) {
    const { expressions } = this.cast.package;
    if (this.#handle) this.#runtime.floats[this.cast.inner.faces + this.#slot * expressions.length + numberOf(expressions, name, 'expression')] = weight;
  }

  /** @param {string} name Gives its weight in the last frame, with the clips, the gaze and speech. */
  getExpression(name) {
    const number = numberOf(this.cast.package.expressions, name, 'expression');
    return this.#runtime.floats[this.#runtime.call.expressions(this.#handle, this.#slot) / 4 + number];
  }

  /**
   * As a crowd's `setMaterialColorAt`.
   * @param {string | number} material
   * @param {THREE.Color | null} color
   * @param {number} [bleach]
   */
  setMaterialColor(material, color, bleach = 1) {
    if (this.#handle) this.cast.inner.dyes.setColor(this.#slot, material, color, bleach);
  }

  /**
   * Moves the lips to a spoken line, from now on. Playing the sound is left to you.
   * @param {Pick<AudioBuffer, 'sampleRate' | 'length' | 'numberOfChannels' | 'getChannelData'> | null} sound null stops it
   */
  speak(sound) {
    const runtime = this.#runtime;
    const handle = this.#handle;
    runtime.floats[this.#control + SPEAKS] = runtime.floats[this.#control + SPEECH_TIME] = 0;
    if (!sound?.length) return;
    const { sampleRate, length, numberOfChannels } = sound;
    if (!(sampleRate >= 4000 && sampleRate <= 768000)) throw failure('invalid', `speech at ${sampleRate} Hz cannot be followed`);
    const mixed = new Float32Array(length);
    for (let channel = 0; channel < numberOfChannels; channel++) {
      sound.getChannelData(channel).forEach((sample, i) => { mixed[i] += (THREE.MathUtils.clamp(sample, -1, 1) || 0) / numberOfChannels; });
    }
    runtime.attempt('the speech', (lend) => runtime.call.speak(handle, this.#slot, lend(mixed), length, sampleRate));
  }

  get speaking() {
    return this.#runtime.floats[this.#control + SPEAKS] !== 0;
  }

  /** Seconds into the line. Set it from the audio's clock if your frames do not keep time. */
  get speechTime() {
    return this.#runtime.floats[this.#control + SPEECH_TIME];
  }

  set speechTime(seconds) {
    if (this.#handle && Number.isFinite(seconds)) this.#runtime.floats[this.#control + SPEECH_TIME] = seconds;
  }

  /**
   * A child that follows a joint, to add props to. At rest it has the axes and metres of the model.
   * @param {string} name of a bone or a joint
   */
  socket(name) {
    const joint = this.cast.package.findJoint(name);
    let socket = this.#sockets.find((each) => each.joint === joint);
    if (!socket) {
      socket = { joint, object: Object.assign(new THREE.Object3D(), { name, matrixAutoUpdate: false }) };
      this.#sockets.push(socket);
      this.add(socket.object);
      this.#placeSockets();
    }
    return socket.object;
  }

  #placeSockets() {
    const { call, floats, words } = this.#runtime;
    for (let i = 0; i < this.#sockets.length; i++) {
      const { joint, object } = this.#sockets[i];
      call.socket(this.#handle, this.#slot, joint);
      Runtime.readMatrix(object.matrix, floats, words);
      object.matrixWorldNeedsUpdate = true;
    }
  }

  /**
   * Where a joint is, in the space of the cast.
   * @param {string | number} joint a bone's or a joint's name, or a joint's number
   * @param {THREE.Vector3} target
   */
  getJointPosition(joint, target) {
    const number = typeof joint === 'string' ? this.cast.package.findJoint(joint) : joint;
    if (!this.#handle || this.cast.package.joints[number] === undefined) throw new RangeError(`there is no joint ${joint}`);
    this.updateMatrix();
    return target.setFromMatrixPosition(Runtime.readMatrix(matrix, this.#runtime.floats, this.#model + 12 * number)).applyMatrix4(this.matrix);
  }

  /** Says that its place was changed by a jump, which the hair and the feet should not feel. */
  teleport() {
    if (this.#handle) this.#runtime.floats[this.#control + TELEPORTED] = 1;
  }

  /**
   * Makes it limp, perhaps with a blow.
   * @param {THREE.Vector3} [velocity] in metres a second
   * @param {string} [bone] that is struck; by default all of the body
   */
  fall(velocity, bone) {
    const { hasRagdoll, name, inner: { bones } } = this.cast.package;
    if (!hasRagdoll) throw failure('not-humanoid', `${name}: only a humanoid can fall`);
    const { floats, words, call } = this.#runtime;
    const struck = bone === undefined ? -1 : numberOf(bones, bone, 'bone');
    const handle = this.#handle;
    this.limp = 1;
    floats[this.#control + RISING] = 0;
    if (!velocity) return;
    writeVector(floats, words, velocity);
    call.push(handle, this.#slot, struck);
  }

  /** Whether it is limp and has stopped moving. */
  get atRest() {
    return this.limp > 0 && this.cast.package.hasRagdoll && this.#runtime.call.atRest(this.#handle, this.#slot) !== 0;
  }

  /**
   * Moves its position to where the limp body lies, and blends back to the animation.
   * @param {number} [seconds]
   */
  getUp(seconds = 0.6) {
    const { floats, words, call } = this.#runtime;
    const handle = this.#handle;
    if (floats[this.#control + LIMP] > 0 && this.cast.package.hasRagdoll) {
      this.cast.enter();
      call.underHips(handle, this.#slot);
      readVector(this.position, this.#runtime.floats, words);
      this.cast.leave();
    }
    if (seconds > 0) this.#runtime.floats[this.#control + RISING] = 1 / seconds;
    else this.limp = 0;
  }

  /** Takes it out of the scene, and frees its place in the cast. */
  dispose() {
    if (!this.#release) return;
    this.#runtime.floats[this.#control + PRESENT] = 0;
    this.#driver?.release();
    this.#release();
    this.#release = null;
    this.removeFromParent();
  }

  /** @internal */
  beforeFrame() {
    const { floats } = this.#runtime;
    const at = this.#control;
    writeVector(floats, at + POSITION, this.position);
    floats[at + ROTATION] = this.quaternion.x;
    floats[at + ROTATION + 1] = this.quaternion.y;
    floats[at + ROTATION + 2] = this.quaternion.z;
    floats[at + ROTATION + 3] = this.quaternion.w;
    floats[at + SCALE] = floats[at + SCALE + 1] = floats[at + SCALE + 2] = this.scale.y;
    writeVector(floats, at + WIND, this.cast.wind);
    if (this.lookTarget) writeVector(floats, at + LOOK_TARGET, this.lookTarget);
    floats[at + HEAD_WEIGHT] = this.lookTarget ? this.headWeight : 0;
    floats[at + EYE_WEIGHT] = this.lookTarget ? this.eyeWeight : 0;
    floats[at + GROUNDED] = this.grounded;
    floats[at + LIMP] = this.limp;
    floats[at + CAN_FALL] = +this.canFall;
    floats[at + HIDDEN] = +!this.visible;
    floats[at + LEVEL] = this.detail;
  }

  /**
   * @internal Only a turn is taken, so that rounding never changes the angles that the game set.
   * @param {number} at
   */
  takeRotation(at) {
    const { floats } = this.#runtime;
    const own = this.quaternion;
    const change = Math.abs(own.x - floats[at]) + Math.abs(own.y - floats[at + 1]) + Math.abs(own.z - floats[at + 2]) + Math.abs(own.w - floats[at + 3]);
    if (change > 3e-7) own.fromArray(floats, at);
  }

  /**
   * @internal
   * @param {number} seconds
   */
  afterFrame(seconds) {
    const { floats, call } = this.#runtime;
    const at = this.#control;
    if (this.cast.inner.followsRoot) {
      readVector(this.position, floats, at + POSITION);
      this.takeRotation(at + ROTATION);
    }
    if (floats[at + RISING] > 0) this.limp = floats[at + LIMP];
    this.#placeSockets();
    this.#driver?.follow(floats, this.#model, call.expressions(this.#handle, this.#slot) / 4, seconds);
  }

  /** @internal */
  reportEvents() {
    const runtime = this.#runtime;
    for (let i = 0; this.onEvent && this.#release && i < runtime.floats[this.#control + EVENT_COUNT]; i++) {
      const name = runtime.name(runtime.call.event(this.#handle, this.#slot, i));
      this.onEvent(name, runtime.floats[runtime.words]);
    }
  }

  /** @internal Writes its place and tint for the GPU, and tells whether the cast draws it. */
  writeRecord() {
    if (!this.visible || this.#driver || this.parent !== this.cast) return false;
    const { floats } = this.#runtime;
    const { records, recordSize } = this.cast.inner;
    const at = records + this.#slot * recordSize;
    const { elements } = this.matrix;
    for (let i = 0; i < 12; i++) floats[at + i] = elements[4 * (i & 3) + (i >> 2)];
    floats[at + TINT] = this.tint.r;
    floats[at + TINT + 1] = this.tint.g;
    floats[at + TINT + 2] = this.tint.b;
    this.cast.inner.dyes.setPresence(this.#slot, this.presence);
    return true;
  }
}
