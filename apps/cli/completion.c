/* Completion for bash, from the tables that the commands parse with. */
#include "cli.h"

#include <stdio.h>

static const char opening[] =
    "# shellcheck shell=bash\n"
    "# Completion for marionette " MARI_VERSION ", as 'marionette --bash-completion' prints it.\n"
    "_marionette() {\n"
    "  # Each option's value is a list of choices, '/' for a path, '?' for other text, or ''.\n"
    "  local -A options=()\n"
    "  case ${COMP_WORDS[1]} in\n";

static const char closing[] =
    "  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words=/\n"
    "  # bash splits --name=value into three words.\n"
    "  if [[ $word == = ]]; then\n"
    "    word=\n"
    "  elif [[ $before == = ]]; then\n"
    "    before=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "  fi\n"
    "  if ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then\n"
    "    words=$commands\n"
    "    [[ $word != -* ]] || words='--help --version --manual --bash-completion'\n"
    "  elif [[ $before == --* && ${options[$before]-} ]]; then\n"
    "    words=${options[$before]//|/ }\n"
    "  elif [[ $word == -* ]]; then\n"
    "    words=\"${!options[*]} --help\"\n"
    "  fi\n"
    "  COMPREPLY=()\n"
    "  case $words in\n"
    "    /) compopt -o default ;;\n"
    "    '?') ;;\n"
    "    *) mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\") ;;\n"
    "  esac\n"
    "}\n"
    "complete -F _marionette marionette\n";

static const char *completion_of(const mari_option *option)
{
    switch (option->kind) {
    case MARI_OPTION_FLAG: return "";
    case MARI_OPTION_PATH: return "/";
    case MARI_OPTION_SWITCH:
    case MARI_OPTION_CHOICE: return mari_option_placeholder(option);
    default: return "?";
    }
}

static void print_options(const cli_command *command)
{
    printf("    %s) options=(\n", command->name);
    for (const mari_option_table *const *table = command->tables; *table; table++) {
        for (int i = 0; i < (*table)->row_count; i++) {
            const mari_option *option = &(*table)->rows[i];
            printf("      ['--%s']='%s'\n", option->name, completion_of(option));
        }
    }
    puts("    ) ;;");
}

void cli_print_completion(const cli_command *const *commands)
{
    fputs(opening, stdout);
    for (int i = 0; commands[i]; i++) print_options(commands[i]);
    fputs("  esac\n  local commands='help", stdout);
    for (int i = 0; commands[i]; i++) printf(" %s", commands[i]->name);
    puts("'");
    fputs(closing, stdout);
}
