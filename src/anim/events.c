#include "anim/events.h"

#include "math/geometry.h"

/* An insertion sort, since most lists come sorted. */
mari_event *mari_events_sorted_copy(mari_arena *arena, const mari_event *events, int count,
                                    float duration)
{
    mari_event *sorted = MARI_NEW(arena, mari_event, count);
    for (int index = 0; sorted && index < count; index++) {
        mari_event event = {mari_arena_string(arena, events[index].name),
                            mari_min(events[index].time, duration)};
        int at = index;
        for (; at > 0 && sorted[at - 1].time > event.time; at--) sorted[at] = sorted[at - 1];
        sorted[at] = event;
    }
    return sorted;
}
