#include "render/material_table.h"

#include "asset/texture_use.h"
#include "base/buffer.h"
#include "math/elementary.h"
#include "math/geometry.h"
#include <stdlib.h>
#include <string.h>

/* A picture and the way to it, as four columns. */
typedef struct lookup {
    mari_vec4 rectangle, sampling, transform;
    float cosine, sine, uv_set, slots;
} lookup;

/* The order in which a fragment reads its pictures. */
static const mari_texture_slot fragment_slots[] = {
    MARI_SLOT_BASE,          MARI_SLOT_SHADE,     MARI_SLOT_NORMAL,
    MARI_SLOT_EMISSION,      MARI_SLOT_OCCLUSION, MARI_SLOT_METALLIC_ROUGHNESS,
    MARI_SLOT_SHADING_SHIFT, MARI_SLOT_RIM,       MARI_SLOT_MATCAP};

typedef struct row {
    mari_vec4 kind; /* shading + 4 * double-sided, alpha mode, lookups, alpha cutoff */
    mari_vec4 tile, base, emission;
    mari_vec4 pbr;     /* roughness, metallic, and the strengths of occlusion and the normal map */
    mari_vec4 toon;    /* shift, toony, equalisation, the scale of the shift's picture */
    mari_vec4 shade;   /* w: how much light the rim takes */
    mari_vec4 rim;     /* w: its power */
    mari_vec4 matcap;  /* w: the rim's lift */
    mari_vec4 outline; /* w: how much light it takes */
    mari_vec4 outline_width, uv_speed;
    float driven[8];
    lookup outline_lookup, uv_mask_lookup, lookups[MARI_COUNT_OF(fragment_slots)];
} row;

#define COLUMN(field) (int)(offsetof(row, field) / sizeof(mari_vec4))

static const struct {
    const char *name;
    int value;
} constants[] = {
    {"COLUMN_KIND", COLUMN(kind)},
    {"COLUMN_TILE", COLUMN(tile)},
    {"COLUMN_BASE", COLUMN(base)},
    {"COLUMN_EMISSION", COLUMN(emission)},
    {"COLUMN_PBR", COLUMN(pbr)},
    {"COLUMN_TOON", COLUMN(toon)},
    {"COLUMN_SHADE", COLUMN(shade)},
    {"COLUMN_RIM", COLUMN(rim)},
    {"COLUMN_MATCAP", COLUMN(matcap)},
    {"COLUMN_OUTLINE", COLUMN(outline)},
    {"COLUMN_OUTLINE_WIDTH", COLUMN(outline_width)},
    {"COLUMN_UV_SPEED", COLUMN(uv_speed)},
    {"COLUMN_DRIVEN", COLUMN(driven)},
    {"COLUMN_OUTLINE_LOOKUP", COLUMN(outline_lookup)},
    {"COLUMN_UV_MASK_LOOKUP", COLUMN(uv_mask_lookup)},
    {"COLUMN_LOOKUPS", COLUMN(lookups)},
    {"SLOT_BASE", MARI_SLOT_BASE},
    {"SLOT_NORMAL", MARI_SLOT_NORMAL},
    {"SLOT_EMISSION", MARI_SLOT_EMISSION},
    {"SLOT_METALLIC_ROUGHNESS", MARI_SLOT_METALLIC_ROUGHNESS},
    {"SLOT_OCCLUSION", MARI_SLOT_OCCLUSION},
    {"SLOT_SHADE", MARI_SLOT_SHADE},
    {"SLOT_SHADING_SHIFT", MARI_SLOT_SHADING_SHIFT},
    {"SLOT_MATCAP", MARI_SLOT_MATCAP},
    {"SLOT_RIM", MARI_SLOT_RIM},
    {"SHADING_PBR", MARI_SHADING_PBR},
    {"SHADING_UNLIT", MARI_SHADING_UNLIT},
    {"SHADING_MTOON", MARI_SHADING_MTOON},
    {"ALPHA_BLEND", MARI_ALPHA_BLEND},
    {"VALUE_BASE", MARI_MATERIAL_BASE_COLOR},
    {"VALUE_EMISSION", MARI_MATERIAL_EMISSION_COLOR},
    {"VALUE_SHADE", MARI_MATERIAL_SHADE_COLOR},
    {"VALUE_MATCAP", MARI_MATERIAL_MATCAP_COLOR},
    {"VALUE_RIM", MARI_MATERIAL_RIM_COLOR},
    {"VALUE_OUTLINE", MARI_MATERIAL_OUTLINE_COLOR},
    {"VALUE_UV_TRANSFORM", MARI_MATERIAL_UV_TRANSFORM},
};

/* What any of the materials uses, as a bit for each number of the enumeration. */
typedef struct usage {
    int slots, driven, shadings, sides;
    bool alpha, rim, uv_animation;
    float widest_outline;
} usage;

static float wrap_number(int wrap)
{
    return wrap == MARI_TEXTURE_CLAMP ? 1.0f : wrap == MARI_TEXTURE_MIRROR ? 2.0f : 0.0f;
}

static bool is_all(const mari_bake *bake, const mari_bake_picture *picture, int red, int green)
{
    mari_pixels layer = mari_bake_layer(bake, picture->layer);
    for (int y = picture->y; y < picture->y + picture->height; y++) {
        const uint8_t *texel =
            layer.rgba + 4 * ((size_t)y * (size_t)layer.width + (size_t)picture->x);
        for (int x = 0; x < picture->width; x++, texel += 4) {
            if (abs(texel[0] - red) > 1 || abs(texel[1] - green) > 1) return false;
            if (red == 0 && texel[2] > 1) return false;
        }
    }
    return true;
}

/* VRoid fills the slots that it does not use with a flat normal map or a black picture. */
static bool is_needed(const mari_bake *bake, const mari_bake_material *material,
                      mari_texture_slot slot)
{
    if (!mari_bake_slot_shows(material, slot)) return false;
    const mari_bake_picture *picture = &bake->pictures[material->surface.slots[slot].texture];
    if (slot == MARI_SLOT_NORMAL) return !is_all(bake, picture, 128, 128);
    return slot != MARI_SLOT_MATCAP || !is_all(bake, picture, 0, 0);
}

/* Serves no slot where the material needs no picture in this one. */
static lookup make_lookup(usage *used, const mari_bake *bake, const mari_bake_material *material,
                          mari_texture_slot slot)
{
    if (!is_needed(bake, material, slot)) return (lookup){.rectangle = {0.0f, 0.0f, 1.0f, 1.0f}};
    used->slots |= 1 << slot;
    const mari_texture_use *use = &material->surface.slots[slot];
    const mari_bake_picture *picture = &bake->pictures[use->texture];
    float rotation = slot == MARI_SLOT_MATCAP ? 0.0f : use->rotation;
    return (lookup){
        {(float)picture->x, (float)picture->y, (float)picture->width, (float)picture->height},
        {(float)picture->layer, wrap_number(picture->wrap_u), wrap_number(picture->wrap_v),
         picture->nearest},
        {use->scale.x, use->scale.y, use->offset.x, use->offset.y},
        mari_cosf(rotation),
        mari_sinf(rotation),
        (float)use->uv_set,
        (float)(1 << slot)};
}

static bool read_alike(const mari_texture_use *a, const mari_texture_use *b)
{
    return a->texture == b->texture && mari_texture_use_same_uvs(a, b);
}

/* Slots that read one picture alike share a lookup, as base and shade colour mostly do. */
static int list_lookups(lookup *lookups, usage *used, const mari_bake *bake,
                        const mari_bake_material *material)
{
    const mari_texture_use *uses[MARI_COUNT_OF(fragment_slots)];
    int count = 0;
    for (int i = 0; i < MARI_COUNT_OF(fragment_slots); i++) {
        mari_texture_slot slot = fragment_slots[i];
        lookup found = make_lookup(used, bake, material, slot);
        if (found.slots == 0.0f) continue;
        const mari_texture_use *use = &material->surface.slots[slot];
        int shared = slot == MARI_SLOT_MATCAP ? count : 0;
        while (shared < count && !read_alike(uses[shared], use)) shared++;
        if (shared < count) {
            lookups[shared].slots += found.slots;
        } else {
            uses[count] = use;
            lookups[count++] = found;
        }
    }
    return count;
}

static float alpha_cutoff(const mari_material *surface)
{
    static const float invisible = 0.5f / 255.0f; /* and so must not write depth */
    if (surface->alpha_mode == MARI_ALPHA_BLEND) return invisible;
    return surface->alpha_mode == MARI_ALPHA_MASK ? surface->alpha_cutoff : -1e30f;
}

static void write_toon_columns(row *out, usage *used, const mari_material *surface)
{
    const mari_mtoon *toon = &surface->mtoon;
    out->toon = (mari_vec4){toon->shading_shift, toon->shading_toony, toon->gi_equalization,
                            surface->slots[MARI_SLOT_SHADING_SHIFT].strength};
    out->shade = mari_vec4_make(toon->shade_color, toon->rim_lighting_mix);
    out->rim = mari_vec4_make(toon->rim_color, mari_max(toon->rim_fresnel_power, 1e-5f));
    out->matcap = mari_vec4_make(toon->matcap_color, toon->rim_lift);
    out->outline = mari_vec4_make(toon->outline_color, toon->outline_lighting_mix);
    out->outline_width.x = toon->outline_mode == MARI_OUTLINE_WORLD ? toon->outline_width : 0.0f;
    out->outline_width.y = toon->outline_mode == MARI_OUTLINE_SCREEN ? toon->outline_width : 0.0f;
    mari_vec3 speed = {toon->uv_scroll_speed.x, toon->uv_scroll_speed.y, toon->uv_rotation_speed};
    out->uv_speed = mari_vec4_make(speed, 0.0f);
    used->widest_outline = out->outline_width.y > 0.0f
                               ? INFINITY
                               : mari_max(used->widest_outline, out->outline_width.x);
    used->rim |= !mari_color_is_black(toon->rim_color);
    used->uv_animation |= mari_material_moves_uvs(surface);
}

static void write_row(row *out, usage *used, const mari_bake *bake,
                      const mari_bake_material *material)
{
    const mari_material *surface = &material->surface;
    int lookup_count = list_lookups(out->lookups, used, bake, material);
    out->outline_lookup = make_lookup(used, bake, material, MARI_SLOT_OUTLINE_WIDTH);
    out->uv_mask_lookup = make_lookup(used, bake, material, MARI_SLOT_UV_MASK);
    out->kind = (mari_vec4){(float)((int)surface->shading + 4 * surface->double_sided),
                            (float)surface->alpha_mode, (float)lookup_count, alpha_cutoff(surface)};
    out->tile = (mari_vec4){material->uv_scale.x, material->uv_scale.y, material->uv_offset.x,
                            material->uv_offset.y};
    out->base = surface->base_color;
    out->emission = mari_vec4_make(surface->emission, 0.0f);
    out->pbr = (mari_vec4){surface->roughness, surface->metallic,
                           surface->slots[MARI_SLOT_OCCLUSION].strength,
                           surface->slots[MARI_SLOT_NORMAL].strength};
    if (surface->shading == MARI_SHADING_MTOON) write_toon_columns(out, used, surface);
    for (int value = 0; value < MARI_MATERIAL_VALUE_COUNT; value++) {
        out->driven[value] = (float)material->driven[value];
        if (material->driven[value] != MARI_NONE) used->driven |= 1 << value;
    }
    used->shadings |= 1 << surface->shading;
    used->sides |= 1 << surface->double_sided;
    used->alpha |= surface->alpha_mode != MARI_ALPHA_OPAQUE;
}

static bool has_vertex_colors(const mari_bake_mesh *mesh)
{
    for (size_t i = 0; i < 4 * (size_t)mesh->vertex_count; i++)
        if (mesh->colors[i] != 255) return true;
    return false;
}

static void write_defines(mari_buffer *out, const usage *used, const mari_bake *bake)
{
    const struct {
        const char *name;
        bool present;
    } features[] = {
        {"MTOON", used->shadings & 1 << MARI_SHADING_MTOON},
        {"PBR", used->shadings & 1 << MARI_SHADING_PBR},
        {"ALPHA", used->alpha},
        {"MIXED_SIDES", used->sides == 3},
        {"RIM", used->rim || used->slots & 1 << MARI_SLOT_MATCAP ||
                    used->driven & 1 << MARI_MATERIAL_RIM_COLOR},
        {"UV_ANIMATION", used->uv_animation},
        {"UV_MASK", used->slots & 1 << MARI_SLOT_UV_MASK},
        {"OUTLINE_PICTURE", used->slots & 1 << MARI_SLOT_OUTLINE_WIDTH},
        {"VERTEX_COLORS", has_vertex_colors(&bake->mesh)},
    };
    for (int i = 0; i < MARI_COUNT_OF(constants); i++)
        mari_buffer_format(out, "#define %s %d\n", constants[i].name, constants[i].value);
    for (int i = 0; i < MARI_COUNT_OF(features); i++)
        if (features[i].present) mari_buffer_format(out, "#define HAS_%s\n", features[i].name);
    mari_buffer_format(out, "#define USED_SLOTS %d\n#define DRIVEN_VALUES %d\n", used->slots,
                       used->driven);
}

bool mari_material_table_build(mari_material_table *table, mari_arena *arena, const mari_bake *bake,
                               mari_error *error)
{
    row *rows = MARI_NEW(arena, row, bake->material_count);
    if (!rows) return mari_arena_fail(arena, error);
    usage used = {0};
    for (int i = 0; i < bake->material_count; i++)
        write_row(&rows[i], &used, bake, &bake->materials[i]);

    mari_buffer defines = {0};
    write_defines(&defines, &used, bake);
    bool written = mari_buffer_check(&defines, error);
    *table = (mari_material_table){
        .column_count = (int)(sizeof(row) / sizeof(mari_vec4)),
        .texels = (mari_vec4 *)rows,
        .defines = written ? mari_arena_string(arena, (const char *)defines.data) : NULL,
        .any_double_sided = used.sides > 1,
        .widest_outline = used.widest_outline};
    mari_buffer_release(&defines);
    return written && mari_arena_check(arena, error);
}
