/* A USD layer under construction. Failure is sticky, in the buffer and the arena. */
#ifndef MARI_FORMATS_USD_LAYER_H
#define MARI_FORMATS_USD_LAYER_H

#include "base/buffer.h"
#include "formats/usd/write.h"

typedef struct mari_usd_file {
    const char *path; /* relative to the layer; NULL for an image that is not written */
    mari_bytes bytes;
    uint32_t checksum;
    bool repeats; /* an earlier image has the same content */
} mari_usd_file;

typedef struct mari_usd_layer {
    mari_buffer *out;
    int depth;
    mari_arena *arena;
    const mari_avatar *avatar;
    const mari_take *const *takes;
    int take_count;
    const mari_export_options *options;
    const mari_usd_file *images; /* one for each of the avatar's */
    const char **material_ids, **mesh_ids;
} mari_usd_layer;

/* text.c */

/* Starts an indented line; the caller ends it. */
void mari_usd_start(mari_usd_layer *layer, const char *text);
/* A whole line. No real numbers, and no text from a file. */
void mari_usd_line(mari_usd_layer *layer, const char *format, ...) MARI_PRINTF(2);
/* A line of `declaration = value`, where the value is `width` floats. */
void mari_usd_value(mari_usd_layer *layer, const char *declaration, const void *floats, int width);

/* Opens a prim. `name`, the original of `id`, and the applied `schemas` may be NULL. */
void mari_usd_open(mari_usd_layer *layer, const char *type, const char *id, const char *name,
                   const char *schemas);
void mari_usd_close(mari_usd_layer *layer);

/* Any text, in quotes that it cannot break out of. */
void mari_usd_string(mari_buffer *out, const char *text);
void mari_usd_tuple(mari_buffer *out, const void *floats, int width);
void mari_usd_rotation(mari_buffer *out, mari_quat rotation);
void mari_usd_matrix(mari_buffer *out, mari_mat34 matrix);
void mari_usd_tuples(mari_buffer *out, const void *floats, int count, int width);
void mari_usd_strings(mari_buffer *out, const char *const *texts, int count);
void mari_usd_indices(mari_buffer *out, const uint32_t *indices, int count);

/* Goes before item `index` of a list. */
static inline void mari_usd_comma(mari_buffer *out, int index)
{
    if (index) mari_buffer_text(out, ", ");
}

/* Distinct ASCII identifiers, as near to `names` as may be. NULL when the arena refuses. */
const char **mari_usd_identifiers(mari_arena *arena, const char *const *names, int count,
                                  const char *fallback);

/* Time codes count frames of the first take. */
float mari_usd_time_code(const mari_usd_layer *layer, int take, int frame);

/* Writes `declaration.timeSamples`, with `sample` writing the value for each frame. */
typedef void mari_usd_sampler(mari_buffer *out, const void *context, const mari_take *take,
                              int frame);
void mari_usd_samples(mari_usd_layer *layer, const char *declaration, mari_usd_sampler *sample,
                      const void *context);

/* archive.c. The finished layer and its images. */

bool mari_usd_pack(mari_buffer *out, const mari_usd_layer *layer, mari_error *error);

/* materials.c */

/* The images that the materials will name, in the arena. NULL when it refuses. */
mari_usd_file *mari_usd_gather_images(mari_arena *arena, const mari_avatar *avatar,
                                      const mari_export_options *options,
                                      const mari_observer *observer);
void mari_usd_write_materials(mari_usd_layer *layer);

/* meshes.c */

/* Opens a Mesh prim with all but its points and normals. */
void mari_usd_open_mesh(mari_usd_layer *layer, int index, const char *schemas);
void mari_usd_extent(mari_buffer *out, const mari_vec3 *points, int count);
bool mari_usd_write_point_cache(mari_usd_layer *layer, mari_error *error);

/* skel.c */

void mari_usd_write_character(mari_usd_layer *layer);

#endif
