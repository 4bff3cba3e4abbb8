/* Corrections to a performance, solved for all its frames at once.
 *
 * The unknowns are, for each frame, a shift of the body and small turns of its main bones. The
 * solver keeps them small and smooth over time (across the seam too, for a loop), and the passes
 * add what they want of the skin as further terms of one least-squares problem, which Gauss-Newton
 * steps solve. Solving curves, not frames, is what eases into a contact before it begins and
 * lowers the hips before a knee would snap straight. */
#ifndef MARI_RETARGET_FIT_SOLVER_H
#define MARI_RETARGET_FIT_SOLVER_H

#include "body/surface.h"
#include "math/skyline.h"
#include "retarget/source/performance.h"

enum { MARI_FREEDOM_COUNT = 48, MARI_SOLVER_WINDOW = 240 };

/* Which unknowns a solve may change. */
enum { MARI_FREE_BODY = 1, MARI_FREE_ARMS = 2 };

/* How something measured in one frame changes with each of that frame's unknowns. */
typedef struct mari_slopes {
    float of[MARI_FREEDOM_COUNT];
} mari_slopes;

typedef struct mari_solver_frame {
    float change[MARI_FREEDOM_COUNT];
    mari_vec3
        axes[MARI_FREEDOM_COUNT]; /* along which each unknown moves, or about which it turns */
    float last_step[MARI_FREEDOM_COUNT], damping[MARI_FREEDOM_COUNT];
    float best_change[MARI_FREEDOM_COUNT];
    mari_skin_pose skin;
    float abruptness[2]; /* m/s/s that a correction may give the feet and the hands */
} mari_solver_frame;

typedef struct mari_solver {
    mari_performance *performance; /* always holds the corrected poses */
    mari_figure_pose *uncorrected;
    mari_solver_frame *frames;
    float size; /* as mari_surface has it */
    int first_freedom[MARI_BONE_COUNT], freedom_count[MARI_BONE_COUNT];
    bool follows[MARI_BONE_COUNT]; /* turns with its parent's correction */

    /* A long clip is solved a window of frames at a time. */
    int window_start, window_length;
    int columns[MARI_FREEDOM_COUNT], column_count; /* of the unknowns that are free */
    mari_skyline system;
    double cost; /* the weighted squares of the terms added in this step */
    int step;
    float softness; /* multiplies the passes' tolerances; falls to 1 over the first steps */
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
    /* Called on each step for every frame in play. It may add terms of that frame if
     * mari_solver_slot is not MARI_NONE for it, and terms between it and the frame before. */
    void (*add_terms)(void *context, mari_solver *solver, int frame);
    void *context;
} mari_solver_task;

/* Takes its own memory as `like` does, and frees it. */
bool mari_solver_run(mari_solver *solver, const mari_solver_task *task,
                     const mari_observer *observer, const mari_arena *like, mari_error *error);

/* The frame's place in the window, below MARI_SOLVER_WINDOW; MARI_NONE outside it, and for a loop's
 * repeated last frame. */
int mari_solver_slot(const mari_solver *solver, int frame);

/* Adds the slopes of dot(point, along). */
void mari_slopes_of_point(mari_slopes *slopes, const mari_solver *solver, int frame,
                          const mari_skin_point *point, mari_vec3 along);

/* Asks for `excess` to become 0, to within about `tolerance`. `weight` fades the term in, from 0
 * to 1. `before` holds slopes for the frame before, or is NULL. */
void mari_solver_add(mari_solver *solver, int frame, const mari_slopes *slopes,
                     const mari_slopes *before, float excess, float tolerance, float weight);

/* The tolerance for a demand that may be impossible: it then pulls no harder for being missed by
 * more, and so does not wrench the whole body (Huber's loss). */
static inline float mari_solver_yielding(const mari_solver *solver, float tolerance, float excess)
{
    return tolerance * sqrtf(mari_max(fabsf(excess) / (tolerance * solver->softness), 1.0f));
}

/* Asks a direction of a bone, given in the T-pose, to point along the unit vector `goal`. */
void mari_solver_aim(mari_solver *solver, int frame, mari_bone bone, mari_vec3 t_direction,
                     mari_vec3 goal, float tolerance, float weight);

#endif
