/* An open glTF: its JSON, and its binary data, each piece decoded once and only when asked for.
 * A function that returns false has filled `file->error`. */
#ifndef MARI_FORMATS_GLTF_READ_FILE_H
#define MARI_FORMATS_GLTF_READ_FILE_H

#include "anim/skeleton.h"
#include "formats/gltf/names.h"
#include "math/geometry.h"
#include "support/json.h"
#include <marionette/load.h>

/* A number beyond this counts as damaged, so that products of a few of them stay finite. */
#define MARI_GLTF_LARGEST 1e9f

typedef struct mari_gltf_floats {
    int count, width;
    const float *values;
    bool damaged;     /* some were NaN or huge, and are now 0 */
    const bool *lost; /* which elements held them; NULL unless `damaged` */
} mari_gltf_floats;

typedef struct mari_gltf_indices {
    int count;
    const uint32_t *values;
} mari_gltf_indices;

/* The elements of an accessor of 3-vectors that are not zero. */
typedef struct mari_gltf_deltas {
    int count;
    const uint32_t *elements; /* rising */
    const mari_vec3 *values;
} mari_gltf_deltas;

typedef struct mari_gltf_decoded {
    mari_gltf_floats floats;
    mari_gltf_indices indices;
    mari_gltf_deltas deltas;
} mari_gltf_decoded;

typedef struct mari_gltf_file {
    const mari_load_options *options;
    mari_error *error; /* never NULL */
    mari_arena scratch;
    int warning_count;
    uint64_t scanned_bytes;

    json_t *root;
    const json_t *vrm0, *vrm1; /* the root extension of either version; at most one is set */
    mari_bytes binary_chunk;
    mari_bytes *buffers, *views; /* `data` is NULL until loaded */
    mari_gltf_decoded *accessors;

    int node_count; /* every node is a joint */
    int *joint_of_node, *node_of_joint;
} mari_gltf_file;

/* read_file.c. Close the file whether or not it opened. */
bool mari_gltf_open(mari_gltf_file *file, mari_bytes bytes, const mari_load_options *options,
                    mari_error *error);
void mari_gltf_close(mari_gltf_file *file);
bool mari_gltf_knows_extension(const char *name);

/* Counts bytes that are looked through but not kept against the memory limit too. Otherwise a
 * small file could have the same data searched without end. */
bool mari_gltf_count_scan(mari_gltf_file *file, uint64_t bytes);

/* Counts a warning. NULL once a file has given so many that more would only be noise. */
const mari_observer *mari_gltf_observer(mari_gltf_file *file);

#define mari_gltf_warn(file, ...) mari_warn(mari_gltf_observer(file), __VA_ARGS__)

/* As mari_fail, adding what the user can do about a broken file. */
#define mari_gltf_corrupt(file, ...)                                                               \
    (mari_error_set((file)->error, MARI_ERROR_CORRUPT, __VA_ARGS__), mari_gltf_advise(file),       \
     mari_failed())
void mari_gltf_advise(mari_gltf_file *file);

/* read_json.c. Mends what exporters are known to get wrong. NULL on failure. */
json_t *mari_gltf_parse_json(mari_gltf_file *file, mari_bytes text);

/* These take NULL objects, and give NULL, 0 or the fallback for what is absent or unusable. */
int mari_gltf_count(const json_t *object, const char *key);
const json_t *mari_gltf_item(const json_t *object, const char *key, int index);
const json_t *mari_gltf_extension(const json_t *object, const char *name);
int mari_gltf_index(const json_t *number);
float mari_gltf_number(const json_t *object, const char *key, float fallback);
int mari_gltf_choice(const json_t *object, const char *key, const char *const *names, int fallback);
const char *mari_gltf_copy_text(mari_arena *arena, const json_t *object, const char *key,
                                const char *fallback);

/* Fills `count` floats, at most 16, at `values` from an array, or else leaves them alone. */
bool mari_gltf_numbers(void *values, int count, const json_t *object, const char *key);
mari_vec3 mari_gltf_vec3(const json_t *object, const char *key, mari_vec3 fallback);

/* An {x, y, z} of VRM 0.x, brought from Unity's axes into ours. */
mari_vec3 mari_gltf_unity_vec3(const json_t *object, const char *key, mari_vec3 fallback);

/* Bytes as a count or an offset: 0 when absent, and more than any file holds when unusable. */
uint64_t mari_gltf_size(const json_t *object, const char *key);

/* read_buffer.c and read_uri.c. The bytes last until the file is closed. */
bool mari_gltf_view(mari_bytes *bytes, mari_gltf_file *file, int view);
bool mari_gltf_resolve_uri(mari_bytes *bytes, mari_gltf_file *file, const char *uri);

/* read_accessor.c. Integers become floats, scaled when the accessor says `normalized`. */
bool mari_gltf_read_floats(mari_gltf_floats *floats, mari_gltf_file *file, int accessor);
bool mari_gltf_read_indices(mari_gltf_indices *indices, mari_gltf_file *file, int accessor);
bool mari_gltf_read_deltas(mari_gltf_deltas *deltas, mari_gltf_file *file, int accessor);

/* read_nodes.c. Joints keep the order of the nodes, except that ancestors move forward. */
mari_skeleton *mari_gltf_read_skeleton(mari_gltf_file *file);

/* The joint of the node that a JSON number names, or MARI_NONE. */
int mari_gltf_joint(const mari_gltf_file *file, const json_t *node_index);
const json_t *mari_gltf_node(const mari_gltf_file *file, int joint);

/* One matrix for each joint that the skin lists, in scratch memory. */
const mari_mat34 *mari_gltf_read_inverse_binds(mari_gltf_file *file, const json_t *skin);

/* How many morph targets a glTF mesh has. */
int mari_gltf_morph_count(const json_t *mesh);

/* read_humanoid.c. From the root extension of a VRM or a VRMA; drops what is unusable. */
mari_humanoid mari_gltf_read_humanoid(mari_gltf_file *file, const json_t *extension);

/* A point or direction of the file in our axes: VRM 0.x faces -Z, and gets a half turn. */
static inline mari_vec3 mari_gltf_turn(const mari_gltf_file *file, mari_vec3 v)
{
    return file->vrm0 ? (mari_vec3){0.0f - v.x, v.y, 0.0f - v.z} : v;
}

/* Element `index` of an accessor that is at least three wide, in our axes. */
static inline mari_vec3 mari_gltf_vector_at(const mari_gltf_file *file,
                                            const mari_gltf_floats *floats, size_t index)
{
    const float *v = floats->values + index * (size_t)floats->width;
    return mari_gltf_turn(file, (mari_vec3){v[0], v[1], v[2]});
}

#endif
