// The materials of impostors: those that draw a mesh into cells, and the one that lights a cell on its card.
import * as THREE from 'three';
import { PAGE_COLUMNS, PAGE_ROWS } from './cards.js';
import * as decoders from './decoders.js';
import { createLitMaterial, openShaders } from './mtoon.js';
import { ownLight, sideOf, tables } from './shaders.js';

/** @import { Manifest } from './manifest.js' */
/** @import { Source } from './mtoon.js' */

const cardsAndCells = /* glsl */ `
${decoders.impostor}
uniform highp sampler2D cards;

vec3 turn_by(vec4 rotation, vec3 v)
{
    vec3 twice = 2.0 * cross(rotation.xyz, v);
    return v + rotation.w * twice + cross(rotation.xyz, twice);
}
`;

const cellVertex = /* glsl */ `
${cardsAndCells}
uniform int page;
uniform vec4 cell_clip;  // as mari_seek takes it
uniform vec3 cell_clock; // the moment of the page's first cell, the seconds to the next, and the depth that the clip spans
varying vec2 v_in_cell;

void main()
{
    const vec2 grid = vec2(${PAGE_COLUMNS}, ${PAGE_ROWS});
    mari_cursor moment = mari_seek(cell_clip, cell_clock.x + cell_clock.y * float(gl_InstanceID));
    mari_card card = mari_find_card(cards, vec4(page * int(grid.x * grid.y) + gl_InstanceID, 0.0, 0.0, 0.0), 0.0);
    vec3 point, direction;
    vec2 outline_width;
    pose_vertex(point, direction, outline_width, mari_playback(moment, moment, 0.0, -1));
    v_moment = vec3(moment.frame, moment.next, moment.blend);

    vec4 back = card.rotation * vec4(-1.0, -1.0, -1.0, 1.0);
    point = turn_by(back, point + direction * outline_width.x - card.corner);
    v_view_normal = turn_by(back, direction);
    vViewPosition = -point;
    v_in_cell = point.xy / vec2(turn_by(back, card.across).x, turn_by(back, card.up).y);
    vec2 on_page = (vec2(card.place.xy) / vec2(MARI_CELL_WIDTH, MARI_CELL_HEIGHT) + v_in_cell) / grid;
    gl_Position = projectionMatrix * vec4(2.0 * on_page - 1.0, point.z / cell_clock.z, 1.0);
}
`;

const cellFragment = /* glsl */ `
${decoders.impostor}
varying vec2 v_in_cell;
out uvec4 texel;

// The lit share of a rim goes into the base and shade colours, which take the same light.
mari_paint toon_paint(Surface surface)
{
    vec3 rim = surface.rim_lighting * surface.rim;
    mari_paint paint = mari_paint(surface.base + rim, surface.shade + rim, surface.emission + surface.rim - rim, surface.normal, MATERIAL);
#ifdef PASS_outline
    paint.base *= surface.outline_lighting * surface.outline;
    paint.shade *= surface.outline_lighting * surface.outline;
    paint.glow = mtoon_partly_lit(surface.outline, paint.glow, surface.outline_lighting);
#endif
    return paint;
}

void main()
{
    Pixel pixel = read_pixel(vec3(0.0, 0.0, 1.0));
    Coat coat = read_coat();
    Surface surface = read_whole_surface(coat, pixel);
    // A cell cannot blend, so a translucent surface gets its share of the texels.
    if (coat.color.a < (coat.blends ? max(pixel_rank(), coat.cutoff) : coat.cutoff)) discard;
    if (v_in_cell != clamp(v_in_cell, 0.0, 1.0)) discard; // a morph may reach past the card
#ifdef PASS_surface
    if (!gl_FrontFacing && !coat.double_sided) discard;
#endif
    mari_paint paint = mari_paint(surface.base, vec3(surface.roughness, surface.metallic, surface.occlusion), surface.emission,
                                  surface.normal, MATERIAL);
    if (coat.shading == SHADING_MTOON) paint = toon_paint(surface);
    texel = mari_pack_paint(paint, mari_pixel_rank(gl_FragCoord.yx));
}
`;

const cardShared = /* glsl */ `
${tables}
${cardsAndCells}
varying vec2 v_texel;
flat varying ivec4 v_cell; // its place, and in w the instance's face
flat varying vec4 v_tint;  // in w, the share of the pixels that the mesh leaves to the card
flat varying vec3 v_right, v_up;
`;

const cardVertex = /* glsl */ `
in uint instance_number;
in vec4 instance_strip; // its first cell, the intervals between its cells, their rate, and the card's share
uniform float ground;    // in the instance's own space
uniform float half_depth; // of the body

// The body's surface is nearer than its card, which would lie in the body's own shadow.
vec3 surface_point;
#define SHADOWED_POINT surface_point

void place_vertex(out vec3 point, out vec3 direction, out vec2 outline_width)
{
    int instance = int(instance_number), number = gl_VertexID % 3 + gl_VertexID / 3;
    vec4 clock = instance_texel(instance, 5);
    mari_card card = mari_find_card(cards, vec4(instance_strip.xyz, instance_texel(instance, 4).w), clock.x + clock.y * time);
    mat3x4 place = place_of(instance);
    mat3 view_from_own = mat3(modelViewMatrix) * transpose(mat3(place));
    vec3 middle = (modelViewMatrix * vec4(vec4(card.corner + 0.5 * card.across, 1.0) * place, 1.0)).xyz;
    vec3 to_eye = mari_unit((isOrthographic ? vec3(0.0, 0.0, 1.0) : -middle) * view_from_own);
    vec2 corner = vec2(number & 1, number >> 1);
    point = mari_card_corner(card, corner, to_eye, ground);
    surface_point = vec4(point + half_depth * to_eye, 1.0) * place;
    point = vec4(point, 1.0) * place;
    direction = vec4(turn_by(card.rotation, vec3(0.0, 0.0, 1.0)), 0.0) * place;
    outline_width = vec2(0.0);
    v_right = mari_unit(view_from_own * turn_by(card.rotation, vec3(1.0, 0.0, 0.0)));
    v_up = mari_unit(view_from_own * turn_by(card.rotation, vec3(0.0, 1.0, 0.0)));
    v_texel = corner * vec2(MARI_CELL_WIDTH, MARI_CELL_HEIGHT);
    v_cell = ivec4(card.place, clock.z);
    v_tint = vec4(instance_texel(instance, 3).rgb, instance_strip.w);
}
`;

const cardFragment = /* glsl */ `
uniform highp usampler2DArray cells;
uniform bool is_multisampled;

mari_paint paint; // this pixel's
vec4 dye;
#define MATERIAL paint.material

Coat read_coat()
{
    vec2 dx = dFdx(v_texel), dy = dFdy(v_texel);
    float coverage;
    if (is_multisampled) {
        coverage = mari_average_paint(paint, cells, v_cell.xyz, v_texel, dx, dy);
    } else {
        paint = mari_unpack_paint(mari_cell_texel(cells, v_cell.xyz, v_texel));
        coverage = paint.material < 0 ? 0.0 : 1.0;
    }
    if (coverage == 0.0 || pixel_rank() >= v_tint.w) discard;
    mari_cursor unused = mari_cursor(0, 0, 0.0);
    dye = mari_material_color(mari_playback(unused, unused, 0.0, v_cell.w), MATERIAL) * vec4(v_tint.rgb, 1.0);
    return Coat(vec4(mtoon_dye(paint.base, dye), coverage), int(column(MATERIAL, COLUMN_KIND).x), 0.0, true, true);
}

void read_surface(inout Surface surface, inout Pixel pixel)
{
    pixel.normal_change = 0.35; // on a body this small
    surface.normal = mari_unit(mat3(v_right, v_up, pixel.front_normal) * paint.normal);
    surface.emission = paint.glow;
    if (int(column(MATERIAL, COLUMN_KIND).x) == SHADING_PBR) {
        surface.roughness = paint.shade.x + 0.5 * pixel.normal_change;
        surface.metallic = paint.shade.y;
        surface.occlusion = paint.shade.z;
        return;
    }
    vec4 toon = column(MATERIAL, COLUMN_TOON);
    surface.shade = mtoon_dye(paint.shade, dye);
    surface.shift = toon.x;
    surface.toony = toon.y;
}

${ownLight}
`;

/**
 * @param {Manifest} manifest
 * @param {Source} source of the meshes, with the defines and uniforms of impostors added
 */
export function createCellMaterials(manifest, source) {
  const { vertex, fragment } = openShaders(source);
  const create = (/** @type {string} */ pass, /** @type {THREE.Side} */ side) => new THREE.ShaderMaterial({
    name: `marionette cell ${pass}`,
    glslVersion: THREE.GLSL3,
    defines: { ...source.defines, INTO_CELLS: 1, [`PASS_${pass}`]: 1 },
    uniforms: { ...source.uniforms, time: { value: 0 } }, // a cell is drawn once, and must not depend on when
    vertexShader: vertex + cellVertex,
    fragmentShader: fragment + cellFragment,
    side,
    blending: THREE.NoBlending,
  });
  return { surface: create('surface', sideOf(manifest)), outline: create('outline', THREE.BackSide) };
}

/** @param {Source} source likewise */
export function createCardMaterial(source) {
  return createLitMaterial('surface', { ...source, shared: cardShared, vertex: cardVertex, fragment: cardFragment }, {
    side: THREE.DoubleSide,
    // A card's alpha is its coverage, and the picture's alpha must not fall to that.
    alphaToCoverage: true,
    blending: THREE.CustomBlending,
    blendSrc: THREE.OneFactor,
    blendDst: THREE.ZeroFactor,
    blendEquationAlpha: THREE.MaxEquation,
  });
}
