/* Accessors in a compressed file: KHR_mesh_quantization and EXT_meshopt_compression. Those of one
 * form share a stream, which becomes a buffer view. */
#include "base/buffer.h"
#include "base/packed.h"
#include "formats/gltf/write_document.h"
#include "math/geometry.h"
#include "support/inflate.h"
#include <meshoptimizer.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static const char meshopt[] = "EXT_meshopt_compression";

/* Of each of a quaternion's three smaller parts: a joint turns by up to 0.01 degrees. */
enum { rotation_bits = 14 };

typedef struct mari_glb_stream {
    mari_glb_use use;
    size_t stride;
    const char *filter; /* NULL for none */
    int view;
    mari_buffer items;
} stream;

static const char quaternion_filter[] = "QUATERNION", exponential_filter[] = "EXPONENTIAL";

static void encode_rotations(int16_t *stored, const float *rotations, size_t count)
{
    meshopt_encodeFilterQuat(stored, count, 4 * sizeof *stored, rotation_bits, rotations);
}

mari_quat mari_glb_stored_rotation(mari_quat rotation)
{
    int16_t parts[4];
    rotation = mari_glb_unit(rotation);
    encode_rotations(parts, (const float[]){rotation.x, rotation.y, rotation.z, rotation.w}, 1);
    meshopt_decodeFilterQuat(parts, 1, sizeof parts);
    const float most = INT16_MAX;
    return (mari_quat){(float)parts[0] / most, (float)parts[1] / most, (float)parts[2] / most,
                       (float)parts[3] / most};
}

/* ---- Filling the streams ---- */

/* How an array is stored. Floats that lie on a grid become its multiples, which loses nothing. */
typedef struct form {
    mari_gltf_component component;
    size_t stride;
    const char *filter;
    float grid;
} form;

static form form_of(mari_glb_array array, mari_glb_meaning meaning)
{
    if (meaning == MARI_GLB_DIRECTIONS) return (form){MARI_GLTF_I8, .stride = 4};
    if (meaning == MARI_GLB_WEIGHTS) return (form){MARI_GLTF_U16, .stride = 8};
    if (meaning == MARI_GLB_ROTATIONS) return (form){MARI_GLTF_I16, 8, .filter = quaternion_filter};
    form plain = {array.component, .stride = mari_glb_item_size(array)};
    if (array.component != MARI_GLTF_F32) return plain;
    plain.grid =
        mari_find_grid(array.items, (size_t)array.count * (size_t)array.width, sizeof(float));
    if (plain.grid > 0.0f) plain.filter = exponential_filter;
    return plain;
}

static void convert(uint8_t *stored, mari_glb_array array, mari_glb_meaning meaning, form shape)
{
    const float *values = array.items;
    size_t count = (size_t)array.count, width = (size_t)array.width;
    if (meaning == MARI_GLB_ROTATIONS) {
        encode_rotations((int16_t *)stored, values, count);
    } else if (meaning == MARI_GLB_WEIGHTS) {
        for (size_t i = 0; i < count * width; i++)
            ((uint16_t *)stored)[i] = (uint16_t)lrintf(values[i] * MARI_GLB_WEIGHT_STEPS);
    } else if (meaning == MARI_GLB_DIRECTIONS) {
        for (size_t i = 0; i < count * width; i++)
            stored[i / width * shape.stride + i % width] =
                (uint8_t)lrintf(values[i] * MARI_GLB_NORMAL_STEPS);
    } else if (shape.filter) {
        uint32_t exponent = (uint32_t)ilogbf(shape.grid) << 24;
        for (size_t i = 0; i < count * width; i++) {
            uint32_t word = exponent | ((uint32_t)(int32_t)(values[i] / shape.grid) & 0xffffff);
            memcpy(stored + i * sizeof word, &word, sizeof word);
        }
    } else {
        memcpy(stored, array.items, count * shape.stride);
    }
}

static stream *stream_for(mari_glb_writer *writer, mari_glb_use use, form shape)
{
    for (stream *own = writer->streams; own && own < writer->streams + writer->stream_count; own++)
        if (own->use == use && own->stride == shape.stride && own->filter == shape.filter)
            return own;
    stream *streams = mari_arena_grow(&writer->arena, writer->streams, writer->stream_count,
                                      &writer->stream_capacity, sizeof *streams);
    if (!streams) return NULL;
    writer->streams = streams;
    int view = mari_glb_push(writer, writer->json, "bufferViews", json_object());
    streams[writer->stream_count] = (stream){use, shape.stride, shape.filter, .view = view};
    return &streams[writer->stream_count++];
}

/* An earlier accessor that is described alike and holds the same bytes, such as that of a joint
 * that two clips leave still; otherwise MARI_NONE, and this one is noted. */
static int find_twin(mari_glb_writer *writer, const stream *home, json_t *accessor, size_t start)
{
    mari_bytes own = {home->items.data + start, home->items.size - start};
    char key[64];
    snprintf(key, sizeof key, "%d %lu %lu", home->view, (unsigned long)own.size,
             (unsigned long)mari_crc32(own));
    if (!writer->stored_arrays) writer->stored_arrays = json_object();
    int twin = mari_json_int(writer->stored_arrays, key, MARI_NONE);
    if (twin == MARI_NONE) {
        size_t index = json_array_size(json_object_get(writer->json, "accessors"));
        mari_glb_put_int(writer, writer->stored_arrays, key, (int)index);
        return MARI_NONE;
    }
    json_t *other = mari_glb_item(writer, "accessors", twin);
    json_t *offset = json_object_get(other, "byteOffset");
    mari_glb_put(writer, accessor, "byteOffset", json_incref(offset));
    bool same = json_equal(other, accessor) &&
                memcmp(home->items.data + json_integer_value(offset), own.data, own.size) == 0;
    return same ? twin : MARI_NONE;
}

int mari_glb_pack_accessor(mari_glb_writer *writer, json_t *accessor, mari_glb_array array,
                           mari_glb_meaning meaning)
{
    form shape = form_of(array, meaning);
    stream *home = stream_for(writer, array.use, shape);
    size_t start = home ? home->items.size : 0;
    uint8_t *stored =
        home ? mari_buffer_extend(&home->items, (size_t)array.count * shape.stride) : NULL;
    int twin = MARI_NONE;
    if (stored) {
        convert(stored, array, meaning, shape);
        mari_glb_put_int(writer, accessor, "componentType", (int)shape.component);
        if (meaning != MARI_GLB_NUMBERS) mari_glb_put(writer, accessor, "normalized", json_true());
        if (meaning == MARI_GLB_DIRECTIONS) mari_glb_require(writer, "KHR_mesh_quantization");
        mari_glb_put_int(writer, accessor, "bufferView", home->view);
        twin = find_twin(writer, home, accessor, start);
    }
    if (twin != MARI_NONE) {
        home->items.size = start;
        json_decref(accessor);
        return twin;
    }
    mari_glb_put(writer, accessor, "byteOffset", json_integer((json_int_t)start));
    return mari_glb_push(writer, writer->json, "accessors", accessor);
}

/* ---- Encoding them ---- */

/* The versions that the extension names. meshoptimizer's defaults differ between its releases,
 * and it keeps the choice in globals, so one thread encodes at a time. */
enum { vertex_version = 0, index_version = 1 };
static atomic_flag encoding = ATOMIC_FLAG_INIT;

static size_t encode_indices(mari_glb_writer *writer, const stream *own, size_t count)
{
    uint32_t *indices = mari_glb_scratch(writer, (int)count, sizeof *indices);
    if (!indices) return 0;
    uint32_t most = 0;
    for (size_t i = 0; i < count; i++) {
        memcpy(&indices[i], own->items.data + i * own->stride, own->stride);
        if (indices[i] > most) most = indices[i];
    }
    size_t room = meshopt_encodeIndexBufferBound(count, (size_t)most + 1);
    uint8_t *packed = mari_buffer_extend(writer->binary, room);
    return packed ? meshopt_encodeIndexBuffer(packed, room, indices, count) : 0;
}

static size_t encode_items(mari_glb_writer *writer, const stream *own, size_t count)
{
    size_t room = meshopt_encodeVertexBufferBound(count, own->stride);
    uint8_t *packed = mari_buffer_extend(writer->binary, room);
    return packed ? meshopt_encodeVertexBuffer(packed, room, own->items.data, count, own->stride)
                  : 0;
}

static void put_size(mari_glb_writer *writer, json_t *object, const char *key, size_t size)
{
    mari_glb_put(writer, object, key, json_integer((json_int_t)size));
}

/* `offset` is the stream's place in the second buffer, which a player makes as it decodes. */
static void write_stream(mari_glb_writer *writer, const stream *own, size_t offset)
{
    bool indices = own->use == MARI_GLB_INDICES;
    mari_buffer_pad(writer->binary, 4, 0);
    size_t start = writer->binary->size, count = own->items.size / own->stride;
    while (atomic_flag_test_and_set(&encoding)) continue;
    meshopt_encodeVertexVersion(vertex_version);
    meshopt_encodeIndexVersion(index_version);
    size_t size = indices ? encode_indices(writer, own, count) : encode_items(writer, own, count);
    atomic_flag_clear(&encoding);
    writer->binary->size = start + size;

    json_t *view = mari_glb_item(writer, "bufferViews", own->view);
    mari_glb_put_int(writer, view, "buffer", 1);
    put_size(writer, view, "byteOffset", offset);
    put_size(writer, view, "byteLength", own->items.size);
    if (own->use == MARI_GLB_VERTICES) put_size(writer, view, "byteStride", own->stride);
    if (own->use != MARI_GLB_OTHER) mari_glb_put_int(writer, view, "target", (int)own->use);
    json_t *packed = mari_glb_extension(writer, view, meshopt);
    mari_glb_put_int(writer, packed, "buffer", 0);
    put_size(writer, packed, "byteOffset", start);
    put_size(writer, packed, "byteLength", size);
    put_size(writer, packed, "byteStride", own->stride);
    put_size(writer, packed, "count", count);
    mari_glb_put_text(writer, packed, "mode", indices ? "TRIANGLES" : "ATTRIBUTES");
    mari_glb_put_text(writer, packed, "filter", own->filter);
}

json_t *mari_glb_finish_streams(mari_glb_writer *writer)
{
    size_t offset = 0;
    for (int i = 0; i < writer->stream_count; i++) {
        stream *own = &writer->streams[i];
        if (!writer->failed) writer->failed = !mari_buffer_check(&own->items, writer->error);
        if (!writer->failed) write_stream(writer, own, offset);
        offset += (own->items.size + 3) / 4 * 4;
        mari_buffer_release(&own->items);
    }
    json_decref(writer->stored_arrays);
    if (writer->stream_count == 0) return NULL;
    mari_glb_require(writer, meshopt);
    json_t *buffer = json_object();
    put_size(writer, buffer, "byteLength", offset);
    mari_glb_put(writer, mari_glb_extension(writer, buffer, meshopt), "fallback", json_true());
    return buffer;
}
