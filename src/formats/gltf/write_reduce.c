/* Dropping the keys that interpolation can stand in for.
 *
 * Joints are reduced parents first, against the error that their parents really have. A joint's
 * error is the most that any point within its subtree's reach is displaced in model space. That
 * bounds the error of a child which keeps all its keys, so the tolerance can always be met. */
#include "formats/gltf/write_animation.h"
#include "math/geometry.h"

/* Bounds the work on a long clip, at the price of a key every few seconds. */
enum { longest_gap = 256 };

typedef float key_error(const void *context, int from, int to, int frame);

/* Splits each span at its worst frame until all are within `tolerance`. */
static void choose_keys(bool *keys, int frame_count, float tolerance, key_error *error_at,
                        const void *context)
{
    int last = frame_count - 1, key_count = 0;
    for (int frame = 0; frame <= last; frame++) keys[frame] = frame % longest_gap == 0;
    keys[last] = true;
    for (int from = 0; from < last;) {
        int to = from + 1, worst_frame = MARI_NONE;
        while (!keys[to]) to++;
        float worst = tolerance;
        for (int frame = from + 1; frame < to; frame++) {
            float error = error_at(context, from, to, frame);
            if (error <= worst) continue;
            worst = error;
            worst_frame = frame;
        }
        if (worst_frame != MARI_NONE) {
            keys[worst_frame] = true;
        } else {
            from = to;
            key_count++;
        }
    }
    /* A channel with keys of its own must store their times too, which would cost more. */
    for (int frame = 0; key_count > last - last / 5 && frame <= last; frame++) keys[frame] = true;
}

static float share_of_span(int from, int to, int frame)
{
    return (float)(frame - from) / (float)(to - from);
}

typedef struct joint_frames {
    const mari_transform *locals;
    const mari_mat34 *exact;   /* in model space */
    const mari_mat34 *parents; /* as they will be played; NULL for a root */
    float reach;
} joint_frames;

static mari_mat34 played(const joint_frames *joint, int from, int to, int frame)
{
    mari_transform local = joint->locals[frame];
    if (frame != from) {
        float t = share_of_span(from, to, frame);
        const mari_transform *a = &joint->locals[from], *b = &joint->locals[to];
        local.translation = mari_vec3_lerp(a->translation, b->translation, t);
        local.rotation = mari_quat_slerp(a->rotation, b->rotation, t);
    }
    mari_mat34 matrix = mari_mat34_from_transform(local);
    return joint->parents ? mari_mat34_mul(joint->parents[frame], matrix) : matrix;
}

static float joint_error(const void *context, int from, int to, int frame)
{
    const joint_frames *joint = context;
    mari_mat34 got = played(joint, from, to, frame), wanted = joint->exact[frame];
    float sum_sq = 0.0f;
    for (int axis = 0; axis < 3; axis++) {
        mari_vec3 gap =
            mari_vec3_sub(mari_mat34_column(got, axis), mari_mat34_column(wanted, axis));
        sum_sq += mari_vec3_dot(gap, gap);
    }
    /* The difference of two rotations has two equal singular values and a zero. */
    return sqrtf(0.5f * sum_sq) * joint->reach +
           mari_vec3_distance(mari_mat34_translation(got), mari_mat34_translation(wanted));
}

static float largest_scale(mari_vec3 scale)
{
    return mari_max(fabsf(scale.x), mari_max(fabsf(scale.y), fabsf(scale.z)));
}

typedef struct joint_budget {
    float reach; /* of the whole subtree */
    bool moves;
    int above, below; /* moving joints down to this one, and on the longest way on from it */
} joint_budget;

static void plan_budgets(joint_budget *budgets, const mari_glb_poses *poses)
{
    for (int joint = poses->joint_count - 1; joint >= 0; joint--) {
        joint_budget *own = &budgets[joint];
        const mari_transform *locals = poses->locals + (size_t)joint * (size_t)poses->frame_count;
        own->reach = mari_max(own->reach, poses->reach[joint]);
        float from_parent = 0.0f;
        for (int frame = 0; frame < poses->frame_count; frame++) {
            const mari_transform *local = &locals[frame];
            from_parent = mari_max(from_parent, mari_vec3_length(local->translation) +
                                                    largest_scale(local->scale) * own->reach);
            own->moves |= !mari_glb_same_part(local, locals, MARI_TRACK_TRANSLATION) ||
                          !mari_glb_same_part(local, locals, MARI_TRACK_ROTATION);
        }
        if (poses->parents[joint] == MARI_NONE) continue;
        joint_budget *parent = &budgets[poses->parents[joint]];
        parent->reach = mari_max(parent->reach, from_parent);
        parent->below = mari_max_int(parent->below, own->below + own->moves);
    }
    for (int joint = 0; joint < poses->joint_count; joint++) {
        int parent = poses->parents[joint];
        budgets[joint].above =
            budgets[joint].moves + (parent == MARI_NONE ? 0 : budgets[parent].above);
    }
}

bool *mari_glb_reduce_poses(mari_arena *arena, const mari_glb_poses *poses, float tolerance)
{
    size_t frames = (size_t)poses->frame_count, total = frames * (size_t)poses->joint_count;
    bool *keys = MARI_NEW(arena, bool, total);
    mari_mat34 *exact = MARI_NEW(arena, mari_mat34, total);
    mari_mat34 *reduced = MARI_NEW(arena, mari_mat34, total);
    joint_budget *budgets = MARI_NEW(arena, joint_budget, poses->joint_count);
    if (!keys || !exact || !reduced || !budgets) return NULL;
    plan_budgets(budgets, poses);

    for (int j = 0; j < poses->joint_count; j++) {
        size_t own = (size_t)j * frames, parent = (size_t)poses->parents[j] * frames;
        bool is_root = poses->parents[j] == MARI_NONE;
        joint_frames joint = {poses->locals + own, exact + own, is_root ? NULL : reduced + parent,
                              budgets[j].reach};
        for (size_t frame = 0; frame < frames; frame++) {
            mari_mat34 local = mari_mat34_from_transform(joint.locals[frame]);
            exact[own + frame] = is_root ? local : mari_mat34_mul(exact[parent + frame], local);
        }
        keys[own] = keys[own + frames - 1] = true;
        if (budgets[j].moves) {
            float share = (float)budgets[j].above / (float)(budgets[j].above + budgets[j].below);
            choose_keys(keys + own, poses->frame_count, tolerance * share, joint_error, &joint);
        }
        for (int frame = 0, from = 0, to = 0; frame < poses->frame_count; frame++) {
            if (keys[own + (size_t)frame]) from = frame;
            while (to < frame || !keys[own + (size_t)to]) to++;
            reduced[own + (size_t)frame] = played(&joint, from, to, frame);
        }
    }
    return keys;
}

typedef struct morph_frames {
    const mari_take *take;
    const mari_mesh *mesh;
    const float *longest_deltas;
} morph_frames;

static float morph_error(const void *context, int from, int to, int frame)
{
    const morph_frames *morphs = context;
    float t = share_of_span(from, to, frame), error = 0.0f;
    for (int i = 0; i < morphs->mesh->morph_count; i++) {
        int morph = morphs->mesh->first_morph + i;
        float got = mari_lerp(mari_take_morphs(morphs->take, from)[morph],
                              mari_take_morphs(morphs->take, to)[morph], t);
        error +=
            fabsf(got - mari_take_morphs(morphs->take, frame)[morph]) * morphs->longest_deltas[i];
    }
    return error;
}

bool *mari_glb_reduce_morphs(mari_arena *arena, const mari_take *take, const mari_mesh *mesh,
                             float tolerance)
{
    bool *keys = MARI_NEW(arena, bool, take->frame_count);
    float *longest = MARI_NEW(arena, float, mesh->morph_count);
    if (!keys || !longest) return NULL;
    for (int i = 0; i < mesh->morph_count; i++) {
        const mari_morph_target *morph = &mesh->morphs[i];
        for (int d = 0; d < morph->delta_count; d++)
            longest[i] = mari_max(longest[i], mari_vec3_length(morph->position_deltas[d]));
    }
    choose_keys(keys, take->frame_count, tolerance, morph_error,
                &(morph_frames){take, mesh, longest});
    return keys;
}

float *mari_glb_skin_reach(mari_arena *arena, const mari_avatar *avatar)
{
    /* A joint with little or no skin may still hold a prop, or play on another avatar. */
    const float least_metres = 0.03f;
    const mari_skeleton *skeleton = avatar->skeleton;
    float *reach = MARI_NEW(arena, float, skeleton->joint_count);
    if (!reach) return NULL;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        float scale = mari_vec3_length(mari_mat34_column(skeleton->rest_model[joint], 0));
        reach[joint] = least_metres / mari_max(scale, 1e-6f);
    }
    for (int m = 0; m < avatar->mesh_count; m++) {
        const mari_mesh *mesh = &avatar->meshes[m];
        for (int i = 0; i < mesh->vertex_count * mesh->influence_count; i++) {
            if (mesh->weights[i] <= 0.0f) continue;
            const mari_bind *bind = &avatar->binds[mesh->binds[i]];
            mari_vec3 in_joint =
                mari_mat34_point(bind->joint_from_mesh, mesh->positions[i / mesh->influence_count]);
            reach[bind->joint] = mari_max(reach[bind->joint], mari_vec3_length(in_joint));
        }
    }
    return reach;
}
