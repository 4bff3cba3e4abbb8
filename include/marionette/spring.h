/* Simulates the spring bones of VRM, which swing hair, skirts and tails. */
#ifndef MARIONETTE_SPRING_H
#define MARIONETTE_SPRING_H

#include <marionette/skeleton.h>

MARI_BEGIN_C

typedef enum mari_collider_shape {
    MARI_COLLIDER_SPHERE,
    MARI_COLLIDER_CAPSULE,
    MARI_COLLIDER_PLANE
} mari_collider_shape;

/* A shape that follows a joint. Its points and its normal are in that joint's space. */
typedef struct mari_collider {
    mari_collider_shape shape;
    int joint;
    mari_vec3 offset; /* a sphere's centre, a capsule's first end, or a point on a plane */
    mari_vec3 tail;   /* the other end of a capsule */
    mari_vec3 normal; /* the unit normal of a plane */
    float radius;
    bool inside; /* keeps the tails of spring bones inside the sphere or capsule */
} mari_collider;

typedef enum mari_spring_limit_kind {
    MARI_SPRING_LIMIT_NONE,
    MARI_SPRING_LIMIT_CONE,
    MARI_SPRING_LIMIT_HINGE,
    MARI_SPRING_LIMIT_SPHERICAL
} mari_spring_limit_kind;

/* Limits how far a bone swings. Angles are in radians. */
typedef struct mari_spring_limit {
    mari_spring_limit_kind kind;
    float angle;        /* the angle of a cone or hinge, or the pitch of a spherical limit */
    float yaw;          /* the yaw of a spherical limit */
    mari_quat rotation; /* rotates the limit away from the bone's rest direction */
} mari_spring_limit;

/* One swinging bone, which runs from its joint to its tail. */
typedef struct mari_spring_bone {
    int joint;
    int tail_joint;              /* a descendant of `joint`, or MARI_NONE to use `tail` */
    mari_vec3 tail;              /* the position of the tail, in the joint's space */
    float stiffness;             /* the pull towards the rest direction, in m/s */
    float drag;                  /* the fraction of the velocity lost in 1/60 s, 0 to 1 */
    float gravity_power;         /* the pull along `gravity_direction`, in m/s */
    mari_vec3 gravity_direction; /* in world space */
    float radius;                /* the collision radius of the tail */
    mari_spring_limit limit;
} mari_spring_bone;

/* A chain of bones, and what it collides with. Each bone is a descendant of the one before. */
typedef struct mari_spring_chain {
    const char *name; /* may be NULL */
    int bone_count;
    const mari_spring_bone *bones;
    int collider_count;
    const int *colliders; /* indices into the description's colliders, which are applied in order */
    int center_joint;     /* a joint whose movement causes no swing, or MARI_NONE */
} mari_spring_chain;

/* A web joins two neighbouring chains of a skirt, so that a leg cannot pass between them. The line
 * between each pair of tails has a limited stretch, and collides with the first chain's colliders.
 * Two bones form a pair if they have the same number of swinging ancestors. VRM has no webs. */
typedef struct mari_spring_web {
    int chains[2];
} mari_spring_web;

/* A joint may swing in only one chain. A chain must come after any chain that it hangs from. */
typedef struct mari_springs_desc {
    int chain_count;
    const mari_spring_chain *chains;
    int collider_count;
    const mari_collider *colliders;
    int web_count;
    const mari_spring_web *webs;
} mari_springs_desc;

/* It is constant, so any number of threads and characters may share it. */
typedef struct mari_springs mari_springs;

/* Validates the description and creates the springs. They keep no pointer to `desc` or
 * `skeleton`. */
MARI_API mari_springs *mari_springs_create(const mari_springs_desc *desc,
                                           const mari_skeleton *skeleton,
                                           const mari_allocator *allocator, mari_error *error);
MARI_API void mari_springs_destroy(mari_springs *springs);

MARI_API int mari_springs_bone_count(const mari_springs *springs);

/* Returns the size of one character's state, which is a multiple of 64 bytes. Fill a state with
 * zeros to start the hair at rest in the next pose. A state holds no pointers, so you can copy
 * it. */
MARI_API size_t mari_springs_state_size(const mari_springs *springs);

/* Where a character is and what is around it, in world space. */
typedef struct mari_surroundings {
    mari_transform world_from_model; /* its scale must be uniform, and also scales the swing */
    mari_vec3 wind;                  /* the velocity of the air, in m/s */
    bool has_floor;
    float floor_height;
    bool teleported; /* the change of `world_from_model` since the last update causes no swing */
} mari_surroundings;

/* Returns surroundings at the origin, with no wind and no floor. */
MARI_API mari_surroundings mari_surroundings_defaults(void);

typedef struct mari_spring_character {
    void *state;           /* aligned to at least 4 bytes; 64 is fastest */
    mari_transform *local; /* receives the rotations of the swinging joints */
    /* The pose of `local` in model space. The update replaces the matrices of the swinging joints
     * and their descendants. */
    mari_mat34 *model;
    mari_surroundings surroundings;
} mari_spring_character;

/* Advances the springs by `seconds`, but by at most 0.25 s. With 0, it only poses them. Bones swing
 * about their rest transforms, whatever `local` held for them.
 *
 * A time of 1/60 s gives exactly the step that VRM specifies. A shorter time scales the drag and
 * the forces to give the same motion. A longer time is split into up to four steps, and the body is
 * interpolated from its previous pose. The result is the same on every instruction set. */
MARI_API void mari_springs_update(const mari_spring_character *characters, int character_count,
                                  const mari_springs *springs, float seconds);

MARI_END_C

#endif
