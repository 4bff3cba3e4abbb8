/* What a USD document means, as both the avatar's and the motion's readers need it. Lengths become
 * metres as they are read, and the turn to Y up goes into the roots. */
#ifndef MARI_FORMATS_USD_SCENE_H
#define MARI_FORMATS_USD_SCENE_H

#include "asset/avatar.h"
#include "asset/motion.h"
#include "formats/usd/document.h"

typedef struct mari_usd_joint_path {
    const char *path;
    int index;
} mari_usd_joint_path;

/* A Skeleton prim. Its joints follow one another in the scene's skeleton. */
typedef struct mari_usd_rig {
    int first_joint, joint_count;
    mari_usd_joint_path *sorted;
} mari_usd_rig;

/* One for each prim. */
typedef struct mari_usd_node {
    const char *type;
    bool exists; /* defined and active, as is all above it */
    bool hidden; /* invisible, a guide or a proxy */
    bool needed;
    int joint; /* its own, or else the nearest above it, or MARI_NONE */
    mari_usd_rig rig;
} mari_usd_node;

typedef struct mari_usd_scene {
    mari_usd_document document;
    mari_arena *scratch;
    mari_load_options options; /* in an archive, resources are its members */
    mari_error *error;
    mari_bytes archive;
    const char *layer_folder; /* inside the archive */

    double metres_per_unit, codes_per_second;
    mari_quat model_from_file;
    mari_usd_node *nodes;
    const mari_skeleton *skeleton;
} mari_usd_scene;

/* unpack.c */

bool mari_usd_is_archive(mari_bytes bytes);
/* Finds the layer, and has the scene's options read resources from the archive. */
bool mari_usd_open_archive(mari_bytes *layer, mari_usd_scene *scene, mari_bytes archive);

/* read_transforms.c */

mari_vec3 mari_usd_vector_at(const double *numbers, double factor);
mari_quat mari_usd_rotation_at(const double *numbers);
mari_mat34 mari_usd_matrix_at(const mari_usd_scene *scene, const double *numbers);

/* Whether the prim's transform ignores those above it. */
bool mari_usd_resets_transform(const mari_usd_scene *scene, int prim);
/* The attribute that an entry of "xformOpOrder" names. */
const char *mari_usd_operation_name(const char *entry);
/* The prim's own transform at a time code, or with NULL for `time` at rest. */
bool mari_usd_local_transform(mari_transform *local, const mari_usd_scene *scene, int prim,
                              const double *time);

/* read_nodes.c */

/* Says that a property of the prim cannot be right, and is false. */
bool mari_usd_refuse(const mari_usd_scene *scene, int prim, const char *property);
const char *mari_usd_display_name(const mari_usd_scene *scene, int prim);
/* Whether Marionette wrote the layer. */
bool mari_usd_is_ours(const mari_usd_scene *scene);
bool mari_usd_is(const mari_usd_scene *scene, int prim, const char *type);
/* The prim itself or the nearest above it that has the field, or MARI_NONE. */
int mari_usd_holder(const mari_usd_scene *scene, int prim, const char *name, const char *key);
/* The prim of that type to which an inherited relationship leads, or MARI_NONE. */
int mari_usd_bound(const mari_usd_scene *scene, int prim, const char *relationship,
                   const char *type);
/* The joint's place in the rig, or MARI_NONE. */
int mari_usd_rig_find(const mari_usd_rig *rig, const char *path);
/* Fills the scene's nodes. The caller owns the skeleton. */
mari_skeleton *mari_usd_read_nodes(mari_usd_scene *scene);

/* read_shapes.c */

/* The BlendShape prim behind entry `index` of a mesh's "skel:blendShapes", or MARI_NONE. */
int mari_usd_shape_prim(const char **name, const mari_usd_scene *scene, int mesh, int index);
/* A mesh whose points have several samples gets a morph target of this name for each. */
const char *mari_usd_frame_name(mari_arena *arena, const mari_usd_scene *scene, int mesh,
                                int sample);
struct mari_polygons;
bool mari_usd_read_shapes(struct mari_polygons *polygons, const mari_usd_scene *scene, int mesh);

/* read_materials.c */

typedef struct mari_usd_materials {
    const mari_usd_scene *scene;
    mari_avatar *avatar;
    int *of_prim; /* 1 + the avatar's material; the layer's own is that of unbound meshes */
    const char *(*uv_names)[2]; /* for each prim: the primvars that its textures read, or NULL */
    int path_count;
    struct mari_usd_image_path *paths;
} mari_usd_materials;

bool mari_usd_begin_materials(mari_usd_materials *materials, const mari_usd_scene *scene,
                              mari_avatar *avatar);
/* The avatar's material for a Material prim, or for prim 0 a plain one. MARI_NONE on failure. */
int mari_usd_use_material(mari_usd_materials *materials, int prim);

/* read_meshes.c and read_clips.c */

bool mari_usd_read_meshes(mari_avatar *avatar, const mari_usd_scene *scene);
bool mari_usd_read_clips(mari_motion *motion, const mari_usd_scene *scene);

#endif
