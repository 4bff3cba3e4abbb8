/* Fitting a performance to the avatar's own body, and measuring how well it fits. */
#ifndef MARI_RETARGET_FIT_FIT_H
#define MARI_RETARGET_FIT_FIT_H

#include "body/capsules.h"
#include "body/volumes.h"
#include "retarget/fit/hands.h"
#include "retarget/fit/solver.h"
#include "retarget/source/contacts.h"
#include "support/threads.h"

/* A point of an arm's skin, and its signed depth in a volume of the body. */
typedef struct mari_proximity {
    const mari_skin_point *point; /* NULL when there is none */
    mari_depth depth;
} mari_proximity;

typedef struct mari_fit {
    const mari_fit_options *options;
    const mari_performance *source; /* at the avatar's size */
    const mari_contacts *contacts;
    const mari_surface *surface;
    mari_workers *workers;
    const struct mari_garments *garments;
    const struct mari_goals *goals; /* one a frame while edits are fitted, or NULL */
    bool skirt_moves; /* the hair pass will lay it over the legs, and let hands press it */
    const mari_avatar *avatar;
    int slot_count;
    void **term_data; /* for each of mari_fit_terms */
    int solve;        /* MARI_SOLVE_BODY or MARI_SOLVE_ARMS, whichever is under way */
    mari_volumes volumes;
    mari_capsules *capsules, *source_capsules;
    mari_hand hands[2], source_hands[2];
    float twist_bone_shares[2];            /* of each wrist's roll, which twist bones take */
    float (*faults)[MARI_ALL_FAULT_COUNT]; /* of each frame, when last measured */
    mari_solver solver;
    int moving; /* MARI_FREE_BODY, MARI_FREE_ARMS or both, in the solve under way */
} mari_fit;

/* The caller has set the members before `avatar`. */
bool mari_fit_begin(mari_fit *fit, mari_performance *performance, const mari_avatar *avatar,
                    mari_arena *arena);

/* Rolls upper arms and thighs until elbows and knees bend as hinges, and gives a forearm with no
 * twist bone a share of its wrist's twist. The solver must be restarted afterwards. */
bool mari_fit_roll_limbs(mari_fit *fit, mari_arena *arena);

/* Corrects the body against the floor, and the legs against each other. The arms take part if they
 * come near the floor. */
bool mari_fit_solve_ground(mari_fit *fit, const mari_observer *observer, mari_arena *arena,
                           mari_error *error);

/* Corrects the arms against the body and each other. The rest of the body stays as it is. */
bool mari_fit_solve_arms(mari_fit *fit, const mari_observer *observer, mari_arena *arena,
                         mari_error *error);

/* Measures the faults of every term, as the performance now is. */
void mari_fit_measure(mari_retarget_report *report, bool after, mari_fit *fit);

/* The point of a hand that is deepest in a volume or, up to `within` metres away, nearest to it. */
mari_proximity mari_fit_find_proximity(mari_fit *fit, int slot, int side, mari_volume_kind kind,
                                       float within);

#endif
