// MToon, unlit and PBR surfaces under three.js's own lights, shadows, fog and tone mapping.
// A source says where the vertices are and what the surface is made of. This file lights it.
import * as THREE from 'three';
import { mtoon } from './decoders.js';

/**
 * GLSL for one way of storing a mesh. All of it may use shaders/mtoon.glsl, and the define of its
 * pass: PASS_surface, PASS_outline, or PASS_shadow.
 * @typedef {object} Source
 * @property {Record<string, string | number>} defines
 * @property {Record<string, THREE.IUniform>} uniforms
 * @property {string} [common] comes first in both stages, and must then define `mari_unit`
 * @property {string} shared for both stages
 * @property {string} vertex defines
 *   `void place_vertex(out vec3 point, out vec3 direction, out vec2 outline_width)`, in the space of
 *   the THREE.Mesh. The width is in units of `direction`, and in heights of the screen. It may define
 *   SHADOWED_POINT, the point at which shadows are looked up in place of `point`.
 * @property {string} fragment defines `Coat read_coat()`, which is called first and may take
 *   derivatives, and `void read_surface(inout Surface surface, Pixel pixel)`. With the define
 *   HAS_OWN_LIGHT it also has `bool own_light`, and `vec3 light_by_itself(Surface, Pixel, bool is_toon)`
 *   for when that is set.
 */

const unit = /* glsl */ `
vec3 mari_unit(vec3 v)
{
    float length_sq = dot(v, v);
    return length_sq > 1e-24 ? v * inversesqrt(length_sq) : vec3(0.0, 1.0, 0.0);
}
`;

const varyings = /* glsl */ `
#include <common>
varying vec3 vViewPosition; // from the point to the camera; three.js's chunks know it by this name
varying vec3 v_view_normal;
#ifdef PASS_distance
flat varying vec2 v_near_and_far;
#endif
`;

const vertexMain = /* glsl */ `
#ifndef HAS_NORMAL
#define HAS_NORMAL
#endif
#ifndef SHADOWED_POINT
#define SHADOWED_POINT point
#endif
#include <clipping_planes_pars_vertex>
#ifndef PASS_shadow
#include <fog_pars_vertex>
#include <shadowmap_pars_vertex>
#include <logdepthbuf_pars_vertex>
#endif

void main()
{
    vec3 point, direction;
    vec2 outline_width = vec2(0.0);
    place_vertex(point, direction, outline_width);
    vec4 mvPosition = modelViewMatrix * vec4(point, 1.0);
    direction = mat3(modelViewMatrix) * direction;
    vec3 transformedNormal = v_view_normal = mari_unit(direction);
    vViewPosition = -mvPosition.xyz;
    gl_Position = projectionMatrix * mvPosition;
#ifdef PASS_outline
    gl_Position += projectionMatrix * vec4(direction * outline_width.x, 0.0);
    gl_Position = mtoon_widen_outline(gl_Position, v_view_normal.xy, projectionMatrix[0][0] / projectionMatrix[1][1], outline_width.y);
#endif
#ifdef PASS_distance
    v_near_and_far = projectionMatrix[3][2] / (projectionMatrix[2][2] + vec2(-1.0, 1.0));
#endif
#include <clipping_planes_vertex>
#ifndef PASS_shadow
    vec4 worldPosition = modelMatrix * vec4(SHADOWED_POINT, 1.0);
#include <logdepthbuf_vertex>
#include <shadowmap_vertex>
#include <fog_vertex>
#endif
}
`;

const structs = /* glsl */ `
const int SHADING_PBR = 0, SHADING_UNLIT = 1, SHADING_MTOON = 2;

// What decides whether a pixel is drawn.
struct Coat {
    vec4 color;
    int shading;
    float cutoff; // of alpha
    bool blends, double_sided;
};

// In the camera's space. "normal" is "front_normal", reversed on a back face.
struct Pixel {
    vec3 normal, front_normal, to_eye, position_dx, position_dy;
    float normal_change;
};

// It arrives with "base" and "normal" set, "occlusion" at 1, and the rest at 0.
struct Surface {
    vec3 base, normal, emission;
    vec3 shade, rim, outline; // "rim" is mtoon_rim times its picture
    float shift, toony, rim_lighting, outline_lighting;
    float roughness, metallic, occlusion;
};

// From 0 up to 1, and evenly spread among neighbours: Roberts's R2 sequence. Where one character
// keeps the pixels below a share and another those above it, they cross-fade with no sorting.
float pixel_rank()
{
    return fract(dot(floor(gl_FragCoord.xy), vec2(0.75487767, 0.56984029)));
}
`;

const readers = /* glsl */ `
Pixel read_pixel(vec3 to_eye)
{
    vec3 normal = mari_unit(v_view_normal);
    return Pixel(normal, normal, to_eye, -dFdx(vViewPosition), -dFdy(vViewPosition), length(fwidth(v_view_normal)));
}

Surface read_whole_surface(Coat coat, inout Pixel pixel)
{
#ifdef PASS_surface
    if (!gl_FrontFacing) pixel.normal = -pixel.front_normal;
#endif
    vec3 none = vec3(0.0);
    Surface surface = Surface(coat.color.rgb, pixel.normal, none, none, none, none, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0);
    if (coat.shading != SHADING_UNLIT) read_surface(surface, pixel);
    return surface;
}
`;

// three.js darkens a light by its shadow. MToon keeps the light, and shows the shade colour there.
const lightLoops = THREE.ShaderChunk.lights_fragment_begin.replace(/directLight\.color \*= \(/g, 'unshadowed = (');

const lighting = /* glsl */ `
#include <fog_pars_fragment>
#include <lights_pars_begin>
#include <shadowmap_pars_fragment>
#include <logdepthbuf_pars_fragment>

struct Lit {
    Surface surface;
    bool is_toon;
    float normal_change;
};

float unshadowed = 1.0; // of the light in hand

// Lambert, and GGX with Smith's correlated masking and Schlick's Fresnel term, times pi.
vec3 reflect_pbr(Surface surface, vec3 to_light, vec3 to_eye)
{
    vec3 halfway = mari_unit(to_light + to_eye);
    float lit = saturate(dot(surface.normal, to_light)), seen = saturate(dot(surface.normal, to_eye));
    float alpha_sq = pow4(clamp(surface.roughness, 0.0525, 1.0));
    float facets = alpha_sq / pow2(pow2(saturate(dot(surface.normal, halfway))) * (alpha_sq - 1.0) + 1.0);
    float masking = lit * sqrt(mix(seen * seen, 1.0, alpha_sq)) + seen * sqrt(mix(lit * lit, 1.0, alpha_sq));
    vec3 fresnel = mix(mix(vec3(0.04), surface.base, surface.metallic), vec3(1.0), pow(1.0 - saturate(dot(to_eye, halfway)), 5.0));
    return lit * (surface.base * (1.0 - surface.metallic) + fresnel * facets * 0.5 / max(masking, 1e-6));
}

// "directSpecular" sums all the light that arrives, which is what lights a rim.
void add_light(IncidentLight light, vec3 position, vec3 normal, vec3 to_eye, vec3 coat_normal, Lit lit, inout ReflectedLight sum)
{
    Surface surface = lit.surface;
    vec3 color = light.color * RECIPROCAL_PI;
    sum.directSpecular += color;
    sum.directDiffuse += lit.is_toon
        ? mtoon_diffuse(mix(surface.shade, surface.base, unshadowed), surface.shade, dot(normal, light.direction) + surface.shift,
                        surface.toony, lit.normal_change, color, vec3(0.0))
        : color * unshadowed * reflect_pbr(surface, light.direction, to_eye);
    unshadowed = 1.0;
}
#define RE_Direct add_light
#define RE_IndirectDiffuse

vec3 light_surface(Lit material)
{
    Surface surface = material.surface;
    vec3 normal = surface.normal;
    ReflectedLight reflectedLight = ReflectedLight(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
${lightLoops}
    vec3 ambient = irradiance * RECIPROCAL_PI;
    vec3 albedo = material.is_toon ? surface.base : mix(surface.base, vec3(1.0), 0.04 * (1.0 - surface.metallic)); // with its gloss
    return reflectedLight.directDiffuse + albedo * surface.occlusion * ambient +
           mtoon_partly_lit(surface.rim, reflectedLight.directSpecular + ambient, surface.rim_lighting) + surface.emission;
}
`;

const fragmentMain = /* glsl */ `
#include <packing>
#include <clipping_planes_pars_fragment>
#ifndef PASS_shadow
${lighting}
#endif

void main()
{
    Pixel pixel = read_pixel(isOrthographic ? vec3(0.0, 0.0, 1.0) : mari_unit(vViewPosition));
    vec3 turn = max(abs(dFdx(pixel.normal)), abs(dFdy(pixel.normal)));
    float curving = max(max(turn.x, turn.y), turn.z); // within this pixel, which spreads a highlight
    Coat coat = read_coat();
    vec4 diffuseColor = coat.color;
#include <clipping_planes_fragment>
#ifdef PASS_shadow
    if (coat.color.a < (coat.blends ? 0.5 : coat.cutoff)) discard;
    // Older releases of three.js read this colour, and newer ones the depth buffer.
#ifdef PASS_distance
    gl_FragColor = packDepthToRGBA(saturate((length(vViewPosition) - v_near_and_far.x) / (v_near_and_far.y - v_near_and_far.x)));
#else
    gl_FragColor = packDepthToRGBA(gl_FragCoord.z);
#endif
#else
    vec3 color = coat.color.rgb;
    Surface surface = read_whole_surface(coat, pixel);
#ifdef PASS_outline
    if (coat.color.a < (coat.blends ? 0.95 : coat.cutoff)) discard;
#else
    if (coat.color.a < coat.cutoff || (!gl_FrontFacing && !coat.double_sided)) discard;
#endif
#include <logdepthbuf_fragment>
    surface.roughness += curving;
#ifdef HAS_OWN_LIGHT
    if (coat.shading != SHADING_UNLIT && own_light) color = light_by_itself(surface, pixel, coat.shading == SHADING_MTOON);
    else
#endif
    if (coat.shading != SHADING_UNLIT) color = light_surface(Lit(surface, coat.shading == SHADING_MTOON, pixel.normal_change));
#ifdef PASS_outline
    gl_FragColor = vec4(mtoon_partly_lit(surface.outline, color, surface.outline_lighting), 1.0);
#else
    gl_FragColor = vec4(color, coat.blends ? coat.color.a : 1.0);
#endif
#include <tonemapping_fragment>
#include <colorspace_fragment>
#include <fog_fragment>
#endif
}
`;

/** @param {Source} source Gives the two stages, up to their `main`. */
export function openShaders(source) {
  const head = [varyings, source.common ?? unit, mtoon, source.shared].join('\n');
  return { vertex: [head, source.vertex].join('\n'), fragment: [head, structs, source.fragment, readers].join('\n') };
}

/**
 * @param {'surface' | 'outline' | 'shadow' | 'distance'} pass The last two are a mesh's
 *   `customDepthMaterial` and `customDistanceMaterial`, and both define PASS_shadow.
 * @param {Source} source
 * @param {THREE.ShaderMaterialParameters} [parameters] such as `side` and `transparent`
 */
export function createLitMaterial(pass, source, parameters) {
  const isSeen = pass === 'surface' || pass === 'outline';
  const { vertex, fragment } = openShaders(source);
  const sceneUniforms = isSeen ? THREE.UniformsUtils.merge([THREE.UniformsLib.lights, THREE.UniformsLib.fog]) : {};
  return new THREE.ShaderMaterial({
    name: `marionette ${pass}`,
    defines: { ...source.defines, [`PASS_${pass}`]: 1, ...(isSeen ? {} : { PASS_shadow: 1 }) },
    uniforms: { ...sceneUniforms, ...source.uniforms },
    vertexShader: vertex + vertexMain,
    fragmentShader: fragment + fragmentMain,
    side: pass === 'outline' ? THREE.BackSide : THREE.FrontSide,
    lights: isSeen,
    fog: isSeen,
    clipping: true,
    ...parameters,
  });
}
