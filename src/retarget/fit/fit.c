/* The two solves, and the measurements on either side of them. */
#include "retarget/fit/fit.h"

static void add_body_terms(void *context, mari_solver *solver, int frame)
{
    mari_fit_add_ground(context, solver, frame);
}

static void search_slot(void *context, int slot, int worker)
{
    /* In the arm solve the body moves only where the arms pull its skin along. So its maps are
     * drawn at the first step, and once more at this one, when the arms have nearly settled. */
    enum { redrawing_step = 8 };
    (void)worker;
    mari_fit *fit = context;
    const mari_solver *solver = &fit->solver;
    int frame = (solver->window_start + slot) % (fit->source->frame_count - fit->source->loops);
    if (solver->step == 0 || solver->step == redrawing_step) {
        mari_fit_pose_volumes(fit, slot, frame);
    }
    if (fit->options->clearance) mari_fit_find_penetrations(fit, slot, frame, true);
}

static void search_window(void *context, mari_solver *solver)
{
    mari_fit *fit = context;
    mari_workers_for(fit->workers, solver->window_length, search_slot, fit);
}

static void add_arm_terms(void *context, mari_solver *solver, int frame)
{
    mari_fit *fit = context;
    if (fit->options->ground) mari_fit_add_ground(fit, solver, frame);
    if (mari_solver_slot(solver, frame) == MARI_NONE) return;
    if (fit->options->clearance) mari_fit_add_clearance(fit, solver, frame);
    if (fit->options->touch) mari_fit_add_touches(fit, solver, frame);
}

bool mari_fit_begin(mari_fit *fit, mari_performance *performance, const mari_avatar *avatar,
                    mari_arena *arena)
{
    int slots = mari_min_int(performance->frame_count, MARI_SOLVER_WINDOW);
    fit->penetrations = mari_arena_alloc(arena, (size_t)slots, sizeof *fit->penetrations);
    fit->safe_spheres = MARI_NEW(arena, mari_safe_sphere,
                                 (size_t)slots * (size_t)mari_fit_arm_patch_count(fit->surface));
    fit->faults = mari_arena_alloc(arena, (size_t)performance->frame_count, sizeof *fit->faults);
    return mari_solver_begin(&fit->solver, performance, fit->surface->size, arena) &&
           mari_volumes_build(&fit->volumes, avatar, &performance->figure, fit->surface, slots,
                              arena);
}

bool mari_fit_solve_ground(mari_fit *fit, const mari_observer *observer, mari_arena *arena,
                           mari_error *error)
{
    fit->moving = MARI_FREE_BODY | (mari_fit_arms_reach_floor(fit) ? MARI_FREE_ARMS : 0);
    mari_solver_task task = {"ground", fit->moving, NULL, add_body_terms, fit};
    return mari_solver_run(&fit->solver, &task, observer, arena, error);
}

bool mari_fit_solve_arms(mari_fit *fit, const mari_observer *observer, mari_arena *arena,
                         mari_error *error)
{
    if (!mari_fit_find_touches(fit, arena)) return mari_arena_fail(arena, error);
    fit->moving = MARI_FREE_ARMS;
    mari_solver_task task = {"arms", fit->moving, search_window, add_arm_terms, fit};
    return mari_solver_run(&fit->solver, &task, observer, arena, error);
}

static void measure_frame(void *context, int frame, int worker)
{
    mari_fit *fit = context;
    mari_fit_measure_ground(fit->faults[frame], fit, frame);
    fit->faults[frame][MARI_FAULT_PENETRATION] = mari_fit_measure_penetration(fit, worker, frame);
}

void mari_fit_measure(mari_measure *measures, mari_fit *fit)
{
    mari_workers_for_at_most(fit->workers, fit->volumes.slot_count, fit->source->frame_count,
                             measure_frame, fit);
    int counts[MARI_FAULT_SEAM] = {0};
    for (int frame = 0; frame < fit->source->frame_count; frame++) {
        const float *faults = fit->faults[frame];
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
