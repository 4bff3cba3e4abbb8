/* A humanoid that goes limp, falls and comes to rest, and can be blended back into an animation.
 *
 * Update it in every frame, or at least from two frames before the fall, with `weight` at 0: it
 * then only follows the animation, and so takes over with the velocity of each limb. To get up,
 * put the character under mari_ragdoll_hips, start a clip, and bring `weight` back to 0. */
#ifndef MARIONETTE_RAGDOLL_H
#define MARIONETTE_RAGDOLL_H

#include <marionette/humanoid.h>
#include <marionette/ik.h>
#include <marionette/spring.h>

MARI_BEGIN_C

/* Constant; any number of threads and characters may share it. */
typedef struct mari_ragdoll mari_ragdoll;

enum { MARI_RAGDOLL_MAX_COLLIDERS = 256 };

/* The skeleton rests upright and facing +Z, in a T-pose or an A-pose. Up to 16 rigid parts, their
 * masses and a person's joint limits follow from it. */
typedef struct mari_ragdoll_desc {
    mari_humanoid humanoid; /* needs the bones that VRM demands */
    /* The body's spheres and capsules. A part that has none gets one in proportion to its bone.
     * Up to 48 may have a radius. One without is a corner of the skin, such as a heel or a nose,
     * which meets only the ground. */
    int collider_count;
    const mari_collider *colliders;
    float gravity;     /* m/s^2 */
    float friction;    /* against the ground; 0 is ice */
    float damping;     /* of the joints, per second; higher falls more heavily and flails less */
    float flexibility; /* times the joint limits; below 1 is stiffer */
    bool self_collision;
} mari_ragdoll_desc;

/* With an empty map and no colliders. */
MARI_API mari_ragdoll_desc mari_ragdoll_desc_defaults(void);

/* Checks and copies the description. Borrows nothing. */
MARI_API mari_ragdoll *mari_ragdoll_create(const mari_ragdoll_desc *desc,
                                           const mari_skeleton *skeleton,
                                           const mari_allocator *allocator, mari_error *error);
MARI_API void mari_ragdoll_destroy(mari_ragdoll *ragdoll);

/* The bytes that one character's state takes: a multiple of 64. It starts as all zeros. */
MARI_API size_t mari_ragdoll_state_size(const mari_ragdoll *ragdoll);

typedef struct mari_ragdoll_character {
    void *state;           /* aligned as a float at least */
    mari_transform *local; /* the animated pose, which the ragdoll's is blended into */
    float weight;          /* 0 follows the animation; anything above it simulates */
    /* A limp body stays where it is in the world when the character moves, unless that is a
     * teleport. Wind has no effect. */
    mari_surroundings surroundings;
    /* Uneven ground, in place of the floor where `cast` is set and finds some. It is asked about
     * each end of each capsule, some 60 times a second, while the body moves. */
    mari_ground_query ground;
} mari_ragdoll_character;

/* A body at rest costs almost nothing. Time beyond a tenth of a second is dropped. The result is
 * the same on every instruction set. */
MARI_API void mari_ragdoll_update(const mari_ragdoll_character *characters, int character_count,
                                  const mari_ragdoll *ragdoll, float seconds);

/* A blow, which wakes the body: adds `velocity` (m/s, in the world) to the part that holds `bone`
 * and less to the others, or to all alike for MARI_NONE. It lands in the next update that has a
 * weight, and is forgotten by one that has none. */
MARI_API void mari_ragdoll_push(void *state, const mari_ragdoll *ragdoll, int bone,
                                mari_vec3 velocity);

MARI_API bool mari_ragdoll_is_at_rest(const void *state);

/* The hips in the world after the last update, with +Y to the head and +Z out of the belly. */
MARI_API mari_transform mari_ragdoll_hips(const void *state);

MARI_END_C

#endif
