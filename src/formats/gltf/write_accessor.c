/* Arrays into the binary chunk, as buffer views and dense or sparse accessors. */
#include "base/buffer.h"
#include "formats/gltf/write_document.h"
#include "math/geometry.h"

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

/* Stores the bytes and tells `holder` where. Keys come in thousands of small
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

size_t mari_glb_item_size(mari_glb_array array)
{
    size_t size = array.component <= MARI_GLTF_U8 ? 1 : array.component <= MARI_GLTF_U16 ? 2 : 4;
    return size * (size_t)array.width;
}

static mari_bytes bytes_of(mari_glb_array array)
{
    return (mari_bytes){array.items, mari_glb_item_size(array) * (size_t)array.count};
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

int mari_glb_add_accessor_of(mari_glb_writer *writer, mari_glb_array array,
                             mari_glb_meaning meaning)
{
    bool compress = writer->options->shrink.compress;
    json_t *accessor = describe(array);
    if (!compress) store(writer, accessor, bytes_of(array), array.use);
    if (array.bounded) put_bounds(writer, accessor, array, false);
    if (compress) return mari_glb_pack_accessor(writer, accessor, array, meaning);
    return mari_glb_push(writer, writer->json, "accessors", accessor);
}

int mari_glb_add_accessor(mari_glb_writer *writer, mari_glb_array array)
{
    return mari_glb_add_accessor_of(writer, array, MARI_GLB_NUMBERS);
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

/* UniVRM reads a sparse accessor's indices, and its values, as far as the end of their view, and
 * throws unless that is a whole number of items. So each has a view to itself. */
static void store_alone(mari_glb_writer *writer, json_t *holder, mari_glb_array array)
{
    mari_glb_put_int(writer, holder, "bufferView",
                     mari_glb_add_view(writer, bytes_of(array), MARI_GLB_OTHER));
}

int mari_glb_add_deltas(mari_glb_writer *writer, const mari_vec3 *deltas, const uint32_t *vertices,
                        int count, const mari_mesh_part *part)
{
    /* Once compressed, zeros take almost no room. */
    if (writer->options->dense_morphs == MARI_EXPORT_ON || writer->options->shrink.compress ||
        (size_t)count * (sizeof *deltas + 2) >= (size_t)part->vertex_count * sizeof *deltas)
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
    store_alone(writer, places, indices);
    store_alone(writer, mari_glb_member(writer, sparse, "values"), values);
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
