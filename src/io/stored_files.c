#include "io/stored_files.h"

#include "base/buffer.h"
#include "formats/json/bone_map.h"
#include "support/file.h"
#include "support/storage.h"
#include "support/unicode.h"
#include <string.h>

/* A face track of 52 expressions at 30 keys a second fits for a quarter of an hour. */
static const size_t largest_file = (size_t)64 << 20;

static bool read_bytes(mari_buffer *text, const mari_storage *storage, const char *path,
                       mari_error *error)
{
    if (mari_storage_read(text, storage, path, largest_file, error)) {
        return text->size || mari_fail(error, MARI_ERROR_CORRUPT, "%s: the file is empty", path);
    }
    if (error && error->code == MARI_ERROR_LIMIT) {
        mari_error_set(
            error, MARI_ERROR_LIMIT,
            "%s: the file exceeds the limit of %zu MB for JSON; check the path, or split the file",
            path, largest_file >> 20);
    }
    return false;
}

bool mari_stored_file_read(mari_buffer *text, const char *path, const char *kind,
                           const mari_load_options *load, mari_error *error)
{
    if (!read_bytes(text, load->storage, path, error)) return false;
    mari_relay relay = {&load->observer, path};
    mari_observer observer = mari_relay_observer(&relay);
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_bytes bytes = mari_buffer_bytes(text);
    bool done = mari_stored_to_utf8(&bytes, &arena, kind, load->encoding, &observer, error) &&
                mari_buffer_assign(text, bytes, error);
    mari_arena_release(&arena);
    if (!done) mari_error_prefix(error, "%s", path);
    return done;
}

json_t *mari_stored_file_load(const char *path, const mari_stored_format *format,
                              const mari_load_options *load, mari_error *error)
{
    mari_buffer text = {0};
    json_t *root = NULL;
    if (mari_stored_file_read(&text, path, format->kind, load, error)) {
        root = mari_stored_parse(mari_buffer_bytes(&text), format, NULL, NULL, error);
        if (!root) mari_error_prefix(error, "%s", path);
    }
    mari_buffer_release(&text);
    return root;
}

bool mari_stored_file_save(const mari_storage *storage, const char *path, json_t *object,
                           mari_error *error)
{
    mari_buffer text = {0};
    bool done = mari_stored_write(&text, object, error) &&
                mari_storage_write(storage, path, mari_buffer_bytes(&text), error);
    mari_buffer_release(&text);
    return done;
}

const char *mari_stored_file_path(mari_arena *arena, const mari_storage *storage,
                                  const char *folder, const json_t *value, const char *name,
                                  mari_error *error)
{
    const char *text = json_string_value(value);
    if (!text || !*text) {
        mari_error_set(error, MARI_ERROR_CORRUPT, "\"%s\" needs a path, in quotes", name);
        return NULL;
    }
    const char *path = mari_path_resolve(arena, folder, text);
    if (path && strpbrk(text, "\\\b\f\n\r\t") && !mari_storage_has(storage, path)) {
        if (strpbrk(text, "\b\f\n\r\t")) {
            mari_error_set(error, MARI_ERROR_CORRUPT,
                           "in \"%s\", JSON reads the backslash in '%s' as an escape; write / "
                           "instead of the backslash",
                           name, text);
            return NULL;
        }
        char *plain = mari_arena_string(arena, text);
        for (char *at = plain; at && (at = strchr(at, '\\'));) *at = '/';
        path = plain ? mari_path_resolve(arena, folder, plain) : NULL;
    }
    if (path) path = mari_storage_spelling(arena, storage, path);
    if (!path) mari_arena_explain(arena, error);
    return path;
}

bool mari_bone_map_load(mari_humanoid *humanoid, const char *path, const mari_skeleton *skeleton,
                        const mari_load_options *load, mari_error *error)
{
    mari_buffer text = {0};
    bool read = mari_stored_file_read(&text, path, "bone-map", load, error);
    bool done =
        read && mari_bone_map_read(humanoid, mari_buffer_bytes(&text), skeleton, NULL, NULL, error);
    if (read && !done) mari_error_prefix(error, "%s", path);
    mari_buffer_release(&text);
    return done;
}

bool mari_bone_map_save(const mari_storage *storage, const char *path,
                        const mari_humanoid *humanoid, const mari_skeleton *skeleton,
                        mari_error *error)
{
    mari_buffer text = {0};
    bool done = mari_bone_map_write(&text, humanoid, skeleton, error) &&
                mari_storage_write(storage, path, mari_buffer_bytes(&text), error);
    mari_buffer_release(&text);
    return done;
}
