/* The puppet's MToon materials and their pictures. A picture is projected onto her from the front,
 * so it is painted in her own coordinates and no mesh needs a seam. */
#include "sample/puppet.h"

#include "math/color.h"
#include "math/elementary.h"
#include "support/portable_image.h"
#include <marionette/sample.h>

/* Colours are mixed as a painter sees them, in sRGB. */
static mari_vec3 rgb(uint32_t hex)
{
    mari_vec3 bytes = {(float)(hex >> 16), (float)(hex >> 8 & 255), (float)(hex & 255)};
    return mari_vec3_scale(bytes, 1.0f / 255.0f);
}

static mari_vec3 linear(uint32_t hex)
{
    return mari_color_to_linear(rgb(hex));
}

static mari_vec3 over(mari_vec3 under, uint32_t hex, float cover)
{
    return mari_vec3_lerp(under, rgb(hex), cover);
}

/* 1 inside an ellipse and 0 outside, fading over a share of its radius. */
static float spot(float x, float y, float x_radius, float y_radius, float fade)
{
    return mari_smoothstep(1.0f + fade, 1.0f - fade, mari_hypotf(x / x_radius, y / y_radius));
}

static float stripe(float value, float low, float high, float fade)
{
    return mari_smoothstep(low - fade, low + fade, value) *
           mari_smoothstep(high + fade, high - fade, value);
}

enum { SKIN = 0xffe9da, NAVY = 0x35508f, CREAM = 0xfffaf0, GOLD = 0xf6c453 };

static mari_vec3 paint_face(float x, float y)
{
    mari_vec3 color = rgb(SKIN);
    color = over(color, 0xffa6a0, 0.7f * spot(fabsf(x) - 0.074f, y - 0.994f, 0.022f, 0.012f, 0.9f));
    color = over(color, 0xf7c4b6, 0.8f * mari_smoothstep(1.07f, 1.095f, y));
    return over(color, 0xe09c8c, spot(x, y - 1.002f, 0.0022f, 0.0018f, 0.6f));
}

static mari_vec3 paint_hair(float x, float y)
{
    mari_vec3 color = over(rgb(0xff9482), 0xffd49c, mari_smoothstep(1.02f, 0.76f, y));
    color = over(color, 0xffab90, mari_smoothstep(1.15f, 1.24f, y));
    /* A halo of short strokes, of uneven length. */
    float reach = 0.0035f + 0.0035f * mari_sinf(430.0f * x) + 0.002f * mari_sinf(127.0f * x + 1.0f);
    float halo = 1.168f - 0.25f * mari_min(x * x, 0.03f);
    return over(color, 0xffe0c8,
                0.8f * stripe(y, halo - 1.4f * reach - 0.001f, halo + reach, 0.001f));
}

static mari_vec3 paint_skirt(float x, float y)
{
    (void)x;
    float height = y - PUPPET_HEM;
    mari_vec3 color = over(rgb(NAVY), 0x4a78bd, mari_smoothstep(0.2f, 0.02f, height));
    color = over(color, GOLD, stripe(height, 0.038f, 0.045f, 0.001f));
    return over(color, CREAM, stripe(height, -1.0f, 0.024f, 0.001f));
}

static mari_vec3 paint_sock(float x, float y)
{
    (void)x;
    mari_vec3 color = over(rgb(CREAM), NAVY, stripe(y, 0.294f, 0.308f, 0.0005f));
    return over(color, NAVY, stripe(y, 0.279f, 0.285f, 0.0005f));
}

static mari_vec3 paint_eye_white(float x, float y)
{
    (void)x;
    return over(rgb(0xffffff), 0xc9c6e4, mari_smoothstep(0.008f, 0.020f, y - PUPPET_EYE.y));
}

/* `x` is from the middle of either eye, so both catch the light on the same side. */
static mari_vec3 paint_iris(float x, float y)
{
    float u = x / PUPPET_IRIS.x, v = (y - PUPPET_EYE.y) / PUPPET_IRIS.y;
    mari_vec3 color = over(rgb(0x1c3f78), 0x27b0c0, mari_smoothstep(0.55f, -0.45f, v));
    color = over(color, 0xa4f5e0, 0.9f * spot(u, v + 0.66f, 0.56f, 0.28f, 0.5f));
    color = over(color, 0x16264f, spot(u, v - 0.06f, 0.42f, 0.45f, 0.08f));
    color = over(color, 0x16264f, 1.0f - spot(u, v, 0.93f, 0.95f, 0.06f));
    color = over(color, 0xffffff, spot(u + 0.36f, v - 0.38f, 0.31f, 0.24f, 0.08f));
    return over(color, 0xffffff, spot(u - 0.42f, v + 0.30f, 0.14f, 0.105f, 0.15f));
}

/* A matcap: the light that a polished ball adds, by its normal. */
static mari_vec3 paint_gloss(float x, float y)
{
    mari_vec3 color = over(MARI_VEC3_ZERO, 0x606060, spot(x + 0.3f, y - 0.45f, 0.5f, 0.4f, 0.9f));
    return over(color, 0xffffff, spot(x + 0.35f, y - 0.5f, 0.24f, 0.18f, 0.35f));
}

enum { PLAIN = MARI_NONE, FACE, HAIR, SKIRT, SOCK, EYE_WHITE, IRIS, GLOSS, PICTURES };

/* clang-format off */
static const struct picture {
    const char *name;
    mari_vec3 (*paint)(float x, float y);
    int width, height;
    float half_width, bottom, top; /* what it covers */
    bool per_eye;
} pictures[PICTURES] = {
    [FACE] = {"face", paint_face, 256, 256, 0.135f, 0.93f, 1.22f, false},
    [HAIR] = {"hair", paint_hair, 512, 512, 0.3f, 0.73f, 1.29f, false},
    [SKIRT] = {"skirt", paint_skirt, 4, 256, 0.2f, PUPPET_HEM - 0.005f, PUPPET_WAIST, false},
    [SOCK] = {"sock", paint_sock, 4, 256, 0.1f, 0.09f, 0.35f, false},
    [EYE_WHITE] = {"eye white", paint_eye_white, 4, 32, 0.035f, 1.0f, 1.07f, true},
    [IRIS] = {"iris", paint_iris, 128, 128, 0.025f, 1.001f, 1.067f, true},
    [GLOSS] = {"gloss", paint_gloss, 64, 64, 1.0f, -1.0f, 1.0f, false},
};

/* `color` and `shade` multiply the picture, where there is one. */
static const struct paint {
    const char *name;
    int picture;
    uint32_t color, shade, outline, rim, gloss;
    float shift; /* of the shadow's edge: towards 1 leaves less in shade */
} paints[PAINT_COUNT] = {
    [PAINT_SKIN] = {"Skin", PLAIN, SKIN, 0xf2b9ac, 0x9c5a50, 0x402820, 0, -0.2f},
    [PAINT_NECK] = {"Neck", PLAIN, 0xf8cdbd, 0xf2b9ac, 0x9c5a50, 0, 0, -0.2f},
    [PAINT_FACE] = {"Face", FACE, 0xffffff, 0xf6d2d0, 0x9c5a50, 0, 0, 0.6f},
    [PAINT_WOOD] = {"Wood", PLAIN, 0xeebb90, 0xc4865e, 0x74452e, 0, 0x807060, -0.3f},
    [PAINT_HAIR] = {"Hair", HAIR, 0xffffff, 0xdeaabc, 0x8a3446, 0x705040, 0, -0.3f},
    [PAINT_DRESS] = {"Dress", PLAIN, NAVY, 0x222f6a, 0x151b3d, 0x405888, 0, -0.35f},
    [PAINT_SKIRT] = {MARI_SAMPLE_SKIRT, SKIRT, 0xffffff, 0xa8a4cc, 0x151b3d, 0x304468, 0, -0.45f},
    [PAINT_LINEN] = {"Linen", PLAIN, CREAM, 0xc6c2e0, 0x625e86, 0, 0, -0.25f},
    [PAINT_SOCK] = {"Socks", SOCK, 0xffffff, 0xc6c6ee, 0x625e86, 0, 0, -0.25f},
    [PAINT_RIBBON] = {"Ribbon", PLAIN, 0xe8485a, 0xa82848, 0x5e1830, 0x603030, 0, -0.3f},
    [PAINT_LEATHER] = {"Leather", PLAIN, 0xb03848, 0x74203c, 0x40142a, 0x502828, 0xa08888, -0.3f},
    [PAINT_BRASS] = {"Brass", PLAIN, GOLD, 0xc2842e, 0x6e4618, 0x605020, 0xfff4d0, -0.3f},
    [PAINT_EYE_WHITE] = {"EyeWhite", EYE_WHITE, 0xffffff, 0xe8e4f0, 0, 0, 0, 0.6f},
    [PAINT_IRIS] = {"Iris", IRIS, 0xffffff, 0xf0f0f0, 0, 0, 0, 0.6f},
    [PAINT_INK] = {"Lashes", PLAIN, 0x47222e, 0x47222e, 0, 0, 0, 0.6f},
    [PAINT_MOUTH] = {"Mouth", PLAIN, 0xa63e4c, 0xa63e4c, 0, 0, 0, 0.6f},
    [PAINT_TONGUE] = {"Tongue", PLAIN, 0xff9494, 0xf08888, 0, 0, 0, 0.6f},
};
/* clang-format on */

static void fill_pixels(const mari_pixels *pixels, const struct picture *picture)
{
    uint8_t *out = pixels->rgba;
    for (int row = 0; row < pixels->height; row++) {
        float v = ((float)row + 0.5f) / (float)pixels->height;
        for (int column = 0; column < pixels->width; column++) {
            float u = ((float)column + 0.5f) / (float)pixels->width;
            mari_vec3 color = picture->paint((2.0f * u - 1.0f) * picture->half_width,
                                             mari_lerp(picture->top, picture->bottom, v));
            const float channels[] = {color.x, color.y, color.z, 1.0f};
            for (int i = 0; i < 4; i++) *out++ = (uint8_t)lrintf(255.0f * channels[i]);
        }
    }
}

static bool add_picture(mari_avatar *avatar, const struct picture *picture, mari_error *error)
{
    mari_arena *arena = &avatar->arena;
    mari_pixels pixels = {picture->width, picture->height,
                          MARI_NEW(arena, uint8_t, 4 * picture->width * picture->height)};
    if (!pixels.rgba) return mari_arena_fail(arena, error);
    fill_pixels(&pixels, picture);
    mari_image image = {.name = picture->name};
    if (!mari_image_keep_as_png(&image.file, arena, &pixels, error)) return false;
    avatar->textures[avatar->texture_count++] =
        (mari_texture){avatar->image_count, MARI_TEXTURE_CLAMP, MARI_TEXTURE_CLAMP,
                       MARI_FILTER_TRILINEAR, MARI_FILTER_LINEAR};
    avatar->images[avatar->image_count++] = image;
    return true;
}

static mari_material make_material(const struct paint *paint)
{
    mari_material material = mari_material_defaults();
    material.name = paint->name;
    material.shading = MARI_SHADING_MTOON;
    material.base_color = mari_vec4_make(linear(paint->color), 1.0f);
    material.metallic = 0.0f;
    material.double_sided = paint->picture == SKIRT;
    material.slots[MARI_SLOT_BASE].texture = paint->picture;
    material.slots[MARI_SLOT_SHADE].texture = paint->picture;
    material.slots[MARI_SLOT_MATCAP].texture = paint->gloss ? GLOSS : MARI_NONE;

    mari_mtoon *toon = &material.mtoon;
    toon->shade_color = linear(paint->shade);
    toon->shading_shift = paint->shift;
    toon->shading_toony = 0.92f;
    toon->matcap_color = linear(paint->gloss);
    toon->rim_color = linear(paint->rim);
    toon->rim_fresnel_power = 3.5f;
    if (paint->outline) {
        toon->outline_mode = MARI_OUTLINE_WORLD;
        toon->outline_width = 0.0022f;
        toon->outline_color = linear(paint->outline);
        toon->outline_lighting_mix = 0.0f;
    }
    return material;
}

static void project_uvs(const mari_mesh *mesh, const mari_mesh_part *part)
{
    if (paints[part->material].picture == PLAIN) return;
    const struct picture *picture = &pictures[paints[part->material].picture];
    for (int v = part->first_vertex; v < part->first_vertex + part->vertex_count; v++) {
        mari_vec3 point = mesh->positions[v];
        if (picture->per_eye) point.x -= copysignf(PUPPET_EYE.x, point.x);
        mesh->uvs[0][v] = (mari_vec2){0.5f + 0.5f * point.x / picture->half_width,
                                      (picture->top - point.y) / (picture->top - picture->bottom)};
    }
}

bool mari_puppet_paint(mari_avatar *avatar, mari_error *error)
{
    mari_arena *arena = &avatar->arena;
    avatar->materials = MARI_NEW(arena, mari_material, PAINT_COUNT);
    avatar->textures = MARI_NEW(arena, mari_texture, PICTURES);
    avatar->images = MARI_NEW(arena, mari_image, PICTURES);
    if (!mari_arena_check(arena, error)) return false;
    for (int i = 0; i < PAINT_COUNT; i++)
        avatar->materials[avatar->material_count++] = make_material(&paints[i]);
    for (int i = 0; i < PICTURES; i++) {
        if (!add_picture(avatar, &pictures[i], error)) return false;
    }
    for (mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count; mesh++) {
        mesh->uvs[0] = MARI_NEW(arena, mari_vec2, mesh->vertex_count);
        for (int i = 0; mesh->uvs[0] && i < mesh->part_count; i++)
            project_uvs(mesh, &mesh->parts[i]);
    }
    return mari_arena_check(arena, error);
}
