/* A bake as a set of named files, wherever they are kept. The names follow from the counts
 * in the manifest, which holds no path that a reader would follow. */
#ifndef MARI_FORMATS_BAKE_FILES_H
#define MARI_FORMATS_BAKE_FILES_H

#include "asset/bake.h"
#include "support/json.h"
#include <marionette/pool.h>

typedef struct mari_bake_writer {
    bool (*put)(void *context, const char *name, mari_bytes bytes, mari_error *error);
    void *context;
    mari_error *error;
    json_t *names; /* of the files so far; start with NULL */
    mari_threads threads;
    bool compressed;
    size_t byte_count; /* of the files so far */
} mari_bake_writer;

/* Adds any file to the bake's, and to the list in its manifest. */
bool mari_bake_put(mari_bake_writer *writer, const char *name, mari_bytes bytes);

/* The arrays and the layers. */
bool mari_bake_put_data(mari_bake_writer *writer, const mari_bake *bake);

/* The layers in each block format, if the bake has them. */
bool mari_bake_put_blocks(mari_bake_writer *writer, const mari_bake *bake);

/* Each material's base colour texture over its UDIM tile, as <stem>.1001.png and on. */
bool mari_bake_put_udim(mari_bake_writer *writer, const mari_bake *bake, const char *stem);

/* Writes the manifest if all before it was `done`, and releases the writer either way. */
bool mari_bake_finish(mari_bake_writer *writer, const mari_bake *bake, bool done);

/* Encodes `count` pictures side by side. `paint` fills `pixels`, from `arena` if it needs to. */
typedef struct mari_bake_gallery {
    int count;
    const mari_bake *bake;
    const char *stem;
    int first_number; /* in the names: <stem>.<number>.png */
    void (*paint)(mari_pixels *pixels, mari_arena *arena, const mari_bake *bake, int index);
} mari_bake_gallery;

bool mari_bake_put_gallery(mari_bake_writer *writer, const mari_bake_gallery *gallery);

typedef struct mari_bake_source {
    /* Replaces the content of `bytes`, and refuses a file above `limit`. */
    bool (*get)(mari_buffer *bytes, void *context, const char *name, size_t limit,
                mari_error *error);
    void *context;
} mari_bake_source;

mari_bake *mari_bake_read(mari_bake_source source, const mari_load_options *options,
                          mari_error *error);

#endif
