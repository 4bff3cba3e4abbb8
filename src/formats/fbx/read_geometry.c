/* A geometry's polygons, the layers of data that lie on them, and its blend shapes. */
#include "formats/fbx/read_avatar.h"
#include "math/geometry.h"

/* A number beyond this counts as damaged, so that products of a few of them stay finite. */
static const double largest_number = 1e9;

static bool damaged(const fbx_avatar_reader *reader, const fbx_mesh *mesh, const char *what)
{
    return mari_fail(reader->document->error, MARI_ERROR_CORRUPT,
                     "the %s of mesh \"%s\" are damaged; export the file again", what,
                     mesh->model->name);
}

/* A number that is lost or huge becomes 0. */
static bool read_numbers(fbx_array *array, const fbx_avatar_reader *reader, const fbx_record *owner,
                         const char *name)
{
    if (!mari_fbx_array(array, reader->document, reader->document->arena, owner, name,
                        FBX_MAYBE_LOST))
        return false;
    for (int i = 0; i < array->count; i++)
        if (!(fabs(array->numbers[i]) <= largest_number)) array->numbers[i] = 0.0;
    return true;
}

static mari_vec3 vector_at(const double *numbers, int index)
{
    const double *at = numbers + 3 * (size_t)index;
    return (mari_vec3){(float)at[0], (float)at[1], (float)at[2]};
}

bool mari_fbx_read_polygons(fbx_mesh *mesh, fbx_avatar_reader *reader)
{
    mari_arena *arena = reader->document->arena;
    const fbx_record *record = mesh->geometry->record;
    fbx_array numbers, indices;
    if (!mari_fbx_array(&numbers, reader->document, arena, record, "Vertices", FBX_FINITE) ||
        !read_numbers(&indices, reader, record, "PolygonVertexIndex"))
        return false;
    int point_count = numbers.count / 3, polygon_count = 0;
    mari_vec3 *points = MARI_NEW(arena, mari_vec3, point_count);
    int *corners = MARI_NEW(arena, int, indices.count),
        *sizes = MARI_NEW(arena, int, indices.count);
    if (!points || !corners || !sizes) return mari_arena_fail(arena, reader->document->error);
    for (int i = 0; i < point_count; i++) points[i] = vector_at(numbers.numbers, i);
    for (int i = 0; i < indices.count; i++) {
        int index = (int)indices.numbers[i]; /* the last of each polygon is complemented */
        corners[i] = index < 0 ? ~index : index;
        if (corners[i] >= point_count) return damaged(reader, mesh, "polygons");
        sizes[polygon_count]++;
        polygon_count += index < 0 || i == indices.count - 1;
    }
    mesh->polygons = (mari_polygons){
        point_count,       points, polygon_count, sizes, .corner_count = indices.count,
        .corners = corners};
    return true;
}

typedef struct layer_kind {
    const char *record, *values, *indices;
    int width;
} layer_kind;

static const layer_kind normal_layer = {"LayerElementNormal", "Normals", "NormalsIndex", 3},
                        uv_layer = {"LayerElementUV", "UV", "UVIndex", 2},
                        color_layer = {"LayerElementColor", "Colors", "ColorIndex", 4},
                        material_layer = {"LayerElementMaterial", "Materials", NULL, 1};

static const fbx_record *find_layer(const fbx_object *geometry, const layer_kind *kind, int skipped)
{
    for (const fbx_record *record = geometry->record->first; record; record = record->next) {
        if (fbx_is(record->name, kind->record) && skipped-- == 0) return record;
    }
    return NULL;
}

static mari_bytes text_of(const fbx_record *owner, const char *name)
{
    return mari_fbx_text(mari_fbx_child(owner, name), 0);
}

mari_bytes mari_fbx_uv_set_name(const fbx_object *geometry, int set)
{
    return text_of(find_layer(geometry, &uv_layer, set), "Name");
}

/* `values` receives the layer's numbers for each corner, or NULL when there is no such layer. A
 * corner for which the layer has nothing gets `fallback` throughout. */
static bool read_layer(float **values, fbx_avatar_reader *reader, const fbx_mesh *mesh,
                       const layer_kind *kind, int skipped, float fallback)
{
    const mari_polygons *polygons = &mesh->polygons;
    const fbx_record *layer = find_layer(mesh->geometry, kind, skipped);
    fbx_array direct, indices = {0};
    bool indexed = kind->indices && !fbx_is(text_of(layer, "ReferenceInformationType"), "Direct");
    *values = NULL;
    if (!read_numbers(&direct, reader, layer, kind->values) ||
        (indexed && !read_numbers(&indices, reader, layer, kind->indices)))
        return false;
    if (direct.count < kind->width) return true;
    float *out = *values = mari_arena_alloc(reader->document->arena, (size_t)polygons->corner_count,
                                            (size_t)kind->width * sizeof *out);
    if (!out) return mari_arena_fail(reader->document->arena, reader->document->error);

    mari_bytes mapping = text_of(layer, "MappingInformationType");
    bool by_corner = fbx_is(mapping, "ByPolygonVertex"), by_polygon = fbx_is(mapping, "ByPolygon");
    bool by_point = fbx_is(mapping, "ByVertice") || fbx_is(mapping, "ByVertex") ||
                    fbx_is(mapping, "ByControlPoint");
    for (int p = 0, corner = 0; p < polygons->polygon_count; p++) {
        for (int end = corner + polygons->sizes[p]; corner < end; corner++) {
            int at = by_corner ? corner : by_polygon ? p : by_point ? polygons->corners[corner] : 0;
            if (indices.count) at = at < indices.count ? (int)indices.numbers[at] : MARI_NONE;
            bool known = at >= 0 && at < direct.count / kind->width;
            for (int i = 0; i < kind->width; i++)
                *out++ = known ? (float)direct.numbers[at * kind->width + i] : fallback;
        }
    }
    return true;
}

/* The inverse transpose of `mesh_from_file`, scaled so that it keeps lengths on average. */
static mari_mat34 normal_matrix(const fbx_mesh *mesh)
{
    mari_mat34 inverse = mari_mat34_inverse(mesh->mesh_from_file), result = {{{0.0f}}};
    float size = 0.0f;
    for (int axis = 0; axis < 3; axis++)
        size += mari_vec3_length(mari_mat34_column(inverse, axis)) / 3.0f;
    for (int i = 0; size > 0.0f && size < INFINITY && i < 9; i++)
        result.m[i / 3][i % 3] = inverse.m[i % 3][i / 3] / size;
    return result;
}

static bool read_looks(fbx_mesh *mesh, fbx_avatar_reader *reader)
{
    mari_polygons *polygons = &mesh->polygons;
    float *normals, *uvs[2], *colors;
    if (!read_layer(&normals, reader, mesh, &normal_layer, 0, 0.0f) ||
        !read_layer(&uvs[0], reader, mesh, &uv_layer, 0, 0.0f) ||
        !read_layer(&uvs[1], reader, mesh, &uv_layer, 1, 0.0f) ||
        !read_layer(&colors, reader, mesh, &color_layer, 0, 1.0f))
        return false;
    mari_mat34 turn = normal_matrix(mesh);
    mari_vec3 *directions = (mari_vec3 *)normals;
    size_t count = (size_t)polygons->corner_count;
    for (size_t i = 0; directions && i < count; i++)
        directions[i] = mari_mat34_vector(turn, directions[i]);
    polygons->normals = directions;
    for (int set = 0; set < 2 && uvs[set]; set++) {
        for (size_t i = 1; i < 2 * count; i += 2) uvs[set][i] = 1.0f - uvs[set][i]; /* V runs up */
        polygons->uvs[set] = (const mari_vec2 *)uvs[set];
    }
    /* Engines keep masks in vertex colours, so one that is white or black all over is no colour. */
    bool all_white = true, all_black = true;
    for (size_t i = 0; colors && i < 4 * count; i++) {
        colors[i] = mari_clamp(colors[i], 0.0f, 1.0f);
        all_white &= colors[i] == 1.0f;
        all_black &= colors[i] == 0.0f || i % 4 == 3;
    }
    if (!all_white && !all_black) polygons->colors = (const mari_vec4 *)colors;
    return true;
}

/* A polygon names its material by the order in which they are connected to the model. */
static bool read_materials(fbx_mesh *mesh, fbx_avatar_reader *reader)
{
    mari_arena *arena = reader->document->arena;
    mari_polygons *polygons = &mesh->polygons;
    int slot_count = 0;
    for (const fbx_link *link = mesh->model->first; link; link = link->next)
        slot_count += link->source->kind == FBX_MATERIAL;
    fbx_object **slots = MARI_NEW(arena, fbx_object *, slot_count + 1);
    int *materials = MARI_NEW(arena, int, polygons->polygon_count);
    float *chosen;
    if (!slots || !materials) return mari_arena_fail(arena, reader->document->error);
    if (!read_layer(&chosen, reader, mesh, &material_layer, 0, 0.0f)) return false;
    slot_count = 0;
    for (const fbx_link *link = mesh->model->first; link; link = link->next)
        if (link->source->kind == FBX_MATERIAL) slots[slot_count++] = link->source;

    for (int p = 0, corner = 0; p < polygons->polygon_count; corner += polygons->sizes[p++]) {
        int slot = chosen ? (int)chosen[corner] : 0;
        materials[p] = mari_fbx_material(reader, slots[slot >= 0 && slot < slot_count ? slot : 0],
                                         mesh->geometry);
        if (materials[p] == MARI_NONE) return false;
    }
    polygons->materials = materials;
    return true;
}

static bool read_shape(mari_point_shape *shape, fbx_avatar_reader *reader, const fbx_mesh *mesh,
                       const fbx_record *record)
{
    mari_arena *arena = reader->document->arena;
    fbx_array indices, moves, turns;
    if (!read_numbers(&indices, reader, record, "Indexes") ||
        !read_numbers(&moves, reader, record, "Vertices") ||
        !read_numbers(&turns, reader, record, "Normals"))
        return false;
    if (moves.count / 3 < indices.count) return damaged(reader, mesh, "blend shapes");
    bool has_turns = turns.count / 3 >= indices.count;
    int *points = MARI_NEW(arena, int, indices.count);
    mari_vec3 *positions = MARI_NEW(arena, mari_vec3, indices.count);
    mari_vec3 *normals = MARI_NEW(arena, mari_vec3, indices.count);
    if (!points || !positions || !normals) return mari_arena_fail(arena, reader->document->error);
    mari_mat34 turn = normal_matrix(mesh);
    for (int i = 0; i < indices.count; i++) {
        int point = (int)indices.numbers[i], at = shape->count;
        if (point < 0 || point >= mesh->polygons.point_count) continue;
        points[shape->count++] = point;
        positions[at] = mari_mat34_vector(mesh->mesh_from_file, vector_at(moves.numbers, i));
        if (has_turns) normals[at] = mari_mat34_vector(turn, vector_at(turns.numbers, i));
        if (!mari_vec3_is_in_reach(positions[at])) return damaged(reader, mesh, "blend shapes");
    }
    shape->points = points;
    shape->position_deltas = positions;
    shape->normal_deltas = normals;
    return true;
}

/* A channel may pass through several shapes on its way. The last is the one at full weight. */
static bool read_channel(mari_point_shape *shape, fbx_avatar_reader *reader, const fbx_mesh *mesh,
                         const fbx_object *channel)
{
    const fbx_object *last = NULL;
    int count = 0;
    for (const fbx_link *link = channel->first; link; link = link->next) {
        if (!fbx_is_a(link->source, FBX_GEOMETRY, "Shape")) continue;
        last = link->source;
        count++;
    }
    double percent = mari_fbx_number(mari_fbx_child(channel->record, "DeformPercent"), 0, 0.0);
    percent = mari_fbx_setting(reader->scene, channel, "DeformPercent", percent);
    *shape =
        (mari_point_shape){*channel->name ? channel->name : "shape",
                           .default_weight = fabs(percent) <= 1e3 ? (float)(percent / 100) : 0};
    if (count > 1) {
        mari_warn(&reader->document->options->observer,
                  "the blend shape \"%s\" has in-between shapes, which were left out; only the "
                  "full shape was kept",
                  shape->name);
    }
    return !last || read_shape(shape, reader, mesh, last->record);
}

static bool read_blend_shapes(fbx_mesh *mesh, fbx_avatar_reader *reader)
{
    mari_point_shape *shapes = NULL;
    int count = 0, capacity = 0;
    for (const fbx_link *set = mesh->geometry->first; set; set = set->next) {
        if (!fbx_is_a(set->source, FBX_DEFORMER, "BlendShape")) continue;
        for (const fbx_link *link = set->source->first; link; link = link->next) {
            if (!fbx_is_a(link->source, FBX_DEFORMER, "BlendShapeChannel")) continue;
            shapes =
                mari_arena_grow(reader->document->arena, shapes, count, &capacity, sizeof *shapes);
            if (!shapes) return mari_arena_fail(reader->document->arena, reader->document->error);
            if (!read_channel(&shapes[count++], reader, mesh, link->source)) return false;
        }
    }
    mesh->polygons.shapes = shapes;
    mesh->polygons.shape_count = count;
    return true;
}

bool mari_fbx_read_surface(fbx_mesh *mesh, fbx_avatar_reader *reader)
{
    mari_polygons *polygons = &mesh->polygons;
    mari_vec3 *points = MARI_NEW(reader->document->arena, mari_vec3, polygons->point_count);
    if (!points) return mari_arena_fail(reader->document->arena, reader->document->error);
    for (int i = 0; i < polygons->point_count; i++) {
        points[i] = mari_mat34_point(mesh->mesh_from_file, polygons->points[i]);
        if (!mari_vec3_is_in_reach(points[i])) return damaged(reader, mesh, "points");
    }
    polygons->points = points;
    polygons->clockwise = mari_mat34_determinant(mesh->mesh_from_file) < 0.0f;
    return read_looks(mesh, reader) && read_materials(mesh, reader) &&
           read_blend_shapes(mesh, reader);
}
