#include "formats/gltf/write_document.h"

#include "asset/names.h"
#include "base/buffer.h"
#include "math/geometry.h"
#include <string.h>

static void note_outcome(mari_glb_writer *writer, bool done)
{
    if (done || writer->failed) return;
    writer->failed = true;
    mari_error_set(writer->error, MARI_ERROR_MEMORY, "out of memory while describing the file");
}

void mari_glb_put(mari_glb_writer *writer, json_t *object, const char *key, json_t *value)
{
    note_outcome(writer, json_object_set_new(object, key, value) == 0);
}

int mari_glb_push(mari_glb_writer *writer, json_t *object, const char *key, json_t *value)
{
    if (!json_object_get(object, key)) mari_glb_put(writer, object, key, json_array());
    json_t *array = json_object_get(object, key);
    note_outcome(writer, json_array_append_new(array, value) == 0);
    return (int)json_array_size(array) - 1;
}

void mari_glb_put_int(mari_glb_writer *writer, json_t *object, const char *key, int value)
{
    mari_glb_put(writer, object, key, json_integer(value));
}

void mari_glb_put_text(mari_glb_writer *writer, json_t *object, const char *key, const char *text)
{
    if (text && text[0]) mari_glb_put(writer, object, key, json_string(text));
}

void mari_glb_put_floats(mari_glb_writer *writer, json_t *object, const char *key,
                         const void *values, int count)
{
    const float *floats = values;
    mari_glb_put(writer, object, key,
                 count == 1 ? json_real(floats[0]) : mari_json_from_floats(floats, count));
}

json_t *mari_glb_member(mari_glb_writer *writer, json_t *object, const char *key)
{
    if (!json_object_get(object, key)) mari_glb_put(writer, object, key, json_object());
    return json_object_get(object, key);
}

json_t *mari_glb_extension(mari_glb_writer *writer, json_t *object, const char *name)
{
    const json_t *used = json_object_get(writer->json, "extensionsUsed");
    bool declared = false;
    for (size_t i = 0; i < json_array_size(used); i++)
        declared |= strcmp(json_string_value(json_array_get(used, i)), name) == 0;
    if (!declared) mari_glb_push(writer, writer->json, "extensionsUsed", json_string(name));
    return mari_glb_member(writer, mari_glb_member(writer, object, "extensions"), name);
}

json_t *mari_glb_vrm_extension(mari_glb_writer *writer, json_t *object, const char *name)
{
    json_t *extension = mari_glb_extension(writer, object, name);
    mari_glb_put_text(writer, extension, "specVersion", "1.0");
    return extension;
}

json_t *mari_glb_item(const mari_glb_writer *writer, const char *array, int index)
{
    return json_array_get(json_object_get(writer->json, array), (size_t)index);
}

int mari_glb_add_view(mari_glb_writer *writer, mari_bytes bytes, mari_glb_use use)
{
    mari_buffer_pad(writer->binary, 4, 0);
    json_t *view =
        json_pack("{sisIsI}", "buffer", 0, "byteOffset", (json_int_t)writer->binary->size,
                  "byteLength", (json_int_t)bytes.size);
    if (use != MARI_GLB_OTHER) mari_glb_put_int(writer, view, "target", (int)use);
    mari_buffer_append(writer->binary, bytes.data, bytes.size);
    writer->shared_view = MARI_NONE;
    return mari_glb_push(writer, writer->json, "bufferViews", view);
}

/* Stores the bytes and tells `holder` where. Keys and sparse data come in thousands of small
 * pieces, so a run of them shares one view. */
static void store(mari_glb_writer *writer, json_t *holder, mari_bytes bytes, mari_glb_use use)
{
    if (use != MARI_GLB_OTHER || writer->shared_view == MARI_NONE) {
        int view = mari_glb_add_view(writer, bytes, use);
        if (use == MARI_GLB_OTHER) writer->shared_view = view;
        mari_glb_put_int(writer, holder, "bufferView", view);
        return;
    }
    json_t *view = mari_glb_item(writer, "bufferViews", writer->shared_view);
    mari_buffer_pad(writer->binary, 4, 0);
    json_int_t offset =
        (json_int_t)writer->binary->size - json_integer_value(json_object_get(view, "byteOffset"));
    mari_buffer_append(writer->binary, bytes.data, bytes.size);
    json_integer_set(json_object_get(view, "byteLength"), offset + (json_int_t)bytes.size);
    mari_glb_put_int(writer, holder, "bufferView", writer->shared_view);
    mari_glb_put(writer, holder, "byteOffset", json_integer(offset));
}

static mari_bytes bytes_of(mari_glb_array array)
{
    size_t size = array.component <= MARI_GLTF_U8 ? 1 : array.component <= MARI_GLTF_U16 ? 2 : 4;
    return (mari_bytes){array.items, size * (size_t)array.width * (size_t)array.count};
}

static json_t *describe(mari_glb_array array)
{
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    return json_pack("{sisiss}", "componentType", (int)array.component, "count", array.count,
                     "type", array.width <= 4 ? types[array.width - 1] : "MAT4");
}

static void put_bounds(mari_glb_writer *writer, json_t *accessor, mari_glb_array array,
                       bool with_zero)
{
    const float *values = array.items;
    float least[4], most[4];
    for (int c = 0; c < array.width; c++) {
        float low = with_zero ? 0.0f : values[c], high = low;
        for (size_t i = 0; i < (size_t)array.count; i++) {
            float value = values[i * (size_t)array.width + (size_t)c];
            low = mari_min(value, low);
            high = mari_max(value, high);
        }
        least[c] = low;
        most[c] = high;
    }
    mari_glb_put(writer, accessor, "min", mari_json_from_floats(least, array.width));
    mari_glb_put(writer, accessor, "max", mari_json_from_floats(most, array.width));
}

int mari_glb_add_accessor(mari_glb_writer *writer, mari_glb_array array)
{
    json_t *accessor = describe(array);
    store(writer, accessor, bytes_of(array), array.use);
    if (array.bounded) put_bounds(writer, accessor, array, false);
    return mari_glb_push(writer, writer->json, "accessors", accessor);
}

static int add_dense_deltas(mari_glb_writer *writer, const mari_vec3 *deltas,
                            const uint32_t *vertices, int count, const mari_mesh_part *part)
{
    mari_vec3 *dense = mari_glb_scratch(writer, part->vertex_count, sizeof *dense);
    if (!dense) return MARI_NONE;
    for (int i = 0; i < count; i++) dense[vertices[i] - (uint32_t)part->first_vertex] = deltas[i];
    return mari_glb_add_accessor(writer, (mari_glb_array){dense, part->vertex_count, 3,
                                                          MARI_GLTF_F32, MARI_GLB_VERTICES, true});
}

int mari_glb_add_deltas(mari_glb_writer *writer, const mari_vec3 *deltas, const uint32_t *vertices,
                        int count, const mari_mesh_part *part)
{
    if ((size_t)count * (sizeof *deltas + 2) >= (size_t)part->vertex_count * sizeof *deltas)
        return add_dense_deltas(writer, deltas, vertices, count, part);

    /* An accessor with no data at all is legal, but not every importer knows it. */
    const mari_vec3 zero = MARI_VEC3_ZERO;
    const uint32_t first = (uint32_t)part->first_vertex;
    mari_glb_array values = {count ? deltas : &zero, count ? count : 1, 3,
                             MARI_GLTF_F32,          MARI_GLB_OTHER,    true};
    mari_glb_array indices =
        mari_glb_indices(writer, count ? vertices : &first, values.count, part);
    if (!indices.items) return MARI_NONE;

    json_t *accessor = describe(values);
    mari_glb_put_int(writer, accessor, "count", part->vertex_count);
    put_bounds(writer, accessor, values, values.count < part->vertex_count);
    json_t *sparse = mari_glb_member(writer, accessor, "sparse");
    mari_glb_put_int(writer, sparse, "count", values.count);
    json_t *places = mari_glb_member(writer, sparse, "indices");
    mari_glb_put_int(writer, places, "componentType", (int)indices.component);
    store(writer, places, bytes_of(indices), MARI_GLB_OTHER);
    store(writer, mari_glb_member(writer, sparse, "values"), bytes_of(values), MARI_GLB_OTHER);
    return mari_glb_push(writer, writer->json, "accessors", accessor);
}

mari_glb_array mari_glb_indices(mari_glb_writer *writer, const uint32_t *vertices, int count,
                                const mari_mesh_part *part)
{
    bool wide = part->vertex_count > UINT16_MAX; /* which itself would restart a strip */
    void *items = mari_glb_scratch(writer, count, wide ? sizeof(uint32_t) : sizeof(uint16_t));
    for (int i = 0; items && i < count; i++) {
        uint32_t vertex = vertices[i] - (uint32_t)part->first_vertex;
        if (wide) {
            ((uint32_t *)items)[i] = vertex;
        } else {
            ((uint16_t *)items)[i] = (uint16_t)vertex;
        }
    }
    return (mari_glb_array){items, count, 1, wide ? MARI_GLTF_U32 : MARI_GLTF_U16, MARI_GLB_INDICES,
                            false};
}

void *mari_glb_scratch(mari_glb_writer *writer, int count, size_t size)
{
    writer->scratch.size = 0;
    void *memory = mari_buffer_extend(&writer->scratch, (size_t)count * size);
    note_outcome(writer, memory != NULL);
    return memory;
}

mari_glb_writer mari_glb_begin(mari_buffer *out, const mari_avatar *avatar,
                               const mari_take *const *takes, int take_count,
                               const mari_export_options *options, mari_error *error)
{
    return (mari_glb_writer){.arena = mari_arena_begin(&avatar->arena.allocator, SIZE_MAX),
                             .avatar = avatar,
                             .takes = takes,
                             .take_count = take_count,
                             .options = options,
                             .error = error,
                             .json = json_pack("{s{ssss}sis[{}]}", "asset", "version", "2.0",
                                               "generator", "Marionette " MARI_VERSION, "scene", 0,
                                               "scenes"),
                             .binary = out,
                             .shared_view = MARI_NONE,
                             .root_node = MARI_NONE,
                             .root_rest = mari_transform_identity()};
}

/* Engines bind animation to nodes by name, and list clips by name. */
static void make_names_unique(mari_glb_writer *writer, const char *array, const char *fallback)
{
    int count = (int)json_array_size(json_object_get(writer->json, array));
    const char **names = MARI_NEW(&writer->arena, const char *, count);
    if (!names) return;
    for (int i = 0; i < count; i++)
        names[i] = mari_json_string(mari_glb_item(writer, array, i), "name", NULL);
    const char **unique = mari_unique_names(&writer->arena, names, count, fallback);
    for (int i = 0; unique && i < count; i++) {
        if (unique[i] != names[i])
            mari_glb_put_text(writer, mari_glb_item(writer, array, i), "name", unique[i]);
    }
}

/* Everything before the binary chunk's content. */
static bool write_head(mari_buffer *head, mari_glb_writer *writer)
{
    enum { file_header = 12, chunk_header = 8 };
    size_t binary_size = writer->binary->size;
    mari_buffer_extend(head, file_header + chunk_header);
    if (!mari_json_write(head, writer->json, false, writer->error)) return false;
    mari_buffer_pad(head, 4, ' ');
    size_t json_size = head->size - file_header - chunk_header;
    if (binary_size) {
        mari_buffer_u32(head, (uint32_t)binary_size);
        mari_buffer_u32(head, MARI_GLB_BINARY_CHUNK);
    }
    if (!mari_buffer_check(head, writer->error)) return false;
    if (head->size + binary_size > UINT32_MAX) {
        return mari_fail(writer->error, MARI_ERROR_LIMIT,
                         "a GLB holds at most 4 GB; write fewer clips a file, or lower the frame "
                         "rate");
    }
    const uint32_t words[] = {MARI_GLB_MAGIC, 2, (uint32_t)(head->size + binary_size),
                              (uint32_t)json_size, MARI_GLB_JSON_CHUNK};
    memcpy(head->data, words, sizeof words);
    return true;
}

static bool assemble(mari_glb_writer *writer)
{
    mari_buffer *out = writer->binary;
    make_names_unique(writer, "nodes", "node");
    make_names_unique(writer, "animations", "clip");
    mari_buffer_pad(out, 4, 0);
    size_t binary_size = out->size;
    if (binary_size) {
        mari_glb_push(writer, writer->json, "buffers",
                      json_pack("{sI}", "byteLength", (json_int_t)binary_size));
    }
    if (writer->failed || !mari_arena_check(&writer->arena, writer->error)) return false;

    mari_buffer *head = &writer->scratch;
    head->size = 0;
    if (!write_head(head, writer)) return false;
    if (!mari_buffer_extend(out, head->size)) return mari_buffer_check(out, writer->error);
    memmove(out->data + head->size, out->data, binary_size);
    memcpy(out->data, head->data, head->size);
    return true;
}

bool mari_glb_finish(mari_glb_writer *writer)
{
    bool done = assemble(writer);
    json_decref(writer->json);
    mari_buffer_release(&writer->scratch);
    mari_arena_release(&writer->arena);
    return done;
}
