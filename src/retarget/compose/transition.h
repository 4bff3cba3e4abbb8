/* Where one clip of a sequence gives way to the next. */
#ifndef MARI_RETARGET_COMPOSE_TRANSITION_H
#define MARI_RETARGET_COMPOSE_TRANSITION_H

#include "retarget/compose/reel.h"

/* One clip as the search sees it. A loop has been unrolled far enough for any choice. */
typedef struct mari_stretch {
    const mari_reel *reel;
    int period; /* frames in a cycle; 0 for a clip that plays once */
    int length; /* frames that a loop is to play */
    int entry;  /* the middle of the transition into it */
    int free;   /* the first frame after that transition */
} mari_stretch;

/* Frame `leave + k` of the first clip is blended with `enter + k` of the second, for k from 0 to
 * `length`. The second is turned by `turn` from how the first lies. */
typedef struct mari_crossfade {
    int leave, enter, length;
    float turn;
    bool steps; /* both clips stand, in stances so unlike that each foot takes a step */
} mari_crossfade;

/* The frames to which a loop must be unrolled. */
int mari_stretch_frames(int period, int length, float blend, float frame_rate);

/* `blend` is in seconds, or below 0 to have it chosen. False when the arena refuses. */
bool mari_crossfade_choose(mari_crossfade *chosen, const mari_stretch *from, const mari_stretch *to,
                           float blend, mari_arena *arena);

#endif
