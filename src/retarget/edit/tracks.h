/* Edits over time. Keys of one thing whose ranges overlap make a track: a spline through their
 * values, which is eased in before the first and out after the last. */
#ifndef MARI_RETARGET_EDIT_TRACKS_H
#define MARI_RETARGET_EDIT_TRACKS_H

#include "asset/take.h"
#include "retarget/edit/posing.h"
#include "retarget/source/performance.h"

typedef struct mari_edit_track {
    mari_edit span; /* the first key, with the end and the ease out of the last */
    mari_curve vectors, turns;
    int first_frame, end_frame; /* it has no weight outside these; never a loop's last frame */
} mari_edit_track;

typedef struct mari_edit_tracks {
    const mari_performance *performance;
    mari_vec3 floor_velocity; /* with which a pin's place in the world moves */
    int count;
    mari_edit_track *of;
} mari_edit_tracks;

/* 1 while the key holds, and 0 outside its range. It does not wrap. */
float mari_edit_weight(const mari_edit *edit, float time);

/* The caller has set the first two members. Muted edits are left out. In a loop, each key is also
 * there a cycle earlier and a cycle later. Returns false when the arena refuses. */
bool mari_edit_tracks_build(mari_edit_tracks *tracks, const mari_edit *edits, int edit_count,
                            mari_arena *arena);

mari_edit_value mari_edit_track_sample(const mari_edit_tracks *tracks, const mari_edit_track *track,
                                       int frame);

/* What turns a move's vector to the world's axes at a frame, if a key holds there. */
mari_quat mari_edit_axes(const mari_performance *performance, mari_bone bone, int frame);

/* The nearest frame to a time, within the clip. */
int mari_edit_frame(const mari_performance *performance, float time);

/* The humanoid bones of a take as its `locals` have them. False when the arena refuses. */
bool mari_performance_from_take(mari_performance *performance, const mari_take *take,
                                mari_arena *arena);

#endif
