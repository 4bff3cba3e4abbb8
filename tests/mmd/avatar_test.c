#include "anim/humanoid.h"
#include "formats/mmd/read.h"
#include "harness/checked.h"
#include "harness/motion_reader.h"
#include "harness/refusals.h"
#include "mmd/files.h"
#include <string.h>
#include <sys/stat.h>

static const float unit = 0.08f;

static void save(const char *name, mari_buffer file)
{
    test_write_file(test_scratch_path(name), mari_buffer_bytes(&file));
    mari_buffer_release(&file);
}

static int load_figure(void **state)
{
    mkdir(test_scratch_path("tex"), 0700);
    save("tex/skin.tga", test_tga());
    save("figure.pmx", test_pmx());
    *state = test_load_avatar(test_scratch_path("figure.pmx"));
    return 0;
}

static int destroy_figure(void **state)
{
    mari_avatar_destroy(*state);
    return 0;
}

static int joint(const mari_avatar *avatar, const char *name)
{
    int found = mari_skeleton_find(avatar->skeleton, name);
    require(found != MARI_NONE);
    return found;
}

static void the_rig_is_a_vrm_humanoid(void **state)
{
    const mari_avatar *avatar = *state;
    const int *bones = avatar->humanoid.joints;
    assert_true(mari_humanoid_is_complete(&avatar->humanoid));
    assert_int_equal(avatar->skeleton->parents[joint(avatar, "上半身")], bones[MARI_BONE_HIPS]);
    const mari_mesh *mesh = &avatar->meshes[0];
    assert_int_equal(avatar->binds[mesh->binds[0]].joint, bones[MARI_BONE_LEFT_UPPER_LEG]);
    assert_near(mesh->weights[0], 0.75, 1e-6);
    assert_string_equal(avatar->licence.copyright, "再配布禁止 / No resale");
}

static void twist_bones_share_the_roll_of_the_hand(void **state)
{
    const mari_avatar *avatar = *state;
    mari_transform local[32];
    mari_mat34 model[32];
    require(avatar->skeleton->joint_count <= MARI_COUNT_OF(local));
    for (int i = 0; i < avatar->skeleton->joint_count; i++) local[i] = avatar->skeleton->rest[i];
    mari_vec3 forearm = {0.8f, -0.6f, 0.0f};
    local[joint(avatar, "左手首")].rotation = mari_quat_from_axis_angle(forearm, 1.0f);
    mari_constraints_apply(local, avatar->skeleton, avatar->constraints, avatar->constraint_count,
                           1);
    mari_skeleton_to_model(model, avatar->skeleton, local);
    const char *names[] = {"左手首", "左手捩", "左手捩1"};
    const float rolls[] = {1.0f, 1.0f, 0.25f};
    for (int i = 0; i < 3; i++) {
        int at = joint(avatar, names[i]);
        mari_mat34 skin = mari_mat34_mul(model[at], avatar->binds[at].joint_from_mesh);
        assert_quat_near(mari_transform_from_mat34(skin).rotation,
                         mari_quat_from_axis_angle(forearm, rolls[i]), 1e-3);
    }
}

static void the_surface_faces_forwards_with_its_texture(void **state)
{
    const mari_avatar *avatar = *state;
    const mari_mesh *mesh = &avatar->meshes[0];
    mari_vec3 a = mesh->positions[mesh->indices[0]];
    assert_near(a.z, unit, 1e-6);
    assert_vec3_near(mesh->normals[0], MARI_AXIS_Z, 1e-6);
    assert_true(mari_vec3_cross(mari_vec3_sub(mesh->positions[mesh->indices[1]], a),
                                mari_vec3_sub(mesh->positions[mesh->indices[2]], a))
                    .z > 0.0f);
    assert_true(mari_material_has_outline(&avatar->materials[0]));
    assert_near(avatar->materials[0].base_color.x, 0.214, 1e-3); /* 0.5 in sRGB */
    assert_int_equal(avatar->materials[1].alpha_mode, MARI_ALPHA_MASK);

    require(avatar->image_count == 1);
    assert_int_equal(mari_image_format_of(avatar->images[0].file), MARI_IMAGE_PNG);
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_pixels pixels;
    require(mari_image_decode(&pixels, &arena, avatar->images[0].file, 2, NULL));
    assert_memory_equal(pixels.rgba, "\xff\0\0\xff\0\xff\0\0", 8);
    mari_buffer tga = test_tga();
    assert_false(mari_image_decode(&pixels, &arena, (mari_bytes){tga.data, tga.size - 1}, 2, NULL));
    mari_buffer_release(&tga);
    mari_arena_release(&arena);
}

static const mari_expression *expression(const mari_avatar *avatar, const char *name)
{
    int found = mari_avatar_find_expression(avatar, name);
    require(found != MARI_NONE);
    return &avatar->expressions[found];
}

static void morphs_are_expressions(void **state)
{
    const mari_avatar *avatar = *state;
    const mari_morph_target *targets = avatar->meshes[1].morphs;
    assert_near(targets[expression(avatar, "aa")->morph_binds->morph].position_deltas->z, -unit,
                1e-6);
    assert_near(targets[expression(avatar, "半分")->morph_binds->morph].position_deltas->z,
                -0.5f * unit, 1e-6);
    assert_near(expression(avatar, "消す")->material_binds->target.w, 0.0, 0.0);
    assert_int_not_equal(avatar->materials[0].alpha_mode, MARI_ALPHA_OPAQUE);
}

static void rigid_bodies_are_springs(void **state)
{
    const mari_avatar *avatar = *state;
    const mari_spring_chain *chain = avatar->springs.chains;
    require(avatar->springs.chain_count == 1 && chain->bone_count == 2);
    assert_int_equal(chain->bones[0].tail_joint, joint(avatar, "髪2"));
    assert_vec3_near(chain->bones[1].tail, mari_vec3_make(0, -unit, 0), 1e-6);
    require(chain->collider_count == 1);
    assert_vec3_near(avatar->springs.colliders->offset, mari_vec3_make(0, unit, 0), 1e-6);
    assert_near(avatar->springs.colliders->radius, 1.5f * unit, 1e-6);
}

static void a_texture_outside_the_folder_is_named_and_left_out(void **state)
{
    (void)state;
    mari_buffer file = test_pmx();
    uint8_t *path = memmem(file.data, file.size, "T\0e\0x\0\\\0", 8);
    require(path);
    path[0] = path[2] = '.';
    path[4] = '/';
    mkdir(test_scratch_path("tex/inner"), 0700);
    save("tex/inner/figure.pmx", file);
    test_warnings warnings = {0};
    mari_load_options options = mari_load_defaults();
    options.observer = test_observer(&warnings);
    mari_avatar *avatar =
        mari_avatar_load(test_scratch_path("tex/inner/figure.pmx"), &options, NULL);
    require(avatar);
    assert_int_equal(avatar->image_count, 0);
    assert_non_null(strstr(warnings.text, "Skin.TGA"));
    mari_avatar_destroy(avatar);
}

static void bad_files_and_a_failing_allocator_are_survived(void **state)
{
    (void)state;
    mari_buffer file = test_pmx();
    mari_bytes bytes = mari_buffer_bytes(&file);
    assert_true(test_mistreat_reader(mari_motion_from_pmx, bytes, 3) >= bytes.size);
    mari_error error;
    mari_load_options options = mari_load_defaults();
    options.limits.vertices = 3;
    assert_null(mari_avatar_from_pmx(bytes, &options, &error));
    assert_int_equal(error.code, MARI_ERROR_LIMIT);
    options = mari_load_defaults();
    options.limits.depth = 1;
    assert_null(mari_avatar_from_pmx(bytes, &options, &error));
    require(strstr(error.message, "'limit-depth'"));
    mari_buffer_release(&file);

    options = mari_load_defaults();
    for (test_refusals turn = {0}; test_refuse_next(&turn);) {
        options.allocator = turn.allocator;
        mari_avatar *avatar =
            mari_avatar_load(test_scratch_path("figure.pmx"), &options, &turn.error);
        turn.done = avatar != NULL;
        if (avatar) assert_int_equal(avatar->image_count, 1);
        mari_avatar_destroy(avatar);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rig_is_a_vrm_humanoid),
        cmocka_unit_test(twist_bones_share_the_roll_of_the_hand),
        cmocka_unit_test(the_surface_faces_forwards_with_its_texture),
        cmocka_unit_test(morphs_are_expressions),
        cmocka_unit_test(rigid_bodies_are_springs),
        cmocka_unit_test(a_texture_outside_the_folder_is_named_and_left_out),
        cmocka_unit_test(bad_files_and_a_failing_allocator_are_survived),
    };
    return cmocka_run_group_tests(tests, load_figure, destroy_figure);
}
