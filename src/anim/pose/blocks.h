/* For pose_kernel.c: a block of joints in lanes, and the ways into and out of one. */
#ifndef MARI_ANIM_POSE_BLOCKS_H
#define MARI_ANIM_POSE_BLOCKS_H

#include "anim/pose/poser.h"
#include "math/lanes.h"

/* For a function that must vanish into its caller, taking its constant arguments with it. */
#define INLINED static inline __attribute__((always_inline))

enum { lanes = MARI_LANE_COUNT, blocks_per_band = MARI_BAND / lanes };

typedef struct quats {
    mari_lanes x, y, z, w;
} quats;

typedef struct vectors {
    mari_lanes x, y, z;
} vectors;

typedef struct block {
    quats rotation;
    vectors translation, scale;
} block;

/* Keeps a quaternion of zeros, which only a forged clip holds, from dividing by zero. */
static const float least_length_sq = 1e-30f;

INLINED mari_lanes mul_add(mari_lanes a, mari_lanes b, mari_lanes c)
{
    return mari_lanes_mul_add_fast(a, b, c);
}

/* `value`, negated in the lanes where `sign` is negative. */
INLINED mari_lanes times_sign(mari_lanes value, mari_lanes sign)
{
    return (mari_lanes)((mari_int_lanes)value ^ ((mari_int_lanes)sign & INT32_MIN));
}

INLINED mari_lanes quats_dot(quats a, quats b)
{
    return mul_add(a.x, b.x, a.y * b.y) + mul_add(a.z, b.z, a.w * b.w);
}

INLINED mari_lanes quats_length_sq(quats q)
{
    mari_lanes least = mari_lanes_splat(least_length_sq);
    return mul_add(q.x, q.x, mul_add(q.y, q.y, least)) + mul_add(q.z, q.z, q.w * q.w);
}

INLINED quats quats_scale(quats q, mari_lanes factor)
{
    return (quats){q.x * factor, q.y * factor, q.z * factor, q.w * factor};
}

INLINED quats quats_with_length(quats q, mari_lanes length)
{
    return quats_scale(q, length / mari_lanes_sqrt(quats_length_sq(q)));
}

INLINED quats quats_mul(quats a, quats b)
{
    return (quats){mul_add(a.w, b.x, mul_add(a.x, b.w, mul_add(a.y, b.z, -(a.z * b.y)))),
                   mul_add(a.w, b.y, mul_add(a.y, b.w, mul_add(a.z, b.x, -(a.x * b.z)))),
                   mul_add(a.w, b.z, mul_add(a.z, b.w, mul_add(a.x, b.y, -(a.y * b.x)))),
                   mul_add(a.w, b.w, -mul_add(a.x, b.x, mul_add(a.y, b.y, a.z * b.z)))};
}

INLINED vectors vectors_add(vectors a, vectors b)
{
    return (vectors){a.x + b.x, a.y + b.y, a.z + b.z};
}

INLINED vectors vectors_sub(vectors a, vectors b)
{
    return (vectors){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINED vectors vectors_scale(vectors v, mari_lanes factor)
{
    return (vectors){v.x * factor, v.y * factor, v.z * factor};
}

INLINED vectors vectors_add_scaled(vectors a, vectors b, mari_lanes factor)
{
    return (vectors){mul_add(b.x, factor, a.x), mul_add(b.y, factor, a.y),
                     mul_add(b.z, factor, a.z)};
}

/* A clip at one time. */
typedef struct sampler {
    const mari_clip_row *rows;
    const mari_clip_window *windows;
    const int32_t *before, *after;
    mari_lanes fraction;
} sampler;

INLINED sampler sampler_at(const mari_clip *clip, float time)
{
    mari_clip_place place = mari_clip_at_time(clip, time);
    return (sampler){clip->rows, clip->windows, place.before, place.after,
                     mari_lanes_splat(place.fraction)};
}

/* One channel of the tracks of block `index`, from its band's row. */
INLINED mari_lanes decode(const sampler *from, ptrdiff_t row_index, size_t index)
{
    const mari_clip_row *row = &from->rows[row_index];
    const mari_clip_window *window = &from->windows[row_index];
    size_t lane = index % blocks_per_band * lanes;
    ptrdiff_t start = window->start[lanes == 8 ? index % 2 : 0];
    mari_int_lanes mask;
    memcpy(&mask, row->mask + lane, sizeof mask);
    mari_int_lanes first = mari_lanes_pick_words(from->before + start, window->word + lane) & mask;
    mari_int_lanes second = mari_lanes_pick_words(from->after + start, window->word + lane) & mask;
    mari_lanes before = __builtin_convertvector(first, mari_lanes);
    mari_lanes after = __builtin_convertvector(second, mari_lanes);
    return mul_add(mul_add(after - before, from->fraction, before),
                   mari_lanes_load(row->scale + lane), mari_lanes_load(row->offset + lane));
}

INLINED quats decode_quats(const sampler *from, ptrdiff_t row, size_t index)
{
    return (quats){decode(from, row, index), decode(from, row + 1, index),
                   decode(from, row + 2, index), decode(from, row + 3, index)};
}

INLINED vectors decode_vectors(const sampler *from, ptrdiff_t row, size_t index)
{
    return (vectors){decode(from, row, index), decode(from, row + 1, index),
                     decode(from, row + 2, index)};
}

/* A transform's ten floats are moved as three quads, the last two overlapping. */
enum { transform_floats = 10, second_quad = 4, third_quad = 6 };

INLINED void load_quads(mari_lanes out[4], const float *first)
{
    const ptrdiff_t stride = 4 * transform_floats;
    mari_lanes_transpose_quads(out, mari_lanes_load_spaced(first, stride),
                               mari_lanes_load_spaced(first + transform_floats, stride),
                               mari_lanes_load_spaced(first + 2 * transform_floats, stride),
                               mari_lanes_load_spaced(first + 3 * transform_floats, stride));
}

INLINED void store_quads(float *first, mari_lanes a, mari_lanes b, mari_lanes c, mari_lanes d)
{
    const ptrdiff_t stride = 4 * transform_floats;
    mari_lanes quads[4];
    mari_lanes_transpose_quads(quads, a, b, c, d);
    mari_lanes_store_spaced(first, stride, quads[0]);
    mari_lanes_store_spaced(first + transform_floats, stride, quads[1]);
    mari_lanes_store_spaced(first + 2 * transform_floats, stride, quads[2]);
    mari_lanes_store_spaced(first + 3 * transform_floats, stride, quads[3]);
}

/* Reads the first of `left` transforms, up to a block of them. */
INLINED block block_from_transforms(const mari_transform *local, int left)
{
    mari_transform padded[lanes];
    if (left < lanes) {
        memset(padded, 0, sizeof padded);
        local = memcpy(padded, local, (size_t)left * sizeof *local);
    }
    const float *floats = (const float *)local;
    mari_lanes a[4], b[4], c[4];
    load_quads(a, floats);
    load_quads(b, floats + second_quad);
    load_quads(c, floats + third_quad);
    return (block){{a[3], b[0], b[1], b[2]}, {a[0], a[1], a[2]}, {b[3], c[2], c[3]}};
}

INLINED void block_to_transforms(mari_transform *local, int left, const block *pose)
{
    mari_transform padded[lanes];
    float *floats = (float *)(left < lanes ? padded : local);
    quats q = quats_with_length(pose->rotation, mari_lanes_splat(1.0f));
    vectors t = pose->translation, s = pose->scale;
    store_quads(floats, t.x, t.y, t.z, q.x);
    store_quads(floats + second_quad, q.y, q.z, q.w, s.x);
    store_quads(floats + third_quad, q.w, s.x, s.y, s.z);
    if (left < lanes) memcpy(local, padded, (size_t)left * sizeof *local);
}

/* Dividing by the squared length here saves normalising the rotation. */
INLINED void block_to_matrices(mari_lanes out[MARI_MATRIX_FLOATS], const block *pose, bool scales)
{
    quats q = pose->rotation;
    mari_lanes twice = 2.0f / quats_length_sq(q), one = mari_lanes_splat(1.0f);
    mari_lanes x2 = q.x * twice, y2 = q.y * twice, z2 = q.z * twice;
    mari_lanes wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
    mari_lanes not_xx = mul_add(-q.x, x2, one), not_yy = mul_add(-q.y, y2, one);
    vectors x = {mul_add(-q.z, z2, not_yy), mul_add(q.x, y2, wz), mul_add(q.x, z2, -wy)};
    vectors y = {mul_add(q.x, y2, -wz), mul_add(-q.z, z2, not_xx), mul_add(q.y, z2, wx)};
    vectors z = {mul_add(q.x, z2, wy), mul_add(q.y, z2, -wx), mul_add(-q.y, y2, not_xx)};
    if (scales) {
        x = vectors_scale(x, pose->scale.x);
        y = vectors_scale(y, pose->scale.y);
        z = vectors_scale(z, pose->scale.z);
    }
    mari_lanes_transpose_quads(out, x.x, y.x, z.x, pose->translation.x);
    mari_lanes_transpose_quads(out + 4, x.y, y.y, z.y, pose->translation.y);
    mari_lanes_transpose_quads(out + 8, x.z, y.z, z.z, pose->translation.z);
}

/* A matrix's rows, a quad each, times the local matrix whose rows fill `local`. */
INLINED mari_lanes rows_times(mari_lanes rows, const mari_lanes local[3])
{
    static const int32_t last_of_quad[MARI_BAND] = {0, 0, 0, -1, 0, 0, 0, -1,
                                                    0, 0, 0, -1, 0, 0, 0, -1};
    mari_int_lanes translation;
    memcpy(&translation, last_of_quad, sizeof translation);
    mari_lanes sum = (mari_lanes)((mari_int_lanes)rows & translation);
    sum = mul_add(MARI_QUAD_SHUFFLE(rows, rows, 0, 0, 0, 0), local[0], sum);
    sum = mul_add(MARI_QUAD_SHUFFLE(rows, rows, 1, 1, 1, 1), local[1], sum);
    return mul_add(MARI_QUAD_SHUFFLE(rows, rows, 2, 2, 2, 2), local[2], sum);
}

/* Parents are read back from aligned slots, since a load cannot be served from a partial store. */
static inline void walk_joints(float *model, float *slots, const float *locals,
                               const mari_walk_step *step, const mari_walk_step *end)
{
    for (; step < end; step++) {
        mari_walk_step at = *step;
        const float *rows = locals + at.local;
        mari_lanes local[3] = {mari_lanes_repeat_quad(rows),
                               mari_lanes_repeat_quad(rows + 4 * lanes),
                               mari_lanes_repeat_quad(rows + 8 * lanes)};
#pragma GCC unroll 3
        for (int first = 0; first < MARI_MATRIX_FLOATS; first += lanes) {
            mari_lanes product = rows_times(mari_lanes_load(slots + at.parent + first), local);
            int left = MARI_MATRIX_FLOATS - first;
            mari_lanes_store(slots + at.own + first, product);
            mari_lanes_store_first(model + at.output + first, product, left < lanes ? left : lanes);
        }
    }
}

#endif
