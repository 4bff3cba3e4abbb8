/* Turns the eyes towards a target, as the look-at of VRM does. */
#ifndef MARIONETTE_GAZE_H
#define MARIONETTE_GAZE_H

#include <marionette/expression.h>
#include <marionette/humanoid.h>
#include <marionette/skeleton.h>

MARI_BEGIN_C

typedef enum mari_gaze_kind {
    MARI_GAZE_NONE,
    MARI_GAZE_BONES,      /* rotates the eye joints */
    MARI_GAZE_EXPRESSIONS /* sets the weights of lookLeft, lookRight, lookUp and lookDown */
} mari_gaze_kind;

/* Maps angles from 0 to `input_max` linearly onto outputs from 0 to `output_max`. An output is an
 * angle or an expression weight. */
typedef struct mari_gaze_range {
    float input_max;
    float output_max;
} mari_gaze_range;

typedef struct mari_gaze_desc {
    mari_gaze_kind kind;
    mari_vec3 origin_in_head; /* the point between the eyes, in the head joint's space */
    mari_gaze_range inner, outer, down, up;
} mari_gaze_desc;

/* The direction of the gaze relative to the head, in radians. Positive yaw is to the character's
 * left, and positive pitch is down. */
typedef struct mari_gaze_angles {
    float yaw, pitch;
} mari_gaze_angles;

/* A description that is bound to a skeleton and its expressions. It holds no pointers. Its fields
 * are private, and are visible only so that it needs no allocation. */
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

/* Binds a description. If the humanoid has no head, the result has the kind MARI_GAZE_NONE and does
 * nothing. */
MARI_API mari_gaze mari_gaze_bind(const mari_gaze_desc *desc, const mari_skeleton *skeleton,
                                  const mari_humanoid *humanoid, const mari_expression *expressions,
                                  int expression_count);

/* In the next two functions, each array holds the items of `character_count` characters, one
 * character after another. */

/* Computes the angles from each character to its target, which is a point in that character's model
 * space. A target that is not finite gives angles of 0. */
MARI_API void mari_gaze_find_angles(mari_gaze_angles *angles, const mari_gaze *gaze,
                                    const mari_mat34 *model, const mari_vec3 *targets,
                                    int character_count);

/* Applies the angles. Depending on the kind of gaze, this replaces the eye rotations in `local` or
 * the four look expressions in `weights`. Either array may be NULL. */
MARI_API void mari_gaze_apply(mari_transform *local, float *weights, const mari_gaze *gaze,
                              const mari_gaze_angles *angles, int character_count);

MARI_END_C

#endif
