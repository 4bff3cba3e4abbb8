/* Telling a clip that a game repeats from one that only ends where it began, as a jump does. */
#ifndef MARI_RETARGET_PASSES_REPEAT_H
#define MARI_RETARGET_PASSES_REPEAT_H

#include "asset/take.h"
#include <marionette/retarget.h>

/* On entry `take->loops` says that the seam is closed; on return, that players should repeat the
 * take. No frame changes. */
void mari_take_mark_repeat(mari_take *take, const mari_retarget_options *options);

#endif
