/* What a loaded avatar holds: its licence, expressions, meshes and materials. load.h loads one,
 * and gives its skeleton. Every pointer lasts as long as the avatar, and all text is UTF-8. An
 * index must be below its count. Later releases may add fields at the end of these structs. */
#ifndef MARIONETTE_AVATAR_H
#define MARIONETTE_AVATAR_H

#include <marionette/expression.h>
#include <marionette/load.h>
#include <marionette/material.h>

MARI_BEGIN_C

/* ---- Licence. In each of these three enums, the first is the strictest. ---- */

/* Who may perform as the avatar. */
typedef enum mari_performer {
    MARI_PERFORMER_AUTHOR,
    MARI_PERFORMER_LICENSED, /* those who were given a separate licence */
    MARI_PERFORMER_EVERYONE
} mari_performer;

typedef enum mari_commercial_use {
    MARI_COMMERCIAL_NONE,
    MARI_COMMERCIAL_PERSONAL,
    MARI_COMMERCIAL_CORPORATION
} mari_commercial_use;

typedef enum mari_modification {
    MARI_MODIFICATION_PROHIBITED,
    MARI_MODIFICATION_ALLOWED,
    MARI_MODIFICATION_REDISTRIBUTABLE /* a modified avatar may also be passed on */
} mari_modification;

/* Who made an avatar and what they permit, in the terms of VRM 1.0. It is what the file states.
 * Text that the file lacks is NULL. */
typedef struct mari_licence {
    bool has_terms;             /* false for a plain glTF, which states at most a copyright */
    const char *name, *version; /* of the avatar */
    int author_count;
    const char *const *authors;
    int reference_count;
    const char *const *references; /* works that the avatar is based on */
    const char *contact, *copyright, *third_party_licences;
    const char *licence_name; /* of VRM 0.x, such as "CC_BY" */
    const char *licence_url, *other_licence_url, *other_permission_url;
    mari_performer performer;
    mari_commercial_use commercial_use;
    mari_modification modification;
    bool allows_violent, allows_sexual, allows_political, allows_antisocial;
    bool allows_redistribution, waives_credit;
} mari_licence;

MARI_API const mari_licence *mari_avatar_licence(const mari_avatar *avatar);

/* Replaces the content of `text` with one line that names the avatar, its authors and its licence,
 * as exports hold it. `text->data` is then a C string, which is empty when nothing is known. */
MARI_API bool mari_avatar_credit(mari_buffer *text, const mari_avatar *avatar, mari_error *error);

/* ---- Expressions ---- */

/* The array is what the functions of expression.h take. */
MARI_API int mari_avatar_expression_count(const mari_avatar *avatar);
MARI_API const mari_expression *mari_avatar_expressions(const mari_avatar *avatar);

/* By its exact name, or else without regard to case. An unknown name gives MARI_NONE. */
MARI_API int mari_avatar_find_expression(const mari_avatar *avatar, const char *name);

/* ---- Meshes ---- */

/* The triangles of one material. */
typedef struct mari_mesh_part_info {
    int material;
    int first_index, index_count;
} mari_mesh_part_info;

typedef struct mari_mesh_info {
    const char *name;
    int joint; /* the node that shows it; a mesh that two nodes show is listed twice */

    /* Takes and expressions count vertices and morph targets across all meshes. */
    int first_vertex, vertex_count;
    int first_morph, morph_count;

    /* One a vertex, before skinning and morph targets. */
    const mari_vec3 *positions, *normals;

    /* Each vertex has `influence_count` places in mari_avatar_palette, with weights that sum to 1.
     * A rigid mesh has them too. */
    int influence_count;
    const uint16_t *binds;
    const float *weights;

    int index_count;
    const uint32_t *indices; /* counter-clockwise triangles, counted from the mesh's first vertex */
    int part_count;
} mari_mesh_info;

MARI_API int mari_avatar_mesh_count(const mari_avatar *avatar);
MARI_API mari_mesh_info mari_avatar_describe_mesh(const mari_avatar *avatar, int mesh);
MARI_API mari_mesh_part_info mari_avatar_describe_part(const mari_avatar *avatar, int mesh,
                                                       int part);

/* Across all meshes. A name is never empty, but two morph targets may share one. */
MARI_API int mari_avatar_morph_count(const mari_avatar *avatar);
MARI_API const char *mari_avatar_morph_name(const mari_avatar *avatar, int morph);

/* ---- Materials ---- */

/* For textures and the other values of a material, export the avatar or make a package. */
typedef struct mari_material_info {
    const char *name;
    mari_shading shading;
    mari_vec4 base_color; /* linear; it multiplies any texture */
    mari_alpha_mode alpha_mode;
    float alpha_cutoff; /* for MARI_ALPHA_MASK */
    bool double_sided;
} mari_material_info;

MARI_API int mari_avatar_material_count(const mari_avatar *avatar);
MARI_API mari_material_info mari_avatar_describe_material(const mari_avatar *avatar, int material);

MARI_END_C

#endif
