// Many instances of one bake. The GPU plays them from the time alone.
import * as THREE from 'three';
import { Batches } from './batches.js';
import { Faces } from './faces.js';
import {
  CARD_CLIP, CLIP, CLOCK, createInstanceTable, FACE, FADE_END, FADE_RATE, OLD_CLIP, OLD_CLOCK, PRESENCE, STRIDE, TINT,
} from './instances.js';
import { findMaterials } from './materials.js';
import { Playhead, Travel } from './playhead.js';
import { Poser } from './poser.js';

/** @import { Bake } from './bake.js' */

const sphere = new THREE.Sphere();
const step = new Travel();
const place = new THREE.Matrix4();
const part = new THREE.Matrix4();
const ray = new THREE.Ray();

/**
 * @param {THREE.Object3D} object
 * @returns {boolean}
 */
const holdsLight = (object) => 'isLight' in object || object.children.some(holdsLight);

export class Crowd extends THREE.Group {
  /** How far, in pixels, a level of detail may stray. 0 always draws the whole mesh. */
  detailPixels = 1;

  /** Whether far instances may be drawn as cards, which face the camera of `update`. */
  impostors = true;

  outlines = true;

  /**
   * Whether it takes the scene's lights or its own `light`. With 'auto' it takes the scene's, unless
   * the scene has none or `light` has been used.
   * @type {'auto' | 'scene' | 'own'}
   */
  lighting = 'auto';

  /** Lets `update` move each instance by its in-place clip's travel, so that the feet keep their grip. */
  applyTravel = false;

  /** @type {((instance: number, name: string) => void) | null} Gets each event that a clip passes, in `update`. */
  onEvent = null;

  #light = {
    direction: new THREE.Vector3(-0.36, 0.80, 0.48), // towards the light, in the world
    color: new THREE.Color(0.78, 0.76, 0.73),
    sky: new THREE.Color(0.27, 0.30, 0.35),
    ground: new THREE.Color(0.17, 0.17, 0.18),
  };

  #usesLight = false;
  #ownLight = { value: true };
  /** @type {THREE.Object3D | null} The last that was seen to have a light, even one that is off. */
  #litScene = null;

  #time = { value: 0 };
  #hasBegun = false;
  /** Whether an instance's presence or clip has been set since the last `update`. */
  #isStale = false;
  /** @type {THREE.Camera | undefined} */
  #camera;
  #height = 0;
  /** @type {{ instance: number, bone: number, object: THREE.Object3D }[]} */
  #sockets = [];
  #poser;
  #playheads;
  #bounds;
  #floats;
  #instances;
  #faces;
  #batches;

  /**
   * Every instance starts at the origin, playing the first clip over and over.
   * @param {Bake} bake
   * @param {number} capacity the most instances
   */
  constructor(bake, capacity) {
    super();
    this.bake = bake;
    this.capacity = capacity;
    /** How many instances are drawn, from the first. */
    this.count = capacity;
    const { manifest } = bake;
    this.receiveShadow = true;

    ({ floats: this.#floats, texture: this.#instances } = createInstanceTable(capacity));
    this.#faces = new Faces(manifest, capacity);
    this.#poser = new Poser(bake);
    this.#playheads = Array.from({ length: capacity }, () => new Playhead(this.#poser.frames, manifest));
    this.#bounds = bake.bounds.getBoundingSphere(new THREE.Sphere());

    this.#batches = new Batches(bake, capacity, this.#floats, this.#createUniforms());
    this.add(...this.#batches.meshes);

    const identity = new THREE.Matrix4();
    const white = new THREE.Color(1, 1, 1);
    for (let instance = 0; instance < capacity; instance++) {
      this.setMatrixAt(instance, identity);
      this.setColorAt(instance, white);
      this.setPresenceAt(instance, 1);
      this.play(instance, 0, { repeat: true });
      this.setExpressions(instance, null);
    }
  }

  #createUniforms() {
    const values = {
      ...this.bake.textures,
      instances: this.#instances,
      light_direction: this.#light.direction,
      light_color: this.#light.color,
      sky_color: this.#light.sky,
      ground_color: this.#light.ground,
    };
    const uniforms = Object.entries(values).map(([name, value]) => [name, { value }]);
    return { ...Object.fromEntries(uniforms), time: this.#time, own_light: this.#ownLight, mari_faces: this.#faces.uniform };
  }

  /** Its own light, in linear colours. A surface that faces a light of colour 1 shows its own colour. */
  get light() {
    this.#usesLight = true;
    return this.#light;
  }

  set light({ direction, color, sky, ground }) {
    this.light.direction.copy(direction);
    this.light.color.copy(color);
    this.light.sky.copy(sky);
    this.light.ground.copy(ground);
  }

  #chooseLight() {
    if (this.lighting !== 'auto' || this.#usesLight) {
      this.#ownLight.value = this.lighting !== 'scene';
      return;
    }
    /** @type {THREE.Object3D} */
    let scene = this;
    while (scene.parent) scene = scene.parent;
    if (scene !== this.#litScene && holdsLight(scene)) this.#litScene = scene;
    this.#ownLight.value = scene !== this.#litScene;
  }

  /**
   * The renderer calls this, so what was changed after `update` still shows.
   * @param {boolean} [force]
   */
  updateMatrixWorld(force) {
    this.#chooseLight();
    if (this.#isStale && this.#hasBegun) this.#show();
    super.updateMatrixWorld(force);
  }

  /**
   * Where an instance's floats start.
   * @param {number} instance
   */
  #find(instance) {
    if (Number.isInteger(instance) && instance >= 0 && instance < this.capacity) return instance * STRIDE;
    throw new RangeError(`there is no instance ${instance} in a crowd of ${this.capacity}`);
  }

  /**
   * The same, for floats that are about to change.
   * @param {number} instance
   */
  #edit(instance) {
    this.#instances.needsUpdate = true;
    return this.#find(instance);
  }

  /** @param {number} instance */
  #playhead(instance) {
    return this.#playheads[this.#find(instance) / STRIDE];
  }

  /**
   * @param {number} instance
   * @param {THREE.Matrix4} matrix with a uniform scale, in the crowd's own space
   */
  setMatrixAt(instance, { elements }) {
    const at = this.#edit(instance);
    for (let i = 0; i < 12; i++) this.#floats[at + i] = elements[4 * (i & 3) + (i >> 2)];
  }

  /**
   * @param {number} instance
   * @param {THREE.Matrix4} target
   */
  getMatrixAt(instance, target) {
    const at = this.#find(instance);
    const { elements } = target.identity();
    for (let i = 0; i < 12; i++) elements[4 * (i & 3) + (i >> 2)] = this.#floats[at + i];
    return target;
  }

  /**
   * @param {number} instance
   * @param {THREE.Color} tint multiplies the surface's colours
   */
  setColorAt(instance, tint) {
    tint.toArray(this.#floats, this.#edit(instance) + TINT);
  }

  /**
   * @param {number} instance
   * @param {THREE.Color} target
   */
  getColorAt(instance, target) {
    return target.fromArray(this.#floats, this.#find(instance) + TINT);
  }

  /**
   * Gives some of an instance's materials another colour. Their light and dark parts stay.
   * @param {number} instance
   * @param {string | number} material a number, a name, or a part of the names of several, such as `hair`
   * @param {THREE.Color | null} color It may exceed 1, to brighten a dark material. null gives back the material's own.
   * @param {number} [bleach] how much of the material's own hue is taken out first; at 0 the colour only multiplies
   */
  setMaterialColorAt(instance, material, color, bleach = 1) {
    const at = this.#edit(instance);
    for (const number of findMaterials(this.bake.manifest.materials.map(({ name }) => name), material)) {
      this.#faces.setColor(instance, number, color ? [color.r, color.g, color.b, bleach] : null);
    }
    this.#floats[at + FACE] = this.#faces.headOf(instance);
  }

  /**
   * What `setMaterialColorAt` and `setExpressions` gave an instance.
   * @param {number} instance
   */
  getAppearance(instance) {
    return this.#faces.describe(this.#find(instance) / STRIDE);
  }

  /**
   * One that is hidden is not drawn, moved or hit, and has no events.
   * @param {number} instance
   * @param {boolean} visible
   */
  setVisibleAt(instance, visible) {
    this.setPresenceAt(instance, +visible);
  }

  /** @param {number} instance */
  getVisibleAt(instance) {
    return this.#floats[this.#find(instance) + PRESENCE] > 0;
  }

  /**
   * Draws only a share of its pixels. Below 1 it has no travel and no events.
   * @param {number} instance
   * @param {number} share
   */
  setPresenceAt(instance, share) {
    this.#floats[this.#edit(instance) + PRESENCE] = share;
    this.#isStale = true;
  }

  /**
   * Starts a clip at the time of the last `update`.
   * @param {number} instance
   * @param {string | number} clip a name or a number
   * @param {object} [options]
   * @param {number} [options.phase] seconds into the clip
   * @param {number} [options.speed] negative plays backwards
   * @param {number} [options.groundSpeed] in place of `speed`: the metres a second that its stride is to cover, at its present scale
   * @param {number} [options.fade] seconds over which the clip before gives way
   * @param {boolean} [options.repeat] whether it starts again at its end; by default, if it is a loop
   */
  play(instance, clip, { phase = 0, speed = 1, groundSpeed, fade = 0, repeat } = {}) {
    const found = this.bake.findClip(clip);
    const playhead = this.#playhead(instance);
    if (groundSpeed !== undefined) {
      const stride = this.getStrideSpeed(clip) * this.getMatrixAt(instance, place).getMaxScaleOnAxis();
      if (!(stride > 0)) throw new Error(`clip '${found.name}' does not travel, so it takes no groundSpeed`);
      speed = groundSpeed / stride;
    }
    playhead.play(found, this.#time.value, phase, speed, fade, repeat ?? found.loops);
    this.#writePlayhead(instance);
    this.#writeCardClip(instance);
  }

  /** @param {number} instance A card cannot show what an instance's own expressions do to materials. */
  #writeCardClip(instance) {
    const { clips, valueCount } = this.bake.manifest;
    const isUnique = valueCount > 0 && this.#faces.hasExpressions(instance);
    const number = isUnique ? -1 : clips.indexOf(this.#playheads[instance].now.clip);
    const at = instance * STRIDE;
    this.#isStale ||= number !== this.#floats[at + CARD_CLIP] || this.#playheads[instance].fadeAt(this.#time.value) > 0;
    this.#floats[at + CARD_CLIP] = number;
  }

  /**
   * Changes the speed of its clip, with no jump in the pose.
   * @param {number} instance
   * @param {number} speed
   */
  setSpeedAt(instance, speed) {
    this.#playhead(instance).now.setSpeed(this.#time.value, speed);
    this.#writePlayhead(instance);
  }

  /** @param {number} instance */
  #writePlayhead(instance) {
    const at = this.#edit(instance);
    const { now, before, fadeEnd, fadeRate } = this.#playheads[instance];
    now.write(this.#floats, at + CLIP, at + CLOCK);
    before.write(this.#floats, at + OLD_CLIP, at + OLD_CLOCK);
    this.#floats[at + FADE_END] = fadeEnd;
    this.#floats[at + FADE_RATE] = fadeRate;
  }

  /**
   * What it plays, as `play` takes it. `fade` is the share that the clip before still has.
   * @param {number} instance
   */
  getPlayback(instance) {
    const playhead = this.#playhead(instance);
    const { clip, speed, repeats, duration } = playhead.now;
    const phase = playhead.now.phaseAt(this.#time.value);
    const finished = !repeats && (speed < 0 ? phase <= 0 : phase >= duration);
    return { clip: clip.name, phase, speed, repeat: repeats, finished, fade: playhead.fadeAt(this.#time.value) };
  }

  /**
   * The metres a second that a clip covers, at a speed and a scale of 1.
   * @param {string | number} clip
   */
  getStrideSpeed(clip) {
    return this.#poser.strideSpeed(this.bake.findClip(clip));
  }

  /**
   * How its clips will carry it over the next seconds, in its own axes: for collisions of your own.
   * @param {number} instance
   * @param {number} seconds
   * @param {THREE.Matrix4} target
   */
  getStepAhead(instance, seconds, target) {
    return this.#playhead(instance).step(step, this.#time.value, this.#time.value + seconds).toMatrix(target);
  }

  /**
   * Adds to the face that the clip has. Only a bake of the bones mode has expressions.
   * @param {number} instance
   * @param {Record<string, number> | null} weights by name, such as `{ happy: 1 }`
   */
  setExpressions(instance, weights) {
    const at = this.#edit(instance);
    this.#faces.setExpressions(instance, weights);
    this.#floats[at + FACE] = this.#faces.headOf(instance);
    this.#writeCardClip(instance);
  }

  /**
   * Where a clip that moves its root has taken the mesh, in the instance's own space.
   * @param {number} instance
   * @param {THREE.Matrix4} target
   */
  getRootMatrixAt(instance, target) {
    return this.#poser.seek(this.#playhead(instance), this.#time.value).rootMatrix(target);
  }

  /**
   * Where a bone is, in the crowd's own space. Only a bake of the bones mode has bones.
   * @param {number} instance
   * @param {string | number} bone a name or a number, of the manifest's `bones`
   * @param {THREE.Matrix4} target
   */
  getBoneMatrixAt(instance, bone, target) {
    this.#poser.seek(this.#playhead(instance), this.#time.value).jointMatrix(part, this.#poser.findBone(bone));
    return this.getMatrixAt(instance, target).multiply(part);
  }

  /**
   * A child that follows an instance's bone, to add props to. Remove it from the crowd when it is done with.
   * @param {number} instance
   * @param {string | number} bone
   */
  socket(instance, bone) {
    const number = this.#poser.findBone(bone);
    const known = this.#sockets.find((each) => each.instance === instance && each.bone === number && each.object.parent === this);
    if (known) return known.object;
    const object = Object.assign(new THREE.Object3D(), { name: this.bake.manifest.bones[number], matrixAutoUpdate: false });
    this.getBoneMatrixAt(instance, number, object.matrix);
    this.#sockets.push({ instance, bone: number, object });
    this.add(object);
    return object;
  }

  #placeSockets() {
    for (let i = this.#sockets.length - 1; i >= 0; i--) {
      const { instance, bone, object } = this.#sockets[i];
      if (object.parent !== this) {
        this.#sockets.splice(i, 1);
        continue;
      }
      object.visible = instance < this.count && this.getVisibleAt(instance);
      if (object.visible) this.getBoneMatrixAt(instance, bone, object.matrix);
      object.matrixWorldNeedsUpdate = true;
    }
  }

  /**
   * A THREE.Raycaster calls this. Each instance whose posed triangles are hit gives its nearest hit, with its `instanceId`.
   * @param {THREE.Raycaster} raycaster
   * @param {THREE.Intersection[]} hits
   */
  raycast(raycaster, hits) {
    for (let instance = 0; instance < Math.min(this.count, this.capacity); instance++) {
      if (!this.getVisibleAt(instance)) continue;
      this.getMatrixAt(instance, place).premultiply(this.matrixWorld);
      if (!raycaster.ray.intersectsSphere(sphere.copy(this.#bounds).applyMatrix4(place))) continue;
      ray.copy(raycaster.ray).applyMatrix4(part.copy(place).invert());
      const hit = this.#poser.seek(this.#playheads[instance], this.#time.value).cast(ray, raycaster.near / place.getMaxScaleOnAxis());
      if (!hit) continue;
      const distance = hit.point.applyMatrix4(place).distanceTo(raycaster.ray.origin);
      if (distance <= raycaster.far) hits.push({ ...hit, distance, object: this, instanceId: instance });
    }
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  #advance(from, to) {
    for (let instance = 0; instance < Math.min(this.count, this.capacity); instance++) {
      if (this.#floats[instance * STRIDE + PRESENCE] < 1) continue;
      const playhead = this.#playheads[instance];
      if (this.applyTravel) playhead.step(step, from, to).moveRows(this.#floats, this.#edit(instance));
      if (this.onEvent) playhead.now.raiseEvents(from, to, this.onEvent, instance);
    }
  }

  /**
   * Call this before each frame. With a camera, it also picks each instance's level of detail and
   * leaves out those that are off the screen.
   * @param {number} time seconds
   * @param {THREE.Camera} [camera]
   * @param {number} [height] of the picture, in pixels
   */
  update(time, camera, height = 1080) {
    const from = this.#time.value;
    this.#time.value = time;
    // The game's clock may have run for long before the first call.
    if (this.#hasBegun && time !== from && (this.applyTravel || this.onEvent)) this.#advance(from, time);
    this.#hasBegun = true;
    this.#camera = camera;
    this.#height = height;
    this.#chooseLight();
    this.#show();
  }

  #show() {
    this.#isStale = false;
    this.#placeSockets();
    this.#batches.show(this, this.#time.value, this.#camera, this.#height);
  }

  /** Frees what the crowd holds on the GPU, but not the bake's textures. */
  dispose() {
    this.#batches.dispose();
    this.#instances.dispose();
    this.#faces.uniform.value.dispose();
  }
}
