/* Separating a take's travel from its poses. */
#ifndef MARI_RETARGET_PASSES_ROOT_MOTION_H
#define MARI_RETARGET_PASSES_ROOT_MOTION_H

#include "asset/take.h"

/* Keeps the travel, or moves it out of the poses into `take->travel`. */
bool mari_take_set_root_motion(mari_take *take, mari_root_motion root_motion, mari_error *error);

#endif
