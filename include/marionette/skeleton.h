/* A skeleton is a tree of joints with a rest pose. It is constant, so any number of threads may
 * share it. */
#ifndef MARIONETTE_SKELETON_H
#define MARIONETTE_SKELETON_H

#include <marionette/math.h>

MARI_BEGIN_C

typedef struct mari_skeleton mari_skeleton;

typedef struct mari_skeleton_desc {
    int joint_count;
    const int *parents;         /* each is lower than the joint's own index; MARI_NONE for a root */
    const mari_transform *rest; /* the rest pose of each joint, relative to its parent */
    const char *const *names;   /* UTF-8 names, which may repeat; or NULL */
} mari_skeleton_desc;

/* Creates a skeleton from a copy of the description. */
MARI_API mari_skeleton *mari_skeleton_create(const mari_skeleton_desc *desc,
                                             const mari_allocator *allocator, mari_error *error);
MARI_API void mari_skeleton_destroy(mari_skeleton *skeleton);

MARI_API int mari_skeleton_joint_count(const mari_skeleton *skeleton);
MARI_API int mari_skeleton_parent(const mari_skeleton *skeleton, int joint);
MARI_API const char *mari_skeleton_name(const mari_skeleton *skeleton, int joint);

/* Returns the rest pose, with one local transform per joint. */
MARI_API const mari_transform *mari_skeleton_rest(const mari_skeleton *skeleton);

/* Returns the first joint with exactly this name, or MARI_NONE. */
MARI_API int mari_skeleton_find(const mari_skeleton *skeleton, const char *name);

/* Converts a local pose to model space. `model` receives one matrix per joint. The result is the
 * same on every instruction set. */
MARI_API void mari_skeleton_to_model(mari_mat34 *model, const mari_skeleton *skeleton,
                                     const mari_transform *local);

MARI_END_C

#endif
