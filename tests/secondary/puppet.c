#include "puppet.h"

#include "anim/humanoid.h"
#include "harness/distances.h"
#include "harness/plain_skin.h"
#include <string.h>

int test_load_puppet(void **state)
{
    *state = mari_sample_avatar(NULL);
    return *state ? 0 : -1;
}

int test_free_puppet(void **state)
{
    mari_avatar_destroy(*state);
    return 0;
}

mari_take *test_try_clip(const mari_avatar *avatar, mari_sample_clip clip,
                         const mari_retarget_options *options, mari_error *error)
{
    mari_motion *motion = mari_sample_motion(clip, error);
    require(motion);
    mari_take *take = mari_retarget(NULL, avatar, motion, 0, options, error);
    mari_motion_destroy(motion);
    return take;
}

mari_take *test_play_clip(const mari_avatar *avatar, mari_sample_clip clip,
                          const mari_retarget_options *options)
{
    mari_error error;
    mari_take *take = test_try_clip(avatar, clip, options, &error);
    assert_done(take, error);
    return take;
}

bool test_try_hair(mari_take *take, const mari_hair_options *options, mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_garments garments;
    bool done = mari_garments_build(&garments, take->avatar, &arena, error) &&
                mari_take_simulate_hair(take, &garments, options, NULL, error);
    mari_arena_release(&arena);
    return done;
}

mari_take *test_stand_still(const mari_avatar *avatar, int frame_count)
{
    mari_take *take = mari_take_create(avatar, "still", frame_count, 30.0f, NULL);
    require(take);
    return take;
}

mari_take *test_raise_thigh(const mari_avatar *avatar)
{
    mari_take *take = test_stand_still(avatar, 16);
    int thigh = avatar->humanoid.joints[MARI_BONE_LEFT_UPPER_LEG];
    for (int frame = 0; frame < 16; frame++) {
        mari_quat *rotation = &mari_take_locals(take, frame)[thigh].rotation;
        *rotation =
            mari_quat_mul(mari_quat_from_axis_angle(MARI_AXIS_X, -0.08f * (float)frame), *rotation);
    }
    return take;
}

const mari_mat34 *test_model_at(const mari_take *take, int frame)
{
    static mari_mat34 model[512];
    require(take->avatar->skeleton->joint_count <= MARI_COUNT_OF(model));
    mari_skeleton_to_model(model, take->avatar->skeleton, mari_take_locals(take, frame));
    return model;
}

const mari_vec3 *test_vertices_at(const mari_take *take, int frame)
{
    static mari_vec3 positions[1 << 16];
    const mari_avatar *avatar = take->avatar;
    require(avatar->vertex_count <= MARI_COUNT_OF(positions));
    test_plain_skin(positions, NULL, avatar, mari_take_locals(take, frame), NULL);
    for (int i = 0; i < take->cloth.vertex_count; i++) {
        positions[take->cloth.vertices[i]] =
            take->cloth.positions[frame * take->cloth.vertex_count + i];
    }
    return positions;
}

static float part_to_line(const mari_mesh *mesh, const mari_mesh_part *part,
                          const mari_vec3 *vertices, mari_vec3 start, mari_vec3 end)
{
    return test_edges_to_segment(vertices, mesh->indices + part->first_index, part->index_count,
                                 start, end);
}

float test_skirt_to_thighs(const mari_take *take)
{
    const mari_avatar *avatar = take->avatar;
    float least = INFINITY;
    for (int i = 0; i < 2 * take->frame_count; i++) {
        const mari_vec3 *vertices = test_vertices_at(take, i / 2);
        const mari_mat34 *model = test_model_at(take, i / 2);
        const int *leg =
            &avatar->humanoid.joints[mari_bone_on_side(MARI_BONE_LEFT_UPPER_LEG, i % 2)];
        for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
             mesh++) {
            for (int p = 0; p < mesh->part_count; p++) {
                if (strcmp(avatar->materials[mesh->parts[p].material].name, MARI_SAMPLE_SKIRT) != 0)
                    continue;
                least = mari_min(least,
                                 part_to_line(mesh, &mesh->parts[p], vertices + mesh->first_vertex,
                                              mari_mat34_translation(model[leg[0]]),
                                              mari_mat34_translation(model[leg[1]])));
            }
        }
    }
    require(least < INFINITY);
    return least;
}
