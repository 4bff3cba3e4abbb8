/* An avatar's body as a few capsules, with its hair and loose cloth left out. */
#ifndef MARI_BODY_SHAPE_H
#define MARI_BODY_SHAPE_H

#include "asset/avatar.h"

enum { MARI_BODY_MOST_CAPSULES = 26, MARI_BODY_MOST_CORNERS = 216 };

typedef struct mari_body_shape {
    int count; /* 0 for an avatar that is not humanoid */
    /* For a ragdoll: the capsules are followed by spheres of no radius, where the
     * skin stands out. */
    int count_with_corners;
    mari_collider capsules[MARI_BODY_MOST_CAPSULES + MARI_BODY_MOST_CORNERS];
    mari_bone bones[MARI_BODY_MOST_CAPSULES];
} mari_body_shape;

/* `left_out` marks the materials that are no part of the body either, and may be NULL. */
bool mari_body_shape_fit(mari_body_shape *shape, const mari_avatar *avatar, const bool *left_out,
                         mari_error *error);

/* Skirts leave these out: hands that hang in one would only flick it about. */
bool mari_body_shape_is_arm(const mari_body_shape *shape, int capsule);

#endif
