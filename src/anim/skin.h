/* The inside of a skin.
 *
 * Vertices lie in blocks of 16, one a lane. A block lists every bind that any of its vertices
 * uses, with a row of 16 weights for each, so a kernel broadcasts matrices and never gathers.
 * The layout is the same at every lane width, and with it the order of every sum. */
#ifndef MARI_ANIM_SKIN_H
#define MARI_ANIM_SKIN_H

#include "base/arena.h"
#include "math/simd.h"
#include <marionette/skin.h>

enum {
    MARI_SKIN_BLOCK = 16,
    MARI_SKIN_QUAD = 4,
    MARI_SKIN_QUADS = MARI_SKIN_BLOCK / MARI_SKIN_QUAD
};

typedef enum mari_skin_attribute {
    MARI_SKIN_POSITION,
    MARI_SKIN_NORMAL,
    MARI_SKIN_TANGENT,
    MARI_SKIN_ATTRIBUTE_COUNT
} mari_skin_attribute;

typedef struct mari_skin_row {
    float lanes[MARI_SKIN_BLOCK];
} mari_skin_row;

/* One attribute of a block's vertices. */
typedef struct mari_skin_vectors {
    mari_skin_row x, y, z;
} mari_skin_vectors;

typedef struct mari_skin_block {
    int first_bind, bind_count; /* in `block_binds`, where they rise */
    int first_weight;           /* blocks with one bind share row 0, which is all ones */
    int morph_slot;             /* among the blocks that a target moves, or MARI_NONE */
} mari_skin_block;

/* A target moves lanes four at a time: few enough that a scattered one wastes little memory. */
typedef struct mari_skin_deltas {
    float x[MARI_SKIN_QUAD], y[MARI_SKIN_QUAD], z[MARI_SKIN_QUAD];
} mari_skin_deltas;

typedef struct mari_skin_morph {
    int quad_count;
    uint32_t *places; /* of each quad: morph slot * MARI_SKIN_BLOCK + first lane */
    mari_skin_deltas *deltas[MARI_SKIN_ATTRIBUTE_COUNT]; /* each may be NULL */
} mari_skin_morph;

struct mari_skin {
    mari_arena arena;
    mari_simd simd;
    int vertex_count;
    uint32_t *places;

    int block_count; /* the last is filled up with copies of the last vertex */
    mari_skin_block *blocks;
    uint16_t *block_binds;
    mari_skin_row *weights;
    mari_skin_vectors *rest[MARI_SKIN_ATTRIBUTE_COUNT]; /* one a block, or NULL */
    mari_skin_row *bitangent_signs;

    int bind_count;
    int *bind_joints;
    mari_mat34 *joint_from_mesh;
    bool *bind_is_used;

    int morph_count;
    mari_skin_morph *morphs;
    int morph_slot_count;
    int *morph_blocks; /* the block of each slot */
};

/* The binds that carry weight at a vertex: rising, none twice. */
typedef struct mari_skin_influences {
    int vertex;
    int count;
    uint16_t binds[MARI_SKIN_MAX_INFLUENCES];
    float weights[MARI_SKIN_MAX_INFLUENCES];
} mari_skin_influences;

/* Returns the vertices in an order that leaves each block few binds, or NULL when `arena`
 * refuses. Shuffles `vertices`. */
mari_skin_influences *mari_skin_cluster(mari_arena *arena, mari_skin_influences *vertices,
                                        int vertex_count, int bind_count);

/* What a frame derives from a bind's matrix M, whose rotation is q.
 *
 * With the vertex p itself as the pivot, a blend of dual quaternions comes down to
 *     p' = vector((sum of w (M p) q) * conjugate(Q)) / |Q|^2,   where Q = sum of w q.
 * For rigid matrices this is the usual result (Kavan et al., 2008). As M p may be any affine
 * map, it also carries scale, with no second pass and no centre of scaling to choose. */
typedef struct mari_skin_terms {
    float rotation[4];
    float moment[4][4]; /* takes (p, 1) to the quaternion (M p) q */
    /* For uneven scale. With dual quaternions these leave the rotation out. */
    mari_mat34 normal_matrix, tangent_matrix;
} mari_skin_terms;

typedef struct mari_skin_job {
    const mari_skin *skin;
    const mari_mat34 *palette;
    const mari_skin_terms *terms; /* of each used bind, where the options need them */
    const mari_skin_vectors *morphed[MARI_SKIN_ATTRIBUTE_COUNT]; /* one a slot; NULL at rest */
    mari_skin_options options;
} mari_skin_job;

/* An attribute of a block as skinning starts from it. */
static inline const mari_skin_vectors *mari_skin_source(const mari_skin_job *job,
                                                        mari_skin_attribute attribute, int block)
{
    int slot = job->skin->blocks[block].morph_slot;
    if (slot != MARI_NONE && job->morphed[attribute]) return &job->morphed[attribute][slot];
    return &job->skin->rest[attribute][block];
}

/* Bind 0's matrix for normals or tangents, with a stride of one mari_skin_terms. */
static inline const mari_mat34 *mari_skin_direction_matrices(const mari_skin_job *job,
                                                             mari_skin_attribute attribute)
{
    return attribute == MARI_SKIN_NORMAL ? &job->terms->normal_matrix : &job->terms->tangent_matrix;
}

/* From matrices that lie `stride` bytes apart. */
static inline const mari_mat34 *mari_skin_matrix(const mari_mat34 *first, size_t stride,
                                                 size_t bind)
{
    return (const void *)((const char *)first + bind * stride);
}

/* Added to a direction's Y before it is normalised, so that one scaled to nothing points up. */
#define MARI_SKIN_NUDGE 1e-15f

/* Writes whole blocks, `first` to `end` - 1, from the start of `out`. */
typedef void mari_skin_function(mari_vertices out, const mari_skin_job *job, int first, int end);
mari_skin_function MARI_KERNEL_LIST(mari_skin_blocks);

#endif
