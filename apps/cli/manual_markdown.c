/* The manual as docs/reference/options.md. */
#include "manual.h"

#include "base/text.h"
#include <stdio.h>
#include <string.h>

static const char opening[] =
    "# Commands and options\n\n"
    "This page is generated from the program's option tables. Do not edit it. To update it, run\n"
    "`build/marionette --manual markdown > docs/reference/options.md`.\n\n"
    "`marionette COMMAND --help` prints the same text for one command. [The command](command.md)\n"
    "explains exit statuses and recipes.\n\n"
    "- Write a value as `--fps 60` or `--fps=60`.\n"
    "- An option that shows no value, such as `--mirror`, is off until you give it.\n"
    "- In a recipe, the key of an option is its name without the two dashes: `\"fps\": 60`,\n"
    "  `\"mirror\": true`. An option that you can give more than once takes a list.\n"
    "- Options that several commands take are listed once, under\n"
    "  [Shared options](#shared-options).\n";

/* Prints `text` with a backslash before each of the `special` characters, and then `after`. */
static void print_escaped(const char *text, const char *special, const char *after)
{
    for (; *text; text++) {
        if (strchr(special, *text)) putchar('\\');
        putchar(*text);
    }
    fputs(after, stdout);
}

static const char markup[] = "\\|*<`";

static void print_section(const char *title)
{
    printf("\n## %s\n", title);
}

static void print_group(const char *title)
{
    printf("\n### %s\n", title);
}

static void print_paragraph(const char *text)
{
    putchar('\n');
    print_escaped(text, markup, "\n");
}

static void print_command(const char *text)
{
    printf("\n    %s\n", text);
}

/* A heading's anchor is its text in lower case, with dashes for spaces and no punctuation. */
static void print_reference(const char *title)
{
    printf("- [%s](#", title);
    for (const char *at = title; *at; at++) {
        char letter = mari_ascii_lower(*at);
        if (letter == ' ' || letter == '-') putchar('-');
        if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) putchar(letter);
    }
    puts(")");
}

static void print_options(const mari_option_table *table)
{
    puts("\n| Option | What it does | Range | Default |\n| --- | --- | --- | --- |");
    for (int i = 0; i < table->row_count; i++) {
        const mari_option *option = &table->rows[i];
        const char *value = mari_option_placeholder(option);
        cli_help help = cli_describe(table, option);
        printf("| `--%s%s", option->name, value ? " " : "");
        print_escaped(value ? value : "", "|", "` | ");
        print_escaped(help.purpose.text, markup, " | ");
        print_escaped(help.range.text, markup, " | ");
        print_escaped(help.usual.text, markup, " |\n");
    }
}

const cli_manual_style cli_manual_markdown = {.opening = opening,
                                              .closing = "",
                                              .section = print_section,
                                              .group = print_group,
                                              .paragraph = print_paragraph,
                                              .command = print_command,
                                              .reference = print_reference,
                                              .options = print_options};
