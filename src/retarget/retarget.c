/* The one order in which a take is made, for the exporter, the baker and the studio. */
#include "retarget/body.h"

#include "asset/motion.h"
#include "math/geometry.h"
#include "retarget/map/mapping.h"
#include "retarget/passes/secondary.h"
#include <assert.h>

mari_retarget_options mari_retarget_defaults(void)
{
    return (mari_retarget_options){.frame_rate = 30.0f,
                                   .speed = 1.0f,
                                   .scale = 1.0f,
                                   .fit = {.ground = true,
                                           .pin = true,
                                           .clearance = true,
                                           .touch = true,
                                           .twist = true,
                                           .limb_scale = {1.0f, 1.0f, 1.0f, 1.0f}},
                                   .face = mari_face_defaults(),
                                   .hair = mari_hair_defaults(),
                                   .ragdoll = mari_ragdoll_defaults(),
                                   .cloth = mari_cloth_defaults()};
}

static bool check_options(const mari_retarget_options *options, const mari_motion *motion,
                          mari_error *error)
{
    const mari_fit_options *fit = &options->fit;
    float sum = options->start + options->end + options->speed + options->scale + options->height +
                options->heading + options->source.metres_per_unit + options->source.rest_time +
                fit->arm_spread + fit->floor_offset;
    for (int limb = 0; limb < MARI_LIMB_COUNT; limb++) sum += fit->limb_scale[limb];
    if (!isfinite(sum) || !mari_vec3_is_finite(options->offset)) {
        return mari_fail(error, MARI_ERROR_INVALID, "a retarget option is not a finite number");
    }
    if (options->speed <= 0.0f || options->scale <= 0.0f || options->height < 0.0f ||
        options->start < 0.0f || options->source.metres_per_unit < 0.0f) {
        return mari_fail(
            error, MARI_ERROR_INVALID,
            "speed and scale must be above 0, and start, height and units not below it");
    }
    for (int bone = 0; options->source.bone_map && bone < MARI_BONE_COUNT; bone++) {
        int joint = options->source.bone_map->joints[bone];
        if (joint >= MARI_NONE && joint < motion->skeleton->joint_count) continue;
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the bone map gives %s a joint that the motion lacks",
                         mari_bone_name((mari_bone)bone));
    }
    return true;
}

static bool finish(mari_take *take, const mari_retarget_options *options, mari_error *error)
{
    if (!mari_take_simulate_ragdoll(take, &options->ragdoll, &options->cloth, error)) return false;
    if (options->fit.twist && !options->raw) mari_take_spread_twist(take);
    if (!mari_take_apply_face(take, &options->face, &options->observer, error)) return false;
    const mari_avatar *avatar = take->avatar;
    mari_constraints_apply(take->locals, avatar->skeleton, avatar->constraints,
                           avatar->constraint_count, take->frame_count);
    return mari_progress(&options->observer, "hair", 0.0f, error) &&
           mari_take_simulate_hair(take, &options->hair, error) &&
           mari_progress(&options->observer, "hair", 1.0f, error) &&
           mari_take_simulate_cloth(take, &options->cloth, &options->hair, &options->observer,
                                    error) &&
           mari_take_set_root_motion(take, options->root_motion, error);
}

mari_take *mari_retarget(mari_retarget_report *report, const mari_avatar *avatar,
                         const mari_motion *motion, int clip, const mari_retarget_options *options,
                         mari_error *error)
{
    assert(clip >= 0 && clip < motion->clip_count);
    mari_retarget_options chosen = options ? *options : mari_retarget_defaults();
    if (!check_options(&chosen, motion, error)) return NULL;
    if (!mari_humanoid_check(&avatar->humanoid, error)) {
        mari_error_prefix(error, "the avatar");
        return NULL;
    }
    float height = 0.0f;
    mari_take *take = mari_retarget_body(report, &height, avatar, motion, clip, &chosen, error);
    if (!take || !finish(take, &chosen, error)) {
        mari_take_destroy(take);
        return NULL;
    }
    float scale = chosen.height > 0.0f && height > 0.0f ? chosen.height / height : chosen.scale;
    take->placement = (mari_transform){chosen.offset,
                                       mari_quat_from_axis_angle(MARI_AXIS_Y, chosen.heading),
                                       {scale, scale, scale}};
    if (report) report->stride_speed *= scale;
    return take;
}
