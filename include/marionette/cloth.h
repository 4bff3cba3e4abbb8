/* Simulates part of a skinned mesh, such as a cape or a skirt, as cloth. Skin the mesh as usual,
 * and then call mari_cloth_update to move the cloth's vertices. */
#ifndef MARIONETTE_CLOTH_H
#define MARIONETTE_CLOTH_H

#include <marionette/spring.h>

MARI_BEGIN_C

/* It is constant, so any number of threads and characters may share it. */
typedef struct mari_cloth mari_cloth;

enum { MARI_CLOTH_MAX_COLLIDERS = 64 };

/* The physical properties of cloth. */
typedef struct mari_fabric {
    float stretch;      /* the most that a thread stretches, as a fraction of its length */
    float bend_length;  /* the bending length in metres: 0.02 for silk, and 0.1 for leather */
    float bend_limit;   /* the most that a fold may exceed the modelled fold, in radians */
    float shape_hertz;  /* the frequency of a spring towards the skinned shape; 0 turns it off */
    float air_drag;     /* air resistance, per second; higher values trail and billow more */
    float friction;     /* the friction coefficient against the body and the floor */
    float thickness;    /* the distance kept from the body and the floor, in metres */
    float gravity;      /* the downward acceleration, in m/s^2 */
    float pinned_share; /* the fraction of each separate piece's height that is pinned at its top */
} mari_fabric;

MARI_API mari_fabric mari_fabric_defaults(void);

typedef struct mari_cloth_desc {
    int vertex_count;           /* the number of vertices in the whole mesh */
    const mari_vec3 *positions; /* in model space, with the skeleton at rest */
    /* The triangles of the cloth. Vertices with the same position are welded, as at a UV seam. */
    int index_count;
    const uint32_t *indices;
    /* For each vertex, how far it may move from its skinned position, in metres. 0 pins the vertex.
     * NULL sets no limit. */
    const float *freedom;
    /* Cloth that is inside a collider in the rest pose is only kept from going deeper. */
    int collider_count;
    const mari_collider *colliders;
    mari_fabric fabric;
} mari_cloth_desc;

/* Validates the description and creates the cloth. It keeps no pointer to `desc` or `skeleton`. */
MARI_API mari_cloth *mari_cloth_create(const mari_cloth_desc *desc, const mari_skeleton *skeleton,
                                       const mari_allocator *allocator, mari_error *error);
MARI_API void mari_cloth_destroy(mari_cloth *cloth);

/* Returns the size of one character's state, which is a multiple of 64 bytes. Fill a state with
 * zeros to start the cloth from its skinned shape. */
MARI_API size_t mari_cloth_state_size(const mari_cloth *cloth);

typedef struct mari_cloth_character {
    void *state;             /* aligned to at least 8 bytes */
    const mari_mat34 *model; /* one matrix per joint, which places the colliders */
    /* The whole mesh, just skinned with `model`. The update replaces the cloth's vertices. */
    mari_vec3 *positions;
    mari_vec3 *normals; /* may be NULL */
    mari_surroundings surroundings;
} mari_cloth_character;

/* Advances the cloth by `seconds`, but by at most 1/15 s, in steps of 1/600 s. Cloth does not
 * collide with itself. The result is the same on every instruction set. */
MARI_API void mari_cloth_update(const mari_cloth_character *characters, int character_count,
                                const mari_cloth *cloth, float seconds);

MARI_END_C

#endif
