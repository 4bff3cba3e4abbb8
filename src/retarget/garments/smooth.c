/* Alternates between smoothing the garments' turns over time and clearing their contacts in each
 * frame. Turns are smoothed as the hips see them, so they repeat in a loop that turns. */
#include "retarget/garments/swing.h"

#include <string.h>

/* This filter removes a zigzag from frame to frame entirely, and under 1% of a swing that takes ten
 * frames. */
static const float taps[] = {-0.0625f, 0.25f, 0.625f, 0.25f, -0.0625f};
enum { reach = 2 };

/* At a lower frame rate, what alternates from frame to frame may be the swing itself. */
static const float least_frame_rate = 20.0f;

/* Metres on a person of ordinary size. A smaller push cannot be seen as a shiver. */
static const float least_push = 0.006f;

enum { passes = 3, rounds_a_frame = 3 };

typedef struct smoother {
    mari_take *take;
    mari_garment_pose *pose;
    int frame_count; /* without a loop's repeated last frame */
    mari_mat34 *model;
    mari_quat *turns, *next_turns; /* for each frame and bone: before a pass, and after */
    bool *pushed, *next_pushed;    /* for each frame */
} smoother;

static mari_quat *turns_at(const smoother *s, int frame)
{
    return s->turns + (size_t)frame * (size_t)s->pose->garments->bone_count;
}

static void read_frame(const smoother *s, int frame)
{
    mari_skeleton_to_model(s->model, s->take->avatar->skeleton, mari_take_locals(s->take, frame));
    mari_garment_pose_read(s->pose, s->model);
}

static void keep_turns(const smoother *s, mari_quat *turns)
{
    mari_quat back = mari_quat_inverse(s->pose->turns[s->pose->garments->hips_slot]);
    for (int i = 0; i < s->pose->garments->bone_count; i++)
        turns[i] = mari_quat_mul(back, s->pose->turns[i]);
}

static int wrapped(const smoother *s, int frame)
{
    return (frame + reach * s->frame_count) % s->frame_count;
}

static void filter_frame(const smoother *s, int frame)
{
    const mari_garments *garments = s->pose->garments;
    const mari_quat *around[2 * reach + 1];
    for (int k = 0; k <= 2 * reach; k++) around[k] = turns_at(s, wrapped(s, frame + k - reach));
    for (int i = 0; i < garments->bone_count; i++) {
        mari_quat sum = {0.0f, 0.0f, 0.0f, 0.0f};
        for (int k = 0; k <= 2 * reach; k++) {
            mari_quat q = mari_quat_nearest(around[k][i], around[reach][i]);
            sum = (mari_quat){sum.x + taps[k] * q.x, sum.y + taps[k] * q.y, sum.z + taps[k] * q.z,
                              sum.w + taps[k] * q.w};
        }
        s->pose->turns[i] =
            mari_quat_mul(s->pose->turns[garments->hips_slot], mari_quat_normalize(sum));
    }
    mari_garment_pose_place(s->pose);
}

static void write_frame(const smoother *s, int frame)
{
    const mari_garments *garments = s->pose->garments;
    mari_transform *local = mari_take_locals(s->take, frame);
    for (int i = 0; i < garments->bone_count; i++)
        local[garments->joints[i]].rotation = mari_garment_pose_local(s->pose, i);
}

static bool is_near_push(const smoother *s, int frame)
{
    for (int k = -1; k <= 1; k++) {
        if (s->pushed[wrapped(s, frame + k)]) return true;
    }
    return false;
}

/* The first pass takes every frame, and later ones those round a frame that needed a push. */
static void run_pass(smoother *s, int meeting, bool is_first)
{
    size_t count = (size_t)s->pose->garments->bone_count;
    bool loops = s->frame_count < s->take->frame_count;
    memcpy(s->turns, s->next_turns, (size_t)s->frame_count * count * sizeof *s->turns);
    memcpy(s->pushed, s->next_pushed, (size_t)s->frame_count * sizeof *s->pushed);
    for (int frame = 0; frame < s->frame_count; frame++) {
        if (!is_first && !is_near_push(s, frame)) continue;
        read_frame(s, frame);
        if (s->take->frame_rate >= least_frame_rate &&
            (loops || (frame >= reach && frame < s->frame_count - reach))) {
            filter_frame(s, frame);
        }
        s->next_pushed[frame] = mari_garments_resolve(s->pose, meeting, rounds_a_frame) >
                                least_push * s->pose->garments->hulls.size;
        keep_turns(s, s->next_turns + (size_t)frame * count);
        write_frame(s, frame);
        if (loops && frame == 0) write_frame(s, s->frame_count);
    }
}

bool mari_garments_smooth(mari_take *take, mari_garment_pose *pose, int meeting, mari_arena *arena)
{
    size_t count = (size_t)pose->garments->bone_count;
    smoother s = {.take = take,
                  .pose = pose,
                  .frame_count = take->frame_count - (take->loops && take->frame_count > 1),
                  .model = MARI_NEW(arena, mari_mat34, take->avatar->skeleton->joint_count),
                  .turns = MARI_NEW(arena, mari_quat, (size_t)take->frame_count * count),
                  .next_turns = MARI_NEW(arena, mari_quat, (size_t)take->frame_count * count),
                  .pushed = MARI_NEW(arena, bool, take->frame_count),
                  .next_pushed = MARI_NEW(arena, bool, take->frame_count)};
    if (arena->failure) return false;
    for (int frame = 0; frame < s.frame_count; frame++) {
        read_frame(&s, frame);
        keep_turns(&s, s.next_turns + (size_t)frame * count);
    }
    for (int pass = 0; pass < passes; pass++) run_pass(&s, meeting, pass == 0);
    return true;
}
