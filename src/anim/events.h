/* Lists of events, for clips and takes. */
#ifndef MARI_ANIM_EVENTS_H
#define MARI_ANIM_EVENTS_H

#include "base/arena.h"
#include <marionette/clip.h>

/* Copies the events and their names, in order of time. Those at one time keep their order, and a
 * time past `duration` becomes `duration`. Check the arena afterwards. */
mari_event *mari_events_sorted_copy(mari_arena *arena, const mari_event *events, int count,
                                    float duration);

#endif
