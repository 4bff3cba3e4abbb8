// A whole crowd as a source for mtoon.js, around the native renderer's decoders and shading formulas.
import * as THREE from 'three';
import * as decoders from './decoders.js';
import { readInstance, SHARE_SHIFT, WHOLE_SHARE } from './instances.js';
import { materialDefines } from './materials.js';
import { createLitMaterial } from './mtoon.js';

/** @import { Bake } from './bake.js' */
/** @import { Manifest, Pass } from './manifest.js' */
/** @import { Source } from './mtoon.js' */

/** GLSL that reads the instances and the materials. */
export const tables = /* glsl */ `
${readInstance}

uniform highp sampler2D materials;

vec4 column(int material, int number)
{
    return texelFetch(materials, ivec2(number, material), 0);
}
`;

const shared = /* glsl */ `
${decoders.picture}
${tables}

// Both UV sets with their screen derivatives, and what expressions add to their transform.
struct Mapping {
    vec4 uvs, dx, dy, change;
};

// False, leaving "texel" alone, when the slot has no picture.
bool read_slot(inout vec4 texel, int material, int slot, Mapping mapping, bool is_data)
{
    if ((USED_SLOTS >> slot & 1) == 0) return false;
    int first = FIRST_SLOT + 4 * slot;
    mari_picture picture = mari_picture(column(material, first), column(material, first + 1));
    if (picture.rectangle.z == 0.0) return false;
    vec4 transform = column(material, first + 2) + mapping.change, rest = column(material, first + 3);
    if (rest.z > 0.5) mapping = Mapping(mapping.uvs.zwzw, mapping.dx.zwzw, mapping.dy.zwzw, transform);
    vec2 uv = turn_uv(mapping.uvs.xy * transform.xy, rest.xy) + transform.zw;
    float level = mari_picture_level(picture, mapping.dx.xy * transform.xy, mapping.dy.xy * transform.xy);
    texel = is_data ? vec4(mari_picture_data(picture, uv, level).rgb, rest.w) // w: its strength
                    : mari_picture_color(picture, uv, level);
    return true;
}

// MToon's scrolling and turning, which moves every picture but its own mask and the matcap.
Mapping animate(int material, Mapping mapping)
{
    vec3 motion = column(material, COLUMN_UV_SPEED).xyz * time;
    if (motion != vec3(0.0)) {
        vec4 mask = vec4(1.0);
        read_slot(mask, material, SLOT_UV_MASK, mapping, true);
        mapping.uvs = mtoon_animate_uvs(mapping.uvs, motion * mask.b);
    }
    return mapping;
}

varying vec4 v_uvs;
varying vec4 v_color;
flat varying vec4 v_dye; // with the tint multiplied in
flat varying ivec4 v_numbers; // the material, the instance, its pose and its impostor's share
#ifdef INTO_CELLS
flat varying vec3 v_moment; // a cursor, for a cell has no instance
#endif
`;

const vertex = /* glsl */ `
in vec4 vertex_uvs;
in vec4 vertex_color;
in uint instance_number;
in uint first_pose; // that of the draw call's first instance

// In the instance's own space.
void pose_vertex(out vec3 point, out vec3 direction, out vec2 outline_width, mari_playback playback)
{
    int material = int(mari_ids.y);
    mari_decode(point, direction, playback);
    vec4 tile = column(material, COLUMN_TILE);
    v_uvs = vec4(vertex_uvs.xy * tile.xy + tile.zw, vertex_uvs.zw);
    v_color = vertex_color;
    v_dye = mari_material_color(playback, material);
    v_numbers = ivec4(material, 0, 0, 0);
    outline_width = vec2(0.0);
#ifdef PASS_outline
    vec4 share = vec4(1.0);
    read_slot(share, material, SLOT_OUTLINE_WIDTH, animate(material, Mapping(v_uvs, vec4(0.0), vec4(0.0), vec4(0.0))), true);
    outline_width = column(material, COLUMN_FINISH).xy * share.g;
#endif
}

void place_vertex(out vec3 point, out vec3 direction, out vec2 outline_width)
{
    int instance = instance_of(instance_number), pose = int(first_pose) + gl_InstanceID;
    pose_vertex(point, direction, outline_width, playback_of(instance, pose));
    mat3x4 place = place_of(instance);
    point = vec4(point, 1.0) * place;
    direction = vec4(direction, 0.0) * place;
    v_dye.rgb *= instance_texel(instance, 3).rgb;
    v_numbers.yzw = ivec3(instance, pose, instance_number >> ${SHARE_SHIFT});
}
`;

/** GLSL for the crowd's own light. It needs the define MATERIAL. */
export const ownLight = /* glsl */ `
${decoders.pbr}

uniform bool own_light;
uniform vec3 light_direction; // towards it, in the world
uniform vec3 light_color;
uniform vec3 sky_color;
uniform vec3 ground_color;

// As the native renderer lights it.
vec3 light_by_itself(Surface surface, Pixel pixel, bool is_toon)
{
    mat3 world_from_view = transpose(mat3(viewMatrix));
    vec3 normal = world_from_view * surface.normal, to_light = normalize(light_direction);
    if (!is_toon) {
        return surface.emission + shade_pbr(surface.base, vec3(surface.roughness, surface.metallic, surface.occlusion), normal,
                                            world_from_view * pixel.to_eye, to_light, light_color, sky_color, ground_color);
    }
    vec3 ambient = mtoon_ambient(normal.y, column(MATERIAL, COLUMN_TOON).z, sky_color, ground_color);
    return surface.emission + mtoon_partly_lit(surface.rim, light_color + ambient, surface.rim_lighting) +
           mtoon_diffuse(surface.base, surface.shade, dot(normal, to_light) + surface.shift, surface.toony, pixel.normal_change,
                         light_color, ambient);
}
`;

const fragment = /* glsl */ `
#define MATERIAL v_numbers.x
${ownLight}

Mapping moved; // this pixel's

vec4 value(int number)
{
    vec4 own = column(MATERIAL, number);
#if MARI_VALUE_COUNT > 0
    int driven = int(column(MATERIAL, COLUMN_DRIVEN + (number >> 2))[number & 3]);
#ifdef INTO_CELLS
    mari_cursor moment = mari_cursor(int(v_moment.x), int(v_moment.y), v_moment.z);
    own += mari_material_change(mari_playback(moment, moment, 0.0, -1), driven);
#else
    if (driven >= 0) own += mari_material_change(playback_of(v_numbers.y, v_numbers.z), driven);
#endif
#endif
    return own;
}

vec4 read_color(int slot, Mapping mapping, float absent)
{
    vec4 texel = vec4(absent);
    read_slot(texel, MATERIAL, slot, mapping, false);
    return texel;
}

vec4 read_data(int slot, float absent)
{
    vec4 texel = vec4(absent);
    read_slot(texel, MATERIAL, slot, moved, true);
    return texel;
}

Coat read_coat()
{
    moved = animate(MATERIAL, Mapping(v_uvs, dFdx(v_uvs), dFdy(v_uvs), vec4(0.0)));
    moved.change = value(COLUMN_UV_TRANSFORM) - column(MATERIAL, COLUMN_UV_TRANSFORM);
    vec4 kind = column(MATERIAL, COLUMN_KIND);
    Coat coat = Coat(value(COLUMN_BASE_COLOR) * read_color(SLOT_BASE, moved, 1.0), int(kind.x), kind.w, kind.y > 0.5, kind.z > 0.5);
    if (coat.shading != SHADING_MTOON) coat.color *= v_color;
    coat.color.rgb = mtoon_dye(coat.color.rgb, v_dye);
#ifndef INTO_CELLS
    if (pixel_rank() >= instance_texel(v_numbers.y, 3).w) discard;
#endif
#ifndef PASS_shadow
    if (pixel_rank() < float(v_numbers.w) / ${WHOLE_SHARE}.0) discard;
#endif
#if defined(PASS_shadow) && defined(DOUBLE_SIDED)
    // In three.js only the back of a single-sided surface casts a shadow, lest it shade itself.
    if (gl_FrontFacing && !coat.double_sided && !own_light) discard;
#endif
    return coat;
}

vec3 read_rim(vec3 normal, Pixel pixel, vec4 mixes)
{
    vec2 uv = mtoon_matcap_uv(normal, pixel.to_eye, vec3(0.0, 1.0, 0.0));
    vec4 blur = vec4(0.25 * pixel.normal_change);
    vec3 matcap = read_color(SLOT_MATCAP, Mapping(uv.xyxy, blur, blur, vec4(0.0)), 0.0).rgb;
    return mtoon_rim(matcap * value(COLUMN_MATCAP_COLOR).rgb, value(COLUMN_RIM_COLOR).rgb,
                     dot(normal, pixel.to_eye), mixes.y, mixes.x) * read_color(SLOT_RIM, moved, 1.0).rgb;
}

void read_surface(inout Surface surface, Pixel pixel)
{
    vec4 bend = vec4(0.0);
    if (read_slot(bend, MATERIAL, SLOT_NORMAL, moved, true)) {
        surface.normal = map_normal(pixel.normal, pixel.front_normal, bend.rgb, bend.w, pixel.position_dx, pixel.position_dy,
                                    moved.dx.xy, moved.dy.xy);
    }
    surface.emission = value(COLUMN_EMISSION).rgb * read_color(SLOT_EMISSION, moved, 1.0).rgb;
    if (int(column(MATERIAL, COLUMN_KIND).x) == SHADING_PBR) {
        vec2 finish = column(MATERIAL, COLUMN_FINISH).zw * read_data(SLOT_METALLIC_ROUGHNESS, 1.0).gb;
        vec4 occlusion = read_data(SLOT_OCCLUSION, 1.0);
        surface.roughness = finish.x;
        surface.metallic = finish.y;
        surface.occlusion = mix(1.0, occlusion.r, occlusion.w);
        return;
    }
    vec4 toon = column(MATERIAL, COLUMN_TOON), mixes = column(MATERIAL, COLUMN_MIXES), shift = read_data(SLOT_SHADING_SHIFT, 0.0);
    surface.shade = mtoon_dye(value(COLUMN_SHADE_COLOR).rgb * read_color(SLOT_SHADE, moved, 1.0).rgb, v_dye);
    surface.rim = read_rim(surface.normal, pixel, mixes);
    surface.outline = value(COLUMN_OUTLINE_COLOR).rgb;
    surface.shift = toon.x + shift.r * shift.w;
    surface.toony = toon.y;
    surface.rim_lighting = mixes.z;
    surface.outline_lighting = mixes.w;
}
`;

/** @param {Bake} bake */
function movesMorphs({ manifest: { frameCount, record }, textures }) {
  const floats = new Float32Array(/** @type {{data: Uint32Array}} */ (textures.mari_frames.image).data.buffer);
  return Array.from({ length: frameCount }, (_, frame) => frame * record.size)
    .some((first) => floats.subarray(4 * (first + 2), 4 * (first + record.firstValue)).some(Boolean));
}

/**
 * What the decoders need to know of a bake.
 * @param {Bake} bake
 * @returns {Record<string, string | number>}
 */
export function decoderDefines(bake) {
  const { manifest } = bake;
  const { mesh, record, vatBox } = manifest;
  const real = (/** @type {number} */ number) => number.toExponential();
  return {
    MARI_VERTEX_COUNT: mesh.vertexCount,
    MARI_INFLUENCE_SETS: mesh.influenceSets,
    MARI_RECORD_SIZE: record.size,
    MARI_FIRST_VALUE: record.firstValue,
    MARI_FIRST_BONE: record.firstBone,
    MARI_VALUE_COUNT: manifest.valueCount,
    MARI_MORPH_COUNT: manifest.morphs.length,
    MARI_BONE_TEXELS: manifest.boneTexels,
    MARI_DUAL_QUATERNION: +manifest.dualQuaternion,
    MARI_MOVES_ROOT: +manifest.clips.some((clip) => clip.movesRoot),
    MARI_DELTA_POSITION_RANGE: real(manifest.deltaPositionRange),
    MARI_DELTA_NORMAL_RANGE: real(manifest.deltaNormalRange),
    MARI_VAT_MIN: `vec3(${vatBox.min.map(real)})`,
    MARI_VAT_MAX: `vec3(${vatBox.max.map(real)})`,
    MARI_CROSS_FADE: 1,
    MARI_FACES: 1,
    ...(movesMorphs(bake) ? {} : { MARI_STILL_MORPHS: 1 }),
  };
}

/**
 * @param {Manifest} manifest
 * @param {Record<string, string | number>} defines of the decoders
 * @param {Record<string, THREE.IUniform>} uniforms
 * @returns {Source}
 */
export function createSource(manifest, defines, uniforms) {
  const layerDefines = uniforms.mari_layers.value.userData.defines;
  return {
    defines: { ...defines, ...materialDefines(manifest), ...layerDefines, HAS_OWN_LIGHT: 1 },
    uniforms,
    common: decoders.common,
    shared,
    vertex: (manifest.mode === 'vat' ? decoders.vat : decoders.bones) + vertex,
    fragment,
  };
}

/** @param {Manifest} manifest Where materials differ, the fragment shader does the culling. */
export const sideOf = ({ materials }) => (materials.some(({ doubleSided }) => doubleSided) ? THREE.DoubleSide : THREE.FrontSide);

/**
 * @param {Manifest} manifest
 * @param {Source} source
 * @returns {Record<Pass | 'shadow' | 'distance', THREE.ShaderMaterial>}
 */
export function createMaterials(manifest, source) {
  const side = sideOf(manifest);
  return {
    opaque: createLitMaterial('surface', source, { side }),
    outline: createLitMaterial('outline', source),
    blendDepth: createLitMaterial('surface', source, { side, transparent: true }),
    blend: createLitMaterial('surface', source, { side, transparent: true, depthWrite: false }),
    shadow: createLitMaterial('shadow', source),
    distance: createLitMaterial('distance', source),
  };
}
