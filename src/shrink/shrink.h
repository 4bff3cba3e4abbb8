/* A copy of an avatar and its takes that makes a smaller file. Exports and packages both start
 * from it. Joints, materials and vertices keep their numbers. */
#ifndef MARI_SHRINK_SHRINK_H
#define MARI_SHRINK_SHRINK_H

#include "asset/take.h"
#include <marionette/morph.h>
#include <marionette/shrink.h>

/* What the file that is to be written needs. */
typedef struct mari_shrink_plan {
    mari_shrink_options options;
    mari_observer observer;
    bool has_images, has_thumbnail;
    int weight_steps, normal_steps; /* from 0 to 1 */
    /* An unused morph target loses its deltas, and the others keep their numbers. */
    bool keeps_morph_numbers;
    int corrective_count; /* whose morph targets are in use */
    const mari_corrective *correctives;
    /* A key as a player will read it from the file; NULL when the writer measures that itself. */
    mari_quat (*stored_rotation)(mari_quat rotation);
} mari_shrink_plan;

/* It shares what has not changed with the originals, which must outlive it. */
typedef struct mari_shrunk {
    mari_arena arena;
    const mari_avatar *avatar;
    const mari_take *const *takes;
    mari_shrink_report report;
} mari_shrunk;

/* Release `shrunk` whatever happens. */
bool mari_shrink(mari_shrunk *shrunk, const mari_avatar *avatar, const mari_take *const *takes,
                 int take_count, const mari_shrink_plan *plan, mari_error *error);

/* Gives the report to whoever asked for it, once the file is made. */
void mari_shrunk_report(const mari_shrunk *shrunk, const mari_shrink_options *options,
                        size_t file_bytes);

void mari_shrunk_release(mari_shrunk *shrunk);

#endif
