/* The `geometry` mode as a GLB: a static mesh for each span, with its further frames in custom
 * attributes. Any viewer shows the first span; the second scene holds them all. */
#include "base/buffer.h"
#include "formats/gltf/write_document.h"
#include "io/bake_extras.h"
#include <string.h>

static const struct span_attribute {
    const char *name;
    size_t offset;
    int width;
} span_attributes[] = {{"POSITION", offsetof(mari_bake_span_vertex, positions[0]), 3},
                       {"NORMAL", offsetof(mari_bake_span_vertex, first_normal), 3},
                       {"_FRAME_1", offsetof(mari_bake_span_vertex, positions[1]), 3},
                       {"_FRAME_2", offsetof(mari_bake_span_vertex, positions[2]), 3},
                       {"_FRAME_3", offsetof(mari_bake_span_vertex, positions[3]), 3},
                       {"_FRAME_4", offsetof(mari_bake_span_vertex, positions[4]), 3},
                       {"_LAST_NORMAL", offsetof(mari_bake_span_vertex, last_normal), 3},
                       {"_PLAYBACK", offsetof(mari_bake_span_vertex, playback), 4}};

/* ---- The bake as an avatar of one mesh, which is what the glTF writer takes ---- */

static bool cut_out_picture(mari_image *image, mari_arena *arena, const mari_bake *bake,
                            const mari_bake_picture *picture, mari_error *error)
{
    size_t row = (size_t)picture->width * 4, side = (size_t)bake->layer_side;
    mari_pixels pixels = {picture->width, picture->height,
                          mari_arena_alloc(arena, (size_t)picture->height, row)};
    if (!pixels.rgba) return mari_arena_fail(arena, error);
    const uint8_t *corner = mari_bake_layer(bake, picture->layer).rgba +
                            ((size_t)picture->y * side + (size_t)picture->x) * 4;
    for (size_t y = 0; y < (size_t)picture->height; y++) {
        memcpy(pixels.rgba + y * row, corner + y * side * 4, row);
    }
    mari_buffer file = {0};
    bool done = mari_image_encode_png(&file, &pixels, error);
    if (done)
        *image = (mari_image){"", {MARI_COPY(arena, uint8_t, file.data, file.size), file.size}};
    mari_buffer_release(&file);
    return done && mari_arena_check(arena, error);
}

static bool same_place(const mari_bake_picture *a, const mari_bake_picture *b)
{
    return a->layer == b->layer && a->x == b->x && a->y == b->y;
}

static bool add_materials(mari_avatar *model, const mari_bake *bake, mari_error *error)
{
    model->material_count = bake->material_count;
    model->texture_count = model->image_count = bake->picture_count;
    model->materials = MARI_NEW(&model->arena, mari_material, model->material_count);
    model->textures = MARI_NEW(&model->arena, mari_texture, model->texture_count);
    model->images = MARI_NEW(&model->arena, mari_image, model->image_count);
    if (!mari_arena_check(&model->arena, error)) return false;
    for (int i = 0; i < bake->material_count; i++) model->materials[i] = bake->materials[i].surface;
    for (int i = 0; i < bake->picture_count; i++) {
        const mari_bake_picture *picture = &bake->pictures[i];
        int first = 0;
        while (!same_place(&bake->pictures[first], picture)) first++;
        model->textures[i] = (mari_texture){first, picture->wrap_u, picture->wrap_v, 0,
                                            picture->nearest ? MARI_FILTER_NEAREST : 0};
        if (first == i &&
            !cut_out_picture(&model->images[i], &model->arena, bake, picture, error)) {
            return false;
        }
    }
    return true;
}

/* Out of their UDIM tiles, which viewers do not know. */
static void add_vertices(mari_mesh *mesh, const mari_bake *bake)
{
    bool has_second_set = false, has_colors = false;
    for (int i = 0; i < bake->material_count * MARI_SLOT_COUNT; i++) {
        has_second_set |=
            bake->materials[i / MARI_SLOT_COUNT].surface.slots[i % MARI_SLOT_COUNT].uv_set;
    }
    for (int i = 0; i < mesh->vertex_count; i++) {
        const mari_bake_material *material = &bake->materials[bake->mesh.ids[i].material];
        mari_vec4 uv = bake->mesh.uvs[i];
        const uint8_t *color = bake->mesh.colors + (size_t)i * 4;
        mesh->uvs[0][i] = (mari_vec2){uv.x * material->uv_scale.x + material->uv_offset.x,
                                      uv.y * material->uv_scale.y + material->uv_offset.y};
        mesh->uvs[1][i] = (mari_vec2){uv.z, uv.w};
        mesh->colors[i] = (mari_vec4){(float)color[0] / 255.0f, (float)color[1] / 255.0f,
                                      (float)color[2] / 255.0f, (float)color[3] / 255.0f};
        has_colors |= (color[0] & color[1] & color[2] & color[3]) != 255;
    }
    if (!has_second_set) mesh->uvs[1] = NULL;
    if (!has_colors) mesh->colors = NULL;
}

/* One for each run of triangles that share a material. */
static void add_parts(mari_mesh *mesh, const mari_bake *bake)
{
    mari_mesh_part *part = NULL;
    for (int i = 0; i < mesh->index_count; i++) {
        int vertex = (int)(mesh->indices[i] = mari_bake_index(&bake->mesh, i));
        int material = (int)bake->mesh.ids[vertex].material;
        if (!part || (i % 3 == 0 && material != part->material)) {
            part = &mesh->parts[mesh->part_count++];
            *part = (mari_mesh_part){material, vertex, 1, i, 0};
        }
        if (vertex < part->first_vertex) {
            part->vertex_count += part->first_vertex - vertex;
            part->first_vertex = vertex;
        }
        if (vertex >= part->first_vertex + part->vertex_count) {
            part->vertex_count = vertex + 1 - part->first_vertex;
        }
        part->index_count++;
    }
}

static bool add_mesh(mari_mesh *mesh, mari_arena *arena, const mari_bake *bake, mari_error *error)
{
    int vertices = bake->mesh.vertex_count;
    int indices = mari_bake_surface(&bake->mesh.levels[0]).index_count;
    *mesh = (mari_mesh){
        .name = "",
        .vertex_count = vertices,
        .uvs = {MARI_NEW(arena, mari_vec2, vertices), MARI_NEW(arena, mari_vec2, vertices)},
        .colors = MARI_NEW(arena, mari_vec4, vertices),
        .index_count = indices,
        .indices = MARI_NEW(arena, uint32_t, indices),
        .parts = MARI_NEW(arena, mari_mesh_part, indices / 3)};
    if (!mari_arena_check(arena, error)) return false;
    add_vertices(mesh, bake);
    add_parts(mesh, bake);
    return true;
}

/* ---- The spans ---- */

static void put_span_attributes(mari_glb_writer *writer, json_t *primitive,
                                const mari_bake_span_vertex *span, const mari_mesh_part *part)
{
    json_t *attributes = mari_glb_member(writer, primitive, "attributes");
    for (int i = 0; i < MARI_COUNT_OF(span_attributes); i++) {
        const struct span_attribute *attribute = &span_attributes[i];
        size_t size = (size_t)attribute->width * sizeof(float);
        char *packed = mari_glb_scratch(writer, part->vertex_count, size);
        for (int k = 0; packed && k < part->vertex_count; k++) {
            memcpy(packed + (size_t)k * size,
                   (const char *)&span[part->first_vertex + k] + attribute->offset, size);
        }
        mari_glb_put_attribute(writer, attributes, attribute->name, packed, attribute->width, part);
    }
}

/* `shared` has a primitive for each part, with what all spans have in common. */
static int write_span(mari_glb_writer *writer, const mari_bake *bake, const mari_mesh *mesh,
                      const json_t *shared, const mari_bake_clip *clip, int number)
{
    const char *name = mari_arena_format(&writer->arena, "%s.%d", clip->name, number);
    json_t *written = json_pack("{ss}", "name", name);
    for (int i = 0; i < mesh->part_count; i++) {
        json_t *primitive = json_deep_copy(json_array_get(shared, (size_t)i));
        put_span_attributes(writer, primitive, mari_bake_span(bake, clip->first_span + number),
                            &mesh->parts[i]);
        mari_glb_push(writer, written, "primitives", primitive);
    }
    int index = mari_glb_push(writer, writer->json, "meshes", written);
    return mari_glb_push(writer, writer->json, "nodes",
                         json_pack("{sssi}", "name", name, "mesh", index));
}

static void write_spans(mari_glb_writer *writer, const mari_bake *bake, const mari_mesh *mesh)
{
    json_t *shared = json_object(), *all = json_pack("{ss}", "name", "all spans");
    for (int i = 0; i < mesh->part_count; i++) {
        mari_glb_push(writer, shared, "parts", mari_glb_primitive(writer, mesh, &mesh->parts[i]));
    }
    for (const mari_bake_clip *clip = bake->clips; clip < bake->clips + bake->clip_count; clip++) {
        for (int i = 0; i < mari_bake_clip_span_count(clip); i++) {
            int node = write_span(writer, bake, mesh, json_object_get(shared, "parts"), clip, i);
            mari_glb_push(writer, all, "nodes", json_integer(node));
        }
    }
    mari_glb_push(writer, mari_glb_item(writer, "scenes", 0), "nodes", json_integer(0));
    mari_glb_push(writer, writer->json, "scenes", all);
    json_decref(shared);
}

bool mari_bake_put_glb(mari_bake_writer *out, const mari_bake *bake)
{
    mari_avatar model = {.arena = mari_arena_begin(NULL, SIZE_MAX)};
    mari_mesh mesh;
    mari_buffer file = {0};
    bool done =
        add_materials(&model, bake, out->error) && add_mesh(&mesh, &model.arena, bake, out->error);
    if (done) {
        mari_export_options options = mari_export_defaults();
        mari_glb_writer writer = mari_glb_begin(&file, &model, NULL, 0, &options, out->error);
        if (bake->credit[0]) {
            mari_glb_put_text(&writer, json_object_get(writer.json, "asset"), "copyright",
                              bake->credit);
        }
        mari_glb_write_materials(&writer);
        write_spans(&writer, bake, &mesh);
        done =
            mari_glb_finish(&writer) && mari_bake_put(out, "spans.glb", mari_buffer_bytes(&file));
    }
    mari_buffer_release(&file);
    mari_arena_release(&model.arena);
    return done;
}
