#include "job/inspect.h"

#include "asset/bake.h"
#include "base/buffer.h"
#include "base/text.h"
#include "character/package.h"
#include "formats/gltf/names.h"
#include "formats/json/bone_map.h"
#include "io/formats.h"
#include "io/stored_files.h"
#include "job/report.h"
#include "retarget/map/mapping.h"
#include "retarget/source/performance.h"
#include "support/storage.h"
#include <marionette/clip.h>
#include <string.h>

static json_t *strings_json(const char *const *texts, int count)
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++) json_array_append_new(list, json_string(texts[i]));
    return list;
}

json_t *mari_inspect_licence(const mari_avatar *avatar)
{
    const mari_licence *l = &avatar->licence;
    json_t *json = json_pack(
        "{s:s*, s:s*, s:o, s:s*, s:s*, s:o, s:s*, s:s*, s:s*, s:s*, s:s*}", "name", l->name,
        "version", l->version, "authors", strings_json(l->authors, l->author_count), "copyright",
        l->copyright, "contact", l->contact, "references",
        strings_json(l->references, l->reference_count), "licence", l->licence_name, "licenceUrl",
        l->licence_url, "otherLicenceUrl", l->other_licence_url, "otherPermissionUrl",
        l->other_permission_url, "thirdPartyLicences", l->third_party_licences);
    if (!l->has_terms) return json;
    json_object_update_new(
        json, json_pack("{s:s, s:s, s:s, s:b, s:b, s:b, s:b, s:b, s:b}", "whoMayPerform",
                        mari_vrm_performers[l->performer], "commercialUse",
                        mari_vrm_commercial_uses[l->commercial_use], "modification",
                        mari_vrm_modifications[l->modification], "redistribution",
                        l->allows_redistribution, "creditRequired", !l->waives_credit, "violentUse",
                        l->allows_violent, "sexualUse", l->allows_sexual, "politicalOrReligiousUse",
                        l->allows_political, "antisocialUse", l->allows_antisocial));
    return json;
}

static json_t *avatar_json(const mari_avatar *avatar)
{
    int triangles = 0, swinging = 0;
    for (int i = 0; i < avatar->mesh_count; i++) triangles += avatar->meshes[i].index_count / 3;
    for (int i = 0; i < avatar->springs.chain_count; i++)
        swinging += avatar->springs.chains[i].bone_count;
    json_t *expressions = json_array(), *materials = json_array();
    for (int i = 0; i < avatar->expression_count; i++)
        json_array_append_new(expressions, json_string(avatar->expressions[i].name));
    for (int i = 0; i < avatar->material_count; i++)
        json_array_append_new(materials, json_string(avatar->materials[i].name));
    return json_pack("{s:s*, s:i, s:i, s:i, s:i, s:i, s:i, s:i, s:i, s:i, s:o, s:o}", "generator",
                     avatar->generator, "meshes", avatar->mesh_count, "vertices",
                     avatar->vertex_count, "triangles", triangles, "morphTargets",
                     avatar->morph_count, "textures", avatar->texture_count, "springChains",
                     avatar->springs.chain_count, "springBones", swinging, "colliders",
                     avatar->springs.collider_count, "constraints", avatar->constraint_count,
                     "materials", materials, "expressions", expressions);
}

static json_t *clips_json(const mari_motion *motion)
{
    json_t *clips = json_array();
    for (const mari_motion_clip *clip = motion->clips; clip < motion->clips + motion->clip_count;
         clip++) {
        json_array_append_new(
            clips,
            json_pack("{s:s, s:o, s:o*, s:o*, s:i, s:b}", "name", clip->name, "seconds",
                      mari_json_rounded(clip->duration, 1e3), "start",
                      clip->start != 0.0f ? mari_json_rounded(clip->start, 1e3) : NULL, "fps",
                      clip->frame_rate > 0.0f ? mari_json_rounded(clip->frame_rate, 1e2) : NULL,
                      "tracks", clip->track_count, "moves", mari_motion_clip_moves(clip)));
    }
    return clips;
}

/* What retargeting would infer from the first clip that moves, or NULL. */
static json_t *source_json(const mari_motion *motion)
{
    int clip = 0;
    while (clip + 1 < motion->clip_count && !mari_motion_clip_moves(&motion->clips[clip])) clip++;
    mari_retarget_options options = mari_retarget_defaults();
    options.speed = 1e9f; /* one frame is enough */
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_source source;
    json_t *json = NULL;
    if (motion->clip_count && mari_source_read(&source, motion, clip, &options, &arena, NULL)) {
        json = mari_report_source(source.metres_per_unit, source.up, source.rest);
        json_object_set_new(json, "legLengthMetres",
                            mari_json_rounded(source.performance.figure.leg_length, 1e3));
    }
    mari_arena_release(&arena);
    return json;
}

static json_t *humanoid_json(const mari_humanoid *humanoid, const char *method,
                             const mari_skeleton *skeleton)
{
    json_t *missing = json_array();
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (humanoid->joints[bone] == MARI_NONE)
            json_array_append_new(missing, json_string(mari_bone_name(bone)));
    }
    return json_pack("{s:b, s:s*, s:o, s:o}", "complete", mari_humanoid_is_complete(humanoid),
                     "mappedBy", method, "bones", mari_bone_map_json(humanoid, skeleton),
                     "unmapped", missing);
}

static json_t *model_json(const mari_format *format, const mari_avatar *avatar,
                          const mari_motion *motion)
{
    static const char *const avatar_formats[] = {"glTF", "VRM 0.x", "VRM 1.0"};
    bool is_vrm = avatar && avatar->format != MARI_AVATAR_OTHER,
         has_mesh = avatar && avatar->mesh_count;
    const mari_skeleton *skeleton = motion->skeleton;
    return json_pack(
        "{s:s, s:i, s:o*, s:o*, s:o, s:o*, s:o, s:o}", "format",
        is_vrm                               ? avatar_formats[avatar->format]
        : motion->format == MARI_MOTION_VRMA ? "VRMA"
                                             : format->name,
        "joints", skeleton->joint_count, "avatar", has_mesh ? avatar_json(avatar) : NULL, "licence",
        avatar ? mari_inspect_licence(avatar) : NULL, "clips", clips_json(motion), "source",
        source_json(motion), "humanoid",
        is_vrm ? humanoid_json(&avatar->humanoid, "the file's own map", avatar->skeleton)
               : humanoid_json(&motion->humanoid, motion->mapped_by, skeleton),
        "jointNames", strings_json(skeleton->names, skeleton->joint_count));
}

/* A file is read twice, as an avatar and as a motion, and the two share some of their warnings. */
typedef struct once_only {
    const mari_observer *to;
    mari_buffer said;
} once_only;

static void warn_once(void *context, const char *message)
{
    once_only *once = context;
    if (once->said.size && strstr((const char *)once->said.data, message)) return;
    mari_buffer_format(&once->said, "%s\n", message);
    mari_warn(once->to, "%s", message);
}

static json_t *inspect_model(const char *path, const mari_format *format, const char *bone_map_path,
                             const mari_load_options *options, mari_error *error)
{
    once_only once = {.to = &options->observer};
    mari_load_options load = *options;
    load.observer = (mari_observer){.warn = warn_once, .context = &once};
    mari_error refusal = {0};
    mari_avatar *avatar =
        format && format->read_avatar ? mari_avatar_load(path, &load, &refusal) : NULL;
    mari_motion *motion = mari_motion_load(path, &load, error);
    mari_buffer_release(&once.said);
    if (refusal.code != MARI_OK) { /* its clips need no mesh */
        if (!motion || !motion->clip_count || refusal.code == MARI_ERROR_MEMORY) {
            mari_motion_destroy(motion);
            *error = refusal;
            return NULL;
        }
        mari_warn(&options->observer, "this file can be used as a motion, but not as an avatar: %s",
                  refusal.message);
    }
    json_t *json = NULL;
    if (format && motion &&
        (!bone_map_path || mari_bone_map_save(options->storage, bone_map_path, &motion->humanoid,
                                              motion->skeleton, error))) {
        json = model_json(format, avatar, motion);
    }
    mari_motion_destroy(motion);
    mari_avatar_destroy(avatar);
    return json;
}

static json_t *inspect_clip(mari_bytes bytes, mari_error *error)
{
    mari_clip *clip = mari_clip_from_bytes(bytes, NULL, NULL, error);
    if (!clip) return NULL;
    const mari_clip_info *info = mari_clip_describe(clip);
    const mari_skeleton *skeleton = mari_clip_skeleton(clip);
    json_t *json = json_pack(
        "{s:s, s:s, s:i, s:i, s:o, s:o, s:b, s:b, s:i, s:i, s:o, s:o, s:I, s:I, s:o}", "format",
        "packed clip", "name", info->name, "joints", skeleton->joint_count, "frames",
        info->frame_count, "fps", mari_json_rounded(info->frame_rate, 1e3), "seconds",
        mari_json_rounded(info->duration, 1e3), "loops", info->loops, "travels", info->travels,
        "scalars", info->scalar_count, "events", info->event_count, "toleranceMm",
        mari_json_rounded(1000.0 * info->tolerance, 1e4), "errorMm",
        mari_json_rounded(1000.0 * info->error, 1e4), "fileBytes", (json_int_t)bytes.size,
        "memoryBytes", (json_int_t)info->memory_bytes, "jointNames",
        strings_json(skeleton->names, skeleton->joint_count));
    mari_clip_destroy(clip);
    return json;
}

static json_t *packed_clips_json(const mari_package_info *package)
{
    json_t *clips = json_array();
    for (int i = 0; i < package->clip_count; i++) {
        const mari_clip_info *clip = mari_clip_describe(package->clips[i]);
        float way =
            mari_vec3_length(mari_clip_travel(package->clips[i], 0.0, clip->duration).translation);
        json_array_append_new(
            clips,
            json_pack("{s:s, s:o, s:b, s:o, s:i, s:o}", "name", clip->name, "seconds",
                      mari_json_rounded(clip->duration, 1e3), "loops", clip->loops, "speed",
                      mari_json_rounded(clip->duration > 0.0f ? way / clip->duration : 0.0f, 1e3),
                      "events", clip->event_count, "errorMm",
                      mari_json_rounded(1000.0 * clip->error, 1e3)));
    }
    return clips;
}

/* NULL for a machine with no layers. */
static json_t *machine_json(const mari_machine_desc *machine)
{
    if (machine->layer_count == 0) return NULL;
    json_t *parameters = json_array(), *states = json_array();
    for (int i = 0; i < machine->parameter_count; i++)
        json_array_append_new(parameters, json_string(machine->parameters[i].name));
    for (int layer = 0; layer < machine->layer_count; layer++) {
        for (int i = 0; i < machine->layers[layer].state_count; i++)
            json_array_append_new(states, json_string(machine->layers[layer].states[i].name));
    }
    return json_pack("{s:i, s:o, s:o}", "layers", machine->layer_count, "parameters", parameters,
                     "states", states);
}

json_t *mari_inspect_package(mari_bytes bytes, mari_error *error)
{
    mari_package *package = mari_package_from_bytes(bytes, NULL, error);
    if (!package) return NULL;
    const mari_package_info *info = mari_package_describe(package);
    const mari_character_desc *character = &info->character;
    json_t *expressions = json_array();
    for (int i = 0; i < character->expression_count; i++)
        json_array_append_new(expressions, json_string(character->expressions[i].name));
    json_t *json = json_pack(
        "{s:s, s:s*, s:I, s:i, s:b, s:i, s:i, s:i, s:i, s:i, s:i, s:i, s:b, s:b, s:b, s:o, s:o, "
        "s:o*, s:o}",
        "format", "runtime package", "credit", *info->credit ? info->credit : NULL, "fileBytes",
        (json_int_t)bytes.size, "joints", character->skeleton->joint_count, "humanoid",
        mari_humanoid_is_complete(character->humanoid), "vertices", info->mesh.skin.vertex_count,
        "triangles", info->mesh.index_count / 3, "materials", info->mesh.material_count, "images",
        info->mesh.image_count, "morphTargets", character->morph_count, "springBones",
        character->springs ? mari_springs_bone_count(character->springs) : 0, "constraints",
        character->constraint_count, "gaze", character->gaze->kind != MARI_GAZE_NONE, "ragdoll",
        character->ragdoll != NULL, "cloth", character->cloth != NULL, "expressions", expressions,
        "clips", packed_clips_json(info), "machine", machine_json(&package->contents.machine),
        "jointNames", strings_json(character->skeleton->names, character->skeleton->joint_count));
    mari_package_destroy(package);
    if (!json) mari_error_set(error, MARI_ERROR_MEMORY, "out of memory");
    return json;
}

static json_t *inspect_bake(const char *folder, const mari_load_options *options, mari_error *error)
{
    mari_bake *bake = mari_bake_load(folder, options, error);
    if (!bake) return NULL;
    mari_bake_info info = mari_bake_describe(bake);
    json_t *clips = json_array();
    for (int i = 0; i < info.clip_count; i++) {
        json_array_append_new(
            clips, json_pack("{s:s, s:o}", "name", mari_bake_clip_name(bake, i), "seconds",
                             mari_json_rounded(mari_bake_clip_duration(bake, i), 1e3)));
    }
    mari_bake_destroy(bake);
    size_t bytes = info.mesh_bytes + info.animation_bytes + info.morph_bytes + info.texture_bytes;
    return json_pack("{s:s, s:s, s:i, s:i, s:i, s:i, s:o, s:I, s:o}", "format", "bake", "mode",
                     mari_bake_mode_names[info.mode], "vertices", info.vertex_count, "triangles",
                     info.triangle_count, "levelsOfDetail", info.level_count, "frames",
                     info.frame_count, "errorMm",
                     mari_json_rounded(1000.0 * info.position_error, 1e4), "gpuBytes",
                     (json_int_t)bytes, "clips", clips);
}

json_t *mari_inspect(const char *path, const char *bone_map_path, const mari_load_options *options,
                     mari_error *error)
{
    if (bone_map_path && mari_storage_same(options->storage, path, bone_map_path)) {
        mari_error_set(error, MARI_ERROR_IO,
                       "%s: writing there would replace the input; choose another place", path);
        return NULL;
    }
    mari_error_set(error, MARI_ERROR_MEMORY, "%s: out of memory",
                   path); /* unless a cause is found */
    if (mari_storage_has_folder(options->storage, path) && !bone_map_path)
        return inspect_bake(path, options, error);
    mari_buffer file = {0};
    if (!mari_storage_read(&file, options->storage, path, options->limits.file_bytes, error))
        return NULL;
    mari_bytes bytes = mari_buffer_bytes(&file);
    const mari_format *format = mari_format_of_bytes(bytes);
    int packed = format && !bone_map_path
                     ? format->uses & (MARI_FORMAT_PACKAGE | MARI_FORMAT_PACKED_CLIP)
                     : 0;
    json_t *json;
    if (packed) {
        json = packed == MARI_FORMAT_PACKAGE ? mari_inspect_package(bytes, error)
                                             : inspect_clip(bytes, error);
        if (!json) mari_error_prefix(error, "%s", path);
    } else {
        mari_buffer_release(&file); /* the readers take their own copy */
        json = inspect_model(path, format, bone_map_path, options, error);
    }
    mari_buffer_release(&file);
    return json;
}

bool mari_inspect_json(mari_buffer *text, const char *path, const mari_load_options *options,
                       mari_error *error)
{
    mari_load_options chosen = options ? *options : mari_load_defaults();
    mari_error cause; /* mari_inspect writes one even when it succeeds */
    json_t *description = mari_inspect(path, NULL, &chosen, &cause);
    if (!description && error) *error = cause;
    bool done = description && mari_json_write(text, description, true, error);
    json_decref(description);
    return done;
}
