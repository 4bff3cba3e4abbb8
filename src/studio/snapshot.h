/* A picture of what a studio shows, as `marionette render` draws one. */
#ifndef MARI_STUDIO_SNAPSHOT_H
#define MARI_STUDIO_SNAPSHOT_H

#include "studio/task.h"

/* The work of a MARI_TASK_PICTURE. An angle, a zoom or a time among its options replaces the
 * view's. */
bool mari_snapshot_save(const mari_task *task, const mari_observer *observer, mari_error *error);

#endif
