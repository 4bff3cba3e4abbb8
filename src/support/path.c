/* Paths as text, and what they lead to. */
#include "support/file.h"

#include "base/text.h"
#include "support/system.h"
#include <string.h>

bool mari_path_is_separator(char c)
{
    return c == '/' || (c == '\\' && mari_system_has_drives());
}

size_t mari_path_part_length(const char *path)
{
    size_t length = 0;
    while (path[length] && !mari_path_is_separator(path[length])) length++;
    return length;
}

/* Where the part of `path` that starts at `at` ends, with the separator after it. */
static size_t skip_part(const char *path, size_t at)
{
    at += mari_path_part_length(path + at);
    return at + (path[at] != 0);
}

size_t mari_path_root_length(const char *path)
{
    bool rooted = mari_path_is_separator(path[0]);
    if (!mari_system_has_drives() || !path[0]) return rooted;
    if (path[1] == ':') return mari_path_is_separator(path[2]) ? 3 : 2;
    if (!rooted || !mari_path_is_separator(path[1])) return rooted;
    /* //server/share/ and //?/C:/ have two parts, and //?/UNC/server/share/ has four. */
    size_t end = skip_part(path, skip_part(path, 2));
    bool long_share =
        path[2] == '?' && end == strlen("//?/UNC/") && memcmp(path + 4, "UNC", 3) == 0;
    return long_share ? skip_part(path, skip_part(path, end)) : end;
}

bool mari_path_is_absolute(const char *path)
{
    return mari_path_root_length(path) > 0;
}

bool mari_path_exists(const char *path)
{
    return mari_system_entry(path) != MARI_ENTRY_MISSING;
}

bool mari_path_is_folder(const char *path)
{
    return mari_system_entry(path) == MARI_ENTRY_FOLDER;
}

bool mari_path_same(const char *a, const char *b)
{
    return mari_system_same_entry(a, b);
}

/* With a slash at its end. */
static char *real_folder(mari_arena *arena, const char *folder)
{
    char *real = folder ? mari_system_real_path(arena, folder) : NULL;
    return real ? mari_path_join(arena, real, "") : NULL;
}

/* The length of the part of `real` that leads to `folder`, or 0. The file system compares them, as
 * only it knows whether case matters. */
static size_t find_ancestor(char *real, const char *folder)
{
    for (size_t end = mari_path_root_length(real);; end = skip_part(real, end)) {
        char next = real[end];
        real[end] = 0;
        bool found = mari_path_same(real, folder);
        real[end] = next;
        if (found) return end;
        if (!next) return 0;
    }
}

bool mari_path_is_inside(const char *path, const char *folder)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    char *real = mari_system_real_path(&arena, path);
    bool inside = real && find_ancestor(real, folder) > 0;
    mari_arena_release(&arena);
    return inside;
}

const char *mari_path_name(const char *path)
{
    const char *name = path + mari_path_root_length(path);
    for (const char *next = name; *next; next++) {
        if (mari_path_is_separator(*next)) name = next + 1;
    }
    return name;
}

const char *mari_path_extension(const char *path)
{
    const char *name = mari_path_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

char *mari_path_stem(mari_arena *arena, const char *path)
{
    const char *name = mari_path_name(path);
    return mari_arena_text(arena, name, (size_t)(mari_path_extension(path) - name));
}

char *mari_path_folder(mari_arena *arena, const char *path)
{
    size_t length = (size_t)(mari_path_name(path) - path);
    if (length == 0) return mari_arena_string(arena, ".");
    return mari_arena_text(arena, path, length > mari_path_root_length(path) ? length - 1 : length);
}

char *mari_path_join(mari_arena *arena, const char *folder, const char *name)
{
    size_t length = strlen(folder);
    const char *separator = mari_system_has_drives() && strchr(folder, '\\') ? "\\" : "/";
    bool bare_drive = mari_system_has_drives() && length == 2 && folder[1] == ':';
    if (length == 0 || bare_drive || mari_path_is_separator(folder[length - 1])) separator = "";
    return mari_arena_format(arena, "%s%s%s", folder, separator, name);
}

char *mari_path_resolve(mari_arena *arena, const char *folder, const char *path)
{
    return mari_path_join(
        arena, mari_path_is_absolute(path) || strcmp(folder, ".") == 0 ? "" : folder, path);
}

char *mari_path_relative(mari_arena *arena, const char *path, const char *folder)
{
    char *from = real_folder(arena, folder),
         *to = real_folder(arena, mari_path_folder(arena, path));
    if (!from || !to) {
        const char *here = mari_path_is_absolute(path) ? "" : real_folder(arena, ".");
        return mari_path_join(arena, here ? here : "", path);
    }
    int climbs = 0;
    size_t shared = find_ancestor(to, from);
    for (; !shared && from[mari_path_root_length(from)]; climbs++) {
        from[strlen(from) - 1] = 0;
        from[mari_path_name(from) - from] = 0;
        shared = find_ancestor(to, from);
    }
    /* Two drives share nothing, and then the way is the whole path. */
    char *way = mari_path_join(arena, to + shared, mari_path_name(path));
    while (way && shared && climbs-- > 0) way = mari_path_join(arena, "..", way);
    return way;
}

/* Windows keeps these names for devices, with any extension. */
static bool is_device_name(const char *name)
{
    static const char *const devices[] = {"con", "prn", "aux", "nul", "com0", "lpt0"};
    char start[5] = {0};
    size_t length = strcspn(name, ".");
    if (length >= sizeof start) return false;
    memcpy(start, name, length);
    if (start[3] >= '1' && start[3] <= '9') start[3] = '0';
    for (int i = 0; i < MARI_COUNT_OF(devices); i++) {
        if (mari_text_same(start, devices[i])) return true;
    }
    return false;
}

char *mari_path_safe_name(mari_arena *arena, const char *name)
{
    enum { longest = 100 };
    char *safe = mari_arena_format(arena, "%s%.*s", !*name || is_device_name(name) ? "_" : "",
                                   longest, name);
    if (!safe) return NULL;
    mari_text_make_printable(safe);
    for (char *next = safe; *next; next++) {
        bool at_edge = next == safe || !next[1];
        if (strchr("/\\:*?\"<>|", *next) || (at_edge && strchr(". -", *next))) *next = '_';
    }
    return safe;
}
