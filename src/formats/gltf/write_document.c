#include "formats/gltf/write_document.h"

#include "asset/names.h"
#include "base/buffer.h"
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

static void declare(mari_glb_writer *writer, const char *list, const char *name)
{
    const json_t *used = json_object_get(writer->json, list);
    bool declared = false;
    for (size_t i = 0; i < json_array_size(used); i++)
        declared |= strcmp(json_string_value(json_array_get(used, i)), name) == 0;
    if (!declared) mari_glb_push(writer, writer->json, list, json_string(name));
}

void mari_glb_require(mari_glb_writer *writer, const char *name)
{
    declare(writer, "extensionsUsed", name);
    declare(writer, "extensionsRequired", name);
}

json_t *mari_glb_extension(mari_glb_writer *writer, json_t *object, const char *name)
{
    declare(writer, "extensionsUsed", name);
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
                         "a GLB cannot be larger than 4 GB; write fewer clips in each file, or "
                         "lower the frame rate");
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
    json_t *decoded = mari_glb_finish_streams(writer);
    mari_buffer_pad(out, 4, 0);
    size_t binary_size = out->size;
    if (binary_size) {
        mari_glb_push(writer, writer->json, "buffers",
                      json_pack("{sI}", "byteLength", (json_int_t)binary_size));
    }
    if (decoded) mari_glb_push(writer, writer->json, "buffers", decoded);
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
