/* Buffers and their views, with meshopt compression undone. */
#include "formats/gltf/read_file.h"
#include <math.h>
#include <meshoptimizer.h>

enum { MODE_ATTRIBUTES, MODE_TRIANGLES, MODE_INDICES };
enum { FILTER_NONE, FILTER_OCTAHEDRAL, FILTER_QUATERNION, FILTER_EXPONENTIAL };

/* No meshopt stream grows by more than this, so a larger claim is refused unread. */
enum { most_growth = 1024 };

static const char older_meshopt_advice[] =
    "export without compression, or with EXT_meshopt_compression (gltfpack -c or -cc)";

static bool load_buffer(mari_bytes *bytes, mari_gltf_file *file, int index)
{
    const json_t *buffer = mari_gltf_item(file->root, "buffers", index);
    if (!buffer) return mari_gltf_corrupt(file, "buffer %d does not exist", index);
    if (!file->buffers[index].data) {
        const char *uri = mari_json_string(buffer, "uri", NULL);
        mari_bytes loaded = file->binary_chunk;
        if (uri && !mari_gltf_resolve_uri(&loaded, file, uri)) return false;
        if (!uri && (index > 0 || !loaded.data))
            return mari_gltf_corrupt(file, "the data of buffer %d is missing", index);
        file->buffers[index] = loaded;
    }
    *bytes = file->buffers[index];
    return true;
}

/* `range` is a buffer view or its compression extension, which name their bytes alike. */
static bool slice(mari_bytes *bytes, mari_gltf_file *file, const json_t *range, int view)
{
    mari_bytes buffer;
    if (!load_buffer(&buffer, file, mari_json_int(range, "buffer", MARI_NONE))) return false;
    uint64_t offset = mari_gltf_size(range, "byteOffset"),
             size = mari_gltf_size(range, "byteLength");
    if (offset + size > buffer.size)
        return mari_gltf_corrupt(file, "buffer view %d runs past the end of its buffer", view);
    *bytes = (mari_bytes){buffer.data + offset, (size_t)size};
    return true;
}

/* meshoptimizer asserts on any other combination. */
static bool is_decodable(int mode, int filter, uint64_t count, uint64_t stride)
{
    if (mode == MODE_TRIANGLES && count % 3) return false;
    if (mode != MODE_ATTRIBUTES) return filter == FILTER_NONE && (stride == 2 || stride == 4);
    if (filter == FILTER_OCTAHEDRAL) return stride == 4 || stride == 8;
    if (filter == FILTER_QUATERNION) return stride == 8;
    return stride > 0 && stride <= 256 && stride % 4 == 0;
}

/* The extension's octahedral filter: x and y on an octahedron of radius z, whose lower half is
 * folded out, become a unit vector. meshopt_decodeFilterOct would estimate the square root, with
 * an instruction whose result differs from one processor to the next. */
static void unfold_directions(void *data, size_t count, size_t stride)
{
    int8_t *narrow = data;
    int16_t *wide = data;
    bool is_wide = stride == 4 * sizeof *wide;
    for (size_t at = 0; at < 4 * count; at += 4) {
        float v[3];
        for (size_t i = 0; i < 3; i++) v[i] = (float)(is_wide ? wide[at + i] : narrow[at + i]);
        v[2] -= fabsf(v[0]) + fabsf(v[1]);
        for (size_t i = 0; i < 2 && v[2] < 0.0f; i++) v[i] += v[i] < 0.0f ? -v[2] : v[2];
        float length = sqrtf(v[0] * v[0] + (v[1] * v[1] + v[2] * v[2]));
        float scale = length > 0.0f ? (float)(is_wide ? INT16_MAX : INT8_MAX) / length : 0.0f;
        for (size_t i = 0; i < 3; i++) {
            long rounded = lrintf(v[i] * scale);
            if (is_wide) wide[at + i] = (int16_t)rounded;
            if (!is_wide) narrow[at + i] = (int8_t)rounded;
        }
    }
}

/* A stream of vertices starts with 0xa0 plus the version of its format. */
static bool refuse_stream(mari_gltf_file *file, mari_bytes packed, int mode, int view)
{
    const int newest = MESHOPTIMIZER_VERSION >= 230;
    int version = mode == MODE_ATTRIBUTES && packed.size && packed.data[0] >> 4 == 0xa
                      ? packed.data[0] & 0xf
                      : 0;
    if (version <= newest)
        return mari_gltf_corrupt(file, "the meshopt data of buffer view %d is damaged", view);
    return mari_fail(file->error, MARI_ERROR_UNSUPPORTED,
                     "buffer view %d uses version %d of meshopt's vertex format, which this "
                     "build's meshoptimizer %d.%d cannot decode; %s",
                     view, version, MESHOPTIMIZER_VERSION / 1000, MESHOPTIMIZER_VERSION % 1000 / 10,
                     older_meshopt_advice);
}

static bool decompress(mari_bytes *bytes, mari_gltf_file *file, const json_t *meshopt, int view)
{
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    static void (*const unfilters[])(void *, size_t, size_t) = {
        NULL, unfold_directions, meshopt_decodeFilterQuat, meshopt_decodeFilterExp};

    mari_bytes packed;
    if (!slice(&packed, file, meshopt, view)) return false;
    int mode = mari_gltf_choice(meshopt, "mode", modes, MARI_NONE);
    int filter =
        mari_gltf_find_name(filters, mari_json_string(meshopt, "filter", "NONE"), MARI_NONE);
    uint64_t count = mari_gltf_size(meshopt, "count"),
             stride = mari_gltf_size(meshopt, "byteStride");
    if (mode == MARI_NONE || filter == MARI_NONE) {
        const char *key = mode == MARI_NONE ? "mode" : "filter";
        return mari_fail(file->error, MARI_ERROR_UNSUPPORTED,
                         "buffer view %d uses the meshopt %s \"%s\", which is not supported; %s",
                         view, key, mari_json_string(meshopt, key, ""), older_meshopt_advice);
    }
    if (!is_decodable(mode, filter, count, stride) || count * stride / most_growth > packed.size)
        return mari_gltf_corrupt(file, "buffer view %d has invalid meshopt sizes", view);

    uint8_t *plain = mari_arena_alloc(&file->scratch, (size_t)count, (size_t)stride);
    if (!plain) return mari_arena_fail(&file->scratch, file->error);
    if (decoders[mode](plain, (size_t)count, (size_t)stride, packed.data, packed.size) != 0) {
        return refuse_stream(file, packed, mode, view);
    }
    if (unfilters[filter]) unfilters[filter](plain, (size_t)count, (size_t)stride);
    *bytes = (mari_bytes){plain, (size_t)(count * stride)};
    return true;
}

bool mari_gltf_view(mari_bytes *bytes, mari_gltf_file *file, int view)
{
    const json_t *object = mari_gltf_item(file->root, "bufferViews", view);
    if (!object) return mari_gltf_corrupt(file, "buffer view %d does not exist", view);
    mari_bytes *cached = &file->views[view];
    if (!cached->data) {
        const json_t *meshopt = mari_gltf_extension(object, "EXT_meshopt_compression");
        if (!meshopt) meshopt = mari_gltf_extension(object, "KHR_meshopt_compression");
        if (!(meshopt ? decompress(cached, file, meshopt, view)
                      : slice(cached, file, object, view)))
            return false;
    }
    *bytes = *cached;
    return true;
}
