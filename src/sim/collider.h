/* Colliders and surroundings as they stand in a character's model space, for springs and cloth. */
#ifndef MARI_SIM_COLLIDER_H
#define MARI_SIM_COLLIDER_H

#include "anim/skeleton.h"
#include <marionette/spring.h>

typedef struct mari_placed_collider {
    mari_vec3 start; /* a sphere's centre, a capsule's first end, or a point on a plane */
    float radius;
    mari_vec3 along;    /* to a capsule's other end, or a plane's unit normal */
    float along_factor; /* 1 / |along|^2 for a capsule with any length, otherwise 0 */
} mari_placed_collider;

bool mari_colliders_check(const mari_collider *colliders, int count, const mari_skeleton *skeleton,
                          mari_error *error);

void mari_colliders_place(mari_placed_collider *placed, const mari_collider *colliders, int count,
                          const mari_mat34 *model);

static inline mari_placed_collider mari_collider_place(const mari_collider *collider,
                                                       const mari_mat34 *model)
{
    mari_placed_collider placed;
    mari_colliders_place(&placed, collider, 1, model);
    return placed;
}

/* Moves a ball to the nearest place that the collider allows. False when it is there already. */
bool mari_collider_push(mari_vec3 *centre, float radius, const mari_collider *collider,
                        const mari_placed_collider *placed);

/* `radius`, less the depth to which such a ball is in the collider: it may be negative. */
float mari_collider_room(mari_vec3 centre, float radius, const mari_collider *collider,
                         const mari_placed_collider *placed);

/* How far from `a` to `b`, 0 to 1, a line comes nearest to a sphere or capsule. */
float mari_collider_nearest(mari_vec3 a, mari_vec3 b, const mari_placed_collider *placed);

typedef struct mari_placed_surroundings {
    mari_mat34 model_from_world; /* only the turn */
    mari_vec3 up, wind;
    bool has_floor;
    float floor_level; /* along `up` */
} mari_placed_surroundings;

mari_placed_surroundings mari_surroundings_place(const mari_surroundings *surroundings);

/* Takes a point that stands still in the world from the earlier model space into the later. It
 * loses no precision far from the origin. */
mari_mat34 mari_surroundings_carry(mari_transform world_from_earlier,
                                   mari_transform world_from_later);

#endif
