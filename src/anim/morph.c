#include "anim/skeleton.h"
#include "math/geometry.h"
#include <assert.h>
#include <marionette/morph.h>

static void add_deltas(mari_vec3 *values, const mari_morph *morph, const mari_vec3 *deltas,
                       float weight)
{
    if (!values || !deltas) return;
    for (int i = 0; i < morph->delta_count; i++) {
        mari_vec3 *value = &values[morph->vertices[i]];
        *value = mari_vec3_add_scaled(*value, deltas[i], weight);
    }
}

static void add_tangent_deltas(mari_vec4 *tangents, const mari_morph *morph, float weight)
{
    if (!tangents || !morph->tangent_deltas) return;
    for (int i = 0; i < morph->delta_count; i++) {
        mari_vec4 *tangent = &tangents[morph->vertices[i]];
        tangent->x += morph->tangent_deltas[i].x * weight;
        tangent->y += morph->tangent_deltas[i].y * weight;
        tangent->z += morph->tangent_deltas[i].z * weight;
    }
}

void mari_morphs_add(mari_vertices vertices, const mari_morph *morphs, const float *weights,
                     int morph_count)
{
    for (int i = 0; i < morph_count; i++) {
        if (weights[i] == 0.0f) continue;
        add_deltas(vertices.positions, &morphs[i], morphs[i].position_deltas, weights[i]);
        add_deltas(vertices.normals, &morphs[i], morphs[i].normal_deltas, weights[i]);
        add_tangent_deltas(vertices.tangents, &morphs[i], weights[i]);
    }
}

static float driving_angle(const mari_corrective *corrective, mari_quat from_rest)
{
    if (corrective->kind == MARI_CORRECTIVE_CONE) {
        return mari_vec3_angle(mari_quat_rotate(from_rest, corrective->axis), corrective->toward);
    }
    return mari_quat_twist_angle(from_rest, corrective->axis);
}

void mari_correctives_add(float *morph_weights, const mari_corrective *correctives,
                          int corrective_count, const mari_skeleton *skeleton,
                          const mari_transform *local)
{
    for (int i = 0; i < corrective_count; i++) {
        const mari_corrective *corrective = &correctives[i];
        int joint = corrective->joint;
        assert(joint >= 0 && joint < skeleton->joint_count && corrective->morph >= 0);
        mari_quat from_rest =
            mari_quat_mul(mari_quat_inverse(skeleton->rest[joint].rotation), local[joint].rotation);
        float past = driving_angle(corrective, from_rest) - corrective->off_angle;
        float span = corrective->full_angle - corrective->off_angle;
        float ramp = span != 0.0f ? past / span : (past > 0.0f ? 1.0f : 0.0f);
        morph_weights[corrective->morph] += mari_clamp(ramp, 0.0f, 1.0f);
    }
}
