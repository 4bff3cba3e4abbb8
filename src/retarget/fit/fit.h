/* Fitting a performance to the avatar's own body, and measuring how well it fits. */
#ifndef MARI_RETARGET_FIT_FIT_H
#define MARI_RETARGET_FIT_FIT_H

#include "body/volumes.h"
#include "retarget/fit/solver.h"
#include "retarget/source/contacts.h"
#include "support/threads.h"

typedef struct mari_approach {
    const mari_skin_point *point; /* NULL when there is none */
    mari_depth depth;
} mari_approach;

/* The points of one arm that press deepest into the body, at most one for a patch and volume. */
enum { MARI_MOST_PRESSINGS = 24 };

typedef struct mari_pressings {
    int count;
    mari_approach of[MARI_MOST_PRESSINGS];
} mari_pressings;

/* While a patch's centre stays in this ball it touches nothing, and need not be looked at again. */
typedef struct mari_leeway {
    mari_vec3 centre;
    float radius;
} mari_leeway;

typedef struct mari_fit {
    const mari_fit_options *options;
    const mari_performance *source; /* at the avatar's size */
    const mari_contacts *contacts;
    const mari_surface *surface;
    mari_workers *workers;
    mari_volumes volumes;
    mari_pressings (*pressings)[2];
    mari_leeway *leeways; /* for each slot, one for each patch of the forearms and hands */
    float (*faults)[MARI_FAULT_SEAM]; /* of each frame, when last measured */
    mari_solver solver;
    int moving; /* MARI_FREE_BODY, MARI_FREE_ARMS or both, in the solve under way */
    struct mari_touches *touches;
} mari_fit;

/* The caller has set the first five members. */
bool mari_fit_begin(mari_fit *fit, mari_performance *performance, const mari_avatar *avatar,
                    mari_arena *arena);

/* Corrects the body against the floor. The arms take part if they come near it. */
bool mari_fit_solve_ground(mari_fit *fit, const mari_observer *observer, mari_arena *arena,
                           mari_error *error);

/* Corrects the arms against the body and each other. The rest of the body stays as it is. */
bool mari_fit_solve_arms(mari_fit *fit, const mari_observer *observer, mari_arena *arena,
                         mari_error *error);

/* Adds every fault but the seam, as the performance now is, to measures that start at none. */
void mari_fit_measure(mari_measure *measures, mari_fit *fit);

/* The floor: nothing goes through it, and what rests on it in the source rests and stays on it. */
void mari_fit_add_ground(const mari_fit *fit, mari_solver *solver, int frame);

/* Whether an arm ever rests on the floor or comes near it. */
bool mari_fit_arms_reach_floor(const mari_fit *fit);

/* The four faults that concern the floor, in one frame; below 0 for one that cannot occur in it. */
void mari_fit_measure_ground(float *faults, const mari_fit *fit, int frame);

/* Hands and forearms stay out of the body. A slot is a place in `volumes.maps` and `pressings`;
 * calls for different slots may run at once. */
int mari_fit_arm_patch_count(const mari_surface *surface);
void mari_fit_pose_volumes(mari_fit *fit, int slot, int frame);
void mari_fit_find_pressings(mari_fit *fit, int slot, int frame, bool with_margin);
void mari_fit_add_clearance(const mari_fit *fit, mari_solver *solver, int frame);
float mari_fit_measure_penetration(mari_fit *fit, int slot, int frame);

/* The point of a hand that is deepest in a volume or, up to `within` metres away, nearest to it. */
mari_approach mari_fit_find_approach(mari_fit *fit, int frame, int side, mari_volume_kind kind,
                                     float within);

/* Hands that meet each other or the body in the source do so on the avatar. */
bool mari_fit_find_touches(mari_fit *fit, mari_arena *arena);
void mari_fit_add_touches(mari_fit *fit, mari_solver *solver, int frame);

#endif
