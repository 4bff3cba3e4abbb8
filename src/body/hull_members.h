/* Which skin makes each hull. */
#ifndef MARI_BODY_HULL_MEMBERS_H
#define MARI_BODY_HULL_MEMBERS_H

#include "body/hulls.h"

typedef struct mari_hull_members {
    uint32_t *of_vertex;             /* a bit for each hull that the vertex is part of */
    mari_box boxes[MARI_MOST_HULLS]; /* round each hull's skin, less its spikes */
    float height;                    /* of the whole body */
} mari_hull_members;

/* For hulls that have their bones and joints. */
bool mari_hull_members_find(mari_hull_members *members, const mari_hulls *hulls,
                            const mari_avatar *avatar, const mari_vec3 *positions,
                            const uint8_t *parts, mari_arena *arena);

#endif
