/* A blend tree: the weights of its clips, and the phase that they share.
 *
 * Phase counts steps. Each clip has markers, which are the times of its step events or else evenly
 * spaced, and between two markers its time runs in proportion to the phase. */
#ifndef MARI_ANIM_MACHINE_TREE_H
#define MARI_ANIM_MACHINE_TREE_H

#include "base/arena.h"
#include <marionette/machine.h>

typedef struct mari_leaf {
    const mari_clip *clip; /* NULL for an empty node */
    double duration;       /* above 0 */
    float speed;
    bool loops, travels, has_events;
    bool has_steps, own_time;
    int marker_count;
    const double *markers; /* rising; one more follows them, a duration after the first */
} mari_leaf;

typedef struct mari_branch {
    mari_vec2 position;
    float length, heading; /* of the position */
    int leaf;              /* or MARI_NONE */
    int x, y;              /* parameters; `y` may be MARI_NONE */
    bool directional;
    int child_count;
    const struct mari_branch *children;
} mari_branch;

typedef struct mari_tree {
    mari_branch root;
    int leaf_count;
    const mari_leaf *leaves;
    const mari_leaf *lead; /* whose time stands for the phase */
} mari_tree;

/* Neither wraps round. */
typedef struct mari_playhead {
    double time;  /* of the lead */
    double clock; /* for the leaves that keep their own time */
} mari_playhead;

/* The names in `desc` are looked up among the parameters of `machine`. */
bool mari_tree_build(mari_tree *tree, mari_arena *arena, const mari_blend_node *desc,
                     const mari_machine_desc *machine, mari_error *error);

/* Gives MARI_NONE for no name, and fails for one that is unknown. */
bool mari_parameter_look_up(int *parameter, const char *name, const mari_machine_desc *machine,
                            mari_error *error);

/* Fails unless the clip is NULL or fits the machine's skeleton. */
bool mari_machine_check_clip(const mari_clip *clip, const mari_machine_desc *machine,
                             mari_error *error);

/* One weight a leaf, summing to 1. */
void mari_tree_weigh(float *weights, const mari_tree *tree, const float *values);

double mari_leaf_phase(const mari_leaf *leaf, double time);
double mari_leaf_time(const mari_leaf *leaf, double phase);

/* That one step takes, at the leaf's own speed. */
double mari_leaf_step_seconds(const mari_leaf *leaf, double step);

/* The time of any leaf. It depends on the playhead alone, so one update starts exactly where the
 * last one ended. */
static inline double mari_tree_time(const mari_tree *tree, const mari_leaf *leaf,
                                    mari_playhead head)
{
    if (leaf == tree->lead) return head.time;
    if (leaf->own_time) return head.clock * leaf->speed;
    return mari_leaf_time(leaf, mari_leaf_phase(tree->lead, head.time));
}

#endif
