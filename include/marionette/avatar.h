/* Reads the licence, expressions, meshes and materials of an avatar. load.h loads an avatar and
 * returns its skeleton.
 *
 * Every returned pointer is valid as long as the avatar, and all text is UTF-8. An index must be
 * below its count. Later releases may add fields at the end of these structs. */
#ifndef MARIONETTE_AVATAR_H
#define MARIONETTE_AVATAR_H

#include <marionette/expression.h>
#include <marionette/load.h>
#include <marionette/material.h>

MARI_BEGIN_C

/* ---- Licence. In each of these three enums, the first value is the strictest. ---- */

/* Who may perform as the avatar. */
typedef enum mari_performer {
    MARI_PERFORMER_AUTHOR,
    MARI_PERFORMER_LICENSED, /* people who have a separate licence */
    MARI_PERFORMER_EVERYONE
} mari_performer;

/* Who may use the avatar for profit. */
typedef enum mari_commercial_use {
    MARI_COMMERCIAL_NONE,
    MARI_COMMERCIAL_PERSONAL,
    MARI_COMMERCIAL_CORPORATION
} mari_commercial_use;

/* Whether others may modify the avatar. */
typedef enum mari_modification {
    MARI_MODIFICATION_PROHIBITED,
    MARI_MODIFICATION_ALLOWED,
    MARI_MODIFICATION_REDISTRIBUTABLE /* they may also redistribute the modified avatar */
} mari_modification;

/* The authors and permissions that an avatar's file states, in the terms of VRM 1.0. A string is
 * NULL if the file does not have it. */
typedef struct mari_licence {
    bool has_terms;             /* false for a plain glTF, which can state only a copyright */
    const char *name, *version; /* the avatar's name and version */
    int author_count;
    const char *const *authors;
    int reference_count;
    const char *const *references; /* the works that the avatar is based on */
    const char *contact, *copyright, *third_party_licences;
    const char *licence_name; /* the licence name of VRM 0.x, such as "CC_BY" */
    const char *licence_url, *other_licence_url, *other_permission_url;
    mari_performer performer;
    mari_commercial_use commercial_use;
    mari_modification modification;
    bool allows_violent, allows_sexual, allows_political, allows_antisocial;
    bool allows_redistribution, waives_credit;
} mari_licence;

MARI_API const mari_licence *mari_avatar_licence(const mari_avatar *avatar);

/* Replaces the content of `text` with the credit line that exports contain: the avatar's name,
 * authors and licence. `text->data` is then a C string. It is empty if none of them is known. */
MARI_API bool mari_avatar_credit(mari_buffer *text, const mari_avatar *avatar, mari_error *error);

/* ---- Expressions ---- */

/* These return the array of expressions that the functions of expression.h take. */
MARI_API int mari_avatar_expression_count(const mari_avatar *avatar);
MARI_API const mari_expression *mari_avatar_expressions(const mari_avatar *avatar);

/* Returns the index of an expression, or MARI_NONE. If no name matches exactly, case is ignored. */
MARI_API int mari_avatar_find_expression(const mari_avatar *avatar, const char *name);

/* ---- Meshes ---- */

/* The triangles of a mesh that use one material. */
typedef struct mari_mesh_part_info {
    int material;
    int first_index, index_count;
} mari_mesh_part_info;

/* One mesh. A mesh that two nodes use is listed twice. */
typedef struct mari_mesh_info {
    const char *name;
    int joint; /* the node that uses the mesh */

    /* Takes and expressions number the vertices and morph targets across all meshes. */
    int first_vertex, vertex_count;
    int first_morph, morph_count;

    /* One item per vertex, before morphing and skinning. */
    const mari_vec3 *positions, *normals;

    /* Each vertex has `influence_count` indices into the palette of mari_avatar_palette, and as
     * many weights, which sum to 1. A rigid mesh has them too. */
    int influence_count;
    const uint16_t *binds;
    const float *weights;

    int index_count;
    const uint32_t *indices; /* counter-clockwise triangles; 0 is this mesh's first vertex */
    int part_count;
} mari_mesh_info;

MARI_API int mari_avatar_mesh_count(const mari_avatar *avatar);
MARI_API mari_mesh_info mari_avatar_describe_mesh(const mari_avatar *avatar, int mesh);
MARI_API mari_mesh_part_info mari_avatar_describe_part(const mari_avatar *avatar, int mesh,
                                                       int part);

/* These list the morph targets of all meshes. A name is never empty, but names may repeat. */
MARI_API int mari_avatar_morph_count(const mari_avatar *avatar);
MARI_API const char *mari_avatar_morph_name(const mari_avatar *avatar, int morph);

/* ---- Materials ---- */

/* The main values of a material. To get its textures and other values, or the UVs of a mesh, make a
 * package (packaging.h) or an export. */
typedef struct mari_material_info {
    const char *name;
    mari_shading shading;
    mari_vec4 base_color; /* a linear colour, which multiplies the base texture */
    mari_alpha_mode alpha_mode;
    float alpha_cutoff; /* the alpha below which MARI_ALPHA_MASK hides a pixel */
    bool double_sided;
} mari_material_info;

MARI_API int mari_avatar_material_count(const mari_avatar *avatar);
MARI_API mari_material_info mari_avatar_describe_material(const mari_avatar *avatar, int material);

MARI_END_C

#endif
