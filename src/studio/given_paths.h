/* What opening and saving given files share. */
#ifndef MARI_STUDIO_GIVEN_PATHS_H
#define MARI_STUDIO_GIVEN_PATHS_H

#include "studio/given.h"

typedef struct mari_path_list {
    int count, capacity;
    const char **paths;
} mari_path_list;

/* The first adds a copy of one path, and the second of all that a recipe reads. The arena notes a
 * failure. */
void mari_path_list_add(mari_path_list *list, mari_arena *arena, const char *path);
void mari_path_list_add_named(mari_path_list *list, mari_arena *arena, const mari_recipe *recipe);

/* A lot has no place for what is written, and keeps no folder but those of motions. */
static inline bool mari_given_reads_file(const mari_recipe_entry *entry)
{
    return entry->input && entry->option->path_use == MARI_PATH_READS_FILE;
}

/* Whether both are in the inbox, and the user knows them by one name. */
bool mari_given_same_name(const char *a, const char *b, const char *inbox);

#endif
