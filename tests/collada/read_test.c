#include "base/buffer.h"
#include "formats/collada/read.h"
#include "formats/fbx/read.h"
#include "harness/motion_reader.h"
#include <string.h>

#define SOURCE(id, count, numbers, items, stride, parameter)                                       \
    "<source id='" id "'><float_array id='" id "-a' count='" count "'>" numbers                    \
    "</float_array><technique_common>"                                                             \
    "<accessor source='#" id "-a' count='" items "' stride='" stride "'><param " parameter         \
    "/></accessor></technique_common></source>"

/* Two row-major matrices: none, then a quarter turn about Z and a move of 10 along Z. */
#define KEYS "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 0 -1 0 0 1 0 0 0 0 0 1 10 0 0 0 1"

/* clang-format off */
#define ANIMATION(target, times) \
    "<animation id='" target "-move'>" \
    SOURCE(target "-in", "2", times, "2", "1", "name='TIME' type='float'") \
    SOURCE(target "-out", "32", KEYS, "2", "16", "type='float4x4'") \
    "<sampler id='" target "-s'><input semantic='INPUT' source='#" target "-in'/>" \
    "<input semantic='OUTPUT' source='#" target "-out'/></sampler>" \
    "<channel source='#" target "-s' target='" target "/pose'/></animation>"

#define MATRIX(x) "<matrix sid='pose'>1 0 0 " x " 0 1 0 0 0 0 1 0 0 0 0 1</matrix>"
#define OPENING "<?xml version='1.0'?>\r\n<COLLADA version='1.4.1'>"

#define SCENE(unit, hips, length) \
    "<asset><unit meter='" unit "'/>\n<up_axis>\nZ_UP\n</up_axis></asset><!-- <node> -->\n" \
    "<library_animations>" ANIMATION("n1", "\n1\n3\n") ANIMATION("n3", "0 9") "</library_animations>" \
    "<library_visual_scenes><visual_scene id='scene'>" \
    "<node id='n1'\nname='" hips "' type='JOINT'>" MATRIX("0") \
    "<node id='n2' name='tip' type='JOINT'>" MATRIX(length) "</node></node>" \
    "<node id='n3' name='target'>" MATRIX("0") "</node>" \
    "</visual_scene></library_visual_scenes>" \
    "<scene><instance_visual_scene url='#scene'/></scene></COLLADA>"

static const char small_file[] = OPENING SCENE("0.1", "Hips", "10");
/* clang-format on */

static mari_motion *load(mari_bytes file)
{
    mari_load_options options = mari_load_defaults();
    mari_error error;
    assert_true(mari_collada_recognise(file));
    mari_motion *motion = mari_motion_from_collada(file, &options, &error);
    if (!motion && strstr(error.message, "libassimp")) test_skip("needs assimp");
    assert_done(motion, error);
    return motion;
}

static void expect_the_small_scene(mari_motion *motion)
{
    require(motion->clip_count == 1);
    assert_near(motion->clips[0].start, 1, 1e-6);
    assert_near(motion->clips[0].duration, 2, 1e-6);
    assert_vec3_near(motion->skeleton->rest[0].scale, mari_vec3_make(1, 1, 1), 1e-6);
    assert_vec3_near(test_joint_position(motion, MARI_NONE, 0, "tip"), MARI_AXIS_X, 1e-5);
    assert_vec3_near(test_joint_position(motion, 0, 1, "tip"),
                     mari_vec3_make(sqrtf(0.5f), 0.5f, -sqrtf(0.5f)), 1e-5);
    mari_motion_destroy(motion);
}

static void units_axes_and_matrix_keys_are_applied(void **state)
{
    (void)state;
    expect_the_small_scene(load(test_text(small_file)));
}

static void clips_that_share_keys_have_their_own_ranges(void **state)
{
    (void)state;
    /* clang-format off */
    static const char file[] = OPENING "<library_animation_clips>"
        "<animation_clip id='rise' start='0' end = '1.5'><instance_animation url='#n1-move'/>"
        "<instance_animation url='#n3-move'/></animation_clip>"
        "<animation_clip end='3' start='2' id='fall'><instance_animation url='#n1-move'/>"
        "<instance_animation url='#n3-move'/></animation_clip>"
        "</library_animation_clips>" SCENE("0.1", "Hips", "10");
    /* clang-format on */
    mari_motion *motion = load(test_text(file));
    require(motion->clip_count == 2);
    assert_string_equal(motion->clips[1].name, "fall");
    assert_near(motion->clips[0].duration, 0.5, 1e-6);
    assert_near(motion->clips[1].duration, 1, 1e-6);
    assert_vec3_near(test_joint_position(motion, 1, 0, "tip"),
                     mari_vec3_make(sqrtf(0.5f), 0.5f, -sqrtf(0.5f)), 1e-5);
    mari_motion_destroy(motion);
}

static void the_way_a_file_was_saved_changes_nothing(void **state)
{
    (void)state;
    expect_the_small_scene(load(test_text(OPENING SCENE("0,1", "Hips", "0,1e2"))));
    test_read_as_saved(OPENING SCENE("0.01e1", "腰", "0.1E+02"), expect_the_small_scene);
}

static void legacy_names_become_utf8(void **state)
{
    (void)state;
#define NAMED(encoding, name)                                                                      \
    {                                                                                              \
        encoding, name,                                                                            \
            "<?xml version='1.0' encoding='" encoding                                              \
            "'?><COLLADA version='1.4.1'>" SCENE("0.1", name, "10")                                \
    }
    static const char *const cases[][3] = {NAMED("Shift_JIS", "腰の骨"), NAMED("CP949", "허리"),
                                           NAMED("ISO-8859-1", "Füße"),
                                           NAMED("windows-1251", "Таз")};
    for (int i = 0; i < MARI_COUNT_OF(cases); i++) {
        mari_motion *motion = load(test_encode(cases[i][2], cases[i][0]));
        assert_string_equal(motion->skeleton->names[0], cases[i][1]);
        expect_the_small_scene(motion);
    }
}

/* XML forbids each of these, and a conforming parser would refuse the file. */
static void the_slips_of_exporters_that_print_their_xml_are_forgiven(void **state)
{
    (void)state;
    static const char *const slips[] = {"<extra>R&D &nbsp; \x01</extra>", "<!-- a -- b -->",
                                        "<extra name='<none>'/>"};
    for (int i = 0; i < MARI_COUNT_OF(slips); i++) {
        mari_buffer text = {0};
        mari_buffer_format(&text, "%s%s%s", OPENING, slips[i], SCENE("0.1", "Hips", "10"));
        mari_buffer_u8(&text, 0);
        expect_the_small_scene(load(mari_buffer_bytes(&text)));
        mari_buffer_release(&text);
    }
}

static void a_real_file_matches_its_fbx_twin(void **state)
{
    (void)state;
    mari_motion *collada = load(test_corpus_bytes("motions/pab_walk.dae"));
    mari_motion *fbx =
        test_read_motion(mari_motion_from_fbx, test_corpus_bytes("motions/pab_walk.fbx"), NULL);
    assert_near(collada->clips[0].duration, fbx->clips[0].duration, 1e-5);
    assert_near(collada->clips[0].frame_rate, 30, 0);
    int hips = mari_skeleton_find(fbx->skeleton, "Hips"), compared = 0;
    float worst = 0;
    for (int joint = 0; joint < fbx->skeleton->joint_count; joint++) {
        const char *name = fbx->skeleton->names[joint];
        if (!mari_skeleton_is_under(fbx->skeleton, joint, hips)) continue;
        for (int frame = 0; frame <= 40; frame += 4, compared++) {
            float time = (float)frame / 30;
            worst = fmaxf(worst, mari_vec3_distance(test_joint_position(collada, 0, time, name),
                                                    test_joint_position(fbx, 0, time, name)));
        }
    }
    print_message("%d positions, the worst %.4f mm off\n", compared, worst * 1000.0);
    assert_true(compared > 500);
    assert_at_most(worst, 0.001);
    mari_motion_destroy(collada);
    mari_motion_destroy(fbx);
}

static void a_mixamo_file_is_read_in_metres(void **state)
{
    (void)state;
    mari_motion *motion = load(test_corpus_bytes("mixamo/walk.dae"));
    assert_near(motion->clips[0].duration, 31 / 30.0, 1e-5);
    assert_near(test_joint_position(motion, 0, 0, "mixamorig_Hips").y, 1.02566681, 1e-6);
    mari_motion_destroy(motion);
}

/* A triangle is bound to a joint that then stood 2 along X, and now stands at 5. */
static mari_motion *load_skinned(const char *bind_shape)
{
    mari_buffer text = {0};
    mari_buffer_format(
        &text,
        "%s<library_geometries><geometry id='g'><mesh><source id='p'>"
        "<float_array id='pa' count='3'>0 0 0</float_array><technique_common>"
        "<accessor source='#pa' count='1' stride='3'><param name='X'/><param name='Y'/>"
        "<param name='Z'/></accessor></technique_common></source><vertices id='v'>"
        "<input semantic='POSITION' source='#p'/></vertices><triangles count='1'>"
        "<input semantic='VERTEX' source='#v' offset='0'/><p>0 0 0</p></triangles></mesh>"
        "</geometry></library_geometries><library_controllers><controller id='c'>"
        "<skin source='#g'><bind_shape_matrix>"
        "%s 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix><source id='j'>"
        "<Name_array id='ja' count='1'>bone</Name_array><technique_common>"
        "<accessor source='#ja' count='1'><param type='name'/></accessor></technique_common>"
        "</source>%s%s<joints><input semantic='JOINT' source='#j'/>"
        "<input semantic='INV_BIND_MATRIX' source='#m'/></joints><vertex_weights count='1'>"
        "<input semantic='JOINT' source='#j' offset='0'/>"
        "<input semantic='WEIGHT' source='#w' offset='1'/><vcount>1</vcount><v>0 0</v>"
        "</vertex_weights></skin></controller></library_controllers><library_visual_scenes>"
        "<visual_scene id='s'><node id='bone' sid='bone' name='bone'>%s</node><node id='body'>"
        "<instance_controller url='#c'/></node></visual_scene></library_visual_scenes><scene>"
        "<instance_visual_scene url='#s'/></scene></COLLADA>",
        OPENING, bind_shape,
        SOURCE("m", "16", "1 0 0 -2 0 1 0 0 0 0 1 0 0 0 0 1", "1", "16", "type='float4x4'"),
        SOURCE("w", "1", "1", "1", "1", "type='float'"), MATRIX("5"));
    mari_motion *motion = load(mari_buffer_bytes(&text));
    mari_buffer_release(&text);
    return motion;
}

static void a_skin_gives_the_bind_pose_unless_its_shape_was_moved(void **state)
{
    (void)state;
    mari_motion *motion = load_skinned("1");
    require(motion->bind_pose);
    assert_near(motion->bind_pose[0].translation.x, 2, 1e-6);
    assert_near(motion->skeleton->rest[0].translation.x, 5, 1e-6);
    mari_motion_destroy(motion);
    motion = load_skinned("100");
    assert_null(motion->bind_pose);
    mari_motion_destroy(motion);
}

static mari_error_code refusal(const char *text, const mari_limits *limits)
{
    return test_refuse_motion(mari_motion_from_collada, test_text(text), limits)->code;
}

static void files_that_would_exhaust_assimp_never_reach_it(void **state)
{
    (void)state;
    assert_int_equal(refusal(OPENING "<float_array count = ' 4000000000'/></COLLADA>", NULL),
                     MARI_ERROR_CORRUPT);
    assert_int_equal(
        refusal(OPENING "<node id='a'><instance_node url='#a'/></node></COLLADA>", NULL),
        MARI_ERROR_UNSUPPORTED);
    mari_buffer deep = {0};
    for (int i = 0; i < 1000; i++) mari_buffer_text(&deep, "<node name='/>'>");
    assert_int_equal(refusal((const char *)deep.data, NULL), MARI_ERROR_LIMIT);
    mari_buffer_release(&deep);
    mari_limits limits = mari_load_defaults().limits;
    limits.memory_bytes = (size_t)1 << 20;
    for (int i = 0; i < 100; i++) mari_buffer_text(&deep, "<Name_array count='2000'/>");
    assert_int_equal(refusal((const char *)deep.data, &limits), MARI_ERROR_LIMIT);
    mari_buffer_release(&deep);
    limits.joints = 2;
    assert_int_equal(refusal(small_file, &limits), MARI_ERROR_LIMIT);
    limits = mari_load_defaults().limits;
    limits.depth = 2;
    const mari_error *error =
        test_refuse_motion(mari_motion_from_collada, test_text(small_file), &limits);
    require(error->code == MARI_ERROR_LIMIT && strstr(error->message, "'limit-depth'"));
}

static void what_is_not_a_number_is_refused(void **state)
{
    (void)state;
    mari_motion_destroy(load(test_text(small_file)));
    assert_int_equal(refusal(OPENING SCENE("0", "Hips", "10"), NULL), MARI_ERROR_CORRUPT);
    assert_int_equal(refusal(OPENING SCENE("0.1", "Hips", "nan"), NULL), MARI_ERROR_CORRUPT);
    assert_int_equal(refusal(OPENING SCENE("0.1", "Hips", "1e99"), NULL), MARI_ERROR_CORRUPT);
}

static void a_cut_off_file_or_no_memory_is_a_clean_error(void **state)
{
    (void)state;
    mari_motion_destroy(load(test_text(small_file)));
    size_t shortest = test_mistreat_reader(mari_motion_from_collada, test_text(small_file), 7);
    assert_int_equal(shortest, strlen(small_file));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clips_that_share_keys_have_their_own_ranges),
        cmocka_unit_test(units_axes_and_matrix_keys_are_applied),
        cmocka_unit_test_teardown(the_way_a_file_was_saved_changes_nothing, test_use_decimal_point),
        cmocka_unit_test(legacy_names_become_utf8),
        cmocka_unit_test(the_slips_of_exporters_that_print_their_xml_are_forgiven),
        cmocka_unit_test(what_is_not_a_number_is_refused),
        cmocka_unit_test(a_real_file_matches_its_fbx_twin),
        cmocka_unit_test(a_skin_gives_the_bind_pose_unless_its_shape_was_moved),
        cmocka_unit_test(a_mixamo_file_is_read_in_metres),
        cmocka_unit_test(files_that_would_exhaust_assimp_never_reach_it),
        cmocka_unit_test(a_cut_off_file_or_no_memory_is_a_clean_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
