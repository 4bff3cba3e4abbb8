/* From the words of a command line to a recipe. */
#include "cli.h"

#include "job/recipe_file.h"
#include "support/wildcard.h"
#include <string.h>

/* Takes "--name", "--name value", "--name=value" or "-o value", and moves `at` past it. */
static bool parse_option(mari_recipe *recipe, int *at, int count, char **words, mari_error *error)
{
    const char *word = words[(*at)++];
    const char *start = strcmp(word, "-o") == 0 ? "output" : word + strspn(word, "-");
    size_t length = strcspn(start, "=");
    const char *name = mari_arena_text(&recipe->arena, start, length);
    if (!name) return mari_arena_fail(&recipe->arena, error);
    const mari_option *option = mari_recipe_find(recipe, name, error);
    if (!option) return false;
    const char *text = "on";
    if (start[length]) {
        text = start + length + 1;
    } else if (option->kind != MARI_OPTION_FLAG) {
        if (*at == count || strncmp(words[*at], "--", 2) == 0) {
            return mari_fail(error, MARI_ERROR_INVALID, "%s needs a value: %s", word,
                             mari_option_placeholder(option));
        }
        text = words[(*at)++];
    }
    if (!*text) return mari_fail(error, MARI_ERROR_INVALID, "--%s was given an empty value", name);
    return mari_recipe_set(recipe, name, text, NULL, error);
}

static bool parse_input(mari_recipe *recipe, const char *word, mari_error *error)
{
    char **paths;
    int count;
    bool done = mari_wildcard_expand(&paths, &count, &recipe->arena, word, error);
    for (int i = 0; done && i < count; i++) done = mari_recipe_add_input(recipe, paths[i], error);
    return done;
}

bool cli_parse(mari_recipe *recipe, const cli_command *command, int count, char **words,
               mari_error *error)
{
    bool options_ended = false;
    for (int at = 0; at < count;) {
        if (!options_ended && strcmp(words[at], "--") == 0) {
            options_ended = true;
            at++;
        } else if (!options_ended && words[at][0] == '-' && words[at][1]) {
            if (!parse_option(recipe, &at, count, words, error)) return false;
        } else if (!parse_input(recipe, words[at++], error)) {
            return false;
        }
    }
    const char *file = mari_recipe_get(recipe, "recipe", NULL);
    mari_observer observer = cli_observer();
    if (file && !mari_recipe_load(recipe, file, &observer, error)) {
        if (error->code == MARI_ERROR_INVALID)
            error->code = MARI_ERROR_CORRUPT; /* the file's fault */
        return false;
    }
    bool line_alone = recipe->input_count == 1 && mari_recipe_get(recipe, "speech", NULL);
    if (recipe->input_count < command->least_inputs && !line_alone) {
        if (recipe->input_count && mari_recipe_recognise(NULL, recipe->inputs[0]))
            return mari_fail(error, MARI_ERROR_INVALID,
                             "this file is a recipe; give it as --recipe FILE");
        return mari_fail(error, MARI_ERROR_INVALID, "the command needs more input files");
    }
    if (recipe->input_count > command->most_inputs) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "'%s' is one input too many; if it is the value of an option, put the "
                         "option's name before it",
                         recipe->inputs[command->most_inputs]);
    }
    if (command->needs_output && !mari_recipe_get(recipe, "output", NULL)) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "no output was given; add -o and the path to write to");
    }
    return true;
}
