/* Materials as UsdPreviewSurface. It has no toon or unlit model, so those become matt. */
#include "asset/take_materials.h"
#include "formats/usd/layer.h"
#include "math/elementary.h"
#include "support/inflate.h"
#include "support/portable_image.h"
#include <string.h>

#define SHADER "</Avatar/Materials/%s/%s"

/* The slots that the surface can take; each has a shader of this name. */
static const char *const slot_names[] = {[MARI_SLOT_BASE] = "base",
                                         [MARI_SLOT_NORMAL] = "normal",
                                         [MARI_SLOT_EMISSION] = "emission",
                                         [MARI_SLOT_METALLIC_ROUGHNESS] = "metallicRoughness",
                                         [MARI_SLOT_OCCLUSION] = "occlusion"};

static int image_in_slot(const mari_avatar *avatar, const mari_material *material, int slot)
{
    bool lit_only = slot == MARI_SLOT_METALLIC_ROUGHNESS || slot == MARI_SLOT_OCCLUSION;
    int texture = material->slots[slot].texture;
    if (texture == MARI_NONE || (lit_only && material->shading != MARI_SHADING_PBR))
        return MARI_NONE;
    return avatar->textures[texture].image;
}

static void gather_image(mari_usd_file *file, mari_arena *arena, const mari_image *image,
                         const mari_observer *observer)
{
    mari_buffer converted = {0};
    if (mari_image_for_export(&file->bytes, &converted, image->file, image->name, observer)) {
        bool jpeg = mari_image_format_of(file->bytes) == MARI_IMAGE_JPEG;
        file->checksum = mari_crc32(file->bytes);
        file->path = mari_arena_format(arena, "textures/%08x%08x.%s", file->checksum,
                                       (uint32_t)file->bytes.size, jpeg ? "jpg" : "png");
        if (converted.size)
            file->bytes.data = MARI_COPY(arena, uint8_t, converted.data, converted.size);
    }
    mari_buffer_release(&converted);
}

mari_usd_file *mari_usd_gather_images(mari_arena *arena, const mari_avatar *avatar,
                                      const mari_export_options *options,
                                      const mari_observer *observer)
{
    mari_usd_file *files = MARI_NEW(arena, mari_usd_file, avatar->image_count);
    bool *used = MARI_NEW(arena, bool, avatar->image_count);
    if (!files || !used) return NULL;
    if (options->content == MARI_EXPORT_ANIMATION_ONLY) return files;
    for (int m = 0; m < avatar->material_count; m++) {
        for (int slot = 0; slot < MARI_COUNT_OF(slot_names); slot++) {
            int image = image_in_slot(avatar, &avatar->materials[m], slot);
            if (image != MARI_NONE) used[image] = true;
        }
    }
    for (int i = 0; i < avatar->image_count; i++) {
        if (used[i]) gather_image(&files[i], arena, &avatar->images[i], observer);
        for (int before = 0; files[i].path && before < i; before++)
            files[i].repeats |= files[before].path && !strcmp(files[before].path, files[i].path);
    }
    return arena->failure == MARI_OK ? files : NULL;
}

typedef struct surface {
    mari_usd_layer *layer;
    const mari_material *material;
    const char *id;
} surface;

static const char *texture_path(const surface *of, int slot)
{
    int image = image_in_slot(of->layer->avatar, of->material, slot);
    return image == MARI_NONE ? NULL : of->layer->images[image].path;
}

static void open_shader(mari_usd_layer *layer, const char *name, const char *suffix,
                        const char *kind)
{
    const char *id = mari_arena_format(layer->arena, "%s%s", name, suffix);
    mari_usd_open(layer, "Shader", id ? id : name, NULL, NULL);
    mari_usd_line(layer, "uniform token info:id = \"%s\"", kind);
}

/* glTF turns and scales about the top left corner of a picture, and USD about the bottom left. */
static void write_coordinates(const surface *of, int slot)
{
    mari_usd_layer *layer = of->layer;
    const mari_texture_use *use = &of->material->slots[slot];
    open_shader(layer, slot_names[slot], "Reader", "UsdPrimvarReader_float2");
    mari_usd_line(layer, "string inputs:varname = \"%s\"", use->uv_set ? "st1" : "st");
    mari_usd_line(layer, "float2 outputs:result");
    mari_usd_close(layer);

    float degrees = use->rotation * (180.0f / MARI_PI);
    mari_vec2 shift = {use->offset.x + mari_sinf(use->rotation) * use->scale.y,
                       1.0f - use->offset.y - mari_cosf(use->rotation) * use->scale.y};
    open_shader(layer, slot_names[slot], "Transform", "UsdTransform2d");
    mari_usd_line(layer, "float2 inputs:in.connect = " SHADER "Reader.outputs:result>", of->id,
                  slot_names[slot]);
    mari_usd_value(layer, "float inputs:rotation", &degrees, 1);
    mari_usd_value(layer, "float2 inputs:scale", &use->scale, 2);
    mari_usd_value(layer, "float2 inputs:translation", &shift, 2);
    mari_usd_line(layer, "float2 outputs:result");
    mari_usd_close(layer);
}

static const char *wrap_name(int wrap)
{
    return wrap == MARI_TEXTURE_CLAMP ? "clamp" : wrap == MARI_TEXTURE_MIRROR ? "mirror" : "repeat";
}

static void write_texture(const surface *of, int slot, mari_vec4 scale, mari_vec4 bias)
{
    mari_usd_layer *layer = of->layer;
    if (!texture_path(of, slot)) return;
    const mari_texture *texture = &layer->avatar->textures[of->material->slots[slot].texture];
    bool color = slot == MARI_SLOT_BASE || slot == MARI_SLOT_EMISSION;
    write_coordinates(of, slot);
    open_shader(layer, slot_names[slot], "", "UsdUVTexture");
    mari_usd_line(layer, "asset inputs:file = @./%s@", texture_path(of, slot));
    mari_usd_line(layer, "token inputs:sourceColorSpace = \"%s\"", color ? "sRGB" : "raw");
    mari_usd_line(layer, "token inputs:wrapS = \"%s\"", wrap_name(texture->wrap_u));
    mari_usd_line(layer, "token inputs:wrapT = \"%s\"", wrap_name(texture->wrap_v));
    mari_usd_line(layer, "float2 inputs:st.connect = " SHADER "Transform.outputs:result>", of->id,
                  slot_names[slot]);
    mari_usd_value(layer, "float4 inputs:scale", &scale, 4);
    mari_usd_value(layer, "float4 inputs:bias", &bias, 4);
    mari_usd_line(layer, "float3 outputs:rgb");
    for (const char *channel = "rgba"; *channel; channel++)
        mari_usd_line(layer, "float outputs:%c", *channel);
    mari_usd_close(layer);
}

/* From `output` of the slot's texture, or else the constant `value`, which may be NULL. */
static void write_input(const surface *of, const char *declaration, int slot, const char *output,
                        const void *value)
{
    if (texture_path(of, slot)) {
        mari_usd_line(of->layer, "%s.connect = " SHADER ".outputs:%s>", declaration, of->id,
                      slot_names[slot], output);
    } else if (value) {
        mari_usd_value(of->layer, declaration, value, (int)strlen(output));
    }
}

static void write_surface(const surface *of)
{
    const mari_material *material = of->material;
    open_shader(of->layer, "surface", "", "UsdPreviewSurface");
    write_input(of, "color3f inputs:diffuseColor", MARI_SLOT_BASE, "rgb", &material->base_color);
    write_input(of, "color3f inputs:emissiveColor", MARI_SLOT_EMISSION, "rgb", &material->emission);
    write_input(of, "normal3f inputs:normal", MARI_SLOT_NORMAL, "rgb", NULL);
    write_input(of, "float inputs:occlusion", MARI_SLOT_OCCLUSION, "r", NULL);
    if (material->shading == MARI_SHADING_PBR) {
        int slot = MARI_SLOT_METALLIC_ROUGHNESS;
        write_input(of, "float inputs:metallic", slot, "b", &material->metallic);
        write_input(of, "float inputs:roughness", slot, "g", &material->roughness);
    } else {
        mari_usd_line(of->layer, "float inputs:roughness = 1");
        mari_usd_line(of->layer, "float inputs:ior = 1");
    }
    if (material->alpha_mode != MARI_ALPHA_OPAQUE)
        write_input(of, "float inputs:opacity", MARI_SLOT_BASE, "a", &material->base_color.w);
    if (material->alpha_mode == MARI_ALPHA_MASK)
        mari_usd_value(of->layer, "float inputs:opacityThreshold", &material->alpha_cutoff, 1);
    mari_usd_line(of->layer, "token outputs:surface");
    mari_usd_close(of->layer);
}

static void write_material(const surface *of)
{
    const mari_material *material = of->material;
    const mari_vec4 none = {0};
    mari_vec3 glow = material->emission;
    float bump = material->slots[MARI_SLOT_NORMAL].strength;
    float shade = material->slots[MARI_SLOT_OCCLUSION].strength;
    mari_usd_open(of->layer, "Material", of->id, material->name, NULL);
    mari_usd_line(of->layer, "token outputs:surface.connect = " SHADER ".outputs:surface>", of->id,
                  "surface");
    write_surface(of);
    write_texture(of, MARI_SLOT_BASE, material->base_color, none);
    write_texture(of, MARI_SLOT_EMISSION, (mari_vec4){glow.x, glow.y, glow.z, 1.0f}, none);
    write_texture(of, MARI_SLOT_NORMAL, (mari_vec4){2.0f * bump, 2.0f * bump, 2.0f, 1.0f},
                  (mari_vec4){-bump, -bump, -1.0f, 0.0f});
    write_texture(of, MARI_SLOT_METALLIC_ROUGHNESS,
                  (mari_vec4){1.0f, material->roughness, material->metallic, 1.0f}, none);
    write_texture(of, MARI_SLOT_OCCLUSION, (mari_vec4){shade, 1.0f, 1.0f, 1.0f},
                  (mari_vec4){1.0f - shade, 0.0f, 0.0f, 0.0f});
    mari_usd_close(of->layer);
}

void mari_usd_write_materials(mari_usd_layer *layer)
{
    mari_usd_open(layer, "Scope", "Materials", NULL, NULL);
    for (int i = 0; i < layer->avatar->material_count; i++) {
        mari_material material = layer->avatar->materials[i];
        if (mari_takes_settle_material(&material, layer->takes, layer->take_count, i)) {
            mari_warn(&layer->options->observer,
                      "expressions change material \"%s\", but the USD file does not animate it; a "
                      ".glb, a .vrm or a bake keeps the change",
                      material.name);
        }
        write_material(&(surface){layer, &material, layer->material_ids[i]});
    }
    mari_usd_close(layer);
}
