#include "retarget/edit/refit.h"

#include "retarget/edit/tracks.h"
#include "retarget/fit/terms.h"
#include <string.h>

/* Each solve would count from 0 again, so none tells how far it is. */
static bool relay_cancel(void *context, const char *stage, float done)
{
    (void)stage, (void)done;
    return mari_progress(context, "edits", 0.0f, NULL);
}

static bool solve_frames(mari_pass_state *state, int solve, int first, int count, mari_error *error)
{
    mari_observer caller = state->options->observer, observer = {NULL, relay_cancel, &caller};
    state->fit.solver.first_free = first;
    state->fit.solver.free_count = count;
    return solve == MARI_SOLVE_BODY
               ? mari_fit_solve_ground(&state->fit, &observer, &state->arena, error)
               : mari_fit_solve_arms(&state->fit, &observer, &state->arena, error);
}

/* Solves each run of frames that need it. In a loop, a run may cross the seam. */
static bool solve_runs(mari_pass_state *state, const int *solves, int solve, mari_error *error)
{
    int period = mari_performance_period(&state->target), gap = 0;
    while (gap < period && (solves[gap] & solve)) gap++;
    if (gap == period) return solve_frames(state, solve, 0, 0, error);
    int origin = state->target.loops ? gap : 0;
    for (int i = 0; i < period; i++) {
        int first = i;
        while (i < period && (solves[(origin + i) % period] & solve)) i++;
        if (i > first && !solve_frames(state, solve, (origin + first) % period, i - first, error))
            return false;
    }
    return true;
}

/* A copy of other poses of the clip, on `figure`, with the edits done to them too; or NULL. */
static mari_figure_pose *with_edits(mari_pass_state *state, const mari_refit *refit,
                                    const mari_figure_pose *others, const mari_figure *figure)
{
    const mari_performance *target = &state->target;
    mari_figure_pose *poses =
        MARI_COPY(&state->arena, mari_figure_pose, others, target->frame_count);
    for (int frame = 0; poses && frame < target->frame_count; frame++) {
        if (!refit->has_changed[frame % mari_performance_period(target)]) continue;
        const mari_figure_pose *before = &refit->before[frame], *after = &target->poses[frame];
        mari_figure_pose *pose = &poses[frame];
        for (int i = 0; i < figure->bone_count; i++) {
            mari_bone bone = figure->bones[i];
            mari_bone own = mari_humanoid_nearest(&target->figure.map, bone);
            mari_quat by = mari_quat_mul(after->turn[own], mari_quat_inverse(before->turn[own]));
            pose->turn[bone] = mari_quat_mul(by, pose->turn[bone]);
        }
        pose->at[MARI_BONE_HIPS] =
            mari_vec3_add(pose->at[MARI_BONE_HIPS],
                          mari_vec3_sub(after->at[MARI_BONE_HIPS], before->at[MARI_BONE_HIPS]));
        mari_figure_place(pose, figure);
    }
    return poses;
}

/* Terms ask the source on which side of each other limbs belong, so it is edited alike. Its touches
 * are in the fitted poses already, and an edit may mean to part them. */
static bool solve(mari_pass_state *state, const mari_refit *refit, mari_error *error)
{
    mari_fit *fit = &state->fit;
    const mari_fit_options *given_options = fit->options;
    const mari_performance *given_source = fit->source;
    mari_fit_options options = *given_options;
    mari_performance source = *given_source;
    options.touch = false;
    source.poses = with_edits(state, refit, source.poses, &source.figure);
    if (!source.poses) return mari_arena_fail(&state->arena, error);
    fit->options = &options;
    fit->source = &source;
    fit->goals = refit->goals;
    bool done = (!options.ground || solve_runs(state, refit->solves, MARI_SOLVE_BODY, error)) &&
                solve_runs(state, refit->solves, MARI_SOLVE_ARMS, error);
    fit->options = given_options;
    fit->source = given_source;
    fit->goals = NULL;
    fit->solver.first_free = fit->solver.free_count = 0;
    return done;
}

bool mari_fit_edited_frames(mari_pass_state *state, const mari_refit *refit, mari_error *error)
{
    mari_performance *target = &state->target;
    mari_solver *solver = &state->fit.solver;
    /* The report measures both fits' corrections from these, and so counts no edit as a fault. */
    const mari_figure_pose *unfitted =
        with_edits(state, refit, solver->uncorrected, &target->figure);
    if (!unfitted) return mari_arena_fail(&state->arena, error);
    mari_solver_restart(solver);
    if (!state->options->raw && !solve(state, refit, error)) return false;
    memcpy(solver->uncorrected, unfitted, (size_t)target->frame_count * sizeof *unfitted);
    /* Restarting has rounded every pose anew. */
    for (int frame = 0; frame < target->frame_count; frame++) {
        if (!refit->has_changed[frame % mari_performance_period(target)])
            target->poses[frame] = refit->before[frame];
    }
    return true;
}
