/* The container: a GLB's chunks or bare JSON, and the checks that apply to a whole file. */
#include "formats/gltf/read_file.h"

#include "base/cursor.h"
#include "base/text.h"
#include "formats/gltf/read.h"
#include "support/charset.h"
#include <stdio.h>

enum { most_warnings = 64 };

static const char *const known_extensions[] = {"EXT_meshopt_compression",
                                               "EXT_texture_webp",
                                               "KHR_draco_mesh_compression",
                                               "KHR_materials_emissive_strength",
                                               "KHR_materials_pbrSpecularGlossiness",
                                               "KHR_materials_unlit",
                                               "KHR_mesh_quantization",
                                               "KHR_meshopt_compression",
                                               "KHR_texture_basisu",
                                               "KHR_texture_transform",
                                               "VRM",
                                               "VRMC_materials_hdr_emissiveMultiplier",
                                               "VRMC_materials_mtoon",
                                               "VRMC_node_constraint",
                                               "VRMC_springBone",
                                               "VRMC_springBone_extended_collider",
                                               "VRMC_springBone_limit",
                                               "VRMC_vrm",
                                               "VRMC_vrm_animation",
                                               NULL};

bool mari_gltf_knows_extension(const char *name)
{
    return mari_gltf_find_name(known_extensions, name, MARI_NONE) != MARI_NONE;
}

const mari_observer *mari_gltf_observer(mari_gltf_file *file)
{
    const mari_observer *observer = &file->options->observer;
    if (file->warning_count > most_warnings) return NULL;
    if (file->warning_count++ < most_warnings) return observer;
    mari_warn(observer, "the file has more problems, which are not listed");
    return NULL;
}

bool mari_gltf_count_scan(mari_gltf_file *file, uint64_t bytes)
{
    size_t limit = file->options->limits.memory_bytes;
    file->scanned_bytes += bytes;
    return file->scanned_bytes <= limit ||
           mari_fail(file->error, MARI_ERROR_LIMIT,
                     "the morph targets or masks need more than the memory limit of %zu MB when "
                     "unpacked; if you trust the file, raise the option 'limit-memory'",
                     limit >> 20);
}

void mari_gltf_advise(mari_gltf_file *file)
{
    char *message = file->error->message;
    size_t length = strlen(message);
    snprintf(message + length, sizeof file->error->message - length,
             "; download or export the file again");
}

static bool is_glb(mari_bytes bytes)
{
    mari_cursor cursor = mari_cursor_begin(bytes);
    return mari_cursor_u32(&cursor) == MARI_GLB_MAGIC;
}

bool mari_gltf_recognise(mari_bytes bytes)
{
    if (is_glb(bytes)) return true;
    static const char key[] = "\"asset\"";
    bool wide = mari_charset_is_utf16(bytes); /* of which only the start is looked at */
    mari_text_opening room;
    mari_bytes text = wide ? mari_charset_opening(&room, bytes) : mari_text_skip_bom(bytes);
    size_t at = 0;
    while (at < text.size && text.data[at] <= ' ') at++;
    if (at == text.size || text.data[at] != '{') return false;
    for (; at + sizeof key - 1 <= text.size; at++) {
        if (text.data[at] == '"' && memcmp(text.data + at, key, sizeof key - 1) == 0) return true;
    }
    return wide && bytes.size > 2 * sizeof room.data;
}

static bool refuse_version(mari_gltf_file *file, long version)
{
    return mari_fail(file->error, MARI_ERROR_UNSUPPORTED,
                     "this is glTF %ld, but only glTF 2 is supported; export it as glTF 2.0",
                     version);
}

static bool split_glb(mari_bytes *text, mari_gltf_file *file, mari_bytes bytes)
{
    mari_cursor cursor = mari_cursor_begin(bytes);
    mari_cursor_u32(&cursor);
    uint32_t version = mari_cursor_u32(&cursor), stated_size = mari_cursor_u32(&cursor);
    if (!cursor.overrun && version != 2) return refuse_version(file, (long)version);

    /* Exporters get the total wrong, so only the lengths of the chunks are trusted. */
    *text = (mari_bytes){NULL, 0};
    while (!cursor.overrun && !file->binary_chunk.data) {
        if (text->data && (mari_cursor_left(&cursor) < 8 || cursor.offset == stated_size)) break;
        uint32_t size = mari_cursor_u32(&cursor), type = mari_cursor_u32(&cursor);
        mari_bytes chunk = mari_cursor_take(&cursor, size);
        if (cursor.overrun) break;
        if (!text->data && type != MARI_GLB_JSON_CHUNK)
            return mari_gltf_corrupt(file, "the GLB does not start with its JSON");
        if (!text->data) *text = chunk;
        if (type == MARI_GLB_BINARY_CHUNK) file->binary_chunk = chunk;
    }
    return !cursor.overrun ||
           mari_gltf_corrupt(file, "the GLB is cut off after %zu bytes", bytes.size);
}

static bool check_version(mari_gltf_file *file)
{
    const json_t *asset = json_object_get(file->root, "asset");
    if (!json_is_object(asset)) return mari_gltf_corrupt(file, "the glTF has no \"asset\"");
    char major = mari_json_string(asset, "version", "2.0")[0];
    return major < '0' || major > '9' || major == '2' || refuse_version(file, major - '0');
}

static void warn_of_unknown_extensions(mari_gltf_file *file)
{
    for (int i = 0; i < mari_gltf_count(file->root, "extensionsRequired"); i++) {
        const char *name = json_string_value(mari_gltf_item(file->root, "extensionsRequired", i));
        if (name && !mari_gltf_knows_extension(name)) {
            mari_gltf_warn(file,
                           "the file requires %s, which is not supported and was ignored; if the "
                           "result looks wrong, export without it",
                           name);
        }
    }
}

bool mari_gltf_open(mari_gltf_file *file, mari_bytes bytes, const mari_load_options *options,
                    mari_error *error)
{
    *file = (mari_gltf_file){
        .options = options,
        .error = error,
        .scratch = mari_arena_begin(&options->allocator, options->limits.memory_bytes)};
    if (bytes.size > options->limits.file_bytes) {
        return mari_fail(error, MARI_ERROR_LIMIT,
                         "the file exceeds the limit of %zu bytes; if you trust the file, raise "
                         "the option 'limit-file'",
                         options->limits.file_bytes);
    }
    mari_bytes text = bytes;
    if (is_glb(bytes) && !split_glb(&text, file, bytes)) return false;
    file->root = mari_gltf_parse_json(file, text);
    if (!file->root || !check_version(file)) return false;
    warn_of_unknown_extensions(file);

    file->vrm1 = mari_gltf_extension(file->root, "VRMC_vrm");
    file->vrm0 = file->vrm1 ? NULL : mari_gltf_extension(file->root, "VRM");
    mari_arena *scratch = &file->scratch;
    file->buffers = MARI_NEW(scratch, mari_bytes, mari_gltf_count(file->root, "buffers"));
    file->views = MARI_NEW(scratch, mari_bytes, mari_gltf_count(file->root, "bufferViews"));
    file->accessors =
        MARI_NEW(scratch, mari_gltf_decoded, mari_gltf_count(file->root, "accessors"));
    return mari_arena_check(scratch, error);
}

void mari_gltf_close(mari_gltf_file *file)
{
    json_decref(file->root);
    mari_arena_release(&file->scratch);
}
