/* The error of rounding: both avatars are skinned on every frame of every take. */
#include "asset/precision.h"
#include "body/deformer.h"
#include "shrink/stages.h"

/* The original, or the copy as a player will have it. */
typedef struct side {
    mari_deformer *deformer;
    mari_mat34 *model;
    mari_vec3 *points; /* the vertices, then the joints */
} side;

static int point_count(const mari_avatar *avatar)
{
    return avatar->vertex_count + avatar->skeleton->joint_count;
}

static bool begin_side(side *own, const mari_avatar *avatar, const mari_shrinker *shrinker)
{
    own->model = MARI_NEW(shrinker->arena, mari_mat34, avatar->skeleton->joint_count);
    own->points = MARI_NEW(shrinker->arena, mari_vec3, point_count(avatar));
    if (!mari_arena_check(shrinker->arena, shrinker->error)) return false;
    if (avatar->vertex_count == 0) return true;
    own->deformer = mari_deformer_create(avatar, false, 1, shrinker->error);
    return own->deformer != NULL;
}

/* Where the root stands does not matter, but its turn and its scale do. */
static void place_points(const side *own, const mari_take *take, int frame, mari_transform root)
{
    const mari_avatar *avatar = take->avatar;
    if (own->deformer) mari_deformer_run(own->points, NULL, own->deformer, 0, take, frame);
    mari_skeleton_to_model(own->model, avatar->skeleton, mari_take_locals(take, frame));
    for (int joint = 0; joint < avatar->skeleton->joint_count; joint++)
        own->points[avatar->vertex_count + joint] = mari_mat34_column(own->model[joint], 3);
    mari_mat34 placed = mari_mat34_from_transform(root);
    for (int i = 0; mari_take_has_root(take) && i < point_count(avatar); i++)
        own->points[i] = mari_mat34_vector(placed, own->points[i]);
}

static void note_distances(mari_shrink_report *report, const mari_vec3 *a, const mari_vec3 *b,
                           int count)
{
    float worst = 0.0f;
    for (int i = 0; i < count; i++) {
        mari_vec3 apart = mari_vec3_sub(a[i], b[i]);
        worst = mari_max(worst, mari_vec3_dot(apart, apart));
    }
    report->position_error = mari_max(report->position_error, sqrtf(worst));
}

/* A joint that no take turns gets no keys, so it keeps its exact rest rotation. */
static void find_turned_joints(bool *turned, const mari_take *take)
{
    const float rounding = 1e-6f;
    const mari_skeleton *skeleton = take->avatar->skeleton;
    for (int frame = 0; frame < take->frame_count; frame++) {
        for (int joint = 0; joint < skeleton->joint_count; joint++) {
            mari_quat turn = mari_quat_mul(mari_quat_inverse(skeleton->rest[joint].rotation),
                                           mari_take_locals(take, frame)[joint].rotation);
            turned[joint] |= mari_vec3_length(mari_quat_vector(turn)) > rounding;
        }
    }
}

static bool measure_take(const mari_shrinker *shrinker, const side sides[2], const bool *turned,
                         int index)
{
    mari_quat (*stored)(mari_quat) = shrinker->plan->stored_rotation;
    const mari_take *original = shrinker->original_takes[index];
    mari_take played = shrinker->takes[index];
    int joint_count = played.avatar->skeleton->joint_count;
    mari_arena arena = mari_arena_begin(&shrinker->arena->allocator, SIZE_MAX);
    played.locals = MARI_COPY(&arena, mari_transform, played.locals,
                              (size_t)played.frame_count * (size_t)joint_count);
    for (int frame = 0; played.locals && frame < played.frame_count; frame++) {
        mari_transform root = mari_take_root(original, frame);
        mari_transform *locals = mari_take_locals(&played, frame);
        place_points(&sides[0], original, frame, root);
        for (int joint = 0; stored && joint < joint_count; joint++)
            if (turned[joint]) locals[joint].rotation = stored(locals[joint].rotation);
        if (stored) root.rotation = stored(root.rotation);
        place_points(&sides[1], &played, frame, root);
        note_distances(shrinker->report, sides[0].points, sides[1].points,
                       point_count(played.avatar));
    }
    bool done = mari_arena_check(&arena, shrinker->error);
    mari_arena_release(&arena);
    return done;
}

static bool measure_at_rest(const mari_shrinker *shrinker)
{
    const mari_avatar *original = shrinker->original, *avatar = shrinker->avatar;
    mari_shrink_report *report = shrinker->report;
    for (int m = 0; m < avatar->mesh_count; m++) {
        for (int i = 0; i < avatar->meshes[m].vertex_count; i++) {
            float angle =
                mari_small_angle(original->meshes[m].normals[i], avatar->meshes[m].normals[i]);
            report->normal_error = mari_max(report->normal_error, angle);
        }
    }
    if (shrinker->take_count > 0) return true;
    const mari_vec3 *before = mari_avatar_rest_positions(shrinker->arena, original);
    const mari_vec3 *after = mari_avatar_rest_positions(shrinker->arena, avatar);
    if (before && after) note_distances(report, before, after, avatar->vertex_count);
    return mari_arena_check(shrinker->arena, shrinker->error);
}

bool mari_shrink_measure(mari_shrinker *shrinker)
{
    side sides[2] = {0};
    bool *turned = MARI_NEW(shrinker->arena, bool, shrinker->avatar->skeleton->joint_count);
    bool done = measure_at_rest(shrinker) && begin_side(&sides[0], shrinker->original, shrinker) &&
                begin_side(&sides[1], shrinker->avatar, shrinker);
    for (int i = 0; done && i < shrinker->take_count; i++)
        find_turned_joints(turned, shrinker->original_takes[i]);
    for (int i = 0; done && i < shrinker->take_count; i++) {
        done = mari_progress(&shrinker->plan->observer, "compressing",
                             (float)i / (float)shrinker->take_count, shrinker->error) &&
               measure_take(shrinker, sides, turned, i);
    }
    mari_deformer_destroy(sides[0].deformer);
    mari_deformer_destroy(sides[1].deformer);
    return done;
}
