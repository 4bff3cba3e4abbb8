/* Materials, and the textures that they use. */
#include "base/text.h"
#include "formats/fbx/read_avatar.h"
#include "math/geometry.h"
#include "support/portable_image.h"

/* What exporters connect each kind of texture to. */
static const char *const base_links[] = {"DiffuseColor",
                                         "Maya|baseColor",
                                         "Maya|TEX_color_map",
                                         "3dsMax|Parameters|base_color_map",
                                         "3dsMax|main|base_color_map",
                                         NULL};
static const char *const normal_links[] = {"NormalMap", "Maya|normalCamera", "Maya|TEX_normal_map",
                                           "3dsMax|main|norm_map", NULL};
static const char *const emission_links[] = {"EmissiveColor", "Maya|emissionColor",
                                             "Maya|TEX_emissive_map", NULL};
static const char *const opacity_links[] = {"TransparentColor", "TransparencyFactor",
                                            "Maya|opacity", NULL};

bool mari_fbx_begin_materials(fbx_avatar_reader *reader)
{
    const fbx_scene *scene = reader->scene;
    mari_avatar *avatar = reader->avatar;
    size_t room = 1; /* for the plain one */
    for (int i = 0; i < scene->object_count; i++) room += scene->objects[i].kind == FBX_MATERIAL;
    avatar->materials = MARI_NEW(&avatar->arena, mari_material, room);
    avatar->textures = MARI_NEW(&avatar->arena, mari_texture, 3 * room);
    avatar->images = MARI_NEW(&avatar->arena, mari_image, 5 * room);
    return mari_fbx_begin_pictures(reader);
}

/* Of a stack of textures, the lowest. */
static const fbx_object *linked_texture(const fbx_object *material, const char *const *properties)
{
    for (; *properties; properties++) {
        for (const fbx_link *link = material->first; link; link = link->next) {
            if (!fbx_is(link->property, *properties)) continue;
            if (link->source->kind == FBX_TEXTURE) return link->source;
            if (link->source->kind == FBX_LAYERED_TEXTURE)
                return fbx_first_of_kind(link->source, FBX_TEXTURE);
        }
    }
    return NULL;
}

static float bounded(double number, float low, float high)
{
    return number > low ? (number < high ? (float)number : high) : low;
}

static int wrap_of(const fbx_scene *scene, const fbx_object *texture, const char *name)
{
    return mari_fbx_setting(scene, texture, name, 0) == 1 ? MARI_TEXTURE_CLAMP
                                                          : MARI_TEXTURE_REPEAT;
}

static bool use_texture(mari_texture_use *use, fbx_avatar_reader *reader, const fbx_object *texture,
                        const fbx_object *geometry)
{
    static const float most_repeats = 1e4f;
    const fbx_scene *scene = reader->scene;
    int image;
    if (!mari_fbx_texture_image(&image, reader, texture)) return false;
    if (image == MARI_NONE) return true;
    use->texture = reader->avatar->texture_count++;
    reader->avatar->textures[use->texture] =
        (mari_texture){image, wrap_of(scene, texture, "WrapModeU"),
                       .wrap_v = wrap_of(scene, texture, "WrapModeV")};
    double move[3] = {0}, size[3] = {1, 1, 1};
    mari_fbx_vector_setting(move, scene, texture, "Translation");
    mari_fbx_vector_setting(size, scene, texture, "Scaling");
    use->scale = (mari_vec2){bounded(size[0], -most_repeats, most_repeats),
                             bounded(size[1], -most_repeats, most_repeats)};
    use->offset = (mari_vec2){bounded(move[0], -most_repeats, most_repeats),
                              bounded(1 - size[1] - move[1], -most_repeats, most_repeats)};
    mari_bytes set = mari_fbx_text(mari_fbx_property(texture->record, "UVSet"), FBX_PROPERTY_VALUE);
    use->uv_set = set.size && mari_bytes_same(set, mari_fbx_uv_set_name(geometry, 1)) &&
                  !mari_bytes_same(set, mari_fbx_uv_set_name(geometry, 0));
    return true;
}

/* FBX does not say how a surface is transparent, so its pixels do. Where `may_blend`, one that is
 * largely half clear blends. Any other with clear pixels is cut out, which needs no sorting. */
static mari_alpha_mode mode_of_pixels(const mari_pixels *pixels, bool may_blend)
{
    enum { nearly_clear = 25, half_clear = 128, nearly_solid = 230, soft_one_in = 10 };
    size_t count = (size_t)pixels->width * (size_t)pixels->height, soft = 0, shown = 0, cut = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t alpha = pixels->rgba[4 * i + 3];
        shown += alpha > nearly_clear;
        soft += alpha > nearly_clear && alpha < nearly_solid;
        cut += alpha < half_clear;
    }
    if (may_blend && soft > shown / soft_one_in) return MARI_ALPHA_BLEND;
    return cut > 0 && cut < count ? MARI_ALPHA_MASK : MARI_ALPHA_OPAQUE;
}

/* The mask's own alpha if it has any, and otherwise its grey. */
static void copy_opacity(mari_pixels *base, const mari_pixels *mask)
{
    size_t channel = mode_of_pixels(mask, true) == MARI_ALPHA_OPAQUE ? 1 : 3;
    uint8_t *out = base->rgba + 3;
    for (int64_t y = 0; y < base->height; y++) {
        const uint8_t *row =
            mask->rgba + 4 * (size_t)(y * mask->height / base->height) * (size_t)mask->width;
        for (int64_t x = 0; x < base->width; x++, out += 4)
            *out = row[4 * (size_t)(x * mask->width / base->width) + channel];
    }
}

static bool replace_image(mari_texture *texture, mari_avatar *avatar, const mari_pixels *pixels,
                          mari_error *error)
{
    mari_image copy = avatar->images[texture->image];
    if (!mari_image_keep_as_png(&copy.file, &avatar->arena, pixels, error)) return false;
    texture->image = avatar->image_count++;
    avatar->images[texture->image] = copy;
    return true;
}

/* A picture of opacity that is not the base picture becomes the alpha of a copy of that. */
static bool read_transparency(mari_material *material, fbx_avatar_reader *reader,
                              const fbx_object *object)
{
    const mari_load_options *options = reader->document->options;
    mari_avatar *avatar = reader->avatar;
    int mask_image, side = options->limits.image_side;
    if (material->slots[MARI_SLOT_BASE].texture == MARI_NONE) return true;
    if (!mari_fbx_texture_image(&mask_image, reader, linked_texture(object, opacity_links)))
        return false;
    mari_texture *texture = &avatar->textures[material->slots[MARI_SLOT_BASE].texture];
    mari_bytes file = avatar->images[texture->image].file;
    bool has_mask = mask_image != MARI_NONE, merges = has_mask && mask_image != texture->image;
    if (!merges && mari_image_format_of(file) == MARI_IMAGE_JPEG) return true;

    mari_arena arena = mari_arena_begin(&options->allocator, options->limits.memory_bytes);
    mari_pixels base, mask;
    mari_error cause = {0};
    bool done = mari_image_decode(&base, &arena, file, side, &cause) &&
                (!merges ||
                 mari_image_decode(&mask, &arena, avatar->images[mask_image].file, side, &cause));
    if (done && merges) {
        copy_opacity(&base, &mask);
        done = replace_image(texture, avatar, &base, &cause);
    }
    if (done && material->alpha_mode == MARI_ALPHA_OPAQUE)
        material->alpha_mode = mode_of_pixels(&base, has_mask);
    mari_arena_release(&arena);
    /* Whoever shows a picture that is broken further on says so. */
    return done || (cause.code != MARI_ERROR_MEMORY && cause.code != MARI_ERROR_LIMIT) ||
           mari_fail(reader->document->error, cause.code, "%s", cause.message);
}

static mari_vec3 color_of(const fbx_scene *scene, const fbx_object *object, const char *name,
                          double fallback)
{
    double rgb[3] = {fallback, fallback, fallback};
    mari_fbx_vector_setting(rgb, scene, object, name);
    return (mari_vec3){bounded(rgb[0], 0, 1), bounded(rgb[1], 0, 1), bounded(rgb[2], 0, 1)};
}

/* Exporters disagree on the factor and the colour. One that seems to hide a surface does not. */
static float opacity_of(const fbx_scene *scene, const fbx_object *object)
{
    mari_vec3 color = color_of(scene, object, "TransparentColor", 0);
    double clear = mari_fbx_setting(scene, object, "TransparencyFactor", 0) * color.y;
    return bounded(mari_fbx_number(mari_fbx_property(object->record, "Opacity"), FBX_PROPERTY_VALUE,
                                   clear < 1 ? 1 - clear : 1),
                   0, 1);
}

/* As in Blender and Unity, colours are linear and a texture takes the colour's place. */
static bool read_material(mari_material *material, fbx_avatar_reader *reader,
                          const fbx_object *object, const fbx_object *geometry)
{
    static const mari_vec3 white = {1.0f, 1.0f, 1.0f};
    static const float most_glow = 100.0f, least_roughness = 0.4f;
    const fbx_scene *scene = reader->scene;
    mari_texture_use *slots = material->slots;
    const char *const *links[] = {[MARI_SLOT_BASE] = base_links,
                                  [MARI_SLOT_NORMAL] = normal_links,
                                  [MARI_SLOT_EMISSION] = emission_links};
    for (int slot = 0; slot < MARI_COUNT_OF(links); slot++) {
        if (!use_texture(&slots[slot], reader, linked_texture(object, links[slot]), geometry))
            return false;
    }
    material->name = mari_arena_string(&reader->avatar->arena, object->name);
    material->base_color = mari_vec4_make(slots[MARI_SLOT_BASE].texture != MARI_NONE
                                              ? white
                                              : color_of(scene, object, "DiffuseColor", 0.8),
                                          opacity_of(scene, object));
    if (material->base_color.w < 1.0f) material->alpha_mode = MARI_ALPHA_BLEND;
    material->emission = mari_vec3_scale(
        slots[MARI_SLOT_EMISSION].texture != MARI_NONE
            ? white
            : color_of(scene, object, "EmissiveColor", 0),
        bounded(mari_fbx_setting(scene, object, "EmissiveFactor", 1), 0, most_glow));
    slots[MARI_SLOT_NORMAL].strength =
        bounded(mari_fbx_setting(scene, object, "BumpFactor", 1), 0, 10);
    /* Phong's exponent runs from 0 to 100. */
    float shine = bounded(mari_fbx_setting(scene, object, "ShininessExponent", 0), 0, 100);
    material->roughness = mari_max(1.0f - sqrtf(shine) / 10.0f, least_roughness);
    return fbx_has_memory(reader) && read_transparency(material, reader, object);
}

int mari_fbx_material(fbx_avatar_reader *reader, fbx_object *object, const fbx_object *geometry)
{
    int *index = object ? &object->material : &reader->plain_material;
    if (*index != MARI_NONE) return *index;
    *index = reader->avatar->material_count++;
    mari_material *material = &reader->avatar->materials[*index];
    *material = mari_material_defaults();
    material->metallic = 0.0f;
    material->double_sided = true; /* as modelling programs show it */
    return !object || read_material(material, reader, object, geometry) ? *index : MARI_NONE;
}
