/* Materials of core glTF, with unlit and MToon 1.0. */
#include "formats/gltf/read_avatar.h"

static mari_texture_use read_texture_use(const mari_gltf_reader *reader, const json_t *info,
                                         const char *strength_key)
{
    const json_t *transform = mari_gltf_extension(info, "KHR_texture_transform");
    int index = mari_json_int(info, "index", MARI_NONE);
    mari_texture_use use = {
        .texture = mari_gltf_mapped(reader, reader->texture_map, "textures", index),
        .uv_set = mari_json_int(transform, "texCoord", mari_json_int(info, "texCoord", 0)),
        .scale = {1.0f, 1.0f},
        .rotation = mari_gltf_number(transform, "rotation", 0.0f),
        .strength = strength_key ? mari_gltf_number(info, strength_key, 1.0f) : 1.0f};
    mari_gltf_numbers(&use.offset, 2, transform, "offset");
    mari_gltf_numbers(&use.scale, 2, transform, "scale");
    if (info && !mari_gltf_item(reader->file->root, "textures", index))
        mari_gltf_warn(reader->file, "a material names texture %d, which does not exist", index);
    if (use.uv_set != 0 && use.uv_set != 1) {
        mari_gltf_warn(reader->file,
                       "texture %d uses UV set %d, but only the first two sets are supported, so "
                       "set 0 was used",
                       index, use.uv_set);
        use.uv_set = 0;
    }
    return use;
}

static void read_mtoon(mari_mtoon *mtoon, const json_t *object)
{
    for (const mari_gltf_field *field = mari_vrm_mtoon_numbers; field->key; field++) {
        float *value = (float *)((char *)mtoon + field->offset);
        if (field->width == 1) *value = mari_gltf_number(object, field->key, *value);
        if (field->width > 1) mari_gltf_numbers(value, field->width, object, field->key);
    }
    mtoon->blend_writes_depth = mari_json_bool(object, "transparentWithZWrite", false);
    mtoon->render_queue_offset =
        mari_clamp_int(mari_json_int(object, "renderQueueOffsetNumber", 0), -9, 9);
    mtoon->outline_mode = (mari_outline_mode)mari_gltf_choice(
        object, "outlineWidthMode", mari_vrm_outline_modes, MARI_OUTLINE_NONE);
}

static mari_vec3 read_emission(const json_t *object)
{
    const json_t *standard = mari_gltf_extension(object, "KHR_materials_emissive_strength");
    const json_t *older = mari_gltf_extension(object, "VRMC_materials_hdr_emissiveMultiplier");
    float strength = mari_gltf_number(standard, "emissiveStrength",
                                      mari_gltf_number(older, "emissiveMultiplier", 1.0f));
    mari_vec3 color = mari_gltf_vec3(object, "emissiveFactor", MARI_VEC3_ZERO);
    return mari_vec3_max(mari_vec3_scale(color, strength), MARI_VEC3_ZERO);
}

/* Of the withdrawn specular-glossiness model, the diffuse colour is what a character needs. */
static void read_diffuse(mari_material *material, const mari_gltf_reader *reader,
                         const json_t *object)
{
    mari_gltf_numbers(&material->base_color, 4, object, "diffuseFactor");
    material->slots[MARI_SLOT_BASE] =
        read_texture_use(reader, json_object_get(object, "diffuseTexture"), NULL);
    material->metallic = 0.0f;
    material->roughness =
        1.0f - mari_clamp(mari_gltf_number(object, "glossinessFactor", 1.0f), 0.0f, 1.0f);
}

static mari_material read_material(const mari_gltf_reader *reader, const json_t *object)
{
    const json_t *pbr = json_object_get(object, "pbrMetallicRoughness");
    const json_t *mtoon = mari_gltf_extension(object, "VRMC_materials_mtoon");
    const json_t *specular = mari_gltf_extension(object, "KHR_materials_pbrSpecularGlossiness");
    mari_material material = mari_material_defaults();
    material.name = mari_gltf_copy_text(reader->arena, object, "name", "");
    if (mari_gltf_extension(object, "KHR_materials_unlit")) material.shading = MARI_SHADING_UNLIT;
    if (mtoon) material.shading = MARI_SHADING_MTOON;
    mari_gltf_numbers(&material.base_color, 4, pbr, "baseColorFactor");
    material.emission = read_emission(object);
    material.metallic = mari_clamp(mari_gltf_number(pbr, "metallicFactor", 1.0f), 0.0f, 1.0f);
    material.roughness = mari_clamp(mari_gltf_number(pbr, "roughnessFactor", 1.0f), 0.0f, 1.0f);
    material.alpha_mode = (mari_alpha_mode)mari_gltf_choice(
        object, "alphaMode", mari_gltf_alpha_modes, MARI_ALPHA_OPAQUE);
    material.alpha_cutoff = mari_max(mari_gltf_number(object, "alphaCutoff", 0.5f), 0.0f);
    material.double_sided = mari_json_bool(object, "doubleSided", false);
    read_mtoon(&material.mtoon, mtoon);

    const json_t *homes[] = {
        [MARI_GLTF_IN_MATERIAL] = object, [MARI_GLTF_IN_PBR] = pbr, [MARI_GLTF_IN_MTOON] = mtoon};
    for (int i = 0; i < MARI_SLOT_COUNT; i++) {
        const mari_gltf_slot *slot = &mari_gltf_slots[i];
        material.slots[i] = read_texture_use(reader, json_object_get(homes[slot->home], slot->key),
                                             slot->strength_key);
    }
    if (specular && material.slots[MARI_SLOT_BASE].texture == MARI_NONE)
        read_diffuse(&material, reader, specular);
    return material;
}

bool mari_gltf_read_materials(mari_gltf_reader *reader)
{
    mari_avatar *avatar = reader->avatar;
    int count = mari_gltf_count(reader->file->root, "materials");
    avatar->materials = MARI_NEW(reader->arena, mari_material, (size_t)count + 1);
    if (!mari_gltf_has_memory(reader)) return false;
    for (int i = 0; i < count; i++)
        avatar->materials[i] =
            read_material(reader, mari_gltf_item(reader->file->root, "materials", i));
    avatar->materials[count] = mari_material_defaults();
    avatar->material_count = count;
    return true;
}
