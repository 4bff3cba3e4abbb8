/* Finding which joint plays each humanoid bone. */
#ifndef MARI_RETARGET_MAP_MAPPING_H
#define MARI_RETARGET_MAP_MAPPING_H

#include "anim/humanoid.h"
#include "asset/motion.h"

/* By names where they give a whole humanoid, else by structure; failing both, `humanoid` holds
 * what the names gave. `motion`, whose skeleton it is, adds the evidence of its clips. `motion`
 * and `method` may be NULL. Fails only for lack of memory. */
bool mari_map_bones(mari_humanoid *humanoid, const char **method, const mari_skeleton *skeleton,
                    const mari_motion *motion, const mari_allocator *allocator, mari_error *error);

/* Gives a clip that moves another skeleton than the motion's map a map of its own. If no clip moves
 * the mapped skeleton, the other's map becomes the motion's. Fails only for lack of memory. */
bool mari_map_clips(mari_motion *motion, const mari_observer *observer, mari_error *error);

/* Fails with MARI_ERROR_NOT_HUMANOID, naming the required bones that are missing. */
bool mari_humanoid_check(const mari_humanoid *humanoid, mari_error *error);

/* A skeleton seen from the leaves, for the two methods below. */
typedef struct mari_joint_tree {
    const mari_skeleton *skeleton;
    int *first_child, *next_sibling;
    int *heir;    /* the child with the longest way to a leaf, or MARI_NONE */
    float *reach; /* that way's length */
} mari_joint_tree;

bool mari_joint_tree_build(mari_joint_tree *tree, const mari_skeleton *skeleton, mari_arena *arena);
int mari_common_ancestor(const mari_skeleton *skeleton, int a, int b);

/* `ancestor` must be the joint, or above it. */
int mari_steps_up(const mari_skeleton *skeleton, int joint, int ancestor);

enum { MARI_MAP_MOST_POSES = 9 };

typedef struct mari_posed_rig {
    const mari_joint_tree *tree;
    const mari_motion *motion; /* NULL for an avatar */
    int pose_count;            /* the rest pose, then frames of the longest clip */
    const mari_mat34 *poses[MARI_MAP_MOST_POSES];
} mari_posed_rig;

/* -1 where an avatar is under a mirroring scale, and otherwise 1. An avatar's map has the sides of
 * the unmirrored rig, as the map in a VRM does. */
float mari_rig_handedness(const mari_posed_rig *rig, int joint);

/* Returns the scheme's name, or NULL. A refusal of memory is left in the arena. */
const char *mari_map_by_names(mari_humanoid *humanoid, const mari_joint_tree *tree,
                              mari_arena *arena);
bool mari_map_by_structure(mari_humanoid *humanoid, const mari_posed_rig *rig);

/* Swaps each left and right bone that hang from each other's limb. */
void mari_map_uncross(mari_humanoid *map, const mari_skeleton *skeleton);

/* Swaps the arms, or the legs, of a complete map if its left is plainly the body's right. */
void mari_map_check_sides(mari_humanoid *map, const mari_posed_rig *rig);

/* Whether `base` is plainly a bone of the palm: one that starts near the wrist, and is longer than
 * the way there. */
bool mari_is_metacarpal(const mari_joint_tree *tree, int hand, int base);

/* Sets spine, chest and upper chest from the joints after the hips, up to and including `top`. */
void mari_map_spine(mari_humanoid *humanoid, const mari_skeleton *skeleton, int top);

/* Sets the fingers of a mapped hand from the shape of what hangs from it. */
void mari_map_fingers_by_structure(mari_humanoid *humanoid, const mari_joint_tree *tree, int side);

#endif
