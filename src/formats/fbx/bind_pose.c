/* The pose in which a skin was bound. Each cluster of a skin records its bone's world matrix, and
 * a Pose object may add the bones that carry no weights. */
#include "formats/fbx/scene.h"

mari_mat34 mari_fbx_convert_matrix(const fbx_scene *scene, const double *numbers)
{
    mari_mat34 matrix;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            float sign = scene->left_handed && (row == 0) != (column == 0) ? -1.0f : 1.0f;
            matrix.m[row][column] = sign * (float)numbers[4 * column + row];
        }
        matrix.m[row][3] *= scene->metres_per_unit;
    }
    return matrix;
}

static mari_mat34 convert_matrix(const fbx_scene *scene, const double *numbers)
{
    mari_transform turn = mari_transform_identity();
    turn.rotation = scene->model_from_file;
    return mari_mat34_mul(mari_mat34_from_transform(turn), mari_fbx_convert_matrix(scene, numbers));
}

static bool bind(mari_bound_joint *joints, const fbx_scene *scene, const fbx_object *model,
                 const fbx_record *owner, const char *name)
{
    if (!model || model->kind != FBX_MODEL || joints[model->joint].known) return true;
    fbx_array array;
    if (!mari_fbx_array(&array, scene->document, scene->document->arena, owner, name, FBX_FINITE))
        return false;
    if (array.count == 16)
        joints[model->joint] = (mari_bound_joint){true, convert_matrix(scene, array.numbers)};
    return true;
}

static bool read_cluster(mari_bound_joint *joints, const fbx_scene *scene,
                         const fbx_object *cluster)
{
    const fbx_object *model = fbx_first_of_kind(cluster, FBX_MODEL);
    return !model || bind(joints, scene, model, cluster->record, "TransformLink");
}

static bool read_pose(mari_bound_joint *joints, const fbx_scene *scene, const fbx_object *pose)
{
    if (!fbx_is(mari_fbx_text(pose->record, 2), "BindPose")) return true;
    for (const fbx_record *entry = pose->record->first; entry; entry = entry->next) {
        int64_t id = mari_fbx_integer(mari_fbx_child(entry, "Node"), 0);
        if (!bind(joints, scene, mari_fbx_find_object(scene, id), entry, "Matrix")) return false;
    }
    return true;
}

mari_bound_joint *mari_fbx_read_bound_joints(const fbx_scene *scene)
{
    fbx_document *document = scene->document;
    mari_bound_joint *joints = MARI_NEW(document->arena, mari_bound_joint, scene->node_count);
    if (!mari_arena_check(document->arena, document->error) || !joints) return NULL;
    const fbx_object *end = scene->objects + scene->object_count;
    for (const fbx_object *object = scene->objects; object < end; object++) {
        if (object->kind == FBX_DEFORMER && !read_cluster(joints, scene, object)) return NULL;
    }
    for (const fbx_object *object = scene->objects; object < end; object++) {
        if (object->kind == FBX_POSE && !read_pose(joints, scene, object)) return NULL;
    }
    return joints;
}

bool mari_fbx_read_bind_pose(mari_motion *motion, const fbx_scene *scene)
{
    const fbx_document *document = scene->document;
    mari_bound_joint *joints = mari_fbx_read_bound_joints(scene);
    if (!joints) return false;
    bool any = false;
    for (int joint = 0; joint < scene->node_count; joint++) {
        any |= joints[joint].known && scene->nodes[joint].is_bone;
    }
    return !any ||
           mari_motion_set_bind_pose(motion, joints, &document->options->observer, document->error);
}
