/* Hair, skirts and tails that swing: the spring bones of VRM. */
#ifndef MARIONETTE_SPRING_H
#define MARIONETTE_SPRING_H

#include <marionette/skeleton.h>

MARI_BEGIN_C

typedef enum mari_collider_shape {
    MARI_COLLIDER_SPHERE,
    MARI_COLLIDER_CAPSULE,
    MARI_COLLIDER_PLANE
} mari_collider_shape;

typedef struct mari_collider {
    mari_collider_shape shape;
    int joint;        /* the points below are in this joint's space */
    mari_vec3 offset; /* a sphere's centre, a capsule's first end, or a point on a plane */
    mari_vec3 tail;   /* a capsule's other end */
    mari_vec3 normal; /* a plane's, of unit length */
    float radius;
    bool inside; /* keeps tails within a sphere or capsule */
} mari_collider;

typedef enum mari_spring_limit_kind {
    MARI_SPRING_LIMIT_NONE,
    MARI_SPRING_LIMIT_CONE,
    MARI_SPRING_LIMIT_HINGE,
    MARI_SPRING_LIMIT_SPHERICAL
} mari_spring_limit_kind;

typedef struct mari_spring_limit {
    mari_spring_limit_kind kind;
    float angle;        /* of a cone or hinge; the pitch of a spherical limit */
    float yaw;          /* of a spherical limit */
    mari_quat rotation; /* turns the limit away from the bone's rest direction */
} mari_spring_limit;

/* One swinging bone. */
typedef struct mari_spring_bone {
    int joint;
    int tail_joint;              /* a descendant, or MARI_NONE to use `tail` */
    mari_vec3 tail;              /* in the joint's space */
    float stiffness;             /* m/s back towards the rest direction */
    float drag;                  /* share of the velocity lost in a step, 0 to 1 */
    float gravity_power;         /* m/s along `gravity_direction` */
    mari_vec3 gravity_direction; /* in world axes */
    float radius;                /* of the tail, for collisions */
    mari_spring_limit limit;
} mari_spring_bone;

/* Bones that each descend from the one before, and what they collide with. */
typedef struct mari_spring_chain {
    const char *name; /* may be NULL */
    int bone_count;
    const mari_spring_bone *bones;
    int collider_count;
    const int *colliders; /* indices, in the order in which they push */
    int center_joint;     /* whose movement causes no swing, or MARI_NONE */
} mari_spring_chain;

/* Two neighbouring chains of a skirt, with cloth between them. The line between each pair of their
 * tails stretches only so far and meets the first chain's colliders too, so a leg cannot slip
 * through. VRM has no such thing. It joins only bones that hang from equally
 * many swinging bones. */
typedef struct mari_spring_web {
    int chains[2];
} mari_spring_web;

/* No joint swings in two chains. A chain comes after any chain that it hangs from. */
typedef struct mari_springs_desc {
    int chain_count;
    const mari_spring_chain *chains;
    int collider_count;
    const mari_collider *colliders;
    int web_count;
    const mari_spring_web *webs;
} mari_springs_desc;

/* Constant; any number of threads and characters may share it. */
typedef struct mari_springs mari_springs;

/* Checks and copies the description. Borrows nothing. */
MARI_API mari_springs *mari_springs_create(const mari_springs_desc *desc,
                                           const mari_skeleton *skeleton,
                                           const mari_allocator *allocator, mari_error *error);
MARI_API void mari_springs_destroy(mari_springs *springs);

MARI_API int mari_springs_bone_count(const mari_springs *springs);

/* The bytes that one character's state takes: a multiple of 64. A state holds no pointer, so it
 * can be copied. All zeros is hair at rest on whichever pose comes first; clear it
 * to start again. */
MARI_API size_t mari_springs_state_size(const mari_springs *springs);

/* Where a character is and what is around it, in world space. */
typedef struct mari_surroundings {
    mari_transform world_from_model; /* with a uniform scale, which also scales the swing */
    mari_vec3 wind;                  /* m/s; it acts as travel the other way would */
    bool has_floor;
    float floor_height;
    bool teleported; /* the change of `world_from_model` since the last update causes no swing */
} mari_surroundings;

/* At the origin, in still air, with no floor. */
MARI_API mari_surroundings mari_surroundings_defaults(void);

typedef struct mari_spring_character {
    void *state;           /* aligned as a float at least; 64 bytes is fastest */
    mari_transform *local; /* receives the rotations of the swinging joints */
    mari_mat34 *model;     /* the pose of `local`; swinging joints and all below are replaced */
    mari_surroundings surroundings;
} mari_spring_character;

/* Moves each character's bones on by `seconds`; 0 only poses them. They swing about their rest
 * transforms, whatever `local` held for them.
 *
 * 1/60 s is exactly the step of VRM. A shorter time scales drag and forces to give the same
 * motion, and a longer one is split into up to four steps, with the body moved between its last
 * pose and this one. The result is the same on every instruction set. */
MARI_API void mari_springs_update(const mari_spring_character *characters, int character_count,
                                  const mari_springs *springs, float seconds);

MARI_END_C

#endif
