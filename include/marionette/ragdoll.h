/* A ragdoll makes a humanoid go limp, fall and come to rest. It can blend back into an animation.
 *
 * Update it with a `weight` of 0 in every frame, or at least in the two frames before a fall. It
 * then follows the animation, so each limb starts the fall with its own velocity. To get up, move
 * the character under mari_ragdoll_hips, start a clip, and fade `weight` back to 0. */
#ifndef MARIONETTE_RAGDOLL_H
#define MARIONETTE_RAGDOLL_H

#include <marionette/humanoid.h>
#include <marionette/ik.h>
#include <marionette/spring.h>

MARI_BEGIN_C

/* It is constant, so any number of threads and characters may share it. */
typedef struct mari_ragdoll mari_ragdoll;

enum { MARI_RAGDOLL_MAX_COLLIDERS = 256 };

/* At rest, the skeleton must stand upright and face +Z, in a T-pose or an A-pose. Up to 16 rigid
 * parts are made from it, with masses and human joint limits. */
typedef struct mari_ragdoll_desc {
    mari_humanoid humanoid; /* must have the bones that VRM requires */
    /* The spheres and capsules of the body. A part without one gets a capsule in proportion to its
     * bone. Up to 48 colliders may have a radius. A collider with no radius is a point of the skin,
     * such as a heel or the nose, and collides only with the ground. */
    int collider_count;
    const mari_collider *colliders;
    float gravity;     /* the downward acceleration, in m/s^2 */
    float friction;    /* the friction coefficient against the ground; 0 is like ice */
    float damping;     /* the damping of the joints, per second; higher values flail less */
    float flexibility; /* multiplies the joint limits; values below 1 are stiffer */
    bool self_collision;
} mari_ragdoll_desc;

/* Returns a description with an empty humanoid and no colliders. */
MARI_API mari_ragdoll_desc mari_ragdoll_desc_defaults(void);

/* Validates the description and creates a ragdoll. It keeps no pointer to `desc` or `skeleton`. */
MARI_API mari_ragdoll *mari_ragdoll_create(const mari_ragdoll_desc *desc,
                                           const mari_skeleton *skeleton,
                                           const mari_allocator *allocator, mari_error *error);
MARI_API void mari_ragdoll_destroy(mari_ragdoll *ragdoll);

/* Returns the size of one character's state, which is a multiple of 64 bytes. Fill a state with
 * zeros to start. */
MARI_API size_t mari_ragdoll_state_size(const mari_ragdoll *ragdoll);

typedef struct mari_ragdoll_character {
    void *state;           /* aligned to at least 4 bytes */
    mari_transform *local; /* the animated pose; the update blends the ragdoll's pose into it */
    float weight;          /* 0 follows the animation, and any higher value simulates */
    /* When the character moves, a limp body stays where it is in the world, except in a teleport.
     * Wind has no effect. Without a floor or `ground`, the body falls forever. */
    mari_surroundings surroundings;
    /* Uneven ground, which replaces the floor wherever `cast` is set and finds ground. While the
     * body moves, `cast` is called about 60 times per second for each end of each capsule. */
    mari_ground_query ground;
} mari_ragdoll_character;

/* Advances the ragdolls by `seconds`, but by at most 0.1 s, in steps of 1/960 s. A body at rest
 * takes almost no time. The result is the same on every instruction set. */
MARI_API void mari_ragdoll_update(const mari_ragdoll_character *characters, int character_count,
                                  const mari_ragdoll *ragdoll, float seconds);

/* Wakes the body and pushes it. `velocity` is in m/s, in world space. It is added to the part that
 * contains `bone`, and a smaller amount is added to the other parts. With MARI_NONE, all parts get
 * the same. The next update applies the push, or discards it if its weight is 0. */
MARI_API void mari_ragdoll_push(void *state, const mari_ragdoll *ragdoll, int bone,
                                mari_vec3 velocity);

/* Returns whether the body has stopped moving. */
MARI_API bool mari_ragdoll_is_at_rest(const void *state);

/* Returns the world transform of the hips after the last update. +Y points to the head, and +Z
 * points out of the belly. */
MARI_API mari_transform mari_ragdoll_hips(const void *state);

MARI_END_C

#endif
