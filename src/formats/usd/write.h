/* Writing USD: a UsdSkel character, or a time-sampled point cache. Takes lie end to end on the
 * timeline. Each function fills an empty buffer; `options` is never NULL. */
#ifndef MARI_FORMATS_USD_WRITE_H
#define MARI_FORMATS_USD_WRITE_H

#include "asset/take.h"
#include <marionette/export.h>

/* The text alone. It names textures that mari_usda_save provides. */
bool mari_usda_write(mari_buffer *out, const mari_avatar *avatar, const mari_take *const *takes,
                     int take_count, const mari_export_options *options, mari_error *error);

/* Writes that text to `path`, and the textures under "textures/" beside it: all or none. They are
 * named by their content, so layers in one folder share them and none disturbs another's. */
bool mari_usda_save(const char *path, mari_bytes text, const mari_avatar *avatar,
                    const mari_export_options *options, mari_error *error);

/* The text and its textures in one archive. */
bool mari_usdz_write(mari_buffer *out, const mari_avatar *avatar, const mari_take *const *takes,
                     int take_count, const mari_export_options *options, mari_error *error);

#endif
