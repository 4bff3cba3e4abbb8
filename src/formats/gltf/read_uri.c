/* The URIs of buffers and images: inline data, or a file beside the glTF. Never the network. */
#include "asset/resource.h"
#include "base/buffer.h"
#include "base/text.h"
#include "formats/gltf/read_file.h"
#include "support/base64.h"
#include <string.h>

/* In place. A '%' that starts no escape stays, as many exporters do not escape at all. */
static size_t decode_percents(char *text)
{
    size_t length = 0;
    for (const char *next = text; *next; next++) {
        if (*next == '%' && mari_hex_digit(next[1]) < 16 && mari_hex_digit(next[2]) < 16) {
            text[length++] = (char)(16 * mari_hex_digit(next[1]) + mari_hex_digit(next[2]));
            next += 2;
        } else {
            text[length++] = *next;
        }
    }
    text[length] = '\0';
    return length;
}

static bool read_data_uri(mari_bytes *bytes, mari_gltf_file *file, char *header)
{
    char *data = strchr(header, ',');
    if (!data) return mari_gltf_corrupt(file, "a data URI has no data");
    *data++ = '\0';
    size_t size = decode_percents(data);
    if (mari_text_ends_with(header, ";base64") && !mari_base64_decode(data, &size))
        return mari_gltf_corrupt(file, "a data URI is not base64");
    *bytes = (mari_bytes){(const uint8_t *)data, size};
    return true;
}

/* A scheme such as "https:", or two slashes, which name a host. One letter is a Windows drive. */
static bool is_remote(const char *path)
{
    size_t first_part = strcspn(path, ":/");
    return (path[first_part] == ':' && first_part != 1) || strncmp(path, "//", 2) == 0;
}

static bool check_path(mari_gltf_file *file, const char *path)
{
    if (is_remote(path)) {
        return mari_fail(file->error, MARI_ERROR_UNSUPPORTED,
                         "\"%.200s\" is a URL, and Marionette never downloads files; export as "
                         "GLB, which contains everything",
                         path);
    }
    if (!file->options->allow_outside_files && mari_path_leaves_folder(path)) {
        return mari_fail(file->error, MARI_ERROR_IO,
                         "\"%.200s\" is outside the glTF's folder; move it inside, or allow it "
                         "with the option 'allow-outside-files'",
                         path);
    }
    return file->options->read_resource ||
           mari_fail(file->error, MARI_ERROR_INVALID,
                     "the glTF needs the file \"%.200s\"; load it by its path, or export it as GLB",
                     path);
}

static bool read_file_uri(mari_bytes *bytes, mari_gltf_file *file, char *path)
{
    size_t length = decode_percents(path);
    if (length == 0 || strlen(path) != length)
        return mari_gltf_corrupt(file, "a URI names no file");
    mari_path_forward_slashes(path);
    if (!check_path(file, path)) return false;

    mari_buffer content = {0};
    mari_error_set(file->error, MARI_ERROR_IO, "\"%.200s\" could not be read", path);
    bool done = mari_resource_read(&content, path, file->options, file->error);
    if (done) {
        *bytes = (mari_bytes){MARI_COPY(&file->scratch, uint8_t, content.data, content.size),
                              content.size};
        done = mari_arena_check(&file->scratch, file->error);
    }
    mari_buffer_release(&content);
    return done;
}

bool mari_gltf_resolve_uri(mari_bytes *bytes, mari_gltf_file *file, const char *uri)
{
    char *copy = mari_arena_string(&file->scratch, uri);
    if (!copy) return mari_arena_fail(&file->scratch, file->error);
    char scheme[sizeof "data:"] = "";
    for (size_t i = 0; i < sizeof scheme - 1 && uri[i]; i++) scheme[i] = uri[i];
    return mari_text_same(scheme, "data:") ? read_data_uri(bytes, file, copy)
                                           : read_file_uri(bytes, file, copy);
}
