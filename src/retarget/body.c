#include "retarget/body.h"

#include "body/t_pose.h"
#include "math/elementary.h"
#include "retarget/fit/fit.h"
#include "retarget/passes/carry_over.h"

typedef struct body_work {
    const mari_avatar *avatar;
    const mari_retarget_options *options;
    mari_source source;
    mari_contacts contacts;
    mari_surface surface;
    mari_performance target;
} body_work;

/* Brings the source to the avatar's size, closes it, and finds its contacts. */
static bool prepare_source(body_work *work, mari_retarget_report *report, mari_arena *arena)
{
    mari_performance *source = &work->source.performance;
    mari_loop loop = work->options->loop;
    mari_performance_scale(source, work->target.figure.leg_length / source->figure.leg_length);
    if (loop == MARI_LOOP_ON || (loop == MARI_LOOP_AUTO && mari_performance_is_cycle(source))) {
        float seam = mari_performance_seam(source);
        report->before[MARI_FAULT_SEAM] = (mari_measure){seam, seam, source->frame_count - 1};
        mari_performance_close_loop(source, loop == MARI_LOOP_AUTO);
    }
    return mari_contacts_find(&work->contacts, source, work->source.rest_stands, arena);
}

static bool copy_rotations(body_work *work, mari_arena *arena)
{
    const mari_vec3 *t_at = work->target.figure.t_at;
    float ankle_height =
        0.5f * (t_at[MARI_BONE_LEFT_FOOT].y + t_at[MARI_BONE_RIGHT_FOOT].y) - work->surface.sole;
    return mari_performance_copy(&work->target, &work->source.performance,
                                 ankle_height - work->contacts.ankle_height, arena);
}

/* A body that goes along with the floor under its feet is gliding, as on a board, over ground that
 * stands still. Any other moving floor is the ground itself, under a walk on the spot. */
static mari_vec3 ground_velocity(const body_work *work)
{
    const mari_performance *source = &work->source.performance;
    int last = source->frame_count - 1;
    mari_vec3 way =
        mari_vec3_sub(mari_pelvis(source->poses[last].at), mari_pelvis(source->poses[0].at));
    way.y = 0.0f;
    mari_vec3 floor = work->contacts.floor_velocity,
              floor_way = mari_vec3_scale(floor, (float)last / source->frame_rate);
    bool glides = mari_vec3_distance(way, floor_way) < 0.25f * mari_vec3_length(floor_way);
    return glides ? MARI_VEC3_ZERO : floor;
}

/* Over the ground, from first frame to last for a loop and along the way otherwise. */
static float stride_speed(const body_work *work)
{
    const mari_performance *source = &work->source.performance;
    int last = source->frame_count - 1,
        step = source->loops ? last : (int)ceilf(source->frame_rate);
    float distance = 0.0f;
    for (int from = 0; from < last; from += step) {
        int to = mari_min_int(from + step, last);
        mari_vec3 way =
            mari_vec3_sub(mari_pelvis(source->poses[to].at), mari_pelvis(source->poses[from].at));
        way = mari_vec3_add_scaled(way, ground_velocity(work),
                                   -(float)(to - from) / source->frame_rate);
        distance += mari_hypotf(way.x, way.z);
    }
    return last ? distance * source->frame_rate / (float)last : 0.0f;
}

static mari_take *write_take(body_work *work, const mari_motion_clip *clip, mari_arena *arena,
                             mari_error *error)
{
    const mari_performance *target = &work->target;
    const mari_skeleton *skeleton = work->avatar->skeleton;
    mari_mat34 *model = MARI_NEW(arena, mari_mat34, skeleton->joint_count);
    if (!mari_arena_check(arena, error)) return NULL;
    mari_take *take =
        mari_take_create(work->avatar, clip->name, target->frame_count, target->frame_rate, error);
    if (!take) return NULL;
    for (int frame = 0; frame < take->frame_count; frame++) {
        mari_figure_pose *pose = &target->poses[frame];
        pose->at[MARI_BONE_HIPS].y += work->options->fit.floor_offset;
        mari_figure_place(pose, &target->figure);
        mari_figure_to_local(mari_take_locals(take, frame), model, &target->figure, skeleton, pose);
    }
    take->loops = target->loops;
    take->cycle = target->cycle;
    take->floor_velocity = ground_velocity(work);
    if (mari_carry_face(take, clip, &work->source, work->options, error) &&
        mari_carry_footsteps(take, &work->contacts, error))
        return take;
    mari_take_destroy(take);
    return NULL;
}

static bool perform(body_work *work, mari_retarget_report *report, bool measures, mari_arena *arena,
                    mari_error *error)
{
    work->target.figure = mari_avatar_figure(work->avatar);
    if (!(work->target.figure.leg_length > 1e-4f && work->target.figure.leg_length < 1e4f)) {
        return mari_fail(
            error, MARI_ERROR_NOT_HUMANOID,
            "the avatar's legs are under 0.1 mm or over 10 km long; check its rig and its scale");
    }
    if (!mari_surface_build(&work->surface, work->avatar, &work->target.figure, arena) ||
        !prepare_source(work, report, arena) || !copy_rotations(work, arena)) {
        return mari_arena_fail(arena, error);
    }
    const mari_retarget_options *options = work->options;
    mari_fit fit = {&options->fit, &work->source.performance, &work->contacts,
                    .surface = &work->surface};
    if (!mari_fit_begin(&fit, &work->target, work->avatar, arena))
        return mari_arena_fail(arena, error);
    if (measures) mari_fit_measure(report->before, &fit);
    mari_performance_adjust(&work->target, &options->fit);
    mari_solver_restart(&fit.solver);
    if (!options->raw && !mari_fit_solve(&fit, &options->observer, arena, error)) return false;
    if (measures) mari_fit_measure(report->after, &fit);
    if (work->target.loops) {
        float seam = mari_performance_seam(&work->target);
        report->after[MARI_FAULT_SEAM] = (mari_measure){seam, seam, work->target.frame_count - 1};
    }
    return true;
}

mari_take *mari_retarget_body(mari_retarget_report *report, float *height,
                              const mari_avatar *avatar, const mari_motion *motion, int clip,
                              const mari_retarget_options *options, mari_error *error)
{
    mari_arena arena = mari_arena_begin(&avatar->arena.allocator, avatar->arena.budget);
    body_work work = {.avatar = avatar, .options = options};
    mari_retarget_report made = {0};
    for (int fault = 0; fault < MARI_FAULT_COUNT; fault++)
        made.before[fault].worst_frame = made.after[fault].worst_frame = MARI_NONE;
    mari_take *take = NULL;
    if (mari_source_read(&work.source, motion, clip, options, &arena, error) &&
        perform(&work, &made, report != NULL, &arena, error)) {
        take = write_take(&work, &motion->clips[clip], &arena, error);
        *height = work.surface.top - work.surface.sole;
        made.stride_speed = stride_speed(&work);
        made.metres_per_unit = work.source.metres_per_unit;
        made.up = work.source.up;
        made.rest = work.source.rest;
    }
    if (take && report) *report = made;
    mari_arena_release(&arena);
    return take;
}
