/* Time that a body spends in the air without a jump, as in capture from video. */
#ifndef MARI_RETARGET_SOURCE_FLOATING_H
#define MARI_RETARGET_SOURCE_FLOATING_H

#include "retarget/source/contacts.h"

/* `heights` receives, for each frame, the metres by which the whole body is off the floor where no
 * jump explains it, or 0. Returns the number of such frames. */
int mari_floor_find_floating(float *heights, const mari_source *source,
                             const mari_contacts *contacts);

#endif
