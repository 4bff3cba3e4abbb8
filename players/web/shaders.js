// A whole crowd's materials in three.js, around the native renderer's decoders and shading formulas.
import * as THREE from 'three';
import * as decoders from './decoders.js';
import { materialDefines } from './materials.js';

/** @import { Manifest, Pass } from './manifest.js' */

const shared = /* glsl */ `
${decoders.common}
${decoders.picture}
${decoders.mtoon}

uniform highp sampler2D materials;
uniform highp sampler2D instances; // eight texels each, as crowd.js writes them
uniform float time;

vec4 column(int material, int number)
{
    return texelFetch(materials, ivec2(number, material), 0);
}

vec4 instance_texel(int instance, int number)
{
    return texelFetch(instances, ivec2((instance & 255) * 8 + number, instance >> 8), 0);
}

mari_playback playback_of(int instance)
{
    vec4 clock = instance_texel(instance, 5), old_clock = instance_texel(instance, 7);
    return mari_playback(mari_seek(instance_texel(instance, 4), clock.x + clock.y * time),
                         mari_seek(instance_texel(instance, 6), old_clock.x + old_clock.y * time),
                         clamp((old_clock.z - time) * old_clock.w, 0.0, 1.0), int(clock.z));
}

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

varying vec3 v_position; // this and the normal are in the camera's space
varying vec3 v_normal;
varying vec4 v_uvs;
varying vec4 v_color;
flat varying ivec2 v_material_and_instance;
`;

const vertexMain = /* glsl */ `
#include <fog_pars_vertex>

in vec4 vertex_uvs;
in vec4 vertex_color;
in uint instance_number;

void main()
{
    int material = int(mari_ids.y), instance = int(instance_number);
    vec3 point, direction;
    mari_decode(point, direction, playback_of(instance));
    mat4 view_from_instance = modelViewMatrix * transpose(mat4(instance_texel(instance, 0),
        instance_texel(instance, 1), instance_texel(instance, 2), 0.0, 0.0, 0.0, 1.0));
    vec4 mvPosition = view_from_instance * vec4(point, 1.0); // three.js's fog knows it by this name
    direction = mat3(view_from_instance) * direction;
    vec4 tile = column(material, COLUMN_TILE);
    v_position = mvPosition.xyz;
    v_normal = mari_unit(direction);
    v_uvs = vec4(vertex_uvs.xy * tile.xy + tile.zw, vertex_uvs.zw);
    v_color = vertex_color;
    v_material_and_instance = ivec2(material, instance);
    gl_Position = projectionMatrix * mvPosition;
#ifdef PASS_outline
    vec4 share = vec4(1.0);
    read_slot(share, material, SLOT_OUTLINE_WIDTH, animate(material, Mapping(v_uvs, vec4(0.0), vec4(0.0), vec4(0.0))), true);
    vec2 width = column(material, COLUMN_FINISH).xy * share.g; // in metres, and in screen heights
    gl_Position += projectionMatrix * vec4(direction * width.x, 0.0);
    gl_Position = mtoon_widen_outline(gl_Position, v_normal.xy, projectionMatrix[0][0] / projectionMatrix[1][1], width.y);
#endif
#include <fog_vertex>
}
`;

const fragmentMain = /* glsl */ `
#include <fog_pars_fragment>
#include <packing>
${decoders.pbr}

uniform vec3 light_direction; // towards it, in the world
uniform vec3 light_color;
uniform vec3 sky_color;
uniform vec3 ground_color;

#define MATERIAL v_material_and_instance.x

vec4 value(int number)
{
    vec4 own = column(MATERIAL, number);
#if MARI_VALUE_COUNT > 0
    int driven = int(column(MATERIAL, COLUMN_DRIVEN + (number >> 2))[number & 3]);
    if (driven >= 0) own += mari_material_change(playback_of(v_material_and_instance.y), driven);
#endif
    return own;
}

vec4 read_color(int slot, Mapping mapping, float absent)
{
    vec4 texel = vec4(absent);
    read_slot(texel, MATERIAL, slot, mapping, false);
    return texel;
}

Mapping animated_mapping()
{
    Mapping mapping = animate(MATERIAL, Mapping(v_uvs, dFdx(v_uvs), dFdy(v_uvs), vec4(0.0)));
    mapping.change = value(COLUMN_UV_TRANSFORM) - column(MATERIAL, COLUMN_UV_TRANSFORM);
    return mapping;
}

vec3 mapped_normal(vec3 normal, Mapping mapping, vec3 position_dx, vec3 position_dy)
{
    vec4 texel = vec4(0.0);
    if (!read_slot(texel, MATERIAL, SLOT_NORMAL, mapping, true)) return normal;
    return map_normal(normal, v_normal, texel.rgb, texel.w, position_dx, position_dy, mapping.dx.xy, mapping.dy.xy);
}

vec3 eye_direction()
{
    return isOrthographic ? vec3(0.0, 0.0, 1.0) : mari_unit(-v_position);
}

vec3 rim_light(vec3 normal, Mapping mapping, float normal_change)
{
    vec3 to_eye = eye_direction();
    vec2 uv = mtoon_matcap_uv(normal, to_eye, vec3(0.0, 1.0, 0.0));
    vec4 blur = vec4(0.25 * normal_change), mixes = column(MATERIAL, COLUMN_MIXES);
    vec3 matcap = read_color(SLOT_MATCAP, Mapping(uv.xyxy, blur, blur, vec4(0.0)), 0.0).rgb;
    return mtoon_rim(matcap * value(COLUMN_MATCAP_COLOR).rgb, value(COLUMN_RIM_COLOR).rgb,
                     dot(normal, to_eye), mixes.y, mixes.x) * read_color(SLOT_RIM, mapping, 1.0).rgb;
}

vec3 pbr_color(vec3 base, vec3 normal, Mapping mapping)
{
    vec4 factors = vec4(1.0), occlusion = vec4(1.0);
    read_slot(factors, MATERIAL, SLOT_METALLIC_ROUGHNESS, mapping, true);
    read_slot(occlusion, MATERIAL, SLOT_OCCLUSION, mapping, true);
    vec3 finish = vec3(column(MATERIAL, COLUMN_FINISH).zw * factors.gb, mix(1.0, occlusion.r, occlusion.w));
    mat3 world_from_view = transpose(mat3(viewMatrix));
    return shade_pbr(base, finish, world_from_view * normal, world_from_view * eye_direction(),
                     normalize(light_direction), light_color, sky_color, ground_color);
}

vec3 toon_color(vec3 base, vec3 tint, vec3 normal, Mapping mapping, float normal_change)
{
    vec4 toon = column(MATERIAL, COLUMN_TOON), shift = vec4(0.0);
    read_slot(shift, MATERIAL, SLOT_SHADING_SHIFT, mapping, true);
    float facing = dot(normal, normalize(mat3(viewMatrix) * light_direction)) + toon.x + shift.r * shift.w;
    vec3 shade = value(COLUMN_SHADE_COLOR).rgb * read_color(SLOT_SHADE, mapping, 1.0).rgb * tint;
    vec3 ambient = mtoon_ambient(dot(normal, viewMatrix[1].xyz), toon.z, sky_color, ground_color);
    vec3 rim = rim_light(normal, mapping, normal_change);
    return mtoon_diffuse(base, shade, facing, toon.y, normal_change, light_color, ambient) +
           mtoon_partly_lit(rim, light_color + ambient, column(MATERIAL, COLUMN_MIXES).z);
}

void main()
{
    vec3 position_dx = dFdx(v_position), position_dy = dFdy(v_position);
    float normal_change = length(fwidth(v_normal));
    Mapping mapping = animated_mapping();
    vec4 kind = column(MATERIAL, COLUMN_KIND); // shading, whether it blends, both sides, the cutoff
    bool is_toon = kind.x == 2.0, blends = kind.y > 0.5;
    vec3 tint = instance_texel(v_material_and_instance.y, 3).rgb, normal = mari_unit(v_normal);
    vec4 color = value(COLUMN_BASE_COLOR) * read_color(SLOT_BASE, mapping, 1.0) * vec4(tint, 1.0);
    if (!is_toon) color *= v_color;
#if defined(PASS_shadow)
    if (color.a < (blends ? 0.5 : kind.w)) discard;
    gl_FragColor = packDepthToRGBA(gl_FragCoord.z); // newer releases of three.js read the depth buffer
#else
#ifdef PASS_outline
    if (color.a < (blends ? 0.95 : kind.w)) discard;
#else
    if (color.a < kind.w || (!gl_FrontFacing && kind.z < 0.5)) discard;
    if (!gl_FrontFacing) normal = -normal;
#endif
    if (kind.x != 1.0) {
        normal = mapped_normal(normal, mapping, position_dx, position_dy);
        color.rgb = is_toon ? toon_color(color.rgb, tint, normal, mapping, normal_change)
                            : pbr_color(color.rgb, normal, mapping);
        color.rgb += value(COLUMN_EMISSION).rgb * read_color(SLOT_EMISSION, mapping, 1.0).rgb;
    }
#ifdef PASS_outline
    float lighting = column(MATERIAL, COLUMN_MIXES).w;
    color = vec4(mtoon_partly_lit(value(COLUMN_OUTLINE_COLOR).rgb, color.rgb, lighting), 1.0);
#endif
    gl_FragColor = vec4(color.rgb, blends ? color.a : 1.0);
#include <tonemapping_fragment>
#include <colorspace_fragment>
#include <fog_fragment>
#endif
}
`;

/**
 * What the decoders need to know of a bake.
 * @param {Manifest} manifest
 */
function decoderDefines(manifest) {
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
  };
}

/**
 * @param {Manifest} manifest
 * @param {Pass | 'shadow'} pass
 * @param {Record<string, THREE.IUniform>} uniforms
 */
export function createMaterial(manifest, pass, uniforms) {
  const anyDoubleSided = manifest.materials.some(({ doubleSided }) => doubleSided);
  return new THREE.ShaderMaterial({
    name: `marionette ${pass}`,
    defines: {
      ...decoderDefines(manifest),
      ...materialDefines(manifest),
      [`PASS_${pass === 'outline' || pass === 'shadow' ? pass : 'surface'}`]: 1,
    },
    uniforms: { ...THREE.UniformsUtils.clone(THREE.UniformsLib.fog), ...uniforms },
    vertexShader: shared + (manifest.mode === 'vat' ? decoders.vat : decoders.bones) + vertexMain,
    fragmentShader: shared + fragmentMain,
    side: pass === 'outline' ? THREE.BackSide : anyDoubleSided ? THREE.DoubleSide : THREE.FrontSide,
    transparent: pass === 'blend' || pass === 'blendDepth',
    depthWrite: pass !== 'blend',
    fog: pass !== 'shadow',
  });
}
