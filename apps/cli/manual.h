/* The manual of all commands and options. manual.c decides what it says, and a style prints it. */
#ifndef MARI_CLI_MANUAL_H
#define MARI_CLI_MANUAL_H

#include "cli.h"

typedef struct cli_manual_style {
    const char *opening, *closing;
    void (*section)(const char *title);   /* starts a command, or the shared options */
    void (*group)(const char *title);     /* starts a table of options */
    void (*paragraph)(const char *text);  /* plain text, which the style escapes */
    void (*command)(const char *text);    /* a command line */
    void (*reference)(const char *title); /* one item in a list of groups */
    void (*options)(const mari_option_table *table);
} cli_manual_style;

/* The page for man, and docs/reference/options.md. */
extern const cli_manual_style cli_manual_roff, cli_manual_markdown;

/* `commands` ends with NULL. */
void cli_print_manual(const cli_manual_style *style, const cli_command *const *commands);

#endif
