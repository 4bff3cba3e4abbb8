/* Skinning with one vertex a lane. skin_scalar.c is its specification.
 *
 * The functions are inlined into loops in which `how` is partly constant, so that matrices stay in
 * registers and the common settings pay for no other. */
#include "anim/skin.h"
#include "math/lanes_vector.h"

typedef struct matrices {
    mari_lanes m[3][4];
} matrices;

/* A register's worth of a block. */
typedef struct slice {
    const mari_skin_job *job;
    mari_skin_options how;
    int block, lane;
    int bind_count;
    const uint16_t *binds;
    const mari_skin_row *weights;
} slice;

/* How a slice turns its normals and tangents. */
typedef struct turn {
    matrices matrix;
    mari_lanes3 axis; /* with `w`, a rotation that is not of unit length */
    mari_lanes w, inverse_length_sq;
} turn;

/* This and what builds on it fuse where the options allow, unlike math/lanes_vector.h. */
MARI_LANES_INLINE mari_lanes mul_add(const slice *s, mari_lanes a, mari_lanes b, mari_lanes c)
{
    return s->how.reproducible ? a * b + c : mari_lanes_mul_add_fast(a, b, c);
}

MARI_LANES_INLINE mari_lanes dot(const slice *s, mari_lanes3 a, mari_lanes3 b)
{
    return mul_add(s, a.z, b.z, mul_add(s, a.y, b.y, a.x * b.x));
}

MARI_LANES_INLINE mari_lanes3 cross(const slice *s, mari_lanes3 a, mari_lanes3 b)
{
    return (mari_lanes3){mul_add(s, a.y, b.z, -(a.z * b.y)), mul_add(s, a.z, b.x, -(a.x * b.z)),
                         mul_add(s, a.x, b.y, -(a.y * b.x))};
}

MARI_LANES_INLINE mari_lanes3 add_scaled(const slice *s, mari_lanes3 a, mari_lanes3 b,
                                         mari_lanes factor)
{
    return (mari_lanes3){mul_add(s, b.x, factor, a.x), mul_add(s, b.y, factor, a.y),
                         mul_add(s, b.z, factor, a.z)};
}

MARI_LANES_INLINE mari_lanes affine(const slice *s, const mari_lanes row[4], mari_lanes3 p)
{
    return mul_add(s, row[2], p.z, mul_add(s, row[1], p.y, mul_add(s, row[0], p.x, row[3])));
}

MARI_LANES_INLINE mari_lanes3 transform_vector(const slice *s, const matrices *a, mari_lanes3 v)
{
    return (mari_lanes3){dot(s, (mari_lanes3){a->m[0][0], a->m[0][1], a->m[0][2]}, v),
                         dot(s, (mari_lanes3){a->m[1][0], a->m[1][1], a->m[1][2]}, v),
                         dot(s, (mari_lanes3){a->m[2][0], a->m[2][1], a->m[2][2]}, v)};
}

MARI_LANES_INLINE mari_lanes load(const slice *s, const mari_skin_row *row)
{
    return mari_lanes_load(row->lanes + s->lane);
}

MARI_LANES_INLINE mari_lanes3 source(const slice *s, mari_skin_attribute attribute)
{
    const mari_skin_vectors *rows = mari_skin_source(s->job, attribute, s->block);
    return (mari_lanes3){load(s, &rows->x), load(s, &rows->y), load(s, &rows->z)};
}

MARI_LANES_INLINE void blend(matrices *sum, const slice *s, const mari_mat34 *first, size_t stride)
{
    const mari_mat34 *matrix = mari_skin_matrix(first, stride, s->binds[0]);
    if (s->bind_count == 1) {
#pragma GCC unroll 12
        for (int k = 0; k < 12; k++)
            sum->m[k / 4][k % 4] = mari_lanes_splat(matrix->m[k / 4][k % 4]);
        return;
    }
    mari_lanes weight = load(s, &s->weights[0]);
#pragma GCC unroll 12
    for (int k = 0; k < 12; k++) sum->m[k / 4][k % 4] = weight * matrix->m[k / 4][k % 4];
    for (int i = 1; i < s->bind_count; i++) {
        matrix = mari_skin_matrix(first, stride, s->binds[i]);
        weight = load(s, &s->weights[i]);
#pragma GCC unroll 12
        for (int k = 0; k < 12; k++) {
            mari_lanes *item = &sum->m[k / 4][k % 4];
            *item = mul_add(s, weight, mari_lanes_splat(matrix->m[k / 4][k % 4]), *item);
        }
    }
}

MARI_LANES_INLINE mari_lanes3 linear_point(turn *by, const slice *s)
{
    blend(&by->matrix, s, s->job->palette, sizeof *s->job->palette);
    mari_lanes3 p = source(s, MARI_SKIN_POSITION);
    return (mari_lanes3){affine(s, by->matrix.m[0], p), affine(s, by->matrix.m[1], p),
                         affine(s, by->matrix.m[2], p)};
}

MARI_LANES_INLINE void splat_four(mari_lanes lanes[4], const float values[4])
{
#pragma GCC unroll 12
    for (int k = 0; k < 4; k++) lanes[k] = mari_lanes_splat(values[k]);
}

MARI_LANES_INLINE mari_lanes dot_four(const slice *s, const mari_lanes a[4], const mari_lanes b[4])
{
    mari_lanes sum = dot(s, (mari_lanes3){a[0], a[1], a[2]}, (mari_lanes3){b[0], b[1], b[2]});
    return mul_add(s, a[3], b[3], sum);
}

MARI_LANES_INLINE mari_lanes3 dual_point(turn *by, const slice *s)
{
    mari_lanes3 p = source(s, MARI_SKIN_POSITION);
    mari_lanes q[4] = {0}, m[4] = {0};
    for (int i = 0; i < s->bind_count; i++) {
        const mari_skin_terms *terms = &s->job->terms[s->binds[i]];
        mari_lanes rotation[4], row[4], weight = load(s, &s->weights[i]);
        splat_four(rotation, terms->rotation);
        weight = mari_lanes_select(dot_four(s, q, rotation) < 0.0f, -weight, weight);
#pragma GCC unroll 12
        for (int k = 0; k < 4; k++) {
            splat_four(row, terms->moment[k]);
            q[k] = mul_add(s, weight, rotation[k], q[k]);
            m[k] = mul_add(s, weight, affine(s, row, p), m[k]);
        }
    }
    by->axis = (mari_lanes3){q[0], q[1], q[2]};
    by->w = q[3];
    by->inverse_length_sq = 1.0f / dot_four(s, q, q);
    mari_lanes3 moment = {m[0], m[1], m[2]};
    mari_lanes3 sum = add_scaled(s, cross(s, by->axis, moment), moment, by->w);
    return mari_lanes3_scale(add_scaled(s, sum, by->axis, -m[3]), by->inverse_length_sq);
}

MARI_LANES_INLINE mari_lanes3 direction(const slice *s, const turn *by,
                                        mari_skin_attribute attribute)
{
    mari_lanes3 d;
    if (s->how.uneven_scale) {
        matrices matrix;
        blend(&matrix, s, mari_skin_direction_matrices(s->job, attribute), sizeof *s->job->terms);
        d = transform_vector(s, &matrix, source(s, attribute));
    } else {
        d = source(s, attribute);
        if (s->how.method == MARI_SKINNING_LINEAR) d = transform_vector(s, &by->matrix, d);
    }
    if (s->how.method == MARI_SKINNING_DUAL_QUATERNION) {
        mari_lanes3 arm = add_scaled(s, cross(s, by->axis, d), d, by->w);
        d = add_scaled(s, d, cross(s, by->axis, arm), 2.0f * by->inverse_length_sq);
    }
    if (!s->how.unit_directions) return d;
    d.y += MARI_SKIN_NUDGE;
    return mari_lanes3_scale(d, 1.0f / mari_lanes_sqrt(dot(s, d, d)));
}

MARI_LANES_INLINE void skin_slice(mari_vertices out, int at, const slice *s)
{
    turn by;
    mari_lanes3 v =
        s->how.method == MARI_SKINNING_LINEAR ? linear_point(&by, s) : dual_point(&by, s);
    mari_lanes_store_triples(&out.positions[at].x, v.x, v.y, v.z);
    if (out.normals) {
        v = direction(s, &by, MARI_SKIN_NORMAL);
        mari_lanes_store_triples(&out.normals[at].x, v.x, v.y, v.z);
    }
    if (out.tangents) {
        v = direction(s, &by, MARI_SKIN_TANGENT);
        mari_lanes_store_quads(&out.tangents[at].x, v.x, v.y, v.z,
                               load(s, &s->job->skin->bitangent_signs[s->block]));
    }
}

MARI_LANES_INLINE void skin_blocks(mari_vertices out, const mari_skin_job *job, int first, int end,
                                   mari_skin_options how)
{
    /* Copies, which the stores to `out` cannot be taken to change. */
    mari_skin skin = *job->skin;
    mari_skin_job copy = *job;
    copy.skin = &skin;
    for (int index = first; index < end; index++) {
        const mari_skin_block *block = &skin.blocks[index];
        slice s = {.job = &copy,
                   .how = how,
                   .block = index,
                   .bind_count = block->bind_count,
                   .binds = skin.block_binds + block->first_bind,
                   .weights = skin.weights + block->first_weight};
        for (; s.lane < MARI_SKIN_BLOCK; s.lane += MARI_LANE_COUNT) {
            skin_slice(out, (index - first) * MARI_SKIN_BLOCK + s.lane, &s);
        }
    }
}

void MARI_KERNEL(mari_skin_blocks)(mari_vertices out, const mari_skin_job *job, int first, int end)
{
    const mari_skinning linear = MARI_SKINNING_LINEAR, dual = MARI_SKINNING_DUAL_QUATERNION;
    bool unit = job->options.unit_directions, uneven = job->options.uneven_scale;
    if (job->options.method == dual && job->options.reproducible) {
        skin_blocks(out, job, first, end, (mari_skin_options){dual, unit, uneven, true});
    } else if (job->options.method == dual) {
        skin_blocks(out, job, first, end, (mari_skin_options){dual, unit, uneven, false});
    } else if (job->options.reproducible || uneven) {
        skin_blocks(out, job, first, end, (mari_skin_options){linear, unit, uneven, true});
    } else {
        skin_blocks(out, job, first, end, (mari_skin_options){linear, unit, false, false});
    }
}
