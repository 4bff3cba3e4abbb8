/* What the commands share. Each command is one <name>_command.c and one row in main.c. */
#ifndef MARI_CLI_H
#define MARI_CLI_H

#include "job/job.h"

enum { CLI_DONE, CLI_FAILED, CLI_USAGE, CLI_LIMIT_MISSED };

typedef struct cli_command {
    const char *name;
    const char *arguments; /* as the usage line shows them */
    const char *summary;
    const char *example;                    /* what follows "marionette " */
    const mari_option_table *const *tables; /* its options; ends with NULL */
    int least_inputs, most_inputs;
    bool needs_output;                     /* a setting called "output", for which -o is short */
    int (*run)(const mari_recipe *recipe); /* returns the exit status */
} cli_command;

/* The whole program, which start_<system>.c calls with words in UTF-8. Returns the exit status. */
int cli_main(int count, char **words);

/* Fills the recipe from the words after the command's name. */
bool cli_parse(mari_recipe *recipe, const cli_command *command, int count, char **words,
               mari_error *error);

void cli_print_help(const cli_command *command);

typedef struct cli_text {
    char text[640];
} cli_text;

/* What the manual says of an option. The range, with its unit, and the default may be empty. */
typedef struct cli_help {
    cli_text purpose, range, usual;
} cli_help;

cli_help cli_describe(const mari_option_table *table, const mari_option *option);

/* The same as one paragraph. */
cli_text cli_paragraph(const mari_option_table *table, const mari_option *option);

/* The option that names a recipe file, for the commands that run a job. */
extern const mari_option_table cli_recipe_table;

/* Prints a script for bash that completes `commands`, which ends with NULL. */
void cli_print_completion(const cli_command *const *commands);

/* Prints warnings, and progress: as a bar on a terminal, and as plain lines in a log. */
mari_observer cli_observer(void);

/* Prints the error and returns CLI_FAILED. */
int cli_fail(const mari_error *error);

/* Prints the text to standard output, with no control character but line feeds, and releases it. */
void cli_print(mari_buffer *text);

/* The whole of a command that runs a job. Returns the exit status. */
int cli_run_job(const mari_recipe *recipe, mari_output output);

#endif
