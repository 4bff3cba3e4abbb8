/* Assets that have travelled must do all that the first did. Under AddressSanitizer, a pointer that
 * parcel.c has missed shows here as a use of freed memory. */
#include "studio/desk.h"

#include "base/buffer.h"
#include <marionette/bake.h>

static void give(const char *path, const char *corpus_name)
{
    require(mari_storage_write(desk_storage, path, test_corpus_bytes(corpus_name), NULL));
    desk_open((const char *[]){path, NULL});
    assert_string_equal(desk_message(), "");
}

static void assert_exports_as_a_job(mari_output output, const char *path, const char *twin)
{
    mari_studio_export(&studio, twin, output, NULL);
    desk_settle();
    assert_done(last_ending.code == MARI_OK, last_ending);
    assert_job_writes_the_same(&studio.recipe, output, path, twin);
}

static void real_avatars_and_motions_travel_whole(void **state)
{
    (void)state;
    desk_set("hair", NULL);
    desk_set("fps", "6");
    desk_set("blink", "on");
    desk_set("texture-size", "32");
    give(".given/1/walk.fbx", "mixamo/walk.fbx");
    give(".given/2/look.vrma", "motions/vrma_test.vrma");
    assert_exports_as_a_job(MARI_OUTPUT_FILE, "job/a.vrm", "out/a.vrm");
    give(".given/3/robot.vrm", "avatars/vrm1_debug_robot.vrm");
    assert_exports_as_a_job(MARI_OUTPUT_FILE, "job/b.vrm", "out/b.vrm");
    give(".given/4/godette.vrm", "avatars/godette.vrm");
    assert_exports_as_a_job(MARI_OUTPUT_FILE, "job/c.vrm", "out/c.vrm");
    assert_exports_as_a_job(MARI_OUTPUT_PACKAGE, "job/c.mpack", "out/c.mpack");
    give(".given/5/curves.glb", "gltf/interpolation_test.glb");
    assert_exports_as_a_job(MARI_OUTPUT_FILE, "job/d.glb", "out/d.glb");
}

static void a_crowd_that_has_travelled_is_the_commands_bake(void **state)
{
    (void)state;
    static const char *const modes[] = {"bones", "vat", "geometry"};
    desk_set("fps", "4");
    desk_set("texture-size", "32");
    desk_set("levels", "1");
    assert_true(mari_studio_choose_all(&studio, false));
    mari_studio_show(&studio, MARI_MODE_CROWD);
    for (int i = 0; i < MARI_COUNT_OF(modes); i++) {
        desk_set("mode", modes[i]);
        desk_settle();
        require(studio.preview->kind == MARI_PREVIEW_CROWD);
        mari_error error;
        mari_bake_save_options options = mari_bake_save_defaults();
        options.storage = desk_storage;
        assert_done(mari_bake_save(studio.preview->bake, "shown/crowd", &options, &error), error);
        assert_exports_as_a_job(MARI_OUTPUT_BAKE, "job/crowd", "out/crowd");
        /* The manifest differs, since a crowd that is only shown is not measured. */
        desk_copy("shown/crowd/manifest.json", "out/crowd/manifest.json");
        assert_job_writes_the_same(&studio.recipe, MARI_OUTPUT_BAKE, "job/crowd", "shown/crowd");
        mari_memory_storage_remove(desk_storage, "job");
        mari_memory_storage_remove(desk_storage, "out");
        mari_memory_storage_remove(desk_storage, "shown");
    }
}

static void assert_survives_lack_of_memory(mari_task *task)
{
    desk_parcel p = {0};
    desk_run(task);
    mari_parcel_task_outcome(desk_pack(&p), task);
    for (int moves = 1;; moves += 1 + moves / 8) {
        mari_task_clear_outcome(task);
        mari_parcel_task_outcome(desk_unpack(&p, moves), task);
        if (!p.parcel.out_of_memory) break;
        assert_true(!task->done && !task->preview && !task->opened);
        assert_int_equal(task->error.code, MARI_ERROR_MEMORY);
    }
    assert_true(task->done);
    mari_buffer_release(&p.bytes);
    mari_studio_finish_task(&studio, task);
}

static void memory_may_run_out_anywhere_in_an_outcome(void **state)
{
    (void)state;
    desk_set("skinning", "dual-quaternion");
    assert_survives_lack_of_memory(desk_take(MARI_TASK_OPEN));
    assert_survives_lack_of_memory(desk_take(MARI_TASK_DRAFT));
    assert_survives_lack_of_memory(desk_take(MARI_TASK_CLIP));
    assert_true(studio.files->bake->dual_quaternion);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(real_avatars_and_motions_travel_whole, desk_begin,
                                        desk_end),
        cmocka_unit_test_setup_teardown(a_crowd_that_has_travelled_is_the_commands_bake, desk_begin,
                                        desk_end),
        cmocka_unit_test_setup_teardown(memory_may_run_out_anywhere_in_an_outcome, desk_begin,
                                        desk_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
