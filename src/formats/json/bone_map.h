/* Bone map files: which joint, by name, plays each humanoid bone. */
#ifndef MARI_FORMATS_JSON_BONE_MAP_H
#define MARI_FORMATS_JSON_BONE_MAP_H

#include "support/json.h"
#include <marionette/humanoid.h>
#include <marionette/skeleton.h>

/* Every bone, with null for those not mapped. A joint whose name does not tell it from an earlier
 * one is given by its number. */
json_t *mari_bone_map_json(const mari_humanoid *humanoid, const mari_skeleton *skeleton);

/* Appends the file. */
bool mari_bone_map_write(mari_buffer *out, const mari_humanoid *humanoid,
                         const mari_skeleton *skeleton, mari_error *error);

/* `encoding` and `observer` are as for mari_stored_parse. */
bool mari_bone_map_read(mari_humanoid *humanoid, mari_bytes text, const mari_skeleton *skeleton,
                        const char *encoding, const mari_observer *observer, mari_error *error);

#endif
