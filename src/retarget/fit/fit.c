/* The two solves, and the measurements on either side of them. */
#include "retarget/faults.h"
#include "retarget/fit/terms.h"

bool mari_fit_begin(mari_fit *fit, mari_performance *performance, const mari_avatar *avatar,
                    mari_arena *arena)
{
    fit->avatar = avatar;
    fit->slot_count = mari_min_int(performance->frame_count, MARI_SOLVER_WINDOW);
    fit->term_data = MARI_NEW(arena, void *, mari_fit_term_count);
    fit->faults = mari_arena_alloc(arena, (size_t)performance->frame_count, sizeof *fit->faults);
    fit->capsules = MARI_NEW(arena, mari_capsules, 1);
    fit->source_capsules = MARI_NEW(arena, mari_capsules, 1);
    if (!mari_solver_begin(&fit->solver, performance, fit->surface->size, arena) ||
        !mari_volumes_build(&fit->volumes, avatar, &performance->figure, fit->surface,
                            fit->slot_count, arena)) {
        return false;
    }
    mari_capsules_fit(fit->capsules, avatar, &performance->figure, fit->surface);
    mari_capsules_assume(fit->source_capsules, &fit->source->figure);
    for (int side = 0; side < 2; side++) {
        fit->hands[side] = mari_hand_from_skin(&performance->figure, fit->surface, side);
        fit->source_hands[side] = mari_hand_from_joints(&fit->source->figure, side);
    }
    for (int i = 0; i < mari_fit_term_count; i++) {
        const mari_fit_term *term = mari_fit_terms[i];
        if (term->begin && !term->begin(&fit->term_data[i], fit, arena)) return false;
    }
    return true;
}

static bool takes_part(const mari_fit *fit, const mari_fit_term *term)
{
    return (term->solves & fit->solve) && (!term->is_wanted || term->is_wanted(fit));
}

static void pose_volumes(mari_fit *fit, int slot, int frame)
{
    for (int kind = 0; kind < MARI_VOLUME_COUNT; kind++)
        mari_volume_pose(&fit->volumes.maps[slot][kind], &fit->solver.frames[frame].skin);
}

static void search_frame(void *context, int index, int worker)
{
    (void)worker;
    mari_fit *fit = context;
    int frame = fit->solver.awake[index], slot = mari_solver_slot(&fit->solver, frame);
    if (fit->solve == MARI_SOLVE_ARMS && fit->solver.step == 0) pose_volumes(fit, slot, frame);
    /* The arms pull the chest's skin along, so its map is drawn again once they are nearly right.
     */
    if (fit->solve == MARI_SOLVE_ARMS && fit->solver.strict_steps == 1)
        mari_volume_pose(&fit->volumes.maps[slot][MARI_VOLUME_CHEST],
                         &fit->solver.frames[frame].skin);
    for (int i = 0; i < mari_fit_term_count; i++) {
        const mari_fit_term *term = mari_fit_terms[i];
        if (term->search && takes_part(fit, term))
            term->search(fit->term_data[i], fit, slot, frame);
    }
}

static void search(void *context, mari_solver *solver)
{
    mari_fit *fit = context;
    mari_workers_for(fit->workers, solver->awake_count, search_frame, fit);
}

static void add_frame(void *context, mari_solver *solver, int frame)
{
    mari_fit *fit = context;
    for (int i = 0; i < mari_fit_term_count; i++) {
        const mari_fit_term *term = mari_fit_terms[i];
        if (term->add && takes_part(fit, term))
            term->add(fit->term_data[i], fit, mari_solver_slot(solver, frame), frame);
    }
}

static void add_step(void *context, mari_solver *solver, int frame)
{
    (void)solver;
    mari_fit *fit = context;
    for (int i = 0; i < mari_fit_term_count; i++) {
        const mari_fit_term *term = mari_fit_terms[i];
        if (term->add_step && takes_part(fit, term)) term->add_step(fit->term_data[i], fit, frame);
    }
}

bool mari_fit_solve_ground(mari_fit *fit, const mari_observer *observer, mari_arena *arena,
                           mari_error *error)
{
    fit->solve = MARI_SOLVE_BODY;
    fit->moving = MARI_FREE_BODY;
    for (int i = 0; i < mari_fit_term_count; i++) {
        const mari_fit_term *term = mari_fit_terms[i];
        if (term->needs_arms && takes_part(fit, term) && term->needs_arms(fit->term_data[i], fit))
            fit->moving |= MARI_FREE_ARMS;
    }
    mari_solver_task task = {"ground", fit->moving, search, add_frame, add_step, fit};
    return mari_solver_run(&fit->solver, &task, observer, arena, error);
}

bool mari_fit_solve_arms(mari_fit *fit, const mari_observer *observer, mari_arena *arena,
                         mari_error *error)
{
    fit->solve = MARI_SOLVE_ARMS;
    fit->moving = MARI_FREE_ARMS;
    mari_solver_task task = {"arms", fit->moving, search, add_frame, add_step, fit};
    return mari_solver_run(&fit->solver, &task, observer, arena, error);
}

static void measure_frame(void *context, int frame, int worker)
{
    mari_fit *fit = context;
    float *faults = fit->faults[frame];
    for (int fault = 0; fault < MARI_ALL_FAULT_COUNT; fault++) faults[fault] = -1.0f;
    pose_volumes(fit, worker, frame);
    for (int i = 0; i < mari_fit_term_count; i++) {
        const mari_fit_term *term = mari_fit_terms[i];
        if (term->measure) term->measure(faults, fit->term_data[i], fit, worker, frame);
    }
}

void mari_fit_measure(mari_retarget_report *report, bool after, mari_fit *fit)
{
    int frame_count = fit->source->frame_count;
    mari_workers_for_at_most(fit->workers, fit->slot_count, frame_count, measure_frame, fit);
    for (int i = 0; i < mari_fit_term_count; i++) {
        for (mari_fault fault = 0; fault < MARI_ALL_FAULT_COUNT; fault++) {
            if (!(mari_fit_terms[i]->faults >> fault & 1)) continue;
            mari_report_set(report, fault, after, &fit->faults[0][fault], MARI_ALL_FAULT_COUNT,
                            frame_count);
        }
    }
}
