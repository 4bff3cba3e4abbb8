/* Material values that expressions drive: a blush, or a face that is a moving texture. One that
 * holds still becomes the material's own, which any viewer shows. One that changes needs
 * KHR_animation_pointer. */
#include "asset/take_materials.h"
#include "formats/gltf/write_animation.h"
#include "math/geometry.h"

#define MTOON "extensions/VRMC_materials_mtoon/"

/* Within the material. */
static const char *const color_paths[] = {
    [MARI_MATERIAL_BASE_COLOR] = "pbrMetallicRoughness/baseColorFactor",
    [MARI_MATERIAL_EMISSION_COLOR] = "emissiveFactor",
    [MARI_MATERIAL_SHADE_COLOR] = MTOON "shadeColorFactor",
    [MARI_MATERIAL_MATCAP_COLOR] = MTOON "matcapFactor",
    [MARI_MATERIAL_RIM_COLOR] = MTOON "parametricRimColorFactor",
    [MARI_MATERIAL_OUTLINE_COLOR] = MTOON "outlineColorFactor",
};

int mari_glb_settle_material(mari_material *material, const mari_glb_writer *writer, int index)
{
    int changing = mari_takes_settle_material(material, writer->takes, writer->take_count, index);
    if (changing) {
        mari_warn(&writer->options->observer,
                  "expressions change material \"%s\", but only viewers that support "
                  "KHR_animation_pointer show this; for other viewers, write a .vrm or a bake",
                  material->name);
    }
    return changing;
}

/* Some of the four components of a driven value. */
typedef struct pointer_track {
    int material;
    mari_material_value value;
    int first, width;
    float strength; /* by which a colour is divided; 0 for what is not a colour */
} pointer_track;

static void add_pointer_track(mari_glb_clip *clip, pointer_track track, const char *path,
                              float *room)
{
    float *next = room;
    for (int frame = 0; frame < clip->take->frame_count; frame++) {
        mari_vec4 now = mari_take_material_value(clip->take, frame, track.material, track.value);
        const float parts[] = {now.x, now.y, now.z, now.w};
        for (int i = track.first; i < track.first + track.width; i++)
            *next++ = track.strength > 0.0f ? mari_clamp(parts[i] / track.strength, 0.0f, 1.0f)
                                            : parts[i];
    }
    mari_glb_writer *writer = clip->writer;
    json_t *target = json_pack("{ss}", "path", "pointer");
    mari_glb_put_text(writer, mari_glb_extension(writer, target, "KHR_animation_pointer"),
                      "pointer",
                      mari_arena_format(&writer->arena, "/materials/%d/%s", track.material, path));
    mari_glb_add_track(clip, target,
                       (mari_glb_track){MARI_TRACK_EXPRESSION, track.width, room, NULL});
}

static json_t *extension_of(const json_t *object, const char *name)
{
    return json_object_get(json_object_get(object, "extensions"), name);
}

static void add_color_track(mari_glb_clip *clip, int material, mari_material_value value,
                            float *room)
{
    pointer_track track = {material, value, 0, value == MARI_MATERIAL_BASE_COLOR ? 4 : 3, 1.0f};
    if (value == MARI_MATERIAL_EMISSION_COLOR) {
        const json_t *json = mari_glb_item(clip->writer, "materials", material);
        track.strength = mari_json_float(extension_of(json, "KHR_materials_emissive_strength"),
                                         "emissiveStrength", 1.0f);
    }
    add_pointer_track(clip, track, color_paths[value], room);
}

static void add_uv_tracks(mari_glb_clip *clip, int material, float *room)
{
    static const char *const paths[] = {[MARI_GLTF_IN_MATERIAL] = "",
                                        [MARI_GLTF_IN_PBR] = "pbrMetallicRoughness/",
                                        [MARI_GLTF_IN_MTOON] = MTOON};
    mari_glb_writer *writer = clip->writer;
    json_t *json = mari_glb_item(writer, "materials", material);
    const json_t *homes[] = {[MARI_GLTF_IN_MATERIAL] = json,
                             [MARI_GLTF_IN_PBR] = json_object_get(json, "pbrMetallicRoughness"),
                             [MARI_GLTF_IN_MTOON] = extension_of(json, "VRMC_materials_mtoon")};
    for (int i = 0; i < MARI_SLOT_COUNT; i++) {
        const mari_gltf_slot *slot = &mari_gltf_slots[i];
        json_t *info = json_object_get(homes[slot->home], slot->key);
        if (!info || i == MARI_SLOT_MATCAP) continue;
        /* A pointer must lead to something, even an identity. */
        mari_glb_put_texture_transform(writer, info, &writer->avatar->materials[material].slots[i]);
        for (int first = 0; first < 4; first += 2) {
            const char *path =
                mari_arena_format(&writer->arena, "%s%s/extensions/KHR_texture_transform/%s",
                                  paths[slot->home], slot->key, first ? "offset" : "scale");
            pointer_track track = {material, MARI_MATERIAL_UV_TRANSFORM, first, 2, 0.0f};
            if (path) add_pointer_track(clip, track, path, room);
        }
    }
}

void mari_glb_add_material_tracks(mari_glb_clip *clip, float *room)
{
    const int *driven = clip->writer->driven;
    for (int material = 0; driven && material < clip->take->avatar->material_count; material++) {
        for (mari_material_value value = 0; value < MARI_MATERIAL_UV_TRANSFORM; value++)
            if (driven[material] >> value & 1) add_color_track(clip, material, value, room);
        if (driven[material] >> MARI_MATERIAL_UV_TRANSFORM & 1) add_uv_tracks(clip, material, room);
    }
}
