/* Morphs and skins a mesh on the CPU. Only mari_skin_create allocates. */
#ifndef MARIONETTE_SKIN_H
#define MARIONETTE_SKIN_H

#include <marionette/morph.h>

MARI_BEGIN_C

enum { MARI_SKIN_MAX_INFLUENCES = 8 };

/* It is constant, so any number of threads and characters may share it. */
typedef struct mari_skin mari_skin;

typedef struct mari_skin_desc {
    int vertex_count;
    const mari_vec3 *positions;
    const mari_vec3 *normals;  /* may be NULL */
    const mari_vec4 *tangents; /* may be NULL */

    /* Each vertex has `influence_count` bind indices and weights, in any order. The weights of a
     * vertex are scaled so that they sum to 1. */
    int influence_count;   /* 1 to MARI_SKIN_MAX_INFLUENCES */
    const uint16_t *binds; /* an index is ignored if its weight is 0 */
    const float *weights;

    /* A bind is a joint with one inverse bind matrix. Several binds may use the same joint. */
    int bind_count;
    const int *bind_joints;
    const mari_mat34 *joint_from_mesh; /* the inverse bind matrices */
    int joint_count;                   /* the number of joints in the skeleton */

    int morph_count;
    const mari_morph *morphs;

    /* By default, the skin sorts the vertices so that those with the same joints are skinned
     * together. This flag keeps the given order instead, which is slower. */
    bool keep_order;
} mari_skin_desc;

/* Creates a skin from a copy of the description. */
MARI_API mari_skin *mari_skin_create(const mari_skin_desc *desc, const mari_allocator *allocator,
                                     mari_error *error);
MARI_API void mari_skin_destroy(mari_skin *skin);

MARI_API int mari_skin_vertex_count(const mari_skin *skin);
MARI_API int mari_skin_bind_count(const mari_skin *skin);
MARI_API int mari_skin_morph_count(const mari_skin *skin);

/* Returns a remap table, which gives the output index of each vertex of the description. Use it
 * once to remap the mesh's indices and to reorder its UVs. */
MARI_API const uint32_t *mari_skin_places(const mari_skin *skin);

/* Computes the skinning matrices. It reads one `model` matrix per joint, and writes one `palette`
 * matrix per bind. */
MARI_API void mari_skin_palette(mari_mat34 *palette, const mari_skin *skin,
                                const mari_mat34 *model);

typedef enum mari_skinning {
    MARI_SKINNING_LINEAR,         /* as in glTF; twisted and bent joints lose volume */
    MARI_SKINNING_DUAL_QUATERNION /* keeps their volume, but is slower */
} mari_skinning;

typedef struct mari_skin_options {
    mari_skinning method;
    /* Normalises normals and tangents; a zero vector becomes +Y. Turn it off if your shader
     * normalises them. */
    bool unit_directions;
    /* Keeps normals and tangents correct under non-uniform or mirroring scale. Positions are
     * correct either way, and a tangent's `w` is always copied unchanged. */
    bool uneven_scale;
    bool reproducible; /* gives the same bits on every instruction set, and is a little slower */
} mari_skin_options;

/* Returns options for linear skinning with `unit_directions`. */
MARI_API mari_skin_options mari_skin_defaults(void);

/* Returns the bytes of scratch memory for one mari_skin_run. Align it to at least 4 bytes. */
MARI_API size_t mari_skin_scratch_size(const mari_skin *skin);

/* Applies the morph targets, skins the mesh, and writes `out`. Normals and tangents are skipped if
 * they are NULL in `out` or in the description. `morph_weights` has one weight per morph target, or
 * is NULL for none. `scratch` keeps nothing between calls, so each thread needs only one. */
MARI_API void mari_skin_run(mari_vertices out, const mari_skin *skin, const mari_mat34 *palette,
                            const float *morph_weights, const mari_skin_options *options,
                            void *scratch);

MARI_END_C

#endif
