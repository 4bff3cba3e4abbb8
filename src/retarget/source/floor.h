/* The floor under a whole performance: hips that were held still, a slope and a drift.
 * Capture from video has all of these. */
#ifndef MARI_RETARGET_SOURCE_FLOOR_H
#define MARI_RETARGET_SOURCE_FLOOR_H

#include "retarget/source/contacts.h"

/* Sets a body whose hips never move on the floor. Then finds a slope or a drift, and removes it if
 * `level` is set, or else warns of it. Steps are left alone. False when the arena refuses. */
bool mari_floor_mend(mari_source *source, bool level, const char *clip_name,
                     const mari_observer *observer, mari_arena *arena);

#endif
