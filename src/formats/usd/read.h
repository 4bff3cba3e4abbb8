/* Reading USD, as text, as a crate or as an archive: one layer, with no composition. The avatar and
 * the motion of a file have the same joints. `options` is never NULL. */
#ifndef MARI_FORMATS_USD_READ_H
#define MARI_FORMATS_USD_READ_H

#include <marionette/load.h>

bool mari_usd_recognise(mari_bytes bytes);

mari_avatar *mari_avatar_from_usd(mari_bytes bytes, const mari_load_options *options,
                                  mari_error *error);
mari_motion *mari_motion_from_usd(mari_bytes bytes, const mari_load_options *options,
                                  mari_error *error);

#endif
