/* The unit of length of a motion whose file may not state one. */
#ifndef MARI_RETARGET_SOURCE_UNITS_H
#define MARI_RETARGET_SOURCE_UNITS_H

#include "asset/motion.h"

typedef struct mari_unit {
    float metres;  /* for one unit of the file's numbers */
    bool is_guess; /* the file neither states it nor shows what wrote it */
} mari_unit;

/* The file's own unit if it has one. Otherwise, the common unit that makes the legs most like an
 * adult's, or failing that, whatever unit gives the skeleton a person's size. `leg_length` is from
 * the hip joint to the ankle in the motion's rest pose, or 0 for a skeleton that is not humanoid.
 */
mari_unit mari_motion_unit(const mari_motion *motion, float leg_length);

#endif
