/* Recipes, job files, bone maps and face tracks, as people save and mistype them. */
#include "base/buffer.h"
#include "formats/json/face_track.h"
#include "harness/checked.h"
#include "harness/comma_locale.h"
#include "harness/harness.h"
#include "harness/motion_reader.h"
#include "io/stored_files.h"
#include "job/batch_stamp.h"
#include "job/option_tables.h"
#include "job/recipe_file.h"
#include "support/file.h"
#include <string.h>

/* In the texts below, ' stands for ", ~ for a space between tokens, | for a line's end and @ for
 * the name. */
static const struct saving {
    const char *encoding, *start, *space, *line_end, *name;
    int warnings;
} savings[] = {
    {"UTF-8", "", "", "", "walk", 0},
    {"UTF-8", "\xef\xbb\xbf\r\n", "\t", "\r\n\r\n", "a walk", 0},
    {"UTF-8", "", " ", "\r", "歩く걷기", 0},
    {"UTF-16LE", "\xef\xbb\xbf", " ", "\r\n", "歩く걷기", 0},
    {"UTF-16BE", "\xef\xbb\xbf", " ", "\n", "歩く", 0},
    {"CP932", "", " ", "\r\n", "表のダンス", 1}, /* the second byte of the first is a backslash */
    {"CP949", "", " ", "\r\n", "걷는 사람", 1},
};

static mari_error error;

static const char *save(const char *name, const char *pattern, const struct saving *as)
{
    mari_buffer text = {0};
    mari_buffer_text(&text, as->start);
    for (const char *c = pattern; *c; c++) {
        const char own[] = {(char)(*c == '\'' ? '"' : *c), 0};
        mari_buffer_text(&text, *c == '~'   ? as->space
                                : *c == '|' ? as->line_end
                                : *c == '@' ? as->name
                                            : own);
    }
    const char *path = test_scratch_path(name);
    test_write_file(path, test_encode(text.size ? (const char *)text.data : "", as->encoding));
    mari_buffer_release(&text);
    return path;
}

static void check_settings(mari_recipe *recipe, const char *clip)
{
    static const mari_option_table *const tables[] = {MARI_CLIP_TABLES};
    mari_clip_settings settings = mari_clip_settings_defaults(MARI_OUTPUT_FILE);
    for (int i = 0; i < MARI_COUNT_OF(tables); i++)
        require(mari_recipe_fill(&settings, tables[i], recipe, clip, &recipe->arena, NULL));
    assert_near(settings.options.frame_rate, 29.97, 1e-5);
    assert_vec3_near(settings.options.offset, mari_vec3_make(0.5f, 0.0f, -15.0f), 0.0);
    assert_near(settings.options.speed, 1.25, 0.0);
    assert_string_equal(settings.name, clip);
}

#define SETTINGS                                                                                   \
    "'options':~{'fps':~2.997E1,~'offset':~[5e-1,~0,~-1.5e+1]},|'clips':~{'@':~{'speed':~'1.25',~" \
    "'name':~'@'}}|}|"

static void check_recipe(const struct saving *as, const mari_observer *observer)
{
    mari_recipe recipe = mari_recipe_begin(mari_recipe_tables), again = recipe;
    const char *path = save("my recipe.JSON", "{|~'avatar':~'my cast\\\\@.VRM',|" SETTINGS, as);
    assert_true(mari_recipe_recognise(NULL, path));
    assert_done(mari_recipe_load(&recipe, path, observer, &error), error);
    assert_string_equal(recipe.inputs[0], test_scratch_path(mari_arena_format(
                                              &recipe.arena, "my cast/%s.VRM", as->name)));
    check_settings(&recipe, as->name);
    assert_done(mari_recipe_save(path, &recipe, &error) &&
                    mari_recipe_load(&again, path, observer, &error),
                error);
    check_settings(&again, as->name);
    mari_recipe_release(&recipe);
    mari_recipe_release(&again);
}

static void check_jobs(const struct saving *as, const mari_observer *observer)
{
    mari_batch_plan plan;
    const char *path = save(
        "jobs",
        "{|'avatars':~['@.vrm'],|'motions':~'b.BVH',|'output':~'o u t',~'type':~'FBX',|" SETTINGS,
        as);
    assert_done(mari_batch_plan_load(&plan, path, NULL, observer, &error), error);
    mari_arena *arena = &plan.recipe.arena;
    assert_string_equal(mari_batch_output(arena, &plan, 0),
                        test_scratch_path(mari_arena_format(arena, "o u t/%s+b.fbx", as->name)));
    check_settings(&plan.recipe, as->name);
    mari_recipe_release(&plan.recipe);
}

static void check_bone_map(const struct saving *as, const mari_observer *observer)
{
    const mari_transform rest[] = {mari_transform_identity(), mari_transform_identity()};
    mari_skeleton_desc desc = {2, (int[]){MARI_NONE, 0}, rest, (const char *[]){"", as->name}};
    mari_skeleton *skeleton = mari_skeleton_create(&desc, NULL, NULL);
    mari_humanoid map;
    const char *path = save("map", "{|'version':~1e0,|'bones':~{'hips':~0.0,|'spine':~'@'}}", as);
    mari_load_options load = mari_load_defaults();
    load.observer = *observer;
    assert_done(mari_bone_map_load(&map, path, skeleton, &load, &error), error);
    assert_int_equal(map.joints[MARI_BONE_HIPS], 0);
    assert_int_equal(map.joints[MARI_BONE_SPINE], 1);
    mari_skeleton_destroy(skeleton);
}

static void check_face_track(const struct saving *as, const mari_observer *observer)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_face_track track;
    const char *path = save("face",
                            "{|'format':~'marionette-face-track',|'interpolation':~'linear',|"
                            "'expressions':~{'@':~[[0.5,~25E-2]]}}|",
                            as);
    mari_buffer text = test_read_file(path);
    assert_done(mari_face_track_read(&track, &arena, mari_buffer_bytes(&text), observer, &error),
                error);
    assert_string_equal(track.names[0], as->name);
    assert_near(track.weights[0].times[0], 0.5, 0.0);
    assert_near(track.weights[0].values[0], 0.25, 0.0);
    mari_buffer_release(&text);
    mari_arena_release(&arena);
}

static void the_way_a_file_was_saved_changes_nothing(void **state)
{
    (void)state;
    for (const struct saving *as = savings; as < savings + MARI_COUNT_OF(savings); as++) {
        test_warnings warnings = {0};
        mari_observer observer = test_observer(&warnings);
        check_recipe(as, &observer);
        check_jobs(as, &observer);
        check_bone_map(as, &observer);
        check_face_track(as, &observer);
        assert_int_equal(warnings.count, 4 * as->warnings);
    }
}

static void nor_does_a_decimal_comma(void **state)
{
    test_use_decimal_comma();
    the_way_a_file_was_saved_changes_nothing(state);
}

static void expect_refusal(bool done, const char *text, const char *words)
{
    if (done || !strstr(error.message, words) || !strstr(error.message, "slip.json"))
        fail_msg("%s: %s", text, done ? "was read" : error.message);
}

static void a_slip_in_a_recipe_is_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "empty"},
        {"HIERARCHY", "swapped"},
        {"{'version': 2, 'stages': []}", "newer"},
        {"{'format': 'marionette-jobs'}", "must be a marionette-recipe"},
        {"{'options': {'fps': 24, 'fps': 30}}", "keep one"},
        {"{'options': {'fps': 29,97}}", "decimals with a point"},
        {"{'options': {'fps': '29,97'}}", "point as the decimal separator"},
        {"{'options': {'offset': [1,5, 0, 2]}}", "three numbers"},
        {"{'options': {'fps': 24,}}", "comma"},
        {"// mine\n{}", "comments"},
        {"{“avatar”: 1}", "straight"},
        {"{'options': {", "cut off"},
        {"{'avatar': 'cast\\girl.vrm'}", "backslash"},
        {"{'avatar': 'cast\\neko.vrm'}", "backslash"},
        {"{'options': {'bone-map': true}}", "needs a path"},
        {"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "nested"},
    };
    for (int i = 0; i < MARI_COUNT_OF(cases); i++) {
        mari_recipe recipe = mari_recipe_begin(mari_recipe_tables);
        bool done =
            mari_recipe_load(&recipe, save("slip.json", cases[i][0], savings), NULL, &error);
        expect_refusal(done, cases[i][0], cases[i][1]);
        mari_recipe_release(&recipe);
    }
}

#define PAIR "{'avatars': ['a'], 'motions': ['b'], 'output': 'c', "

static void a_slip_in_a_job_file_or_bone_map_is_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {PAIR "'version': 2}", "newer"},
        {PAIR "'type': 3}", "\"type\" must be"},
        {PAIR "'recipe': ['r.json']}", "needs a path"},
        {PAIR "'options': {'report': 'r.json'}}", "cannot share"},
    };
    for (int i = 0; i < MARI_COUNT_OF(cases); i++) {
        mari_batch_plan plan;
        bool done = mari_batch_plan_load(&plan, save("slip.json", cases[i][0], savings), NULL, NULL,
                                         &error);
        expect_refusal(done, cases[i][0], cases[i][1]);
        mari_recipe_release(&plan.recipe);
    }
    const char *path = save("slip.json", "{'version': 2}", savings);
    expect_refusal(
        mari_bone_map_load(&(mari_humanoid){0}, path, NULL, &(mari_load_options){0}, &error), path,
        "newer");
}

static void a_job_file_outweighs_its_recipe_for_one_clip_too(void **state)
{
    (void)state;
    save("beneath.json", "{'clips': {'walk': {'fps': 10, 'speed': 2}}}", savings);
    const char *path = save(
        "above.json", PAIR "'recipe': 'beneath.json', 'clips': {'walk': {'fps': 20}}}", savings);
    mari_batch_plan plan;
    assert_done(mari_batch_plan_load(&plan, path, NULL, NULL, &error), error);
    assert_string_equal(mari_recipe_get(&plan.recipe, "fps", "walk"), "20");
    assert_string_equal(mari_recipe_get(&plan.recipe, "speed", "walk"), "2");
    mari_recipe_release(&plan.recipe);
}

static void no_stamp_vouches_for_a_gltf_that_draws_on_other_files(void **state)
{
    (void)state;
    const char *path = save("a.vrm", "{'asset': {}, 'buffers': [{'uri' : 'a.bin'}]}", savings);
    assert_int_equal(mari_digest_of_path(path, SIZE_MAX), 0);
    path = save("a.gltf", "{'asset': {}, 'buffers': [{'uri' : 'data:,'}]}", savings);
    assert_int_not_equal(mari_digest_of_path(path, SIZE_MAX), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_way_a_file_was_saved_changes_nothing),
        cmocka_unit_test_teardown(nor_does_a_decimal_comma, test_use_decimal_point),
        cmocka_unit_test(a_slip_in_a_recipe_is_named),
        cmocka_unit_test(a_slip_in_a_job_file_or_bone_map_is_named),
        cmocka_unit_test(a_job_file_outweighs_its_recipe_for_one_clip_too),
        cmocka_unit_test(no_stamp_vouches_for_a_gltf_that_draws_on_other_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
