/* The part of the face's pass that needs no take. */
#ifndef MARI_RETARGET_PASSES_FACE_H
#define MARI_RETARGET_PASSES_FACE_H

#include "asset/avatar.h"
#include <marionette/secondary.h>

/* Fails on a bad track, and on an expression that the avatar lacks. `arena` is for scratch. */
bool mari_face_check(const mari_avatar *avatar, const mari_face_options *options, mari_arena *arena,
                     mari_error *error);

#endif
