/* From the values of keys to a pose, as MMD works it out: bone morphs, append bones and IK. */
#ifndef MARI_FORMATS_MMD_SOLVE_H
#define MARI_FORMATS_MMD_SOLVE_H

#include "formats/mmd/model.h"

/* A bone's state, which is relative to its rest. */
typedef struct mmd_posed_bone {
    mari_vec3 move;
    mari_quat turn;
    bool ik_off;
} mmd_posed_bone;

typedef struct mmd_solver {
    const mmd_model *model;
    mmd_posed_bone *bones;
    mari_transform *placed; /* each bone in model space, once solved */
    int step_count;
    struct mmd_step *steps;
    int *parents_first;
} mmd_solver;

/* Refuses a model whose IK would take far longer than any real one's. */
bool mari_mmd_solver_begin(mmd_solver *solver, mari_arena *arena, const mmd_model *model,
                           mari_error *error);

/* Puts every bone at rest, with its IK on. */
void mari_mmd_solver_reset(mmd_solver *solver);

/* Adds a bone morph, or those of a group. Other kinds do nothing. */
void mari_mmd_solver_add_morph(mmd_solver *solver, const mmd_morph *morph, float weight);

/* Applies append bones and IK to `bones`, and fills `placed`. */
void mari_mmd_solve(mmd_solver *solver);

#endif
