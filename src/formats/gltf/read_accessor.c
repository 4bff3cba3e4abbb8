/* Accessors of any component type, interleaved or sparse, as plain arrays. */
#include "formats/gltf/read_file.h"
#include <string.h>

/* Elements that are known to lie inside their buffer. */
typedef struct run {
    const uint8_t *data; /* NULL for all zeros */
    size_t stride;
    int count, width, component;
    bool normalized;
} run;

typedef struct layout {
    run base;
    run sparse_indices, sparse_values; /* the indices are below `base.count` */
} layout;

static size_t component_size(int component)
{
    switch (component) {
    case MARI_GLTF_I8:
    case MARI_GLTF_U8: return 1;
    case MARI_GLTF_I16:
    case MARI_GLTF_U16: return 2;
    case MARI_GLTF_U32:
    case MARI_GLTF_F32: return 4;
    default: return 0;
    }
}

static uint32_t unsigned_at(const uint8_t *at, size_t size)
{
    if (size == 1) return at[0];
    uint32_t low = at[0] | (uint32_t)at[1] << 8;
    return size == 2 ? low : low | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static uint32_t index_at(const run *from, int element)
{
    return unsigned_at(from->data + (size_t)element * from->stride,
                       component_size(from->component));
}

static void read_integers(float *out, const run *from, const uint8_t *at)
{
    size_t size = component_size(from->component);
    bool is_signed = from->component == MARI_GLTF_I8 || from->component == MARI_GLTF_I16;
    float range = size == 1 ? 0x1p8f : size == 2 ? 0x1p16f : 0x1p32f;
    float top = (is_signed ? 0.5f * range : range) - 1.0f;
    for (int i = 0; i < from->width; i++, at += size) {
        float value = (float)unsigned_at(at, size);
        if (is_signed && value > top) value -= range;
        out[i] = from->normalized ? mari_max(value / top, -1.0f) : value;
    }
}

/* False when a number was damaged, and so replaced by 0. */
static inline bool read_element(float *out, const run *from, int element)
{
    const uint8_t *at = from->data + (size_t)element * from->stride;
    if (from->component != MARI_GLTF_F32) {
        read_integers(out, from, at);
        return true;
    }
    bool sound = true;
    for (int i = 0; i < from->width; i++, at += sizeof(float)) {
        float value;
        memcpy(&value, at, sizeof value);
        bool is_usable = fabsf(value) <= MARI_GLTF_LARGEST;
        out[i] = is_usable ? value : 0.0f;
        sound &= is_usable;
    }
    return sound;
}

/* Points `into`, whose shape is already set, at the view and offset that `owner` names. */
static bool locate(run *into, mari_gltf_file *file, const json_t *owner, int accessor)
{
    int view = mari_json_int(owner, "bufferView", MARI_NONE);
    mari_bytes bytes;
    if (!mari_gltf_view(&bytes, file, view)) return false;
    uint64_t size = component_size(into->component) * (uint64_t)into->width;
    uint64_t stride = mari_gltf_size(mari_gltf_item(file->root, "bufferViews", view), "byteStride");
    uint64_t offset = mari_gltf_size(owner, "byteOffset");
    if (stride == 0) stride = size;
    if (size == 0 || stride < size || stride > UINT16_MAX ||
        offset + (into->count ? stride * (uint64_t)(into->count - 1) + size : 0) > bytes.size)
        return mari_gltf_corrupt(file, "accessor %d does not fit buffer view %d", accessor, view);
    into->data = bytes.data + offset;
    into->stride = (size_t)stride;
    return true;
}

static bool locate_sparse(layout *out, mari_gltf_file *file, const json_t *sparse, int accessor)
{
    const json_t *indices = json_object_get(sparse, "indices");
    int count = mari_json_int(sparse, "count", 0);
    if (count <= 0) return true;
    out->sparse_indices =
        (run){.count = count, .width = 1, .component = mari_json_int(indices, "componentType", 0)};
    out->sparse_values = out->base;
    out->sparse_values.count = count;
    if (!locate(&out->sparse_indices, file, indices, accessor) ||
        !locate(&out->sparse_values, file, json_object_get(sparse, "values"), accessor))
        return false;
    for (int i = 0; i < count; i++) {
        if (index_at(&out->sparse_indices, i) >= (uint32_t)out->base.count)
            return mari_gltf_corrupt(file, "sparse accessor %d has an index that is out of range",
                                     accessor);
    }
    return true;
}

static bool describe(layout *out, mari_gltf_file *file, int accessor)
{
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", NULL};
    static const int widths[] = {1, 2, 3, 4, 16};
    const json_t *object = mari_gltf_item(file->root, "accessors", accessor);
    int type = mari_gltf_choice(object, "type", types, MARI_NONE);
    run base = {.count = mari_json_int(object, "count", MARI_NONE),
                .component = mari_json_int(object, "componentType", 0),
                .normalized = mari_json_bool(object, "normalized", false)};
    if (type == MARI_NONE || base.count < 0 || component_size(base.component) == 0)
        return mari_gltf_corrupt(file, "accessor %d has no usable type and count", accessor);
    base.width = widths[type];
    *out = (layout){.base = base};

    /* Some exporters write -1 for an accessor that has only sparse data. */
    if (mari_json_int(object, "bufferView", MARI_NONE) != MARI_NONE) {
        if (!locate(&out->base, file, object, accessor)) return false;
    } else if (base.count > file->options->limits.vertices) {
        return mari_fail(file->error, MARI_ERROR_LIMIT,
                         "accessor %d has more elements than the limit of %d vertices; if you "
                         "trust the file, raise the option 'limit-vertices'",
                         accessor, file->options->limits.vertices);
    }
    return locate_sparse(out, file, json_object_get(object, "sparse"), accessor);
}

static mari_gltf_decoded *cache_of(mari_gltf_file *file, int accessor)
{
    if (mari_gltf_item(file->root, "accessors", accessor)) return &file->accessors[accessor];
    (void)mari_gltf_corrupt(file, "accessor %d does not exist", accessor);
    return NULL;
}

static bool decode_floats(mari_gltf_floats *floats, mari_gltf_file *file, int accessor)
{
    layout from;
    if (!describe(&from, file, accessor)) return false;
    size_t width = (size_t)from.base.width;
    float *values =
        mari_arena_alloc(&file->scratch, (size_t)from.base.count, width * sizeof *values);
    if (!values) return mari_arena_fail(&file->scratch, file->error);
    bool *lost = NULL;
    int dense = from.base.data ? from.base.count : 0;
    for (int i = -dense; i < from.sparse_values.count; i++) { /* the dense ones come first */
        size_t element = i < 0 ? (size_t)(i + dense) : index_at(&from.sparse_indices, i);
        if (read_element(values + element * width, i < 0 ? &from.base : &from.sparse_values,
                         i < 0 ? i + dense : i))
            continue;
        if (!lost) lost = MARI_NEW(&file->scratch, bool, from.base.count);
        if (!lost) return mari_arena_fail(&file->scratch, file->error);
        lost[element] = true;
    }
    if (lost) mari_gltf_warn(file, "accessor %d holds NaN or huge numbers", accessor);
    *floats = (mari_gltf_floats){from.base.count, from.base.width, values, lost != NULL, lost};
    return true;
}

bool mari_gltf_read_floats(mari_gltf_floats *floats, mari_gltf_file *file, int accessor)
{
    mari_gltf_decoded *cache = cache_of(file, accessor);
    if (!cache || (!cache->floats.values && !decode_floats(&cache->floats, file, accessor)))
        return false;
    *floats = cache->floats;
    return true;
}

static bool decode_indices(mari_gltf_indices *indices, mari_gltf_file *file, int accessor)
{
    layout from;
    if (!describe(&from, file, accessor)) return false;
    if (from.base.width != 1 || from.base.component == MARI_GLTF_F32)
        return mari_gltf_corrupt(file, "accessor %d does not hold indices", accessor);
    uint32_t *values = MARI_NEW(&file->scratch, uint32_t, from.base.count);
    if (!values) return mari_arena_fail(&file->scratch, file->error);
    for (int i = 0; from.base.data && i < from.base.count; i++) values[i] = index_at(&from.base, i);
    for (int i = 0; i < from.sparse_values.count; i++)
        values[index_at(&from.sparse_indices, i)] = index_at(&from.sparse_values, i);
    *indices = (mari_gltf_indices){from.base.count, values};
    return true;
}

bool mari_gltf_read_indices(mari_gltf_indices *indices, mari_gltf_file *file, int accessor)
{
    mari_gltf_decoded *cache = cache_of(file, accessor);
    if (!cache || (!cache->indices.values && !decode_indices(&cache->indices, file, accessor)))
        return false;
    *indices = cache->indices;
    return true;
}

static bool sparse_indices_rise(const layout *from)
{
    for (int i = 1; i < from->sparse_indices.count; i++) {
        if (index_at(&from->sparse_indices, i) <= index_at(&from->sparse_indices, i - 1))
            return false;
    }
    return true;
}

/* Counts the elements of `from` that are not zero and, unless `values` is NULL, keeps them.
 * `places` gives their indices, or is NULL when `from` is dense. */
static int gather_deltas(uint32_t *elements, mari_vec3 *values, bool *sound, const run *from,
                         const run *places)
{
    int count = 0;
    for (int i = 0; from->data && i < from->count; i++) {
        /* A morph leaves most vertices alone, and their bytes are quicker to compare than to read.
         */
        static const uint8_t unmoved[sizeof(mari_vec3)] = {0};
        if (from->component == MARI_GLTF_F32 &&
            memcmp(from->data + (size_t)i * from->stride, unmoved, sizeof unmoved) == 0) {
            continue;
        }
        float v[3] = {0};
        *sound &= read_element(v, from, i);
        if (v[0] == 0.0f && v[1] == 0.0f && v[2] == 0.0f) continue;
        if (values) {
            elements[count] = places ? index_at(places, i) : (uint32_t)i;
            values[count] = (mari_vec3){v[0], v[1], v[2]};
        }
        count++;
    }
    return count;
}

/* The usual kinds, dense or purely sparse, are never expanded into an array of zeros. */
static bool decode_deltas(mari_gltf_deltas *deltas, mari_gltf_file *file, int accessor)
{
    layout from;
    if (!describe(&from, file, accessor)) return false;
    if (from.base.width != 3)
        return mari_gltf_corrupt(file, "accessor %d does not hold morph offsets", accessor);
    run source = from.base;
    const run *places = NULL;
    if (!from.base.data && sparse_indices_rise(&from)) {
        source = from.sparse_values;
        places = &from.sparse_indices;
    } else if (from.sparse_values.count > 0) {
        mari_gltf_floats dense;
        if (!mari_gltf_read_floats(&dense, file, accessor)) return false;
        source = (run){
            (const uint8_t *)dense.values, sizeof(mari_vec3), dense.count, 3, MARI_GLTF_F32, false};
    }
    if (!mari_gltf_count_scan(file, (uint64_t)source.count * sizeof(mari_vec3))) return false;
    bool sound = true;
    int count = gather_deltas(NULL, NULL, &sound, &source, places);
    uint32_t *elements = MARI_NEW(&file->scratch, uint32_t, count);
    mari_vec3 *values = MARI_NEW(&file->scratch, mari_vec3, count);
    if (!elements || !values) return mari_arena_fail(&file->scratch, file->error);
    if (count > 0) gather_deltas(elements, values, &sound, &source, places);
    if (!sound)
        mari_gltf_warn(file, "the morph offsets of accessor %d hold NaN or huge numbers", accessor);
    *deltas = (mari_gltf_deltas){count, elements, values};
    return true;
}

bool mari_gltf_read_deltas(mari_gltf_deltas *deltas, mari_gltf_file *file, int accessor)
{
    mari_gltf_decoded *cache = cache_of(file, accessor);
    if (!cache || (!cache->deltas.values && !decode_deltas(&cache->deltas, file, accessor)))
        return false;
    *deltas = cache->deltas;
    return true;
}
