/* The steps of a solve. The unknowns themselves are in unknowns.c. */
#include "retarget/fit/solver.h"

#include "base/cache.h"
#include <string.h>

/* Frames that two windows share, so that the later one can smooth the end of the earlier. */
enum { window_overlap = 40 };

/* Radians or metres. Gradients hold only nearby, so a longer step than this is shortened. */
static const float longest_step = 0.3f;

/* A frame has settled once its step turns no bone by the first, in radians, and does not shift the
 * body by the second, in metres. */
static const float settled_turn = 4e-3f, settled_shift = 2e-3f;

/* A settled frame is left as it is, unless one that has not settled is within this many seconds. */
static const float waking_seconds = 0.15f;

/* A task's tolerances start this many times wider, and are halved step by step. Stiff terms would
 * otherwise hold the first guess in a local minimum. */
static const float first_tolerance_scale = 24.0f;

/* An unknown oscillates when it steps back by more than this share of its last step. Its damping is
 * then multiplied by the growth and raised by the increment; otherwise it decays by this factor. */
static const float oscillation_share = 0.3f;
static const float damping_growth = 4.0f, damping_increment = 2.0f, damping_decay = 0.8f;

/* A step that multiplies the cost by this has gone far into something that had no term yet. Half of
 * it is taken back, up to this many times. */
static const double overshoot_factor = 10.0;
enum { most_retreats = 3 };

/* A solve goes on past the usual steps while `patience` of them lower its cost by this share. */
enum { usual_steps = 24, most_steps = 72, patience = 8 };
static const double worthwhile_gain = 0.1;

/* The frame in a slot of the window. */
static int frame_in(const mari_solver *solver, int slot)
{
    return mari_solver_wrap(solver, solver->window_start + slot);
}

int mari_solver_slot(const mari_solver *solver, int frame)
{
    return mari_solver_wrap(solver, frame - solver->window_start);
}

typedef struct equation {
    int count;
    int columns[2 * MARI_DOF_COUNT];
    float gradient[2 * MARI_DOF_COUNT];
} equation;

static void gather(equation *eq, const mari_solver *solver, int frame,
                   const mari_gradient *gradient)
{
    int place = solver->frames[frame].place;
    for (uint64_t left = place == MARI_NONE ? 0 : gradient->used; left; left &= left - 1) {
        int k = __builtin_ctzll(left);
        if (solver->columns[k] == MARI_NONE) continue;
        eq->columns[eq->count] = place * solver->column_count + solver->columns[k];
        eq->gradient[eq->count++] = gradient->of[k];
    }
}

void mari_solver_add(mari_solver *solver, int frame, const mari_gradient *gradient,
                     const mari_gradient *before, float residual, float tolerance, float weight)
{
    equation eq;
    eq.count = 0;
    if (before) gather(&eq, solver, frame - 1, before);
    gather(&eq, solver, frame, gradient);
    /* Terms are stiff, so even a small weight would enforce one in full. The weight is cubed, which
     * makes a term fade in gradually. */
    float strength = weight * weight * weight / (tolerance * solver->tolerance_scale);
    mari_skyline_add(&solver->system, eq.columns, eq.gradient, eq.count, -residual,
                     strength * strength);
    solver->cost += (residual * strength) * (residual * strength);
}

/* Gives the awake frames their places in the system. A loop's last frame shares its first's. */
static void number_awake(mari_solver *solver)
{
    for (int slot = 0; slot < solver->window_length; slot++)
        solver->frames[frame_in(solver, slot)].place = MARI_NONE;
    for (int i = 0; i < solver->awake_count; i++) solver->frames[solver->awake[i]].place = i;
    if (solver->performance->loops)
        solver->frames[mari_performance_period(solver->performance)].place =
            solver->frames[0].place;
}

static bool is_awake(const mari_solver *solver, int frame)
{
    const mari_performance *performance = solver->performance;
    if (!performance->loops && (frame < 0 || frame >= performance->frame_count)) return false;
    return solver->frames[mari_solver_wrap(solver, frame)].place != MARI_NONE;
}

static bool window_is_a_ring(const mari_solver *solver)
{
    return solver->performance->loops &&
           solver->window_length == mari_performance_period(solver->performance);
}

/* Rows that must reach back to the first unknown. A loop's window has them when its two ends share
 * a term, which they do across a gap of one frame too. */
static int long_rows(const mari_solver *solver)
{
    bool ends_meet = solver->performance->loops &&
                     solver->window_length + 1 >= mari_performance_period(solver->performance);
    return ends_meet ? 2 * solver->column_count : 0;
}

/* Adds the terms between the frame in a slot, which may be just outside the window, and its
 * neighbours. */
static void add_links(mari_solver *solver, const mari_solver_task *task, int slot, int frame)
{
    if ((solver->start_is_loose && slot < 0) ||
        (solver->end_is_loose && slot >= solver->window_length - 1))
        return;
    if (!solver->start_is_loose || slot > 0) mari_solver_keep_smooth(solver, frame);
    if (frame + 1 < solver->performance->frame_count)
        task->add_step(task->context, solver, frame + 1);
}

/* A window does not fit in the cache, so each frame is fetched during the work on the one before.
 */
static inline __attribute__((always_inline)) void prefetch_frame(const mari_solver *solver,
                                                                 int frame)
{
    mari_prefetch(&solver->frames[frame], sizeof(mari_solver_frame));
    mari_prefetch(&solver->performance->poses[frame], sizeof(mari_figure_pose));
}

/* Adds the terms that hold an awake frame, and returns the cost of the whole window. */
static double build_system(mari_solver *solver, const mari_solver_task *task)
{
    task->prepare(task->context, solver);
    mari_skyline_clear(&solver->system, solver->awake_count * solver->column_count,
                       long_rows(solver));
    int period = mari_performance_period(solver->performance),
        first = window_is_a_ring(solver) ? 0 : -1;
    double total = 0.0;
    for (int slot = first; slot < solver->window_length - first; slot++) {
        int frame = solver->window_start + slot;
        if (!solver->performance->loops && (frame < 0 || frame >= period)) continue;
        /* The frame after the window of a loop may be the one before it. */
        if (solver->performance->loops && slot - first == period) break;
        frame = mari_solver_wrap(solver, frame);
        mari_solver_frame *state = &solver->frames[frame];
        if (is_awake(solver, frame + 1))
            prefetch_frame(solver, mari_solver_wrap(solver, frame + 1));
        if (state->place != MARI_NONE) {
            solver->cost = 0.0;
            mari_solver_keep_small(solver, frame);
            task->add_frame(task->context, solver, frame);
            state->own_cost = solver->cost;
        }
        if (is_awake(solver, frame - 1) || is_awake(solver, frame) || is_awake(solver, frame + 1)) {
            solver->cost = 0.0;
            add_links(solver, task, slot, frame);
            state->link_cost = solver->cost;
        }
        total += state->own_cost + state->link_cost;
    }
    return total;
}

/* Terms appear and vanish as points touch and part, which can make an unknown oscillate for ever.
 * Such an unknown is damped until it settles. Damping does not move the solution. */
static void move_unknown(mari_solver_frame *state, int k, float step)
{
    bool oscillates = step * state->last_step[k] < 0.0f &&
                      fabsf(step) > oscillation_share * fabsf(state->last_step[k]);
    state->damping[k] = oscillates ? damping_growth * state->damping[k] + damping_increment
                                   : damping_decay * state->damping[k];
    state->last_step[k] = step;
    state->change[k] += step;
}

/* Poses a frame, and the one that repeats it at the end of a loop. */
static void pose(mari_solver *solver, int frame)
{
    mari_solver_pose(solver, frame);
    if (frame > 0 || !solver->performance->loops) return;
    int last = mari_performance_period(solver->performance);
    memcpy(solver->frames[last].change, solver->frames[0].change, sizeof solver->frames->change);
    mari_solver_pose(solver, last);
}

/* Applies the solved step, shortened if need be, and returns its largest part before shortening. */
static float take_step(mari_solver *solver)
{
    const double *step = solver->system.right;
    float largest = 0.0f;
    for (int i = 0; i < solver->system.size; i++) {
        if (!isfinite((float)step[i])) return 0.0f;
        largest = mari_max(largest, fabsf((float)step[i]));
    }
    float share = mari_min(1.0f, longest_step / largest);
    for (int i = 0; i < solver->awake_count; i++, step += solver->column_count) {
        mari_solver_frame *state = &solver->frames[solver->awake[i]];
        if (i + 1 < solver->awake_count) {
            prefetch_frame(solver, solver->awake[i + 1]);
            mari_prefetch(&solver->uncorrected[solver->awake[i + 1]], sizeof(mari_figure_pose));
        }
        state->has_settled = true;
        for (int k = 0; k < MARI_DOF_COUNT; k++) {
            if (solver->columns[k] == MARI_NONE) continue;
            float own = (float)step[solver->columns[k]];
            move_unknown(state, k, share * own);
            state->has_settled &=
                fabsf(own) < (k < MARI_SHIFT_COUNT ? settled_shift : settled_turn);
        }
        pose(solver, solver->awake[i]);
    }
    return largest;
}

static void retreat(mari_solver *solver)
{
    for (int i = 0; i < solver->awake_count; i++) {
        mari_solver_frame *state = &solver->frames[solver->awake[i]];
        for (int k = 0; k < MARI_DOF_COUNT; k++) {
            state->last_step[k] *= 0.5f;
            state->change[k] -= state->last_step[k];
        }
        pose(solver, solver->awake[i]);
    }
}

/* Most frames settle in a few steps, and the rest of the solve is then spent on the others. */
static void rest_settled_frames(mari_solver *solver)
{
    int length = solver->window_length;
    int reach =
        (int)mari_clamp(waking_seconds * solver->performance->frame_rate, 2.0f, (float)length);
    bool wakes[MARI_SOLVER_WINDOW] = {false}, is_ring = window_is_a_ring(solver);
    for (int i = 0; i < solver->awake_count; i++) {
        if (solver->frames[solver->awake[i]].has_settled) continue;
        int own = mari_solver_slot(solver, solver->awake[i]);
        for (int slot = own - reach; slot <= own + reach; slot++)
            wakes[is_ring ? mari_solver_wrap(solver, slot) : mari_clamp_int(slot, 0, length - 1)] =
                true;
    }
    solver->awake_count = 0;
    for (int slot = 0; slot < length; slot++) {
        if (wakes[slot]) solver->awake[solver->awake_count++] = frame_in(solver, slot);
    }
    number_awake(solver);
}

static void keep_as_best(mari_solver *solver)
{
    for (int slot = 0; slot < solver->window_length; slot++) {
        mari_solver_frame *state = &solver->frames[frame_in(solver, slot)];
        memcpy(state->best_change, state->change, sizeof state->change);
    }
}

static void return_to_best(mari_solver *solver)
{
    for (int slot = 0; slot < solver->window_length; slot++) {
        mari_solver_frame *state = &solver->frames[frame_in(solver, slot)];
        memcpy(state->change, state->best_change, sizeof state->change);
        pose(solver, frame_in(solver, slot));
    }
}

static void wake_window(mari_solver *solver)
{
    for (int frame = 0; frame < solver->performance->frame_count; frame++)
        solver->frames[frame].place = MARI_NONE;
    solver->awake_count = solver->window_length;
    for (int slot = 0; slot < solver->window_length; slot++) {
        solver->awake[slot] = frame_in(solver, slot);
        mari_solver_frame *state = &solver->frames[solver->awake[slot]];
        for (int k = 0; k < MARI_DOF_COUNT; k++) state->damping[k] = state->last_step[k] = 0.0f;
    }
    number_awake(solver);
}

/* A point that has left the floor has no term, so the next step may push it back under. A solve
 * that does not settle therefore ends on the best of its steps, which need not be the last. Returns
 * false when the observer cancels. */
static bool solve_window(mari_solver *solver, const mari_solver_task *task, int window,
                         int window_count, const mari_observer *observer, mari_error *error)
{
    wake_window(solver);
    double least_cost = INFINITY, cost_to_beat = INFINITY, last_cost = INFINITY;
    int last_step = usual_steps, retreats = 0;
    solver->tolerance_scale = first_tolerance_scale;
    solver->strict_steps = 0;
    for (solver->step = 0;; solver->step++) {
        float done = ((float)window + (float)solver->step / most_steps) / (float)window_count;
        if (!mari_progress(observer, task->stage, done, error)) return false;
        bool is_strict = solver->tolerance_scale == 1.0f;
        solver->strict_steps += is_strict;
        double cost = build_system(solver, task);
        if (is_strict && cost < least_cost) {
            least_cost = cost;
            keep_as_best(solver);
        }
        if (least_cost < cost_to_beat) {
            cost_to_beat = (1.0 - worthwhile_gain) * least_cost;
            last_step = mari_clamp_int(solver->step + patience, usual_steps, most_steps);
        }
        if (solver->step == last_step) break;
        if (cost > overshoot_factor * last_cost && retreats++ < most_retreats) {
            retreat(solver);
            continue;
        }
        last_cost = cost;
        retreats = 0;
        mari_skyline_solve(&solver->system);
        float largest = take_step(solver);
        if (is_strict) rest_settled_frames(solver);
        if (largest == 0.0f || solver->awake_count == 0) return true;
        if (largest < longest_step || solver->step > usual_steps / 4)
            solver->tolerance_scale = mari_max(0.5f * solver->tolerance_scale, 1.0f);
    }
    if (isfinite(least_cost)) return_to_best(solver);
    return true;
}

bool mari_solver_run(mari_solver *solver, const mari_solver_task *task,
                     const mari_observer *observer, const mari_arena *like, mari_error *error)
{
    bool is_part =
        solver->free_count > 0 && solver->free_count < mari_performance_period(solver->performance);
    int frames = is_part ? solver->free_count : mari_performance_period(solver->performance);
    bool loops = solver->performance->loops && !is_part, whole = frames <= MARI_SOLVER_WINDOW;
    int span =
        frames + (loops && !whole ? window_overlap : 0); /* the last window crosses the seam */
    int windows =
        whole ? 1 : (span - window_overlap - 1) / (MARI_SOLVER_WINDOW - window_overlap) + 1;
    solver->window_length =
        whole ? frames : (span - window_overlap - 1) / windows + 1 + window_overlap;
    mari_solver_free(solver, task->free);
    mari_arena arena = mari_arena_begin(&like->allocator, like->budget);
    bool done = mari_skyline_create(&solver->system, solver->window_length * solver->column_count,
                                    2 * solver->column_count, long_rows(solver), &arena) ||
                mari_arena_fail(&arena, error);
    for (int window = 0; done && window < windows; window++) {
        solver->window_start = (is_part ? solver->first_free : 0) +
                               mari_min_int(window * (solver->window_length - window_overlap),
                                            span - solver->window_length);
        solver->start_is_loose = loops && !whole && window == 0;
        solver->end_is_loose = window + 1 < windows;
        done = solve_window(solver, task, window, windows, observer, error);
    }
    mari_arena_release(&arena);
    if (task->free & MARI_FREE_ARMS) return done;
    mari_solver_free(solver, MARI_FREE_BODY | MARI_FREE_ARMS); /* for the hands to catch up */
    for (int frame = 0; frame < solver->performance->frame_count; frame++)
        mari_solver_pose(solver, frame);
    return done;
}
