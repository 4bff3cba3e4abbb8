#include "cli.h"

#include "base/text.h"
#include "manual.h"
#include <stdio.h>
#include <string.h>

#ifdef MARI_NO_OPENGL
#define IF_OPENGL(row)
#else
#define IF_OPENGL(row) row
#endif

/* In the order in which help lists them. */
/* clang-format off */
#define COMMANDS(X) \
    X(demo) \
    X(inspect) \
    X(rig) \
    X(retarget) \
    X(bake) \
    IF_OPENGL(X(render)) \
    X(pack) \
    X(package) \
    X(batch) \
    X(bench) \
    /* end of the list */
/* clang-format on */

#define DECLARE(name) extern const cli_command cli_##name;
#define ROW(name) &cli_##name,
COMMANDS(DECLARE)
static const cli_command *const commands[] = {COMMANDS(ROW) NULL};

static void print_overview(FILE *stream)
{
    fputs("Marionette puts humanoid motion on VRM avatars, and bakes it for crowds.\n\n"
          "Usage: marionette COMMAND [arguments]\n\n",
          stream);
    for (const cli_command *const *command = commands; *command; command++) {
        fprintf(stream, "  %-9s %s\n", (*command)->name, (*command)->summary);
    }
    fputs("\n'marionette COMMAND --help' lists the options of a command. Start with 'marionette "
          "demo'.\n",
          stream);
}

static const cli_command *find_command(const char *name)
{
    mari_suggestion nearest = {0};
    for (const cli_command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0) return *command;
        mari_text_suggest(&nearest, name, (*command)->name);
    }
    mari_error error;
    if (strcmp(name, "render") == 0) {
        mari_error_set(&error, MARI_ERROR_UNSUPPORTED,
                       "this build has no 'render' command, because it has no OpenGL; make "
                       "pictures in the browser studio, or with a build that has OpenGL");
    } else {
        mari_error_set(&error, MARI_ERROR_INVALID,
                       nearest.text ? "there is no command '%s'; did you mean '%s'?"
                                    : "there is no command '%s'; try '%s'",
                       name, nearest.text ? nearest.text : "marionette --help");
    }
    cli_fail(&error);
    return NULL;
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static int run_command(const cli_command *command, int count, char **words)
{
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
        if (!asks_for_help(words[i])) continue;
        cli_print_help(command);
        return CLI_DONE;
    }
    mari_recipe recipe = mari_recipe_begin(command->tables);
    mari_error error;
    int status;
    if (cli_parse(&recipe, command, count, words, &error)) {
        status = command->run(&recipe);
    } else {
        status = cli_fail(&error);
        if (error.code == MARI_ERROR_INVALID) {
            fprintf(stderr, "Usage: marionette %s %s\n", command->name, command->arguments);
            status = CLI_USAGE;
        }
    }
    mari_recipe_release(&recipe);
    return status;
}

static int run(int count, char **words)
{
    if (count < 2) {
        print_overview(stderr);
        return CLI_USAGE;
    }
    if (strcmp(words[1], "--version") == 0) {
        puts("marionette " MARI_VERSION);
        return CLI_DONE;
    }
    if (strcmp(words[1], "--manual") == 0) {
        bool markdown = count > 2 && strcmp(words[2], "markdown") == 0;
        cli_print_manual(markdown ? &cli_manual_markdown : &cli_manual_roff, commands);
        return CLI_DONE;
    }
    if (strcmp(words[1], "--bash-completion") == 0) {
        cli_print_completion(commands);
        return CLI_DONE;
    }
    bool help = asks_for_help(words[1]) || strcmp(words[1], "help") == 0;
    if (help && count == 2) {
        print_overview(stdout);
        return CLI_DONE;
    }
    const cli_command *command = find_command(words[help ? 2 : 1]);
    if (!command) return CLI_USAGE;
    if (!help) return run_command(command, count - 2, words + 2);
    cli_print_help(command);
    return CLI_DONE;
}

int cli_main(int count, char **words)
{
    int status = run(count, words);
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    fputs("marionette: cannot write to standard output\n", stderr);
    return CLI_FAILED;
}
