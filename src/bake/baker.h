/* What the stages of a bake share. Each stage fills its part of the bake, in the order below. */
#ifndef MARI_BAKE_BAKER_H
#define MARI_BAKE_BAKER_H

#include "asset/bake.h"
#include "body/deformer.h"
#include "support/threads.h"

/* A vertex of a far level. It moves with a vertex of the avatar, and is otherwise its own. */
typedef struct mari_fitted_vertex {
    const mari_mesh *mesh;
    int source;               /* in that mesh */
    mari_vec3 offset, normal; /* in its space */
    int material;
    mari_vec4 uvs, color;
    float scale; /* metres for a unit of the mesh */
} mari_fitted_vertex;

typedef struct mari_fitted_level {
    float error; /* metres, in model space */
    int first_slot, vertex_count, index_count;
    mari_fitted_vertex *vertices;
    uint32_t *indices; /* counter-clockwise, and counted from its first vertex */
} mari_fitted_level;

typedef struct mari_baker {
    mari_bake *bake;
    const mari_avatar *avatar;
    const mari_take *const *takes;
    mari_bake_options options;
    mari_workers *workers;
    mari_deformer *deformer;
    mari_arena scratch;
    mari_error *error;
    int *vertex_slots;  /* each avatar vertex's place in the bake, or MARI_NONE */
    int spare_vertices; /* how many more the mode can hold */
    int fitted_count;
    mari_fitted_level fitted[MARI_BAKE_MAX_LEVELS];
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

/* Both sets. The first stands in for the second. */
static inline mari_vec4 mari_baker_uvs(const mari_mesh *mesh, int vertex)
{
    mari_vec2 first = mesh->uvs[0] ? mesh->uvs[0][vertex] : (mari_vec2){0.0f, 0.0f};
    mari_vec2 second = mesh->uvs[1] ? mesh->uvs[1][vertex] : first;
    return (mari_vec4){first.x, first.y, second.x, second.y};
}

static inline mari_vec4 mari_baker_color(const mari_mesh *mesh, int vertex)
{
    return mesh->colors ? mesh->colors[vertex] : (mari_vec4){1.0f, 1.0f, 1.0f, 1.0f};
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
    bool covered;         /* by another material that moves with it, as skin is in a boot */
    bool close;           /* to a layer of another colour */
    bool close_when_bare; /* the same, once covered triangles are gone */
} mari_layering;

/* For each of the avatar's vertices, given at rest. `size` is the model's longest side. NULL on
 * failure. */
const mari_layering *mari_baker_find_layering(mari_baker *baker, const mari_vec3 *positions,
                                              const mari_vec3 *normals, float size);

typedef struct mari_fit_request {
    const uint32_t *indices; /* a fine level: counter-clockwise, of the avatar's vertices */
    int index_count;
    int most_levels;
    int last_triangles; /* of the level that the far ones follow, as is the next */
    float last_error;
} mari_fit_request;

/* Fills the baker's `fitted`, apart from each level's `first_slot`. */
bool mari_baker_fit_levels(mari_baker *baker, const mari_fit_request *request);

/* `roots` and `travels` receive a texel for each frame of the clip. */
bool mari_baker_split_travel(mari_vec4 *roots, mari_vec4 *travels, mari_baker *baker, int clip);

#endif
