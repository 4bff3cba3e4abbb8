#include "asset/names.h"

#include "base/hash.h"
#include "base/text.h"
#include <string.h>

typedef struct name_entry {
    const char *name; /* NULL while the entry is free */
    int last_suffix;
} name_entry;

typedef struct name_set {
    name_entry *entries;
    size_t capacity; /* over twice the names, so a search always ends */
} name_set;

/* The entry that holds `name`, or the free one where it belongs. */
static name_entry *find_entry(const name_set *set, const char *name)
{
    size_t at = mari_hash_bytes(MARI_EMPTY_HASH, name, strlen(name)) % set->capacity;
    while (set->entries[at].name && strcmp(set->entries[at].name, name) != 0)
        at = (at + 1) % set->capacity;
    return &set->entries[at];
}

static bool claim(const name_set *set, const char *name)
{
    name_entry *entry = find_entry(set, name);
    if (entry->name) return false;
    *entry = (name_entry){name, 1};
    return true;
}

const char **mari_unique_names(mari_arena *arena, const char *const *names, int count,
                               const char *fallback)
{
    name_set set = {.capacity = 3 * (size_t)count + 1};
    set.entries = MARI_NEW(arena, name_entry, set.capacity);
    const char **unique = MARI_NEW(arena, const char *, count);
    if (!set.entries || !unique) return NULL;

    /* Given names go first, so that a made-up one never takes the place of one further on. */
    for (int i = 0; i < count; i++)
        if (names[i] && names[i][0] && claim(&set, names[i])) unique[i] = names[i];

    for (int i = 0; i < count; i++) {
        if (unique[i]) continue;
        const char *stem = names[i] && names[i][0] ? names[i] : fallback;
        unique[i] = stem;
        while (!claim(&set, unique[i])) {
            int suffix = ++find_entry(&set, stem)->last_suffix;
            unique[i] = mari_arena_format(arena, "%s_%d", stem, suffix);
            if (!unique[i]) return NULL;
        }
    }
    return unique;
}

const char **mari_unique_file_names(mari_arena *arena, const char *const *names, int count)
{
    const char **lower = MARI_NEW(arena, const char *, count);
    for (int i = 0; lower && i < count; i++) {
        char *name = mari_arena_string(arena, names[i]);
        for (char *next = name; next && *next; next++) *next = mari_ascii_lower(*next);
        lower[i] = name;
    }
    const char **unique = lower ? mari_unique_names(arena, lower, count, "_") : NULL;
    for (int i = 0; unique && !arena->failure && i < count; i++)
        unique[i] = mari_arena_format(arena, "%s%s", names[i], unique[i] + strlen(names[i]));
    return arena->failure ? NULL : unique;
}

const char *mari_names_append(mari_arena *arena, const char *list, int index, const char *name)
{
    enum { most = 40 };
    if (index == 0) return name;
    if (!list || index > most) return list;
    return mari_arena_format(arena, "%s, %s", list, index < most ? name : "...");
}
