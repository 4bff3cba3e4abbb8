#include "rig/rig.h"

#include "anim/humanoid.h"
#include "math/geometry.h"

bool mari_rig_find_joints(mari_rig_result *result, mari_rig_surface *surface,
                          const mari_rig_options *options, mari_arena *scratch, mari_error *error)
{
    (void)scratch;
    *result = (mari_rig_result){.surface_from_model = mari_transform_identity()};
    mari_rig_move_surface(surface, result->surface_from_model);
    mari_rig_joints *j = &result->joints;
    static const mari_rig_joint usual[] = {
        {MARI_BONE_HIPS, {0, .55f, 0}}, {MARI_BONE_SPINE, {0, .6f, 0}}, {MARI_BONE_CHEST, {0, .68f, 0}},
        {MARI_BONE_NECK, {0, .83f, 0}}, {MARI_BONE_HEAD, {0, .87f, 0}},
        {MARI_BONE_LEFT_UPPER_ARM, {.08f, .8f, 0}}, {MARI_BONE_LEFT_LOWER_ARM, {.22f, .8f, 0}},
        {MARI_BONE_LEFT_HAND, {.36f, .8f, 0}}, {MARI_BONE_LEFT_UPPER_LEG, {.05f, .52f, 0}},
        {MARI_BONE_LEFT_LOWER_LEG, {.05f, .3f, 0}}, {MARI_BONE_LEFT_FOOT, {.05f, .06f, 0}}};
    for (int i = 0; !options->joint_count && i < MARI_COUNT_OF(usual); i++) {
        mari_bone b = usual[i].bone, twin = mari_bone_mirror(b);
        j->has[b] = j->has[twin] = true;
        j->at[b] = mari_vec3_scale(usual[i].position, surface->height);
        j->at[twin] = mari_vec3_mirror(j->at[b]);
    }
    for (int i = 0; i < options->joint_count; i++) {
        j->has[options->joints[i].bone] = true;
        j->at[options->joints[i].bone] = options->joints[i].position;
    }
    for (int b = 0; b < MARI_BONE_COUNT; b++) {
        if (mari_bone_is_required((mari_bone)b) && !j->has[b]) return mari_fail(error, MARI_ERROR_NOT_HUMANOID, "give every joint");
        int c = mari_bone_child((mari_bone)b), p = mari_bone_parent((mari_bone)b);
        while (c != MARI_NONE && !j->has[c]) c = mari_bone_child((mari_bone)c);
        while (p != MARI_NONE && !j->has[p]) p = mari_bone_parent((mari_bone)p);
        j->end[b] = c != MARI_NONE ? j->at[c] : p == MARI_NONE ? j->at[b] : mari_vec3_lerp(j->at[p], j->at[b], mari_bone_on_left((mari_bone)b) == MARI_BONE_LEFT_HAND ? 1.3f : 1.8f);
    }
    j->end[MARI_BONE_HEAD].y = surface->height;
    j->back_of_hand[0] = j->back_of_hand[1] = MARI_AXIS_Y;
    return true;
}
