#include "retarget/source/rest_model.h"

#include "formats/mmd/read.h"

bool mari_has_rest_model(const mari_motion *motion, const mari_retarget_options *options)
{
    const mari_motion *rest = options->source.rest_motion;
    return motion->format == MARI_MOTION_MMD && rest && rest->format == MARI_MOTION_PMX;
}

mari_motion *mari_solve_on_rest_model(const mari_motion *motion, mari_retarget_options *options,
                                      mari_humanoid *map, mari_error *error)
{
    mari_motion *solved =
        mari_mmd_solve_on(motion, options->source.rest_motion, &options->observer, error);
    const mari_humanoid *given = options->source.bone_map;
    options->source.rest_motion = NULL;
    if (!solved || !given) return solved;
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int joint = given->joints[bone];
        map->joints[bone] =
            joint == MARI_NONE ? MARI_NONE
            : joint == motion->humanoid.joints[bone]
                ? solved->humanoid.joints[bone]
                : mari_skeleton_find(solved->skeleton, motion->skeleton->names[joint]);
    }
    options->source.bone_map = map;
    return solved;
}

void mari_warn_of_stray_keys(const mari_motion *motion, int clip, bool solved,
                             const mari_observer *observer)
{
    if (!motion->mmd_strays) return;
    mari_warn(observer, "%s: the keys of %s are left out; %s", motion->clips[clip].name,
              motion->mmd_strays,
              solved ? "the rest file has no such bones"
                     : "to keep them, set the option 'rest-file' to the PMX model that the motion "
                       "was made for");
}
