/* Corrections to a performance, solved for all its frames at once.
 *
 * The unknowns, or degrees of freedom (DOF), are a shift of the body and small turns of its main
 * bones in each frame. The solver keeps them small and smooth over time, and across a loop's seam.
 * A task adds its goals for the skin as further terms of one least-squares problem, which is solved
 * by Gauss-Newton steps. Because all frames are solved together, a correction can begin before the
 * contact that needs it: the hips sink before a knee would snap straight. */
#ifndef MARI_RETARGET_FIT_SOLVER_H
#define MARI_RETARGET_FIT_SOLVER_H

#include "body/surface.h"
#include "math/skyline.h"
#include "retarget/source/performance.h"

enum { MARI_DOF_COUNT = 48, MARI_SOLVER_WINDOW = 240 };

/* Which unknowns a solve may change. */
enum { MARI_FREE_BODY = 1, MARI_FREE_ARMS = 2 };

/* How something measured in one frame changes with each of that frame's unknowns. */
typedef struct mari_gradient {
    float of[MARI_DOF_COUNT];
} mari_gradient;

typedef struct mari_solver_frame {
    float change[MARI_DOF_COUNT];
    mari_vec3 axes[MARI_DOF_COUNT]; /* along which each unknown moves, or about which it turns */
    float last_step[MARI_DOF_COUNT], damping[MARI_DOF_COUNT];
    float best_change[MARI_DOF_COUNT];
    mari_skin_pose skin;
    float acceleration_tolerance[2]; /* m/s/s that a correction may give the feet and the hands */
} mari_solver_frame;

typedef struct mari_solver {
    mari_performance *performance; /* always holds the corrected poses */
    mari_figure_pose *uncorrected;
    mari_solver_frame *frames;
    float size; /* as mari_surface has it */
    int first_dof[MARI_BONE_COUNT], dof_count[MARI_BONE_COUNT];
    bool follows[MARI_BONE_COUNT]; /* turns with its parent's correction */

    /* A long clip is solved a window of frames at a time. */
    int window_start, window_length;
    int columns[MARI_DOF_COUNT], column_count; /* of the unknowns that are free */
    mari_skyline system;
    double cost; /* the weighted squares of the terms added in this step */
    int step;
    float tolerance_scale; /* multiplies a task's tolerances; falls to 1 over the first steps */
} mari_solver;

bool mari_solver_begin(mari_solver *solver, mari_performance *performance, float size,
                       mari_arena *arena);

/* Takes the performance, as the caller has since edited it, for the uncorrected one. */
void mari_solver_restart(mari_solver *solver);

typedef struct mari_solver_task {
    const char *stage; /* for the observer */
    int free;
    /* Called before each step; may be NULL. */
    void (*prepare)(void *context, mari_solver *solver);
    /* Called at each step for every frame in or next to the window. It may add terms between that
     * frame and the one before, and terms of that frame alone if the frame has a slot. */
    void (*add_terms)(void *context, mari_solver *solver, int frame);
    void *context;
} mari_solver_task;

/* Allocates with the allocator and the budget of `like`, and frees all of it before returning. */
bool mari_solver_run(mari_solver *solver, const mari_solver_task *task,
                     const mari_observer *observer, const mari_arena *like, mari_error *error);

/* The frame's place in the window, below MARI_SOLVER_WINDOW; MARI_NONE outside it, and for a loop's
 * repeated last frame. */
int mari_solver_slot(const mari_solver *solver, int frame);

/* Adds the gradient of dot(point, along). */
void mari_gradient_add_point(mari_gradient *gradient, const mari_solver *solver, int frame,
                             const mari_skin_point *point, mari_vec3 along);

/* Asks for `residual` to become 0, to within about `tolerance`. `weight` fades the term in, from 0
 * to 1. `before` is the gradient for the frame before, or is NULL. */
void mari_solver_add(mari_solver *solver, int frame, const mari_gradient *gradient,
                     const mari_gradient *before, float residual, float tolerance, float weight);

/* Widens the tolerance of a term that may be impossible to meet, so that its pull stops growing
 * with its residual and cannot distort the whole body. This is Huber's loss, by reweighting. */
static inline float mari_solver_huber_tolerance(const mari_solver *solver, float tolerance,
                                                float residual)
{
    return tolerance *
           sqrtf(mari_max(fabsf(residual) / (tolerance * solver->tolerance_scale), 1.0f));
}

/* Asks a direction of a bone, given in the T-pose, to point along the unit vector `goal`. */
void mari_solver_aim(mari_solver *solver, int frame, mari_bone bone, mari_vec3 t_direction,
                     mari_vec3 goal, float tolerance, float weight);

#endif
