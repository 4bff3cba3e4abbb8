/* Jobs through the public interface, with every file in memory. */
#include "harness/harness.h"

#include "support/json.h"
#include <marionette/bake.h>
#include <marionette/job.h>
#include <marionette/packaging.h>
#include <marionette/sample.h>
#include <string.h>

static mari_error error;
static mari_storage *memory;
static mari_recipe *recipe;
static mari_job *job;
static mari_buffer text;

static void put(const char *path, mari_bytes bytes)
{
    assert_done(mari_storage_write(memory, path, bytes, &error), error);
}

static void put_text(const char *path, const char *content)
{
    put(path, test_text(content));
}

static void set(const char *name, const char *value)
{
    assert_done(mari_recipe_set(recipe, name, value, NULL, &error), error);
}

static void start(mari_output output, const char *path)
{
    set("output", path);
    mari_job_destroy(job);
    assert_done(job = mari_job_create(recipe, output, NULL, &error), error);
}

static int begin(void **state)
{
    (void)state;
    memory = mari_memory_storage_create(&error);
    recipe = mari_recipe_create(memory, &error);
    assert_done(mari_sample_avatar_to_bytes(&text, &error), error);
    put("in/puppet.vrm", (mari_bytes){text.data, text.size});
    assert_done(mari_sample_motion_to_bytes(&text, MARI_SAMPLE_WALK, &error), error);
    put("in/moves/walk.bvh", (mari_bytes){text.data, text.size});
    assert_done(mari_sample_motion_to_bytes(&text, MARI_SAMPLE_RUN, &error), error);
    put("in/moves/run.BVH", (mari_bytes){text.data, text.size});
    put_text("in/moves/notes.txt", "no motion");
    mari_buffer_release(&text);
    return !mari_recipe_add_input(recipe, "in/puppet.vrm", &error) ||
           !mari_recipe_add_input(recipe, "in/moves", &error) ||
           !mari_recipe_set(recipe, "raw", "on", NULL, &error);
}

static int end(void **state)
{
    (void)state;
    mari_job_destroy(job);
    job = NULL;
    mari_recipe_destroy(recipe);
    mari_memory_storage_destroy(memory);
    mari_buffer_release(&text);
    return 0;
}

static void each_step_does_only_its_own_work(void **state)
{
    (void)state;
    start(MARI_OUTPUT_PACKAGE, "hero.mpack");
    assert_null(mari_job_avatar(job));
    assert_done(mari_job_load(job, &error), error);
    assert_non_null(mari_job_avatar(job));
    assert_int_equal(mari_job_take_count(job), 0);
    assert_done(mari_job_make_takes(job, &error), error);
    require(mari_job_take_count(job) == 2);
    assert_string_equal(mari_take_name(mari_job_take(job, 0)), "run");
    assert_true(mari_job_take_report(job, 0)->stride_speed >
                mari_job_take_report(job, 1)->stride_speed);
    assert_null(mari_memory_storage_get(memory, "hero.mpack").data);

    assert_done(mari_take_set_name(mari_job_take(job, 0), "dash", &error), error);
    assert_done(mari_job_write(job, &error), error);
    mari_package *package =
        mari_package_from_bytes(mari_memory_storage_get(memory, "hero.mpack"), NULL, &error);
    assert_done(package, error);
    assert_string_equal(mari_clip_describe(mari_package_describe(package)->clips[0])->name, "dash");
    mari_package_destroy(package);
}

static void faults_are_found_by_loading_before_any_take_is_made(void **state)
{
    (void)state;
    start(MARI_OUTPUT_BAKE, "in/./moves");
    assert_false(mari_job_load(job, &error));
    assert_non_null(strstr(error.message, "would replace the input"));
    assert_done(mari_recipe_add_input(recipe, "in/jump.fbx", &error), error);
    start(MARI_OUTPUT_FILE, "out.glb");
    assert_false(mari_job_write(job, &error));
    assert_non_null(strstr(error.message, "in/jump.fbx"));
    assert_int_equal(mari_job_take_count(job), 0);
    start(MARI_OUTPUT_FILE, NULL);
    assert_false(mari_job_write(job, &error));
    assert_int_equal(error.code, MARI_ERROR_INVALID);
}

static void outputs_of_several_files_arrive_and_read_back(void **state)
{
    (void)state;
    set("texture-size", "64");
    start(MARI_OUTPUT_BAKE, "out/crowd");
    assert_done(mari_job_write(job, &error), error);
    mari_load_options load = mari_load_defaults();
    load.storage = memory;
    assert_done(mari_inspect_json(&text, "out/crowd", &load, &error), error);
    assert_non_null(strstr((const char *)text.data, "\"walk\""));

    start(MARI_OUTPUT_FILE, "usd/hero.usda");
    assert_done(mari_job_write(job, &error), error);
    const char *layer = (const char *)mari_memory_storage_get(memory, "usd/hero.usda").data;
    int textures = 0;
    for (int i = 0; layer && i < mari_memory_storage_count(memory); i++) {
        const char *path = mari_memory_storage_path(memory, i);
        if (strncmp(path, "usd/textures/", strlen("usd/textures/")) != 0) continue;
        assert_non_null(strstr(layer, path + strlen("usd/")));
        textures++;
    }
    assert_true(textures > 0);
}

static void a_saved_recipe_finds_its_files_from_another_folder(void **state)
{
    (void)state;
    put_text("in/face.json", "{\"expressions\": {\"happy\": [[0, 1]]}}");
    assert_done(mari_recipe_set(recipe, "face-track", "in/face.json", "walk", &error), error);
    assert_done(mari_recipe_save("work/a.json", recipe, &error), error);
    const char *saved = (const char *)mari_memory_storage_get(memory, "work/a.json").data;
    require(saved);
    assert_non_null(strstr(saved, "\"../in/face.json\""));
    mari_recipe_destroy(recipe);
    recipe = mari_recipe_create(memory, &error);
    assert_done(mari_recipe_load(recipe, "work/a.json", NULL, &error), error);
    set("max-skate", "0");
    start(MARI_OUTPUT_FILE, "out.vrma");
    assert_done(mari_job_write(job, &error), error);
    assert_int_equal(mari_job_missed_limits(&text, job), 2);
}

static void messages_name_options_and_no_flag(void **state)
{
    (void)state;
    assert_false(mari_recipe_set(recipe, "fsp", "60", NULL, &error));
    assert_non_null(strstr(error.message, "the option 'fps'"));
    assert_false(mari_recipe_set(recipe, "fps", "0", NULL, &error));
    assert_null(strstr(error.message, "--"));
    assert_false(mari_recipe_set(recipe, "mode", "vat", "walk", &error));
    assert_int_equal(error.code, MARI_ERROR_INVALID);
}

/* Giving every default by name must change nothing, or the tables would lie about them. */
static void the_stated_defaults_are_the_ones_in_force(void **state)
{
    (void)state;
    set("raw", NULL);
    set("clip", "run");
    start(MARI_OUTPUT_FILE, "plain.glb");
    assert_done(mari_job_write(job, &error) && mari_capabilities_json(&text, &error), error);
    json_t *root = mari_json_parse((mari_bytes){text.data, text.size}, &error), *table, *option;
    size_t i, k;
    json_array_foreach (json_object_get(root, "tables"), i, table) {
        json_array_foreach (json_object_get(table, "options"), k, option) {
            const char *usual = mari_json_string(option, "default", NULL);
            assert_true(*mari_json_string(option, "label", ""));
            if (usual) set(mari_json_string(option, "name", ""), usual);
        }
    }
    json_decref(root);
    assert_string_equal(mari_recipe_get(recipe, "cloth-stiffness", NULL), "50");
    assert_string_equal(mari_recipe_get(recipe, "root-motion", NULL), "keep");
    start(MARI_OUTPUT_FILE, "stated.glb");
    assert_done(mari_job_write(job, &error), error);
    mari_bytes plain = mari_memory_storage_get(memory, "plain.glb"),
               stated = mari_memory_storage_get(memory, "stated.glb");
    require(plain.size == stated.size);
    assert_memory_equal(plain.data, stated.data, plain.size);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, begin, end)
    const struct CMUnitTest tests[] = {
        TEST(each_step_does_only_its_own_work),
        TEST(faults_are_found_by_loading_before_any_take_is_made),
        TEST(outputs_of_several_files_arrive_and_read_back),
        TEST(a_saved_recipe_finds_its_files_from_another_folder),
        TEST(messages_name_options_and_no_flag),
        TEST(the_stated_defaults_are_the_ones_in_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
