/* The stages of reading an FBX scene as an avatar. One that returns false has set the error. */
#ifndef MARI_FORMATS_FBX_READ_AVATAR_H
#define MARI_FORMATS_FBX_READ_AVATAR_H

#include "asset/polygons.h"
#include "formats/fbx/scene.h"

typedef struct fbx_avatar_reader {
    const fbx_scene *scene;
    fbx_document *document; /* whose arena is the scratch memory */
    mari_avatar *avatar;
    /* For each joint, the scale that the file gives it and the skeleton leaves to its children. */
    const mari_mat34 *joint_from_node;
    int bind_capacity;
    int plain_material; /* for polygons that have none; MARI_NONE until one does */
    struct fbx_pictures *pictures;
} fbx_avatar_reader;

/* A mesh on its way to the avatar. */
typedef struct fbx_mesh {
    const fbx_object *model, *geometry;
    mari_mat34 mesh_from_file; /* for its points, units and handedness included */
    mari_polygons polygons;
} fbx_mesh;

static inline bool fbx_has_memory(const fbx_avatar_reader *reader)
{
    return mari_arena_check(reader->document->arena, reader->document->error) &&
           mari_arena_check(&reader->avatar->arena, reader->document->error);
}

/* Whether an object is of this class, and of this type within it, such as "Skin". */
static inline bool fbx_is_a(const fbx_object *object, fbx_class kind, const char *type)
{
    return object->kind == kind && fbx_is(mari_fbx_text(object->record, 2), type);
}

/* read_geometry.c. The first gives the points and polygons, in the file's own space. The second
 * moves them by `mesh_from_file`, and adds normals, UVs, colours, materials and blend shapes. */
bool mari_fbx_read_polygons(fbx_mesh *mesh, fbx_avatar_reader *reader);
bool mari_fbx_read_surface(fbx_mesh *mesh, fbx_avatar_reader *reader);

/* The name of the geometry's first or second set of UVs; empty when it has none. */
mari_bytes mari_fbx_uv_set_name(const fbx_object *geometry, int set);

/* read_materials.c. The avatar's material for an object, which is read when first asked for, or a
 * plain one for NULL. MARI_NONE on failure. */
bool mari_fbx_begin_materials(fbx_avatar_reader *reader);
int mari_fbx_material(fbx_avatar_reader *reader, fbx_object *object, const fbx_object *geometry);

/* read_pictures.c. `image` receives the avatar's, which is read when first asked for, or MARI_NONE
 * for a texture that is NULL or cannot be had. */
bool mari_fbx_begin_pictures(fbx_avatar_reader *reader);
bool mari_fbx_texture_image(int *image, fbx_avatar_reader *reader, const fbx_object *texture);

#endif
