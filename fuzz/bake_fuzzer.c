/* Reads a bake, and plays whatever passes the checks. The input is the files of a bake folder,
 * one after another: a name, a zero byte, a 32-bit size, the bytes. tests/bake/seed_tool.c
 * writes some to start from. */
#include "asset/bake_decode.h"
#include "base/buffer.h"
#include "base/cursor.h"
#include "formats/bake/files.h"
#include "formats/bake/manifest.h"
#include "json_mutator.h"
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Its data is NULL when there is none. */
static mari_bytes find_file(mari_bytes input, const char *name)
{
    mari_cursor cursor = mari_cursor_begin(input);
    for (;;) {
        size_t start = cursor.offset;
        while (mari_cursor_u8(&cursor)) continue;
        mari_bytes file = mari_cursor_take(&cursor, mari_cursor_u32(&cursor));
        if (cursor.overrun || strcmp((const char *)input.data + start, name) == 0) return file;
    }
}

static bool get_file(mari_buffer *bytes, void *context, const char *name, size_t limit,
                     mari_error *error)
{
    mari_bytes file = find_file(*(const mari_bytes *)context, name);
    if (!file.data || file.size > limit) return mari_fail(error, MARI_ERROR_IO, "no %s", name);
    mari_buffer_release(bytes);
    mari_buffer_append(bytes, file.data, file.size);
    return mari_buffer_check(bytes, error);
}

static void play(const mari_bake *bake)
{
    size_t count = (size_t)bake->mesh.vertex_count;
    mari_vec3 *vertices = calloc(2 * count, sizeof *vertices);
    mari_vec4 *face = calloc((size_t)bake->record.first_bone, sizeof *face);
    float *weights = calloc((size_t)bake->expression_count + 1, sizeof *weights);
    if (vertices && face && weights) {
        weights[0] = 1.0f;
        mari_bake_write_expressions(face, bake, weights);
        mari_bake_playback playback = {mari_bake_seek(&bake->clips[bake->clip_count - 1], 1e3f),
                                       mari_bake_seek(&bake->clips[0], 0.05f), 0.5f, face};
        mari_bake_decode(vertices, vertices + count, bake, &playback);
        mari_bake_clip_travel(bake, 0, 2.5f);
    }
    free(vertices);
    free(face);
    free(weights);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mari_bytes input = {data, size};
    mari_load_options options = mari_load_defaults();
    options.limits.memory_bytes = (size_t)64 << 20;
    mari_bake *bake = mari_bake_read((mari_bake_source){get_file, &input}, &options, NULL);
    if (bake) play(bake);
    mari_bake_destroy(bake);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    mari_bytes manifest = find_file((mari_bytes){data, size}, MARI_MANIFEST_NAME);
    if (!manifest.size) return LLVMFuzzerMutate(data, size, most);
    size_t start = (size_t)(manifest.data - data);
    return mutate_json_within(data, size, most, seed, start - sizeof(uint32_t), start);
}
