/* From takes and motions to runtime clips. */
#ifndef MARI_PACK_CLIPS_H
#define MARI_PACK_CLIPS_H

#include "asset/motion.h"
#include "asset/take.h"
#include <marionette/clip.h>

/* What mari_clip_from_take compresses, for a caller who wants to change it first. It borrows from
 * the take and the arena. False when the arena refuses. */
bool mari_take_clip_desc(mari_clip_desc *desc, mari_arena *arena, const mari_take *take);

typedef struct mari_frames_options {
    float frame_rate;      /* 0 for the motion's own, or else 30 */
    float metres_per_unit; /* 0 for the file's own, or else a guess from the skeleton's size */
    mari_observer observer;
} mari_frames_options;

/* One clip of a motion on its own skeleton, in metres, ready to compress. */
typedef struct mari_motion_frames {
    mari_arena arena;
    mari_skeleton *skeleton;
    mari_clip_desc desc; /* its scalars are the clip's morph and expression weights, in order */
    bool size_is_guess;  /* neither the file nor the options gave a unit */
} mari_motion_frames;

/* The rate is adjusted so that the frames span the clip exactly. Borrows nothing from the motion.
 * Release the frames whether or not this succeeds. */
bool mari_motion_frames_sample(mari_motion_frames *frames, const mari_motion *motion, int clip,
                               const mari_frames_options *options, mari_error *error);
void mari_motion_frames_release(mari_motion_frames *frames);

/* Puts the frames on another skeleton of the same rig, which they then borrow. Joints are matched
 * by name, and must hang from the same parents. Those that the motion lacks stay at rest. Frames
 * whose size is a guess take the size of that skeleton. */
bool mari_motion_frames_rebind(mari_motion_frames *frames, const mari_skeleton *skeleton,
                               const mari_observer *observer, mari_error *error);

/* The clip with this name, or given NULL the first that moves. Warns of others that move. */
bool mari_motion_pick_clip(int *clip, const mari_motion *motion, const char *name,
                           const mari_observer *observer, mari_error *error);

#endif
