/* The parts of the face's pass that need no take. */
#ifndef MARI_RETARGET_PASSES_FACE_H
#define MARI_RETARGET_PASSES_FACE_H

#include "asset/avatar.h"
#include <marionette/secondary.h>

/* Fails on a bad track, and on an expression that the avatar lacks. `arena` is for scratch. */
bool mari_face_check(const mari_avatar *avatar, const mari_face_options *options, mari_arena *arena,
                     mari_error *error);

/* The time in a take at which its spoken line ends; 0 when there is none. */
bool mari_face_line_end(float *seconds, const mari_face_options *options, mari_error *error);

#endif
