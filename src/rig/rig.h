/* What the rigger's stages share. They run in this order: the surface is gathered and stood up,
 * the joints are found, the vertices are weighted, and the avatar is rebuilt around them. */
#ifndef MARI_RIG_RIG_H
#define MARI_RIG_RIG_H

#include "asset/avatar.h"
#include <marionette/rig.h>

/* All of a model's meshes as one, in the pose in which it was modelled. Vertices are counted across
 * the meshes, as the avatar counts them, and are not welded. Once it is stood up it is in metres,
 * faces +Z with its left at +X and its midline on X = 0, and has its soles on Y = 0. */
typedef struct mari_rig_surface {
    const mari_avatar *source; /* for the names of meshes and materials */
    int vertex_count;
    mari_vec3 *positions, *normals;
    int *meshes, *materials; /* of each vertex */
    int triangle_count;
    uint32_t *indices; /* three a triangle, counter-clockwise */
    float height;
} mari_rig_surface;

/* The humanoid's joints, in the surface's space and pose. */
typedef struct mari_rig_joints {
    bool has[MARI_BONE_COUNT];
    mari_vec3 at[MARI_BONE_COUNT];
    /* Where each bone ends: at the next joint of its chain, or else at the top of the head, the tip
     * of a finger or of the toes. A hand ends among its knuckles, and a mitten at its tip. */
    mari_vec3 end[MARI_BONE_COUNT];
    mari_vec3 back_of_hand[2]; /* the unit normal of each hand, left first */
} mari_rig_joints;

/* The bones that move one vertex: heaviest first, summing to 1, none twice. Where the weight is 0
 * the bone is the hips. */
typedef struct mari_rig_influence {
    uint16_t bones[4]; /* mari_bone */
    float weights[4];
} mari_rig_influence;

/* What a studio needs to show the joints and to move them. */
typedef struct mari_rig_result {
    mari_rig_joints joints;
    mari_transform surface_from_model; /* the model's space is that of mari_rig_joint */
} mari_rig_result;

/* As mari_avatar_rig. `result` may be NULL. Advice on placing joints names `joints_option`. */
bool mari_rig_avatar(mari_rig_result *result, mari_avatar *avatar, const mari_rig_options *options,
                     const char *joints_option, mari_error *error);

/* surface.c */

/* In the model's own space. False when the arena refuses. */
bool mari_rig_gather(mari_rig_surface *surface, mari_arena *arena, const mari_avatar *avatar);
void mari_rig_move_surface(mari_rig_surface *surface, mari_transform move);

/* joints.c */

/* Stands the surface up, and finds the joints in it. */
bool mari_rig_find_joints(mari_rig_result *result, mari_rig_surface *surface,
                          const mari_rig_options *options, const char *joints_option,
                          mari_arena *scratch, mari_error *error);

/* assemble.c */

/* Replaces the avatar's skeleton and skin. The meshes stay in the surface's pose and space, as the
 * bind pose, and the joints rest in a T-pose with no rotation. Bind `i` is of joint `i`. */
bool mari_rig_assemble(mari_avatar *avatar, const mari_rig_surface *surface,
                       const mari_rig_result *found, const mari_rig_influence *influences,
                       mari_arena *scratch, mari_error *error);

/* The root of an item in a forest of disjoint sets. */
static inline int mari_rig_root(int *parents, int item)
{
    while (parents[item] != item) item = parents[item] = parents[parents[item]];
    return item;
}

#endif
