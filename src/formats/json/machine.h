/* State machines as JSON. docs/reference/state-machine.md describes the file. */
#ifndef MARI_FORMATS_JSON_MACHINE_H
#define MARI_FORMATS_JSON_MACHINE_H

#include "base/arena.h"
#include <marionette/packaging.h>

/* The description lives in `arena`. Only mari_machine_create checks that it makes sense. */
bool mari_machine_read(mari_machine_desc *desc, mari_arena *arena, mari_bytes text,
                       const mari_package_info *package, const mari_observer *observer,
                       mari_error *error);

#endif
