/* The order of the passes, and their progress. */
#include "fixture.h"

#include "retarget/pass_table.h"
#include <stdio.h>
#include <string.h>

static void the_manual_lists_the_passes_in_their_order(void **state)
{
    (void)state;
    FILE *manual = fopen(TEST_SOURCE "/docs/reference/retargeting.md", "r");
    require(manual);
    char line[1024], name[64], when[64];
    bool in_section = false;
    int count = 0;
    while (fgets(line, sizeof line, manual)) {
        if (strncmp(line, "## ", 3) == 0) in_section = strncmp(line, "## Order", 8) == 0;
        if (!in_section || sscanf(line, "| `%63[^`]` | %63s", name, when) != 2) continue;
        require(count < mari_pass_count);
        assert_string_equal(name, mari_passes[count].name);
        assert_int_equal(strcmp(when, "Always") == 0, mari_passes[count].is_wanted == NULL);
        count++;
    }
    fclose(manual);
    assert_int_equal(count, mari_pass_count);
}

typedef struct progress_log {
    char stages[512]; /* each followed by a comma */
    char stage[64];
    float done;
    const char *cancel_at; /* a stage, or NULL */
    float cancel_after;    /* the share of that stage that may pass */
    bool cancelled;
} progress_log;

static bool log_progress(void *context, const char *stage, float done)
{
    progress_log *log = context;
    assert_false(log->cancelled);
    if (strcmp(stage, log->stage) != 0) {
        assert_true(done == 0.0f && (log->stage[0] == '\0' || log->done == 1.0f));
        size_t used = strlen(log->stages);
        snprintf(log->stages + used, sizeof log->stages - used, "%s,", stage);
        snprintf(log->stage, sizeof log->stage, "%s", stage);
    } else {
        assert_true(done >= log->done && done <= 1.0f);
    }
    log->done = done;
    log->cancelled =
        log->cancel_at && strcmp(stage, log->cancel_at) == 0 && done > log->cancel_after;
    return !log->cancelled;
}

/* A short clip, with every pass on. */
static mari_retarget_options every_pass(progress_log *log)
{
    mari_retarget_options options = mari_retarget_defaults();
    options.end = 0.2f;
    options.ragdoll.start = 0.1f;
    options.cycles = 2;
    options.ragdoll.most_seconds = 0.1f;
    options.cloth.materials = "skirt";
    static mari_edit nod;
    nod = mari_edit_defaults(MARI_EDIT_TURN, MARI_BONE_HEAD);
    options.edits = &nod;
    options.edit_count = 1;
    static const mari_hold fist = {.prop = "leftHand", .hand = MARI_BONE_LEFT_HAND};
    options.holds = &fist;
    options.hold_count = 1;
    options.root_motion = MARI_ROOT_MOTION_EXTRACT;
    options.observer = (mari_observer){.progress = log_progress, .context = log};
    return options;
}

static void the_observer_sees_each_wanted_pass_run_from_0_to_1(void **state)
{
    (void)state;
    const mari_avatar *avatar = avatar_named(NULL);
    const mari_motion *walk = sample_motion(MARI_SAMPLE_WALK);
    progress_log log = {0};
    mari_retarget_options options = every_pass(&log);
    mari_retarget_report report;
    take_and_report(&report, avatar, walk, &options);
    const char *next = log.stages;
    for (int i = 0; i < mari_pass_count; i++) {
        size_t length = strlen(mari_passes[i].name);
        require(strncmp(next, mari_passes[i].name, length) == 0 && next[length] == ',');
        next += length + 1;
    }
    assert_string_equal(next, "");

    log = (progress_log){0};
    mari_retarget_options plain = mari_retarget_defaults();
    plain.raw = true;
    plain.loop = MARI_LOOP_OFF;
    plain.hair.enabled = false;
    plain.observer = options.observer;
    mari_take_destroy(mari_retarget(NULL, avatar, walk, 0, &plain, NULL));
    assert_string_equal(log.stages, "source,size,contacts,rotations,overrides,take,face,own "
                                    "keys,constraints,repeat,placement,");
}

/* Returns how far the stage had come. */
static float cancel(const mari_avatar *avatar, const char *stage, float after)
{
    progress_log log = {.cancel_at = stage, .cancel_after = after};
    mari_retarget_options options = every_pass(&log);
    if (strcmp(stage, "cloth") != 0) options.cloth.materials = NULL; /* it is slow */
    mari_retarget_report report;
    mari_error error;
    assert_null(
        mari_retarget(&report, avatar, sample_motion(MARI_SAMPLE_WALK), 0, &options, &error));
    assert_int_equal(error.code, MARI_ERROR_CANCELLED);
    assert_string_equal(log.stage, stage);
    return log.done;
}

static void any_pass_can_be_cancelled_and_the_long_ones_midway(void **state)
{
    (void)state;
    const mari_avatar *avatar = avatar_named(NULL);
    for (int i = 0; i < mari_pass_count; i++) cancel(avatar, mari_passes[i].name, -1.0f);
    static const char *const long_ones[] = {"ground", "arms", "hair", "cloth"};
    for (int i = 0; i < MARI_COUNT_OF(long_ones); i++)
        assert_at_most(cancel(avatar, long_ones[i], 0.0f), 0.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manual_lists_the_passes_in_their_order),
        cmocka_unit_test(the_observer_sees_each_wanted_pass_run_from_0_to_1),
        cmocka_unit_test(any_pass_can_be_cancelled_and_the_long_ones_midway),
    };
    return cmocka_run_group_tests(tests, NULL, release_all);
}
