#include "formats/bake/files.h"

#include "asset/load_faults.h"
#include "base/buffer.h"
#include "formats/bake/check.h"
#include "formats/bake/compressed.h"
#include "formats/bake/manifest.h"
#include "support/inflate.h"
#include "support/legacy_text.h"
#include "support/threads.h"
#include <stdio.h>
#include <string.h>

static const size_t largest_manifest = (size_t)64 << 20;

enum { array_count = 8, texture_count = 3 };

/* An array that is one file, or no file when it is empty. */
typedef struct array_file {
    const char *name;
    size_t pointer_offset; /* in the bake */
    size_t size;
} array_file;

static void list_arrays(array_file files[array_count], const mari_bake *bake)
{
    const mari_bake_mesh *mesh = &bake->mesh;
    size_t vertices = (size_t)mesh->vertex_count;
    const array_file listed[array_count] = {
        {"positions.bin", offsetof(mari_bake, mesh.positions), vertices * sizeof(mari_vec3)},
        {"normals.bin", offsetof(mari_bake, mesh.normals), vertices * sizeof(mari_vec3)},
        {"uvs.bin", offsetof(mari_bake, mesh.uvs), vertices * sizeof(mari_vec4)},
        {"colors.bin", offsetof(mari_bake, mesh.colors), vertices * 4},
        {"ids.bin", offsetof(mari_bake, mesh.ids), vertices * sizeof(mari_bake_ids)},
        {"influences.bin", offsetof(mari_bake, mesh.influences),
         vertices * (size_t)mesh->influence_sets * sizeof(mari_bake_influences)},
        {"indices.bin", offsetof(mari_bake, mesh.indices),
         (size_t)mesh->index_count * (size_t)mesh->index_size},
        {"spans.bin", offsetof(mari_bake, spans),
         (size_t)bake->span_count * vertices * sizeof(mari_bake_span_vertex)}};
    memcpy(files, listed, sizeof listed);
}

/* A data texture is one file a page. */
static const struct texture_file {
    const char *stem;
    size_t offset; /* in the bake */
    int channel_size;
} texture_files[texture_count] = {{"frames", offsetof(mari_bake, frames), 4},
                                  {"constants", offsetof(mari_bake, constants), 4},
                                  {"vertices", offsetof(mari_bake, vertices), 2}};

static const char *const block_files[MARI_BLOCK_FORMAT_COUNT] = {
    [MARI_BLOCKS_BC3] = "layers.bc3", [MARI_BLOCKS_ETC2] = "layers.etc2"};

typedef struct page_file {
    char name[32];
    size_t start, size; /* in bytes of the texture; the padding of the last page is not stored */
} page_file;

static page_file page_of(const mari_bake_texture *texture, const char *stem, int page)
{
    size_t full = mari_bake_texture_bytes(texture) / (size_t)texture->pages;
    size_t all = (size_t)texture->texel_count * 4 * (size_t)texture->channel_size;
    page_file file = {.start = (size_t)page * full};
    file.size = all - file.start < full ? all - file.start : full;
    snprintf(file.name, sizeof file.name, "%s.%d.bin", stem, page);
    return file;
}

/* ---- Writing ---- */

bool mari_bake_put(mari_bake_writer *writer, const char *name, mari_bytes bytes)
{
    if (!writer->names) writer->names = json_array();
    if (json_array_append_new(writer->names, json_string(name)) != 0) {
        return mari_fail(writer->error, MARI_ERROR_MEMORY, "out of memory while listing %s", name);
    }
    writer->byte_count += bytes.size;
    return writer->put(writer->context, name, bytes, writer->error);
}

typedef struct encoded_picture {
    const mari_bake_gallery *gallery;
    mari_buffer file;
    mari_error failure;
} encoded_picture;

static void encode_picture(void *context, int index, int worker)
{
    (void)worker;
    encoded_picture *encoded = (encoded_picture *)context + index;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_pixels pixels = {0};
    encoded->gallery->paint(&pixels, &arena, encoded->gallery->bake, index);
    if (mari_arena_check(&arena, &encoded->failure)) {
        mari_image_encode_quick_png(&encoded->file, &pixels, &encoded->failure);
    }
    mari_arena_release(&arena);
}

bool mari_bake_put_gallery(mari_bake_writer *writer, const mari_bake_gallery *gallery)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    encoded_picture *encoded = MARI_NEW(&arena, encoded_picture, gallery->count);
    if (!encoded) return mari_arena_fail(&arena, writer->error);
    for (int i = 0; i < gallery->count; i++) encoded[i].gallery = gallery;
    mari_threads_for(writer->threads, gallery->count, encode_picture, encoded);
    bool done = true;
    for (int i = 0; i < gallery->count; i++) {
        if (done && encoded[i].failure.code != MARI_OK) {
            done =
                mari_fail(writer->error, encoded[i].failure.code, "%s", encoded[i].failure.message);
        }
        char *name =
            mari_arena_format(&arena, "%s.%d.png", gallery->stem, gallery->first_number + i);
        done = done && mari_arena_check(&arena, writer->error) &&
               mari_bake_put(writer, name, mari_buffer_bytes(&encoded[i].file));
        mari_buffer_release(&encoded[i].file);
    }
    mari_arena_release(&arena);
    return done;
}

static void paint_layer(mari_pixels *pixels, mari_arena *arena, const mari_bake *bake, int index)
{
    (void)arena;
    *pixels = mari_bake_layer(bake, index);
}

bool mari_bake_put_data(mari_bake_writer *writer, const mari_bake *bake)
{
    array_file arrays[array_count];
    list_arrays(arrays, bake);
    for (const array_file *array = arrays; array < arrays + array_count; array++) {
        mari_bytes bytes = {NULL, array->size};
        memcpy(&bytes.data, (const char *)bake + array->pointer_offset, sizeof bytes.data);
        if (bytes.size && !mari_bake_put(writer, array->name, bytes)) return false;
    }
    for (int i = 0; i < texture_count; i++) {
        const mari_bake_texture *texture =
            (const void *)((const char *)bake + texture_files[i].offset);
        for (int page = 0; texture->texel_count > 0 && page < texture->pages; page++) {
            page_file file = page_of(texture, texture_files[i].stem, page);
            mari_bytes bytes = {(const uint8_t *)texture->texels + file.start, file.size};
            if (!mari_bake_put(writer, file.name, bytes)) return false;
        }
    }
    return mari_bake_put_gallery(
        writer, &(mari_bake_gallery){bake->layer_count, bake, "layer", 0, paint_layer});
}

bool mari_bake_put_blocks(mari_bake_writer *writer, const mari_bake *bake)
{
    size_t size = mari_bake_block_bytes(bake->layer_count, bake->layer_side);
    bool done = true;
    for (int i = 0; done && bake->block_textures && i < MARI_BLOCK_FORMAT_COUNT; i++) {
        mari_buffer file = {0};
        done = mari_deflate(&file, (mari_bytes){bake->blocks[i], size}, writer->error) &&
               mari_bake_put(writer, block_files[i], mari_buffer_bytes(&file));
        mari_buffer_release(&file);
    }
    return done;
}

bool mari_bake_finish(mari_bake_writer *writer, const mari_bake *bake, bool done)
{
    json_t *manifest = done ? mari_manifest_from_bake(bake) : NULL;
    bool whole = !writer->compressed || mari_manifest_mark_compressed(manifest);
    whole &= json_object_set_new(manifest, "files", writer->names) == 0;
    writer->names = NULL;
    mari_buffer text = {0};
    done =
        done && mari_json_write(&text, whole ? manifest : NULL, true, writer->error) &&
        writer->put(writer->context, MARI_MANIFEST_NAME, mari_buffer_bytes(&text), writer->error);
    writer->byte_count += text.size;
    mari_buffer_release(&text);
    json_decref(manifest);
    return done;
}

/* ---- Reading ---- */

typedef struct reader {
    mari_bake *bake;
    mari_bake_source source;
    const mari_limits *limits;
    const char *encoding;
    const mari_observer *observer;
    bool compressed;
    mari_buffer file; /* the last one read */
    mari_error *error;
} reader;

static bool get(reader *in, const char *name, size_t limit)
{
    if (limit > in->limits->file_bytes) limit = in->limits->file_bytes;
    return in->source.get(&in->file, in->source.context, name, limit, in->error);
}

static bool get_exactly(reader *in, const char *name, size_t size)
{
    if (!get(in, name, SIZE_MAX)) return false;
    return in->file.size == size ||
           mari_fail(in->error, MARI_ERROR_CORRUPT,
                     "%s has %zu bytes where the manifest says %zu; copy or bake it again", name,
                     in->file.size, size);
}

static json_t *parse_manifest(reader *in)
{
    mari_arena arena = mari_arena_begin(&in->bake->arena.allocator, in->limits->memory_bytes);
    mari_bytes text = mari_buffer_bytes(&in->file);
    json_t *manifest = NULL;
    mari_charset_hints hints = {in->encoding, MARI_UTF8};
    if (mari_legacy_text_decode(&text, &arena, hints, in->observer, in->error) &&
        mari_check_json_limits(text, in->limits, in->error)) {
        manifest = mari_json_parse(text, in->error);
    }
    mari_arena_release(&arena);
    return manifest;
}

static bool read_manifest(reader *in)
{
    if (!get(in, MARI_MANIFEST_NAME, largest_manifest)) return false;
    json_t *manifest = parse_manifest(in);
    bool done = manifest && mari_manifest_to_bake(in->bake, manifest, in->error) &&
                mari_bake_check_manifest(in->bake, in->limits, in->error);
    in->compressed = mari_manifest_is_compressed(manifest);
    json_decref(manifest);
    if (!done) mari_error_prefix(in->error, MARI_MANIFEST_NAME);
    return done;
}

static bool read_arrays(reader *in)
{
    array_file arrays[array_count];
    list_arrays(arrays, in->bake);
    for (const array_file *array = arrays; array < arrays + array_count; array++) {
        if (array->size == 0) continue;
        if (!get_exactly(in, array->name, array->size)) return false;
        void *copy = mari_arena_copy(&in->bake->arena, in->file.data, array->size, 1);
        if (!copy) return mari_arena_fail(&in->bake->arena, in->error);
        memcpy((char *)in->bake + array->pointer_offset, &copy, sizeof copy);
    }
    return true;
}

static bool read_texture(reader *in, const struct texture_file *kind)
{
    mari_bake_texture *texture = (void *)((char *)in->bake + kind->offset);
    texture->channel_size = kind->channel_size;
    for (int page = 0; page < texture->pages; page++) {
        page_file file = page_of(texture, kind->stem, page);
        if (file.size && !get_exactly(in, file.name, file.size)) return false;
        /* Only now that a page has proved to be there is the manifest believed. */
        if (page == 0) {
            texture->texels =
                mari_arena_alloc(&in->bake->arena, mari_bake_texture_bytes(texture), 1);
        }
        if (!texture->texels) return mari_arena_fail(&in->bake->arena, in->error);
        if (file.size) memcpy((uint8_t *)texture->texels + file.start, in->file.data, file.size);
    }
    return true;
}

static bool copy_layer(reader *in, int layer, const mari_pixels *pixels)
{
    mari_bake *bake = in->bake;
    if (pixels->width != bake->layer_side || pixels->height != bake->layer_side) {
        return mari_fail(in->error, MARI_ERROR_CORRUPT,
                         "is %d by %d pixels where the manifest says %d; bake it again",
                         pixels->width, pixels->height, bake->layer_side);
    }
    size_t size = (size_t)bake->layer_side * (size_t)bake->layer_side * 4;
    if (layer == 0) bake->layers = mari_arena_alloc(&bake->arena, (size_t)bake->layer_count, size);
    if (!bake->layers) return mari_arena_fail(&bake->arena, in->error);
    memcpy(mari_bake_layer(bake, layer).rgba, pixels->rgba, size);
    return true;
}

static bool read_layer(reader *in, int layer)
{
    char name[32];
    snprintf(name, sizeof name, "layer.%d.png", layer);
    if (!get(in, name, SIZE_MAX)) return false;
    mari_arena arena = mari_arena_begin(&in->bake->arena.allocator, SIZE_MAX);
    mari_pixels pixels;
    bool done = mari_image_decode(&pixels, &arena, mari_buffer_bytes(&in->file),
                                  MARI_BAKE_PAGE_SIDE, in->error) &&
                copy_layer(in, layer, &pixels);
    mari_arena_release(&arena);
    if (!done) mari_error_prefix(in->error, "%s", name);
    return done;
}

static bool read_plain(reader *in)
{
    bool done = read_arrays(in);
    for (int i = 0; done && i < texture_count; i++) done = read_texture(in, &texture_files[i]);
    done = done && mari_bake_check_arrays(in->bake, in->error);
    for (int i = 0; done && i < in->bake->layer_count; i++) done = read_layer(in, i);
    return done;
}

static bool read_compressed(reader *in)
{
    size_t limit = in->limits->file_bytes;
    return mari_bake_read_packed_arrays(in->bake, in->source, limit, in->error) &&
           mari_bake_check_arrays(in->bake, in->error) &&
           mari_bake_read_packed_pictures(in->bake, in->source, limit, in->error);
}

static bool read_blocks(reader *in)
{
    mari_bake *bake = in->bake;
    size_t size = mari_bake_block_bytes(bake->layer_count, bake->layer_side);
    for (int i = 0; bake->block_textures && i < MARI_BLOCK_FORMAT_COUNT; i++) {
        if (!get(in, block_files[i], SIZE_MAX)) return false;
        bake->blocks[i] = MARI_NEW(&bake->arena, uint8_t, size);
        if (!bake->blocks[i]) return mari_arena_fail(&bake->arena, in->error);
        if (mari_inflate(bake->blocks[i], size, mari_buffer_bytes(&in->file), in->error)) continue;
        mari_error_prefix(in->error, "%s", block_files[i]);
        return false;
    }
    return true;
}

mari_bake *mari_bake_read(mari_bake_source source, const mari_load_options *options,
                          mari_error *error)
{
    reader in = {.bake = mari_bake_begin(&options->allocator, options->limits.memory_bytes, error),
                 .source = source,
                 .limits = &options->limits,
                 .encoding = options->encoding,
                 .observer = &options->observer,
                 .error = error};
    bool done = in.bake && read_manifest(&in) &&
                (in.compressed ? read_compressed(&in) : read_plain(&in)) && read_blocks(&in);
    mari_buffer_release(&in.file);
    if (done) return in.bake;
    mari_bake_destroy(in.bake);
    return NULL;
}
