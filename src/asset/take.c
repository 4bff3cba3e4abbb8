#include "asset/take.h"

#include "base/number.h"
#include "math/geometry.h"
#include <assert.h>
#include <string.h>

/* Over four hours at 60 frames a second; beyond it a float cannot tell frame times apart well. */
enum { most_frames = 1000000 };

bool mari_take_count_frames(int *frame_count, float duration, float frame_rate, mari_error *error)
{
    if (!(frame_rate > 0.0f) || !isfinite(frame_rate)) {
        return mari_fail(error, MARI_ERROR_INVALID, "the frame rate must be above 0");
    }
    double intervals = round((double)duration * frame_rate);
    if (!(intervals < most_frames)) {
        return mari_fail(error, MARI_ERROR_LIMIT,
                         "%s s at %s frames a second is more than %d frames; trim the clip or "
                         "lower the rate",
                         mari_number_fixed(duration, 0).text, mari_number_shortest(frame_rate).text,
                         most_frames);
    }
    *frame_count = (int)intervals + 1;
    return true;
}

mari_take *mari_take_create(const mari_avatar *avatar, const char *name, int frame_count,
                            float frame_rate, mari_error *error)
{
    assert(frame_count >= 1 && frame_rate > 0.0f);
    const mari_skeleton *skeleton = avatar->skeleton;
    size_t frames = (size_t)frame_count;
    mari_arena arena = mari_arena_begin(&avatar->arena.allocator, avatar->arena.budget);
    mari_take *take = MARI_NEW(&arena, mari_take, 1);
    mari_take filled = {
        .avatar = avatar,
        .name = mari_arena_string(&arena, name),
        .frame_count = frame_count,
        .frame_rate = frame_rate,
        .locals = MARI_NEW(&arena, mari_transform, frames * (size_t)skeleton->joint_count),
        .expressions = MARI_NEW(&arena, float, (size_t)avatar->expression_count *frames),
        .morphs = MARI_NEW(&arena, float, (size_t)avatar->morph_count *frames),
        .cycle = mari_transform_identity(),
        .travel = MARI_NEW(&arena, mari_transform, frames),
        .placement = mari_transform_identity()};
    if (!mari_arena_check(&arena, error)) {
        mari_arena_release(&arena);
        return NULL;
    }
    *take = filled;
    take->arena = arena;
    for (int frame = 0; frame < frame_count; frame++) {
        memcpy(mari_take_locals(take, frame), skeleton->rest,
               (size_t)skeleton->joint_count * sizeof *skeleton->rest);
        mari_avatar_default_morphs(mari_take_morphs(take, frame), avatar);
        take->travel[frame] = mari_transform_identity();
    }
    return take;
}

void mari_take_destroy(mari_take *take)
{
    if (take) mari_arena_release(&take->arena);
}

const char *mari_take_name(const mari_take *take)
{
    return take->name;
}

int mari_take_frame_count(const mari_take *take)
{
    return take->frame_count;
}

float mari_take_frame_rate(const mari_take *take)
{
    return take->frame_rate;
}

bool mari_take_loops(const mari_take *take)
{
    return take->loops;
}

const mari_transform *mari_take_pose(const mari_take *take, int frame)
{
    assert(frame >= 0 && frame < take->frame_count);
    return mari_take_locals(take, frame);
}

mari_transform mari_take_root(const mari_take *take, int frame)
{
    if (take->root_motion != MARI_ROOT_MOTION_EXTRACT) return take->placement;
    return mari_transform_mul(take->placement, take->travel[frame]);
}

bool mari_take_has_root(const mari_take *take)
{
    mari_transform placed = take->placement;
    return take->root_motion == MARI_ROOT_MOTION_EXTRACT || placed.scale.y != 1.0f ||
           mari_vec3_length(placed.translation) > 0.0f ||
           mari_vec3_length(mari_quat_vector(placed.rotation)) > 0.0f;
}

static bool differs(mari_transform a, mari_transform b)
{
    mari_quat p = a.rotation, q = b.rotation;
    return p.x != q.x || p.y != q.y || p.z != q.z || p.w != q.w ||
           mari_vec3_distance(a.translation, b.translation) > 0.0f ||
           mari_vec3_distance(a.scale, b.scale) > 0.0f;
}

void mari_take_sample(mari_transform *local, const mari_take *take, float time)
{
    float position = mari_clamp(time * take->frame_rate, 0.0f, (float)(take->frame_count - 1));
    int frame = (int)position;
    float t = position - (float)frame;
    const mari_transform *from = mari_take_locals(take, frame);
    const mari_transform *to = mari_take_locals(take, t > 0.0f ? frame + 1 : frame);
    for (int joint = 0; joint < take->avatar->skeleton->joint_count; joint++) {
        bool moves = t > 0.0f && differs(from[joint], to[joint]);
        local[joint] = moves ? mari_transform_lerp(from[joint], to[joint], t) : from[joint];
    }
}
