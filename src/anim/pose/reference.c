/* Posing one joint at a time: the specification that the kernels are tested against. */
#include "anim/pose/poser.h"

#include "math/geometry.h"

/* A joint or a scalar. A scalar blends as a translation's X does. */
typedef struct subject {
    const mari_skeleton *skeleton;
    int index;
    bool is_scalar;
} subject;

static mari_transform at_rest(subject of)
{
    mari_transform rest = of.is_scalar ? mari_transform_identity() : of.skeleton->rest[of.index];
    rest.rotation = mari_quat_normalize(rest.rotation);
    return rest;
}

static mari_transform from_clip(subject of, const mari_clip *clip, float time)
{
    mari_transform value = at_rest(of);
    if (!clip) return value;
    mari_clip_place place = mari_clip_at_time(clip, time);
    if (!of.is_scalar) return mari_clip_joint(clip, place, of.index);
    value.translation.x = mari_clip_scalar(clip, place, of.index);
    return value;
}

static mari_transform from_layer(subject of, const mari_layer *layer)
{
    mari_transform value = from_clip(of, layer->clip, layer->time);
    if (layer->clip) return value;
    if (of.is_scalar && layer->scalars) value.translation.x = layer->scalars[of.index];
    return !of.is_scalar && layer->local ? layer->local[of.index] : value;
}

static float layer_weight(subject of, const mari_layer *layer)
{
    const float *mask = of.is_scalar ? layer->scalar_mask : layer->mask;
    return mari_layer_counts(layer) ? layer->weight * (mask ? mask[of.index] : 1.0f) : 0.0f;
}

static mari_quat add_rotation(mari_quat sum, mari_quat q, float weight)
{
    q = mari_quat_nearest(q, sum);
    return (mari_quat){sum.x + q.x * weight, sum.y + q.y * weight, sum.z + q.z * weight,
                       sum.w + q.w * weight};
}

static mari_transform add_weighted(mari_transform sum, mari_transform value, float weight)
{
    return (mari_transform){mari_vec3_add_scaled(sum.translation, value.translation, weight),
                            add_rotation(sum.rotation, value.rotation, weight),
                            mari_vec3_add_scaled(sum.scale, value.scale, weight)};
}

static mari_transform apply_group(subject of, mari_transform below, const mari_layer *first,
                                  const mari_layer *end)
{
    float total = 0.0f;
    for (const mari_layer *layer = first; layer < end; layer++) total += layer_weight(of, layer);
    mari_transform sum = add_weighted((mari_transform){0}, below, mari_max(1.0f - total, 0.0f));
    for (const mari_layer *layer = first; layer < end; layer++) {
        float share = layer_weight(of, layer) / mari_max(total, 1.0f);
        if (share > 0.0f) sum = add_weighted(sum, from_layer(of, layer), share);
    }
    return sum;
}

static mari_transform apply_additive(subject of, mari_transform below, const mari_layer *layer)
{
    float weight = layer_weight(of, layer);
    if (!(weight > 0.0f)) return below;
    mari_transform value = from_layer(of, layer);
    mari_transform base = from_clip(of, mari_layer_reference(layer), layer->reference_time);
    mari_quat turn =
        mari_quat_normalize(mari_quat_mul(mari_quat_inverse(base.rotation), value.rotation));
    turn = mari_quat_nearest(turn, mari_quat_identity());
    turn = (mari_quat){turn.x * weight, turn.y * weight, turn.z * weight,
                       turn.w * weight + (1.0f - weight)};
    mari_vec3 shift = mari_vec3_sub(value.translation, base.translation);
    mari_vec3 growth = mari_vec3_sub(value.scale, base.scale);
    return (mari_transform){mari_vec3_add_scaled(below.translation, shift, weight),
                            mari_quat_mul(below.rotation, turn),
                            mari_vec3_add_scaled(below.scale, growth, weight)};
}

static mari_transform blend(subject of, const mari_pose_job *job)
{
    mari_transform value = at_rest(of);
    for (int at = 0; at < job->layer_count;) {
        const mari_layer *layer = &job->layers[at], *next = layer + 1;
        if (layer->blend == MARI_BLEND_ADDITIVE) {
            value = apply_additive(of, value, layer);
        } else {
            next = mari_group_end(layer, job->layers + job->layer_count);
            value = apply_group(of, value, layer, next);
        }
        value.rotation = mari_quat_normalize(value.rotation);
        at = (int)(next - job->layers);
    }
    return value;
}

static void run_job(const mari_poser *poser, const mari_pose_job *job)
{
    const mari_skeleton *skeleton = poser->skeleton;
    mari_mat34 placement = job->placement ? *job->placement : mari_mat34_identity();
    for (int joint = 0; joint < poser->joint_count && (job->local || job->model); joint++) {
        subject of = {skeleton, joint, false};
        mari_transform local = poser->kept[joint] ? blend(of, job) : at_rest(of);
        if (job->local) job->local[joint] = local;
        if (!job->model || (poser->skip_dropped && !poser->kept[joint])) continue;
        int parent = skeleton->parents[joint];
        job->model[joint] = mari_mat34_mul(parent == MARI_NONE ? placement : job->model[parent],
                                           mari_mat34_from_transform(local));
    }
    for (int index = 0; job->scalars && index < poser->scalar_count; index++) {
        job->scalars[index] = blend((subject){skeleton, index, true}, job).translation.x;
    }
}

void mari_pose_jobs_scalar(const mari_poser *poser, const mari_pose_job *jobs, int count,
                           float *scratch)
{
    (void)scratch;
    for (int job = 0; job < count; job++) run_job(poser, &jobs[job]);
}

void mari_pose_models_scalar(mari_mat34 *model, const mari_poser *poser,
                             const mari_transform *local, int count, float *scratch)
{
    (void)scratch;
    for (ptrdiff_t character = 0; character < count; character++) {
        ptrdiff_t first = character * poser->joint_count;
        mari_skeleton_to_model(model + first, poser->skeleton, local + first);
    }
}
