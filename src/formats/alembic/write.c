/* Each mesh is a transform that stays still, above a polygon mesh, above its face sets. */
#include "formats/alembic/write.h"

#include "asset/names.h"
#include "base/number.h"
#include "body/deformer.h"
#include "formats/alembic/ogawa.h"
#include "math/geometry.h"
#include <float.h>
#include <limits.h>
#include <string.h>

#define XFORM "schema=AbcGeom_Xform_v3"
#define GEOMETRY(kind) "schema=AbcGeom_" kind "_v1;schemaBaseType=AbcGeom_GeomBase_v1"
#define GEOMETRY_OBJECT(kind, member) GEOMETRY(kind) ";schemaObjTitle=AbcGeom_" kind "_v1:" member
#define PARAMETER(scope, meaning, extent)                                                          \
    "arrayExtent=1;geoScope=" scope ";interpretation=" meaning                                     \
    ";isGeomParam=true;podExtent=" extent ";podName=float32_t"

static const mari_abc_type
    own_bounds = {".selfBnds", "interpretation=box", false, MARI_ABC_DOUBLE, 6},
    all_bounds = {".childBnds", "interpretation=box", false, MARI_ABC_DOUBLE, 6},
    points = {"P", "geoScope=vtx;interpretation=point", true, MARI_ABC_FLOAT, 3},
    normals = {"N", PARAMETER("vtx", "normal", "3"), true, MARI_ABC_FLOAT, 3},
    face_corners = {".faceIndices", "", true, MARI_ABC_INT32, 1},
    face_sizes = {".faceCounts", "", true, MARI_ABC_INT32, 1},
    set_faces = {".faces", "", true, MARI_ABC_INT32, 1},
    uv_values = {".vals", PARAMETER("fvr", "vector", "2"), true, MARI_ABC_FLOAT, 2},
    color_values = {".vals", PARAMETER("fvr", "rgba", "4"), true, MARI_ABC_FLOAT, 4},
    value_indices = {".indices", "", true, MARI_ABC_UINT32, 1},
    inherits = {".inherits", "", false, MARI_ABC_BOOL, 1};

typedef struct box {
    double low[3], high[3];
} box;

static const box empty_box = {{DBL_MAX, DBL_MAX, DBL_MAX}, {-DBL_MAX, -DBL_MAX, -DBL_MAX}};

typedef struct mesh_samples {
    mari_abc_group points, normals, bounds;
} mesh_samples;

typedef struct cache_writer {
    mari_abc_file file;
    const mari_avatar *avatar;
    const mari_take *const *takes;
    int take_count;
    const mari_export_options *options;
    mari_vec3 *positions, *normals; /* of one frame */
    mesh_samples *meshes;
    mari_abc_group bounds;
    const char **mesh_names, **material_names;
} cache_writer;

static void enclose(box *bounds, const mari_vec3 *positions, int count)
{
    for (int i = 0; i < count; i++) {
        const double point[] = {positions[i].x, positions[i].y, positions[i].z};
        for (int axis = 0; axis < 3; axis++) {
            if (point[axis] < bounds->low[axis]) bounds->low[axis] = point[axis];
            if (point[axis] > bounds->high[axis]) bounds->high[axis] = point[axis];
        }
    }
}

static void record_frame(cache_writer *writer, mari_transform root)
{
    const mari_avatar *avatar = writer->avatar;
    for (int i = 0; i < avatar->vertex_count; i++) {
        writer->positions[i] = mari_transform_point(root, writer->positions[i]);
        writer->normals[i] = mari_quat_rotate(root.rotation, writer->normals[i]);
    }
    box whole = empty_box;
    for (int m = 0; m < avatar->mesh_count; m++) {
        const mari_mesh *mesh = &avatar->meshes[m];
        if (!mari_mesh_is_seen(mesh)) continue;
        mesh_samples *samples = &writer->meshes[m];
        const mari_vec3 *positions = writer->positions + mesh->first_vertex;
        box own = empty_box;
        enclose(&own, positions, mesh->vertex_count);
        enclose(&whole, positions, mesh->vertex_count);
        mari_abc_add_sample(&writer->file, &samples->bounds, &own_bounds, &own, 1);
        mari_abc_add_sample(&writer->file, &samples->points, &points, positions,
                            mesh->vertex_count);
        mari_abc_add_sample(&writer->file, &samples->normals, &normals,
                            writer->normals + mesh->first_vertex, mesh->vertex_count);
    }
    mari_abc_add_sample(&writer->file, &writer->bounds, &all_bounds, &whole, 1);
}

static bool record_take(cache_writer *writer, mari_deformer *deformer, int index, mari_error *error)
{
    const mari_take *take = writer->takes[index];
    for (int frame = 0; frame < take->frame_count; frame++) {
        float done =
            ((float)index + (float)frame / (float)take->frame_count) / (float)writer->take_count;
        if (!mari_progress(&writer->options->observer, "recording vertices", done, error))
            return false;
        mari_deformer_run(writer->positions, writer->normals, deformer, 0, take, frame);
        record_frame(writer, mari_take_root(take, frame));
        if (writer->file.out->out_of_memory) {
            return mari_fail(error, MARI_ERROR_MEMORY,
                             "the vertex cache does not fit in memory; trim the clips, or lower "
                             "the frame rate");
        }
    }
    return true;
}

/* A value for each vertex, in the form that every importer takes: indexed by the corners. */
static void add_corner_values(mari_abc_file *file, mari_abc_group *compound, const char *name,
                              const mari_abc_type *type, const void *values, const mari_mesh *mesh,
                              const uint32_t *corners)
{
    mari_abc_group members = {0};
    mari_abc_add_constant(file, &members, type, values, mesh->vertex_count);
    mari_abc_add_constant(file, &members, &value_indices, corners, mesh->index_count);
    mari_abc_add_compound(file, compound, name, type->metadata, &members);
}

static void add_uvs(mari_abc_file *file, mari_abc_group *compound, const mari_mesh *mesh, int set,
                    const uint32_t *corners)
{
    mari_vec2 *uvs = mesh->uvs[set] ? MARI_NEW(file->arena, mari_vec2, mesh->vertex_count) : NULL;
    if (!uvs) return;
    for (int i = 0; i < mesh->vertex_count; i++)
        uvs[i] = (mari_vec2){mesh->uvs[set][i].x, 1.0f - mesh->uvs[set][i].y};
    add_corner_values(file, compound, set ? "uv1" : "uv", &uv_values, uvs, mesh, corners);
}

/* `faces` is scratch, with room for them all. */
static void add_face_sets(cache_writer *writer, mari_abc_group *sets, const mari_mesh *mesh,
                          int32_t *faces)
{
    for (int material = 0; material < writer->avatar->material_count; material++) {
        int count = 0;
        for (const mari_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count;
             part++) {
            for (int i = 0; part->material == material && i < part->index_count / 3; i++)
                faces[count++] = part->first_index / 3 + i;
        }
        if (!count) continue;
        mari_abc_group members = {0}, properties = {0};
        mari_abc_add_constant(&writer->file, &members, &own_bounds, &empty_box, 1);
        mari_abc_add_constant(&writer->file, &members, &set_faces, faces, count);
        mari_abc_add_compound(&writer->file, &properties, ".faceset", GEOMETRY("FaceSet"),
                              &members);
        mari_abc_add_object(&writer->file, sets, writer->material_names[material],
                            GEOMETRY_OBJECT("FaceSet", ".faceset"), &properties,
                            &(mari_abc_group){0});
    }
}

static void add_shape(cache_writer *writer, mari_abc_group *siblings, int index)
{
    mari_abc_file *file = &writer->file;
    const mari_mesh *mesh = &writer->avatar->meshes[index];
    uint32_t *corners = MARI_NEW(file->arena, uint32_t, mesh->index_count);
    int32_t *faces = MARI_NEW(file->arena, int32_t, mesh->index_count / 3);
    const char *name = mari_arena_format(file->arena, "%sShape", writer->mesh_names[index]);
    if (!corners || !faces || !name) return;
    bool reversed = !mari_avatar_mirrors_mesh(writer->avatar, mesh); /* Alembic's run clockwise */
    for (int i = 0; i < mesh->index_count; i++) {
        corners[i] = mesh->indices[mari_triangle_corner(i, reversed)];
        faces[i / 3] = 3;
    }
    mari_abc_group members = {0}, extras = {0}, properties = {0}, sets = {0};
    mari_abc_add_property(file, &members, &own_bounds, &writer->meshes[index].bounds);
    mari_abc_add_property(file, &members, &points, &writer->meshes[index].points);
    mari_abc_add_constant(file, &members, &face_corners, corners, mesh->index_count);
    mari_abc_add_constant(file, &members, &face_sizes, faces, mesh->index_count / 3);
    mari_abc_add_property(file, &members, &normals, &writer->meshes[index].normals);
    add_uvs(file, &members, mesh, 0, corners);
    add_uvs(file, &extras, mesh, 1, corners);
    if (mesh->colors)
        add_corner_values(file, &extras, "color", &color_values, mesh->colors, mesh, corners);
    if (extras.count) mari_abc_add_compound(file, &members, ".arbGeomParams", "", &extras);
    mari_abc_add_compound(file, &properties, ".geom", GEOMETRY("PolyMesh"), &members);
    add_face_sets(writer, &sets, mesh, faces);
    mari_abc_add_object(file, siblings, name, GEOMETRY_OBJECT("PolyMesh", ".geom"), &properties,
                        &sets);
}

/* A transform with no operations is the identity. */
static void add_transform(mari_abc_file *file, mari_abc_group *siblings, const char *name,
                          mari_abc_group *children)
{
    mari_abc_group members = {0}, properties = {0};
    mari_abc_add_constant(file, &members, &inherits, &(uint8_t){1}, 1);
    mari_abc_add_compound(file, &properties, ".xform", XFORM, &members);
    mari_abc_add_object(file, siblings, name, XFORM ";schemaObjTitle=AbcGeom_Xform_v3:.xform",
                        &properties, children);
}

/* NULL when the arena refuses, or has refused. */
static const char *without(mari_arena *arena, const char *text, const char *reserved, char stand_in)
{
    char *copy = mari_arena_string(arena, text ? text : "");
    for (char *next = copy; next && *next; next++) {
        if (strchr(reserved, *next)) *next = stand_in;
    }
    return copy;
}

static void name_objects(cache_writer *writer)
{
    const mari_avatar *avatar = writer->avatar;
    mari_arena *arena = writer->file.arena;
    const char **meshes = MARI_NEW(arena, const char *, avatar->mesh_count);
    const char **materials = MARI_NEW(arena, const char *, avatar->material_count);
    if (!meshes || !materials) return;
    mari_avatar_warn_of_unseen(avatar, &writer->options->observer);
    for (int i = 0; i < avatar->mesh_count; i++)
        meshes[i] = without(arena, avatar->skeleton->names[avatar->meshes[i].joint], "/", '_');
    for (int i = 0; i < avatar->material_count; i++)
        materials[i] = without(arena, avatar->materials[i].name, "/", '_');
    writer->mesh_names = mari_unique_names(arena, meshes, avatar->mesh_count, "mesh");
    writer->material_names =
        mari_unique_names(arena, materials, avatar->material_count, "material");
}

static mari_abc_times list_times(const cache_writer *writer)
{
    size_t count = 0;
    for (int i = 0; i < writer->take_count; i++) count += (size_t)writer->takes[i]->frame_count;
    double *seconds = MARI_NEW(writer->file.arena, double, count > INT_MAX ? SIZE_MAX : count);
    mari_abc_times times = {0, seconds, 1.0 / writer->takes[0]->frame_rate};
    double start = 0.0;
    for (int i = 0; seconds && i < writer->take_count; i++) {
        const mari_take *take = writer->takes[i];
        if (take->frame_rate != writer->takes[0]->frame_rate) times.step = 0.0;
        for (int frame = 0; frame < take->frame_count; frame++)
            seconds[times.count++] = start + frame / (double)take->frame_rate;
        start += take->frame_count / (double)take->frame_rate;
    }
    return times;
}

/* The archive's description holds the avatar's credit, and the frames that each take spans. */
static const char *describe(const cache_writer *writer)
{
    mari_arena *arena = writer->file.arena;
    const char *text = mari_licence_credit(arena, &writer->avatar->licence);
    for (int i = 0, first = 0; text && i < writer->take_count; i++) {
        int last = first + writer->takes[i]->frame_count - 1;
        text = mari_arena_format(arena, "%s%s%s: frames %d to %d", text, *text ? "\n" : "",
                                 writer->takes[i]->name, first, last);
        first = last + 1;
    }
    text = without(arena, text, ";=", ' ');
    if (!text) return NULL;
    return mari_arena_format(
        arena, "_ai_Application=Marionette " MARI_VERSION ";_ai_DCC_FPS=%s;_ai_Description=%s",
        mari_number_shortest(writer->takes[0]->frame_rate).text, text);
}

static bool write_cache(cache_writer *writer, mari_deformer *deformer, mari_error *error)
{
    mari_abc_file *file = &writer->file;
    const mari_avatar *avatar = writer->avatar;
    writer->positions = MARI_NEW(file->arena, mari_vec3, avatar->vertex_count);
    writer->normals = MARI_NEW(file->arena, mari_vec3, avatar->vertex_count);
    writer->meshes = MARI_NEW(file->arena, mesh_samples, avatar->mesh_count);
    name_objects(writer);
    mari_abc_times times = list_times(writer);
    const char *metadata = describe(writer);
    if (!mari_arena_check(file->arena, error)) return false;

    mari_abc_begin(file);
    for (int take = 0; take < writer->take_count; take++) {
        if (!record_take(writer, deformer, take, error)) return false;
    }
    mari_abc_group meshes = {0}, top = {0}, properties = {0};
    for (int m = 0; m < avatar->mesh_count; m++) {
        if (!mari_mesh_is_seen(&avatar->meshes[m])) continue;
        mari_abc_group shape = {0};
        add_shape(writer, &shape, m);
        add_transform(file, &meshes, writer->mesh_names[m], &shape);
    }
    add_transform(file, &top, "Avatar", &meshes);
    mari_abc_add_property(file, &properties, &all_bounds, &writer->bounds);
    mari_abc_finish(file, metadata, times, &properties, &top);
    return mari_arena_check(file->arena, error) && mari_buffer_check(file->out, error);
}

bool mari_alembic_write(mari_buffer *out, const mari_avatar *avatar, const mari_take *const *takes,
                        int take_count, const mari_export_options *options, mari_error *error)
{
    mari_arena arena = mari_arena_begin(&avatar->arena.allocator, SIZE_MAX);
    cache_writer writer = {.file = {out, &arena},
                           .avatar = avatar,
                           .takes = takes,
                           .take_count = take_count,
                           .options = options};
    mari_deformer *deformer = mari_deformer_create(avatar, options->dual_quaternion, 1, error);
    bool done = deformer && write_cache(&writer, deformer, error);
    mari_deformer_destroy(deformer);
    mari_arena_release(&arena);
    return done;
}
