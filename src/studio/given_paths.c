#include "studio/given_paths.h"

#include "support/storage.h"
#include <string.h>

void mari_path_list_add(mari_path_list *list, mari_arena *arena, const char *path)
{
    path = path ? mari_arena_string(arena, path) : NULL;
    const char **paths =
        mari_arena_grow(arena, (void *)list->paths, list->count, &list->capacity, sizeof *paths);
    if (!paths || !path) return;
    list->paths = paths;
    paths[list->count++] = path;
}

void mari_path_list_add_named(mari_path_list *list, mari_arena *arena, const mari_recipe *recipe)
{
    for (int i = 0; i < recipe->input_count; i++)
        mari_path_list_add(list, arena, recipe->inputs[i]);
    for (int i = 0; i < recipe->entry_count; i++) {
        if (mari_given_reads_file(&recipe->entries[i]))
            mari_path_list_add(list, arena, recipe->entries[i].input);
    }
}

const char *mari_given_name(const char *path, const char *inbox)
{
    const char *lot = inbox ? mari_storage_below(path, inbox) : NULL;
    const char *slash = lot ? strchr(lot, '/') : NULL;
    return slash ? slash + 1 : NULL;
}

bool mari_given_same_name(const char *a, const char *b, const char *inbox)
{
    a = mari_given_name(a, inbox);
    b = mari_given_name(b, inbox);
    return a && b && strcmp(a, b) == 0;
}
