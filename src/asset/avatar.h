/* The inside of an avatar. Readers check everything, so every index here is valid, every number
 * finite and every name UTF-8. A VRM 0.x file has had its half turn baked into all of it. */
#ifndef MARI_ASSET_AVATAR_H
#define MARI_ASSET_AVATAR_H

#include "anim/skeleton.h"
#include "asset/licence.h"
#include "asset/material.h"
#include "asset/mesh.h"
#include <marionette/constraint.h>
#include <marionette/gaze.h>
#include <marionette/load.h>
#include <marionette/spring.h>

typedef enum mari_avatar_format {
    MARI_AVATAR_OTHER, /* any model that is no VRM */
    MARI_AVATAR_VRM0,
    MARI_AVATAR_VRM1
} mari_avatar_format;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): counts read best by their arrays */
struct mari_avatar {
    mari_arena arena; /* holds all but the skeleton */
    mari_avatar_format format;
    const char *generator; /* may be NULL */

    mari_skeleton *skeleton; /* one joint for every node of the scene */
    mari_humanoid humanoid;  /* complete for a VRM; perhaps empty for any other */

    int bind_count;
    mari_bind *binds;
    int skin_count;
    mari_bind_range *skins;
    int mesh_count;
    mari_mesh *meshes;
    int vertex_count, morph_count; /* over all meshes */
    int prop_mesh_count;           /* the last meshes, which are rigid and on the last joints */

    int material_count;
    mari_material *materials;
    int texture_count;
    mari_texture *textures;
    int image_count;
    mari_image *images;
    int thumbnail_image; /* or MARI_NONE */

    mari_springs_desc springs;
    int constraint_count;
    mari_constraint *constraints; /* each after those that it depends on */
    int expression_count;
    mari_expression *expressions;
    mari_gaze_desc gaze;
    mari_licence licence;

    /* A job rigged it as it loaded, which took its meshes from the file's space in this way. */
    bool was_bare;
    mari_transform bound_from_file;

    int unread_extension_count; /* those that the file uses, of which nothing above holds anything
                                 */
    const char **unread_extensions;
};

/* An avatar with nothing in it, inside its own arena. */
mari_avatar *mari_avatar_create(const mari_load_options *options, mari_error *error);

/* Fills an empty avatar. `scratch` is for what is not kept. */
typedef bool mari_avatar_filler(mari_avatar *avatar, mari_bytes file, mari_arena *scratch,
                                const mari_load_options *options, mari_error *error);

/* NULL, with everything freed, when `fill` fails. */
mari_avatar *mari_avatar_read_with(mari_avatar_filler *fill, mari_bytes file,
                                   const mari_load_options *options, mari_error *error);

/* Appends to the palette, which has room for `*capacity`. */
bool mari_avatar_add_bind(mari_avatar *avatar, int *capacity, mari_bind bind, mari_error *error);

/* Gives an avatar without skins one, of its first `joint_count` joints as they rest. A joint's
 * bind has the joint's number. The caller checks the avatar's arena. */
void mari_avatar_bind_at_rest(mari_avatar *avatar, const char *skin_name, int joint_count);

/* Sets `first_vertex` and `first_morph` of each mesh, and the avatar's totals. */
void mari_avatar_count_meshes(mari_avatar *avatar);

/* Where each vertex is at rest, in model space, counted across all meshes and without morph
 * targets. NULL when the arena refuses. */
mari_vec3 *mari_avatar_rest_positions(mari_arena *arena, const mari_avatar *avatar);

/* Where a mesh's own space lies at rest, going by the heaviest bind of its first vertex. */
mari_mat34 mari_avatar_model_from_mesh(const mari_avatar *avatar, const mari_mesh *mesh);

/* Whether that turns its triangles over. Whoever stores the mesh in model space reverses them. */
bool mari_avatar_mirrors_mesh(const mari_avatar *avatar, const mari_mesh *mesh);

/* MToon ignores vertex colours, and they would tint a surface that stands in for it. */
static inline bool mari_avatar_shows_part_colors(const mari_avatar *avatar, const mari_mesh *mesh,
                                                 int part)
{
    return mesh->colors &&
           avatar->materials[mesh->parts[part].material].shading != MARI_SHADING_MTOON;
}

/* Whether any part does. */
bool mari_avatar_shows_colors(const mari_avatar *avatar, const mari_mesh *mesh);

/* For a file that holds only what is seen from outside: names each mesh that it leaves out. */
void mari_avatar_warn_of_unseen(const mari_avatar *avatar, const mari_observer *observer);

/* The bytes that an image takes once decoded; 0 for one that cannot be read. */
size_t mari_image_decoded_bytes(const mari_image *image);

/* Fails when a texture's image, once decoded, would alone pass the avatar's memory limit. */
bool mari_avatar_check_decoding(const mari_avatar *avatar, mari_error *error);

/* `weights` receives each morph target's weight with nothing animated. */
void mari_avatar_default_morphs(float *weights, const mari_avatar *avatar);

/* Whether the joint is a bone of one of its spring chains. */
bool mari_avatar_swings(const mari_avatar *avatar, int joint);

/* Whether one of its constraints moves the joint. */
bool mari_avatar_constrains(const mari_avatar *avatar, int joint);

#endif
