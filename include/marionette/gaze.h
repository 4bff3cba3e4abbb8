/* Where the eyes look: the look-at of VRM. */
#ifndef MARIONETTE_GAZE_H
#define MARIONETTE_GAZE_H

#include <marionette/expression.h>
#include <marionette/humanoid.h>
#include <marionette/skeleton.h>

MARI_BEGIN_C

typedef enum mari_gaze_kind {
    MARI_GAZE_NONE,
    MARI_GAZE_BONES,      /* the eye joints turn */
    MARI_GAZE_EXPRESSIONS /* lookLeft, lookRight, lookUp and lookDown are weighted */
} mari_gaze_kind;

/* Takes angles from 0 to `input_max` onto 0 to `output_max`: an angle, or an expression weight. */
typedef struct mari_gaze_range {
    float input_max;
    float output_max;
} mari_gaze_range;

typedef struct mari_gaze_desc {
    mari_gaze_kind kind;
    mari_vec3 origin_in_head;
    mari_gaze_range inner, outer, down, up;
} mari_gaze_desc;

/* Relative to the head. Yaw is positive to the character's left, pitch downwards. */
typedef struct mari_gaze_angles {
    float yaw, pitch;
} mari_gaze_angles;

/* A description with its joints and expressions looked up. It borrows nothing, and its fields
 * are private: it is open only so that it needs no allocation. */
typedef struct mari_gaze {
    mari_gaze_desc desc;
    int joint_count, expression_count;
    int head;
    mari_quat head_from_gaze; /* gaze space looks down +Z when the head is at rest */
    struct {
        int joint; /* or MARI_NONE */
        mari_quat rest;
        mari_quat parent_from_model;               /* at rest */
    } eyes[2];                                     /* left, right */
    int look_left, look_right, look_down, look_up; /* expressions, or MARI_NONE */
} mari_gaze;

/* Without a head the result is of kind MARI_GAZE_NONE, and does nothing. */
MARI_API mari_gaze mari_gaze_bind(const mari_gaze_desc *desc, const mari_skeleton *skeleton,
                                  const mari_humanoid *humanoid, const mari_expression *expressions,
                                  int expression_count);

/* In both, each array holds the items of `character_count` characters, one after another. */

/* The angles at which each character sees its target, a point in its own model space. One that is
 * not finite gives 0. */
MARI_API void mari_gaze_find_angles(mari_gaze_angles *angles, const mari_gaze *gaze,
                                    const mari_mat34 *model, const mari_vec3 *targets,
                                    int character_count);

/* Replaces the eyes' rotations in `local`, or the four look expressions in `weights`, as the kind
 * of gaze demands. Either may be NULL. */
MARI_API void mari_gaze_apply(mari_transform *local, float *weights, const mari_gaze *gaze,
                              const mari_gaze_angles *angles, int character_count);

MARI_END_C

#endif
