/* Fitting edited frames again, between neighbours that stay as they are. */
#ifndef MARI_RETARGET_EDIT_REFIT_H
#define MARI_RETARGET_EDIT_REFIT_H

#include "retarget/edit/goals.h"
#include "retarget/pass_table.h"

/* Each array has an item for each frame. */
typedef struct mari_refit {
    const mari_figure_pose *before; /* the edits; the state's target holds the poses after them */
    const mari_goals *goals;
    const int *solves; /* MARI_SOLVE_BODY, MARI_SOLVE_ARMS, both or neither */
    const bool *has_changed;
} mari_refit;

bool mari_fit_edited_frames(mari_pass_state *state, const mari_refit *refit, mari_error *error);

#endif
