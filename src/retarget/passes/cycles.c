#include "retarget/passes/cycles.h"

#include "math/geometry.h"
#include "retarget/passes/face.h"
#include "retarget/passes/repeat.h"
#include "retarget/passes/simulation.h"

static bool copy_events(mari_take *longer, const mari_take *take, int cycles, mari_error *error)
{
    longer->events = mari_arena_alloc(&longer->arena, (size_t)cycles,
                                      (size_t)take->event_count * sizeof(mari_event));
    for (int cycle = 0; longer->events && cycle < cycles; cycle++) {
        for (int i = 0; i < take->event_count; i++) {
            longer->events[longer->event_count++] =
                (mari_event){mari_arena_string(&longer->arena, take->events[i].name),
                             take->events[i].time + (float)cycle * mari_take_duration(take)};
        }
    }
    return mari_arena_check(&longer->arena, error);
}

static bool fill(mari_take *longer, const mari_take *take, int cycles, mari_error *error)
{
    int intervals = mari_max_int(take->frame_count - 1, 1);
    if (take->gaze) longer->gaze = MARI_NEW(&longer->arena, mari_gaze_angles, longer->frame_count);
    if (!copy_events(longer, take, take->frame_count > 1 ? cycles : 1, error)) return false;
    for (int frame = 0; frame < longer->frame_count; frame++) {
        int from = frame % intervals;
        mari_take_unroll(mari_take_locals(longer, frame), take, (float)frame / take->frame_rate);
        mari_take_copy_face(longer, frame, take, from);
    }
    longer->loops = take->loops;
    longer->floor_velocity = take->floor_velocity;
    for (int cycle = 0; take->loops && cycle < cycles; cycle++)
        longer->cycle = mari_transform_mul(take->cycle, longer->cycle);
    return true;
}

/* A closed jump is no more played twice for a long line than a game would repeat it. */
static bool would_repeat(const mari_take *take, const mari_retarget_options *options)
{
    mari_take marked = *take;
    mari_take_mark_repeat(&marked, options);
    return take->loops && marked.loops;
}

bool mari_take_lengthen(mari_take **take, const mari_retarget_options *options, mari_error *error)
{
    const mari_take *once = *take;
    float line_end = 0.0f, step = 1.0f / once->frame_rate;
    float duration = once->frame_count > 1 ? mari_take_duration(once) : step, cycles = 1.0f;
    if (!mari_face_line_end(&line_end, &options->face, error)) return false;
    if (options->cycles > 0 && once->loops) {
        cycles = (float)options->cycles;
    } else if (once->frame_count == 1 || would_repeat(once, options)) {
        cycles = ceilf(line_end / duration);
    }
    if (cycles <= 1.0f) return true;
    int frame_count;
    if (!mari_take_count_frames(&frame_count, cycles * duration, once->frame_rate, error))
        return false;
    mari_take *longer =
        mari_take_create(once->avatar, once->name, frame_count, once->frame_rate, error);
    bool done = longer && fill(longer, once, (int)cycles, error);
    mari_take_destroy(done ? *take : longer);
    if (done) *take = longer;
    return done;
}
