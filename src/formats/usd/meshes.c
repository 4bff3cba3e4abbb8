/* Mesh prims. */
#include "formats/usd/layer.h"
#include "math/geometry.h"

void mari_usd_extent(mari_buffer *out, const mari_vec3 *points, int count)
{
    mari_box box = mari_box_around(points, count);
    mari_usd_tuples(out, (mari_vec3[]){box.low, box.high}, 2, 3);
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
