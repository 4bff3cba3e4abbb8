/* Finding what would stop a retarget, before any of its long work. */
#ifndef MARI_RETARGET_CHECK_H
#define MARI_RETARGET_CHECK_H

#include <marionette/retarget.h>

/* mari_retarget starts with this. A job calls it for all of its clips before it fits the first. */
bool mari_retarget_check(const mari_avatar *avatar, const mari_motion *motion, int clip,
                         const mari_retarget_options *options, mari_error *error);

#endif
