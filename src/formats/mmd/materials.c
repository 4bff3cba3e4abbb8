/* MMD's toon materials as MToon, and their textures. */
#include "asset/named_image.h"
#include "formats/mmd/avatar.h"
#include "math/color.h"
#include "support/image.h"

/* The brightness of MMD's default light. */
static const float default_light = 0.6f;

/* An outline of size 1 is about a pixel wide in MMD's opening view. */
static const float outline_metres = 0.0015f;

/* The dark ends of the ten ramps that come with MMD and not with a model, roughly, in sRGB. */
static const mari_vec3 shared_shades[] = {{0.8f, 0.8f, 0.8f},  {0.96f, 0.88f, 0.88f},
                                          {0.6f, 0.6f, 0.6f},  {0.97f, 0.94f, 0.92f},
                                          {1.0f, 0.9f, 0.87f}, {0.76f, 0.67f, 0.01f}};
static const mari_vec3 white = {1.0f, 1.0f, 1.0f};

static mari_vec3 to_linear(mari_vec3 color)
{
    return mari_color_to_linear(mari_vec3_min(mari_vec3_max(color, MARI_VEC3_ZERO), white));
}

mari_vec4 mari_mmd_lit_color(mari_vec4 diffuse, mari_vec3 ambient)
{
    return mari_vec4_make(
        to_linear(mari_vec3_add_scaled(ambient, mari_vec4_xyz(diffuse), default_light)),
        mari_clamp(diffuse.w, 0.0f, 1.0f));
}

static void convert(mari_material *out, const mmd_material *from, mari_arena *arena)
{
    *out = mari_material_defaults();
    out->name = mari_arena_string(arena, from->name);
    out->shading = MARI_SHADING_MTOON;
    out->metallic = 0.0f;
    out->base_color = mari_mmd_lit_color(from->diffuse, from->ambient);
    out->alpha_mode = out->base_color.w < 1.0f ? MARI_ALPHA_BLEND : MARI_ALPHA_OPAQUE;
    out->double_sided = from->two_sided;
    bool has_ramp = from->shared_toon >= 0 && from->shared_toon < MARI_COUNT_OF(shared_shades);
    out->mtoon.shade_color =
        mari_vec3_mul(mari_vec4_xyz(out->base_color),
                      has_ramp ? to_linear(shared_shades[from->shared_toon]) : white);
    if (!from->has_edge || from->edge_size <= 0.0f || from->edge_color.w <= 0.0f) return;
    out->mtoon.outline_mode = MARI_OUTLINE_WORLD;
    out->mtoon.outline_width = outline_metres * from->edge_size;
    out->mtoon.outline_color = to_linear(mari_vec4_xyz(from->edge_color));
    out->mtoon.outline_lighting_mix = 0.0f;
}

static const uint8_t *texel_at(const mari_pixels *pixels, float u, float v)
{
    int x = mari_min_int((int)((u - floorf(u)) * (float)pixels->width), pixels->width - 1);
    int y = mari_min_int((int)((v - floorf(v)) * (float)pixels->height), pixels->height - 1);
    return pixels->rgba + 4 * ((size_t)y * (size_t)pixels->width + (size_t)x);
}

static mari_vec3 color_at(const mari_pixels *pixels, float u, float v)
{
    const uint8_t *texel = texel_at(pixels, u, v);
    return to_linear(mari_vec3_scale((mari_vec3){texel[0], texel[1], texel[2]}, 1.0f / 255.0f));
}

/* MMD blends every material, and nothing says which need it. So look at the alpha that its
 * triangles show: soft only at the rims of holes is a cut-out, which draws in any order. */
static mari_alpha_mode alpha_shown(const mmd_model *model, const mmd_material *material,
                                   const mari_pixels *pixels)
{
    enum { grid = 6, clear_below = 8, solid_from = 248 };
    static const double most_soft_in_cut_out = 0.1; /* of what is seen */
    double clear = 0.0, soft = 0.0, solid = 0.0;
    const int *corners = model->indices + material->first_index;
    for (int left = material->index_count; left > 0; left -= 3, corners += 3) {
        mari_vec2 a = model->vertices[corners[0]].uv, b = model->vertices[corners[1]].uv,
                  c = model->vertices[corners[2]].uv;
        for (int i = 0; i < grid; i++) {
            for (int k = 0; i + k < grid; k++) {
                float s = ((float)i + 0.33f) / grid, t = ((float)k + 0.33f) / grid;
                int alpha = texel_at(pixels, a.x + s * (b.x - a.x) + t * (c.x - a.x),
                                     a.y + s * (b.y - a.y) + t * (c.y - a.y))[3];
                *(alpha < clear_below ? &clear : alpha < solid_from ? &soft : &solid) += 1.0;
            }
        }
    }
    if (soft > most_soft_in_cut_out * (soft + solid)) return MARI_ALPHA_BLEND;
    return clear > 0.0 ? MARI_ALPHA_MASK : MARI_ALPHA_OPAQUE;
}

static bool uses_sphere(const mmd_material *material, int texture, mmd_sphere_mode mode)
{
    return material->sphere == texture && material->sphere_mode == (int)mode;
}

static bool is_drawn_with(const mmd_material *material, int texture)
{
    return material->texture == texture || uses_sphere(material, texture, MMD_SPHERE_ADD);
}

static bool is_only_read_by(const mmd_material *material, int texture)
{
    return material->toon == texture || uses_sphere(material, texture, MMD_SPHERE_MULTIPLY);
}

/* A ramp gives its dark end. MToon cannot multiply by a sphere, so that gives its middle. */
static void apply_texture(mmd_conversion *c, int index, int texture, const mari_pixels *pixels)
{
    const mmd_material *from = &c->model.materials[index];
    mari_material *out = &c->avatar->materials[index];
    int kept = c->avatar->texture_count - 1;
    if (from->texture == texture) {
        out->slots[MARI_SLOT_BASE].texture = out->slots[MARI_SLOT_SHADE].texture = kept;
        if (out->alpha_mode != MARI_ALPHA_BLEND)
            out->alpha_mode = alpha_shown(&c->model, from, pixels);
    }
    if (uses_sphere(from, texture, MMD_SPHERE_ADD)) out->slots[MARI_SLOT_MATCAP].texture = kept;
    if (uses_sphere(from, texture, MMD_SPHERE_MULTIPLY)) {
        mari_vec3 tint = color_at(pixels, 0.5f, 0.5f);
        out->base_color =
            mari_vec4_make(mari_vec3_mul(mari_vec4_xyz(out->base_color), tint), out->base_color.w);
        out->mtoon.shade_color = mari_vec3_mul(out->mtoon.shade_color, tint);
    }
    if (from->toon == texture) {
        out->mtoon.shade_color =
            mari_vec3_mul(out->mtoon.shade_color, color_at(pixels, 0.5f, 0.999f));
    }
}

static bool use_texture(mmd_conversion *c, int texture, mari_arena *arena)
{
    mari_avatar *avatar = c->avatar;
    bool drawn = false, read = false;
    for (int i = 0; i < c->model.material_count; i++) {
        drawn |= is_drawn_with(&c->model.materials[i], texture);
        read |= is_only_read_by(&c->model.materials[i], texture);
    }
    const char *path = c->model.textures[texture];
    if ((!drawn && !read) || !path[0]) return true;
    mari_image image;
    if (!mari_image_find(&image, drawn ? &avatar->arena : arena, path, c->options, c->error))
        return false;
    if (!image.file.data) return true;
    mari_pixels pixels;
    mari_error cause;
    if (!mari_image_decode(&pixels, arena, image.file, c->options->limits.image_side, &cause)) {
        mari_warn(&c->options->observer, "the texture \"%.200s\" was left out: %s", path,
                  cause.message);
        return mari_arena_check(arena, c->error);
    }
    if (drawn) {
        avatar->textures[avatar->texture_count++] =
            (mari_texture){avatar->image_count, MARI_TEXTURE_REPEAT, MARI_TEXTURE_REPEAT,
                           MARI_FILTER_TRILINEAR, MARI_FILTER_LINEAR};
        avatar->images[avatar->image_count++] = image;
    }
    for (int i = 0; i < c->model.material_count; i++) apply_texture(c, i, texture, &pixels);
    return true;
}

/* MMD draws in the file's order, and writes depth. One that only a morph shows must hide nothing
 * until then. */
static void order_blending(mari_avatar *avatar)
{
    enum { last_offset = 9 };
    for (int i = 0, offset = 0; i < avatar->material_count; i++) {
        mari_material *material = &avatar->materials[i];
        if (material->alpha_mode != MARI_ALPHA_BLEND || material->base_color.w == 0.0f) continue;
        material->mtoon.blend_writes_depth = true;
        material->mtoon.render_queue_offset = mari_min_int(offset++, last_offset);
    }
}

bool mari_mmd_make_materials(mmd_conversion *c)
{
    mari_avatar *avatar = c->avatar;
    avatar->material_count = c->model.material_count;
    avatar->materials = MARI_NEW(&avatar->arena, mari_material, avatar->material_count);
    avatar->textures = MARI_NEW(&avatar->arena, mari_texture, c->model.texture_count);
    avatar->images = MARI_NEW(&avatar->arena, mari_image, c->model.texture_count);
    if (!mari_arena_check(&avatar->arena, c->error)) return false;
    for (int i = 0; i < avatar->material_count; i++)
        convert(&avatar->materials[i], &c->model.materials[i], &avatar->arena);
    for (int i = 0; i < c->model.texture_count; i++) {
        mari_arena arena = mari_arena_begin(&c->options->allocator, avatar->arena.budget);
        bool done = use_texture(c, i, &arena);
        mari_arena_release(&arena);
        if (!done) return false;
    }
    order_blending(avatar);
    return true;
}
