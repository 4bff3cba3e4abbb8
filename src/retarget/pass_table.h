/* The passes that make a take, and the state that they share. */
#ifndef MARI_RETARGET_PASS_TABLE_H
#define MARI_RETARGET_PASS_TABLE_H

#include "asset/take.h"
#include "retarget/fit/fit.h"
#include "retarget/garments/garments.h"

/* One call of mari_retarget. */
typedef struct mari_pass_state {
    const mari_avatar *avatar;
    const mari_motion *motion;
    int clip;
    const mari_retarget_options *options;
    bool wants_report;
    struct mari_edit_trace *trace; /* for an editor, or NULL */
    mari_arena *trace_arena;
    mari_workers workers;

    /* The early passes work on these, which live in `arena`. The pass "take" releases it. */
    mari_arena arena;
    mari_source source;
    struct mari_reel *reel; /* of a composed clip, or NULL */
    mari_contacts contacts;
    mari_surface surface;
    mari_performance target;
    mari_fit fit;

    mari_arena garment_arena; /* lasts for the whole call */
    mari_garments garments;
    const struct mari_key_table *own_keys; /* of a composed clip, or NULL */

    mari_take *take; /* NULL until the pass "take" */
    float height;    /* metres from the avatar's sole to its top, at the authored size */
    mari_retarget_report report;
} mari_pass_state;

typedef bool mari_pass_function(mari_pass_state *state, mari_error *error);

typedef struct mari_pass {
    const char *name; /* the stage that the observer is told, and the name in
                         docs/reference/retargeting.md */
    mari_pass_function *run;
    bool (*is_wanted)(const mari_pass_state *state); /* NULL for a pass that always runs */
} mari_pass;

/* Every pass, in the order in which they run. */
extern const mari_pass mari_passes[];
extern const int mari_pass_count;

/* Runs the passes that are wanted, until one fails or the observer cancels. In either case, and
 * after success, the caller owns the two arenas and `state->take`. */
bool mari_passes_run(mari_pass_state *state, mari_error *error);

/* The passes up to "take", which pose the humanoid bones. They are in pose_passes.c. */
mari_pass_function mari_pass_read_source, mari_pass_match_size, mari_pass_close_loop,
    mari_pass_find_contacts, mari_pass_copy_rotations, mari_pass_measure_before,
    mari_pass_apply_overrides, mari_pass_fit_ground, mari_pass_fit_arms, mari_pass_measure_after,
    mari_pass_write_take;

/* A new take of the humanoid bones as they now are, raised by `lift` metres. */
mari_take *mari_pass_pose_take(mari_pass_state *state, float lift, mari_error *error);

/* These are in garment_passes.c. */
mari_pass_function mari_pass_find_garments, mari_pass_measure_garments_before,
    mari_pass_measure_garments_after;

/* These two are there too, since they read the source. */
mari_pass_function mari_pass_mend_floor, mari_pass_carry_own_keys;

#endif
