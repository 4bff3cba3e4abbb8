#include "job/own_take.h"

#include "asset/take.h"
#include "job/option_tables.h"
#include "math/geometry.h"
#include "retarget/choices.h"
#include "retarget/compose/passes.h"
#include "retarget/map/mapping.h"
#include "retarget/passes/cycles.h"
#include "retarget/passes/repeat.h"
#include "retarget/passes/root_motion.h"
#include "retarget/passes/secondary.h"
#include <string.h>

/* Without hips to follow, only a loop says which of a creature's movement is travel. */
static void remove_cycle(mari_take *take, mari_root_motion root_motion)
{
    const mari_skeleton *skeleton = take->avatar->skeleton;
    for (int frame = 0; frame < take->frame_count; frame++) {
        float share = (float)frame / (float)(take->frame_count - 1);
        mari_vec3 travel = mari_vec3_scale(take->cycle.translation, share);
        take->travel[frame].translation = travel;
        mari_transform *local = mari_take_locals(take, frame);
        for (int joint = 0; joint < skeleton->joint_count; joint++) {
            if (skeleton->parents[joint] != MARI_NONE) continue;
            local[joint].translation = mari_vec3_sub(local[joint].translation, travel);
        }
    }
    take->root_motion = root_motion;
}

static bool set_root_motion(mari_take *take, mari_root_motion root_motion, mari_error *error)
{
    if (root_motion == MARI_ROOT_MOTION_KEEP || take->frame_count == 1) return true;
    if (mari_humanoid_check(&take->avatar->humanoid, NULL)) {
        return mari_take_set_root_motion(take, root_motion, error);
    }
    if (take->loops) remove_cycle(take, root_motion);
    return true;
}

static bool place(mari_take *take, const mari_retarget_options *options, mari_error *error)
{
    mari_arena arena = mari_arena_begin(&take->arena.allocator, SIZE_MAX);
    const mari_vec3 *rest =
        options->height > 0.0f ? mari_avatar_rest_positions(&arena, take->avatar) : NULL;
    float height = rest ? mari_box_size(mari_box_around(rest, take->avatar->vertex_count)).y : 0.0f;
    take->placement = mari_chosen_placement(options, height);
    bool done = mari_arena_check(&arena, error);
    mari_arena_release(&arena);
    return done;
}

/* The line is added to the morphs that the clip moves by itself. */
static bool speak(mari_take *take, const mari_retarget_options *options, mari_error *error)
{
    if (!options->face.speech.size) return true;
    mari_face_options line = mari_face_defaults();
    line.speech = options->face.speech;
    line.speech_start = options->face.speech_start;
    size_t count = (size_t)take->frame_count * (size_t)take->avatar->morph_count;
    const float *own = take->morphs;
    take->morphs = MARI_NEW(&take->arena, float, count);
    if (!mari_arena_check(&take->arena, error) ||
        !mari_take_apply_face(take, &line, &options->observer, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        take->morphs[i] = mari_min(own[i] + take->morphs[i], mari_max(own[i], 1.0f));
    }
    return true;
}

mari_take *mari_own_take(const mari_avatar *avatar, const mari_motion *motion, int clip,
                         const mari_retarget_options *options, mari_error *error)
{
    mari_take *take = mari_take_from_own_clip(avatar, motion, clip, options->frame_rate, error);
    if (!take) return NULL;
    if (options->loop == MARI_LOOP_ON || options->cycles > 1) take->loops = take->frame_count > 1;
    bool done = mari_carry_events(take, options, error) &&
                mari_take_lengthen(&take, options, error) && speak(take, options, error) &&
                set_root_motion(take, options->root_motion, error) && place(take, options, error);
    if (options->loop == MARI_LOOP_OFF) take->loops = false;
    mari_take_mark_repeat(take, options);
    if (done) return take;
    mari_take_destroy(take);
    return NULL;
}

static bool is_ignored(const char *name)
{
    static const char *const followed[] = {"fps",    "loop",         "repeat", "cycles",
                                           "speech", "speech-start", "source", "root-motion",
                                           "name",   "event"};
    for (int i = 0; i < MARI_COUNT_OF(followed); i++) {
        if (strcmp(name, followed[i]) == 0) return false;
    }
    const mari_option_table *table = mari_clip_table_with(name);
    return table && table != &mari_placement_table;
}

void mari_own_take_warn(const mari_recipe *recipe, const mari_observer *observer)
{
    for (int i = 0; i < recipe->entry_count; i++) {
        const char *name = recipe->entries[i].option->name;
        if (!is_ignored(name)) continue;
        mari_warn(observer,
                  "the option '%s' is ignored, because it applies only to retargeted motions, and "
                  "no motion was given",
                  name);
    }
}
