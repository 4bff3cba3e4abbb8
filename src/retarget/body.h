/* The body's part of retargeting: from a clip to a take whose humanoid bones are final. */
#ifndef MARI_RETARGET_BODY_H
#define MARI_RETARGET_BODY_H

#include "asset/take.h"
#include <marionette/retarget.h>

/* Runs the rotation copy; trim, speed and mirror; loop closure; contacts and self-penetration.
 * The take has the source's expressions and gaze, its footsteps, and its travel still in. `report`
 * may be NULL. `height` receives the avatar's, from sole to top. */
mari_take *mari_retarget_body(mari_retarget_report *report, float *height,
                              const mari_avatar *avatar, const mari_motion *motion, int clip,
                              const mari_retarget_options *options, mari_error *error);

/* Turns twist bones on the forearms by their share of the wrist's roll. */
void mari_take_spread_twist(mari_take *take);

/* Keeps the travel, or moves it out of the poses into `take->travel`. */
bool mari_take_set_root_motion(mari_take *take, mari_root_motion root_motion, mari_error *error);

#endif
