/* Materials, textures and images. MToon is written over a fallback, and never required. */
#include "formats/gltf/write_animation.h"
#include "math/geometry.h"
#include "support/portable_image.h"

/* In the writer's `images` and `textures`, which start as zeros, an index is stored plus this. */
enum { known = 2 };

static bool stays_webp(const mari_glb_writer *writer, const mari_image *image)
{
    return writer->options->shrink.compress && mari_image_format_of(image->file) == MARI_IMAGE_WEBP;
}

static int add_image(mari_glb_writer *writer, const mari_image *image)
{
    static const char *const types[] = {[MARI_IMAGE_PNG] = "image/png",
                                        [MARI_IMAGE_JPEG] = "image/jpeg",
                                        [MARI_IMAGE_WEBP] = "image/webp"};
    mari_buffer converted = {0};
    mari_bytes file = image->file;
    int index = MARI_NONE;
    if (stays_webp(writer, image) ||
        mari_image_for_export(&file, &converted, image->file, image->name,
                              &writer->options->observer)) {
        json_t *json = json_pack("{sssi}", "mimeType", types[mari_image_format_of(file)],
                                 "bufferView", mari_glb_add_view(writer, file, MARI_GLB_OTHER));
        mari_glb_put_text(writer, json, "name", image->name);
        index = mari_glb_push(writer, writer->json, "images", json);
    }
    mari_buffer_release(&converted);
    return index;
}

int mari_glb_image(mari_glb_writer *writer, int image)
{
    if (image == MARI_NONE || !writer->images) return MARI_NONE;
    if (!writer->images[image])
        writer->images[image] = known + add_image(writer, &writer->avatar->images[image]);
    return writer->images[image] - known;
}

static int add_sampler(mari_glb_writer *writer, const mari_texture *texture)
{
    json_t *sampler = json_object();
    int min = mari_known_filter(texture->min_filter, true),
        mag = mari_known_filter(texture->mag_filter, false);
    if (mag) mari_glb_put_int(writer, sampler, "magFilter", mag);
    if (min) mari_glb_put_int(writer, sampler, "minFilter", min);
    mari_glb_put_int(writer, sampler, "wrapS", mari_known_wrap(texture->wrap_u));
    mari_glb_put_int(writer, sampler, "wrapT", mari_known_wrap(texture->wrap_v));
    for (int i = 0; mari_glb_item(writer, "samplers", i); i++) {
        if (!json_equal(mari_glb_item(writer, "samplers", i), sampler)) continue;
        json_decref(sampler);
        return i;
    }
    return mari_glb_push(writer, writer->json, "samplers", sampler);
}

static int add_texture(mari_glb_writer *writer, const mari_texture *texture)
{
    int image = mari_glb_image(writer, texture->image);
    if (image == MARI_NONE) return MARI_NONE;
    json_t *json = json_object(), *holder = json;
    if (stays_webp(writer, &writer->avatar->images[texture->image])) {
        mari_glb_require(writer, "EXT_texture_webp");
        holder = mari_glb_extension(writer, json, "EXT_texture_webp");
    }
    mari_glb_put_int(writer, holder, "source", image);
    mari_glb_put_int(writer, json, "sampler", add_sampler(writer, texture));
    return mari_glb_push(writer, writer->json, "textures", json);
}

static int texture_index(mari_glb_writer *writer, int texture)
{
    if (texture == MARI_NONE) return MARI_NONE;
    if (!writer->textures[texture])
        writer->textures[texture] = known + add_texture(writer, &writer->avatar->textures[texture]);
    return writer->textures[texture] - known;
}

void mari_glb_put_texture_transform(mari_glb_writer *writer, json_t *info,
                                    const mari_texture_use *use)
{
    json_t *transform = mari_glb_extension(writer, info, "KHR_texture_transform");
    mari_glb_put_floats(writer, transform, "offset", &use->offset, 2);
    mari_glb_put_floats(writer, transform, "scale", &use->scale, 2);
    if (use->rotation != 0.0f)
        mari_glb_put_floats(writer, transform, "rotation", &use->rotation, 1);
}

static void put_slot(mari_glb_writer *writer, json_t *home, const mari_material *material, int slot)
{
    const mari_texture_use *use = &material->slots[slot];
    int texture = home ? texture_index(writer, use->texture) : MARI_NONE;
    if (texture == MARI_NONE) return;
    json_t *info = mari_glb_member(writer, home, mari_gltf_slots[slot].key);
    mari_glb_put_int(writer, info, "index", texture);
    if (use->uv_set) mari_glb_put_int(writer, info, "texCoord", 1);
    float strength = use->strength;
    if (slot == MARI_SLOT_OCCLUSION) strength = mari_clamp(strength, 0.0f, 1.0f);
    if (mari_gltf_slots[slot].strength_key && strength != 1.0f)
        mari_glb_put_floats(writer, info, mari_gltf_slots[slot].strength_key, &strength, 1);
    if (use->offset.x != 0.0f || use->offset.y != 0.0f || use->scale.x != 1.0f ||
        use->scale.y != 1.0f || use->rotation != 0.0f)
        mari_glb_put_texture_transform(writer, info, use);
}

/* For the many factors that the schemas hold between 0 and 1. */
static void put_shares(mari_glb_writer *writer, json_t *object, const char *key, const void *values,
                       int count)
{
    float shares[4];
    for (int i = 0; i < count; i++) shares[i] = mari_clamp(((const float *)values)[i], 0.0f, 1.0f);
    mari_glb_put_floats(writer, object, key, shares, count);
}

static void put_emission(mari_glb_writer *writer, json_t *json, mari_vec3 emission)
{
    float strength = mari_max(emission.x, mari_max(emission.y, emission.z));
    if (strength > 1.0f) {
        emission = mari_vec3_scale(emission, 1.0f / strength);
        mari_glb_put_floats(writer,
                            mari_glb_extension(writer, json, "KHR_materials_emissive_strength"),
                            "emissiveStrength", &strength, 1);
    }
    if (strength > 0.0f) put_shares(writer, json, "emissiveFactor", &emission, 3);
}

static json_t *put_mtoon(mari_glb_writer *writer, json_t *json, mari_mtoon mtoon)
{
    mtoon.shading_toony = mari_clamp(mtoon.shading_toony, 0.0f, 1.0f);
    mtoon.gi_equalization = mari_clamp(mtoon.gi_equalization, 0.0f, 1.0f);
    mtoon.rim_lighting_mix = mari_clamp(mtoon.rim_lighting_mix, 0.0f, 1.0f);
    mtoon.outline_lighting_mix = mari_clamp(mtoon.outline_lighting_mix, 0.0f, 1.0f);
    mtoon.rim_fresnel_power = mari_max(mtoon.rim_fresnel_power, 0.0f);
    mtoon.outline_width = mari_max(mtoon.outline_width, 0.0f);

    json_t *extension = mari_glb_vrm_extension(writer, json, "VRMC_materials_mtoon");
    mari_glb_put(writer, extension, "transparentWithZWrite",
                 json_boolean(mtoon.blend_writes_depth));
    mari_glb_put_int(writer, extension, "renderQueueOffsetNumber",
                     mari_clamp_int(mtoon.render_queue_offset, -9, 9));
    mari_glb_put_text(writer, extension, "outlineWidthMode",
                      mari_vrm_outline_modes[mtoon.outline_mode]);
    for (const mari_gltf_field *field = mari_vrm_mtoon_numbers; field->key; field++) {
        const void *value = (const char *)&mtoon + field->offset;
        if (field->width == 3) {
            put_shares(writer, extension, field->key, value, 3);
        } else {
            mari_glb_put_floats(writer, extension, field->key, value, 1);
        }
    }
    return extension;
}

static void write_material(mari_glb_writer *writer, const mari_material *material)
{
    bool lit = material->shading == MARI_SHADING_PBR;
    json_t *json = json_object();
    mari_glb_put_text(writer, json, "name", material->name);
    json_t *homes[] = {[MARI_GLTF_IN_MATERIAL] = json,
                       [MARI_GLTF_IN_PBR] = mari_glb_member(writer, json, "pbrMetallicRoughness"),
                       [MARI_GLTF_IN_MTOON] = NULL};
    /* A viewer that knows neither extension should show matt cloth, and not
     * glTF's default metal. */
    float metallic = lit ? material->metallic : 0.0f, roughness = lit ? material->roughness : 1.0f;
    put_shares(writer, homes[MARI_GLTF_IN_PBR], "baseColorFactor", &material->base_color, 4);
    put_shares(writer, homes[MARI_GLTF_IN_PBR], "metallicFactor", &metallic, 1);
    put_shares(writer, homes[MARI_GLTF_IN_PBR], "roughnessFactor", &roughness, 1);
    put_emission(writer, json, material->emission);
    mari_glb_put_text(writer, json, "alphaMode", mari_gltf_alpha_modes[material->alpha_mode]);
    if (material->alpha_mode == MARI_ALPHA_MASK)
        mari_glb_put(writer, json, "alphaCutoff",
                     json_real(mari_max(material->alpha_cutoff, 0.0f)));
    if (material->double_sided) mari_glb_put(writer, json, "doubleSided", json_true());

    bool toon = material->shading == MARI_SHADING_MTOON;
    if (toon ? writer->options->lit_materials != MARI_EXPORT_ON : !lit)
        mari_glb_extension(writer, json, "KHR_materials_unlit");
    if (toon) homes[MARI_GLTF_IN_MTOON] = put_mtoon(writer, json, material->mtoon);
    for (int slot = 0; slot < MARI_SLOT_COUNT; slot++)
        put_slot(writer, homes[mari_gltf_slots[slot].home], material, slot);
    mari_glb_push(writer, writer->json, "materials", json);
}

void mari_glb_write_materials(mari_glb_writer *writer)
{
    const mari_avatar *avatar = writer->avatar;
    writer->images = MARI_NEW(&writer->arena, int, avatar->image_count);
    writer->textures = MARI_NEW(&writer->arena, int, avatar->texture_count);
    writer->driven = MARI_NEW(&writer->arena, int, avatar->material_count);
    for (int i = 0; writer->textures && writer->driven && i < avatar->material_count; i++) {
        mari_material material = avatar->materials[i];
        if (!writer->is_vrm) writer->driven[i] = mari_glb_settle_material(&material, writer, i);
        write_material(writer, &material);
    }
}
