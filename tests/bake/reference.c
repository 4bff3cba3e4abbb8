#include "bake/reference.h"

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

static void morph_mesh(test_vertices out, const mari_mesh *mesh, const float *weights)
{
    for (int i = 0; i < mesh->vertex_count; i++) {
        out.positions[i] = mesh->positions[i];
        out.normals[i] = mesh->normals[i];
    }
    for (int morph = 0; morph < mesh->morph_count; morph++) {
        const mari_morph_target *target = &mesh->morphs[morph];
        for (int i = 0; weights[morph] != 0 && i < target->delta_count; i++) {
            uint32_t at = target->vertices[i];
            out.positions[at] =
                mari_vec3_add_scaled(out.positions[at], target->position_deltas[i], weights[morph]);
            if (!target->normal_deltas) continue;
            out.normals[at] =
                mari_vec3_add_scaled(out.normals[at], target->normal_deltas[i], weights[morph]);
        }
    }
}

static mari_vec3 blend(const mari_mesh *mesh, int vertex, const mari_mat34 *palette, mari_vec3 v,
                       double w)
{
    double sum[3] = {0};
    for (int i = vertex * mesh->influence_count; i < (vertex + 1) * mesh->influence_count; i++) {
        for (int row = 0; row < 3; row++) {
            const float *m = palette[mesh->binds[i]].m[row];
            sum[row] += mesh->weights[i] *
                        ((double)m[0] * v.x + (double)m[1] * v.y + (double)m[2] * v.z + m[3] * w);
        }
    }
    return (mari_vec3){(float)sum[0], (float)sum[1], (float)sum[2]};
}

void test_skin(test_vertices out, const mari_bake *bake, const mari_take *take, int frame)
{
    const mari_avatar *avatar = take->avatar;
    int joints = avatar->skeleton->joint_count;
    mari_mat34 *model = calloc((size_t)joints + (size_t)avatar->bind_count, sizeof *model);
    require(model);
    mari_skeleton_to_model(model, avatar->skeleton, mari_take_locals(take, frame));
    mari_avatar_palette(model + joints, avatar, model);
    test_vertices all = test_vertices_create(avatar->vertex_count);
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        test_vertices own = {all.positions + mesh->first_vertex, all.normals + mesh->first_vertex};
        morph_mesh(own, mesh, mari_take_morphs(take, frame) + mesh->first_morph);
        for (int i = 0; i < mesh->vertex_count; i++) {
            own.positions[i] = blend(mesh, i, model + joints, own.positions[i], 1);
            own.normals[i] = blend(mesh, i, model + joints, own.normals[i], 0);
        }
    }
    mari_transform root = mari_take_root(take, frame);
    for (int i = 0; i < bake->mesh.vertex_count; i++) {
        out.positions[i] = mari_transform_point(root, all.positions[bake->vertex_sources[i]]);
        out.normals[i] = mari_quat_rotate(root.rotation, all.normals[bake->vertex_sources[i]]);
    }
    test_vertices_destroy(all);
    free(model);
}

mari_bake_options test_bake_options(mari_bake_mode mode)
{
    mari_bake_options options = mari_bake_defaults();
    options.mode = mode;
    return options;
}

mari_bake *test_bake(const mari_take *take, const mari_bake_options *options)
{
    mari_error error;
    mari_bake *bake = mari_bake_create(take->avatar, &take, 1, options, &error);
    assert_done(bake, error);
    return bake;
}

float test_worst_error(const mari_bake *bake, int clip, const mari_take *take, int step)
{
    int count = bake->mesh.vertex_count;
    test_vertices expected = test_vertices_create(count), decoded = test_vertices_create(count);
    mari_bake_clip once = bake->clips[clip];
    once.loops = false;
    float worst = 0;
    for (int frame = take->frame_count - 1; frame >= 0; frame -= step) {
        mari_bake_playback playback = {.now =
                                           mari_bake_seek(&once, (float)frame / once.frame_rate)};
        mari_bake_decode(decoded.positions, decoded.normals, bake, &playback);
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
