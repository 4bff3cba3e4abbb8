/* Records a fall into a take. */
#include "base/number.h"
#include "body/shape.h"
#include "math/geometry.h"
#include "retarget/passes/secondary.h"
#include "retarget/passes/simulation.h"
#include <marionette/ragdoll.h>
#include <string.h>

static const float step_seconds = 1.0f / 60.0f;

/* For hair and cloth to stop too. */
static const float after_rest_seconds = 0.4f;

typedef struct fall {
    const mari_take *take;
    const mari_ragdoll_options *options;
    mari_ragdoll *ragdoll;
    mari_ragdoll_character character;
    mari_transform *earlier; /* the pose one step before the character's */
    int step;                /* the character's, counted from the start */
} fall;

mari_ragdoll_options mari_ragdoll_defaults(void)
{
    mari_ragdoll_desc desc = mari_ragdoll_desc_defaults();
    return (mari_ragdoll_options){.start = -1.0f,
                                  .most_seconds = 6.0f,
                                  .friction = desc.friction,
                                  .damping = desc.damping,
                                  .flexibility = desc.flexibility,
                                  .self_collision = desc.self_collision};
}

static bool check_options(const mari_take *take, const mari_ragdoll_options *options,
                          mari_error *error)
{
    float duration = mari_take_duration(take);
    if (!(options->start >= 0.0f && options->most_seconds > 0.0f) ||
        !mari_vec3_is_finite(options->push)) {
        return mari_fail(
            error, MARI_ERROR_INVALID,
            "a ragdoll needs a valid start time, a fall time above 0, and a finite push");
    }
    if (!take->loops && duration > 0.0f && options->start > duration + 1.0f / take->frame_rate) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the ragdoll starts at %s s, but \"%s\" ends at %s s; start it earlier",
                         mari_number_shortest(options->start).text, take->name,
                         mari_number_fixed(duration, 2).text);
    }
    return true;
}

bool mari_ragdoll_describe(mari_ragdoll_desc *desc, mari_body_shape *shape,
                           const mari_avatar *avatar, const mari_ragdoll_options *options,
                           const mari_cloth_options *cloth, mari_error *error)
{
    mari_arena arena = mari_arena_begin(&avatar->arena.allocator, avatar->arena.budget);
    const bool *is_cloth = mari_cloth_choose_materials(&arena, avatar, cloth, error);
    bool fitted = is_cloth && mari_body_shape_fit(shape, avatar, is_cloth, error);
    mari_arena_release(&arena);
    if (!fitted) return false;
    *desc = mari_ragdoll_desc_defaults();
    desc->humanoid = avatar->humanoid;
    desc->collider_count = shape->count_with_corners;
    desc->colliders = shape->capsules;
    desc->friction = options->friction;
    desc->damping = options->damping;
    desc->flexibility = options->flexibility;
    desc->self_collision = options->self_collision;
    return true;
}

static mari_ragdoll *create_ragdoll(const mari_avatar *avatar, const mari_ragdoll_options *options,
                                    const mari_cloth_options *cloth, mari_error *error)
{
    mari_body_shape shape;
    mari_ragdoll_desc desc;
    if (!mari_ragdoll_describe(&desc, &shape, avatar, options, cloth, error)) return NULL;
    return mari_ragdoll_create(&desc, avatar->skeleton, &avatar->arena.allocator, error);
}

/* A clip has no pose before its first, so a fall from there takes the velocity after it. */
static void take_over(fall *falling)
{
    const mari_take *take = falling->take;
    mari_transform *local = falling->character.local;
    float start = falling->options->start;
    if (!take->loops) start = mari_min(start, mari_take_duration(take));
    if (take->loops || start >= step_seconds) {
        mari_take_unroll(local, take, start - step_seconds);
    } else {
        mari_take_unroll(local, take, start);
        mari_take_unroll(falling->earlier, take, start + step_seconds);
        for (int joint = 0; joint < take->avatar->skeleton->joint_count; joint++) {
            local[joint] = mari_transform_lerp(local[joint], falling->earlier[joint], -1.0f);
        }
    }
    mari_ragdoll_update(&falling->character, 1, falling->ragdoll, step_seconds);
    mari_take_unroll(local, take, falling->options->start);
    mari_ragdoll_update(&falling->character, 1, falling->ragdoll, step_seconds);
    mari_ragdoll_push(falling->character.state, falling->ragdoll, MARI_BONE_CHEST,
                      falling->options->push);
    falling->character.weight = 1.0f;
}

static void pose_fall(mari_transform *local, fall *falling, float since_start)
{
    int joint_count = falling->take->avatar->skeleton->joint_count;
    float steps = since_start / step_seconds;
    for (; (float)falling->step < steps; falling->step++) {
        memcpy(falling->earlier, falling->character.local, (size_t)joint_count * sizeof *local);
        mari_ragdoll_update(&falling->character, 1, falling->ragdoll, step_seconds);
    }
    float t = steps - (float)(falling->step - 1);
    for (int joint = 0; joint < joint_count; joint++) {
        local[joint] =
            mari_transform_lerp(falling->earlier[joint], falling->character.local[joint], t);
    }
}

/* The face runs on with a loop until the fall, and is then held. */
static void copy_face(mari_take *fallen, int frame, const mari_take *take, int start_frame)
{
    int from = mari_min_int(frame, start_frame), last = take->frame_count - 1;
    from = take->loops && last > 0 ? from % last : mari_min_int(from, last);
    mari_take_copy_face(fallen, frame, take, from);
}

static bool copy_events(mari_take *fallen, const mari_take *take, float start, mari_error *error)
{
    float duration = mari_take_duration(take);
    int cycles = take->loops && duration > 0.0f ? (int)(start / duration) + 1 : 1;
    fallen->events =
        MARI_NEW(&fallen->arena, mari_event, (size_t)cycles * (size_t)take->event_count);
    for (int cycle = 0; fallen->events && cycle < cycles; cycle++) {
        for (int i = 0; i < take->event_count; i++) {
            float time = take->events[i].time + (float)cycle * duration;
            if (time > start) break;
            fallen->events[fallen->event_count++] = (mari_event){take->events[i].name, time};
        }
    }
    return mari_arena_check(&fallen->arena, error);
}

/* Fills `fallen`, which is as long as a fall may be, and cuts it short once the body rests. */
static bool record(mari_take *fallen, fall *falling, mari_error *error)
{
    const mari_take *take = falling->take;
    float start = falling->options->start;
    if (take->gaze) fallen->gaze = MARI_NEW(&fallen->arena, mari_gaze_angles, fallen->frame_count);
    if (!copy_events(fallen, take, start, error)) return false;
    take_over(falling);
    for (int frame = 0; frame < fallen->frame_count; frame++) {
        float time = (float)frame / take->frame_rate;
        if (time <= start) {
            mari_take_unroll(mari_take_locals(fallen, frame), take, time);
        } else {
            pose_fall(mari_take_locals(fallen, frame), falling, time - start);
        }
        copy_face(fallen, frame, take, (int)(start * take->frame_rate));
        if (mari_ragdoll_is_at_rest(falling->character.state)) {
            int end = frame + 1 + (int)(after_rest_seconds * take->frame_rate);
            fallen->frame_count = mari_min_int(fallen->frame_count, end);
        }
    }
    return true;
}

/* The take stays where it is, and takes the other's frames into its own arena. */
static bool adopt(mari_take *take, const mari_take *fallen, mari_error *error)
{
    const mari_avatar *avatar = take->avatar;
    mari_arena *arena = &take->arena;
    size_t frames = (size_t)fallen->frame_count;
    mari_take next = *take;
    next.locals = MARI_COPY(arena, mari_transform, fallen->locals,
                            (size_t)avatar->skeleton->joint_count * frames);
    next.expressions =
        MARI_COPY(arena, float, fallen->expressions, (size_t)avatar->expression_count *frames);
    next.morphs = MARI_COPY(arena, float, fallen->morphs, (size_t)avatar->morph_count *frames);
    next.travel = MARI_COPY(arena, mari_transform, fallen->travel, frames);
    if (take->gaze) next.gaze = MARI_COPY(arena, mari_gaze_angles, fallen->gaze, frames);
    next.events = MARI_COPY(arena, mari_event, fallen->events, fallen->event_count);
    next.arena = *arena;
    if (!mari_arena_check(arena, error)) return false;
    next.event_count = fallen->event_count;
    next.frame_count = fallen->frame_count;
    next.loops = false;
    next.cycle = mari_transform_identity();
    next.floor_velocity = MARI_VEC3_ZERO;
    *take = next;
    return true;
}

static bool simulate(mari_take *take, mari_take *fallen, fall *falling, mari_error *error)
{
    int joint_count = take->avatar->skeleton->joint_count;
    falling->character = (mari_ragdoll_character){
        .state = mari_arena_alloc(&fallen->arena, mari_ragdoll_state_size(falling->ragdoll), 1),
        .local = MARI_NEW(&fallen->arena, mari_transform, joint_count),
        .surroundings = mari_surroundings_defaults()};
    falling->character.surroundings.has_floor = true;
    falling->earlier = MARI_NEW(&fallen->arena, mari_transform, joint_count);
    return mari_arena_check(&fallen->arena, error) && record(fallen, falling, error) &&
           adopt(take, fallen, error);
}

bool mari_take_simulate_ragdoll(mari_take *take, const mari_ragdoll_options *options,
                                const mari_cloth_options *cloth, mari_error *error)
{
    if (options->start < 0.0f) return true;
    int most_frames;
    if (!check_options(take, options, error) ||
        !mari_take_count_frames(&most_frames, options->start + options->most_seconds,
                                take->frame_rate, error)) {
        return false;
    }
    fall falling = {.take = take,
                    .options = options,
                    .ragdoll = create_ragdoll(take->avatar, options, cloth, error)};
    if (!falling.ragdoll) return false;
    mari_take *fallen =
        mari_take_create(take->avatar, take->name, most_frames, take->frame_rate, error);
    bool done = fallen && simulate(take, fallen, &falling, error);
    mari_take_destroy(fallen);
    mari_ragdoll_destroy(falling.ragdoll);
    return done;
}
