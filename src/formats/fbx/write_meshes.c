/* Meshes and their blend shapes. Every mesh is skinned, and sits at the top of the scene. */
#include "asset/names.h"
#include "asset/take_morphs.h"
#include "formats/fbx/writer.h"
#include "math/geometry.h"

typedef struct mesh_writer {
    fbx_writer *writer;
    fbx_encoder *encoder;
    const mari_mesh *mesh;
    mari_mat34 world_from_mesh, mesh_from_world;
    bool mirrored;  /* by its node, which turns its triangles over */
    int *materials; /* those that it uses, in the order of its slots */
    int material_count;
} mesh_writer;

/* The arrays that one kind of data fills, and how they map to the mesh. */
typedef struct layer_element {
    const char *record, *mapping, *reference;
} layer_element;

static const layer_element normals = {"LayerElementNormal", "ByVertice", "Direct"},
                           colors = {"LayerElementColor", "ByPolygonVertex", "IndexToDirect"},
                           uvs = {"LayerElementUV", "ByPolygonVertex", "IndexToDirect"},
                           materials = {"LayerElementMaterial", "ByPolygon", "IndexToDirect"};

static void gather_vector(fbx_encoder *encoder, mari_vec3 v, double factor)
{
    fbx_gather_double(encoder, v.x * factor);
    fbx_gather_double(encoder, v.y * factor);
    fbx_gather_double(encoder, v.z * factor);
}

static mari_vec3 world_normal(const mesh_writer *m, mari_vec3 normal)
{
    return mari_vec3_normalize(mari_mat34_vector_transposed(m->mesh_from_world, normal),
                               MARI_AXIS_Y);
}

/* With `marks_ends`, the last index of each triangle is complemented. */
static void put_corners(const mesh_writer *m, const char *name, bool marks_ends)
{
    for (int i = 0; i < m->mesh->index_count; i++) {
        int corner = i % 3, vertex = (int)m->mesh->indices[mari_triangle_corner(i, m->mirrored)];
        fbx_gather_int(m->encoder, marks_ends && corner == 2 ? ~vertex : vertex);
    }
    mari_fbx_put_array(m->encoder, name, 'i');
}

static void open_element(fbx_encoder *encoder, const layer_element *element, int layer,
                         const char *name)
{
    mari_fbx_open(encoder, element->record, "I", layer);
    mari_fbx_put(encoder, "Version", "I", 101);
    mari_fbx_put(encoder, "Name", "S", name);
    mari_fbx_put(encoder, "MappingInformationType", "S", element->mapping);
    mari_fbx_put(encoder, "ReferenceInformationType", "S", element->reference);
}

static void write_normals(const mesh_writer *m)
{
    open_element(m->encoder, &normals, 0, "");
    for (int v = 0; v < m->mesh->vertex_count; v++)
        gather_vector(m->encoder, world_normal(m, m->mesh->normals[v]), 1.0);
    mari_fbx_put_array(m->encoder, "Normals", 'd');
    mari_fbx_close(m->encoder);
}

static void write_colors(const mesh_writer *m)
{
    open_element(m->encoder, &colors, 0, "Color");
    for (int i = 0; i < m->mesh->part_count; i++) {
        const mari_mesh_part *part = &m->mesh->parts[i];
        for (int v = part->first_vertex; v < part->first_vertex + part->vertex_count; v++) {
            mari_vec4 color = mari_avatar_shows_part_colors(m->writer->avatar, m->mesh, i)
                                  ? m->mesh->colors[v]
                                  : (mari_vec4){1.0f, 1.0f, 1.0f, 1.0f};
            gather_vector(m->encoder, (mari_vec3){color.x, color.y, color.z}, 1.0);
            fbx_gather_double(m->encoder, color.w);
        }
    }
    mari_fbx_put_array(m->encoder, "Colors", 'd');
    put_corners(m, "ColorIndex", false);
    mari_fbx_close(m->encoder);
}

/* Importers ignore a texture's own transform and choice of set, so the first set is made to be
 * what the base texture sees. FBX counts V from the bottom. */
static void write_uvs(const mesh_writer *m, int set)
{
    const mari_mesh *mesh = m->mesh;
    open_element(m->encoder, &uvs, set, set ? "UV1" : "UV0");
    for (const mari_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        const mari_texture_use *use =
            &m->writer->avatar->materials[part->material].slots[MARI_SLOT_BASE];
        const mari_vec2 *source =
            set == 0 && mesh->uvs[use->uv_set] ? mesh->uvs[use->uv_set] : mesh->uvs[set];
        for (int v = part->first_vertex; v < part->first_vertex + part->vertex_count; v++) {
            mari_vec2 uv = set ? source[v] : mari_texture_use_uv(use, source[v]);
            fbx_gather_double(m->encoder, uv.x);
            fbx_gather_double(m->encoder, 1.0 - uv.y);
        }
    }
    mari_fbx_put_array(m->encoder, "UV", 'd');
    put_corners(m, "UVIndex", false);
    mari_fbx_close(m->encoder);
}

static void write_material_slots(mesh_writer *m)
{
    const mari_mesh *mesh = m->mesh;
    if (!mesh->part_count) return;
    open_element(m->encoder, &materials, 0, "");
    for (const mari_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        int slot = 0;
        while (slot < m->material_count && m->materials[slot] != part->material) slot++;
        if (slot == m->material_count) m->materials[m->material_count++] = part->material;
        for (int i = 0; i < part->index_count; i += 3) fbx_gather_int(m->encoder, slot);
    }
    mari_fbx_put_array(m->encoder, "Materials", 'i');
    mari_fbx_close(m->encoder);
}

static void write_layer(const mesh_writer *m, int layer)
{
    const layer_element *elements[] = {
        layer ? NULL : &normals, layer || !m->mesh->part_count ? NULL : &materials,
        layer || !mari_avatar_shows_colors(m->writer->avatar, m->mesh) ? NULL : &colors,
        m->mesh->uvs[layer] ? &uvs : NULL};
    mari_fbx_open(m->encoder, "Layer", "I", layer);
    mari_fbx_put(m->encoder, "Version", "I", 100);
    for (int i = 0; i < MARI_COUNT_OF(elements); i++) {
        if (!elements[i]) continue;
        mari_fbx_open(m->encoder, "LayerElement", "");
        mari_fbx_put(m->encoder, "Type", "S", elements[i]->record);
        mari_fbx_put(m->encoder, "TypedIndex", "I", layer);
        mari_fbx_close(m->encoder);
    }
    mari_fbx_close(m->encoder);
}

static int64_t write_geometry(mesh_writer *m, const char *name)
{
    const mari_mesh *mesh = m->mesh;
    int uv_sets = !mesh->uvs[0] ? 0 : mesh->uvs[1] ? 2 : 1;
    int64_t id = mari_fbx_open_object(m->writer, FBX_KIND_GEOMETRY, name, "Mesh");
    for (int v = 0; v < mesh->vertex_count; v++) {
        gather_vector(m->encoder, mari_mat34_point(m->world_from_mesh, mesh->positions[v]),
                      FBX_UNITS_PER_METRE);
    }
    mari_fbx_put_array(m->encoder, "Vertices", 'd');
    put_corners(m, "PolygonVertexIndex", true);
    mari_fbx_put(m->encoder, "GeometryVersion", "I", 124);
    write_normals(m);
    if (mari_avatar_shows_colors(m->writer->avatar, m->mesh)) write_colors(m);
    for (int set = 0; set < uv_sets; set++) write_uvs(m, set);
    write_material_slots(m);
    for (int layer = 0; layer < mari_max_int(uv_sets, 1); layer++) write_layer(m, layer);
    mari_fbx_close(m->encoder);
    return id;
}

static mari_vec3 normal_change(const mesh_writer *m, const mari_morph_target *morph, int delta)
{
    if (!morph->normal_deltas) return MARI_VEC3_ZERO;
    mari_vec3 normal = m->mesh->normals[morph->vertices[delta]];
    return mari_vec3_sub(world_normal(m, mari_vec3_add(normal, morph->normal_deltas[delta])),
                         world_normal(m, normal));
}

/* A target that moves nothing still gets one vertex, since importers refuse an empty shape. */
static int64_t write_shape(const mesh_writer *m, const mari_morph_target *morph, const char *name)
{
    static uint32_t first_vertex;
    static mari_vec3 no_change;
    static const mari_morph_target still = {
        .delta_count = 1, .vertices = &first_vertex, .position_deltas = &no_change};
    if (!morph->delta_count) morph = &still;
    fbx_encoder *e = m->encoder;
    int64_t id = mari_fbx_open_object(m->writer, FBX_KIND_GEOMETRY, name, "Shape");
    mari_fbx_put(e, "Version", "I", 100);
    for (int i = 0; i < morph->delta_count; i++) fbx_gather_int(e, (int)morph->vertices[i]);
    mari_fbx_put_array(e, "Indexes", 'i');
    for (int i = 0; i < morph->delta_count; i++) {
        gather_vector(e, mari_mat34_vector(m->world_from_mesh, morph->position_deltas[i]),
                      FBX_UNITS_PER_METRE);
    }
    mari_fbx_put_array(e, "Vertices", 'd');
    for (int i = 0; i < morph->delta_count; i++) gather_vector(e, normal_change(m, morph, i), 1.0);
    mari_fbx_put_array(e, "Normals", 'd');
    mari_fbx_close(e);
    return id;
}

static int64_t write_channel(const mesh_writer *m, const mari_morph_target *morph, const char *name)
{
    fbx_encoder *e = m->encoder;
    int64_t id = mari_fbx_open_object(m->writer, FBX_KIND_SUBDEFORMER, name, "BlendShapeChannel");
    mari_fbx_put(e, "Version", "I", 100);
    mari_fbx_open(e, "Properties70", "");
    mari_fbx_put_property(e, "DeformPercent", "Number", "A", "D", morph->default_weight * 100.0);
    mari_fbx_close(e);
    mari_fbx_put(e, "DeformPercent", "D", morph->default_weight * 100.0);
    fbx_gather_double(e, 100.0);
    mari_fbx_put_array(e, "FullWeights", 'd');
    mari_fbx_close(e);
    return id;
}

static void write_blend_shapes(const mesh_writer *m, int64_t geometry, const char *name)
{
    fbx_writer *writer = m->writer;
    const mari_mesh *mesh = m->mesh;
    const char **names = MARI_NEW(&writer->arena, const char *, mesh->morph_count);
    for (int i = 0; names && i < mesh->morph_count; i++) names[i] = mesh->morphs[i].name;
    names = names ? mari_unique_names(&writer->arena, names, mesh->morph_count, "shape") : NULL;
    if (!names) return;
    int64_t deformer = mari_fbx_open_object(writer, FBX_KIND_DEFORMER, name, "BlendShape");
    mari_fbx_put(m->encoder, "Version", "I", 100);
    mari_fbx_close(m->encoder);
    mari_fbx_connect(writer, deformer, geometry, NULL);
    for (int i = 0; i < mesh->morph_count; i++) {
        int64_t channel = write_channel(m, &mesh->morphs[i], names[i]);
        mari_fbx_connect(writer, channel, deformer, NULL);
        mari_fbx_connect(writer, write_shape(m, &mesh->morphs[i], names[i]), channel, NULL);
        writer->morph_ids[mesh->first_morph + i] = channel;
    }
}

static void write_mesh(fbx_writer *writer, int index)
{
    const mari_mesh *mesh = &writer->avatar->meshes[index];
    const char *name = writer->mesh_names[index];
    mesh_writer m = {.writer = writer,
                     .encoder = &writer->encoder,
                     .mesh = mesh,
                     .world_from_mesh = mari_fbx_world_from_mesh(writer, mesh),
                     .materials = MARI_NEW(&writer->arena, int, mesh->part_count)};
    if (!m.materials) return;
    m.mesh_from_world = mari_mat34_inverse(m.world_from_mesh);
    m.mirrored = mari_avatar_mirrors_mesh(writer->avatar, mesh);

    int64_t geometry = write_geometry(&m, name);
    int64_t model = mari_fbx_write_model(writer, name, "Mesh", mari_transform_identity());
    writer->mesh_ids[index] = model;
    mari_fbx_connect(writer, model, 0, NULL);
    mari_fbx_connect(writer, geometry, model, NULL);
    for (int slot = 0; slot < m.material_count; slot++) {
        mari_fbx_connect(writer, writer->material_ids[m.materials[slot]], model, NULL);
    }
    mari_fbx_write_skin(writer, mesh, geometry, m.world_from_mesh);
    if (mesh->morph_count) write_blend_shapes(&m, geometry, name);
}

void mari_fbx_write_meshes(fbx_writer *writer)
{
    mari_avatar_warn_of_unseen(writer->avatar, &writer->options->observer);
    for (int i = 0; i < writer->avatar->mesh_count && writer->arena.failure == MARI_OK; i++) {
        if (mari_mesh_is_seen(&writer->avatar->meshes[i])) write_mesh(writer, i);
    }
}

/* A speck of a triangle with the mesh's blend shapes, for their curves to be bound to. */
static void write_speck(fbx_writer *writer, const mari_mesh *mesh, const char *name)
{
    const float size = 1e-4f; /* metres */
    mari_vec3 corners[] = {{0.0f, 0.0f, 0.0f}, {size, 0.0f, 0.0f}, {0.0f, size, 0.0f}};
    mari_vec3 facing[] = {MARI_AXIS_Z, MARI_AXIS_Z, MARI_AXIS_Z}, shift = {0.0f, 0.0f, size};
    uint32_t indices[] = {0, 1, 2};
    mari_mesh speck = {.vertex_count = 3,
                       .positions = corners,
                       .normals = facing,
                       .index_count = 3,
                       .indices = indices,
                       .first_morph = mesh->first_morph,
                       .morph_count = mesh->morph_count,
                       .morphs = MARI_NEW(&writer->arena, mari_morph_target, mesh->morph_count)};
    if (!speck.morphs) return;
    for (int i = 0; i < mesh->morph_count; i++) {
        speck.morphs[i] = (mari_morph_target){
            mesh->morphs[i].name, mesh->morphs[i].default_weight, 1, indices, &shift, NULL};
    }
    mesh_writer m = {.writer = writer,
                     .encoder = &writer->encoder,
                     .mesh = &speck,
                     .world_from_mesh = mari_mat34_identity(),
                     .mesh_from_world = mari_mat34_identity()};
    int64_t geometry = write_geometry(&m, name);
    int64_t model = mari_fbx_write_model(writer, name, "Mesh", mari_transform_identity());
    mari_fbx_connect(writer, model, 0, NULL);
    mari_fbx_connect(writer, geometry, model, NULL);
    write_blend_shapes(&m, geometry, name);
}

static void write_empty(fbx_writer *writer, const char *name)
{
    int64_t attribute = mari_fbx_open_object(writer, FBX_KIND_ATTRIBUTE, name, "Null");
    mari_fbx_put(&writer->encoder, "TypeFlags", "S", "Null");
    mari_fbx_close(&writer->encoder);
    int64_t model = mari_fbx_write_model(writer, name, "Null", mari_transform_identity());
    mari_fbx_connect(writer, model, 0, NULL);
    mari_fbx_connect(writer, attribute, model, NULL);
}

/* Unity binds curves by their path, and strips a lone top node from every path. So a file of
 * animation alone has the same top nodes as the avatar's. */
void mari_fbx_write_stand_ins(fbx_writer *writer)
{
    for (int i = 0; i < writer->avatar->mesh_count && writer->arena.failure == MARI_OK; i++) {
        const mari_mesh *mesh = &writer->avatar->meshes[i];
        if (!mari_mesh_is_seen(mesh)) continue;
        if (mari_takes_morph_mesh(writer->takes, writer->take_count, mesh)) {
            write_speck(writer, mesh, writer->mesh_names[i]);
        } else {
            write_empty(writer, writer->mesh_names[i]);
        }
    }
}
