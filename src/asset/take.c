#include "asset/take.h"

#include "anim/events.h"
#include "asset/names.h"
#include "base/number.h"
#include "math/slerp.h"
#include <assert.h>
#include <string.h>

/* Over four hours at 60 frames a second; beyond it a float cannot tell frame times apart well. */
enum { most_frames = 1000000 };

/* FBX counts time in ticks that must differ from frame to frame, and must fit 64 bits. */
static const float highest_rate = 1e6f, most_seconds = 1e8f;

static bool check_rate(float frame_rate, mari_error *error)
{
    return (frame_rate > 0.0f && isfinite(frame_rate)) ||
           mari_fail(error, MARI_ERROR_INVALID, "the frame rate must be above 0");
}

bool mari_take_count_frames(int *frame_count, float duration, float frame_rate, mari_error *error)
{
    if (!check_rate(frame_rate, error)) return false;
    double intervals = round((double)duration * frame_rate);
    if (!(intervals < most_frames)) {
        return mari_fail(error, MARI_ERROR_LIMIT,
                         "%s s at %s frames per second is more than %d frames; trim the clip or "
                         "lower the frame rate",
                         mari_number_fixed(duration, 0).text, mari_number_shortest(frame_rate).text,
                         most_frames);
    }
    *frame_count = (int)intervals + 1;
    return true;
}

static bool check_length(int frame_count, float frame_rate, mari_error *error)
{
    if (frame_count < 1 || frame_count > most_frames) {
        return mari_fail(error, frame_count < 1 ? MARI_ERROR_INVALID : MARI_ERROR_LIMIT,
                         "a take must have 1 to %d frames, not %d", most_frames, frame_count);
    }
    if (!check_rate(frame_rate, error)) return false;
    if (frame_rate <= highest_rate && (float)frame_count / frame_rate <= most_seconds) return true;
    return mari_fail(error, MARI_ERROR_LIMIT,
                     "a rate of %s frames per second is too %s for a take; give a rate such as 30",
                     mari_number_shortest(frame_rate).text,
                     frame_rate > highest_rate ? "high" : "low");
}

mari_take *mari_take_create(const mari_avatar *avatar, const char *name, int frame_count,
                            float frame_rate, mari_error *error)
{
    if (!check_length(frame_count, frame_rate, error)) return NULL;
    const mari_skeleton *skeleton = avatar->skeleton;
    size_t frames = (size_t)frame_count;
    mari_arena arena = mari_arena_begin(&avatar->arena.allocator, avatar->arena.budget);
    mari_take *take = MARI_NEW(&arena, mari_take, 1);
    mari_take filled = {
        .avatar = avatar,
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
    if (mari_take_set_name(take, name, error)) return take;
    mari_take_destroy(take);
    return NULL;
}

mari_take *mari_take_copy(const mari_take *take, mari_error *error)
{
    const mari_avatar *avatar = take->avatar;
    size_t frames = (size_t)take->frame_count;
    size_t joints = frames * (size_t)avatar->skeleton->joint_count;
    size_t expressions = frames * (size_t)avatar->expression_count;
    size_t morphs = frames * (size_t)avatar->morph_count;
    size_t cloth = frames * (size_t)take->cloth.vertex_count;
    mari_arena arena = mari_arena_begin(&take->arena.allocator, take->arena.budget);
    mari_take *copy = MARI_NEW(&arena, mari_take, 1), filled = *take;
    filled.name = mari_arena_string(&arena, take->name);
    filled.locals = MARI_COPY(&arena, mari_transform, take->locals, joints);
    filled.expressions = MARI_COPY(&arena, float, take->expressions, expressions);
    filled.morphs = MARI_COPY(&arena, float, take->morphs, morphs);
    filled.travel = MARI_COPY(&arena, mari_transform, take->travel, frames);
    filled.events = mari_events_sorted_copy(&arena, take->events, take->event_count, INFINITY);
    if (take->gaze) filled.gaze = MARI_COPY(&arena, mari_gaze_angles, take->gaze, frames);
    if (cloth) {
        filled.cloth = (mari_take_cloth){
            take->cloth.vertex_count,
            MARI_COPY(&arena, uint32_t, take->cloth.vertices, take->cloth.vertex_count),
            MARI_COPY(&arena, mari_vec3, take->cloth.positions, cloth),
            MARI_COPY(&arena, mari_vec3, take->cloth.normals, cloth)};
    }
    if (!mari_arena_check(&arena, error)) {
        mari_arena_release(&arena);
        return NULL;
    }
    *copy = filled;
    copy->arena = arena;
    return copy;
}

void mari_take_copy_face(mari_take *to, int frame, const mari_take *from, int from_frame)
{
    memcpy(mari_take_expressions(to, frame), mari_take_expressions(from, from_frame),
           (size_t)from->avatar->expression_count * sizeof(float));
    memcpy(mari_take_morphs(to, frame), mari_take_morphs(from, from_frame),
           (size_t)from->avatar->morph_count * sizeof(float));
    if (from->gaze) to->gaze[frame] = from->gaze[from_frame];
}

void mari_take_destroy(mari_take *take)
{
    if (take) mari_arena_release(&take->arena);
}

const char **mari_take_unique_names(mari_arena *arena, const mari_take *const *takes,
                                    int take_count)
{
    const char **names = MARI_NEW(arena, const char *, take_count);
    for (int i = 0; names && i < take_count; i++) names[i] = takes[i]->name;
    return names ? mari_unique_names(arena, names, take_count, "clip") : NULL;
}

const mari_avatar *mari_take_avatar(const mari_take *take)
{
    return take->avatar;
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

float mari_take_duration(const mari_take *take)
{
    return (float)(take->frame_count - 1) / take->frame_rate;
}

bool mari_take_loops(const mari_take *take)
{
    return take->loops;
}

static int checked(const mari_take *take, int frame)
{
    (void)take;
    assert(frame >= 0 && frame < take->frame_count);
    return frame;
}

const mari_transform *mari_take_pose(const mari_take *take, int frame)
{
    return mari_take_locals(take, checked(take, frame));
}

const float *mari_take_expression_weights(const mari_take *take, int frame)
{
    return mari_take_expressions(take, checked(take, frame));
}

const float *mari_take_morph_weights(const mari_take *take, int frame)
{
    return mari_take_morphs(take, checked(take, frame));
}

const mari_gaze_angles *mari_take_gaze(const mari_take *take, int frame)
{
    return take->gaze ? &take->gaze[checked(take, frame)] : NULL;
}

int mari_take_event_count(const mari_take *take)
{
    return take->event_count;
}

const mari_event *mari_take_events(const mari_take *take)
{
    return take->events;
}

mari_cloth_frame mari_take_cloth_frame(const mari_take *take, int frame)
{
    const mari_take_cloth *cloth = &take->cloth;
    size_t first = (size_t)checked(take, frame) * (size_t)cloth->vertex_count;
    if (cloth->vertex_count == 0) return (mari_cloth_frame){0};
    return (mari_cloth_frame){cloth->vertex_count, cloth->vertices, cloth->positions + first,
                              cloth->normals + first};
}

mari_root_motion mari_take_root_motion(const mari_take *take)
{
    return take->root_motion;
}

mari_transform mari_take_travel(const mari_take *take, int frame)
{
    return take->travel[checked(take, frame)];
}

mari_transform mari_take_placement(const mari_take *take)
{
    return take->placement;
}

mari_transform mari_take_root(const mari_take *take, int frame)
{
    if (take->root_motion != MARI_ROOT_MOTION_EXTRACT) return take->placement;
    return mari_transform_mul(take->placement, mari_take_travel(take, frame));
}

bool mari_take_has_root(const mari_take *take)
{
    mari_transform placed = take->placement;
    return take->root_motion == MARI_ROOT_MOTION_EXTRACT || placed.scale.y != 1.0f ||
           mari_vec3_length(placed.translation) > 0.0f ||
           mari_vec3_length(mari_quat_vector(placed.rotation)) > 0.0f;
}

static inline bool differs(mari_transform a, mari_transform b)
{
    mari_quat p = a.rotation, q = b.rotation;
    mari_vec3 shift = mari_vec3_sub(a.translation, b.translation),
              growth = mari_vec3_sub(a.scale, b.scale);
    return p.x != q.x || p.y != q.y || p.z != q.z || p.w != q.w ||
           mari_vec3_dot(shift, shift) > 0.0f || mari_vec3_dot(growth, growth) > 0.0f;
}

/* A time as a share of the way from one frame to the next. */
typedef struct moment {
    int from, to;
    float share;
} moment;

static moment moment_at(const mari_take *take, float time)
{
    float position = mari_clamp(time * take->frame_rate, 0.0f, (float)(take->frame_count - 1));
    int frame = (int)position;
    float share = position - (float)frame;
    return (moment){frame, share > 0.0f ? frame + 1 : frame, share};
}

/* What stands still keeps its bits. */
static void between(mari_transform *local, const mari_transform *from, const mari_transform *to,
                    int count, float share)
{
    memmove(local, from, (size_t)count * sizeof *local);
    for (int i = 0; share > 0.0f && i < count; i++) {
        if (!differs(from[i], to[i])) continue;
        local[i].translation = mari_vec3_lerp(from[i].translation, to[i].translation, share);
        local[i].rotation = mari_quat_slerp_inline(from[i].rotation, to[i].rotation, share);
        local[i].scale = mari_vec3_lerp(from[i].scale, to[i].scale, share);
    }
}

void mari_take_sample(mari_transform *local, const mari_take *take, float time)
{
    moment at = moment_at(take, time);
    between(local, mari_take_locals(take, at.from), mari_take_locals(take, at.to),
            take->avatar->skeleton->joint_count, at.share);
}

static void sample_rows(float *row, const float *rows, int width, moment at)
{
    const float *from = rows + (size_t)at.from * (size_t)width;
    const float *to = rows + (size_t)at.to * (size_t)width;
    for (int i = 0; row && i < width; i++) row[i] = from[i] + (to[i] - from[i]) * at.share;
}

void mari_take_sample_weights(float *expressions, float *morphs, const mari_take *take, float time)
{
    moment at = moment_at(take, time);
    sample_rows(expressions, take->expressions, take->avatar->expression_count, at);
    sample_rows(morphs, take->morphs, take->avatar->morph_count, at);
}

mari_transform mari_take_sample_travel(const mari_take *take, float time)
{
    moment at = moment_at(take, time);
    mari_transform travel;
    between(&travel, &take->travel[at.from], &take->travel[at.to], 1, at.share);
    return travel;
}
