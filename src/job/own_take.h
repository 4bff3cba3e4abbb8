/* A model's own clip as a take, with the options that make sense without retargeting. */
#ifndef MARI_JOB_OWN_TAKE_H
#define MARI_JOB_OWN_TAKE_H

#include "job/recipe.h"
#include <marionette/retarget.h>

/* Follows the frame rate, the loop flag, the root motion and the placement. `motion` and `clip`
 * are as for mari_take_from_own_clip. */
mari_take *mari_own_take(const mari_avatar *avatar, const mari_motion *motion, int clip,
                         const mari_retarget_options *options, mari_error *error);

/* Warns of each of the recipe's clip settings that mari_own_take does not follow. */
void mari_own_take_warn(const mari_recipe *recipe, const mari_observer *observer);

#endif
