/* A GLB under construction: its JSON, its binary chunk, and the steps that fill them.
 *
 * Failure is sticky. Every function here takes NULL for a JSON value that could not be made, so a
 * writer runs to its end and mari_glb_finish reports the first fault. */
#ifndef MARI_FORMATS_GLTF_WRITE_DOCUMENT_H
#define MARI_FORMATS_GLTF_WRITE_DOCUMENT_H

#include "formats/gltf/names.h"
#include "formats/gltf/write.h"
#include "support/json.h"

typedef struct mari_glb_writer {
    mari_arena arena;
    const mari_avatar *avatar;
    const mari_take *const *takes;
    int take_count;
    const mari_export_options *options;
    bool is_vrm; /* the player evaluates expressions and first-person views for itself */
    mari_error *error;
    bool failed; /* and `error` says why */

    json_t *json;
    mari_buffer *binary;
    mari_buffer scratch;
    int shared_view; /* the last view, while more data may join it; else MARI_NONE */

    /* In a compressed file: the views that are still being filled, and accessors by content. */
    struct mari_glb_stream *streams;
    int stream_count, stream_capacity;
    json_t *stored_arrays;

    /* A joint's node has the joint's index. Added nodes come after them all. */
    int joint_count;          /* 0 when the skeleton is not written */
    int root_node;            /* added above the skeleton's roots, or MARI_NONE */
    mari_transform root_rest; /* its transform */
    int *mesh_nodes;          /* the node that shows each mesh, or MARI_NONE */
    int *driven;              /* for each material, as mari_glb_settle_material gave it */
    int *images;              /* each of the avatar's, as mari_glb_image left it */
    int *textures;            /* likewise */
} mari_glb_writer;

mari_glb_writer mari_glb_begin(mari_buffer *out, const mari_avatar *avatar,
                               const mari_take *const *takes, int take_count,
                               const mari_export_options *options, mari_error *error);

/* Makes node and animation names unique, leaves the file in `out`, and frees the rest. */
bool mari_glb_finish(mari_glb_writer *writer);

/* JSON. `put` and `push` take over `value`; `push` makes the array on first use, since glTF
 * forbids empty ones, and returns the index. What the others return is borrowed. */
void mari_glb_put(mari_glb_writer *writer, json_t *object, const char *key, json_t *value);
int mari_glb_push(mari_glb_writer *writer, json_t *object, const char *key, json_t *value);
void mari_glb_put_int(mari_glb_writer *writer, json_t *object, const char *key, int value);
void mari_glb_put_text(mari_glb_writer *writer, json_t *object, const char *key, const char *text);
/* `values` is `count` floats; one alone is written bare. */
void mari_glb_put_floats(mari_glb_writer *writer, json_t *object, const char *key,
                         const void *values, int count);
/* Both find the object or make it. An extension is also declared as used. */
json_t *mari_glb_member(mari_glb_writer *writer, json_t *object, const char *key);
json_t *mari_glb_extension(mari_glb_writer *writer, json_t *object, const char *name);
/* Declares an extension without which the file cannot be read. */
void mari_glb_require(mari_glb_writer *writer, const char *name);
/* As mari_glb_extension, for a VRMC extension, which states its version. */
json_t *mari_glb_vrm_extension(mari_glb_writer *writer, json_t *object, const char *name);
/* An item of a top-level array, such as "nodes". */
json_t *mari_glb_item(const mari_glb_writer *writer, const char *array, int index);

/* Zeroed memory that lasts until the next call of this, `indices` or `add_deltas`; or NULL. */
void *mari_glb_scratch(mari_glb_writer *writer, int count, size_t size);

/* write_accessor.c */

typedef enum mari_glb_use {
    MARI_GLB_OTHER,
    MARI_GLB_VERTICES = 34962,
    MARI_GLB_INDICES = 34963
} mari_glb_use;

typedef struct mari_glb_array {
    const void *items; /* tightly packed */
    int count;
    int width; /* components in an item: 1 to 4, or 16 */
    mari_gltf_component component;
    mari_glb_use use;
    bool bounded; /* floats whose least and greatest are to be stated */
} mari_glb_array;

/* What floats stand for, which decides how a compressed file rounds them. */
typedef enum mari_glb_meaning {
    MARI_GLB_NUMBERS, /* kept exactly */
    MARI_GLB_DIRECTIONS,
    MARI_GLB_WEIGHTS,
    MARI_GLB_ROTATIONS
} mari_glb_meaning;

size_t mari_glb_item_size(mari_glb_array array);

/* Each copies the data and returns the index of what it added. */
int mari_glb_add_view(mari_glb_writer *writer, mari_bytes bytes, mari_glb_use use);
int mari_glb_add_accessor(mari_glb_writer *writer, mari_glb_array array);
int mari_glb_add_accessor_of(mari_glb_writer *writer, mari_glb_array array,
                             mari_glb_meaning meaning);
/* Morph deltas of a part, zero but for `count` rising `vertices`. Sparse where that is smaller. */
int mari_glb_add_deltas(mari_glb_writer *writer, const mari_vec3 *deltas, const uint32_t *vertices,
                        int count, const mari_mesh_part *part);

/* Vertices of a mesh, renumbered within their part, in scratch memory. */
mari_glb_array mari_glb_indices(mari_glb_writer *writer, const uint32_t *vertices, int count,
                                const mari_mesh_part *part);

/* write_meshopt.c */

/* Takes over `accessor`, which describes the array but for its place. */
int mari_glb_pack_accessor(mari_glb_writer *writer, json_t *accessor, mari_glb_array array,
                           mari_glb_meaning meaning);
/* Encodes and frees the streams. Returns the buffer that they decode to, or NULL for none. */
json_t *mari_glb_finish_streams(mari_glb_writer *writer);

/* write_nodes.c */

/* Returns the new node. `parent` is a node, or MARI_NONE for the scene. */
int mari_glb_add_node(mari_glb_writer *writer, const char *name, int parent, mari_transform rest);
/* A node for each joint, and a root above them where the takes or the skins need one. */
void mari_glb_write_skeleton(mari_glb_writer *writer);
/* Adds the root that carries the takes' placement and extracted travel, if they have any. */
void mari_glb_write_root(mari_glb_writer *writer, bool always);
/* Leaves the bits of a rotation alone unless rounding has taken it too far from unit length. */
static inline mari_quat mari_glb_unit(mari_quat q)
{
    bool fit = fabsf(mari_quat_dot(q, q) - 1.0f) < 1e-6f && fabsf(q.x) <= 1.0f &&
               fabsf(q.y) <= 1.0f && fabsf(q.z) <= 1.0f && fabsf(q.w) <= 1.0f;
    return fit ? q : mari_quat_normalize(q);
}

/* write_meshes.c */

/* With animation alone, only the skins, which tell importers what is a bone. */
void mari_glb_write_meshes(mari_glb_writer *writer);
/* Whether the file shows the mesh. Warns of one that it must leave out. */
bool mari_glb_shows_mesh(const mari_glb_writer *writer, const mari_mesh *mesh);
/* A primitive with its material, indices, UVs and colours, for the caller to complete. */
json_t *mari_glb_primitive(mari_glb_writer *writer, const mari_mesh *mesh,
                           const mari_mesh_part *part);
/* `items` holds `width` floats for each of the part's vertices. */
void mari_glb_put_attribute(mari_glb_writer *writer, json_t *attributes, const char *name,
                            const void *items, int width, const mari_mesh_part *part);

/* write_materials.c */

/* Materials keep their indices. Only the textures that they use are written. */
void mari_glb_write_materials(mari_glb_writer *writer);
/* The file's index for an image, added on first use; MARI_NONE for one that cannot be used. */
int mari_glb_image(mari_glb_writer *writer, int image);
void mari_glb_put_texture_transform(mari_glb_writer *writer, json_t *info,
                                    const mari_texture_use *use);

/* write_licence.c */

/* The `meta` object of VRM 1.0, without a thumbnail. */
json_t *mari_glb_vrm_meta(mari_glb_writer *writer);
/* States the authors and terms in `asset`, where any glTF tool shows them. */
void mari_glb_write_credit(mari_glb_writer *writer);

#endif
