#include "manual.h"

#include "job/option_tables.h"
#include "job/recipe_file.h"
#include <stdio.h>

static bool has_table(const mari_option_table *const *tables, const mari_option_table *wanted)
{
    while (*tables && *tables != wanted) tables++;
    return *tables != NULL;
}

/* The list from its first command that has the table; it is empty when none has. */
static const cli_command *const *first_with(const cli_command *const *commands,
                                            const mari_option_table *table)
{
    while (*commands && !has_table((*commands)->tables, table)) commands++;
    return commands;
}

/* Some command must have the table. */
static bool is_shared(const cli_command *const *commands, const mari_option_table *table)
{
    return *first_with(first_with(commands, table) + 1, table) != NULL;
}

static const char *place_in_recipe(const mari_option_table *table)
{
    if (has_table(mari_clip_tables, table))
        return "In a recipe, these go under \"options\" for all clips, or under one clip.";
    if (has_table(mari_recipe_tables, table)) return "In a recipe, these go under \"options\".";
    return NULL;
}

static void print_table(const cli_manual_style *style, const mari_option_table *table)
{
    style->group(table->title);
    if (place_in_recipe(table)) style->paragraph(place_in_recipe(table));
    style->options(table);
}

static void print_command(const cli_manual_style *style, const cli_command *command,
                          const cli_command *const *commands)
{
    cli_text line;
    style->section(command->name);
    style->paragraph(command->summary);
    snprintf(line.text, sizeof line.text, "marionette %s %s", command->name, command->arguments);
    style->command(line.text);
    style->paragraph("For example:");
    snprintf(line.text, sizeof line.text, "marionette %s", command->example);
    style->command(line.text);
    int listed = 0;
    for (const mari_option_table *const *table = command->tables; *table; table++) {
        if (!is_shared(commands, *table)) continue;
        if (listed++ == 0) style->paragraph("This command also takes these shared options:");
        style->reference((*table)->title);
    }
    for (const mari_option_table *const *table = command->tables; *table; table++) {
        if (!is_shared(commands, *table)) print_table(style, *table);
    }
}

/* Each table is printed with the last command that has it, which leaves the most general ones
 * at the end. */
static void print_shared(const cli_manual_style *style, const cli_command *const *commands)
{
    style->section("Shared options");
    for (const cli_command *const *command = commands; *command; command++) {
        for (const mari_option_table *const *table = (*command)->tables; *table; table++) {
            if (is_shared(commands, *table) && !*first_with(command + 1, *table))
                print_table(style, *table);
        }
    }
}

void cli_print_manual(const cli_manual_style *style, const cli_command *const *commands)
{
    fputs(style->opening, stdout);
    for (const cli_command *const *command = commands; *command; command++)
        print_command(style, *command, commands);
    print_shared(style, commands);
    fputs(style->closing, stdout);
}
