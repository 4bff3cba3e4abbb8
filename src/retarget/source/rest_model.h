/* An MMD motion holds goals for its feet, so its model decides more than its rest pose. When the
 * rest file is a PMX model, the motion is solved again on that. */
#ifndef MARI_RETARGET_SOURCE_REST_MODEL_H
#define MARI_RETARGET_SOURCE_REST_MODEL_H

#include "asset/motion.h"
#include <marionette/retarget.h>

bool mari_has_rest_model(const mari_motion *motion, const mari_retarget_options *options);

/* Returns a motion for the caller to destroy, and changes `options` to suit it. `map` is room for
 * their bone map on the new skeleton. */
mari_motion *mari_solve_on_rest_model(const mari_motion *motion, mari_retarget_options *options,
                                      mari_humanoid *map, mari_error *error);

/* Names the keyed bones that an MMD motion's skeleton lacks. `solved` is for a motion from the
 * function above. */
void mari_warn_of_stray_keys(const mari_motion *motion, int clip, bool solved,
                             const mari_observer *observer);

#endif
