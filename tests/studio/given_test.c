/* Files as a browser is given them, and recipes that leave it. */
#include "studio/desk.h"

#include "base/buffer.h"
#include "job/recipe_file.h"
#include "support/storage.h"
#include <marionette/export.h>
#include <string.h>

static const char avatar[] = ".made/puppet.vrm";
static char walk[64], run[64];

static int begin(void **state)
{
    desk_begin(state);
    require(strlen(studio.files->clips[WALK].path) < sizeof walk);
    memcpy(walk, studio.files->clips[WALK].path, strlen(studio.files->clips[WALK].path) + 1);
    memcpy(run, studio.files->clips[RUN].path, strlen(studio.files->clips[RUN].path) + 1);
    return 0;
}

static void a_folder_gives_its_avatar_and_motions(void **state)
{
    (void)state;
    desk_copy(".given/1/pack/clips/deep/step.bvh", walk);
    desk_copy(".given/1/pack/girl.vrm", avatar);
    desk_copy(".given/1/pack/spare.vrm", avatar);
    desk_write(".given/1/pack/._step.bvh", "resource fork");
    desk_write(".given/1/pack/readme.txt", "hello");
    desk_write(".given/1/pack/info.json", "{\"title\": \"A pack\"}");
    desk_open((const char *[]){".given/1/pack", ".given/1/pack/._step.bvh", NULL});
    assert_string_equal(desk_message(), "");
    assert_int_equal(studio.recipe.input_count, 2);
    assert_string_equal(studio.recipe.inputs[0], ".given/1/pack/girl.vrm");
    assert_true(desk_notes_mention("pack/spare.vrm was skipped, because pack/girl.vrm"));
    assert_false(desk_notes_mention("readme"));

    desk_copy(".given/2/pack/clips/deep/step.bvh", run);
    desk_write(".given/2/dance.blend", "BLENDER");
    desk_open((const char *[]){".given/2/pack/clips/deep/step.bvh", ".given/2/dance.blend", NULL});
    assert_int_equal(studio.recipe.input_count, 2);
    assert_string_equal(studio.recipe.inputs[1], ".given/2/pack/clips/deep/step.bvh");
    assert_true(desk_notes_mention("dance.blend was skipped"));

    desk_open((const char *[]){".given/2/dance.blend", NULL});
    assert_non_null(strstr(desk_message(), "Blender project"));
    assert_int_equal(studio.recipe.input_count, 2);
}

static void an_fbx_with_a_skin_and_a_clip_is_a_motion_unless_it_leads(void **state)
{
    (void)state;
    mari_load_options load = mari_load_defaults();
    load.storage = studio.recipe.storage;
    mari_avatar *puppet = mari_avatar_load(avatar, &load, NULL);
    mari_motion *motion = mari_motion_load(walk, &load, NULL);
    require(puppet && motion);
    mari_take *take = mari_retarget(NULL, puppet, motion, 0, NULL, NULL);
    mari_buffer fbx = {0};
    require(take && mari_export_to_bytes(&fbx, MARI_EXPORT_FBX, puppet, (const mari_take *[]){take},
                                         1, NULL, NULL));
    const char *first = ".given/1/a.fbx", *second = ".given/1/b.fbx";
    require(mari_storage_write(load.storage, first, mari_buffer_bytes(&fbx), NULL));
    desk_copy(second, first);
    desk_copy(".given/1/c.bvh", run);

    desk_open((const char *[]){first, second, NULL});
    assert_string_equal(studio.recipe.inputs[0], avatar);
    assert_int_equal(studio.recipe.input_count, 3);
    desk_open((const char *[]){second, ".given/1/c.bvh", NULL});
    assert_string_equal(studio.recipe.inputs[0], second);
    mari_buffer_release(&fbx);
    mari_take_destroy(take);
    mari_motion_destroy(motion);
    mari_avatar_destroy(puppet);
}

static void a_recipe_finds_its_files_by_name(void **state)
{
    (void)state;
    desk_copy(".given/1/girl.vrm", avatar);
    desk_open((const char *[]){".given/1/girl.vrm", NULL});
    desk_write(".given/2/work.json",
               "{\"avatar\": \"../avatars/girl.vrm\", \"motions\": [\"/home/me/fast/go.bvh\"],"
               " \"options\": {\"fps\": 10, \"output\": \"girl.glb\"}}");
    desk_open((const char *[]){".given/2/work.json", NULL});
    assert_non_null(strstr(desk_message(), "work.json: this recipe needs the file go.bvh"));
    assert_null(mari_recipe_get(&studio.recipe, "fps", NULL));

    desk_copy(".given/2/slow/go.bvh", walk);
    desk_copy(".given/2/fast/go.bvh", run);
    desk_open((const char *[]){".given/2/slow", ".given/2/work.json", ".given/2/fast", NULL});
    require(studio.recipe.input_count == 2);
    assert_string_equal(studio.recipe.inputs[0], ".given/1/girl.vrm");
    assert_string_equal(studio.recipe.inputs[1], ".given/2/fast/go.bvh");
    assert_string_equal(mari_recipe_get(&studio.recipe, "fps", NULL), "10");
    assert_true(desk_notes_mention("'output'"));

    /* Saving must not then put the earlier work in that recipe's place. */
    mari_studio_undo(&studio, false);
    assert_int_equal(studio.recipe_path.size, 0);
}

/* The motion's own file has the name of the avatar's. */
static void a_saved_recipe_runs_anywhere_even_when_names_clash(void **state)
{
    (void)state;
    desk_copy(".given/1/scene.glb", avatar);
    mari_studio_open(&studio, (const char *[]){".given/1/scene.glb"}, 1, MARI_ROLE_AVATAR);
    desk_copy(".given/2/scene.glb", walk);
    mari_studio_open(&studio, (const char *[]){".given/2/scene.glb"}, 1, MARI_ROLE_MOTION);
    desk_settle();
    assert_true(mari_studio_map_bone(&studio, MARI_BONE_LEFT_TOES, MARI_NONE));
    mari_studio_export(&studio, "out/a.glb", MARI_OUTPUT_FILE, NULL);
    desk_settle();

    mari_studio_save_recipe(&studio, "bare/work.json", false);
    mari_studio_save_recipe(&studio, "whole/work.json", true);
    desk_settle();
    assert_true(studio.is_saved);
    assert_false(mari_storage_has(desk_storage, "bare/scene.glb"));
    assert_true(mari_storage_has_folder(desk_storage, "bare/work-files"));

    mari_memory_storage_remove(desk_storage, ".given");
    mari_memory_storage_remove(desk_storage, ".made");
    mari_error error;
    mari_recipe *saved = mari_recipe_create(desk_storage, &error);
    assert_done(saved && mari_recipe_load(saved, "whole/work.json", NULL, &error), error);
    assert_job_writes_the_same(saved, MARI_OUTPUT_FILE, "job/a.glb", "out/a.glb");
    mari_recipe_destroy(saved);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_folder_gives_its_avatar_and_motions, begin, desk_end),
        cmocka_unit_test_setup_teardown(an_fbx_with_a_skin_and_a_clip_is_a_motion_unless_it_leads,
                                        begin, desk_end),
        cmocka_unit_test_setup_teardown(a_recipe_finds_its_files_by_name, begin, desk_end),
        cmocka_unit_test_setup_teardown(a_saved_recipe_runs_anywhere_even_when_names_clash, begin,
                                        desk_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
