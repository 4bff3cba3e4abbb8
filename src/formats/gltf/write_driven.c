/* Material values that expressions drive: a blush, or a face that is a moving texture. One that
 * holds still becomes the material's own, which any viewer shows. One that changes needs
 * KHR_animation_pointer. */
#include "asset/take_materials.h"
#include "formats/gltf/write_animation.h"
#include "math/geometry.h"
#include <string.h>

#define MTOON "extensions/VRMC_materials_mtoon/"

static const struct {
    const char *path; /* within the material */
    size_t offset;
    int width;
} colors[] = {
    [MARI_MATERIAL_BASE_COLOR] = {"pbrMetallicRoughness/baseColorFactor",
                                  offsetof(mari_material, base_color), 4},
    [MARI_MATERIAL_EMISSION_COLOR] = {"emissiveFactor", offsetof(mari_material, emission), 3},
    [MARI_MATERIAL_SHADE_COLOR] = {MTOON "shadeColorFactor",
                                   offsetof(mari_material, mtoon.shade_color), 3},
    [MARI_MATERIAL_MATCAP_COLOR] = {MTOON "matcapFactor",
                                    offsetof(mari_material, mtoon.matcap_color), 3},
    [MARI_MATERIAL_RIM_COLOR] = {MTOON "parametricRimColorFactor",
                                 offsetof(mari_material, mtoon.rim_color), 3},
    [MARI_MATERIAL_OUTLINE_COLOR] = {MTOON "outlineColorFactor",
                                     offsetof(mari_material, mtoon.outline_color), 3},
};

static bool is_bound(const mari_avatar *avatar, int material, mari_material_value value)
{
    bool mtoon_only = value >= MARI_MATERIAL_SHADE_COLOR && value <= MARI_MATERIAL_OUTLINE_COLOR;
    if (mtoon_only && avatar->materials[material].shading != MARI_SHADING_MTOON) return false;
    for (int e = 0; e < avatar->expression_count; e++) {
        for (int b = 0; b < avatar->expressions[e].material_bind_count; b++) {
            const mari_material_bind *bind = &avatar->expressions[e].material_binds[b];
            if (bind->material == material && bind->value == value) return true;
        }
    }
    return false;
}

static bool holds_still(const mari_glb_writer *writer, int material, mari_material_value value,
                        mari_vec4 first)
{
    for (int t = 0; t < writer->take_count; t++) {
        for (int frame = 0; frame < writer->takes[t]->frame_count; frame++) {
            mari_vec4 now = mari_take_material_value(writer->takes[t], frame, material, value);
            if (now.x != first.x || now.y != first.y || now.z != first.z || now.w != first.w)
                return false;
        }
    }
    return true;
}

static void set_value(mari_material *material, mari_material_value value, mari_vec4 to)
{
    if (value != MARI_MATERIAL_UV_TRANSFORM) {
        memcpy((char *)material + colors[value].offset, &to,
               (size_t)colors[value].width * sizeof(float));
        return;
    }
    for (int slot = 0; slot < MARI_SLOT_COUNT; slot++) {
        if (slot == MARI_SLOT_MATCAP) continue;
        material->slots[slot].scale = (mari_vec2){to.x, to.y};
        material->slots[slot].offset = (mari_vec2){to.z, to.w};
    }
}

int mari_glb_settle_material(mari_material *material, const mari_glb_writer *writer, int index)
{
    int changing = 0;
    for (mari_material_value value = 0; value < MARI_MATERIAL_VALUE_COUNT; value++) {
        if (writer->take_count == 0 || !is_bound(writer->avatar, index, value)) continue;
        mari_vec4 first = mari_take_material_value(writer->takes[0], 0, index, value);
        if (!holds_still(writer, index, value, first)) {
            changing |= 1 << value;
        } else if (mari_take_drives_material(writer->takes[0], index, value)) {
            set_value(material, value, first);
        }
    }
    if (changing) {
        mari_warn(&writer->options->observer,
                  "expressions change material \"%s\", which only viewers with "
                  "KHR_animation_pointer will show; a .vrm or a bake keeps it for others",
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
            *next++ = track.strength ? mari_clamp(parts[i] / track.strength, 0.0f, 1.0f) : parts[i];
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
    pointer_track track = {material, value, 0, colors[value].width, 1.0f};
    if (value == MARI_MATERIAL_EMISSION_COLOR) {
        const json_t *json = mari_glb_item(clip->writer, "materials", material);
        track.strength = mari_json_float(extension_of(json, "KHR_materials_emissive_strength"),
                                         "emissiveStrength", 1.0f);
    }
    add_pointer_track(clip, track, colors[value].path, room);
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
