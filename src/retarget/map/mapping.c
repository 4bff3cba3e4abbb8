#include "retarget/map/mapping.h"

#include "math/geometry.h"
#include <stdio.h>
#include <string.h>

bool mari_joint_tree_build(mari_joint_tree *tree, const mari_skeleton *skeleton, mari_arena *arena)
{
    int count = skeleton->joint_count;
    *tree = (mari_joint_tree){skeleton, MARI_NEW(arena, int, count), MARI_NEW(arena, int, count),
                              MARI_NEW(arena, int, count), MARI_NEW(arena, float, count)};
    if (arena->failure) return false;
    for (int joint = 0; joint < count; joint++) {
        tree->first_child[joint] = tree->next_sibling[joint] = tree->heir[joint] = MARI_NONE;
    }
    for (int joint = count - 1; joint >= 0; joint--) {
        int parent = skeleton->parents[joint];
        if (parent == MARI_NONE) continue;
        tree->next_sibling[joint] = tree->first_child[parent];
        tree->first_child[parent] = joint;
        float reach =
            tree->reach[joint] + mari_vec3_distance(mari_skeleton_rest_place(skeleton, joint),
                                                    mari_skeleton_rest_place(skeleton, parent));
        if (reach >= tree->reach[parent]) {
            tree->reach[parent] = reach;
            tree->heir[parent] = joint;
        }
    }
    return true;
}

int mari_common_ancestor(const mari_skeleton *skeleton, int a, int b)
{
    while (a != b && a != MARI_NONE && b != MARI_NONE) {
        int *later = a > b ? &a : &b;
        *later = skeleton->parents[*later];
    }
    return a == b ? a : MARI_NONE;
}

int mari_steps_up(const mari_skeleton *skeleton, int joint, int ancestor)
{
    int steps = 0;
    for (; joint != ancestor; joint = skeleton->parents[joint]) steps++;
    return steps;
}

void mari_map_spine(mari_humanoid *humanoid, const mari_skeleton *skeleton, int top)
{
    int hips = humanoid->joints[MARI_BONE_HIPS];
    if (hips == MARI_NONE || !mari_skeleton_is_under(skeleton, top, hips)) return;
    int count = mari_steps_up(skeleton, top, hips);
    static const mari_bone bones[3] = {MARI_BONE_SPINE, MARI_BONE_CHEST, MARI_BONE_UPPER_CHEST};
    int lowest = (count - 1) / 3;
    int places[3] = {lowest, count > 2 ? (lowest + count - 1) / 2 : 1, count > 2 ? count - 1 : 2};
    for (int i = 0; i < 3; i++) {
        int joint = places[i] < count && count ? top : MARI_NONE;
        for (int place = count - 1; place > places[i]; place--) joint = skeleton->parents[joint];
        humanoid->joints[bones[i]] = joint;
    }
}

bool mari_humanoid_check(const mari_humanoid *humanoid, mari_error *error)
{
    char missing[256] = "";
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (!mari_bone_is_required(bone) || humanoid->joints[bone] != MARI_NONE) continue;
        size_t used = strlen(missing);
        snprintf(missing + used, sizeof missing - used, "%s%s", used ? ", " : "",
                 mari_bone_name(bone));
    }
    return !*missing ||
           mari_fail(error, MARI_ERROR_NOT_HUMANOID,
                     "this is not a humanoid: found no %s. If it is a humanoid motion, write its "
                     "bone map with 'marionette inspect' and the option 'write-bone-map', correct "
                     "that file, and give it with the option 'bone-map'. To play any other model's "
                     "own clips, use 'marionette bake'",
                     missing);
}

static bool gather_poses(mari_posed_rig *rig, mari_arena *arena)
{
    const mari_skeleton *skeleton = rig->tree->skeleton;
    rig->poses[rig->pose_count++] = skeleton->rest_model;
    if (!rig->motion || !rig->motion->clip_count) return true;
    const mari_motion_clip *clip = rig->motion->clips;
    for (int i = 1; i < rig->motion->clip_count; i++) {
        if (rig->motion->clips[i].duration > clip->duration) clip = &rig->motion->clips[i];
    }
    mari_transform *local = MARI_NEW(arena, mari_transform, skeleton->joint_count);
    for (; rig->pose_count < MARI_MAP_MOST_POSES; rig->pose_count++) {
        mari_mat34 *model = MARI_NEW(arena, mari_mat34, skeleton->joint_count);
        if (arena->failure) return false;
        mari_motion_clip_sample(local, skeleton, clip,
                                clip->start +
                                    clip->duration * (float)rig->pose_count / MARI_MAP_MOST_POSES);
        mari_skeleton_to_model(model, skeleton, local);
        rig->poses[rig->pose_count] = model;
    }
    return true;
}

bool mari_map_bones(mari_humanoid *humanoid, const char **method, const mari_skeleton *skeleton,
                    const mari_motion *motion, const mari_allocator *allocator, mari_error *error)
{
    mari_arena arena = mari_arena_begin(allocator, SIZE_MAX);
    mari_joint_tree tree;
    const char *found = NULL;
    *humanoid = mari_humanoid_empty();
    mari_posed_rig rig = {.tree = &tree, .motion = motion};
    if (mari_joint_tree_build(&tree, skeleton, &arena) && gather_poses(&rig, &arena)) {
        found = mari_map_by_names(humanoid, &tree, &arena);
        mari_humanoid shaped;
        if (mari_humanoid_is_complete(humanoid)) {
            mari_map_check_sides(humanoid, &rig);
        } else if (!arena.failure && mari_map_by_structure(&shaped, &rig)) {
            *humanoid = shaped;
            found = "the skeleton's structure";
        }
    }
    if (method) *method = found;
    bool done = mari_arena_check(&arena, error);
    mari_arena_release(&arena);
    return done;
}
