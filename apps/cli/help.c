/* What the option tables say of each option, and a command's --help. */
#include "cli.h"

#include <stdio.h>
#include <string.h>

/* Adds nothing when `text` is NULL or empty. */
static void append(cli_text *out, const char *before, const char *text, const char *after)
{
    size_t used = strlen(out->text);
    if (text && *text)
        snprintf(out->text + used, sizeof out->text - used, "%s%s%s", before, text, after);
}

static cli_text range_of(const mari_option *option)
{
    cli_text range = {""};
    if (option->low >= option->high) return range;
    append(&range, "", mari_number_shortest(option->low).text, " to ");
    append(&range, "", mari_number_shortest(option->high).text, "");
    append(&range, " ", mari_unit_name(option->unit), "");
    return range;
}

static cli_text default_of(const mari_option_table *table, const mari_option *option)
{
    cli_text usual = {""};
    if (option->kind == MARI_OPTION_FLAG) return usual;
    append(&usual, "", option->unset, "");
    append(&usual, "", mari_option_default(table, option, MARI_OUTPUT_FILE).text, "");
    if (mari_option_default_varies(table, option)) {
        append(&usual, ", or ", mari_option_default(table, option, MARI_OUTPUT_BAKE).text,
               " for a bake or a package");
    }
    return usual;
}

cli_help cli_describe(const mari_option_table *table, const mari_option *option)
{
    cli_help help = {.range = range_of(option), .usual = default_of(table, option)};
    append(&help.purpose, "", option->help, "");
    if (option->repeats) append(&help.purpose, " ", "You can give it more than once.", "");
    if (option->needs_clip) append(&help.purpose, " ", "Set it for one clip, in a recipe.", "");
    if (strcmp(option->name, "output") == 0)
        append(&help.purpose, " ", "Its short form is -o.", "");
    return help;
}

cli_text cli_paragraph(const mari_option_table *table, const mari_option *option)
{
    cli_help help = cli_describe(table, option);
    append(&help.purpose, " Range: ", help.range.text, ".");
    append(&help.purpose, " Default: ", help.usual.text, ".");
    return help.purpose;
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
    cli_text help = cli_paragraph(table, option);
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
