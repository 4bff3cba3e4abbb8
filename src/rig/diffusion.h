/* Spreads labels over a graph as heat spreads, after Baran and Popovic, "Automatic Rigging and
 * Animation of 3D Characters", 2007. Solved by aggregation multigrid, in time linear in the graph.
 */
#ifndef MARI_RIG_DIFFUSION_H
#define MARI_RIG_DIFFUSION_H

#include "rig/shells.h"

enum { MARI_DIFFUSION_LABELS = 16 };

typedef struct mari_shares {
    float of[MARI_DIFFUSION_LABELS];
} mari_shares;

/* Each node's shares become the weighted mean of its neighbours', by their conductances, and of
 * its own label, by its `pull`, which is positive. They sum to 1. NULL when the arena refuses. */
mari_shares *mari_diffuse(mari_arena *arena, const uint8_t *labels, const float *pulls,
                          int node_count, const mari_shell_edge *edges, int edge_count);

#endif
