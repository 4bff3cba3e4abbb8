/* Sorting a mesh's vertices so that those in a block share their binds. */
#include "anim/skin.h"
#include "base/sort.h"
#include "math/geometry.h"
#include <limits.h>
#include <string.h>

/* How many sets of binds are tried for a place in a mixed block. It bounds the time on meshes
 * with a set for nearly every vertex; similar sets are neighbours anyway. */
enum { search_window = 512 };

/* Vertices with the same binds that are not placed yet. */
typedef struct group {
    const mari_skin_influences *vertices;
    int count;
    struct group *next;
} group;

typedef struct packer {
    mari_skin_influences *placed;
    int placed_count;
    group *waiting;
    int *last_user; /* for each bind, 1 + the last block that took it */
} packer;

static int compare_binds(const mari_skin_influences *a, const mari_skin_influences *b)
{
    for (int i = 0; i < a->count && i < b->count; i++) {
        if (a->binds[i] != b->binds[i]) return a->binds[i] - b->binds[i];
    }
    return a->count - b->count;
}

static int compare_vertices(const void *left, const void *right)
{
    const mari_skin_influences *a = left, *b = right;
    int order = compare_binds(a, b);
    return order != 0 ? order : a->vertex - b->vertex;
}

static void place(packer *pack, group *from, int count)
{
    memcpy(pack->placed + pack->placed_count, from->vertices, (size_t)count * sizeof *pack->placed);
    pack->placed_count += count;
    from->vertices += count;
    from->count -= count;
}

/* Each group fills as many blocks as it can alone, and the rest of it waits. */
static void place_whole_blocks(packer *pack, group *groups, const mari_skin_influences *sorted,
                               int vertex_count)
{
    group **tail = &pack->waiting;
    for (int first = 0, end = 0; first < vertex_count; first = end) {
        while (end < vertex_count && compare_binds(&sorted[first], &sorted[end]) == 0) end++;
        *groups = (group){&sorted[first], end - first, NULL};
        place(pack, groups, groups->count / MARI_SKIN_BLOCK * MARI_SKIN_BLOCK);
        if (groups->count == 0) continue;
        *tail = groups++;
        tail = &(*tail)->next;
    }
}

/* The group that adds the fewest binds to the block; of those, the one that uses most of what
 * the block has, since it would be the dearest to place elsewhere. */
static group **best_fit(packer *pack, int user)
{
    group **best = &pack->waiting, **link = best;
    int best_cost = INT_MAX;
    for (int tried = 0; *link && tried < search_window; tried++, link = &(*link)->next) {
        const mari_skin_influences *set = (*link)->vertices;
        int shared = 0;
        for (int i = 0; i < set->count; i++) shared += pack->last_user[set->binds[i]] == user;
        int cost = (set->count - shared) * (MARI_SKIN_MAX_INFLUENCES + 1) - shared;
        if (cost < best_cost) {
            best_cost = cost;
            best = link;
        }
    }
    return best;
}

static void place_mixed_blocks(packer *pack)
{
    while (pack->waiting) {
        int user = 1 + pack->placed_count / MARI_SKIN_BLOCK;
        int room = MARI_SKIN_BLOCK - pack->placed_count % MARI_SKIN_BLOCK;
        group **link = room == MARI_SKIN_BLOCK ? &pack->waiting : best_fit(pack, user);
        group *chosen = *link;
        const mari_skin_influences *set = chosen->vertices;
        for (int i = 0; i < set->count; i++) pack->last_user[set->binds[i]] = user;
        place(pack, chosen, mari_min_int(room, chosen->count));
        if (chosen->count == 0) *link = chosen->next;
    }
}

mari_skin_influences *mari_skin_cluster(mari_arena *arena, mari_skin_influences *vertices,
                                        int vertex_count, int bind_count)
{
    packer pack = {.placed = MARI_NEW(arena, mari_skin_influences, vertex_count),
                   .last_user = MARI_NEW(arena, int, bind_count)};
    group *groups = MARI_NEW(arena, group, vertex_count);
    if (!pack.placed || !pack.last_user || !groups) return NULL;
    mari_sort(vertices, (size_t)vertex_count, sizeof *vertices, compare_vertices);
    place_whole_blocks(&pack, groups, vertices, vertex_count);
    place_mixed_blocks(&pack);
    return pack.placed;
}
