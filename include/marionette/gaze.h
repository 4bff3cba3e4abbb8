/* Where the eyes look: the look-at of VRM. */
#ifndef MARIONETTE_GAZE_H
#define MARIONETTE_GAZE_H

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

MARI_END_C

#endif
