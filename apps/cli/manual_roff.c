/* The manual as a page for man. */
#include "manual.h"

#include <stdio.h>

static const char opening[] =
    ".TH MARIONETTE 1 \"\" \"marionette " MARI_VERSION "\" \"User Commands\"\n"
    ".nh\n.ad l\n"
    ".SH NAME\n"
    "marionette \\- put humanoid motion on VRM avatars, and bake it for crowds\n"
    ".SH SYNOPSIS\n"
    ".B marionette\n.I COMMAND\n.RI [ arguments ]\n.br\n"
    ".B marionette\n.RI [ COMMAND ]\n.B \\-\\-help\n.br\n"
    ".B marionette\n.BR \\-\\-version \" | \" \\-\\-manual \" [\" markdown \"] | \" "
    "\\-\\-bash\\-completion\n"
    ".SH DESCRIPTION\n"
    "Start with\n.BR \"marionette demo\" ,\nwhich needs no files.\n"
    "Marionette recognises the type of a file from its content.\n"
    "A MOTION can be a file or a folder of files.\n"
    "Results go to standard output. Progress, warnings and errors go to standard error.\n"
    "An output is written completely or not at all, and it never replaces an input.\n"
    "In a recipe, the key of an option is its name without the two dashes.\n"
    ".SH COMMANDS\n";

static const char closing[] =
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nThe command succeeded.\n"
    ".TP\n.B 1\nAn input or output could not be used.\n"
    ".TP\n.B 2\nThe command line has a mistake.\n"
    ".TP\n.B 3\nThe result exceeds a quality limit. The output is still written.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B MARIONETTE_SIMD\nThe instruction set to use, if the processor has it: "
    "scalar, sse2, avx2, avx512 or neon.\n"
    ".TP\n.B MARIONETTE_THREADS\nThe number of threads. The default is one for each core.\n"
    ".TP\n.B MARIONETTE_LOG_SECONDS\nThe number of seconds between lines of progress in a log. "
    "The default is 10.\n"
    ".SH SEE ALSO\n"
    ".B marionette\\-studio\ndoes the same work in a window.\n"
    "The full manual is in\n.I share/doc/marionette/docs\nunder the installation prefix.\n";

/* Prints `text` so that roff sets each character as typed, between two pieces of markup. */
static void print_text(const char *before, const char *text, const char *after)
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
    fputs(after, stdout);
}

static void print_section(const char *title)
{
    print_text(".SS ", title, "\n");
}

static void print_group(const char *title)
{
    print_text(".PP\n\\fI", title, "\\fR\n");
}

static void print_paragraph(const char *text)
{
    print_text(".PP\n", text, "\n");
}

static void print_command(const char *text)
{
    print_text(".IP\n\\fB", text, "\\fR\n");
}

static void print_reference(const char *title)
{
    print_text(".br\n  \\fI", title, "\\fR\n");
}

static void print_options(const mari_option_table *table)
{
    puts(".RS 2");
    for (int i = 0; i < table->row_count; i++) {
        const mari_option *option = &table->rows[i];
        const char *value = mari_option_placeholder(option);
        print_text(".TP\n\\fB\\-\\-", option->name, "");
        if (value) print_text(" \\fI", value, "");
        print_text("\\fR\n", cli_paragraph(table, option).text, "\n");
    }
    puts(".RE");
}

const cli_manual_style cli_manual_roff = {.opening = opening,
                                          .closing = closing,
                                          .section = print_section,
                                          .group = print_group,
                                          .paragraph = print_paragraph,
                                          .command = print_command,
                                          .reference = print_reference,
                                          .options = print_options};
