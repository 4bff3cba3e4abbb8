/* Tells flesh from air in a surface of open, overlapping shells. A place is enclosed when the
 * surface lies on both sides of it along at least two of the three axes, which holds whatever
 * the winding, and despite holes. */
#ifndef MARI_RIG_ENCLOSURE_H
#define MARI_RIG_ENCLOSURE_H

#include "rig/shells.h"

typedef struct mari_enclosure {
    mari_vec3 origin;
    float cell;
    int size[3];
    uint8_t *cells;
} mari_enclosure;

/* False when the arena refuses. */
bool mari_enclosure_build(mari_enclosure *enclosure, mari_arena *arena, const mari_shells *shells);

/* The length of the segment that runs through the air. */
float mari_enclosure_air(const mari_enclosure *enclosure, mari_vec3 from, mari_vec3 to);

#endif
