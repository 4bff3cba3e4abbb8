#include "harness/plain_skin.h"

#include "harness/harness.h"
#include <stdlib.h>

static void morph_mesh(mari_vec3 *out, const mari_mesh *mesh, const float *morphs, bool normals)
{
    for (int i = 0; i < mesh->vertex_count; i++)
        out[i] = (normals ? mesh->normals : mesh->positions)[i];
    for (int morph = 0; morphs && morph < mesh->morph_count; morph++) {
        const mari_morph_target *target = &mesh->morphs[morph];
        const mari_vec3 *deltas = normals ? target->normal_deltas : target->position_deltas;
        float weight = morphs[mesh->first_morph + morph];
        for (int i = 0; deltas && weight != 0 && i < target->delta_count; i++) {
            uint32_t at = target->vertices[i];
            out[at] = mari_vec3_add_scaled(out[at], deltas[i], weight);
        }
    }
}

/* In doubles. `w` is 1 for a point and 0 for a direction. */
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

static void skin(mari_vec3 *out, const mari_avatar *avatar, const mari_mat34 *palette,
                 const float *morphs, bool normals)
{
    for (int m = 0; m < avatar->mesh_count; m++) {
        const mari_mesh *mesh = &avatar->meshes[m];
        mari_vec3 *own = out + mesh->first_vertex;
        morph_mesh(own, mesh, morphs, normals);
        for (int i = 0; i < mesh->vertex_count; i++)
            own[i] = blend(mesh, i, palette, own[i], normals ? 0 : 1);
    }
}

void test_plain_skin(mari_vec3 *positions, mari_vec3 *normals, const mari_avatar *avatar,
                     const mari_transform *local, const float *morphs)
{
    int joints = avatar->skeleton->joint_count;
    mari_mat34 *model = calloc((size_t)joints + (size_t)avatar->bind_count, sizeof *model);
    require(model);
    mari_mat34 *palette = model + joints;
    mari_skeleton_to_model(model, avatar->skeleton, local);
    mari_avatar_palette(palette, avatar, model);
    skin(positions, avatar, palette, morphs, false);
    if (normals) skin(normals, avatar, palette, morphs, true);
    free(model);
}
