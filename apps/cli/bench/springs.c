/* The bench's rows for the avatar's own springs, swinging as its first take moves it. */
#include "bench/bench.h"

#include "math/geometry.h"
#include <string.h>

enum { crowd_size = 64, most_frames = 120 };

typedef struct swinging {
    const mari_springs *springs;
    int joint_count, count;
    mari_spring_character characters[crowd_size];
    const mari_mat34 *poses; /* in model space, worked out beforehand */
    int pose_count, frame;
} swinging;

/* Copying each pose in is part of the time, and a small one. */
static void swing(void *context)
{
    swinging *work = context;
    size_t joints = (size_t)work->joint_count;
    for (int repeat = 0; repeat < crowd_size / work->count; repeat++) {
        work->frame = (work->frame + 1) % work->pose_count;
        for (int who = 0; who < work->count; who++) {
            size_t pose = (size_t)((work->frame + 7 * who) % work->pose_count);
            memcpy(work->characters[who].model, work->poses + pose * joints,
                   joints * sizeof *work->poses);
        }
        mari_springs_update(work->characters, work->count, work->springs, MARI_BENCH_FRAME_SECONDS);
    }
}

static void add_row(mari_bench *bench, const char *key, const char *label, swinging work, int count)
{
    mari_arena *arena = &bench->arena;
    const mari_skeleton *skeleton = bench->scene.avatar->skeleton;
    work.count = count;
    for (int who = 0; who < count; who++) {
        work.characters[who] = (mari_spring_character){
            MARI_NEW(arena, char, mari_springs_state_size(work.springs)),
            MARI_COPY(arena, mari_transform, skeleton->rest, work.joint_count),
            MARI_NEW(arena, mari_mat34, work.joint_count), mari_surroundings_defaults()};
    }
    double bones = (double)crowd_size * mari_springs_bone_count(work.springs);
    mari_bench_add(bench, (mari_bench_row){key, label, "ns a joint", 2, .run = swing,
                                           .context = MARI_COPY(arena, swinging, &work, 1),
                                           .units = bones});
}

bool mari_bench_springs(mari_bench *bench, mari_error *error)
{
    const mari_avatar *avatar = bench->scene.avatar;
    const mari_take *take = bench->scene.takes[0];
    int joints = avatar->skeleton->joint_count;
    swinging work = {.joint_count = joints};
    work.springs = mari_bench_make_springs(bench, error);
    work.pose_count = mari_clamp_int(
        (int)lroundf(mari_take_duration(take) / MARI_BENCH_FRAME_SECONDS), 1, most_frames);
    mari_mat34 *poses = MARI_NEW(&bench->arena, mari_mat34, work.pose_count * joints);
    mari_transform *local = MARI_NEW(&bench->arena, mari_transform, joints);
    if (!work.springs || !mari_arena_check(&bench->arena, error)) return false;
    for (int pose = 0; pose < work.pose_count; pose++) {
        mari_take_sample(local, take, (float)pose * MARI_BENCH_FRAME_SECONDS);
        mari_skeleton_to_model(poses + pose * joints, avatar->skeleton, local);
    }
    work.poses = poses;
    add_row(bench, "spring_ns_per_joint", "Springs: one character", work, 1);
    add_row(bench, "spring_crowd_ns_per_joint", "  64 characters", work, crowd_size);
    return true;
}
