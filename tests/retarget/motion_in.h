/* What the tests of odd motion files share: people who move, and ways to look at the result. */
#ifndef MARI_TESTS_RETARGET_MOTION_IN_H
#define MARI_TESTS_RETARGET_MOTION_IN_H

#include "person.h"

/* The defaults, with no loop closed and the warnings sent to `warnings`, which may be NULL. */
mari_retarget_options options_warning(test_warnings *warnings);

/* Puts an ankle this many centimetres ahead of its hip joint and below it, with the sole level. */
void person_reach(person *who, int frame, int side, float ahead, float below);

/* Takes steps of 15 frames and 40 cm along +Z, each of which ends `rise` centimetres higher. The
 * soles stay level, and the foot that bears the body stays still. */
person *person_walking(int steps, float rise);

/* Bends both legs under level soles. Hips that follow sink so that the feet stay where they are. */
void person_crouch(person *who, int frame, float degrees, bool hips_follow);

/* Turns the whole motion, but not the rest pose, about the origin. */
void person_tip(person *who, mari_vec3 axis, float degrees);

/* The same motion, on a rig that rests in its first frame and knows no other pose. */
mari_motion *resting_in_first_frame(const mari_motion *motion);

/* Metres of the lower ankle above its height at rest. */
float lift_of(const mari_take *take, int frame);

/* Degrees between the trunk and the vertical. */
float lean_of(const mari_take *take, int frame);

#endif
