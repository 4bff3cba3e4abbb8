/* Writing Alembic: the final vertices of every frame. Takes lie end to end on the timeline. */
#ifndef MARI_FORMATS_ALEMBIC_WRITE_H
#define MARI_FORMATS_ALEMBIC_WRITE_H

#include "asset/take.h"
#include <marionette/export.h>

/* Fills an empty buffer. There is at least one take, and `options` is never NULL. */
bool mari_alembic_write(mari_buffer *out, const mari_avatar *avatar, const mari_take *const *takes,
                        int take_count, const mari_export_options *options, mari_error *error);

#endif
