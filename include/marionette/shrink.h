/* The options that make exports and packages smaller. docs/reference/small-downloads.md says what
 * they change, and which programs can read the result. */
#ifndef MARIONETTE_SHRINK_H
#define MARIONETTE_SHRINK_H

#include <marionette/pool.h>

MARI_BEGIN_C

/* The result of compression. Each error is measured against the same file without compression. */
typedef struct mari_shrink_report {
    size_t file_bytes;
    float position_error; /* the farthest that a vertex or joint moved in any frame, in metres */
    float normal_error;   /* the largest angle by which a normal turned, in radians */
    /* The root mean square error over the visible pixels of the worst image, on a scale of 0 to
     * 255. Alpha has no error. */
    float color_error;
    int dropped_morph_count;
} mari_shrink_report;

/* A zeroed struct changes nothing. */
typedef struct mari_shrink_options {
    int texture_size; /* the longest side of an image, in pixels; 0 sets no limit */
    /* Stores images as WebP, rounds and packs vertices and keys, and drops the morph targets that
     * no clip or expression uses. */
    bool compress;
    bool all_morphs;            /* keeps those unused morph targets */
    mari_threads threads;       /* the threads that encode the images */
    mari_shrink_report *report; /* receives the result if `compress` is set; may be NULL */
} mari_shrink_options;

MARI_END_C

#endif
