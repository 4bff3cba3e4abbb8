#include "rig/diffusion.h"

enum { LABELS = MARI_DIFFUSION_LABELS, most_levels = 24, cycles = 10, sweeps = 2 };

/* A neighbour with less than this share of a node's strongest conductance joins no group by it. */
static const float strong_share = 0.25f;

typedef struct link {
    int node;
    float conductance;
} link;

typedef struct level {
    int count;
    int *starts; /* where each node's links begin, and the last one's end */
    link *links;
    float *pulls;
    int *groups; /* each node's node in the next level */
    mari_shares *values, *sources;
} level;

/* Gives the level the edges, which are between nodes of `fine` unless that is NULL. */
static bool connect(level *l, mari_arena *arena, const level *fine, const mari_shell_edge *edges,
                    int edge_count)
{
    const int *groups = fine ? fine->groups : NULL;
    l->starts = MARI_NEW(arena, int, l->count + 2);
    l->pulls = MARI_NEW(arena, float, l->count);
    l->groups = MARI_NEW(arena, int, l->count);
    l->values = MARI_NEW(arena, mari_shares, l->count);
    l->sources = MARI_NEW(arena, mari_shares, l->count);
    if (arena->failure) return false;
    for (int pass = 0; pass < 2; pass++) {
        for (int e = 0; e < edge_count; e++) {
            int a = groups ? groups[edges[e].a] : edges[e].a;
            int b = groups ? groups[edges[e].b] : edges[e].b;
            if (a == b) continue;
            if (pass == 0) {
                l->starts[a + 2]++, l->starts[b + 2]++;
            } else {
                l->links[l->starts[a + 1]++] = (link){b, edges[e].conductance};
                l->links[l->starts[b + 1]++] = (link){a, edges[e].conductance};
            }
        }
        if (pass > 0) break;
        for (int i = 0; i < l->count; i++) l->starts[i + 2] += l->starts[i + 1];
        l->links = MARI_NEW(arena, link, l->starts[l->count + 1]);
        if (!l->links) return false;
    }
    return true;
}

/* Sums the links that join the same two nodes, and lists each that is left once in `edges`. */
static int merge_links(level *l, mari_shell_edge *edges)
{
    int *places = l->groups, kept = 0, edge_count = 0;
    for (int i = 0; i < l->count; i++) places[i] = MARI_NONE;
    for (int i = 0; i < l->count; i++) {
        int from = l->starts[i], first = kept;
        l->starts[i] = first;
        for (int k = from; k < l->starts[i + 1]; k++) {
            link next = l->links[k];
            if (places[next.node] >= first) {
                l->links[places[next.node]].conductance += next.conductance;
            } else {
                places[next.node] = kept;
                l->links[kept++] = next;
            }
        }
        for (int k = first; k < kept; k++) {
            if (l->links[k].node > i)
                edges[edge_count++] =
                    (mari_shell_edge){i, l->links[k].node, l->links[k].conductance};
        }
    }
    l->starts[l->count] = kept;
    return edge_count;
}

/* Groups each node with its free, strong neighbours, or else with its strongest. */
static int group_nodes(level *l)
{
    int count = 0;
    for (int i = 0; i < l->count; i++) l->groups[i] = MARI_NONE;
    for (int i = 0; i < l->count; i++) {
        if (l->groups[i] != MARI_NONE) continue;
        link strongest = {i, 0.0f};
        for (int k = l->starts[i]; k < l->starts[i + 1]; k++) {
            if (l->links[k].conductance > strongest.conductance) strongest = l->links[k];
        }
        bool alone = true;
        for (int k = l->starts[i]; k < l->starts[i + 1]; k++) {
            link next = l->links[k];
            if (l->groups[next.node] != MARI_NONE ||
                next.conductance < strong_share * strongest.conductance)
                continue;
            l->groups[next.node] = count;
            alone = false;
        }
        l->groups[i] = alone && strongest.node != i ? l->groups[strongest.node] : count++;
    }
    return count;
}

/* What flows into a node, and the conductance by which it flows out. */
static inline float inflow(mari_shares *sum, const level *l, int node)
{
    float total = l->pulls[node];
    mari_shares flow = l->sources[node];
    for (int k = l->starts[node]; k < l->starts[node + 1]; k++) {
        float conductance = l->links[k].conductance;
        const float *theirs = l->values[l->links[k].node].of;
        for (int c = 0; c < LABELS; c++) flow.of[c] += conductance * theirs[c];
        total += conductance;
    }
    *sum = flow;
    return total;
}

/* Gauss-Seidel, there and back. */
static void relax(level *l)
{
    const float negligible = 1e-12f; /* keeps subnormal numbers, which are slow, away */
    for (int sweep = 0; sweep < sweeps; sweep++) {
        for (int n = 0; n < l->count; n++) {
            int i = sweep % 2 ? l->count - 1 - n : n;
            mari_shares sum;
            float scale = 1.0f / inflow(&sum, l, i);
            for (int c = 0; c < LABELS; c++) l->values[i].of[c] = sum.of[c] * scale + negligible;
        }
    }
}

static void pass_residual_down(level *coarse, const level *fine)
{
    for (int i = 0; i < coarse->count; i++)
        coarse->sources[i] = coarse->values[i] = (mari_shares){{0.0f}};
    for (int i = 0; i < fine->count; i++) {
        /* By differences, which stay exact where the pull is tiny beside the conductances. */
        const float *own = fine->values[i].of;
        mari_shares rest = fine->sources[i];
        for (int c = 0; c < LABELS; c++) rest.of[c] -= fine->pulls[i] * own[c];
        for (int k = fine->starts[i]; k < fine->starts[i + 1]; k++) {
            float conductance = fine->links[k].conductance;
            const float *theirs = fine->values[fine->links[k].node].of;
            for (int c = 0; c < LABELS; c++) rest.of[c] += conductance * (theirs[c] - own[c]);
        }
        for (int c = 0; c < LABELS; c++) coarse->sources[fine->groups[i]].of[c] += rest.of[c];
    }
}

static void cycle(level *levels, int depth)
{
    for (int d = 0; d + 1 < depth; d++) {
        relax(&levels[d]);
        pass_residual_down(&levels[d + 1], &levels[d]);
    }
    relax(&levels[depth - 1]);
    for (int d = depth - 2; d >= 0; d--) {
        level *l = &levels[d];
        for (int i = 0; i < l->count; i++) {
            for (int c = 0; c < LABELS; c++)
                l->values[i].of[c] += levels[d + 1].values[l->groups[i]].of[c];
        }
        relax(l);
    }
}

mari_shares *mari_diffuse(mari_arena *arena, const uint8_t *labels, const float *pulls,
                          int node_count, const mari_shell_edge *edges, int edge_count)
{
    level levels[most_levels] = {{.count = node_count}};
    mari_shell_edge *merged = MARI_NEW(arena, mari_shell_edge, edge_count);
    if (!merged || !connect(&levels[0], arena, NULL, edges, edge_count)) return NULL;
    for (int i = 0; i < node_count; i++) {
        levels[0].pulls[i] = levels[0].sources[i].of[labels[i]] = pulls[i];
        levels[0].values[i].of[labels[i]] = 1.0f;
    }
    int depth = 1;
    while ((edge_count = merge_links(&levels[depth - 1], merged)) > 0 && depth < most_levels) {
        level *fine = &levels[depth - 1], *coarse = &levels[depth++];
        coarse->count = group_nodes(fine);
        if (!connect(coarse, arena, fine, merged, edge_count)) return NULL;
        for (int i = 0; i < fine->count; i++) coarse->pulls[fine->groups[i]] += fine->pulls[i];
    }
    for (int i = 0; i < cycles; i++) cycle(levels, depth);
    for (int i = 0; i < node_count; i++) {
        float *shares = levels[0].values[i].of, sum = 1e-20f;
        for (int c = 0; c < LABELS; c++) sum += shares[c] = mari_max(shares[c], 0.0f);
        for (int c = 0; c < LABELS; c++) shares[c] /= sum;
    }
    return levels[0].values;
}
