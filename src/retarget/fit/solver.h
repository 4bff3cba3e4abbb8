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

/* The first unknowns are the body's shift. */
enum { MARI_DOF_COUNT = 48, MARI_SHIFT_COUNT = 3, MARI_HINGE_COUNT = 4, MARI_SOLVER_WINDOW = 240 };

/* Which unknowns a solve may change. */
enum { MARI_FREE_BODY = 1, MARI_FREE_ARMS = 2 };

/* How something measured in one frame changes with each of that frame's unknowns. */
typedef struct mari_gradient {
    float of[MARI_DOF_COUNT];
    uint64_t used; /* one bit for each that may not be 0 */
} mari_gradient;

enum { MARI_MOVES_FEET, MARI_MOVES_HANDS, MARI_MOVES_BOTH };

typedef struct mari_solver_dof {
    int group;       /* MARI_FREE_BODY or MARI_FREE_ARMS; 0 for one that the figure lacks */
    float tolerance; /* a change of this much costs as much as missing a term by its tolerance */
    int moves;       /* which acceleration tolerance applies */
    float acceleration_share; /* of that tolerance */
} mari_solver_dof;

typedef struct mari_solver_bone {
    int first_dof, dof_count;
    mari_vec3 hinge; /* the axis of a bone with one unknown, in its parent's T-pose */
    int driver;      /* the nearest bone with unknowns: itself, or one above */
    bool follows;    /* turns with its parent's correction */
    bool moves;      /* is posed anew at each step of the solve under way */
} mari_solver_bone;

typedef struct mari_solver_frame {
    float change[MARI_DOF_COUNT];
    mari_vec3 axes[MARI_DOF_COUNT]; /* along which each unknown moves, or about which it turns */
    float last_step[MARI_DOF_COUNT], damping[MARI_DOF_COUNT];
    float best_change[MARI_DOF_COUNT];
    mari_skin_pose skin;
    float acceleration_tolerance[MARI_MOVES_BOTH + 1]; /* m/s/s that a correction may give */
    mari_quat heading;                                 /* of the axes of the body's shift */
    float bends[MARI_HINGE_COUNT]; /* of the knees and elbows, before correction */
    int place;                     /* among the awake frames, or MARI_NONE */
    bool has_settled;
    double own_cost, link_cost; /* of its terms alone, and of those with its neighbours */
} mari_solver_frame;

typedef struct mari_solver {
    mari_performance *performance; /* always holds the corrected poses */
    mari_figure_pose *uncorrected;
    mari_solver_frame *frames;
    float size; /* as mari_surface has it */
    mari_solver_bone bones[MARI_BONE_COUNT];
    mari_solver_dof dofs[MARI_DOF_COUNT];

    /* A solve changes only these frames, which may wrap round a loop; a count of 0 means all. */
    int first_free, free_count;

    /* A long clip is solved a window of frames at a time. */
    int window_start, window_length;
    bool start_is_loose,
        end_is_loose; /* a later window covers it, so it is not tied to the next frame */
    int awake[MARI_SOLVER_WINDOW], awake_count; /* its frames that a step may change */
    int columns[MARI_DOF_COUNT], column_count;  /* of the unknowns that are free */
    mari_skyline system;
    double cost; /* the weighted squares of the terms added lately */
    int step;
    int strict_steps;      /* with a tolerance scale of 1, this one included */
    float tolerance_scale; /* multiplies a task's tolerances; falls to 1 over the first steps */
} mari_solver;

bool mari_solver_begin(mari_solver *solver, mari_performance *performance, float size,
                       mari_arena *arena);

/* Takes the performance, as the caller has since edited it, for the uncorrected one. */
void mari_solver_restart(mari_solver *solver);

typedef struct mari_solver_task {
    const char *stage; /* for the observer */
    int free;
    /* Called before each step. */
    void (*prepare)(void *context, mari_solver *solver);
    /* Adds the terms of an awake frame alone. */
    void (*add_frame)(void *context, mari_solver *solver, int frame);
    /* Adds the terms between a frame and the one before. */
    void (*add_step)(void *context, mari_solver *solver, int frame);
    void *context;
} mari_solver_task;

/* Allocates with the allocator and the budget of `like`, and frees all of it before returning. */
bool mari_solver_run(mari_solver *solver, const mari_solver_task *task,
                     const mari_observer *observer, const mari_arena *like, mari_error *error);

/* An awake frame's place in the window, below MARI_SOLVER_WINDOW. It holds for all the steps. */
int mari_solver_slot(const mari_solver *solver, int frame);

/* Adds the gradient of dot(point, along). */
void mari_gradient_add_point(mari_gradient *gradient, const mari_solver *solver, int frame,
                             const mari_skin_point *point, mari_vec3 along);

/* Adds the gradient of the angle by which a bone turns about `axis`, times the axis's length. */
void mari_gradient_add_turn(mari_gradient *gradient, const mari_solver *solver, int frame,
                            mari_bone bone, mari_vec3 axis);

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

/* The rest is what solver.c and unknowns.c share. */

/* Any frame number of a loop, or one inside an open clip. */
static inline int mari_solver_wrap(const mari_solver *solver, int frame)
{
    int period = mari_performance_period(solver->performance);
    return frame >= 0 && frame < period ? frame : mari_wrap_int(frame, period);
}

/* Chooses the unknowns that may change. Forearms and hands are posed only while the arms are free.
 */
void mari_solver_free(mari_solver *solver, int free);

/* Poses the bones that move, from a frame's unknowns. */
void mari_solver_pose(mari_solver *solver, int frame);

/* Add the terms that keep an awake frame's unknowns small, and their second differences about any
 * frame. */
void mari_solver_keep_small(mari_solver *solver, int frame);
void mari_solver_keep_smooth(mari_solver *solver, int frame);

#endif
