#include "formats/usd/read.h"

#include "base/text.h"
#include "body/bind_pose.h"
#include "formats/usd/scene.h"
#include "math/geometry.h"
#include <string.h>

bool mari_usd_recognise(mari_bytes bytes)
{
    return mari_bytes_start_with(mari_text_skip_bom(bytes), "#usda") ||
           mari_bytes_start_with(bytes, "PXR-USDC") || mari_usd_is_archive(bytes);
}

/* Where the layer does not say, USD has centimetres, Y up, and 24 time codes a second. */
static bool read_conventions(mari_usd_scene *scene)
{
    static const double least = 1e-9, most = 1e9;
    const mari_usd_document *document = &scene->document;
    double frames = mari_usd_number_or(mari_usd_find(document, 0, "", "framesPerSecond"), 24.0);
    scene->codes_per_second =
        mari_usd_number_or(mari_usd_find(document, 0, "", "timeCodesPerSecond"), frames);
    scene->metres_per_unit =
        mari_usd_number_or(mari_usd_find(document, 0, "", "metersPerUnit"), 0.01);
    bool z_up = !strcmp(mari_usd_text_or(mari_usd_find(document, 0, "", "upAxis"), "Y"), "Z");
    scene->model_from_file =
        z_up ? mari_quat_from_axis_angle(MARI_AXIS_X, -0.5f * MARI_PI) : mari_quat_identity();
    return (scene->codes_per_second > least && scene->metres_per_unit > least &&
            scene->metres_per_unit < most) ||
           mari_fail(scene->error, MARI_ERROR_CORRUPT,
                     "the layer's metersPerUnit or timeCodesPerSecond is not valid; export the "
                     "file again");
}

/* The caller owns the skeleton. What is refused for want of memory sets no error here. */
static mari_skeleton *open_scene(mari_usd_scene *scene, mari_bytes bytes, mari_arena *scratch,
                                 const mari_load_options *options, mari_error *error)
{
    *scene = (mari_usd_scene){
        {scratch, &options->limits, .error = error}, scratch, *options, .error = error};
    bool open = (!mari_usd_is_archive(bytes) || mari_usd_open_archive(&bytes, scene, bytes)) &&
                mari_usd_parse(&scene->document, bytes) && read_conventions(scene);
    return open ? mari_usd_read_nodes(scene) : NULL;
}

/* Bind transforms should be in the stage's space, but many exporters leave them in the Skeleton's.
 * The space taken is that which turns the first joint least from its rest. */
static void place_bind_pose(mari_bound_joint *joints, const mari_usd_scene *scene, int prim)
{
    const mari_usd_node *node = &scene->nodes[prim];
    const mari_mat34 *rest = scene->skeleton->rest_model;
    mari_usd_data bound = mari_usd_attribute(&scene->document, prim, "bindTransforms");
    if (bound.unreal || bound.number_count < 16 || bound.number_count / 16 != node->rig.joint_count)
        return;
    mari_transform turn = {.rotation = scene->model_from_file, .scale = {1.0f, 1.0f, 1.0f}};
    const mari_mat34 spaces[] = {mari_mat34_from_transform(turn), rest[node->joint]};
    float changes[] = {0.0f, 0.0f};
    for (int i = 0; i < 2; i++) {
        mari_mat34 first = mari_mat34_mul(spaces[i], mari_usd_matrix_at(scene, bound.numbers));
        for (int axis = 0; axis < 3; axis++) {
            changes[i] += mari_vec3_distance(mari_mat34_column(first, axis),
                                             mari_mat34_column(rest[node->rig.first_joint], axis));
        }
    }
    for (int i = 0; i < node->rig.joint_count; i++) {
        joints[node->rig.first_joint + i] = (mari_bound_joint){
            true, mari_mat34_mul(spaces[changes[1] < changes[0]],
                                 mari_usd_matrix_at(scene, bound.numbers + 16 * (size_t)i))};
    }
}

/* Exporters often store a frame of the clip as the rest pose, so an animated Skeleton rests as it
 * was bound. */
static bool rest_as_bound(mari_skeleton *skeleton, const mari_usd_scene *scene)
{
    mari_bound_joint *joints = MARI_NEW(scene->scratch, mari_bound_joint, skeleton->joint_count);
    if (!joints) return false;
    for (int prim = 1; prim < scene->document.prim_count; prim++) {
        if (scene->nodes[prim].rig.joint_count &&
            mari_usd_bound(scene, prim, "skel:animationSource", "SkelAnimation") != MARI_NONE)
            place_bind_pose(joints, scene, prim);
    }
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        if (!joints[joint].known) continue;
        int parent = skeleton->parents[joint];
        mari_mat34 above =
            joints[parent].known ? joints[parent].model : skeleton->rest_model[parent];
        mari_rest_as_bound(&skeleton->rest[joint], joints[joint].model, above);
    }
    mari_skeleton_to_model(skeleton->rest_model, skeleton, skeleton->rest);
    return true;
}

static const char *layer_text(mari_arena *arena, const mari_usd_scene *scene, const char *key)
{
    const char *text =
        mari_usd_text_or(mari_usd_find(&scene->document, 0, "customLayerData", key), "");
    return *text ? mari_arena_string(arena, text) : NULL;
}

static bool fill_avatar(mari_avatar *avatar, mari_bytes file, mari_arena *scratch,
                        const mari_load_options *options, mari_error *error)
{
    mari_usd_scene scene;
    avatar->skeleton = open_scene(&scene, file, scratch, options, error);
    bool done = avatar->skeleton &&
                (mari_usd_is_ours(&scene) || rest_as_bound(avatar->skeleton, &scene)) &&
                mari_usd_read_meshes(avatar, &scene);
    if (done) {
        avatar->generator = layer_text(&avatar->arena, &scene, "creator");
        avatar->licence.copyright = layer_text(&avatar->arena, &scene, "copyright");
    }
    return mari_arena_check(scratch, error) && mari_arena_check(&avatar->arena, error) && done;
}

mari_avatar *mari_avatar_from_usd(mari_bytes bytes, const mari_load_options *options,
                                  mari_error *error)
{
    return mari_avatar_read_with(fill_avatar, bytes, options, error);
}

static bool read_bind_pose(mari_motion *motion, const mari_usd_scene *scene)
{
    mari_bound_joint *joints =
        MARI_NEW(scene->scratch, mari_bound_joint, scene->skeleton->joint_count);
    bool any = false;
    if (!joints) return false;
    for (int prim = 1; prim < scene->document.prim_count; prim++) {
        if (!scene->nodes[prim].rig.joint_count) continue;
        place_bind_pose(joints, scene, prim);
        any |= joints[scene->nodes[prim].rig.first_joint].known;
    }
    return !any ||
           mari_motion_set_bind_pose(motion, joints, &scene->options.observer, scene->error);
}

static bool fill_motion(mari_motion *motion, mari_bytes file, mari_arena *scratch,
                        const mari_load_options *options, mari_error *error)
{
    mari_usd_scene scene;
    motion->format = MARI_MOTION_USD;
    motion->skeleton = open_scene(&scene, file, scratch, options, error);
    motion->metres_per_unit = (float)scene.metres_per_unit;
    motion->model_from_file = scene.model_from_file;
    bool done =
        motion->skeleton && mari_usd_read_clips(motion, &scene) && read_bind_pose(motion, &scene);
    return mari_arena_check(scratch, error) && mari_arena_check(&motion->arena, error) && done;
}

mari_motion *mari_motion_from_usd(mari_bytes bytes, const mari_load_options *options,
                                  mari_error *error)
{
    return mari_motion_read_with(fill_motion, bytes, options, error);
}
