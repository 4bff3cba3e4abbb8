/* The terms of the two solves. A new kind of correction is a file that defines a mari_fit_term, and
 * a row of the table in terms.c. */
#ifndef MARI_RETARGET_FIT_TERMS_H
#define MARI_RETARGET_FIT_TERMS_H

#include "retarget/fit/fit.h"

enum { MARI_SOLVE_BODY = 1, MARI_SOLVE_ARMS = 2 };

/* Any function may be NULL. Each gets the `data` that `begin` made. A slot is a frame's place among
 * those that are being worked on, below `fit->slot_count`. */
typedef struct mari_fit_term {
    int solves; /* those that it takes part in */

    /* Whether the options ask for it. A term that is not wanted still begins and measures. */
    bool (*is_wanted)(const mari_fit *fit);

    /* Called once, on the plain rotation copy. Returns false when the arena refuses. */
    bool (*begin)(void **data, mari_fit *fit, mari_arena *arena);

    /* Whether the arms must move in the body's solve too, for the body to help them. */
    bool (*needs_arms)(const void *data, const mari_fit *fit);

    /* Costly work before each step. Calls for different slots run at once. */
    void (*search)(void *data, mari_fit *fit, int slot, int frame);

    /* Adds the equations of one frame alone, with mari_solver_add. */
    void (*add)(void *data, mari_fit *fit, int slot, int frame);

    /* Adds the equations between a frame and the one before. */
    void (*add_step)(void *data, mari_fit *fit, int frame);

    /* Raises its faults of one frame, which start below 0. Calls for different slots run at once.
     */
    void (*measure)(float *faults, void *data, mari_fit *fit, int slot, int frame);
    uint32_t faults; /* one bit for each fault that `measure` sets */
} mari_fit_term;

extern const mari_fit_term *const mari_fit_terms[];
extern const int mari_fit_term_count;

extern const mari_fit_term mari_ground_term, mari_clearance_term, mari_limbs_term,
    mari_meeting_term, mari_resting_term, mari_bearing_term, mari_rolls_term;
extern const mari_fit_term mari_skirt_term, mari_goal_term;

#endif
