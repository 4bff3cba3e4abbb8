#include "cli.h"

#include "job/batch.h"
#include "support/threads.h"

typedef struct batch_settings {
    mari_batch_options options;
    const char *encoding;
} batch_settings;

static bool parse_shard(void *field, const char *text, mari_arena *arena, mari_error *error)
{
    (void)arena;
    mari_batch_options *options = field;
    float numbers[2] = {0};
    if (!mari_option_numbers(numbers, 2, '/', text) || numbers[0] < 1.0f ||
        numbers[0] > numbers[1] || numbers[1] > 1e7f || numbers[0] != floorf(numbers[0]) ||
        numbers[1] != floorf(numbers[1])) {
        return mari_fail(error, MARI_ERROR_INVALID, "give I/N, with I from 1 to N, such as 2/8");
    }
    options->shard = (int)numbers[0];
    options->shard_count = (int)numbers[1];
    return true;
}

static const mari_option rows[] = {
    {"shard", "Shard", MARI_OPTION_CUSTOM, 0,
     "Split the work into N equal parts, and do only part I, counting from 1. Use this to share "
     "the work between machines.",
     "I/N", .unset = "1/1", .parse = parse_shard},
    {"jobs", "Jobs", MARI_OPTION_INT, offsetof(batch_settings, options.thread_count),
     "The number of pairs of an avatar and a motion to process at the same time.", .low = 1,
     .high = 256, .unset = "one for each core"},
    {"encoding", "Text encoding", MARI_OPTION_TEXT, offsetof(batch_settings, encoding),
     "The text encoding of the job file and its inputs, such as shift_jis (Japanese) or cp949 "
     "(Korean).",
     "NAME", .unset = "what the file declares, or UTF-8, or a guess"},
};

static const mari_option_table table = MARI_OPTION_TABLE("Options", rows, batch_settings, NULL);

static int run(const mari_recipe *recipe)
{
    mari_error error;
    batch_settings settings = {{1, 1, mari_thread_count(), cli_observer()}, NULL};
    mari_batch_plan plan;
    mari_buffer summary = {0};
    int totals[MARI_BATCH_OUTCOME_COUNT];
    mari_recipe_fill(&settings, &table, recipe, NULL, NULL, NULL); /* it has been checked */
    bool done = mari_batch_plan_load(&plan, recipe->inputs[0], settings.encoding,
                                     &settings.options.observer, &error) &&
                mari_batch_run(totals, &summary, &plan, &settings.options, &error);
    mari_recipe_release(&plan.recipe);
    if (!done) {
        mari_buffer_release(&summary);
        return cli_fail(&error);
    }
    cli_print(&summary);
    return totals[MARI_BATCH_FAILED]         ? CLI_FAILED
           : totals[MARI_BATCH_LIMIT_MISSED] ? CLI_LIMIT_MISSED
                                             : CLI_DONE;
}

static const mari_option_table *const tables[] = {&table, NULL};

const cli_command cli_batch = {
    .name = "batch",
    .arguments = "JOBS.json [--shard I/N] [--jobs N]",
    .summary =
        "Put many motions on many avatars. A run that was stopped continues where it stopped.",
    .example = "batch jobs.json    # {\"avatars\": [\"vrm/\"], \"motions\": [\"fbx/\"], "
               "\"output\": \"out\"}",
    .tables = tables,
    .least_inputs = 1,
    .most_inputs = 1,
    .run = run};
