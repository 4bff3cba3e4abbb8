#include "cli.h"

#include "base/buffer.h"
#include "bench/bench.h"

typedef struct bench_settings {
    bool json;
    float seconds;
} bench_settings;

static const mari_option rows[] = {
    {"json", MARI_OPTION_FLAG, offsetof(bench_settings, json), .help = "print JSON"},
    {"seconds", MARI_OPTION_FLOAT, offsetof(bench_settings, seconds), "N",
     "how long to measure; longer is steadier [3]", .low = 0.001f, .high = 600},
};

static const mari_option_table table = MARI_OPTION_TABLE("Options", rows, bench_settings);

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
    bench_settings settings = {.seconds = 3.0f};
    mari_load_options load = mari_load_defaults();
    load.observer = cli_observer();
    mari_bench bench = {0};
    bool done = mari_recipe_fill(&settings, &table, recipe, NULL, &arena, &error) &&
                mari_recipe_fill(&load, &mari_load_table, recipe, NULL, &arena, &error) &&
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
    .summary = "Measure the runtime on this machine, with the built-in sample or your files.",
    .example = "bench girl.vrm Walking.fbx Running.fbx",
    .tables = tables,
    .most_inputs = 32,
    .run = run};
