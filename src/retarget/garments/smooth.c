/* Alternates between smoothing the garments' turns over time and clearing their contacts in each
 * frame. A skirt's turns are smoothed as the hips see them, and others as their parents do. */
#include "retarget/garments/swing.h"

#include <string.h>

/* Taking off this share of the fourth difference removes a zigzag from frame to frame entirely, and
 * under 1% of a swing that takes ten frames. */
static const float ripple_share = 0.0625f;

/* A knock is a second difference that is large beside the sum of its two neighbours; in such a
 * swing it is 0.62 of that. This share of it is spread over them, so hair slows before it lands. */
static const float knock_from = 0.65f, knock_fully = 1.0f, knock_share = 0.25f;

enum { reach = 2 };

/* At a lower frame rate, what alternates from frame to frame may be the swing itself. */
static const float least_frame_rate = 20.0f;

/* Metres on a person of ordinary size. A smaller push cannot be seen as a shiver. */
static const float least_push = 0.006f;

/* Likewise: how much of its gap a probe may give up to stay smooth. */
static const float yielded_gap = 0.0025f;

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

static mari_quat carrier_of(const smoother *s, int index)
{
    const mari_garment_bone *bone = &s->pose->garments->bones[index];
    return s->pose->turns[bone->is_skirt ? s->pose->garments->hips_slot : bone->parent];
}

static void keep_turns(const smoother *s, mari_quat *turns)
{
    for (int i = 0; i < s->pose->garments->bone_count; i++)
        turns[i] = mari_quat_mul(mari_quat_inverse(carrier_of(s, i)), s->pose->turns[i]);
}

static int wrapped(const smoother *s, int frame)
{
    return (frame + reach * s->frame_count) % s->frame_count;
}

static mari_quat add_scaled(mari_quat a, mari_quat b, float factor)
{
    return (mari_quat){a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z,
                       a.w + factor * b.w};
}

/* The middle one of five turns in a row, smoothed. */
static mari_quat filtered(const mari_quat *turns)
{
    mari_quat bends[3];
    float sizes[3];
    for (int k = 0; k < 3; k++) {
        bends[k] = add_scaled(add_scaled(turns[k], turns[k + 1], -2.0f), turns[k + 2], 1.0f);
        sizes[k] = sqrtf(mari_quat_dot(bends[k], bends[k]));
    }
    mari_quat ripple = add_scaled(add_scaled(bends[0], bends[1], -2.0f), bends[2], 1.0f);
    float knock =
        mari_smoothstep(knock_from, knock_fully, sizes[1] / (sizes[0] + sizes[2] + 1e-9f));
    mari_quat turn = add_scaled(turns[reach], ripple, -ripple_share * (1.0f - knock));
    return mari_quat_normalize(add_scaled(turn, bends[1], knock_share * knock));
}

static void filter_frame(const smoother *s, int frame)
{
    const mari_garments *garments = s->pose->garments;
    const mari_quat *around[2 * reach + 1];
    for (int k = 0; k <= 2 * reach; k++) around[k] = turns_at(s, wrapped(s, frame + k - reach));
    for (int i = 0; i < garments->bone_count; i++) {
        mari_quat turns[2 * reach + 1];
        for (int k = 0; k <= 2 * reach; k++)
            turns[k] = mari_quat_nearest(around[k][i], around[reach][i]);
        s->pose->turns[i] = mari_quat_mul(carrier_of(s, i), filtered(turns));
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
    pose->spare -= yielded_gap * pose->garments->hulls.size;
    for (int pass = 0; pass < passes; pass++) run_pass(&s, meeting, pass == 0);
    return true;
}
