/* For pose_kernel.c: a block of joints in lanes, and the ways into and out of one. */
#ifndef MARI_ANIM_POSE_BLOCKS_H
#define MARI_ANIM_POSE_BLOCKS_H

#include "anim/pose/poser.h"
#include "math/lanes_vector.h"

/* For a function that must vanish into its caller, taking its constant arguments with it. */
#define INLINED MARI_LANES_INLINE

/* For a hot loop, which must not share its registers with its caller. */
#define APART static __attribute__((noinline))

#if defined(MARI_SANITIZED)
#define UNROLLED
#elif defined(__clang__)
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif

enum { lanes = MARI_LANE_COUNT, blocks_per_band = MARI_BAND / lanes };

typedef mari_lanes4 quats;
typedef mari_lanes3 vectors;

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
    return quats_scale(q, length * mari_lanes_inverse_sqrt_fast(quats_length_sq(q)));
}

/* Adds `q` or its negation, whichever is nearer to the sum. */
INLINED quats quats_add_near(quats sum, quats q, mari_lanes weight)
{
    mari_lanes factor = times_sign(weight, quats_dot(sum, q));
    return (quats){mul_add(q.x, factor, sum.x), mul_add(q.y, factor, sum.y),
                   mul_add(q.z, factor, sum.z), mul_add(q.w, factor, sum.w)};
}

INLINED vectors vectors_mul_add(vectors a, vectors b, mari_lanes factor)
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

INLINED sampler sampler_at(const mari_clip *clip, mari_clip_place place)
{
    return (sampler){clip->rows, clip->windows, place.before, place.after,
                     mari_lanes_splat(place.fraction)};
}

INLINED void skip_rows(sampler *at, size_t count)
{
    at->rows += count;
    at->windows += count;
}

/* The lanes of one block, in the first row of their band. */
typedef struct row_part {
    const mari_clip_row *row;
    size_t lane;
    const mari_clip_window *window;
    size_t half;
} row_part;

INLINED row_part find_row(const sampler *from, size_t row, size_t index)
{
    return (row_part){&from->rows[row], index % blocks_per_band * lanes, &from->windows[row],
                      lanes == 8 ? index % 2 : 0};
}

INLINED mari_int_lanes load_ints(const int32_t *values)
{
    mari_int_lanes loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

INLINED mari_lanes decode(const sampler *from, row_part at, size_t channel)
{
    const mari_clip_row *row = at.row + channel;
    const int32_t *words = row->scale_and_word + at.lane;
    ptrdiff_t start = at.window[channel].start[at.half];
    mari_int_lanes mask = mari_lanes_hold(load_ints(row->mask + at.lane));
    mari_int_lanes first = mari_lanes_pick_words(from->before + start, words) & mask;
    mari_int_lanes second = mari_lanes_pick_words(from->after + start, words) & mask;
    mari_lanes before = __builtin_convertvector(first, mari_lanes);
    mari_lanes after = __builtin_convertvector(second, mari_lanes);
    mari_lanes scale = (mari_lanes)(load_ints(words) & ~MARI_WORD_BITS);
    return mul_add(mul_add(after - before, from->fraction, before), scale,
                   mari_lanes_load(row->offset + at.lane));
}

INLINED quats decode_quats(const sampler *from, row_part at)
{
    return (quats){decode(from, at, 0), decode(from, at, 1), decode(from, at, 2),
                   decode(from, at, 3)};
}

INLINED vectors decode_vectors(const sampler *from, row_part at)
{
    return (vectors){decode(from, at, 0), decode(from, at, 1), decode(from, at, 2)};
}

/* Whether a band's bits, one a track, have any set for block `index`. */
INLINED bool has_block(uint32_t bits, size_t index)
{
    return bits & ((1u << lanes) - 1) << index % blocks_per_band * lanes;
}

/* GCC would copy a whole struct in narrow pieces, or with a string instruction. */
INLINED quats load_quats(const quats *from)
{
    return (quats){from->x, from->y, from->z, from->w};
}

INLINED vectors load_vectors(const vectors *from)
{
    return (vectors){from->x, from->y, from->z};
}

INLINED void store_quats(quats *to, quats q)
{
    to->x = q.x;
    to->y = q.y;
    to->z = q.z;
    to->w = q.w;
}

INLINED void store_vectors(vectors *to, vectors v)
{
    to->x = v.x;
    to->y = v.y;
    to->z = v.z;
}

INLINED void clear_vectors(vectors *to)
{
    to->x = to->y = to->z = mari_lanes_splat(0.0f);
}

/* A transform's ten floats are moved as three quads, the last two overlapping. */
enum { transform_floats = 10, second_quad = 4, third_quad = 6 };

/* Of the first `count` joints, how many come at `turn` in their quad of lanes. */
INLINED int count_at_turn(int count, int turn)
{
    return (count + 3 - turn) >> 2;
}

INLINED void load_quads(mari_lanes out[4], const float *first, int count)
{
    mari_lanes quads[4];
    UNROLLED
    for (int turn = 0; turn < 4; turn++) {
        quads[turn] = mari_lanes_load_spaced(first + turn * transform_floats, 4 * transform_floats,
                                             count_at_turn(count, turn));
    }
    mari_lanes_transpose_quads(out, quads[0], quads[1], quads[2], quads[3]);
}

/* `count` transforms, up to a block of them. */
INLINED block block_from_transforms(const mari_transform *local, int count)
{
    const float *floats = (const float *)local;
    mari_lanes a[4], b[4], c[4];
    load_quads(a, floats, count);
    load_quads(b, floats + second_quad, count);
    load_quads(c, floats + third_quad, count);
    return (block){{a[3], b[0], b[1], b[2]}, {a[0], a[1], a[2]}, {b[3], c[2], c[3]}};
}

INLINED void block_to_transforms(mari_transform *local, int count, quats q, vectors t, vectors s)
{
    q = quats_scale(q, mari_lanes_inverse_sqrt_fast(quats_length_sq(q)));
    mari_lanes a[4], b[4], c[4];
    mari_lanes_transpose_quads(a, t.x, t.y, t.z, q.x);
    mari_lanes_transpose_quads(b, q.y, q.z, q.w, s.x);
    mari_lanes_transpose_quads(c, q.w, s.x, s.y, s.z);
    UNROLLED
    for (int turn = 0; turn < 4; turn++) {
        if (turn >= count) continue;
        float *floats = (float *)(local + turn);
        int quads = count_at_turn(count, turn);
        mari_lanes_store_spaced(floats, 4 * transform_floats, a[turn], quads);
        mari_lanes_store_spaced(floats + second_quad, 4 * transform_floats, b[turn], quads);
        mari_lanes_store_spaced(floats + third_quad, 4 * transform_floats, c[turn], quads);
    }
}

/* Dividing by the squared length saves normalising the rotation. The quotient is slow to come, so
 * it is needed only by the last multiplication of each element. */
INLINED void block_to_matrices(mari_lanes out[MARI_MATRIX_FLOATS], quats q, vectors translation,
                               vectors scale)
{
    mari_lanes xx = mul_add(q.x, q.x, mari_lanes_splat(least_length_sq));
    mari_lanes yy = q.y * q.y, zz = q.z * q.z, xx_yy = xx + yy;
    vectors factor = mari_lanes3_scale(scale, 2.0f / (xx_yy + mul_add(q.w, q.w, zz)));
    mari_lanes xy = q.x * q.y, xz = q.x * q.z, yz = q.y * q.z;
    mari_lanes wx = q.w * q.x, wy = q.w * q.y, wz = q.w * q.z;
    mari_lanes_transpose_quads(out, mul_add(-(yy + zz), factor.x, scale.x), (xy - wz) * factor.y,
                               (xz + wy) * factor.z, translation.x);
    mari_lanes_transpose_quads(out + 4, (xy + wz) * factor.x,
                               mul_add(-(xx + zz), factor.y, scale.y), (yz - wx) * factor.z,
                               translation.y);
    mari_lanes_transpose_quads(out + 8, (xz - wy) * factor.x, (yz + wx) * factor.y,
                               mul_add(-xx_yy, factor.z, scale.z), translation.z);
}

#endif
