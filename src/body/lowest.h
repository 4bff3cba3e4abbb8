/* The lowest skin of some bones in a pose. Only the rows of a skin pose that give heights are read.
 */
#ifndef MARI_BODY_LOWEST_H
#define MARI_BODY_LOWEST_H

#include "body/surface.h"

/* Bones that follow each other in mari_bone. */
typedef struct mari_bone_range {
    mari_bone first, last;
} mari_bone_range;

typedef struct mari_low_point {
    const mari_skin_point *point; /* NULL when none is low enough */
    float y;
} mari_low_point;

/* The lowest point, if it is under the height `below`. */
mari_low_point mari_surface_lowest(const mari_surface *surface, mari_bone_range bones,
                                   const mari_skin_pose *skin, float below);

/* Calls `visit` with the lowest point of each patch that reaches under `below`. */
void mari_surface_visit_low(const mari_surface *surface, mari_bone_range bones,
                            const mari_skin_pose *skin, float below,
                            void (*visit)(void *context, mari_low_point low), void *context);

#endif
