#include "support/wildcard.h"

#include "base/text.h"
#include "support/file.h"
#include <string.h>

static const char *after_character(const char *text)
{
    do text++;
    while ((*text & 0xc0) == 0x80);
    return text;
}

/* On a mismatch the last star takes one more character, which is all the retrying that it needs. */
bool mari_wildcard_matches(const char *pattern, const char *name)
{
    const char *after_star = NULL, *star_end = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = name;
        } else if (*pattern == '?') {
            pattern++;
            name = after_character(name);
        } else if (mari_ascii_lower(*pattern) == mari_ascii_lower(*name)) {
            pattern++, name++;
        } else if (after_star) {
            pattern = after_star;
            name = star_end = after_character(star_end);
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == 0;
}

typedef struct matches {
    mari_arena *arena;
    char **paths;
    int count, capacity;
} matches;

static void add(matches *found, char *path)
{
    char **paths =
        mari_arena_grow(found->arena, found->paths, found->count, &found->capacity, sizeof *paths);
    if (!paths) return;
    found->paths = paths;
    paths[found->count++] = path;
}

/* Replaces each of the folders in `found` with its entries that match `part`. */
static void step_down(matches *found, const char *part)
{
    matches below = {.arena = found->arena};
    bool is_plain = !strpbrk(part, "*?");
    for (int i = 0; i < found->count; i++) {
        const char *folder = found->paths[i];
        char **entries = NULL;
        int count = 0;
        if (is_plain) {
            char *path = mari_path_join(below.arena, folder, part);
            if (path && mari_path_exists(path)) add(&below, path);
        } else {
            mari_folder_list(&entries, &count, below.arena, *folder ? folder : ".", NULL);
        }
        for (int entry = 0; entry < count; entry++) {
            const char *name = mari_path_name(entries[entry]);
            char *path = mari_wildcard_matches(part, name)
                             ? mari_path_join(below.arena, folder, name)
                             : NULL;
            if (path) add(&below, path);
        }
    }
    *found = below;
}

bool mari_wildcard_expand(char ***paths, int *count, mari_arena *arena, const char *pattern,
                          mari_error *error)
{
    matches found = {.arena = arena};
    const char *rest = strpbrk(pattern + mari_path_root_length(pattern), "*?");
    if (!rest || mari_path_exists(pattern)) {
        rest = pattern + strlen(pattern);
    } else {
        while (rest > pattern + mari_path_root_length(pattern) && !mari_path_is_separator(rest[-1]))
            rest--;
    }
    char *start = mari_arena_text(arena, pattern, (size_t)(rest - pattern));
    if (start) add(&found, start);
    while (*rest) {
        size_t length = mari_path_part_length(rest);
        const char *part = mari_arena_text(arena, rest, length);
        if (part && length) step_down(&found, part);
        rest += length + (rest[length] != 0);
    }
    if (!mari_arena_check(arena, error)) return false;
    *paths = found.paths;
    *count = found.count;
    return found.count > 0 ||
           mari_fail(error, MARI_ERROR_IO, "%s: no file matches this pattern; check the path",
                     pattern);
}
