/* A clip is compressed, uniformly sampled animation of any skeleton. It is constant and sampling
 * keeps no cache, so any number of characters and threads may share it. pose.h plays clips. */
#ifndef MARIONETTE_CLIP_H
#define MARIONETTE_CLIP_H

#include <marionette/skeleton.h>

MARI_BEGIN_C

typedef struct mari_clip mari_clip;

/* A named moment of a clip, such as "leftFootDown". */
typedef struct mari_event {
    const char *name;
    float time; /* seconds from the start of the clip */
} mari_event;

/* The frames to compress. Arrays are ordered by frame: `locals[frame * joint_count + joint]`. N
 * frames span N - 1 intervals, so the last frame of a loop repeats the first. */
typedef struct mari_clip_desc {
    const mari_skeleton *skeleton; /* borrowed, so it must outlive the clip */
    const char *name;              /* may be NULL */
    int frame_count;
    float frame_rate; /* frames per second */
    bool loops;       /* times wrap around if this is true, and are clamped otherwise */
    const mari_transform *locals;

    int scalar_count; /* the number of one-float tracks, such as expression and morph weights */
    const float *scalars;

    /* The root motion: the character's transform at each frame, which is not included in `locals`.
     * Its scale is ignored. NULL means that the character does not travel. */
    const mari_transform *travel;

    int event_count;
    const mari_event *events; /* in any order, with times from 0 to the duration */
} mari_clip_desc;

typedef struct mari_clip_options {
    /* The largest error allowed, in metres. It holds in model space, at every frame, for every
     * point within `shell` of a joint. Halving it costs about one bit per key. */
    float tolerance;
    float shell;            /* the distance from a joint to its skin, in metres */
    float scalar_tolerance; /* the largest error allowed in a scalar track */
    mari_allocator allocator;
} mari_clip_options;

typedef struct mari_clip_info {
    const char *name;
    int frame_count;
    float frame_rate; /* frames per second */
    float duration;   /* seconds */
    bool loops;
    bool travels; /* true if the clip has root motion */
    int scalar_count;
    int event_count;
    const mari_event *events; /* sorted by time */
    float tolerance;          /* the tolerance that was asked for, in metres */
    float error;              /* the largest error that compression measured, in metres */
    size_t memory_bytes;      /* the size in memory, without the skeleton */
} mari_clip_info;

/* Returns a tolerance of 0.1 mm, a shell of 3 cm, and a scalar tolerance of 0.001. */
MARI_API mari_clip_options mari_clip_defaults(void);

/* Compresses frames into a clip, with the same result on every machine. `options` may be NULL.
 * Fails with MARI_ERROR_LIMIT if the motion is too large for floats to meet the tolerance. */
MARI_API mari_clip *mari_clip_create(const mari_clip_desc *desc, const mari_clip_options *options,
                                     mari_error *error);
MARI_API void mari_clip_destroy(mari_clip *clip);

/* Replaces the content of `bytes` with a .mclip file, which adds no error. A file without the
 * skeleton is smaller, but you must supply that skeleton to load it. */
MARI_API bool mari_clip_to_bytes(mari_buffer *bytes, const mari_clip *clip, bool with_skeleton,
                                 mari_error *error);

/* Validates and loads a .mclip file, and keeps no pointer to `bytes`. The clip borrows `skeleton`,
 * which must have exactly the hierarchy and rest pose that the clip was made for; names may differ.
 * If `skeleton` is NULL, the clip owns the skeleton from the file.
 *
 * A small file can be large in memory. For untrusted files, use an allocator with a budget. */
MARI_API mari_clip *mari_clip_from_bytes(mari_bytes bytes, const mari_skeleton *skeleton,
                                         const mari_allocator *allocator, mari_error *error);

/* The pointers that these return are valid as long as the clip. */
MARI_API const mari_clip_info *mari_clip_describe(const mari_clip *clip);
MARI_API const mari_skeleton *mari_clip_skeleton(const mari_clip *clip);

/* Samples one pose, with the same bits on every machine. Either output may be NULL.
 * mari_pose_evaluate is faster. */
MARI_API void mari_clip_sample(mari_transform *local, float *scalars, const mari_clip *clip,
                               float time);

/* The next two functions take times that are not wrapped. For example, from 0.9 to 3.1 passes the
 * end of a one-second loop three times. To play backwards, make `to` less than `from`. A time that
 * is not finite gives no travel and no events. */

/* Returns the root motion between two times, in the character's own space at `from`. Multiply the
 * character's transform by it, on the right. Its scale is 1. */
MARI_API mari_transform mari_clip_travel(const mari_clip *clip, double from, double to);

/* Returns the number of events from `from` up to but not including `to`, and writes the first
 * `capacity` of them in playing order. Consecutive steps therefore report each event once. An event
 * at the very end of a clip that does not loop is reported by the step that reaches the end. */
MARI_API int mari_clip_events(const mari_event **events, int capacity, const mari_clip *clip,
                              double from, double to);

MARI_END_C

#endif
