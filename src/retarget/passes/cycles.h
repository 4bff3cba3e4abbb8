/* Playing a loop several times in one take, as the user asks or as a spoken line needs. */
#ifndef MARI_RETARGET_PASSES_CYCLES_H
#define MARI_RETARGET_PASSES_CYCLES_H

#include "asset/take.h"
#include <marionette/retarget.h>

/* Replaces `*take`, whose travel is still in its poses, with a longer one where that is needed. A
 * single pose is held through the line. On failure `*take` stays as it was. */
bool mari_take_lengthen(mari_take **take, const mari_retarget_options *options, mari_error *error);

#endif
