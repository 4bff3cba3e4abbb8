/* The public entry to retargeting: the defaults, the check of the options, and the call. */
#include <marionette/retarget.h>

#include "retarget/faults.h"
#include "retarget/map/mapping.h"
#include "retarget/pass_table.h"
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
    mari_pass_state state = {.avatar = avatar,
                             .motion = motion,
                             .clip = clip,
                             .options = &chosen,
                             .wants_report = report != NULL,
                             .workers = mari_workers_begin(chosen.threads),
                             .arena =
                                 mari_arena_begin(&avatar->arena.allocator, avatar->arena.budget)};
    state.report = mari_report_empty();
    bool done = mari_passes_run(&state, error);
    mari_workers_end(&state.workers);
    mari_arena_release(&state.arena);
    if (!done) {
        mari_take_destroy(state.take);
        return NULL;
    }
    if (report) *report = state.report;
    return state.take;
}
