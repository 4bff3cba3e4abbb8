/* The manual page, in roff, from the tables that the commands parse with. */
#include "cli.h"

#include <stdio.h>

static const char opening[] =
    ".TH MARIONETTE 1 \"\" \"marionette " MARI_VERSION "\" \"User Commands\"\n"
    ".nh\n.ad l\n"
    ".SH NAME\n"
    "marionette \\- put humanoid motion on VRM avatars, and bake it for crowds\n"
    ".SH SYNOPSIS\n"
    ".B marionette\n.I COMMAND\n.RI [ arguments ]\n.br\n"
    ".B marionette\n.RI [ COMMAND ]\n.B \\-\\-help\n.br\n"
    ".B marionette\n.BR \\-\\-version \" | \" \\-\\-manual \" | \" \\-\\-bash\\-completion\n"
    ".SH DESCRIPTION\n"
    "Start with\n.BR \"marionette demo\" ,\nwhich needs no files.\n"
    "A file's type is told by its content, and a MOTION may be a folder.\n"
    "Results go to standard output; progress, warnings and errors to standard error.\n"
    "An output appears whole or not at all, and never replaces an input.\n"
    "Defaults are in brackets.\n"
    ".SH COMMANDS\n";

static const char closing[] =
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nDone.\n"
    ".TP\n.B 1\nAn input or output could not be used.\n"
    ".TP\n.B 2\nWrong usage.\n"
    ".TP\n.B 3\nA quality limit was missed. The output is still written.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B MARIONETTE_SIMD\nForces scalar, sse2, avx2, avx512 or neon, if the processor has it.\n"
    ".TP\n.B MARIONETTE_THREADS\nThe number of threads. By default, one a core.\n"
    ".TP\n.B MARIONETTE_LOG_SECONDS\nThe seconds between lines of progress in a log. By default, "
    "10.\n"
    ".SH SEE ALSO\n"
    ".B marionette\\-studio\ndoes the same work in a window.\n"
    "The full manual is in\n.I share/doc/marionette/docs\nunder the installation prefix.\n";

/* Prints `before` as it is, and then `text` so that roff sets each character as typed. */
static void print_text(const char *before, const char *text)
{
    static const char *const escapes[128] = {
        ['-'] = "\\-", ['\\'] = "\\e", ['\''] = "\\(aq", ['"'] = "\\(dq", ['|'] = "|\\:"};
    printf("%s\\&", before);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < MARI_COUNT_OF(escapes) && escapes[*at]) {
            fputs(escapes[*at], stdout);
        } else {
            putchar(*at);
        }
    }
}

static void print_table(const mari_option_table *table)
{
    print_text(".PP\n", table->title);
    puts(":\n.RS 2");
    for (int i = 0; i < table->row_count; i++) {
        const mari_option *option = &table->rows[i];
        print_text(".TP\n\\fB\\-\\-", option->name);
        if (mari_option_placeholder(option)) print_text(" \\fI", mari_option_placeholder(option));
        print_text("\\fR\n", cli_describe(table, option).text);
        putchar('\n');
    }
    puts(".RE");
}

/* The first command that has the table, which some command must. */
static const cli_command *first_with(const cli_command *const *commands,
                                     const mari_option_table *wanted)
{
    for (;; commands++) {
        for (const mari_option_table *const *table = (*commands)->tables; *table; table++) {
            if (*table == wanted) return *commands;
        }
    }
}

static void print_command(const cli_command *command, const cli_command *const *commands)
{
    print_text(".SS ", command->name);
    print_text("\n\\fBmarionette ", command->name);
    print_text("\\fR ", command->arguments);
    print_text("\n.PP\n", command->summary);
    print_text("\nFor example:\n.IP\nmarionette ", command->example);
    puts("\n.PP");
    for (const mari_option_table *const *table = command->tables; *table; table++) {
        const cli_command *first = first_with(commands, *table);
        if (first == command) continue;
        print_text("", (*table)->title);
        printf(": as for \\fB%s\\fR.\n.br\n", first->name);
    }
    for (const mari_option_table *const *table = command->tables; *table; table++) {
        if (first_with(commands, *table) == command) print_table(*table);
    }
}

void cli_print_manual(const cli_command *const *commands)
{
    fputs(opening, stdout);
    for (const cli_command *const *command = commands; *command; command++) {
        print_command(*command, commands);
    }
    fputs(closing, stdout);
}
