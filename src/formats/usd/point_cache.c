/* Meshes that are animated point by point, without a skeleton. */
#include "body/deformer.h"
#include "formats/usd/layer.h"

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
            if (!mari_mesh_is_seen(mesh) ||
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
        if (done && mari_mesh_is_seen(&avatar->meshes[m])) {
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
