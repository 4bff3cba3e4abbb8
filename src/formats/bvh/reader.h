/* What the two halves of the BVH reader share: the place in the text, and the joints found. */
#ifndef MARI_FORMATS_BVH_READER_H
#define MARI_FORMATS_BVH_READER_H

#include "asset/motion.h"
#include "base/text.h"

/* A channel is its kind plus its axis, 0 for X. */
enum { BVH_POSITION = 0, BVH_ROTATION = 3, BVH_SCALE = 6, BVH_MOST_CHANNELS = 9 };

typedef struct bvh_joint {
    const char *name;
    int parent;
    mari_vec3 offset;
    int channel_count;
    uint8_t channels[BVH_MOST_CHANNELS];
} bvh_joint;

typedef struct bvh_reader {
    mari_arena *arena; /* for what is not kept */
    const mari_load_options *options;
    mari_error *error;
    const char *start, *at, *end;
    bvh_joint *joints;
    int joint_count, joint_capacity;
    int *columns; /* the joints that have channels, in the order in which a row lists them */
    int column_count, column_capacity;
} bvh_reader;

/* The first ends after the word MOTION, or at the end of a file that has only a skeleton. */
bool mari_bvh_read_hierarchy(mari_motion *motion, bvh_reader *reader);
bool mari_bvh_read_frames(mari_motion *motion, bvh_reader *reader);

static inline bool bvh_is_blank(char c)
{
    return (uint8_t)c <= ' ';
}

/* Skips blanks and # comments. False at the end of the text. */
bool mari_bvh_skip(bvh_reader *reader);

/* Consumes `keyword`, which is in lower case, if it comes next in any case. */
bool mari_bvh_accept(bvh_reader *reader, const char *keyword);

/* Consumes the next word if it is a number that a float can hold. */
bool mari_bvh_number(double *value, bvh_reader *reader);

/* Fails, saying what should have come next, and where. */
bool mari_bvh_expected(const bvh_reader *reader, const char *what);

#endif
