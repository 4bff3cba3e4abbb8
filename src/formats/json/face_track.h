/* The JSON track of timed expressions and gaze that docs/reference/face.md describes. */
#ifndef MARI_FORMATS_JSON_FACE_TRACK_H
#define MARI_FORMATS_JSON_FACE_TRACK_H

#include "base/arena.h"
#include <marionette/curve.h>

typedef struct mari_face_track {
    int expression_count;
    const char **names;
    mari_curve *weights;
    mari_curve gaze; /* yaw and pitch in degrees; it has no keys when the track has no gaze */
} mari_face_track;

bool mari_face_track_read(mari_face_track *track, mari_arena *arena, mari_bytes text,
                          const mari_observer *observer, mari_error *error);

#endif
