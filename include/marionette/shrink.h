/* Smaller files, for downloads. docs/reference/small-downloads.md says what changes, and what reads
 * them. */
#ifndef MARIONETTE_SHRINK_H
#define MARIONETTE_SHRINK_H

#include <marionette/pool.h>

MARI_BEGIN_C

/* What compression cost. Each error is measured against the same file without it. */
typedef struct mari_shrink_report {
    size_t file_bytes;
    float position_error; /* metres: the farthest that a vertex or a joint moved, on any frame */
    float normal_error;   /* radians: the most that a normal of the mesh turned */
    /* In levels of 255: the root mean square over the visible pixels of the worst image. Alpha is
     * kept exactly. */
    float color_error;
    int dropped_morph_count;
} mari_shrink_report;

/* With all zeros, nothing changes. */
typedef struct mari_shrink_options {
    int texture_size; /* the longest side of an image, in pixels; 0 for no limit */
    /* Makes images WebP, rounds and packs vertices and keys, and drops the morph targets that no
     * clip or expression uses. */
    bool compress;
    bool all_morphs;            /* keeps those targets */
    mari_threads threads;       /* that encode the images */
    mari_shrink_report *report; /* filled when `compress` is set; may be NULL */
} mari_shrink_options;

MARI_END_C

#endif
