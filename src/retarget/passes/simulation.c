#include "retarget/passes/simulation.h"

#include "math/elementary.h"
#include "math/geometry.h"
#include <stdlib.h>
#include <string.h>

static const float steps_per_second = 60.0f;

/* Three seconds, in which hair and cloth settle. */
enum { lead_in_steps = 180 };

/* The lead-in starts from the rest pose, and takes this many steps to reach the clip's. A skirt
 * that began in mid-stride might have a leg through it, and keep it there. */
static const float ease_in_steps = 45.0f;

/* A loop fades into its lead-in over this long. */
static const float seam_seconds = 0.75f;

/* A clip that starts in mid-stride is led into at its mean speed over this long. */
static const float lead_speed_seconds = 0.25f;

typedef struct stepper {
    const mari_take *take;
    const mari_simulation *simulation;
    bool loops;
    int step_count;  /* from the first frame to the last */
    int seam_frames; /* intervals over which a loop fades into its lead-in */
    mari_vec3 lead_velocity;
    mari_moment moment;
    float *earlier, *later; /* values at two steps in a row */
    float *between;
    float *lead_in; /* values at the frames from -seam_frames to 0 */
} stepper;

/* By a rigid transform of model space. */
static void move_body(mari_transform *local, const mari_avatar *avatar, mari_transform move)
{
    const int *parents = avatar->skeleton->parents;
    int hips = avatar->humanoid.joints[MARI_BONE_HIPS];
    if (hips == MARI_NONE) {
        for (int joint = 0; joint < avatar->skeleton->joint_count; joint++) {
            if (parents[joint] == MARI_NONE) local[joint] = mari_transform_mul(move, local[joint]);
        }
        return;
    }
    mari_transform above = mari_transform_identity();
    for (int joint = parents[hips]; joint != MARI_NONE; joint = parents[joint]) {
        above = mari_transform_mul(local[joint], above);
    }
    move = mari_transform_mul(mari_transform_inverse(above), mari_transform_mul(move, above));
    move.scale = (mari_vec3){1.0f, 1.0f, 1.0f};
    local[hips] = mari_transform_mul(move, local[hips]);
}

static void pose_in_cycle(mari_transform *local, const mari_take *take, int cycle, float time)
{
    mari_transform move = mari_transform_identity();
    mari_transform once = cycle < 0 ? mari_transform_inverse(take->cycle) : take->cycle;
    for (int i = 0; i < abs(cycle); i++) move = mari_transform_mul(once, move);
    float since_start = time + (float)cycle * mari_take_duration(take);
    move.translation = mari_vec3_add_scaled(move.translation, take->floor_velocity, -since_start);
    mari_take_sample(local, take, time);
    move_body(local, take->avatar, move);
}

void mari_take_unroll(mari_transform *local, const mari_take *take, float time)
{
    float duration = mari_take_duration(take);
    int cycle = take->loops && duration > 0.0f ? (int)floorf(time / duration) : 0;
    pose_in_cycle(local, take, cycle, time - (float)cycle * duration);
}

static mari_vec3 hips_at(const stepper *run, float time)
{
    const mari_avatar *avatar = run->take->avatar;
    mari_take_sample(run->moment.local, run->take, time);
    mari_skeleton_to_model(run->moment.model, avatar->skeleton, run->moment.local);
    return mari_mat34_translation(run->moment.model[avatar->humanoid.joints[MARI_BONE_HIPS]]);
}

static mari_vec3 find_lead_velocity(const stepper *run)
{
    float seconds = mari_min(lead_speed_seconds, mari_take_duration(run->take));
    if (seconds == 0.0f || run->take->avatar->humanoid.joints[MARI_BONE_HIPS] == MARI_NONE) {
        return MARI_VEC3_ZERO;
    }
    mari_vec3 start = hips_at(run, 0.0f);
    mari_vec3 moved = mari_vec3_sub(hips_at(run, seconds), start);
    return mari_vec3_scale(mari_vec3_reject(moved, MARI_AXIS_Y), 1.0f / seconds);
}

static float find_gust(const stepper *run, float time)
{
    static const float hertz[] = {0.31f, 0.83f, 1.9f}, shares[] = {0.5f, 0.3f, 0.2f};
    float duration = mari_take_duration(run->take), gust = 0.0f;
    for (int i = 0; i < MARI_COUNT_OF(hertz); i++) {
        float rate = hertz[i];
        if (run->loops) rate = mari_max(roundf(rate * duration), 1.0f) / duration;
        gust += shares[i] * mari_sinf(2.0f * MARI_PI * rate * time + 2.0f * (float)i);
    }
    return gust;
}

mari_surroundings mari_moment_surroundings(const mari_moment *moment,
                                           const mari_hair_options *options)
{
    mari_surroundings surroundings = mari_surroundings_defaults();
    surroundings.has_floor = options->floor;
    surroundings.wind = mari_vec3_scale(options->wind, 1.0f + options->gusts * moment->gust);
    return surroundings;
}

static void ease_from_rest(mari_transform *local, const mari_avatar *avatar, float share)
{
    const mari_skeleton *skeleton = avatar->skeleton;
    for (int joint = avatar->humanoid.joints[MARI_BONE_HIPS] + 1; joint < skeleton->joint_count;
         joint++) {
        local[joint].rotation =
            mari_quat_nlerp(skeleton->rest[joint].rotation, local[joint].rotation, share);
    }
}

static void pose_body(stepper *run, int step)
{
    float eased = mari_smoothstep(0.0f, ease_in_steps, (float)(step + lead_in_steps));
    const mari_take *take = run->take;
    mari_moment *moment = &run->moment;
    float time = (float)step * moment->seconds;
    int cycle = 0;
    for (; run->loops && step < 0; step += run->step_count) cycle--;
    pose_in_cycle(moment->local, take, cycle, (float)step * moment->seconds);
    if (step < 0) {
        mari_transform move = mari_transform_identity();
        move.translation = mari_vec3_scale(run->lead_velocity, time);
        move_body(moment->local, take->avatar, move);
    }
    if (eased < 1.0f) ease_from_rest(moment->local, take->avatar, eased);
    mari_skeleton_to_model(moment->model, take->avatar->skeleton, moment->local);
    moment->gust = find_gust(run, time);
}

static void blend(float *values, const float *from, const float *to, float t, int count)
{
    for (int i = 0; i < count; i++) values[i] = from[i] * (1.0f - t) + to[i] * t;
}

/* `between` holds the values at `frame`, which is negative in the lead-in. */
static void finish_frame(const stepper *run, int frame)
{
    const mari_simulation *simulation = run->simulation;
    size_t count = (size_t)simulation->value_count;
    if (frame <= 0) {
        memcpy(run->lead_in + (size_t)(frame + run->seam_frames) * count, run->between,
               count * sizeof(float));
    }
    if (frame < 0) return;
    int into_seam = frame - (run->take->frame_count - 1 - run->seam_frames);
    if (into_seam > 0) {
        blend(run->between, run->between, run->lead_in + (size_t)into_seam * count,
              mari_smoothstep(0.0f, (float)run->seam_frames, (float)into_seam), (int)count);
    }
    simulation->record(simulation->context, frame, run->between);
}

static bool run_steps(stepper *run, mari_error *error)
{
    const mari_take *take = run->take;
    double steps_per_frame = steps_per_second / take->frame_rate;
    if (run->loops) steps_per_frame = (double)run->step_count / (take->frame_count - 1);
    int frame = -run->seam_frames;
    for (int step = -lead_in_steps; frame < take->frame_count; step++) {
        float done = (float)((step + lead_in_steps) /
                             (take->frame_count * steps_per_frame + lead_in_steps + 1));
        if (step % 30 == 0 &&
            !mari_progress(run->simulation->observer, run->simulation->stage, done, error))
            return false;
        float *spent = run->earlier;
        run->earlier = run->later;
        run->later = spent;
        pose_body(run, step);
        run->simulation->step(run->later, run->simulation->context, &run->moment);
        for (; frame < take->frame_count && frame * steps_per_frame < step + 1e-4; frame++) {
            float t = mari_clamp((float)(frame * steps_per_frame - (step - 1)), 0.0f, 1.0f);
            if (step == -lead_in_steps) t = 1.0f;
            blend(run->between, run->earlier, run->later, t, run->simulation->value_count);
            finish_frame(run, frame);
        }
    }
    return true;
}

bool mari_simulation_run(const mari_take *take, const mari_simulation *simulation,
                         mari_error *error)
{
    stepper run = {.take = take,
                   .simulation = simulation,
                   .loops = take->loops && take->frame_count > 1,
                   .moment.seconds = 1.0f / steps_per_second};
    if (run.loops) {
        /* A whole number of steps, each slightly long or short, so that every cycle is alike. */
        float duration = mari_take_duration(take);
        run.step_count = mari_max_int((int)roundf(duration * steps_per_second), 1);
        run.moment.seconds = duration / (float)run.step_count;
        run.seam_frames =
            mari_clamp_int((int)(seam_seconds * take->frame_rate), 1, take->frame_count - 1);
    }
    mari_arena arena = mari_arena_begin(&take->arena.allocator, take->arena.budget);
    size_t count = (size_t)simulation->value_count;
    run.moment.local = MARI_NEW(&arena, mari_transform, take->avatar->skeleton->joint_count);
    run.moment.model = MARI_NEW(&arena, mari_mat34, take->avatar->skeleton->joint_count);
    run.earlier = MARI_NEW(&arena, float, count);
    run.later = MARI_NEW(&arena, float, count);
    run.between = MARI_NEW(&arena, float, count);
    run.lead_in = MARI_NEW(&arena, float, (size_t)(run.seam_frames + 1) * count);
    bool done = mari_arena_check(&arena, error);
    if (done) {
        run.lead_velocity = find_lead_velocity(&run);
        done = run_steps(&run, error);
    }
    mari_arena_release(&arena);
    return done;
}
