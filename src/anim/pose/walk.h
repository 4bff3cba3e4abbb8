/* For pose_kernel.c: the walk from local matrices to model space. */
#ifndef MARI_ANIM_POSE_WALK_H
#define MARI_ANIM_POSE_WALK_H

#include "anim/pose/blocks.h"

enum {
    matrix_vectors = (MARI_MATRIX_FLOATS + lanes - 1) / lanes,
    abreast = lanes == 4 ? 2 : MARI_ABREAST, /* as many as the registers hold */
    slot_floats = MARI_MATRIX_SLOT * MARI_ABREAST
};

/* Characters whose local matrices and placements wait in scratch. */
typedef struct walkers {
    int count;
    float *models[MARI_ABREAST];
} walkers;

/* A large crowd's matrices are not in the cache. Fetching them in portions, while the character is
 * still being sampled, hides the wait. */
typedef struct cold_output {
    const char *start;
    size_t fetched, size;
} cold_output;

enum { cache_line = 64, least_cold_bytes = 1 << 16 };

INLINED cold_output begin_output(const mari_mat34 *model, int joint_count, int crowd)
{
    size_t size = (size_t)joint_count * sizeof *model;
    bool cold = model && size * (size_t)crowd >= least_cold_bytes;
    return (cold_output){(const char *)model, 0, cold ? size : 0};
}

INLINED void fetch_output(cold_output *output, size_t bytes)
{
    if (output->fetched >= output->size) return;
    size_t at = output->fetched, end = at + bytes < output->size ? at + bytes : output->size;
    for (; at + 8 * cache_line <= end; at += 8 * cache_line) {
        UNROLLED
        for (size_t line = 0; line < 8; line++) {
            __builtin_prefetch(output->start + at + line * cache_line, 0, 2);
        }
    }
    for (; at < end; at += cache_line) __builtin_prefetch(output->start + at, 0, 2);
    output->fetched = at;
}

/* The last lane of each quad, with zeros in the others. Eight lanes can have negative zeros for the
 * same price. Adding one of those changes nothing, not even the sign of another zero. */
INLINED mari_lanes origins_of(mari_lanes rows)
{
#if MARI_LANE_COUNT == 8
    return __builtin_shufflevector(mari_lanes_splat(-0.0f), rows, 0, 1, 2, 11, 4, 5, 6, 15);
#else
    static const int32_t last_of_quad[MARI_BAND] = {0, 0, 0, -1, 0, 0, 0, -1,
                                                    0, 0, 0, -1, 0, 0, 0, -1};
    return (mari_lanes)((mari_int_lanes)rows & load_ints(last_of_quad));
#endif
}

/* A matrix's rows, a quad each, times the local matrix whose rows fill `local`. */
INLINED mari_lanes rows_times(mari_lanes rows, const mari_lanes local[3])
{
    mari_lanes sum = origins_of(rows);
    sum = mul_add(MARI_QUAD_SHUFFLE(rows, rows, 0, 0, 0, 0), local[0], sum);
    sum = mul_add(MARI_QUAD_SHUFFLE(rows, rows, 1, 1, 1, 1), local[1], sum);
    return mul_add(MARI_QUAD_SHUFFLE(rows, rows, 2, 2, 2, 2), local[2], sum);
}

INLINED void walk_step(mari_lanes matrix[matrix_vectors], float *model, const float *rows)
{
    mari_lanes local[3] = {mari_lanes_repeat_quad(rows), mari_lanes_repeat_quad(rows + 4 * lanes),
                           mari_lanes_repeat_quad(rows + 8 * lanes)};
    UNROLLED
    for (int part = 0; part < matrix_vectors; part++) {
        int left = MARI_MATRIX_FLOATS - part * lanes;
        matrix[part] = rows_times(matrix[part], local);
        mari_lanes_store_first(model + part * lanes, matrix[part], left < lanes ? left : lanes);
    }
}

/* Walks the chains from `first` up to `end` for `count` characters, which must be a constant. */
INLINED void walk_abreast(float *const *outputs, int count, const mari_poser *poser, float *slots,
                          const float *locals, int first, int end)
{
    float *models[abreast];
    UNROLLED
    for (int who = 0; who < count; who++) models[who] = outputs[who];
    const mari_walk_chain *chain = poser->chains + first, *last_chain = poser->chains + end;
    const mari_walk_step *steps = poser->steps, *step = steps + (first ? chain[-1].end : 0);
    for (; chain < last_chain; chain++) {
        mari_lanes matrices[abreast * matrix_vectors];
        const float *from = slots + chain->from_slot * slot_floats;
        UNROLLED
        for (int at = 0; at < count * matrix_vectors; at++) {
            matrices[at] = mari_lanes_load(from + at / matrix_vectors * MARI_MATRIX_SLOT +
                                           at % matrix_vectors * lanes);
        }
        const mari_walk_step *last_step = steps + chain->end;
        do {
            mari_walk_step at = *step;
            UNROLLED
            for (int who = 0; who < count; who++) {
                walk_step(matrices + who * matrix_vectors, models[who] + at.output,
                          locals + at.local + who * MARI_MATRIX_FLOATS * lanes);
            }
        } while (++step < last_step);
        if (chain->to_slot == MARI_NONE) continue;
        float *to = slots + chain->to_slot * slot_floats;
        UNROLLED
        for (int at = 0; at < count * matrix_vectors; at++) {
            mari_lanes_store(to + at / matrix_vectors * MARI_MATRIX_SLOT +
                                 at % matrix_vectors * lanes,
                             matrices[at]);
        }
    }
}

static void walk_chains(const walkers *group, const mari_poser *poser, float *slots,
                        const float *locals, int first, int end)
{
    if (group->count == abreast) {
        walk_abreast(group->models, abreast, poser, slots, locals, first, end);
        return;
    }
    for (int who = 0; who < group->count; who++) {
        walk_abreast(group->models + who, 1, poser, slots + who * MARI_MATRIX_SLOT,
                     locals + who * MARI_MATRIX_FLOATS * lanes, first, end);
    }
}

#endif
