/* A package must show what its avatar and take show. */
#include "asset/take.h"
#include "harness/checked.h"
#include "harness/harness.h"
#include "harness/plain_skin.h"
#include <marionette/packaging.h>
#include <marionette/retarget.h>
#include <marionette/sample.h>

/* Triangle by triangle, since the package sorts its vertices. */
static void compare_frame(const mari_package_info *info, const mari_take *take, int frame)
{
    const mari_avatar *avatar = take->avatar;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_vec3 *positions = MARI_NEW(&arena, mari_vec3, avatar->vertex_count);
    mari_vec3 *expected = MARI_NEW(&arena, mari_vec3, avatar->vertex_count);
    mari_character_desc desc = info->character;
    desc.springs = NULL;
    mari_crowd *crowd = mari_crowd_create(&desc, 1, NULL, NULL);
    require(crowd && positions && expected);
    mari_layer layer = {info->clips[0], (float)frame / take->frame_rate, .weight = 1.0f};
    mari_crowd_characters(crowd)->layers = &layer;
    mari_crowd_characters(crowd)->layer_count = 1;
    mari_crowd_update(crowd, 0.0f);
    mari_crowd_skin((mari_vertices){.positions = positions}, crowd, 0, 0);

    test_plain_skin(expected, NULL, avatar, mari_take_locals(take, frame),
                    mari_take_morphs(take, frame));
    const uint32_t *index = info->mesh.indices;
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        for (int i = 0; i < mesh->index_count; i++, index++) {
            assert_vec3_near(positions[*index],
                             expected[mesh->first_vertex + (int)mesh->indices[i]], 1e-3);
        }
    }
    assert_int_equal(index - info->mesh.indices, info->mesh.index_count);
    mari_crowd_destroy(crowd);
    mari_arena_release(&arena);
}

static void compare(mari_avatar *avatar, mari_motion *motion, mari_take *take)
{
    mari_error error;
    mari_buffer file = {0};
    assert_done(
        mari_package_to_bytes(&file, avatar, (const mari_take *const *)&take, 1, NULL, &error),
        error);
    mari_package *package =
        mari_package_from_bytes((mari_bytes){file.data, file.size}, NULL, &error);
    assert_done(package, error);
    mari_buffer_release(&file);
    compare_frame(mari_package_describe(package), take, take->frame_count / 2);
    mari_package_destroy(package);
    mari_take_destroy(take);
    mari_motion_destroy(motion);
    mari_avatar_destroy(avatar);
}

static void the_sample_waves_and_smiles_as_its_take_does(void **state)
{
    (void)state;
    mari_avatar *avatar = mari_sample_avatar(NULL);
    mari_motion *motion = mari_sample_motion(MARI_SAMPLE_WAVE, NULL);
    require(avatar && motion);
    mari_retarget_options options = mari_retarget_defaults();
    options.raw = true;
    options.frame_rate = 5.0f;
    mari_take *take = mari_retarget(NULL, avatar, motion, 0, &options, NULL);
    require(take);
    compare(avatar, motion, take);
}

static void a_model_plays_its_own_morphs_and_joints(void **state)
{
    (void)state;
    static const char *const names[] = {"gltf/animated_morph_cube.glb", "gltf/cesium_man.glb",
                                        "gltf/interpolation_test.glb"};
    for (int i = 0; i < MARI_COUNT_OF(names); i++) {
        mari_avatar *avatar = test_load_avatar(test_corpus_path(names[i]));
        mari_motion *motion = test_load_motion(test_corpus_path(names[i]));
        mari_take *take = mari_take_from_own_clip(avatar, motion, 0, 30.0f, NULL);
        require(take);
        compare(avatar, motion, take);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sample_waves_and_smiles_as_its_take_does),
        cmocka_unit_test(a_model_plays_its_own_morphs_and_joints)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
