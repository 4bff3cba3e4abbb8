/* What dragging.c asks of drag_pose.c and drag_key.c, about the drag in the studio's editor. */
#ifndef MARI_STUDIO_DRAG_H
#define MARI_STUDIO_DRAG_H

#include "studio/model.h"

static inline const mari_performance *mari_drag_edited(const mari_studio *studio)
{
    return &studio->preview->trace.edited;
}

/* The first sets the editor's `posed` from its `start` and the drag. Both then show it. */
void mari_drag_pose(mari_studio *studio);
void mari_drag_show_posed(mari_studio *studio);

/* Selects the bone, with the key that the drag would change, if there is one. */
void mari_drag_select(mari_studio *studio);

/* Adds or changes a key, so that the clip has the editor's `posed`. False when it is refused. */
bool mari_drag_make_key(mari_studio *studio, bool goes_on);

#endif
