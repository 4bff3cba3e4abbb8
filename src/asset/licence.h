/* An avatar's licence as text. */
#ifndef MARI_ASSET_LICENCE_H
#define MARI_ASSET_LICENCE_H

#include "base/arena.h"
#include <marionette/avatar.h>

/* One line that names the avatar, its authors and its licence, for a file's copyright field.
 * Empty when nothing is known; NULL when the arena refuses. */
const char *mari_licence_credit(mari_arena *arena, const mari_licence *licence);

#endif
