/* The studio model: the order of its work, what it shows meanwhile, and what can be undone. */
#include "studio/desk.h"

#include "base/buffer.h"
#include "job/recipe_file.h"
#include "studio/sections.h"
#include "studio/timeline.h"
#include "support/clock.h"
#include "support/file.h"
#include <string.h>

static const char *own(const char *name)
{
    return mari_recipe_get(&studio.recipe, name, NULL);
}

static void a_raw_copy_shows_until_the_clip_is_fitted(void **state)
{
    (void)state;
    mari_studio_select_clip(&studio, RUN);
    mari_task *draft = desk_take(MARI_TASK_DRAFT), *fit = desk_take(MARI_TASK_CLIP);
    desk_finish(draft);
    assert_int_equal(studio.preview->kind, MARI_PREVIEW_DRAFT);
    assert_string_equal(studio.preview->take->name, "run");
    assert_false(mari_timeline_measures(studio.preview, MARI_FAULT_SKATE));
    desk_finish(fit);
    assert_true(mari_timeline_measures(studio.preview, MARI_FAULT_SKATE));

    /* A draft that comes late must not replace the result. */
    mari_studio_select_clip(&studio, WAVE);
    draft = desk_take(MARI_TASK_DRAFT);
    desk_run(draft);
    desk_finish(desk_take(MARI_TASK_CLIP));
    mari_studio_finish_task(&studio, draft);
    assert_int_equal(studio.preview->kind, MARI_PREVIEW_CLIP);

    mari_studio_select_clip(&studio, WALK);
    assert_string_equal(studio.preview->take->name, "walk");
    assert_int_equal(desk_settle(), 0);
}

static void a_result_of_earlier_settings_is_never_shown(void **state)
{
    (void)state;
    desk_set("fps", "10");
    mari_task *overtaken = desk_take(MARI_TASK_CLIP);
    desk_run(overtaken);
    desk_set("fps", "12");
    desk_set("fps", "15");
    assert_true(mari_studio_task_is_stale(overtaken));
    assert_null(mari_studio_next_task(&studio));
    mari_studio_finish_task(&studio, overtaken);
    assert_near(studio.preview->take->frame_rate, 30.0f, 0.0f);
    assert_int_equal(desk_settle(), 1);
    assert_near(studio.preview->take->frame_rate, 15.0f, 0.0f);

    desk_set("key-tolerance", "1");
    assert_true(mari_studio_choose_clip(&studio, IDLE, false));
    assert_int_equal(desk_settle(), 0);
}

static void clips_are_fitted_side_by_side_and_give_the_commands_bytes(void **state)
{
    (void)state;
    assert_true(mari_studio_choose_clip(&studio, IDLE, false));
    mari_studio_export(&studio, "out/a.glb", MARI_OUTPUT_FILE, NULL);
    mari_task *run = desk_take(MARI_TASK_TAKE), *wave = desk_take(MARI_TASK_TAKE);
    assert_null(mari_studio_next_task(&studio)); /* the walk is on show */
    desk_finish(wave);
    assert_near(mari_studio_progress_of(&studio, MARI_TOPIC_EXPORT).done, 2.0f / 3.0f, 1e-6f);
    desk_finish(run);
    assert_int_equal(desk_settle(), 1);
    assert_string_equal(desk_message(), "Exported a.glb");
    assert_job_writes_the_same(&studio.recipe, MARI_OUTPUT_FILE, "job/a.glb", "out/a.glb");

    /* A package plays in place, so it cannot use those takes. */
    mari_studio_export(&studio, "out/a.mpack", MARI_OUTPUT_PACKAGE, NULL);
    assert_int_equal(desk_settle(), 4);
    assert_job_writes_the_same(&studio.recipe, MARI_OUTPUT_PACKAGE, "job/a.mpack", "out/a.mpack");

    mari_studio_export(&studio, "out/b.fbx", MARI_OUTPUT_FILE, (const char *[]){"fps", "8", NULL});
    desk_settle();
    assert_null(own("fps"));
    desk_set("fps", "8");
    assert_job_writes_the_same(&studio.recipe, MARI_OUTPUT_FILE, "job/b.fbx", "out/b.fbx");

    desk_set("compress", "on");
    mari_studio_export(&studio, "out/c.glb", MARI_OUTPUT_FILE, NULL);
    desk_settle();
    const mari_buffer *notes = &studio.notes[MARI_TOPIC_EXPORT];
    bool states_error = false;
    for (size_t at = 0; at < notes->size; at += strlen((const char *)notes->data + at) + 1)
        states_error |= strstr((const char *)notes->data + at, "vertices moved by") != NULL;
    assert_true(states_error);
    assert_job_writes_the_same(&studio.recipe, MARI_OUTPUT_FILE, "job/c.glb", "out/c.glb");
}

static void cancelled_and_failed_work_changes_nothing(void **state)
{
    (void)state;
    mari_studio_export(&studio, "out/a.glb", MARI_OUTPUT_FILE, NULL);
    mari_task *take = desk_take(MARI_TASK_TAKE);
    mari_studio_export(&studio, "out/b.glb", MARI_OUTPUT_FILE, NULL);
    assert_int_equal(last_ending.code, MARI_ERROR_INVALID);
    mari_studio_cancel(&studio, MARI_TOPIC_EXPORT);
    assert_int_equal(last_ending.code, MARI_ERROR_CANCELLED);
    assert_true(take->cancelled);
    desk_finish(take);
    assert_int_equal(desk_settle(), 0);

    mari_studio_export(&studio, "out/a.glb", MARI_OUTPUT_FILE, NULL);
    take = desk_take(MARI_TASK_TAKE);
    mari_error_set(&take->error, MARI_ERROR_MEMORY, "a worker ran out of memory");
    mari_studio_finish_task(&studio, take);
    assert_int_equal(studio.message.code, MARI_ERROR_MEMORY);
    assert_int_equal(desk_settle(), 0);
    assert_null(mari_memory_storage_get(desk_storage, "out/a.glb").data);

    desk_set("fps", "10");
    mari_studio_cancel(&studio, MARI_TOPIC_PREVIEW);
    assert_int_equal(studio.preview->kind, MARI_PREVIEW_REST);
    mari_studio_update_preview(&studio);
    desk_settle();
    assert_near(studio.preview->take->frame_rate, 10.0f, 0.0f);
    assert_string_equal(desk_message(), "");
}

static void one_gesture_is_one_step_to_undo(void **state)
{
    (void)state;
    desk_set("arm-spread", "5");
    seconds_now += 0.1;
    assert_true(mari_studio_set(&studio, "arm-spread", "6"));
    desk_set("arm-spread", "7");
    desk_set("arm-spread", "7");
    desk_set("pin", "on"); /* as it is anyway */
    assert_false(mari_studio_set(&studio, "arm-spread", "1000"));
    assert_int_equal(studio.undo.count, 2);

    mari_buffer labelled = {0};
    mari_studio_label_options(&labelled, "the option 'arm-spread' and the option 'none'");
    assert_string_equal(labelled.data, "the option 'Arm spread' and the option 'none'");
    mari_buffer_release(&labelled);

    mari_studio_undo(&studio, false);
    assert_string_equal(own("arm-spread"), "6");
    mari_studio_undo(&studio, false);
    assert_null(own("arm-spread"));
    mari_studio_undo(&studio, true);
    mari_studio_set_scope(&studio, true);
    desk_set("arm-spread", "0");
    assert_string_equal(mari_recipe_get(&studio.recipe, "arm-spread", "walk"), "0");
    assert_int_equal(studio.redo.count, 0);
    desk_set("arm-spread", "6");
    assert_null(mari_recipe_get(&studio.recipe, "arm-spread", "walk"));

    for (int i = 0; i < MARI_MOST_UNDO_STEPS + 5; i++) desk_set("seed", i % 2 ? "1" : "2");
    assert_int_equal(studio.undo.count, MARI_MOST_UNDO_STEPS);
}

static void a_removed_clip_comes_back_with_its_settings(void **state)
{
    (void)state;
    const mari_bake *look = studio.files->bake;
    int count = studio.files->clip_count;
    mari_studio_set_scope(&studio, true);
    desk_set("mirror", "on");
    assert_true(mari_studio_remove_clip(&studio, WALK));
    assert_true(mari_studio_remove_clip(&studio, RUN)); /* before the first has taken effect */
    desk_settle();
    assert_int_equal(studio.files->clip_count, count - 2);
    assert_true(desk_notes_mention("'mirror' was dropped"));
    assert_ptr_equal(studio.files->bake, look);

    mari_studio_undo(&studio, false);
    mari_studio_undo(&studio, false);
    desk_settle();
    assert_int_equal(studio.files->clip_count, count);
    assert_string_equal(mari_recipe_get(&studio.recipe, "mirror", "walk"), "on");
}

static void nothing_is_lost_while_files_open(void **state)
{
    (void)state;
    desk_copy(".given/1/a.bvh", studio.files->clips[WALK].path);
    desk_copy(".given/2/b.bvh", studio.files->clips[RUN].path);
    mari_studio_open(&studio, (const char *[]){".given/1/a.bvh"}, 1, MARI_ROLE_ANY);
    mari_task *first = desk_take(MARI_TASK_OPEN);
    mari_studio_open(&studio, (const char *[]){".given/2/b.bvh"}, 1, MARI_ROLE_ANY);
    assert_null(mari_studio_next_task(&studio));
    desk_set("fps", "10");
    desk_finish(first);
    desk_settle();
    assert_int_equal(studio.files->clip_count, 2);
    assert_int_equal(studio.clip, 1);
    assert_near(studio.preview->take->frame_rate, 10.0f, 0.0f);
}

static void a_setting_with_which_the_files_do_not_load_is_taken_back(void **state)
{
    (void)state;
    desk_set("limit-joints", "3");
    desk_settle();
    assert_int_equal(studio.message.code, MARI_ERROR_LIMIT);
    assert_true(strncmp(desk_message(), "puppet.vrm: ", strlen("puppet.vrm: ")) == 0);
    assert_null(own("limit-joints"));
    assert_int_equal(studio.preview->kind, MARI_PREVIEW_CLIP);
}

static void a_loop_carries_on_and_a_single_play_stops(void **state)
{
    (void)state;
    float duration = mari_take_duration(studio.preview->take);
    mari_studio_advance(&studio, 2.25f * duration);
    assert_int_equal(studio.viewing.laps, 2);
    assert_near(studio.viewing.time, 0.25f * duration, 1e-4f);
    studio.repeats = false;
    mari_studio_advance(&studio, duration);
    assert_false(studio.playing);
    mari_studio_step(&studio, -3);
    assert_near(studio.viewing.time, duration - 0.1f, 1e-4f);
}

static void the_timeline_has_every_planted_frame_once(void **state)
{
    (void)state;
    const mari_preview *preview = studio.preview;
    int frame_count = preview->take->frame_count, frames[2] = {0}, planted = 0;
    for (mari_timeline_contact c = {0}; mari_timeline_next_contact(&c, preview);) {
        assert_int_equal(c.part, MARI_SUPPORT_FOOT);
        for (int frame = c.first; frame < c.first + c.count; frame++)
            assert_true(preview->planted[frame] >> c.side & 1);
        frames[c.side] += c.count;
    }
    for (int frame = 0; frame < frame_count; frame++)
        planted += (int)(preview->planted[frame] & 1) + (int)(preview->planted[frame] >> 1 & 1);
    assert_int_equal(frames[MARI_LEFT] + frames[MARI_RIGHT], planted);
    assert_true(2 * frames[MARI_LEFT] > frame_count && 2 * frames[MARI_RIGHT] > frame_count);
}

static void every_option_has_one_control(void **state)
{
    (void)state;
    for (const mari_option_table *const *table = mari_recipe_tables; *table; table++) {
        for (int i = 0; *table != &mari_job_table && i < (*table)->row_count; i++) {
            const mari_option *option = &(*table)->rows[i];
            int controls = 0;
            for (const mari_section *section = mari_sections; section->page; section++)
                controls += mari_section_lists(section, option);
            if (controls != (!option->repeats && !option->needs_clip))
                test_stop(__FILE__, __LINE__, "'%s' has %d controls", option->name, controls);
        }
    }
}

static void settle_here(mari_studio *on_disk)
{
    for (mari_task *task; (task = mari_studio_next_task(on_disk));) {
        mari_task_run(task, NULL, NULL);
        mari_studio_finish_task(on_disk, task);
    }
}

/* As in the GTK studio. */
static void a_folder_on_a_disk_opens_and_is_read_again_for_an_export(void **state)
{
    (void)state;
    const char *folder = test_scratch_path("motions"), *output = test_scratch_path("a.vrma");
    const char *paths[] = {test_scratch_path("motions/a.bvh"), test_scratch_path("motions/b.bvh")};
    for (int i = WALK; i <= RUN; i++) {
        mari_bytes bytes = mari_memory_storage_get(desk_storage, studio.files->clips[i].path);
        require(mari_file_write(paths[i], bytes, NULL));
    }
    static mari_studio on_disk;
    mari_studio_begin(&on_disk,
                      &(mari_studio_host){.places = {.scratch = test_scratch_path("scratch")},
                                          .clock = mari_clock_seconds});
    mari_studio_open(&on_disk, &folder, 1, MARI_ROLE_ANY);
    settle_here(&on_disk);
    require(on_disk.files && on_disk.files->clip_count == 2);
    assert_string_equal(on_disk.preview->take->name, "a");

    assert_true(mari_studio_remove_clip(&on_disk, 1));
    settle_here(&on_disk);
    assert_int_equal(on_disk.files->clip_count, 1);
    require(mari_file_write(paths[0], test_text("no motion"), NULL));
    mari_studio_export(&on_disk, output, MARI_OUTPUT_FILE, NULL);
    settle_here(&on_disk);
    assert_int_equal(on_disk.message.code, MARI_ERROR_UNSUPPORTED);
    mari_studio_release(&on_disk);
}

#define AT_DESK(test) cmocka_unit_test_setup_teardown(test, desk_begin, desk_end)

int main(void)
{
    const struct CMUnitTest tests[] = {
        AT_DESK(a_raw_copy_shows_until_the_clip_is_fitted),
        AT_DESK(a_result_of_earlier_settings_is_never_shown),
        AT_DESK(clips_are_fitted_side_by_side_and_give_the_commands_bytes),
        AT_DESK(cancelled_and_failed_work_changes_nothing),
        AT_DESK(one_gesture_is_one_step_to_undo),
        AT_DESK(a_removed_clip_comes_back_with_its_settings),
        AT_DESK(nothing_is_lost_while_files_open),
        AT_DESK(a_setting_with_which_the_files_do_not_load_is_taken_back),
        AT_DESK(a_loop_carries_on_and_a_single_play_stops),
        AT_DESK(the_timeline_has_every_planted_frame_once),
        cmocka_unit_test(every_option_has_one_control),
        AT_DESK(a_folder_on_a_disk_opens_and_is_read_again_for_an_export),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
