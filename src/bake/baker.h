/* What the stages of a bake share. Each stage fills its part of the bake, in the order below. */
#ifndef MARI_BAKE_BAKER_H
#define MARI_BAKE_BAKER_H

#include "asset/bake.h"
#include "body/deformer.h"
#include "support/threads.h"

typedef struct mari_baker {
    mari_bake *bake;
    const mari_avatar *avatar;
    const mari_take *const *takes;
    mari_bake_options options;
    mari_workers *workers;
    mari_deformer *deformer;
    mari_arena scratch;
    mari_error *error;
    int *vertex_slots; /* each avatar vertex's place in the bake, or MARI_NONE */
} mari_baker;

static inline bool mari_baker_check(const mari_baker *baker)
{
    return mari_arena_check(&baker->bake->arena, baker->error) &&
           mari_arena_check(&baker->scratch, baker->error);
}

static inline bool mari_baker_shows(const mari_mesh *mesh)
{
    return mesh->view != MARI_VIEW_FIRST_PERSON;
}

/* After the first, the materials' slots still count the avatar's textures. */
bool mari_baker_add_materials(mari_baker *baker);
bool mari_baker_add_pictures(mari_baker *baker);

/* The order of the vertices, and the indices of every level of detail. */
bool mari_baker_add_triangles(mari_baker *baker);
bool mari_baker_add_vertices(mari_baker *baker);

/* Bones, weights, morph deltas and expressions: for MARI_BAKE_BONES alone. */
bool mari_baker_add_rig(mari_baker *baker);

/* Records, vertex frames, bounds and the measured error. */
bool mari_baker_add_frames(mari_baker *baker);

/* What lies over or under a vertex. */
typedef struct mari_layering {
    bool covered;   /* by another material that moves with it, as skin is in a boot */
    float gap;      /* metres to a close layer of another colour, or INFINITY */
    float bare_gap; /* the same, once covered triangles are gone */
} mari_layering;

/* For each of the avatar's vertices, given at rest. `size` is the model's longest side. NULL on
 * failure. */
const mari_layering *mari_baker_find_layering(mari_baker *baker, const mari_vec3 *positions,
                                              const mari_vec3 *normals, float size);

/* `roots` and `travels` receive a texel for each frame of the clip. */
bool mari_baker_split_travel(mari_vec4 *roots, mari_vec4 *travels, mari_baker *baker, int clip);

#endif
