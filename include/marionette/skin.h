/* Morphing and skinning a mesh on the CPU. */
#ifndef MARIONETTE_SKIN_H
#define MARIONETTE_SKIN_H

#include <marionette/morph.h>

MARI_BEGIN_C

enum { MARI_SKIN_MAX_INFLUENCES = 8 };

typedef struct mari_skin mari_skin;

typedef struct mari_skin_desc {
    int vertex_count;
    const mari_vec3 *positions;
    const mari_vec3 *normals;  /* may be NULL */
    const mari_vec4 *tangents; /* may be NULL */

    int influence_count;   /* 1 to MARI_SKIN_MAX_INFLUENCES: the stride of the two arrays below */
    const uint16_t *binds; /* ignored where the weight is 0 */
    const float *weights;  /* in any order; each vertex's are scaled to sum to 1 */

    /* A bind is a joint with its inverse bind matrix. Several may name one joint. */
    int bind_count;
    const int *bind_joints;
    const mari_mat34 *joint_from_mesh;
    int joint_count; /* of the skeleton */

    int morph_count;
    const mari_morph *morphs;

    /* Vertices that share their joints are skinned together, so by default the skin sorts them
     * and writes them in its own order. Keeping the given order is slower. */
    bool keep_order;
} mari_skin_desc;

/* Copies the description. Any number of threads may share the result. */
MARI_API mari_skin *mari_skin_create(const mari_skin_desc *desc, const mari_allocator *allocator,
                                     mari_error *error);
MARI_API void mari_skin_destroy(mari_skin *skin);

MARI_API int mari_skin_vertex_count(const mari_skin *skin);
MARI_API int mari_skin_bind_count(const mari_skin *skin);
MARI_API int mari_skin_morph_count(const mari_skin *skin);

/* For each vertex of the description, its place in the output. Pass the mesh's indices through
 * this once, and move its texture coordinates likewise. */
MARI_API const uint32_t *mari_skin_places(const mari_skin *skin);

/* `palette` receives one matrix a bind, from one model matrix a joint. */
MARI_API void mari_skin_palette(mari_mat34 *palette, const mari_skin *skin,
                                const mari_mat34 *model);

typedef enum mari_skinning {
    MARI_SKINNING_LINEAR,         /* as glTF and most engines: thins twisted and bent joints */
    MARI_SKINNING_DUAL_QUATERNION /* keeps their volume, and takes longer */
} mari_skinning;

typedef struct mari_skin_options {
    mari_skinning method;
    bool unit_directions; /* of normals and tangents; needless before a shader that normalises */
    bool uneven_scale;    /* keeps directions right under non-uniform or mirroring scale */
    bool reproducible;    /* the same bits on every instruction set, a little slower */
} mari_skin_options;

/* Linear, with unit directions. */
MARI_API mari_skin_options mari_skin_defaults(void);

/* Bytes of working memory that one call of mari_skin_run needs, aligned as a float. */
MARI_API size_t mari_skin_scratch_size(const mari_skin *skin);

/* Fills `out`, less directions that are NULL there or were in the description. `morph_weights` has
 * one weight a target, or is NULL for none. `scratch` keeps nothing between calls, so a thread
 * may use one for all of its characters. */
MARI_API void mari_skin_run(mari_vertices out, const mari_skin *skin, const mari_mat34 *palette,
                            const float *morph_weights, const mari_skin_options *options,
                            void *scratch);

MARI_END_C

#endif
