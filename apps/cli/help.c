/* A command's --help, from the tables that it parses with. */
#include "cli.h"

#include <stdio.h>
#include <string.h>

static void append(cli_help *help, const char *before, const char *text, const char *after)
{
    size_t used = strlen(help->text);
    if (*text) snprintf(help->text + used, sizeof help->text - used, "%s%s%s", before, text, after);
}

cli_help cli_describe(const mari_option_table *table, const mari_option *option)
{
    cli_help help = {""};
    append(&help, "", option->help, option->repeats ? " It may repeat." : "");
    if (strcmp(option->name, "output") == 0) append(&help, " ", "Its short form is -o.", "");
    if (option->kind == MARI_OPTION_FLAG) return help;
    mari_option_text usual = mari_option_default(table, option, MARI_OUTPUT_FILE);
    bool varies = mari_option_default_varies(table, option);
    append(&help, " [", option->unset ? option->unset : usual.text, varies ? "; " : "]");
    if (varies)
        append(&help, "", mari_option_default(table, option, MARI_OUTPUT_BAKE).text,
               " for a bake or a package]");
    return help;
}

static void print_option(const mari_option_table *table, const mari_option *option)
{
    enum { help_column = 32, help_width = 68 };
    const char *value = mari_option_placeholder(option);
    int used = printf("  --%s%s%s", option->name, value ? " " : "", value ? value : "");
    if (used >= help_column) {
        putchar('\n');
        used = 0;
    }
    cli_help help = cli_describe(table, option);
    for (const char *rest = help.text; *rest; used = 0) {
        int length = (int)strlen(rest);
        if (length > help_width) {
            for (length = help_width; length > 1 && rest[length] != ' ';) length--;
        }
        printf("%*s%.*s\n", help_column - used, "", length, rest);
        rest += length + (rest[length] == ' ');
    }
}

void cli_print_help(const cli_command *command)
{
    printf("%s\n\nUsage:   marionette %s %s\nExample: marionette %s\n", command->summary,
           command->name, command->arguments, command->example);
    for (const mari_option_table *const *table = command->tables; *table; table++) {
        printf("\n%s:\n", (*table)->title);
        for (int i = 0; i < (*table)->row_count; i++) print_option(*table, &(*table)->rows[i]);
    }
}
