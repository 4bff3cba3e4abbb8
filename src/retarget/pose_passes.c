/* The passes from a clip to a take whose humanoid bones are posed. */
#include "retarget/pass_table.h"

#include "body/t_pose.h"
#include "math/elementary.h"
#include "retarget/compose/passes.h"
#include "retarget/faults.h"
#include "retarget/passes/carry_over.h"
#include "retarget/passes/own_keys.h"
#include "retarget/passes/secondary.h"
#include "retarget/source/floating.h"
#include "retarget/source/floor.h"

/* Metres. Legs outside this range mean a broken rig, and would overflow the fit's squares. */
static const float min_leg_length = 1e-4f, max_leg_length = 1e4f;

bool mari_pass_read_source(mari_pass_state *state, mari_error *error)
{
    if (mari_is_composed(state->options)) return mari_pass_compose(state, error);
    return mari_source_read(&state->source, state->motion, state->clip, state->options,
                            &state->arena, error);
}

bool mari_pass_mend_floor(mari_pass_state *state, mari_error *error)
{
    const mari_retarget_options *options = state->options;
    return mari_floor_mend(&state->source, options->source.level_floor,
                           state->motion->clips[state->clip].name, &options->observer,
                           &state->arena) ||
           mari_arena_fail(&state->arena, error);
}

bool mari_pass_match_size(mari_pass_state *state, mari_error *error)
{
    mari_figure *figure = &state->target.figure;
    *figure = mari_avatar_figure(state->avatar);
    if (!(figure->leg_length > min_leg_length && figure->leg_length < max_leg_length)) {
        return mari_fail(error, MARI_ERROR_NOT_HUMANOID,
                         "the avatar's legs are shorter than 0.1 mm or longer than 10 km; check "
                         "its rig and its scale");
    }
    if (!mari_surface_build(&state->surface, state->avatar, figure, &state->arena))
        return mari_arena_fail(&state->arena, error);
    state->report.metres_per_unit = state->source.metres_per_unit;
    state->report.up = state->source.up;
    state->report.rest = state->source.rest;
    state->height = state->surface.top - state->surface.sole;
    mari_performance *source = &state->source.performance;
    mari_performance_scale(source, figure->leg_length / source->figure.leg_length);
    return true;
}

static mari_measure measure_seam(const mari_performance *performance)
{
    float seam = mari_performance_seam(performance);
    return (mari_measure){seam, seam, performance->frame_count - 1};
}

bool mari_pass_close_loop(mari_pass_state *state, mari_error *error)
{
    (void)error;
    mari_performance *source = &state->source.performance;
    bool automatic = state->options->loop == MARI_LOOP_AUTO;
    if (automatic && !mari_performance_is_cycle(source)) return true;
    state->report.before[MARI_FAULT_SEAM] = measure_seam(source);
    mari_performance_close_loop(source, automatic);
    return true;
}

bool mari_pass_find_contacts(mari_pass_state *state, mari_error *error)
{
    mari_performance *source = &state->source.performance;
    float *heights = MARI_NEW(&state->arena, float, source->frame_count);
    if (!heights || (!state->reel && !mari_contacts_find(&state->contacts, source,
                                                         state->source.rest_stands, &state->arena)))
        return mari_arena_fail(&state->arena, error);
    int floating = mari_floor_find_floating(heights, &state->source, &state->contacts);
    state->report.floating_seconds =
        (float)mari_min_int(floating, source->frame_count - 1) / source->frame_rate;
    for (int after = 0; after < 2; after++) /* no fit changes it */
        mari_report_set(&state->report, MARI_FAULT_FLOATING, after, heights, 1,
                        source->frame_count);
    return true;
}

bool mari_pass_copy_rotations(mari_pass_state *state, mari_error *error)
{
    const mari_performance *source = &state->source.performance;
    const mari_vec3 *t_at = state->target.figure.t_at;
    float ankle_height =
        0.5f * (t_at[MARI_BONE_LEFT_FOOT].y + t_at[MARI_BONE_RIGHT_FOOT].y) - state->surface.sole;
    state->fit = (mari_fit){.options = &state->options->fit,
                            .source = source,
                            .contacts = &state->contacts,
                            .surface = &state->surface,
                            .workers = &state->workers,
                            .garments = &state->garments,
                            .skirt_moves = state->options->hair.enabled &&
                                           mari_hair_meets_body(&state->options->hair)};
    return (mari_performance_copy(&state->target, source,
                                  ankle_height - state->contacts.ankle_height, &state->arena) &&
            mari_fit_begin(&state->fit, &state->target, state->avatar, &state->arena)) ||
           mari_arena_fail(&state->arena, error);
}

bool mari_pass_measure_before(mari_pass_state *state, mari_error *error)
{
    (void)error;
    mari_fit_measure(&state->report, false, &state->fit);
    return true;
}

bool mari_pass_apply_overrides(mari_pass_state *state, mari_error *error)
{
    (void)error;
    mari_performance_adjust(&state->target, &state->options->fit);
    mari_solver_restart(&state->fit.solver);
    return true;
}

bool mari_pass_fit_ground(mari_pass_state *state, mari_error *error)
{
    return mari_fit_solve_ground(&state->fit, &state->options->observer, &state->arena, error);
}

bool mari_pass_fit_arms(mari_pass_state *state, mari_error *error)
{
    return mari_fit_solve_arms(&state->fit, &state->options->observer, &state->arena, error);
}

bool mari_pass_measure_after(mari_pass_state *state, mari_error *error)
{
    (void)error;
    mari_fit_measure(&state->report, true, &state->fit);
    if (state->target.loops) state->report.after[MARI_FAULT_SEAM] = measure_seam(&state->target);
    return true;
}

/* Mean m/s over the ground. A loop is measured from its first frame to its last. Any other clip is
 * measured once a second, which follows its path but leaves out the sway. */
static float stride_speed(const mari_pass_state *state)
{
    const mari_performance *source = &state->source.performance;
    int last = source->frame_count - 1,
        step = source->loops ? last : (int)ceilf(source->frame_rate);
    float distance = 0.0f;
    for (int from = 0; from < last; from += step) {
        int to = mari_min_int(from + step, last);
        mari_vec3 way =
            mari_vec3_sub(mari_pelvis(source->poses[to].at), mari_pelvis(source->poses[from].at));
        way = mari_vec3_add_scaled(
            way, mari_contacts_ground_velocity(&state->contacts, &state->source.performance),
            -(float)(to - from) / source->frame_rate);
        distance += mari_hypotf(way.x, way.z);
    }
    return last ? distance * source->frame_rate / (float)last : 0.0f;
}

mari_take *mari_pass_pose_take(mari_pass_state *state, float lift, mari_error *error)
{
    const mari_performance *target = &state->target;
    const mari_skeleton *skeleton = state->avatar->skeleton;
    mari_mat34 *model = MARI_NEW(&state->arena, mari_mat34, skeleton->joint_count);
    if (!mari_arena_check(&state->arena, error)) return NULL;
    mari_take *take = mari_take_create(state->avatar, state->motion->clips[state->clip].name,
                                       target->frame_count, target->frame_rate, error);
    if (!take) return NULL;
    for (int frame = 0; frame < take->frame_count; frame++) {
        mari_figure_pose pose = target->poses[frame];
        pose.at[MARI_BONE_HIPS].y += lift;
        mari_figure_place(&pose, &target->figure);
        mari_figure_to_local(mari_take_locals(take, frame), model, &target->figure, skeleton,
                             &pose);
    }
    take->loops = target->loops;
    take->cycle = target->cycle;
    take->floor_velocity =
        mari_contacts_ground_velocity(&state->contacts, &state->source.performance);
    return take;
}

bool mari_pass_write_take(mari_pass_state *state, mari_error *error)
{
    const mari_motion_clip *clip = &state->motion->clips[state->clip];
    mari_take *take = state->take =
        mari_pass_pose_take(state, state->options->fit.floor_offset, error);
    if (!take) return false;
    state->report.stride_speed = stride_speed(state);
    bool done =
        (state->reel ? mari_carry_reel_face(take, state->reel, error)
                     : mari_carry_face(take, clip, &state->source, state->options, error)) &&
        mari_carry_footsteps(take, &state->contacts, error) &&
        mari_carry_events(take, state->options, error);
    mari_arena_release(&state->arena); /* the simulations need the memory */
    return done;
}

bool mari_pass_carry_own_keys(mari_pass_state *state, mari_error *error)
{
    if (state->own_keys) {
        mari_keys_apply(state->take, state->own_keys, &state->source);
        return true;
    }
    mari_carry_own_keys(state->take, NULL, state->motion, &state->motion->clips[state->clip],
                        &state->source, state->options);
    return mari_arena_check(&state->take->arena, error);
}
