/* State machines as JSON. docs/state-machine.md describes the file. */
#ifndef MARI_PIPELINE_MACHINE_FILE_H
#define MARI_PIPELINE_MACHINE_FILE_H

#include "base/arena.h"
#include <marionette/packaging.h>

/* The description lives in `arena`. Only mari_machine_create checks that it makes sense. */
bool mari_machine_read(mari_machine_desc *desc, mari_arena *arena, mari_bytes text,
                       const mari_package_info *package, const mari_observer *observer,
                       mari_error *error);

#endif
