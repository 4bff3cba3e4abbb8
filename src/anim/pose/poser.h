/* The inside of a poser.
 *
 * Sampling and blending take one character at a time, with a joint in each lane: a block is as many
 * neighbouring joints as there are lanes.
 *
 * The walk down the hierarchy has two forms, which give the same bits. A team has one character in
 * each lane (team.h). Characters that do not fill a team put a whole matrix in the lanes (walk.h).
 * Each product then waits for the last, so that walk takes a few characters abreast. */
#ifndef MARI_ANIM_POSE_POSER_H
#define MARI_ANIM_POSE_POSER_H

#include "anim/clip/clip.h"
#include "math/simd.h"
#include <marionette/pose.h>

enum {
    MARI_POSE_CHANNELS = 10, /* of a block: rotation, translation, scale */
    MARI_MATRIX_FLOATS = 12,
    MARI_MATRIX_SLOT = 16, /* floats that a model matrix takes in scratch */
    MARI_ABREAST = 4,
    MARI_TEAM = 8, /* the most lanes that form teams; with 16, a whole matrix fits one vector */
    MARI_SCRATCH_ALIGNMENT = 64
};

/* One joint of the walk. Offsets count floats. */
typedef struct mari_walk_step {
    int32_t local; /* see mari_local_matrix_offset */
    int32_t output;
} mari_walk_step;

/* Steps without a fork, along which the matrix stays in registers. A chain starts from a slot in
 * scratch, and leaves its last matrix in another. Slot 0 holds the placement, and a leaf leaves
 * nothing. */
typedef struct mari_walk_chain {
    int32_t from_slot, to_slot;
    int32_t end; /* the step after its last */
} mari_walk_chain;

/* One joint of a team's walk, which goes in the order of the joints. Every matrix passes through a
 * slot of three rows in scratch. Slot 0 holds the placement. */
typedef struct mari_team_step {
    uint32_t from_byte, to_byte;  /* where its parent's slot starts, and its own */
    mari_vec3 translation, scale; /* at rest */
} mari_team_step;

struct mari_poser {
    mari_arena arena;
    const mari_skeleton *skeleton;
    mari_simd simd;
    int joint_count, scalar_count;
    int block_count, band_count;
    float *rest; /* block by block, then channel by channel; spare lanes hold the identity */

    int32_t *kept;        /* all bits set for each joint that is kept */
    uint32_t *kept_bands; /* the same, a bit a joint */
    int kept_count;
    int *kept_blocks; /* those with any kept joint */
    int kept_block_count;
    bool skip_dropped;

    /* Kept joints come first. */
    mari_walk_step *steps;
    mari_walk_chain *chains;
    int chain_count, kept_chain_count, slot_count;
    float *rest_matrices; /* only when joints are dropped */

    mari_team_step *team_steps; /* one a joint, whether or not it is kept */
};

/* Local matrices lie as transposing quads leaves them, with the blocks of the characters that walk
 * abreast side by side. This is where the first character has a joint's first row. Each further
 * row follows after 4 vectors, and each further character after 12. */
static inline int mari_local_matrix_offset(int joint, int lane_count)
{
    int lane = joint % lane_count;
    return (joint - lane) * MARI_MATRIX_FLOATS * MARI_ABREAST + lane % 4 * lane_count +
           lane / 4 * 4;
}

/* Floats of scratch for each joint and scalar, both counted in whole bands. */
enum {
    MARI_SCRATCH_PER_JOINT = (MARI_TEAM + 1) * MARI_POSE_CHANNELS +
                             (MARI_MATRIX_FLOATS + MARI_MATRIX_SLOT) * MARI_ABREAST + 3,
    MARI_SCRATCH_PER_SCALAR = 3
};

/* Whether its weight is above 0 and finite, in one comparison. */
static inline bool mari_layer_counts(const mari_layer *layer)
{
    const uint32_t largest_float = 0x7f7fffff;
    uint32_t bits = 0;
    memcpy(&bits, &layer->weight, sizeof bits);
    return bits - 1 < largest_float;
}

/* The layer after the group that starts at `first`. */
static inline const mari_layer *mari_group_end(const mari_layer *first, const mari_layer *end)
{
    const mari_layer *next = first + 1;
    while (next < end && next->blend == MARI_BLEND_WEIGHTED) next++;
    return next;
}

/* The clip that an additive layer measures from, or NULL for the rest pose. */
static inline const mari_clip *mari_layer_reference(const mari_layer *layer)
{
    return layer->reference ? layer->reference : layer->clip;
}

typedef void mari_pose_jobs_function(const mari_poser *poser, const mari_pose_job *jobs, int count,
                                     float *scratch);
typedef void mari_pose_models_function(mari_mat34 *model, const mari_poser *poser,
                                       const mari_transform *local, int count, float *scratch);

mari_pose_jobs_function MARI_KERNEL_LIST(mari_pose_jobs);
mari_pose_models_function MARI_KERNEL_LIST(mari_pose_models);

#endif
