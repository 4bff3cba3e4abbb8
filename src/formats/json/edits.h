/* An edit as the JSON object that a recipe holds. docs/reference/editing.md gives the form. */
#ifndef MARI_FORMATS_JSON_EDITS_H
#define MARI_FORMATS_JSON_EDITS_H

#include "asset/edit.h"
#include "base/arena.h"
#include "support/json.h"

/* The edit's name is copied into `arena`. The error says only the cause. */
bool mari_edit_from_json(mari_edit *edit, const json_t *object, mari_arena *arena,
                         mari_error *error);

/* Numbers are rounded to what can be seen. NULL without memory. */
json_t *mari_edit_to_json(const mari_edit *edit);

#endif
