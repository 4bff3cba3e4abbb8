/* A cape or a skirt as cloth: part of a skinned mesh, pinned to it, and moved by gravity, air and
 * the body. Skin the mesh as usual, then let mari_cloth_update move the cloth's vertices. */
#ifndef MARIONETTE_CLOTH_H
#define MARIONETTE_CLOTH_H

#include <marionette/spring.h>

MARI_BEGIN_C

/* Constant; any number of threads and characters may share it. */
typedef struct mari_cloth mari_cloth;

enum { MARI_CLOTH_MAX_COLLIDERS = 64 };

typedef struct mari_fabric {
    float stretch;     /* how much longer a thread can get, as a share of its length */
    float bend_length; /* metres that stand out before drooping: silk 0.02, leather 0.1 */
    float bend_limit;  /* radians by which a fold can exceed the modelled one */
    float shape_hertz; /* of a spring to the skinned shape; 0 leaves it all to gravity */
    float air_drag;    /* per second, face on; higher trails and billows more */
    float friction;    /* against the body and the floor */
    float thickness;   /* metres that it keeps from them */
    float gravity;     /* m/s^2 */
    /* This share of the height of each separate piece is pinned, from its top down. */
    float pinned_share;
} mari_fabric;

MARI_API mari_fabric mari_fabric_defaults(void);

typedef struct mari_cloth_desc {
    int vertex_count;           /* of the whole mesh */
    const mari_vec3 *positions; /* in model space, with the skeleton at rest */
    /* The cloth's triangles. Vertices at one place are sewn together, as at a texture's seam. */
    int index_count;
    const uint32_t *indices;
    /* For each vertex, the metres that it may stray from its skinned place; 0 pins it. NULL sets
     * no limit. */
    const float *freedom;
    /* Where the cloth rests inside one of these, it is kept only from going deeper. */
    int collider_count;
    const mari_collider *colliders;
    mari_fabric fabric;
} mari_cloth_desc;

/* Checks the description. Borrows nothing. */
MARI_API mari_cloth *mari_cloth_create(const mari_cloth_desc *desc, const mari_skeleton *skeleton,
                                       const mari_allocator *allocator, mari_error *error);
MARI_API void mari_cloth_destroy(mari_cloth *cloth);

/* The bytes that one character's state takes: a multiple of 64. All zeros is cloth that starts
 * from its skinned shape. */
MARI_API size_t mari_cloth_state_size(const mari_cloth *cloth);

typedef struct mari_cloth_character {
    void *state;             /* aligned to 8 bytes at least */
    const mari_mat34 *model; /* one a joint, for the colliders */
    /* The whole mesh, freshly skinned by `model`. The cloth's vertices are replaced. */
    mari_vec3 *positions;
    mari_vec3 *normals; /* may be NULL */
    mari_surroundings surroundings;
} mari_cloth_character;

/* Moves the cloth on by `seconds`, of which a fifteenth at most counts. Cloth does not collide
 * with itself. The result is the same on every instruction set. */
MARI_API void mari_cloth_update(const mari_cloth_character *characters, int character_count,
                                const mari_cloth *cloth, float seconds);

MARI_END_C

#endif
