/* The floor under a whole performance: hips that were held still, a slope, a drift, and time in the
 * air. Capture from video has all of these. */
#ifndef MARI_RETARGET_SOURCE_FLOOR_H
#define MARI_RETARGET_SOURCE_FLOOR_H

#include "retarget/source/contacts.h"

/* Sets a body whose hips never move on the floor. Then finds a slope or a drift, and removes it if
 * `level` is set, or else warns of it. Steps are left alone. False when the arena refuses. */
bool mari_floor_mend(mari_source *source, bool level, const char *clip_name,
                     const mari_observer *observer, mari_arena *arena);

/* `heights` receives, for each frame, the metres by which the whole body is off the floor where no
 * jump explains it, or 0. Returns the number of such frames. */
int mari_floor_find_floating(float *heights, const mari_source *source,
                             const mari_contacts *contacts);

#endif
