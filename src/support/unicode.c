#include "support/unicode.h"

#include "support/file.h"
#include "support/storage.h"
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

const char *mari_text_composed(mari_arena *arena, const char *text)
{
    char *composed = (char *)utf8proc_NFC((const utf8proc_uint8_t *)text);
    if (composed && strcmp(composed, text) != 0) text = mari_arena_string(arena, composed);
    free(composed);
    return text;
}

const char *mari_text_folded(mari_arena *arena, const char *text)
{
    char *folded = (char *)utf8proc_NFKC((const utf8proc_uint8_t *)text);
    if (folded && strcmp(folded, text) != 0) text = mari_arena_string(arena, folded);
    free(folded);
    return text;
}

static bool is_ascii(const char *text)
{
    while (*text && (unsigned char)*text < 0x80) text++;
    return !*text;
}

/* One form for all the spellings of a name. */
typedef const char *name_folder(mari_arena *arena, const char *text);

static const char *without_case(mari_arena *arena, const char *text)
{
    char *folded = (char *)utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)text);
    if (folded) text = mari_arena_string(arena, folded);
    free(folded);
    return text;
}

/* The entry of `folder` that is called `name` in any spelling, or NULL. */
static const char *find_entry(mari_arena *arena, const mari_storage *storage, const char *folder,
                              const char *name, name_folder *fold)
{
    char **paths;
    int count = 0;
    name = fold(arena, name);
    if (!name || !mari_storage_list(&paths, &count, arena, storage, folder, NULL)) return NULL;
    for (int i = 0; i < count; i++) {
        const char *other = fold(arena, mari_path_name(paths[i]));
        if (other && strcmp(other, name) == 0) return mari_path_name(paths[i]);
    }
    return NULL;
}

static const char *find_path(mari_arena *arena, const mari_storage *storage, const char *path,
                             name_folder *fold)
{
    if (mari_storage_has(storage, path)) return path;
    size_t at = mari_path_root_length(path);
    const char *found = mari_arena_text(arena, path, at);
    while (found && path[at]) {
        size_t length = mari_path_part_length(path + at);
        const char *name = mari_arena_text(arena, path + at, length);
        const char *next = name ? mari_path_join(arena, found, name) : NULL;
        if (next && !mari_storage_has(storage, next)) {
            name = find_entry(arena, storage, *found ? found : ".", name, fold);
            next = name ? mari_path_join(arena, found, name) : NULL;
        }
        found = next;
        at += length + (path[at + length] != 0);
    }
    return arena->failure != MARI_OK ? NULL : found ? found : path;
}

const char *mari_storage_spelling(mari_arena *arena, const mari_storage *storage, const char *path)
{
    return is_ascii(path) ? path : find_path(arena, storage, path, mari_text_composed);
}

const char *mari_storage_any_case(mari_arena *arena, const mari_storage *storage, const char *path)
{
    return find_path(arena, storage, path, without_case);
}
