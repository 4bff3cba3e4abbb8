/* A compressed bake: its arrays packed, and its pictures as WebP. */
#ifndef MARI_FORMATS_BAKE_COMPRESSED_H
#define MARI_FORMATS_BAKE_COMPRESSED_H

#include "formats/bake/files.h"
#include <marionette/shrink.h>

/* A copy whose floats are rounded so that they pack well. It lives in `arena`, and shares the rest
 * with `bake`. Every frame of both is decoded, for the errors in `report`. */
const mari_bake *mari_bake_round(mari_shrink_report *report, mari_arena *arena,
                                 const mari_bake *bake, mari_threads threads, mari_error *error);

/* Together, in place of mari_bake_put_data. They mark the bake as compressed. */
bool mari_bake_put_packed_arrays(mari_bake_writer *writer, const mari_bake *bake);
bool mari_bake_put_packed_pictures(mari_bake_writer *writer, const mari_bake *bake,
                                   float *color_error);

/* Both fill a bake whose manifest has been checked. `limit` is that of a file's size. */
bool mari_bake_read_packed_arrays(mari_bake *bake, mari_bake_source source, size_t limit,
                                  mari_error *error);
bool mari_bake_read_packed_pictures(mari_bake *bake, mari_bake_source source, size_t limit,
                                    mari_error *error);

#endif
