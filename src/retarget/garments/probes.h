/* The second half of mari_garments_build. */
#ifndef MARI_RETARGET_GARMENTS_PROBES_H
#define MARI_RETARGET_GARMENTS_PROBES_H

#include "retarget/garments/garments.h"

/* What is known of the avatar's vertices and joints. */
typedef struct mari_garment_source {
    const mari_vec3 *positions;
    const uint8_t *parts;
    const bool *swings;       /* for each joint, whether it is a spring bone */
    const int *slot_of_joint; /* every joint that moves a loose vertex or an arm has one */
} mari_garment_source;

/* Adds the probes, their clusters and the balls of the arms to garments that have their slots. */
bool mari_garments_scatter_probes(mari_garments *garments, const mari_garment_source *source,
                                  mari_arena *arena);

/* arm_balls.c. The last step of that. */
void mari_garments_add_arm_balls(mari_garments *garments, const mari_garment_source *source);

/* The gap that a probe keeps from the body where nothing makes it less. */
float mari_garments_usual_gap(const mari_garments *garments, int probe);

#endif
