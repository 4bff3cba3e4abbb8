/* Mesh prims, and the point cache that animates them without a skeleton. */
#include "body/deformer.h"
#include "formats/usd/layer.h"
#include "math/geometry.h"

bool mari_usd_shows_mesh(const mari_mesh *mesh)
{
    return mesh->index_count > 0 && mesh->view != MARI_VIEW_FIRST_PERSON;
}

void mari_usd_extent(mari_buffer *out, const mari_vec3 *points, int count)
{
    mari_vec3 corners[] = {points[0], points[0]};
    for (int i = 1; i < count; i++) {
        corners[0] = mari_vec3_min(corners[0], points[i]);
        corners[1] = mari_vec3_max(corners[1], points[i]);
    }
    mari_usd_tuples(out, corners, 2, 3);
}

/* A list of `count` numbers, rising from `first` by `step`. */
static void write_run(mari_usd_layer *layer, const char *declaration, int first, int step,
                      int count)
{
    mari_usd_start(layer, declaration);
    mari_buffer_text(layer->out, " = [");
    for (int i = 0; i < count; i++) {
        mari_usd_comma(layer->out, i);
        mari_buffer_fixed(layer->out, first + i * step, 0);
    }
    mari_buffer_text(layer->out, "]\n");
}

static void write_triangles(mari_usd_layer *layer, const mari_mesh *mesh)
{
    bool mirrored = mari_avatar_mirrors_mesh(layer->avatar, mesh);
    uint32_t *indices = MARI_NEW(layer->arena, uint32_t, mesh->index_count);
    if (!indices) return;
    for (int i = 0; i < mesh->index_count; i++)
        indices[i] = mesh->indices[mari_triangle_corner(i, mirrored)];
    mari_usd_start(layer, "int[] faceVertexIndices = ");
    mari_usd_indices(layer->out, indices, mesh->index_count);
    mari_buffer_u8(layer->out, '\n');
}

static void write_uvs(mari_usd_layer *layer, const mari_mesh *mesh, int set)
{
    mari_usd_start(layer, set ? "texCoord2f[] primvars:st1 = [" : "texCoord2f[] primvars:st = [");
    for (int i = 0; i < mesh->vertex_count; i++) {
        mari_usd_comma(layer->out, i);
        mari_usd_tuple(layer->out, (float[]){mesh->uvs[set][i].x, 1.0f - mesh->uvs[set][i].y}, 2);
    }
    mari_buffer_text(layer->out, "] (interpolation = \"vertex\")\n");
}

static void write_colors(mari_usd_layer *layer, const mari_mesh *mesh)
{
    mari_usd_start(layer, "color3f[] primvars:displayColor = [");
    for (int i = 0; i < mesh->vertex_count; i++) {
        mari_usd_comma(layer->out, i);
        mari_usd_tuple(layer->out, &mesh->colors[i], 3);
    }
    mari_buffer_text(layer->out, "] (interpolation = \"vertex\")\n");
}

static void bind_material(mari_usd_layer *layer, const mari_mesh_part *part)
{
    mari_usd_line(layer, "rel material:binding = </Avatar/Materials/%s>",
                  layer->material_ids[part->material]);
}

static void write_parts(mari_usd_layer *layer, const mari_mesh *mesh)
{
    mari_usd_line(layer, "uniform token subsetFamily:materialBind:familyType = \"partition\"");
    for (int p = 0; p < mesh->part_count; p++) {
        const mari_mesh_part *part = &mesh->parts[p];
        const char *id = mari_arena_format(layer->arena, "part_%d", p);
        if (!id || part->index_count == 0) continue;
        mari_usd_open(layer, "GeomSubset", id, NULL, "\"MaterialBindingAPI\"");
        mari_usd_line(layer, "uniform token elementType = \"face\"");
        mari_usd_line(layer, "uniform token familyName = \"materialBind\"");
        write_run(layer, "int[] indices", part->first_index / 3, 1, part->index_count / 3);
        bind_material(layer, part);
        mari_usd_close(layer);
    }
}

void mari_usd_open_mesh(mari_usd_layer *layer, int index, const char *schemas)
{
    const mari_avatar *avatar = layer->avatar;
    const mari_mesh *mesh = &avatar->meshes[index];
    bool double_sided = false;
    for (int p = 0; p < mesh->part_count; p++)
        double_sided |= avatar->materials[mesh->parts[p].material].double_sided;
    mari_usd_open(layer, "Mesh", layer->mesh_ids[index], avatar->skeleton->names[mesh->joint],
                  schemas);
    mari_usd_line(layer, "uniform token subdivisionScheme = \"none\"");
    mari_usd_line(layer, "uniform bool doubleSided = %d", double_sided);
    write_run(layer, "int[] faceVertexCounts", 3, 0, mesh->index_count / 3);
    write_triangles(layer, mesh);
    for (int set = 0; set < 2; set++)
        if (mesh->uvs[set]) write_uvs(layer, mesh, set);
    if (mesh->colors) write_colors(layer, mesh);
    bind_material(layer, &mesh->parts[0]);
    if (mesh->part_count > 1) write_parts(layer, mesh);
}

/* The samples of one mesh, which are made frame by frame but written mesh by mesh. */
typedef struct mesh_samples {
    mari_buffer points, normals, extents;
} mesh_samples;

static void start_sample(mari_buffer *out, float time_code)
{
    mari_buffer_text(out, "                ");
    mari_buffer_number(out, time_code);
    mari_buffer_text(out, ": ");
}

static void add_vectors(mari_buffer *out, const mari_vec3 *vectors, int count, int decimals)
{
    for (int i = 0; i < count; i++) {
        mari_buffer_text(out, i ? "),(" : "[(");
        mari_buffer_fixed(out, vectors[i].x, decimals);
        mari_buffer_u8(out, ',');
        mari_buffer_fixed(out, vectors[i].y, decimals);
        mari_buffer_u8(out, ',');
        mari_buffer_fixed(out, vectors[i].z, decimals);
    }
    mari_buffer_text(out, ")],\n");
}

static bool add_frame(mesh_samples *samples, const mari_mesh *mesh, const mari_vec3 *positions,
                      const mari_vec3 *normals, float time_code)
{
    enum { position_decimals = 5, normal_decimals = 3 };
    start_sample(&samples->points, time_code);
    add_vectors(&samples->points, positions, mesh->vertex_count, position_decimals);
    start_sample(&samples->normals, time_code);
    add_vectors(&samples->normals, normals, mesh->vertex_count, normal_decimals);
    start_sample(&samples->extents, time_code);
    mari_usd_extent(&samples->extents, positions, mesh->vertex_count);
    mari_buffer_text(&samples->extents, ",\n");
    return !samples->points.out_of_memory && !samples->normals.out_of_memory &&
           !samples->extents.out_of_memory;
}

static bool record_take(mesh_samples *samples, const mari_usd_layer *layer, mari_deformer *deformer,
                        int take, mari_error *error)
{
    const mari_avatar *avatar = layer->avatar;
    mari_vec3 *positions = MARI_NEW(layer->arena, mari_vec3, avatar->vertex_count);
    mari_vec3 *normals = MARI_NEW(layer->arena, mari_vec3, avatar->vertex_count);
    if (!positions || !normals) return mari_arena_fail(layer->arena, error);
    int frame_count = layer->takes[take]->frame_count;
    for (int frame = 0; frame < frame_count; frame++) {
        float done = ((float)take + (float)frame / (float)frame_count) / (float)layer->take_count;
        if (!mari_progress(&layer->options->observer, "recording vertices", done, error))
            return false;
        mari_deformer_run(positions, normals, deformer, 0, layer->takes[take], frame);
        for (int m = 0; m < avatar->mesh_count; m++) {
            const mari_mesh *mesh = &avatar->meshes[m];
            if (!mari_usd_shows_mesh(mesh) ||
                add_frame(&samples[m], mesh, positions + mesh->first_vertex,
                          normals + mesh->first_vertex, mari_usd_time_code(layer, take, frame)))
                continue;
            return mari_fail(error, MARI_ERROR_MEMORY,
                             "the point cache does not fit in memory; trim the clips, or lower "
                             "the frame rate");
        }
    }
    return true;
}

static void write_samples(mari_usd_layer *layer, const char *declaration,
                          const mari_buffer *samples)
{
    mari_usd_line(layer, "%s.timeSamples = {", declaration);
    mari_buffer_append(layer->out, samples->data, samples->size);
    mari_usd_line(layer, "}");
}

bool mari_usd_write_point_cache(mari_usd_layer *layer, mari_error *error)
{
    const mari_avatar *avatar = layer->avatar;
    mesh_samples *samples = MARI_NEW(layer->arena, mesh_samples, avatar->mesh_count);
    if (!samples) return mari_arena_fail(layer->arena, error);
    mari_deformer *deformer =
        mari_deformer_create(avatar, layer->options->dual_quaternion, 1, error);
    bool done = deformer != NULL;
    for (int take = 0; done && take < layer->take_count; take++)
        done = record_take(samples, layer, deformer, take, error);
    mari_deformer_destroy(deformer);

    mari_usd_open(layer, "Xform", "Meshes", NULL, NULL);
    for (int m = 0; m < avatar->mesh_count; m++) {
        if (done && mari_usd_shows_mesh(&avatar->meshes[m])) {
            mari_usd_open_mesh(layer, m, "\"MaterialBindingAPI\"");
            write_samples(layer, "float3[] extent", &samples[m].extents);
            write_samples(layer, "point3f[] points", &samples[m].points);
            write_samples(layer, "normal3f[] normals", &samples[m].normals);
            mari_usd_close(layer);
        }
        mari_buffer_release(&samples[m].points);
        mari_buffer_release(&samples[m].normals);
        mari_buffer_release(&samples[m].extents);
    }
    mari_usd_close(layer);
    return done;
}
