/* Triangle meshes, their skin weights and their morph targets. */
#ifndef MARI_ASSET_MESH_H
#define MARI_ASSET_MESH_H

#include <marionette/math.h>

/* One entry of an avatar's skinning palette. */
typedef struct mari_bind {
    int joint;
    mari_mat34 joint_from_mesh; /* the inverse bind matrix */
} mari_bind;

static inline bool mari_bind_same(const mari_bind *a, const mari_bind *b)
{
    for (int i = 0; i < 12; i++) {
        if (a->joint_from_mesh.m[i / 4][i % 4] != b->joint_from_mesh.m[i / 4][i % 4]) return false;
    }
    return a->joint == b->joint;
}

/* A run of the palette, as one glTF skin. */
typedef struct mari_bind_range {
    const char *name;
    int first_bind, bind_count;
} mari_bind_range;

/* The triangles of one material. A mesh's parts tile its vertices and its indices, in order:
 * each vertex is used, and by one part alone. */
typedef struct mari_mesh_part {
    int material; /* always valid */
    int first_vertex, vertex_count;
    int first_index, index_count;
} mari_mesh_part;

/* Only the vertices that move. */
typedef struct mari_morph_target {
    const char *name; /* never empty */
    float default_weight;
    int delta_count;
    uint32_t *vertices; /* rising */
    mari_vec3 *position_deltas;
    mari_vec3 *normal_deltas; /* may be NULL */
} mari_morph_target;

typedef enum mari_mesh_view {
    MARI_VIEW_AUTO,
    MARI_VIEW_BOTH,
    MARI_VIEW_THIRD_PERSON,
    MARI_VIEW_FIRST_PERSON /* not drawn from outside */
} mari_mesh_view;

/* A mesh that two nodes show is here twice. */
typedef struct mari_mesh {
    const char *name;
    int joint; /* the node that shows it */
    int skin;  /* MARI_NONE for a rigid mesh, which is weighted wholly to a bind of `joint` */
    mari_mesh_view view;

    int vertex_count;
    mari_vec3 *positions;
    mari_vec3 *normals;  /* of unit length */
    mari_vec4 *tangents; /* may be NULL */
    mari_vec2 *uvs[2];   /* either may be NULL */
    mari_vec4 *colors;   /* may be NULL */

    int influence_count; /* 4 or 8: the stride of the two arrays below */
    uint16_t *binds;     /* into the avatar's whole palette; valid even where the weight is 0 */
    float *weights;      /* heaviest first, summing to 1, no bind twice */

    int index_count;
    uint32_t *indices; /* counter-clockwise triangles, counted from the mesh's first vertex */
    int part_count;
    mari_mesh_part *parts;

    int first_vertex; /* its place when vertices are counted across all meshes */
    int first_morph;  /* likewise for morph targets */
    int morph_count;
    mari_morph_target *morphs;
} mari_mesh;

/* Whether it has triangles that are drawn from outside. */
static inline bool mari_mesh_is_seen(const mari_mesh *mesh)
{
    return mesh->index_count > 0 && mesh->view != MARI_VIEW_FIRST_PERSON;
}

/* Place `at` of a list of triangles, which run the other way round when `mirrored`. */
static inline int mari_triangle_corner(int at, bool mirrored)
{
    return mirrored ? at + 2 - 2 * (at % 3) : at;
}

/* The weighted sum of a vertex's skinning matrices, for work on a few vertices at a time. */
static inline mari_mat34 mari_mesh_skin_matrix(const mari_mesh *mesh, int vertex,
                                               const mari_mat34 *palette)
{
    mari_mat34 sum = {{{0.0f}}};
    size_t first = (size_t)vertex * (size_t)mesh->influence_count;
    for (size_t k = first; k < first + (size_t)mesh->influence_count && mesh->weights[k] > 0.0f;
         k++) {
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 4; column++) {
                sum.m[row][column] += palette[mesh->binds[k]].m[row][column] * mesh->weights[k];
            }
        }
    }
    return sum;
}

#endif
