/* What follows from the options of a clip, wherever they are read. */
#ifndef MARI_RETARGET_CHOICES_H
#define MARI_RETARGET_CHOICES_H

#include "asset/motion.h"
#include "asset/take.h"
#include <marionette/retarget.h>

/* A clip that is to repeat is closed into a loop, unless the options forbid it. */
mari_loop mari_chosen_loop(const mari_retarget_options *options);

const mari_humanoid *mari_chosen_map(const mari_retarget_options *options,
                                     const mari_motion *motion, const mari_motion_clip *clip);

/* For an avatar of that height, which is not above 0 when it is unknown. */
mari_transform mari_chosen_placement(const mari_retarget_options *options, float height);

/* The latest time that an event, a hold or an edit may have. A clip is rounded to whole frames,
 * and a loop may be given one more. */
float mari_latest_mark(float clip_seconds, float frame_rate);

/* Fails, because the option 'start' is not before `end`. */
bool mari_refuse_start(const mari_retarget_options *options, float end, mari_error *error);

#endif
