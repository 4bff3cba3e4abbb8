#include "bake/reference.h"

#include "harness/plain_skin.h"
#include <stdlib.h>

test_vertices test_vertices_create(int count)
{
    mari_vec3 *both = calloc(2 * (size_t)count, sizeof *both);
    require(both);
    return (test_vertices){both, both + count};
}

void test_vertices_destroy(test_vertices vertices)
{
    free(vertices.positions);
}

/* A vertex of a far level is a vertex of the avatar with another place and normal. In `bones` it
 * may have lost its morphs. */
static void skin_fitted(test_vertices out, const mari_bake *bake, const mari_take *take, int frame)
{
    const mari_avatar *avatar = take->avatar;
    mari_mat34 *model =
        calloc((size_t)avatar->skeleton->joint_count + (size_t)avatar->bind_count, sizeof *model);
    require(model);
    mari_mat34 *palette = model + avatar->skeleton->joint_count;
    mari_skeleton_to_model(model, avatar->skeleton, mari_take_locals(take, frame));
    mari_avatar_palette(palette, avatar, model);
    for (int i = mari_bake_own_vertices(bake); i < bake->mesh.vertex_count; i++) {
        const mari_mesh *mesh = avatar->meshes;
        while ((int)bake->vertex_sources[i] >= mesh->first_vertex + mesh->vertex_count) mesh++;
        int source = (int)bake->vertex_sources[i] - mesh->first_vertex;
        mari_mat34 skin = mari_mesh_skin_matrix(mesh, source, palette);
        mari_vec3 offset = mari_vec3_sub(bake->mesh.positions[i], mesh->positions[source]);
        bool morphs = bake->mode != MARI_BAKE_BONES || bake->mesh.ids[i].delta_count > 0;
        out.positions[i] = morphs ? mari_vec3_add(out.positions[i], mari_mat34_vector(skin, offset))
                                  : mari_mat34_point(skin, bake->mesh.positions[i]);
        out.normals[i] =
            mari_vec3_normalize(mari_mat34_vector(skin, bake->mesh.normals[i]), MARI_AXIS_Y);
    }
    free(model);
}

void test_skin(test_vertices out, const mari_bake *bake, const mari_take *take, int frame)
{
    test_vertices all = test_vertices_create(take->avatar->vertex_count);
    test_plain_skin(all.positions, all.normals, take->avatar, mari_take_locals(take, frame),
                    mari_take_morphs(take, frame));
    for (int i = 0; i < bake->mesh.vertex_count; i++) {
        out.positions[i] = all.positions[bake->vertex_sources[i]];
        out.normals[i] = all.normals[bake->vertex_sources[i]];
    }
    skin_fitted(out, bake, take, frame);
    mari_transform root = mari_take_root(take, frame);
    for (int i = 0; i < bake->mesh.vertex_count; i++) {
        out.positions[i] = mari_transform_point(root, out.positions[i]);
        out.normals[i] = mari_quat_rotate(root.rotation, out.normals[i]);
    }
    test_vertices_destroy(all);
}

float test_worst_copy_error(const mari_bake *copy, const mari_bake *bake, int clip,
                            const mari_take *take, int step)
{
    int count = bake->mesh.vertex_count;
    test_vertices expected = test_vertices_create(count), decoded = test_vertices_create(count);
    mari_bake_clip once = bake->clips[clip];
    once.loops = false;
    float worst = 0;
    for (int frame = take->frame_count - 1; frame >= 0; frame -= step) {
        mari_bake_playback playback = {.now =
                                           mari_bake_seek(&once, (float)frame / once.frame_rate)};
        mari_bake_decode(decoded.positions, decoded.normals, copy, &playback);
        test_skin(expected, bake, take, frame);
        for (int i = 0; i < count; i++) {
            float error = mari_vec3_distance(decoded.positions[i], expected.positions[i]);
            require(isfinite(error));
            worst = mari_max(worst, error);
        }
    }
    test_vertices_destroy(expected);
    test_vertices_destroy(decoded);
    return worst;
}

float test_worst_error(const mari_bake *bake, int clip, const mari_take *take, int step)
{
    return test_worst_copy_error(bake, bake, clip, take, step);
}
