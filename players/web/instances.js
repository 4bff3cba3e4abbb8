// The texture `instances`: where each instance is and what it plays, as the shaders read it.
import * as THREE from 'three';
import { PAGE_WIDTH } from './check.js';

// An instance's floats. The first twelve are the rows of its matrix. A clip is its first frame,
// intervals, frame rate and whether it wraps; a clock is its moment at time 0 and its speed.
export const TINT = 12;
export const PRESENCE = 15;
export const CLIP = 16;
export const CLOCK = 20;
export const FACE = 22;
export const CARD_CLIP = 23; // the number of the clip that its impostor would play, or -1 if it can have none
export const OLD_CLIP = 24;
export const OLD_CLOCK = 28;
export const FADE_END = 30;
export const FADE_RATE = 31;
export const STRIDE = 32;

// The attribute `instance_number` has in its top byte the share of the pixels that the instance's impostor draws.
export const SHARE_SHIFT = 24;
export const WHOLE_SHARE = 255;

/** @param {number} capacity */
export function createInstanceTable(capacity) {
  const rows = Math.max(Math.ceil(capacity * STRIDE / 4 / PAGE_WIDTH), 1);
  const floats = new Float32Array(rows * PAGE_WIDTH * 4);
  return { floats, texture: new THREE.DataTexture(floats, PAGE_WIDTH, rows, THREE.RGBAFormat, THREE.FloatType) };
}

/** GLSL, after the common decoder. */
export const readInstance = /* glsl */ `
uniform highp sampler2D instances; // eight texels each
uniform float time;

int instance_of(uint number)
{
    return int(number) & ${(1 << SHARE_SHIFT) - 1};
}

vec4 instance_texel(int instance, int number)
{
    return texelFetch(instances, ivec2((instance & 255) * 8 + number, instance >> 8), 0);
}

mat3x4 place_of(int instance)
{
    return mat3x4(instance_texel(instance, 0), instance_texel(instance, 1), instance_texel(instance, 2));
}

mari_playback playback_of(int instance, int pose)
{
    vec4 clock = instance_texel(instance, 5);
#ifdef MARI_POSED
    return mari_find_pose(pose, int(clock.z));
#else
    vec4 old_clock = instance_texel(instance, 7);
    return mari_playback(mari_seek(instance_texel(instance, 4), clock.x + clock.y * time),
                         mari_seek(instance_texel(instance, 6), old_clock.x + old_clock.y * time),
                         clamp((old_clock.z - time) * old_clock.w, 0.0, 1.0), int(clock.z));
#endif
}
`;
