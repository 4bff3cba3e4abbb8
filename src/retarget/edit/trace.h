/* What an editor needs to know of a retargeting, to turn a drag into a key. */
#ifndef MARI_RETARGET_EDIT_TRACE_H
#define MARI_RETARGET_EDIT_TRACE_H

#include "retarget/edit/tracks.h"

/* The bones that a move can name: the end and the middle of each limb, and the hips. */
enum { MARI_MOVER_COUNT = 2 * MARI_LIMB_COUNT + 1 };

/* A number below MARI_MOVER_COUNT, or MARI_NONE for any other bone. */
static inline int mari_mover_of(mari_bone bone)
{
    if (!mari_edit_suits(MARI_EDIT_MOVE, bone)) return MARI_NONE;
    int limb = mari_limb_of(bone);
    if (limb == MARI_NONE) return MARI_MOVER_COUNT - 1;
    return 2 * limb + (bone == mari_limb_bones_of((mari_limb)limb).end);
}

typedef struct mari_trace_frame {
    mari_vec3 unmoved[MARI_MOVER_COUNT]; /* where each bone is before its own moves */
    float holds[MARI_LIMB_COUNT];        /* as mari_pose_hold_ends takes them */
    unsigned planted;                    /* a bit for each mari_support, after the edits */
} mari_trace_frame;

/* It is in the world of the edits: one cycle, with its travel, and not placed. */
typedef struct mari_edit_trace {
    mari_performance edited;
    mari_trace_frame *frames; /* NULL when there is no trace */
} mari_edit_trace;

/* mari_retarget, with the same take. The trace's arrays are allocated from `arena`. */
mari_take *mari_retarget_traced(mari_retarget_report *report, mari_edit_trace *trace,
                                mari_arena *arena, const mari_avatar *avatar,
                                const mari_motion *motion, int clip,
                                const mari_retarget_options *options, mari_error *error);

#endif
