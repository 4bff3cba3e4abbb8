/* The inside of a ragdoll.
 *
 * Parts are rigid bodies solved by positions in many small steps (Mueller and others, "Detailed
 * Rigid Body Simulation with Extended Position Based Dynamics", 2020). A part's own axes are those
 * of model space when the skeleton stands in a T-pose, so one table of limits fits every rig.
 * Lengths are the model's, along the world's axes, from where the model was at the takeover. */
#ifndef MARI_SIM_RAGDOLL_H
#define MARI_SIM_RAGDOLL_H

#include "sim/collider.h"
#include <marionette/ragdoll.h>

enum { MARI_RAGDOLL_MAX_PARTS = 16 };
enum { MARI_RAGDOLL_MAX_CAPSULES = 48 + MARI_RAGDOLL_MAX_PARTS };

typedef struct mari_ragdoll_part {
    mari_bone bone;
    int parent; /* a part; MARI_NONE for the hips */
    int link;   /* its joint */
    mari_quat joint_from_part;
    mari_vec3 pivot; /* its joint, from its centre of mass */
    float inverse_mass, inverse_inertia;
    /* Bounds on the vector part of its rotation relative to its parent. */
    mari_vec3 low, high;
    mari_quat relaxed; /* what its slackening muscles pull towards */
} mari_ragdoll_part;

/* A joint that is a part's, or lies above one. Those between the parts are held still. */
typedef struct mari_ragdoll_link {
    int joint;
    int parent; /* a link, or MARI_NONE */
    int part;   /* or MARI_NONE */
} mari_ragdoll_link;

typedef struct mari_ragdoll_capsule {
    int part;
    mari_vec3 ends[2]; /* from the part's centre of mass */
    float radius;
} mari_ragdoll_capsule;

/* A point of skin. It shares the ground that is found under the nearest end of a capsule. */
typedef struct mari_ragdoll_corner {
    int capsule, end;
    mari_vec3 point; /* from the part's centre of mass */
} mari_ragdoll_corner;

typedef struct mari_ragdoll_pair {
    int capsules[2];
    float distance; /* between their axes: less than the radii add up to if they overlap at rest */
} mari_ragdoll_pair;

struct mari_ragdoll {
    mari_arena arena;
    int joint_count; /* of the skeleton that it was made on */
    float gravity, friction, damping;
    float size; /* hips to head, to judge speeds by */
    int part_count;
    mari_ragdoll_part parts[MARI_RAGDOLL_MAX_PARTS];
    int part_of_bone[MARI_BONE_COUNT];
    int link_count;
    mari_ragdoll_link *links;
    int capsule_count;
    mari_ragdoll_capsule capsules[MARI_RAGDOLL_MAX_CAPSULES];
    int corner_count;
    mari_ragdoll_corner corners[MARI_RAGDOLL_MAX_COLLIDERS];
    int pair_count;
    mari_ragdoll_pair *pairs;
};

typedef struct mari_rigid_body {
    mari_vec3 position; /* of the centre of mass */
    mari_quat rotation;
    mari_vec3 velocity, spin;
    mari_vec3 socket; /* where its joint is on its parent, from the parent's centre of mass */
} mari_rigid_body;

/* The ground under one end of a capsule: the points with dot(normal, point) = level. */
typedef struct mari_ground_plane {
    bool exists;
    mari_vec3 normal;
    float level;
} mari_ground_plane;

typedef struct mari_ragdoll_forces {
    float gravity; /* in the model's lengths */
    float tone;    /* 0 to 1: what is left of the muscles' pull */
    float calm;    /* 0 to 1: extra damping, for a body that has all but stopped */
    mari_ground_plane ground[MARI_RAGDOLL_MAX_CAPSULES][2];
} mari_ragdoll_forces;

void mari_ragdoll_solve(mari_rigid_body *bodies, const mari_ragdoll *ragdoll,
                        const mari_ragdoll_forces *forces, float seconds);

static inline mari_vec3 mari_rigid_point(const mari_rigid_body *body, mari_vec3 point)
{
    return mari_vec3_add(body->position, mari_quat_rotate(body->rotation, point));
}

#endif
