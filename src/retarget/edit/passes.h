/* The two passes that apply edits, and their check. */
#ifndef MARI_RETARGET_EDIT_PASSES_H
#define MARI_RETARGET_EDIT_PASSES_H

#include "retarget/pass_table.h"

/* Refuses an edit that names what the avatar lacks, or a time after the clip's `seconds`. */
bool mari_edits_check(const mari_avatar *avatar, const mari_retarget_options *options,
                      float seconds, mari_error *error);

bool mari_wants_edits(const mari_pass_state *state);

/* Poses the edited frames on top of the finished fit, and fits those frames again. */
mari_pass_function mari_pass_edit_body;

/* Adds the keyed expressions, gaze and looks to the take. */
mari_pass_function mari_pass_edit_face;

#endif
