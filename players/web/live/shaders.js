// The live character as a source for mtoon.js: skinning and morphs from its record, and a draw's own material.

/** In the order of mari_texture_slot. */
export const SLOTS = [
  'BASE', 'NORMAL_MAP', 'EMISSION', 'METALLIC_ROUGHNESS', 'OCCLUSION', 'SHADE', 'SHADING_SHIFT', 'MATCAP', 'RIM', 'OUTLINE_WIDTH', 'UV_MASK',
];

/** A function for each slot, which gives `absent` when the material has no picture there. */
const readers = SLOTS.map((slot, number) => /* glsl */ `
#ifdef HAS_${slot}
uniform sampler2D picture_${number};
vec4 read_${slot}(vec4 uvs, vec4 change, vec4 absent) { return texture(picture_${number}, slot_uv(${number}, uvs, change)); }
#else
#define read_${slot}(uvs, change, absent) (absent)
#endif
`).join('');

export const shared = /* glsl */ `
uniform highp sampler2D records; // apps/js/live/cast.c writes them
uniform float time[1];
uniform vec4 settings[5];        // apps/js/live/open.c lists these three
uniform vec4 values[7];
uniform vec4 slots[${2 * SLOTS.length}];
uniform int driven[7];           // for each value, its texel in a record, or -1
#define KIND settings[0]
#define TOON settings[1]
#define MIXES settings[2]
#define FINISH settings[3]
#define UV_SPEED settings[4]
const int BASE_COLOR = 0, EMISSION = 1, SHADE_COLOR = 2, MATCAP_COLOR = 3, RIM_COLOR = 4, OUTLINE_COLOR = 5, UV_TRANSFORM = 6;
const int TINT = 3, FIRST_MORPH = 4;
const vec4 ZERO = vec4(0.0), ONE = vec4(1.0);

flat varying int v_record;
varying vec4 v_uvs;
varying vec4 v_color;
flat varying vec4 v_dye; // with the tint multiplied in
flat varying float v_presence;

vec4 listed(highp sampler2D list, int texel)
{
    return texelFetch(list, ivec2(texel % PAGE_WIDTH, texel / PAGE_WIDTH), 0);
}

vec2 slot_uv(int slot, vec4 uvs, vec4 change)
{
    vec4 transform = slots[2 * slot] + change, rest = slots[2 * slot + 1];
    return turn_uv((rest.y > 0.5 ? uvs.zw : uvs.xy) * transform.xy, vec2(cos(rest.x), sin(rest.x))) + transform.zw;
}
#define strength_of(slot) slots[2 * slot + 1].z
${readers}
vec4 animate(vec4 uvs)
{
    return UV_SPEED.w > 0.5 ? mtoon_animate_uvs(uvs, UV_SPEED.xyz * time[0] * read_UV_MASK(uvs, ZERO, ONE).b) : uvs;
}
`;

export const vertex = /* glsl */ `
uniform highp sampler2D deltas;
uniform highp sampler2D dyes; // for each character its presence, then a colour for each material
uniform int material_number;
in float slot_number;
in vec2 first_uv, second_uv, morph_run;
in vec4 binds_0, weights_0;
#if HAS_MORE_BINDS
in vec4 binds_1, weights_1;
#endif
#if HAS_COLORS
in vec4 vertex_color;
#endif

mat3x4 rows_at(int texel)
{
    return mat3x4(listed(records, texel), listed(records, texel + 1), listed(records, texel + 2));
}

mat3x4 blend_binds(int first, vec4 binds, vec4 weights)
{
    mat3x4 sum = mat3x4(0.0);
    for (int i = 0; i < 4; i++) if (weights[i] > 0.0) sum += rows_at(first + 3 * int(binds[i])) * weights[i];
    return sum;
}

void place_vertex(out vec3 point, out vec3 direction, out vec2 outline_width)
{
    int record = int(slot_number) * RECORD_SIZE;
    vec4 tint = listed(records, record + TINT); // w: whether any morph target shows
    point = position;
    direction = normal;
    for (int i = int(morph_run.x), end = i + int(morph_run.y * tint.w); i < end; i++) {
        vec4 delta = listed(deltas, 2 * i);
        int target = int(delta.w);
        float weight = listed(records, record + FIRST_MORPH + (target >> 2))[target & 3];
        if (weight == 0.0) continue;
        point += delta.xyz * weight;
        direction += listed(deltas, 2 * i + 1).xyz * weight;
    }
    mat3x4 skin = blend_binds(record + FIRST_BIND, binds_0, weights_0), place = rows_at(record);
    float total = dot(weights_0, ONE);
#if HAS_MORE_BINDS
    skin += blend_binds(record + FIRST_BIND, binds_1, weights_1);
    total += dot(weights_1, ONE);
#endif
    point = vec4(vec4(point, 1.0) * skin / total, 1.0) * place;
    direction = vec4(mari_unit(vec4(direction, 0.0) * skin), 0.0) * place;
    v_record = record;
    v_uvs = vec4(first_uv, second_uv);
    v_color = ONE;
    v_presence = listed(dyes, int(slot_number) * DYE_COUNT).x;
    v_dye = listed(dyes, int(slot_number) * DYE_COUNT + 1 + material_number) * vec4(tint.rgb, 1.0);
#if HAS_COLORS
    if (int(KIND.x) != 2) v_color *= vertex_color;
#endif
    outline_width = vec2(0.0);
#ifdef PASS_outline
    outline_width = FINISH.xy * read_OUTLINE_WIDTH(animate(v_uvs), ZERO, ONE).g;
#endif
}
`;

export const fragment = /* glsl */ `
vec4 moved_uvs, uv_change;

vec4 value(int number)
{
    return driven[number] < 0 ? values[number] : listed(records, v_record + driven[number]);
}

Coat read_coat()
{
    moved_uvs = animate(v_uvs);
    uv_change = value(UV_TRANSFORM) - values[UV_TRANSFORM];
    bool blends = KIND.y > 1.5;
    vec4 color = value(BASE_COLOR) * read_BASE(moved_uvs, uv_change, ONE) * v_color;
    // A crowd's member keeps the pixels of low rank. The alpha is below every cutoff.
    if (pixel_rank() < 1.0 - v_presence) color.a = -2.0;
    return Coat(vec4(mtoon_dye(color.rgb, v_dye), color.a), int(KIND.x),
                blends ? 0.5 / 255.0 : KIND.y > 0.5 ? KIND.w : -1.0, blends, KIND.z > 0.5);
}

void read_surface(inout Surface surface, Pixel pixel)
{
#ifdef HAS_NORMAL_MAP
    vec2 uv = slot_uv(${SLOTS.indexOf('NORMAL_MAP')}, moved_uvs, uv_change);
    surface.normal = map_normal(pixel.normal, pixel.front_normal, read_NORMAL_MAP(moved_uvs, uv_change, ONE).rgb,
                                strength_of(${SLOTS.indexOf('NORMAL_MAP')}), pixel.position_dx, pixel.position_dy, dFdx(uv), dFdy(uv));
#endif
    surface.emission = value(EMISSION).rgb * read_EMISSION(moved_uvs, uv_change, ONE).rgb;
    if (int(KIND.x) == SHADING_PBR) {
        vec2 finish = FINISH.zw * read_METALLIC_ROUGHNESS(moved_uvs, uv_change, ONE).gb;
        surface.roughness = finish.x;
        surface.metallic = finish.y;
        surface.occlusion = mix(1.0, read_OCCLUSION(moved_uvs, uv_change, ONE).r, strength_of(${SLOTS.indexOf('OCCLUSION')}));
        return;
    }
    vec3 matcap = read_MATCAP(mtoon_matcap_uv(surface.normal, pixel.to_eye, vec3(0.0, 1.0, 0.0)).xyxy, ZERO, ZERO).rgb;
    surface.shade = mtoon_dye(value(SHADE_COLOR).rgb * read_SHADE(moved_uvs, uv_change, ONE).rgb, v_dye);
    surface.rim = mtoon_rim(matcap * value(MATCAP_COLOR).rgb, value(RIM_COLOR).rgb, dot(surface.normal, pixel.to_eye), MIXES.y, MIXES.x) *
                  read_RIM(moved_uvs, uv_change, ONE).rgb;
    surface.outline = value(OUTLINE_COLOR).rgb;
    surface.shift = TOON.x + read_SHADING_SHIFT(moved_uvs, uv_change, ZERO).r * strength_of(${SLOTS.indexOf('SHADING_SHIFT')});
    surface.toony = TOON.y;
    surface.rim_lighting = MIXES.z;
    surface.outline_lighting = MIXES.w;
}
`;
