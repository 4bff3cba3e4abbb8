/* The stages of reading a mesh. */
#ifndef MARI_FORMATS_GLTF_READ_MESH_H
#define MARI_FORMATS_GLTF_READ_MESH_H

#include "formats/gltf/read_avatar.h"

/* A primitive as a list of triangles over just the vertices that it uses. */
typedef struct mari_gltf_primitive {
    const json_t *object, *attributes;
    mari_gltf_indices decoded; /* the triangles that Draco gave; `values` is NULL otherwise */
    int source_count;          /* elements in each of its accessors */
    int vertex_count;
    uint32_t *sources; /* the element behind each vertex, rising */
    int index_count;
    uint32_t *indices; /* counted from its own first vertex */
} mari_gltf_primitive;

/* A glTF mesh. Its primitives match the parts of each avatar mesh that shows it. */
typedef struct mari_gltf_shape {
    const json_t *object; /* NULL until it is read */
    int primitive_count;
    mari_gltf_primitive *primitives;
    int vertex_count, index_count;
} mari_gltf_shape;

/* What reading one shape after another shares. Start from all zeros. */
typedef struct mari_gltf_shape_tally {
    uint32_t *marks; /* all zero between primitives */
    int mark_count;
    int64_t vertex_count, index_count;
} mari_gltf_shape_tally;

/* read_shape.c. Reads the shape unless it has been read, and counts one more copy of it against
 * the limits. */
bool mari_gltf_use_shape(mari_gltf_shape *shape, mari_gltf_shape_tally *tally, mari_gltf_file *file,
                         int mesh);

/* How many of the primitives have this attribute. */
int mari_gltf_count_with(const mari_gltf_shape *shape, const char *attribute);

/* An attribute of at least `width` components. Its `values` are NULL when there is none. */
bool mari_gltf_read_attribute(mari_gltf_floats *floats, mari_gltf_file *file,
                              const mari_gltf_primitive *primitive, const char *name, int width);

/* read_draco.c. Fills `decoded`, and the accessors of the primitive's attributes. */
bool mari_gltf_read_draco(mari_gltf_primitive *primitive, mari_gltf_file *file,
                          const json_t *draco);

/* read_skin.c. Makes the palette and every mesh's weights. `shapes` has one entry a mesh. */
bool mari_gltf_read_skins(mari_gltf_reader *reader, const mari_gltf_shape *const *shapes);

/* read_morph.c */
bool mari_gltf_read_morphs(mari_mesh *mesh, mari_gltf_reader *reader, const mari_gltf_shape *shape);

#endif
