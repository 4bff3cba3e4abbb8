/* A reel: a source's frames with all that belongs to them, so that they can be cut, repeated and
 * blended before the fit. Its floor is at height 0. */
#ifndef MARI_RETARGET_COMPOSE_REEL_H
#define MARI_RETARGET_COMPOSE_REEL_H

#include "asset/take.h"
#include "retarget/compose/keys.h"
#include "retarget/source/contacts.h"

/* An event, or an edit or a hold of a part, and where it now lies. */
typedef struct mari_mark {
    const char *event; /* one of these three is set */
    const mari_edit *edit;
    const mari_hold *hold;
    float start, end;
    float pace;    /* by which its eases are shortened */
    bool whole;    /* it lasts as long as the reel, however often that plays */
    bool mirrored; /* an edit is for the other side */
} mari_mark;

typedef struct mari_reel {
    mari_performance performance;
    mari_contacts contacts;
    bool repeats; /* a loop that a game would repeat, which may be entered and left anywhere */

    int face_width; /* for each frame: the avatar's expressions, then the gaze's yaw and pitch */
    float *face;
    bool has_gaze;

    mari_key_table keys; /* on extra bones and morph targets */

    int mark_count, mark_capacity;
    mari_mark *marks; /* in any order */
} mari_reel;

static inline int mari_reel_last(const mari_reel *reel)
{
    return reel->performance.frame_count - 1;
}

static inline float mari_reel_seconds(const mari_reel *reel)
{
    return (float)mari_reel_last(reel) / reel->performance.frame_rate;
}

static inline float *mari_reel_face(const mari_reel *reel, int frame)
{
    return reel->face + (size_t)frame * (size_t)reel->face_width;
}

/* All that return a bool are false when the arena refuses. */

/* Blank frames on the figure of `like`, with no loop and no marks. */
bool mari_reel_begin(mari_reel *reel, const mari_reel *like, int frame_count, mari_arena *arena);

/* `by` is a move over the floor. */
void mari_reel_copy_frame(mari_reel *to, int frame, const mari_reel *from, int from_frame,
                          mari_transform by);

bool mari_reel_add_mark(mari_reel *reel, mari_mark mark, mari_arena *arena);

/* Adds what the marks of `from` cover from frame `first` up to `end`, `shift` frames later. An
 * `end` past its last frame takes those on that frame too. */
bool mari_reel_copy_marks(mari_reel *to, const mari_reel *from, int first, int end, int shift,
                          mari_arena *arena);

/* Plays a loop, or holds a single pose, for `frame_count` frames. Whole cycles are still a loop. */
bool mari_reel_unroll(mari_reel *reel, int frame_count, mari_arena *arena);

bool mari_reel_crop(mari_reel *reel, int first, int last, mari_arena *arena);

/* Gives a clip that walks on the spot the travel that its feet imply. */
void mari_reel_set_walking(mari_reel *reel);

/* Copies the frames onto the figure of `other`, whose legs are as long. */
bool mari_reel_recast(mari_reel *reel, const mari_reel *other, mari_arena *arena);

/* Gives the figure the fingers that only `other` has, held straight. */
void mari_reel_add_fingers(mari_reel *reel, const mari_reel *other);

/* In join.c. The reels share a figure and travel over a still floor, and are used up. `cycles` has
 * how often each plays, which is above 1 only for one that repeats. */
bool mari_reels_join(mari_reel *joined, mari_reel *reels, const mari_clip_part *parts,
                     const int *cycles, int count, mari_arena *arena);

/* In layer.c. How many times a loop must play under a layer. */
int mari_layer_cycles(const mari_reel *base, const mari_reel *over, const mari_clip_layer *layer);
bool mari_reel_layer(mari_reel *base, mari_reel *over, const mari_clip_layer *layer,
                     mari_arena *arena);

#endif
