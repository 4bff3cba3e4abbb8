/* Files as other systems save them, damaged files, and limits. */
#include "made_scene.h"
#include <string.h>

static made_scene two_bones(const char *first, const char *second)
{
    made_scene scene = {0};
    int base = made_bone(&scene, 0, first, "");
    made_bone(&scene, base, second, P("Lcl Translation", "1e2, +0.0 ,0E-3"));
    made_animation(&scene, base, "Lcl Rotation", "d|Z", RAMP(0, 90));
    return scene;
}

static void expect_refusal(made_scene *scene, const mari_limits *limits, mari_error_code code)
{
    assert_int_equal(test_refuse_motion(mari_motion_from_fbx, made_file(scene), limits)->code,
                     code);
    made_release(scene);
}

static void expect_the_quarter_turn(mari_motion *motion)
{
    assert_string_equal(motion->skeleton->names[0], "left \"腕\"");
    assert_vec3_near(test_joint_position(motion, 0, 1, "tip; {1}"), mari_vec3_make(0, 2.5f, 0),
                     1e-5);
    mari_motion_destroy(motion);
}

static void the_way_a_file_was_saved_changes_nothing(void **state)
{
    (void)state;
    made_scene scene = two_bones("left &quot;腕&quot;", "tip; {1}");
    scene.settings = P("UnitScaleFactor", "2.5");
    test_read_as_saved((const char *)made_file(&scene).data, expect_the_quarter_turn);
    made_release(&scene);
}

static void legacy_names_become_utf8(void **state)
{
    (void)state;
    static const char *const cases[][3] = {{"CP932", "腰", "頭ボ表"}, {"CP949", "허리", "머리"}};
    for (int i = 0; i < MARI_COUNT_OF(cases); i++) {
        made_scene scene = two_bones(cases[i][1], cases[i][2]);
        mari_bytes file = test_encode((const char *)made_file(&scene).data, cases[i][0]);
        mari_motion *motion = test_read_motion(mari_motion_from_fbx, file, NULL);
        assert_string_equal(motion->skeleton->names[0], cases[i][1]);
        assert_string_equal(motion->skeleton->names[1], cases[i][2]);
        mari_motion_destroy(motion);
        made_release(&scene);
    }
}

static void expect_cause(made_scene *scene, const char *cause)
{
    const mari_error *error = test_refuse_motion(mari_motion_from_fbx, made_file(scene), NULL);
    if (!strstr(error->message, cause)) test_stop(__FILE__, __LINE__, "%s", error->message);
    made_release(scene);
}

static void decimal_commas_and_nans_are_refused_with_their_cause(void **state)
{
    (void)state;
    made_scene scene = {0};
    made_bone(&scene, 0, "hips", P("Lcl Translation", "0,104,5,0"));
    expect_cause(
        &scene,
        "line 12: \"Lcl Translation\" has too many numbers; if the file has decimal commas");
    scene = two_bones("base", "tip");
    scene.settings = P("UnitScaleFactor", "2,54");
    expect_cause(&scene, "decimal commas");
    made_curve curve = RAMP(0, 1);
    curve.data = "0,5,0,0,0";
    made_animation(&scene, made_bone(&scene, 0, "bone", ""), "Lcl Scaling", "d|X", curve);
    expect_cause(&scene, "decimal commas");
    made_bone(&scene, 0, "hips", P("PreRotation", "0,-1.#IND,0"));
    expect_cause(&scene, "not a number");
    made_bone(&scene, 0, "hips", P("Lcl Rotation", "nan,0,inf"));
    expect_cause(&scene, "not a number");
}

static void connections_to_nothing_are_passed_over(void **state)
{
    (void)state;
    made_scene scene = two_bones("base", "tip");
    made_animation(&scene, 77, "Lcl Rotation", "d|X", RAMP(0, 90));
    mari_buffer_text(&scene.connections,
                     "C: \"OO\",-1,1\nC: \"OO\",2,2\nC: \"OP\",1,99\nC:\"OO\"\n");
    mari_motion *motion = made_motion(&scene, NULL);
    assert_vec3_near(test_joint_position(motion, 0, 1, "tip"), MARI_AXIS_Y, 1e-5);
    mari_motion_destroy(motion);
}

static void fbx_6_is_refused_with_a_way_round(void **state)
{
    (void)state;
    static const uint8_t binary[] = "Kaydara FBX Binary  \0\x1a\0\xd4\x17\0\0";
    const mari_bytes files[] = {
        {binary, sizeof binary},
        test_text("FBXHeaderExtension: { FBXVersion: 6100 }"),
        test_text("; FBX 6.1.0 project file\nFBXHeaderExtension:  {\n\tFBXVersion: 6100\n}\n")};
    for (int i = 0; i < MARI_COUNT_OF(files); i++) {
        assert_true(mari_fbx_recognise(files[i]));
        const mari_error *error = test_refuse_motion(mari_motion_from_fbx, files[i], NULL);
        assert_int_equal(error->code, MARI_ERROR_UNSUPPORTED);
        assert_true(strstr(error->message, "FBX 6.1") && strstr(error->message, "FBX 7"));
    }
    assert_false(mari_fbx_recognise(test_text("; a comment\nHIERARCHY")));
}

static void broken_scenes_are_errors(void **state)
{
    (void)state;
    made_scene scene = {0};
    made_bone(&scene, made_bone(&scene, 2, "egg", ""), "hen", "");
    expect_refusal(&scene, NULL, MARI_ERROR_CORRUPT);

    made_bone(&scene, 0, "far", P("Lcl Translation", "1e300,0,0"));
    expect_refusal(&scene, NULL, MARI_ERROR_CORRUPT);

    made_animation(&scene, made_bone(&scene, 0, "bone", ""), "Lcl Scaling", "d|X",
                   (made_curve){.key_count = 2, .seconds = {1, 0}});
    expect_refusal(&scene, NULL, MARI_ERROR_CORRUPT);

    made_curve boast = RAMP(0, 1);
    boast.data = "0,0";
    made_animation(&scene, made_bone(&scene, 0, "bone", ""), "Lcl Scaling", "d|X", boast);
    expect_refusal(&scene, NULL, MARI_ERROR_CORRUPT);
}

static void limits_are_kept(void **state)
{
    (void)state;
    mari_limits limits[4];
    for (int i = 0; i < MARI_COUNT_OF(limits); i++) limits[i] = mari_load_defaults().limits;
    limits[0].joints = 1;
    limits[1].depth = 2;
    limits[2].frames = 20;
    limits[3].memory_bytes = 2000;
    for (int i = 0; i < MARI_COUNT_OF(limits); i++) {
        made_scene scene = two_bones("base", "tip");
        expect_refusal(&scene, &limits[i], MARI_ERROR_LIMIT);
    }
}

static void a_small_file_cannot_ask_for_endless_work(void **state)
{
    (void)state;
    made_scene scene = {0};
    made_animation(&scene, made_bone(&scene, 0, "top", ""), "Lcl Rotation", "d|X",
                   (made_curve){.key_count = 2, .seconds = {0, 3}, .values = {0, 1e10}});
    expect_refusal(&scene, NULL, MARI_ERROR_LIMIT);
}

static void a_cut_off_file_or_no_memory_is_a_clean_error(void **state)
{
    (void)state;
    made_scene scene = two_bones("base", "tip");
    mari_bytes file = made_file(&scene);
    size_t shortest = test_mistreat_reader(mari_motion_from_fbx, file, 1);
    assert_int_equal(shortest, file.size);
    made_release(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_way_a_file_was_saved_changes_nothing, test_use_decimal_point),
        cmocka_unit_test(legacy_names_become_utf8),
        cmocka_unit_test(decimal_commas_and_nans_are_refused_with_their_cause),
        cmocka_unit_test(connections_to_nothing_are_passed_over),
        cmocka_unit_test(fbx_6_is_refused_with_a_way_round),
        cmocka_unit_test(broken_scenes_are_errors),
        cmocka_unit_test(limits_are_kept),
        cmocka_unit_test(a_small_file_cannot_ask_for_endless_work),
        cmocka_unit_test(a_cut_off_file_or_no_memory_is_a_clean_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
