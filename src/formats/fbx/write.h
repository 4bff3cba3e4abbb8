/* Writing binary FBX 7.4. */
#ifndef MARI_FORMATS_FBX_WRITE_H
#define MARI_FORMATS_FBX_WRITE_H

#include "asset/take.h"
#include <marionette/export.h>

/* Fills an empty buffer: centimetres, +Y up, one skeleton under one root, and a stack a take. */
bool mari_fbx_write(mari_buffer *out, const mari_avatar *avatar, const mari_take *const *takes,
                    int take_count, const mari_export_options *options, mari_error *error);

#endif
