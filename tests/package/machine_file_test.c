/* State machines from JSON, on clips of the program's own. */
#include "harness/comma_locale.h"
#include "harness/rig.h"
#include <marionette/packaging.h>
#include <string.h>

typedef struct fixture {
    test_rig rig;
    mari_clip *clips[3];
    mari_package_info info;
} fixture;

static int set_up(void **state)
{
    static fixture f;
    static const char *const names[] = {"idle", "walk", "run"};
    test_rig_add_person(&f.rig);
    test_rig_finish(&f.rig);
    mari_transform locals[2 * TEST_RIG_JOINTS], travel[] = {f.rig.local[0], f.rig.local[0]};
    for (int i = 0; i < 2 * f.rig.count; i++) locals[i] = f.rig.local[i % f.rig.count];
    for (int i = 0; i < MARI_COUNT_OF(names); i++) {
        travel[1].translation.z = (float)(i * i);
        mari_clip_desc desc = {f.rig.skeleton, names[i], 2, 1.0f, true, locals, .travel = travel};
        f.clips[i] = mari_clip_create(&desc, NULL, NULL);
        require(f.clips[i]);
    }
    f.info = (mari_package_info){.character = {f.rig.skeleton, .humanoid = &f.rig.humanoid},
                                 .clip_count = 3,
                                 .clips = (const mari_clip *const *)f.clips};
    *state = &f;
    return 0;
}

static int tear_down(void **state)
{
    fixture *f = *state;
    for (int i = 0; i < f->info.clip_count; i++) mari_clip_destroy(f->clips[i]);
    mari_skeleton_destroy(f->rig.skeleton);
    return 0;
}

/* The text has ' for ". */
static mari_machine *parse(const fixture *f, const char *text, mari_error *error)
{
    uint8_t json[2048];
    size_t size = strlen(text);
    require(size <= sizeof json);
    for (size_t i = 0; i < size; i++) json[i] = text[i] == '\'' ? '"' : (uint8_t)text[i];
    return mari_machine_from_json((mari_bytes){json, size}, &f->info, NULL, error);
}

static void a_file_gives_its_blends_conditions_and_masks(void **state)
{
    const fixture *f = *state;
    test_use_decimal_comma();
    mari_error error;
    mari_machine *machine =
        parse(f,
              "\xef\xbb\xbf{'format': 'marionette-machine',\r\n\r\n\t'version': 1e0,"
              "'stepEvents': ['\x8d\xb6\x91\xab', 'b'],"
              " 'parameters': [{'name': 'speed', 'initial': 2.5}, {'name': 'busy'},"
              "  {'name': 'go', 'trigger': true, 'initial': 1}],"
              " 'layers': ["
              "  {'states': [{'name': 'move', 'x': 'speed', 'children': [{'clip': 'idle', 'at': 0},"
              "   {'clip': 'walk'}, {'clip': 'run'}]}]},"
              "  {'name': 'top', 'weight': 0.5, 'mask': {'head': 0.25, 'spine': 1},"
              "   'states': [{'name': 'off'}, {'name': 'on', 'clip': 'idle', 'speed': 0.5}],"
              "   'transitions': [{'to': 'on', 'when': ['go', '!busy', 'speed>=2.5', 'speed < 3'],"
              "                    'exitTime': 0.5, 'offset': 0.25, 'interruptedBy': 'none'}]}]}",
              &error);
    assert_done(machine, error);
    mari_machine_character character = {.memory = test_state(mari_machine_memory_size(machine))};
    mari_machine_update(&character, 1, machine, 1.0f,
                        test_state(mari_machine_scratch_size(machine)));
    assert_near(character.travel.translation.z, 2.5, 1e-3);
    mari_layer layers[16];
    assert_int_equal(mari_machine_pose_layers(layers, character.memory, machine), 3);
    assert_near(layers[2].time, 0.5, 1e-6);
    assert_near(layers[2].weight, 0.5, 1e-6);
    const int *joints = f->rig.humanoid.joints;
    assert_near(layers[2].mask[joints[MARI_BONE_LEFT_FOOT]], 0.0, 0.0);
    assert_near(layers[2].mask[joints[MARI_BONE_LEFT_HAND]], 1.0, 0.0);
    assert_near(layers[2].mask[joints[MARI_BONE_HEAD]], 0.25, 0.0);
    mari_machine_destroy(machine);
}

static void a_mistake_is_named(void **state)
{
    static const char *const cases[][2] = {
        {"{'layers': [", "line"},
        {"{}", "layers"},
        {"{'version': 2}", "newer"},
        {"{'layers': {}}", "list"},
        {"{'layers': [{'states': [{'name': 'a', 'clp': 'idle'}]}]}", "\"clip\""},
        {"{'layers': [{'states': [{'name': 'a', 'clip': 'fly'}]}]}", "idle, walk, run"},
        {"{'layers': [{'states': [{'name': 'a', 'speed': 0}]}]}", "above 0"},
        {"{'layers': [{'states': [{'name': 'a', 'x': 'x', 'children': [{}]}]}]}", "position"},
        {"{'layers': [{'mask': {'tail': 1}}]}", "tail"},
        {"{'layers': [{'transitions': [{'when': ['speed = 1']}]}]}", "condition"},
        {"{'layers': [{'transitions': [{'inertial': 1}]}]}", "inertial"},
        {"{'layers': [{'states': [{'children': [{'children': [{'children': [{'children': "
         "[{'children': [{}]}]}]}]}]}]}]}",
         "deep"}};
    for (int i = 0; i < MARI_COUNT_OF(cases); i++) {
        mari_error error;
        assert_null(parse(*state, cases[i][0], &error));
        if (!strstr(error.message, cases[i][1])) fail_msg("%s: %s", cases[i][0], error.message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_file_gives_its_blends_conditions_and_masks,
                                  test_use_decimal_point),
        cmocka_unit_test(a_mistake_is_named)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
