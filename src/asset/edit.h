/* What makes an edit valid, whatever the avatar and the clip. */
#ifndef MARI_ASSET_EDIT_H
#define MARI_ASSET_EDIT_H

#include "base/error.h"
#include <marionette/edit.h>

enum { MARI_EDIT_KIND_COUNT = MARI_EDIT_GAZE + 1, MARI_HAND_SHAPE_COUNT = MARI_HAND_RELAXED + 1 };

/* The names that recipes use. */
extern const char *const mari_edit_verbs[MARI_EDIT_KIND_COUNT];
extern const char *const mari_hand_shape_names[MARI_HAND_SHAPE_COUNT];

/* What the edit acts on, as a recipe names it: "leftHand", "eyes" or "happy". */
const char *mari_edit_subject(const mari_edit *edit);

/* Whether an edit of that kind may name the bone. */
bool mari_edit_suits(mari_edit_kind kind, mari_bone bone);

static inline bool mari_edit_has_anchor(const mari_edit *edit)
{
    return edit->kind == MARI_EDIT_PIN || edit->kind == MARI_EDIT_LOOK;
}

/* Whether two edits are keys of one thing, which a spline may join. */
bool mari_edit_same_channel(const mari_edit *a, const mari_edit *b);

/* The error says only the cause. */
bool mari_edit_check(const mari_edit *edit, mari_error *error);

/* The twin of an expression that has a side; any other is its own. */
const char *mari_expression_mirror(const char *name);

#endif
