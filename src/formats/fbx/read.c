#include "formats/fbx/read.h"

#include "asset/load_faults.h"
#include "base/text.h"
#include "formats/fbx/pose.h"
#include "math/geometry.h"
#include "support/charset.h"

/* An ASCII file opens with a comment that names the format, or with comments and the header. */
bool mari_fbx_recognise(mari_bytes file)
{
    if (mari_bytes_start_with(file, FBX_BINARY_MAGIC)) return true;
    bool comment = false;
    mari_text_opening room;
    for (mari_bytes rest = mari_charset_opening(&room, file); rest.size; rest.data++, rest.size--) {
        uint8_t c = rest.data[0];
        if (mari_bytes_start_with(rest, "; FBX ")) return true;
        comment = c == ';' || (comment && !mari_is_line_end((char)c));
        if (!comment && c > ' ') return mari_bytes_start_with(rest, "FBXHeaderExtension");
    }
    return false;
}

static mari_transform rest_of(fbx_pose *pose, int joint)
{
    mari_vec4 t = mari_fbx_pose_at(pose, joint, FBX_TRANSLATION, 0.0);
    mari_vec4 r = mari_fbx_pose_at(pose, joint, FBX_ROTATION, 0.0);
    mari_vec4 s = mari_fbx_pose_at(pose, joint, FBX_SCALING, 0.0);
    return (mari_transform){{t.x, t.y, t.z}, {r.x, r.y, r.z, r.w}, {s.x, s.y, s.z}};
}

static mari_skeleton *make_skeleton(const fbx_scene *scene)
{
    const fbx_document *document = scene->document;
    int count = scene->node_count;
    fbx_pose pose = {scene, MARI_NEW(document->arena, fbx_node_state, count), 0};
    int *parents = MARI_NEW(document->arena, int, count);
    mari_transform *rest = MARI_NEW(document->arena, mari_transform, count);
    const char **names = MARI_NEW(document->arena, const char *, count);
    if (!mari_arena_check(document->arena, document->error)) return NULL;

    mari_fbx_pose_prepare(&pose);
    for (int joint = 0; joint < count; joint++) {
        parents[joint] = scene->nodes[joint].parent;
        names[joint] = scene->nodes[joint].object->name;
        rest[joint] = rest_of(&pose, joint);
        if (!mari_transform_is_finite(rest[joint])) {
            mari_refuse_transform(names[joint], document->error);
            return NULL;
        }
    }
    mari_skeleton_desc desc = {count, parents, rest, names};
    return mari_skeleton_create(&desc, &document->options->allocator, document->error);
}

mari_skeleton *mari_fbx_read_scene(fbx_scene *scene, mari_bytes file)
{
    bool parsed = mari_bytes_start_with(file, FBX_BINARY_MAGIC)
                      ? mari_fbx_parse_binary(scene->document, file)
                      : mari_fbx_parse_ascii(scene->document, file);
    if (!parsed || !mari_fbx_read_objects(scene)) return NULL;
    mari_fbx_read_settings(scene);
    return mari_fbx_read_nodes(scene) ? make_skeleton(scene) : NULL;
}

static bool read_unturned_pose(mari_motion *motion, const fbx_scene *scene)
{
    const fbx_document *document = scene->document;
    int count = scene->node_count;
    fbx_scene unturned = *scene;
    unturned.nodes = MARI_COPY(document->arena, fbx_node, scene->nodes, count);
    fbx_pose pose = {&unturned, MARI_NEW(document->arena, fbx_node_state, count), 0};
    mari_transform *local = MARI_NEW(&motion->arena, mari_transform, count);
    if (!mari_arena_check(document->arena, document->error) ||
        !mari_arena_check(&motion->arena, document->error))
        return false;
    for (fbx_node *node = unturned.nodes; node < unturned.nodes + count; node++) {
        if (node->is_bone) memset(node->rest[FBX_ROTATION], 0, sizeof node->rest[FBX_ROTATION]);
    }
    mari_fbx_pose_prepare(&pose);
    for (int joint = 0; joint < count; joint++) {
        local[joint] = rest_of(&pose, joint);
        if (!mari_transform_is_finite(local[joint])) return true;
    }
    motion->unturned_pose = local;
    return true;
}

static bool read_motion(mari_motion *motion, mari_bytes file, mari_arena *scratch,
                        const mari_load_options *options, mari_error *error)
{
    fbx_document document = {.arena = scratch, .options = options, .error = error};
    fbx_scene scene = {.document = &document};
    motion->skeleton = mari_fbx_read_scene(&scene, file);
    if (!motion->skeleton) return false;
    motion->format = MARI_MOTION_FBX;
    motion->metres_per_unit = scene.metres_per_unit;
    motion->model_from_file = scene.model_from_file;
    return read_unturned_pose(motion, &scene) && mari_fbx_read_bind_pose(motion, &scene) &&
           mari_fbx_read_clips(motion, &scene);
}

mari_motion *mari_motion_from_fbx(mari_bytes file, const mari_load_options *options,
                                  mari_error *error)
{
    return mari_motion_read_with(read_motion, file, options, error);
}
