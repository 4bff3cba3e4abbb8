/* The weights of one vertex, as a list that is heaviest first and has no bind twice. */
#ifndef MARI_ASSET_INFLUENCES_H
#define MARI_ASSET_INFLUENCES_H

#include "asset/mesh.h"

typedef struct mari_influence {
    int bind;
    float weight;
} mari_influence;

/* The list must have room for one more. Returns its new length. */
static inline int mari_influences_add(mari_influence *list, int count, mari_influence added)
{
    int at = 0;
    while (at < count && list[at].bind != added.bind) at++;
    if (at < count) added.weight += list[at].weight;
    if (at == count) count++;
    for (; at > 0 && list[at - 1].weight < added.weight; at--) list[at] = list[at - 1];
    list[at] = added;
    return count;
}

/* Scales the weights to a sum of 1. `count` is from 1 to the mesh's `influence_count`. */
static inline void mari_influences_store(mari_mesh *mesh, int vertex, const mari_influence *list,
                                         int count)
{
    float sum = 0.0f;
    for (int i = 0; i < count; i++) sum += list[i].weight;
    size_t first = (size_t)vertex * (size_t)mesh->influence_count;
    for (int i = 0; i < mesh->influence_count; i++) {
        mesh->binds[first + (size_t)i] = (uint16_t)list[i < count ? i : 0].bind;
        mesh->weights[first + (size_t)i] = i < count ? list[i].weight / sum : 0.0f;
    }
}

#endif
