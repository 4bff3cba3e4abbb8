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

void test_skin(test_vertices out, const mari_bake *bake, const mari_take *take, int frame)
{
    test_vertices all = test_vertices_create(take->avatar->vertex_count);
    test_plain_skin(all.positions, all.normals, take->avatar, mari_take_locals(take, frame),
                    mari_take_morphs(take, frame));
    mari_transform root = mari_take_root(take, frame);
    for (int i = 0; i < bake->mesh.vertex_count; i++) {
        out.positions[i] = mari_transform_point(root, all.positions[bake->vertex_sources[i]]);
        out.normals[i] = mari_quat_rotate(root.rotation, all.normals[bake->vertex_sources[i]]);
    }
    test_vertices_destroy(all);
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
