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

/* No joint swings in two chains. A chain comes after any chain that it hangs from. */
typedef struct mari_springs_desc {
    int chain_count;
    const mari_spring_chain *chains;
    int collider_count;
    const mari_collider *colliders;
} mari_springs_desc;

MARI_END_C

#endif
