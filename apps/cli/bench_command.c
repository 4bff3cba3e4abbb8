#include "cli.h"

#include "base/buffer.h"
#include "bench/bench.h"

typedef struct bench_settings {
    bool json;
    float seconds;
} bench_settings;

static void defaults(void *target, mari_output output)
{
    (void)output;
    *(bench_settings *)target = (bench_settings){.seconds = 3.0f};
}

static const mari_option rows[] = {
    {"json", "JSON", MARI_OPTION_FLAG, offsetof(bench_settings, json),
     .help = "Print the results as JSON."},
    {"seconds", "Duration", MARI_OPTION_FLOAT, offsetof(bench_settings, seconds),
     "How long to measure. A longer run gives steadier results.", .unit = MARI_UNIT_SECONDS,
     .low = 0.001f, .high = 600},
};

static const mari_option_table table = MARI_OPTION_TABLE("Options", rows, bench_settings, defaults);

static bool print_bench(const mari_bench *bench, bool as_json, mari_error *error)
{
    mari_buffer text = {0};
    json_t *json = as_json ? mari_bench_json(bench) : NULL;
    if (!as_json) mari_bench_text(&text, bench);
    bool done =
        as_json ? mari_json_write(&text, json, true, error) : mari_buffer_check(&text, error);
    json_decref(json);
    cli_print(&text);
    return done;
}

static int run(const mari_recipe *recipe)
{
    mari_error error;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    bench_settings settings;
    defaults(&settings, MARI_OUTPUT_FILE);
    mari_load_options load;
    mari_observer observer = cli_observer();
    mari_bench bench = {0};
    bool done = mari_recipe_fill(&settings, &table, recipe, NULL, &arena, &error) &&
                mari_recipe_load_options(&load, recipe, &observer, &arena, &error) &&
                mari_bench_run(&bench, recipe->inputs, recipe->input_count, settings.seconds, &load,
                               &error) &&
                print_bench(&bench, settings.json, &error);
    mari_bench_release(&bench);
    mari_arena_release(&arena);
    return done ? CLI_DONE : cli_fail(&error);
}

static const mari_option_table *const tables[] = {&table, &mari_load_table, NULL};

const cli_command cli_bench = {
    .name = "bench",
    .arguments = "[AVATAR] [MOTION...] [--json]",
    .summary =
        "Measure the speed of the runtime library, with the built-in sample or your own files.",
    .example = "bench girl.vrm Walking.fbx Running.fbx",
    .tables = tables,
    .most_inputs = 32,
    .run = run};
