/* The final vertices of every frame as morph targets, shown one after another. There is no
 * skeleton, so it holds what bones cannot: cloth, and dual quaternion skinning. */
#include "base/number.h"
#include "body/deformer.h"
#include "formats/gltf/write_animation.h"

/* Beyond this many targets a mesh, WebGL viewers run out of uniforms or texture layers. */
enum { comfortable_target_count = 256 };

typedef struct cache {
    mari_glb_writer *writer;
    mari_deformer *deformer;
    mari_vec3 *base_positions, *base_normals; /* the first frame of the first take */
    mari_vec3 *positions, *normals;
} cache;

static size_t frames_before(const mari_glb_writer *writer, int take)
{
    size_t count = 0;
    for (int i = 0; i < take; i++) count += (size_t)writer->takes[i]->frame_count;
    return count;
}

static bool check_size(const mari_glb_writer *writer)
{
    double frames = (double)frames_before(writer, writer->take_count);
    double bytes = frames * ((double)writer->avatar->vertex_count * 2 * sizeof(mari_vec3) +
                             frames * sizeof(float));
    if (bytes > UINT32_MAX) {
        return mari_fail(
            writer->error, MARI_ERROR_LIMIT,
            "a vertex cache of %d frames would need %s GB, but a GLB holds at most 4 GB; trim the "
            "clips, lower the frame rate, or bake with the option 'mode' set to vat",
            (int)frames, mari_number_fixed(bytes / (1 << 30), 1).text);
    }
    if (frames > comfortable_target_count) {
        mari_warn(&writer->options->observer,
                  "the vertex cache has %d morph targets, but some viewers support only %d; lower "
                  "the frame rate to make fewer",
                  (int)frames, comfortable_target_count);
    }
    return true;
}

static void put_vertices(const cache *frames, json_t *attributes, const mari_mesh *mesh,
                         const mari_mesh_part *part, bool base)
{
    int first = mesh->first_vertex + part->first_vertex;
    mari_glb_put_attribute(frames->writer, attributes, "POSITION",
                           (base ? frames->base_positions : frames->positions) + first, 3, part);
    mari_glb_put_attribute(frames->writer, attributes, "NORMAL",
                           (base ? frames->base_normals : frames->normals) + first, 3, part);
}

/* No mirroring node is left to tell a viewer that the triangles run the other way. */
static mari_mesh wound_for_model(mari_glb_writer *writer, const mari_mesh *mesh)
{
    mari_mesh wound = *mesh;
    if (!mari_avatar_mirrors_mesh(writer->avatar, mesh)) return wound;
    uint32_t *indices = MARI_NEW(&writer->arena, uint32_t, mesh->index_count);
    if (!indices) return wound;
    for (int i = 0; i < mesh->index_count; i++)
        indices[i] = mesh->indices[mari_triangle_corner(i, true)];
    wound.indices = indices;
    return wound;
}

/* Returns the mesh's node. */
static int write_base_mesh(const cache *frames, const mari_mesh *mesh)
{
    mari_glb_writer *writer = frames->writer;
    json_t *json = json_object();
    mari_glb_put_text(writer, json, "name", mesh->name);
    mari_mesh placed = wound_for_model(writer, mesh);
    for (int p = 0; p < mesh->part_count; p++) {
        if (mesh->parts[p].index_count == 0) continue;
        json_t *primitive = mari_glb_primitive(writer, &placed, &mesh->parts[p]);
        put_vertices(frames, json_object_get(primitive, "attributes"), mesh, &mesh->parts[p], true);
        mari_glb_push(writer, json, "primitives", primitive);
    }
    int node = mari_glb_add_node(writer, writer->avatar->skeleton->names[mesh->joint],
                                 writer->root_node, mari_transform_identity());
    mari_glb_put_int(writer, mari_glb_item(writer, "nodes", node), "mesh",
                     mari_glb_push(writer, writer->json, "meshes", json));
    return node;
}

static void add_target(const cache *frames, int m, const char *name)
{
    mari_glb_writer *writer = frames->writer;
    const mari_mesh *mesh = &writer->avatar->meshes[m];
    const json_t *node = mari_glb_item(writer, "nodes", writer->mesh_nodes[m]);
    json_t *json = mari_glb_item(writer, "meshes", mari_json_int(node, "mesh", MARI_NONE));
    size_t written = 0;
    for (int p = 0; p < mesh->part_count; p++) {
        if (mesh->parts[p].index_count == 0) continue;
        json_t *target = json_object();
        put_vertices(frames, target, mesh, &mesh->parts[p], false);
        mari_glb_push(writer, json_array_get(json_object_get(json, "primitives"), written++),
                      "targets", target);
    }
    mari_glb_push(writer, mari_glb_member(writer, json, "extras"), "targetNames",
                  json_string(name));
}

static void add_frame(const cache *frames, const mari_take *take, int frame, const char *name)
{
    const mari_avatar *avatar = take->avatar;
    mari_deformer_run(frames->positions, frames->normals, frames->deformer, 0, take, frame);
    for (int v = 0; v < avatar->vertex_count; v++) {
        frames->positions[v] = mari_vec3_sub(frames->positions[v], frames->base_positions[v]);
        frames->normals[v] = mari_vec3_sub(frames->normals[v], frames->base_normals[v]);
    }
    for (int m = 0; m < avatar->mesh_count; m++)
        if (frames->writer->mesh_nodes[m] != MARI_NONE) add_target(frames, m, name);
}

static bool write_frames(const cache *frames)
{
    mari_glb_writer *writer = frames->writer;
    const mari_avatar *avatar = writer->avatar;
    mari_deformer_run(frames->base_positions, frames->base_normals, frames->deformer, 0,
                      writer->takes[0], 0);
    mari_glb_write_root(writer, false);
    for (int m = 0; m < avatar->mesh_count; m++) {
        bool shown = mari_glb_shows_mesh(writer, &avatar->meshes[m]);
        writer->mesh_nodes[m] = shown ? write_base_mesh(frames, &avatar->meshes[m]) : MARI_NONE;
    }
    if (!writer->failed && !mari_glb_item(writer, "meshes", 0))
        return mari_fail(writer->error, MARI_ERROR_INVALID, "the avatar has no mesh to record");

    int done = 0, total = (int)frames_before(writer, writer->take_count);
    for (int t = 0; t < writer->take_count; t++) {
        for (int frame = 0; frame < writer->takes[t]->frame_count; frame++, done++) {
            if (!mari_progress(&writer->options->observer, "recording vertices",
                               (float)done / (float)total, writer->error))
                return false;
            add_frame(frames, writer->takes[t], frame,
                      mari_arena_format(&writer->arena, "frame_%04d", done));
        }
    }
    return true;
}

void mari_glb_write_vertex_cache(mari_glb_writer *writer)
{
    const mari_avatar *avatar = writer->avatar;
    mari_arena *arena = &writer->arena;
    cache frames = {.writer = writer,
                    .base_positions = MARI_NEW(arena, mari_vec3, avatar->vertex_count),
                    .base_normals = MARI_NEW(arena, mari_vec3, avatar->vertex_count),
                    .positions = MARI_NEW(arena, mari_vec3, avatar->vertex_count),
                    .normals = MARI_NEW(arena, mari_vec3, avatar->vertex_count)};
    writer->mesh_nodes = MARI_NEW(arena, int, avatar->mesh_count);
    if (mari_arena_check(arena, writer->error) && check_size(writer)) {
        frames.deformer =
            mari_deformer_create(avatar, writer->options->dual_quaternion, 1, writer->error);
    }
    if (!frames.deformer || !write_frames(&frames)) writer->failed = true;
    mari_deformer_destroy(frames.deformer);
}

void mari_glb_add_cache_channels(mari_glb_clip *clip, int take)
{
    mari_glb_writer *writer = clip->writer;
    int times = mari_glb_frame_times(clip);
    int target_count = (int)frames_before(writer, writer->take_count);
    int first = (int)frames_before(writer, take), count = clip->take->frame_count * target_count;
    float *weights = mari_glb_scratch(writer, count, sizeof *weights);
    if (!weights) return;
    for (int frame = 0; frame < clip->take->frame_count; frame++)
        weights[frame * target_count + first + frame] = 1.0f;
    int values = mari_glb_add_accessor(
        writer, (mari_glb_array){weights, count, 1, MARI_GLTF_F32, MARI_GLB_OTHER, false});
    for (int m = 0; m < writer->avatar->mesh_count; m++) {
        if (writer->mesh_nodes[m] == MARI_NONE) continue;
        mari_glb_add_channel(clip, mari_glb_node_target(writer->mesh_nodes[m], MARI_TRACK_MORPHS),
                             times, values);
    }
}
