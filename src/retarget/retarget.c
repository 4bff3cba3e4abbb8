/* The public entry to retargeting: the defaults, and the call. */
#include <marionette/retarget.h>

#include "retarget/check.h"
#include "retarget/choices.h"
#include "retarget/compose/prop.h"
#include "retarget/edit/trace.h"
#include "retarget/faults.h"
#include "retarget/pass_table.h"
#include "retarget/source/rest_model.h"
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

mari_take *mari_retarget_traced(mari_retarget_report *report, mari_edit_trace *trace,
                                mari_arena *arena, const mari_avatar *avatar,
                                const mari_motion *motion, int clip,
                                const mari_retarget_options *options, mari_error *error)
{
    assert(clip >= 0 && clip < motion->clip_count);
    mari_retarget_options chosen = options ? *options : mari_retarget_defaults();
    if (!mari_retarget_check(avatar, motion, clip, &chosen, error)) return NULL;
    chosen.loop = mari_chosen_loop(&chosen);
    mari_motion *solved = NULL;
    mari_humanoid map;
    if (mari_has_rest_model(motion, &chosen)) {
        motion = solved = mari_solve_on_rest_model(motion, &chosen, &map, error);
        if (!solved) return NULL;
    }
    if (!chosen.part_count) mari_warn_of_stray_keys(motion, clip, solved != NULL, &chosen.observer);
    const mari_avatar bare = mari_avatar_bare(avatar); /* a prop is not part of the body */
    mari_pass_state state = {.avatar = &bare,
                             .motion = motion,
                             .clip = clip,
                             .options = &chosen,
                             .wants_report = report != NULL,
                             .trace = trace,
                             .trace_arena = arena,
                             .workers = mari_workers_begin(chosen.threads),
                             .arena =
                                 mari_arena_begin(&avatar->arena.allocator, avatar->arena.budget)};
    state.garment_arena = mari_arena_begin(&avatar->arena.allocator, avatar->arena.budget);
    state.report = mari_report_empty();
    bool done = mari_passes_run(&state, error);
    mari_motion_destroy(solved);
    mari_workers_end(&state.workers);
    mari_arena_release(&state.arena);
    mari_arena_release(&state.garment_arena);
    if (!done) {
        mari_take_destroy(state.take);
        return NULL;
    }
    if (report) *report = state.report;
    state.take->avatar = avatar;
    return state.take;
}

mari_take *mari_retarget(mari_retarget_report *report, const mari_avatar *avatar,
                         const mari_motion *motion, int clip, const mari_retarget_options *options,
                         mari_error *error)
{
    return mari_retarget_traced(report, NULL, NULL, avatar, motion, clip, options, error);
}
