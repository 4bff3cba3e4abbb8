/* A clip: compressed, uniformly sampled animation of any skeleton. It is constant, and sampling
 * keeps no cache, so any number of characters and threads share one. pose.h plays it. */
#ifndef MARIONETTE_CLIP_H
#define MARIONETTE_CLIP_H

#include <marionette/skeleton.h>

MARI_BEGIN_C

typedef struct mari_clip mari_clip;

/* Something that happens at a moment, such as "leftFootDown". */
typedef struct mari_event {
    const char *name;
    float time;
} mari_event;

/* Arrays run frame by frame: `locals[frame * joint_count + joint]`. N frames span N - 1
 * intervals, so a loop's last frame repeats its first. */
typedef struct mari_clip_desc {
    const mari_skeleton *skeleton; /* borrowed: it must outlive the clip */
    const char *name;              /* may be NULL */
    int frame_count;
    float frame_rate;
    bool loops; /* times wrap round; otherwise they are clamped */
    const mari_transform *locals;

    int scalar_count; /* tracks of one number, such as expression and morph weights */
    const float *scalars;

    /* Where the character has got to at each frame, apart from `locals`, or NULL when it stays
     * put. Scale is ignored. */
    const mari_transform *travel;

    int event_count;
    const mari_event *events; /* in any order, from time 0 to the duration */
} mari_clip_desc;

typedef struct mari_clip_options {
    /* Metres. At no frame does a point within `shell` of a joint move further than this, in model
     * space. Halving it costs about a bit a key. */
    float tolerance;
    float shell;            /* metres; stands for the skin round a joint */
    float scalar_tolerance; /* in the tracks' own unit */
    mari_allocator allocator;
} mari_clip_options;

typedef struct mari_clip_info {
    const char *name;
    int frame_count;
    float frame_rate;
    float duration;
    bool loops;
    bool travels;
    int scalar_count;
    int event_count;
    const mari_event *events; /* in order of time */
    float tolerance;          /* that was asked for */
    float error;              /* the largest that compression measured, in metres */
    size_t memory_bytes;      /* as played, without the skeleton */
} mari_clip_info;

/* 0.1 mm at 3 cm, and 0.001 for scalars. */
MARI_API mari_clip_options mari_clip_defaults(void);

/* Compresses. `options` may be NULL. Fails with MARI_ERROR_LIMIT when floats cannot hold the
 * tolerance at the motion's size. The result is the same on every machine. */
MARI_API mari_clip *mari_clip_create(const mari_clip_desc *desc, const mari_clip_options *options,
                                     mari_error *error);
MARI_API void mari_clip_destroy(mari_clip *clip);

/* Replaces the content of `bytes` with a .mclip, with nothing more lost. With its skeleton it
 * stands alone; without, it is smaller and loads only on that skeleton. */
MARI_API bool mari_clip_to_bytes(mari_buffer *bytes, const mari_clip *clip, bool with_skeleton,
                                 mari_error *error);

/* Checks everything, and keeps no pointer to `bytes`. The clip borrows `skeleton`, which must have
 * the hierarchy and rest pose that it was made on; given NULL, it owns the one in the bytes. */
MARI_API mari_clip *mari_clip_from_bytes(mari_bytes bytes, const mari_skeleton *skeleton,
                                         const mari_allocator *allocator, mari_error *error);

/* Both last as long as the clip. */
MARI_API const mari_clip_info *mari_clip_describe(const mari_clip *clip);
MARI_API const mari_skeleton *mari_clip_skeleton(const mari_clip *clip);

/* One pose, with the same bits on every machine; mari_pose_evaluate is the fast way. Either output
 * may be NULL. */
MARI_API void mari_clip_sample(mari_transform *local, float *scalars, const mari_clip *clip,
                               float time);

/* The next two take times that have not been wrapped: from 0.9 to 3.1 on a one-second loop passes
 * its end three times. `to` may be less than `from`, for playing backwards. A time that is not
 * finite gives no travel and no events. */

/* How the character moves between two times, in its own space at `from`: multiply its placement
 * by this, on the right. The scale is 1. */
MARI_API mari_transform mari_clip_travel(const mari_clip *clip, double from, double to);

/* Counts the events from `from` up to but not including `to`, and writes the first `capacity` of
 * them in the order met. Steps that follow one another meet each event once. A clip that does not
 * loop also meets those at its very end, on the step that arrives there. */
MARI_API int mari_clip_events(const mari_event **events, int capacity, const mari_clip *clip,
                              double from, double to);

MARI_END_C

#endif
