// The texture `mari_poses`: each near instance's bones, interpolated and blended once a frame.
import * as THREE from 'three';
import { drawAside } from './aside.js';
import { PAGE_WIDTH } from './check.js';
import * as decoders from './decoders.js';
import { readInstance } from './instances.js';

/** @import { Manifest } from './manifest.js' */

/** That is 32 MiB, and 9,000 characters of a hundred bones. */
const MOST_ROWS = 1024;

/** A level is worth posing when it has this many triangles for each texel of a pose. */
const TRIANGLES_A_TEXEL = 2;

const shared = /* glsl */ `
precision highp float;
precision highp int;
${decoders.common}
const ivec2 pose_size = ivec2(MARI_POSE_WIDTH, MARI_BONE_TEXELS);
`;

const vertexShader = /* glsl */ `
${shared}
${readInstance}
uniform vec2 texture_size;
in uint instance_number;
in uint first_pose;
flat out vec4 v_now;
flat out vec4 v_before;

void main()
{
    mari_pack_playback(v_now, v_before, playback_of(instance_of(instance_number), 0));
    int pose = int(first_pose) + gl_InstanceID, corner = gl_VertexID % 3 + gl_VertexID / 3;
    ivec2 block = ivec2(pose % MARI_POSES_A_ROW, pose / MARI_POSES_A_ROW) + ivec2(corner & 1, corner >> 1);
    gl_Position = vec4(2.0 * vec2(block * pose_size) / texture_size - 1.0, 0.0, 1.0);
}
`;

const fragmentShader = /* glsl */ `
${shared}
#define MARI_POSING
${decoders.bones}
flat in vec4 v_now;
flat in vec4 v_before;
out uvec4 texel;

void main()
{
    texel = mari_pose_texel(mari_unpack_playback(v_now, v_before), ivec2(uvec2(gl_FragCoord.xy) % uvec2(pose_size)));
}
`;

export class Poses {
  #target = new THREE.WebGLRenderTarget(1, 1, {
    format: THREE.RGBAIntegerFormat,
    type: THREE.UnsignedIntType,
    minFilter: THREE.NearestFilter,
    magFilter: THREE.NearestFilter,
    depthBuffer: false,
  });

  uniform = { value: this.#target.texture };

  #size = new THREE.Vector2();
  #width;
  #height;
  #aRow;
  #material;

  /**
   * @param {Manifest} manifest
   * @param {Record<string, string | number>} defines of the decoders
   * @param {Record<string, THREE.IUniform>} uniforms
   */
  constructor({ mode, record, bones, boneTexels }, defines, uniforms) {
    this.#width = record.firstBone + bones.length;
    this.#height = boneTexels;
    this.#aRow = Math.floor(PAGE_WIDTH / this.#width);
    /** The most poses that it holds. */
    this.limit = mode === 'bones' ? this.#aRow * Math.floor(MOST_ROWS / boneTexels) : 0;
    /** What a shader needs to find a pose. */
    this.defines = { MARI_POSE_WIDTH: this.#width, MARI_POSES_A_ROW: this.#aRow };
    this.#material = new THREE.RawShaderMaterial({
      name: 'marionette poses',
      glslVersion: THREE.GLSL3,
      defines: { ...defines, ...this.defines },
      uniforms: { ...uniforms, texture_size: { value: this.#size } },
      vertexShader,
      fragmentShader,
      side: THREE.DoubleSide,
      blending: THREE.NoBlending,
    });
  }

  /** @param {number} triangleCount of a level */
  areWorthIt(triangleCount) {
    return triangleCount >= TRIANGLES_A_TEXEL * this.#width * this.#height;
  }

  /**
   * @param {THREE.WebGLRenderer} renderer
   * @param {THREE.InstancedBufferGeometry[]} quads six vertices for each instance, with `instance_number` and `first_pose`
   * @param {number} count of poses, up to the last of these
   */
  draw(renderer, quads, count) {
    const rows = Math.ceil(count / this.#aRow);
    if (rows * this.#height > this.#size.y) {
      const roomy = Math.min(Math.ceil(1.5 * rows), this.limit / this.#aRow);
      this.#size.set(this.#aRow * this.#width, Math.max(roomy, rows) * this.#height);
      this.#target.setSize(this.#size.x, this.#size.y);
    }
    drawAside(renderer, this.#target, 0, (draw) => quads.forEach((geometry) => draw(geometry, this.#material)));
  }

  dispose() {
    this.#target.dispose();
    this.#material.dispose();
  }
}
