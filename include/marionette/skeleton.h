/* A constant tree of joints, and the pass from local transforms to model space. */
#ifndef MARIONETTE_SKELETON_H
#define MARIONETTE_SKELETON_H

#include <marionette/math.h>

MARI_BEGIN_C

typedef struct mari_skeleton mari_skeleton;

typedef struct mari_skeleton_desc {
    int joint_count;
    const int *parents;         /* MARI_NONE for a root; otherwise lower than the joint's index */
    const mari_transform *rest; /* relative to the parent */
    const char *const *names;   /* UTF-8; may be NULL, and names may repeat */
} mari_skeleton_desc;

/* Copies the description. Any number of threads may share the result. */
MARI_API mari_skeleton *mari_skeleton_create(const mari_skeleton_desc *desc,
                                             const mari_allocator *allocator, mari_error *error);
MARI_API void mari_skeleton_destroy(mari_skeleton *skeleton);

MARI_API int mari_skeleton_joint_count(const mari_skeleton *skeleton);
MARI_API int mari_skeleton_parent(const mari_skeleton *skeleton, int joint);
MARI_API const char *mari_skeleton_name(const mari_skeleton *skeleton, int joint);

/* One local transform a joint. */
MARI_API const mari_transform *mari_skeleton_rest(const mari_skeleton *skeleton);

/* The first joint with exactly this name, or MARI_NONE. */
MARI_API int mari_skeleton_find(const mari_skeleton *skeleton, const char *name);

/* `model` receives one matrix a joint. The result is the same on every instruction set. */
MARI_API void mari_skeleton_to_model(mari_mat34 *model, const mari_skeleton *skeleton,
                                     const mari_transform *local);

MARI_END_C

#endif
