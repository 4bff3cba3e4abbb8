/* Materials and their pictures, which lie inside the file or beside it. */
#include "asset/named_image.h"
#include "base/buffer.h"
#include "base/text.h"
#include "formats/fbx/read_avatar.h"
#include "math/geometry.h"
#include "support/base64.h"
#include "support/image.h"
#include "support/legacy_text.h"

/* Pictures are looked up by going through them all. */
enum { most_pictures = 1024 };

typedef struct picture {
    mari_bytes path;
    const fbx_record *content; /* NULL for one that is not in the file */
    bool tried;
    int image; /* or MARI_NONE */
} picture;

typedef struct fbx_pictures {
    int count;
    picture list[most_pictures];
} fbx_pictures;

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

static mari_bytes path_of(const fbx_object *object)
{
    static const char *const keys[] = {"RelativeFilename", "FileName", "Filename"};
    mari_bytes path = mari_fbx_text(NULL, 0);
    for (int i = 0; !path.size && i < MARI_COUNT_OF(keys); i++)
        path = mari_fbx_text(mari_fbx_child(object->record, keys[i]), 0);
    return path;
}

static const fbx_record *content_of(const fbx_object *object)
{
    const fbx_record *content = mari_fbx_child(object->record, "Content");
    return mari_fbx_text(content, 0).size ? content : NULL;
}

/* Of several objects that name one file, only the first may hold its content. NULL on failure. */
static picture *picture_of(fbx_avatar_reader *reader, const fbx_object *object)
{
    fbx_pictures *pictures = reader->pictures;
    picture wanted = {path_of(object), content_of(object), false, MARI_NONE};
    for (picture *old = pictures->list; old < pictures->list + pictures->count; old++) {
        if (wanted.content ? old->content == wanted.content
                           : mari_bytes_same(old->path, wanted.path))
            return old;
    }
    if (pictures->count == most_pictures) {
        mari_error_set(reader->document->error, MARI_ERROR_LIMIT,
                       "the file has more than %d textures; export the character alone",
                       most_pictures);
        return NULL;
    }
    pictures->list[pictures->count] = wanted;
    return &pictures->list[pictures->count++];
}

bool mari_fbx_begin_materials(fbx_avatar_reader *reader)
{
    const fbx_scene *scene = reader->scene;
    mari_avatar *avatar = reader->avatar;
    size_t room = 1; /* for the plain one */
    for (int i = 0; i < scene->object_count; i++) room += scene->objects[i].kind == FBX_MATERIAL;
    avatar->materials = MARI_NEW(&avatar->arena, mari_material, room);
    avatar->textures = MARI_NEW(&avatar->arena, mari_texture, 3 * room);
    avatar->images = MARI_NEW(&avatar->arena, mari_image, 5 * room);
    reader->pictures = MARI_NEW(reader->document->arena, fbx_pictures, 1);
    if (!fbx_has_memory(reader)) return false;
    for (const fbx_object *at = scene->objects; at < scene->objects + scene->object_count; at++) {
        if (at->kind == FBX_VIDEO && content_of(at) && !picture_of(reader, at)) return false;
    }
    return true;
}

/* An ASCII file has it in base64, cut into several texts. Damaged text gives no bytes. */
static bool read_content(mari_bytes *bytes, const fbx_document *document, const fbx_record *content)
{
    *bytes = mari_fbx_text(content, 0);
    if (document->binary) return true;
    size_t room = 0;
    for (int i = 0; i < content->value_count; i++) room += mari_fbx_text(content, i).size;
    char *joined = MARI_NEW(document->arena, char, room);
    if (!joined) return mari_arena_fail(document->arena, document->error);
    size_t size = 0;
    for (int i = 0; i < content->value_count; i++) {
        mari_bytes piece = mari_fbx_text(content, i);
        memcpy(joined + size, piece.data, piece.size);
        size += piece.size;
    }
    if (!mari_base64_decode(joined, &size)) size = 0;
    *bytes = (mari_bytes){(const uint8_t *)joined, size};
    return true;
}

static bool load_picture(picture *wanted, fbx_avatar_reader *reader)
{
    const fbx_document *document = reader->document;
    const mari_load_options *options = document->options;
    mari_avatar *avatar = reader->avatar;
    mari_bytes text = wanted->path, content;
    mari_charset_hints hints = {options->encoding, document->decoded ? MARI_UTF8 : NULL};
    wanted->tried = true;
    if (!text.size && !wanted->content) return true;
    if (!mari_legacy_text_decode(&text, document->arena, hints, NULL, document->error))
        return false;
    const char *path = mari_arena_text(document->arena, (const char *)text.data, text.size);
    if (!path) return mari_arena_fail(document->arena, document->error);
    mari_image image;
    bool done =
        wanted->content
            ? read_content(&content, document, wanted->content) &&
                  mari_image_adopt(&image, &avatar->arena, path, content, options, document->error)
            : mari_image_find(&image, &avatar->arena, path, options, document->error);
    if (!done || !image.file.data) return done;
    wanted->image = avatar->image_count++;
    avatar->images[wanted->image] = image;
    return true;
}

static const fbx_object *first_of_kind(const fbx_object *owner, fbx_class kind)
{
    const fbx_link *link = owner->first;
    while (link && link->source->kind != kind) link = link->next;
    return link ? link->source : NULL;
}

/* Of a stack of textures, the lowest. */
static const fbx_object *linked_texture(const fbx_object *material, const char *const *properties)
{
    for (; *properties; properties++) {
        for (const fbx_link *link = material->first; link; link = link->next) {
            if (!fbx_is(link->property, *properties)) continue;
            if (link->source->kind == FBX_TEXTURE) return link->source;
            if (link->source->kind == FBX_LAYERED_TEXTURE)
                return first_of_kind(link->source, FBX_TEXTURE);
        }
    }
    return NULL;
}

/* `image` receives MARI_NONE for a texture that is NULL or cannot be had. */
static bool image_of(int *image, fbx_avatar_reader *reader, const fbx_object *texture)
{
    *image = MARI_NONE;
    if (!texture) return true;
    const fbx_object *video = first_of_kind(texture, FBX_VIDEO);
    bool by_video = video && (content_of(video) || path_of(video).size);
    picture *found = picture_of(reader, by_video ? video : texture);
    if (!found || (!found->tried && !load_picture(found, reader))) return false;
    *image = found->image;
    return true;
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
    if (!image_of(&image, reader, texture)) return false;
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
    mari_buffer png = {0};
    bool done = mari_image_encode_png(&png, pixels, error);
    if (done) {
        avatar->images[avatar->image_count] =
            (mari_image){avatar->images[texture->image].name,
                         {MARI_COPY(&avatar->arena, uint8_t, png.data, png.size), png.size}};
        texture->image = avatar->image_count++;
    }
    mari_buffer_release(&png);
    return done && mari_arena_check(&avatar->arena, error);
}

/* A picture of opacity that is not the base picture becomes the alpha of a copy of that. */
static bool read_transparency(mari_material *material, fbx_avatar_reader *reader,
                              const fbx_object *object)
{
    const mari_load_options *options = reader->document->options;
    mari_avatar *avatar = reader->avatar;
    int mask_image, side = options->limits.image_side;
    if (material->slots[MARI_SLOT_BASE].texture == MARI_NONE) return true;
    if (!image_of(&mask_image, reader, linked_texture(object, opacity_links))) return false;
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
