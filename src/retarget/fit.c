/* The two solves, and the measurements on either side of them. */
#include "retarget/fit.h"

static void add_body_terms(void *context, mari_solver *solver, int frame)
{
    mari_fit_add_ground(context, solver, frame);
}

static void add_arm_terms(void *context, mari_solver *solver, int frame)
{
    /* The body is still, but for skin that the arms drag along: its maps are redrawn now and then.
     */
    enum { steps_between_maps = 8 };
    mari_fit *fit = context;
    int slot = mari_solver_slot(solver, frame);
    if (fit->options->ground) mari_fit_add_ground(fit, solver, frame);
    if (slot == MARI_NONE) return;
    if (solver->step % steps_between_maps == 0)
        mari_volumes_pose(&fit->volumes, slot, &solver->frames[frame].skin);
    if (fit->options->clearance) mari_fit_add_clearance(fit, solver, frame);
    if (fit->options->touch) mari_fit_add_touches(fit, solver, frame);
}

bool mari_fit_begin(mari_fit *fit, mari_performance *performance, const mari_avatar *avatar,
                    mari_arena *arena)
{
    int slots = mari_min_int(performance->frame_count, MARI_SOLVER_WINDOW);
    return mari_solver_begin(&fit->solver, performance, fit->surface->size, arena) &&
           mari_volumes_build(&fit->volumes, avatar, &performance->figure, fit->surface, slots,
                              arena);
}

bool mari_fit_solve(mari_fit *fit, const mari_observer *observer, mari_arena *arena,
                    mari_error *error)
{
    if (fit->options->ground) {
        fit->moving = MARI_FREE_BODY | (mari_fit_arms_reach_floor(fit) ? MARI_FREE_ARMS : 0);
        if (!mari_solver_run(&fit->solver, fit->moving, add_body_terms, fit, "contacts", observer,
                             arena, error))
            return false;
    }
    if (!fit->options->clearance && !fit->options->touch) return true;
    if (!mari_fit_find_touches(fit, arena)) return mari_arena_fail(arena, error);
    fit->moving = MARI_FREE_ARMS;
    return mari_solver_run(&fit->solver, fit->moving, add_arm_terms, fit, "arms", observer, arena,
                           error);
}

void mari_fit_measure(mari_measure *measures, mari_fit *fit)
{
    int counts[MARI_FAULT_SEAM] = {0};
    for (int frame = 0; frame < fit->source->frame_count; frame++) {
        float faults[MARI_FAULT_SEAM];
        mari_fit_measure_ground(faults, fit, frame);
        faults[MARI_FAULT_PENETRATION] = mari_fit_measure_penetration(fit, frame);
        for (int fault = 0; fault < MARI_FAULT_SEAM; fault++) {
            mari_measure *measure = &measures[fault];
            if (faults[fault] < 0.0f) continue;
            measure->mean += (faults[fault] - measure->mean) / (float)++counts[fault];
            if (faults[fault] <= measure->worst) continue;
            measure->worst = faults[fault];
            measure->worst_frame = frame;
        }
    }
}
