/* A command's --help, from the tables that it parses with. */
#include "cli.h"

#include <stdio.h>

const char *cli_value_of(const mari_option *option)
{
    return option->kind == MARI_OPTION_SWITCH ? "on|off" : option->value;
}

static void print_setting(const mari_option *option)
{
    enum { help_column = 32 };
    const char *value = cli_value_of(option);
    int used = printf("  --%s%s%s", option->name, value ? " " : "", value ? value : "");
    if (used >= help_column) {
        putchar('\n');
        used = 0;
    }
    printf("%*s%s\n", help_column - used, "", option->help);
}

void cli_print_help(const cli_command *command)
{
    printf("%s\n\nUsage:   marionette %s %s\nExample: marionette %s\n", command->summary,
           command->name, command->arguments, command->example);
    for (const mari_option_table *const *table = command->tables; *table; table++) {
        printf("\n%s:\n", (*table)->title);
        for (int i = 0; i < (*table)->row_count; i++) print_setting(&(*table)->rows[i]);
    }
}
