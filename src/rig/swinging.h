/* Finds what hangs from a rigged figure and should swing: long hair, skirts and tails. */
#ifndef MARI_RIG_SWINGING_H
#define MARI_RIG_SWINGING_H

#include "rig/shells.h"
#include <marionette/humanoid.h>

typedef enum mari_swing_kind {
    MARI_SWING_HAIR,
    MARI_SWING_SKIRT,
    MARI_SWING_TAIL,
    MARI_SWING_OTHER,
    MARI_SWING_KIND_COUNT
} mari_swing_kind;

/* A strand has one chain, which runs away from `origin`. A curtain hangs from the level of
 * `origin`, with its chains spaced round the vertical through it. */
typedef struct mari_swing_part {
    mari_swing_kind kind;
    mari_bone parent;
    bool is_curtain, is_ring; /* in a ring, the last chain is next to the first */
    mari_vec3 origin;
    float length;
    float first_angle, angle_step;
    int chain_count;
} mari_swing_part;

enum { MARI_MOST_SWING_PARTS = 32 };

typedef struct mari_swinging {
    /* Given: the figure at rest, upright and facing +Z. */
    mari_shells shells;
    mari_vec3 at[MARI_BONE_COUNT]; /* a missing bone is at its parent */
    mari_bone *bone_of_point;      /* the one that holds it most */
    int8_t *marks; /* of each point: 1 swings, -1 does not, 0 is left to its shape */

    /* Found. */
    mari_vec3 skull_centre;
    float skull_radius;
    int *part_of_point; /* or MARI_NONE */
    int part_count;
    mari_swing_part parts[MARI_MOST_SWING_PARTS];
} mari_swinging;

/* False when the arena refuses. */
bool mari_swinging_find(mari_swinging *swinging, mari_arena *arena);

/* Where a place is on a part. `x` counts the chains, and `y` runs from 0 at their roots to 1. */
mari_vec2 mari_swing_locate(const mari_swing_part *part, mari_vec3 place);

/* The mean distance from a segment to what the bone holds beside it and does not swing. */
float mari_swinging_girth(const mari_swinging *swinging, mari_bone bone, mari_vec3 from,
                          mari_vec3 to);

#endif
