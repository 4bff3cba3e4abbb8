/* Skinning one vertex at a time: the specification of skin_kernel.c, which rounds alike when the
 * options ask for reproducible results. */
#include "anim/skin.h"
#include "math/geometry.h"

typedef struct vertex {
    const mari_skin_job *job;
    int block, lane;
    int bind_count;
    const uint16_t *binds;
    const mari_skin_row *weights;
} vertex;

static mari_vec3 source(const vertex *v, mari_skin_attribute attribute)
{
    const mari_skin_vectors *rows = mari_skin_source(v->job, attribute, v->block);
    return (mari_vec3){rows->x.lanes[v->lane], rows->y.lanes[v->lane], rows->z.lanes[v->lane]};
}

static mari_mat34 blend(const vertex *v, const mari_mat34 *first, size_t stride)
{
    mari_mat34 sum = {0};
    for (int i = 0; i < v->bind_count; i++) {
        const mari_mat34 *matrix = mari_skin_matrix(first, stride, v->binds[i]);
        float weight = v->weights[i].lanes[v->lane];
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 4; column++) {
                float term = weight * matrix->m[row][column];
                sum.m[row][column] = i == 0 ? term : term + sum.m[row][column];
            }
        }
    }
    return sum;
}

static float affine(const float row[4], mari_vec3 p)
{
    return row[2] * p.z + (row[1] * p.y + (row[0] * p.x + row[3]));
}

/* Returns the skinned point, and the blended rotation with 1 / its squared length. */
static mari_vec3 dual_point(mari_quat *rotation, float *inverse_length_sq, const vertex *v)
{
    mari_vec3 p = source(v, MARI_SKIN_POSITION);
    float q[4] = {0}, m[4] = {0};
    for (int i = 0; i < v->bind_count; i++) {
        const mari_skin_terms *terms = &v->job->terms[v->binds[i]];
        const float *r = terms->rotation;
        float weight = v->weights[i].lanes[v->lane];
        if (q[0] * r[0] + q[1] * r[1] + q[2] * r[2] + q[3] * r[3] < 0.0f) weight = -weight;
        for (int k = 0; k < 4; k++) {
            q[k] += weight * r[k];
            m[k] += weight * affine(terms->moment[k], p);
        }
    }
    *rotation = (mari_quat){q[0], q[1], q[2], q[3]};
    *inverse_length_sq = 1.0f / mari_quat_dot(*rotation, *rotation);
    mari_vec3 axis = {q[0], q[1], q[2]}, moment = {m[0], m[1], m[2]};
    mari_vec3 sum = mari_vec3_add_scaled(mari_vec3_cross(axis, moment), moment, q[3]);
    return mari_vec3_scale(mari_vec3_add_scaled(sum, axis, -m[3]), *inverse_length_sq);
}

/* How a vertex turns its normal and its tangent. */
typedef struct turn {
    mari_mat34 matrix;
    mari_quat rotation;
    float inverse_length_sq;
} turn;

static mari_vec3 direction(const vertex *v, const turn *by, mari_skin_attribute attribute)
{
    const mari_skin_job *job = v->job;
    mari_vec3 d = source(v, attribute);
    if (job->options.uneven_scale) {
        const mari_mat34 *first = mari_skin_direction_matrices(job, attribute);
        d = mari_mat34_vector(blend(v, first, sizeof *job->terms), d);
    } else if (job->options.method == MARI_SKINNING_LINEAR) {
        d = mari_mat34_vector(by->matrix, d);
    }
    if (job->options.method == MARI_SKINNING_DUAL_QUATERNION) {
        mari_vec3 axis = mari_quat_vector(by->rotation);
        mari_vec3 arm = mari_vec3_add_scaled(mari_vec3_cross(axis, d), d, by->rotation.w);
        d = mari_vec3_add_scaled(d, mari_vec3_cross(axis, arm), 2.0f * by->inverse_length_sq);
    }
    if (!job->options.unit_directions) return d;
    d.y += MARI_SKIN_NUDGE;
    return mari_vec3_scale(d, 1.0f / mari_vec3_length(d));
}

static void skin_vertex(mari_vertices out, int at, const vertex *v)
{
    turn by = {0};
    if (v->job->options.method == MARI_SKINNING_DUAL_QUATERNION) {
        out.positions[at] = dual_point(&by.rotation, &by.inverse_length_sq, v);
    } else {
        mari_vec3 p = source(v, MARI_SKIN_POSITION);
        by.matrix = blend(v, v->job->palette, sizeof *v->job->palette);
        out.positions[at] = (mari_vec3){affine(by.matrix.m[0], p), affine(by.matrix.m[1], p),
                                        affine(by.matrix.m[2], p)};
    }
    if (out.normals) out.normals[at] = direction(v, &by, MARI_SKIN_NORMAL);
    if (out.tangents) {
        mari_vec3 t = direction(v, &by, MARI_SKIN_TANGENT);
        out.tangents[at] =
            (mari_vec4){t.x, t.y, t.z, v->job->skin->bitangent_signs[v->block].lanes[v->lane]};
    }
}

void mari_skin_blocks_scalar(mari_vertices out, const mari_skin_job *job, int first, int end)
{
    const mari_skin *skin = job->skin;
    for (int index = first; index < end; index++) {
        const mari_skin_block *block = &skin->blocks[index];
        vertex v = {.job = job,
                    .block = index,
                    .bind_count = block->bind_count,
                    .binds = skin->block_binds + block->first_bind,
                    .weights = skin->weights + block->first_weight};
        for (; v.lane < MARI_SKIN_BLOCK; v.lane++) {
            skin_vertex(out, (index - first) * MARI_SKIN_BLOCK + v.lane, &v);
        }
    }
}
