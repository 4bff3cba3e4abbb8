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

/* Where the parts start when a block is read as an array of vectors. */
enum { translation_channel = 4, scale_channel = 7 };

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

/* One band of a clip at one time. */
typedef struct sampler {
    const mari_clip_band *band;
    const mari_clip_row *rows; /* of that band */
    const int32_t *before, *after;
    mari_lanes fraction;
} sampler;

INLINED sampler sampler_at(const mari_clip *clip, mari_clip_place place, mari_part part,
                           size_t band)
{
    const mari_clip_band *found = clip->bands + clip->map.first_band[part] + band;
    return (sampler){found, clip->rows + found->first_row, place.before, place.after,
                     mari_lanes_splat(place.fraction)};
}

/* `width` is the number of channels in a track of the band that it leaves. */
INLINED void next_band(sampler *at, size_t width)
{
    if ((at->band++)->moved) at->rows += width;
}

INLINED mari_int_lanes load_ints(const int32_t *values)
{
    mari_int_lanes loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

/* Here and below, `index` is a block of the sampler's band. */
INLINED mari_lanes decode(const sampler *from, size_t index, size_t channel)
{
    const mari_clip_row *row = from->rows + channel;
    size_t lane = index % blocks_per_band * lanes;
    const int32_t *words = row->scale_and_word + lane;
    ptrdiff_t start = from->band->starts[channel][lanes == 8 ? index % 2 : 0];
    mari_int_lanes mask = mari_lanes_hold(load_ints(row->mask + lane));
    mari_int_lanes first = mari_lanes_pick_words(from->before + start, words) & mask;
    mari_int_lanes second = mari_lanes_pick_words(from->after + start, words) & mask;
    mari_lanes before = __builtin_convertvector(first, mari_lanes);
    mari_lanes after = __builtin_convertvector(second, mari_lanes);
    mari_lanes scale = (mari_lanes)(load_ints(words) & ~MARI_WORD_BITS);
    return mul_add(mul_add(after - before, from->fraction, before), scale,
                   mari_lanes_load(row->offset + lane));
}

/* Whether a band's bits, one a track, have any set for block `index`. */
INLINED bool has_block(uint32_t bits, size_t index)
{
    return bits & ((1u << lanes) - 1) << index % blocks_per_band * lanes;
}

/* Many clips hold some joints still, such as the fingers. A block of such tracks needs no keys. */
INLINED mari_lanes held_value(const sampler *from, size_t index, size_t channel)
{
    return mari_lanes_load(from->rows[channel].offset + index % blocks_per_band * lanes);
}

INLINED quats decode_quats(const sampler *from, size_t index, const quats *rest)
{
    if (has_block(from->band->varying, index)) {
        return (quats){decode(from, index, 0), decode(from, index, 1), decode(from, index, 2),
                       decode(from, index, 3)};
    }
    if (!from->band->moved) return (quats){rest->x, rest->y, rest->z, rest->w};
    return (quats){held_value(from, index, 0), held_value(from, index, 1),
                   held_value(from, index, 2), held_value(from, index, 3)};
}

INLINED vectors add_decoded(vectors sum, const sampler *from, size_t index, mari_lanes weight)
{
    if (has_block(from->band->varying, index)) {
        vectors value = {decode(from, index, 0), decode(from, index, 1), decode(from, index, 2)};
        return vectors_mul_add(sum, value, weight);
    }
    if (!has_block(from->band->moved, index)) return sum;
    vectors value = {held_value(from, index, 0), held_value(from, index, 1),
                     held_value(from, index, 2)};
    return vectors_mul_add(sum, value, weight);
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

/* The first three columns of a matrix. */
typedef struct axes {
    vectors x, y, z;
} axes;

/* Two over the squared length. Multiplying by this saves normalising the rotation. */
INLINED mari_lanes quats_quotient(quats q)
{
    mari_lanes xx = mul_add(q.x, q.x, mari_lanes_splat(least_length_sq));
    return 2.0f / (xx + q.y * q.y + mul_add(q.w, q.w, q.z * q.z));
}

/* The quotient is slow to come, so it is needed only by the last multiplication of each element. */
INLINED axes axes_of(quats q, mari_lanes quotient, vectors scale)
{
    mari_lanes xx = mul_add(q.x, q.x, mari_lanes_splat(least_length_sq));
    mari_lanes yy = q.y * q.y, zz = q.z * q.z;
    mari_lanes xy = q.x * q.y, xz = q.x * q.z, yz = q.y * q.z;
    mari_lanes wx = q.w * q.x, wy = q.w * q.y, wz = q.w * q.z;
    vectors factor = mari_lanes3_scale(scale, quotient);
    return (axes){{mari_lanes_sub_mul_fast(scale.x, yy + zz, factor.x), (xy + wz) * factor.x,
                   (xz - wy) * factor.x},
                  {(xy - wz) * factor.y, mari_lanes_sub_mul_fast(scale.y, xx + zz, factor.y),
                   (yz + wx) * factor.y},
                  {(xz + wy) * factor.z, (yz - wx) * factor.z,
                   mari_lanes_sub_mul_fast(scale.z, xx + yy, factor.z)}};
}

INLINED void block_to_matrices(mari_lanes out[MARI_MATRIX_FLOATS], axes made, vectors translation)
{
    mari_lanes_transpose_quads(out, made.x.x, made.y.x, made.z.x, translation.x);
    mari_lanes_transpose_quads(out + 4, made.x.y, made.y.y, made.z.y, translation.y);
    mari_lanes_transpose_quads(out + 8, made.x.z, made.y.z, made.z.z, translation.z);
}

#endif
