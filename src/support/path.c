/* Paths as text, and what they lead to. */
#include "support/file.h"

#include "base/text.h"
#include "support/charset.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool mari_path_is_absolute(const char *path)
{
    return path[0] == '/';
}

bool mari_path_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0;
}

bool mari_path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool mari_path_same(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool mari_path_is_inside(const char *path, const char *folder)
{
    char *inner = realpath(path, NULL), *outer = realpath(folder, NULL);
    size_t length = outer ? strlen(outer) : 0;
    bool inside = inner && outer && strncmp(inner, outer, length) == 0 &&
                  (length == 1 || inner[length] == '/' || inner[length] == 0);
    free(inner);
    free(outer);
    return inside;
}

const char *mari_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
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

char *mari_path_title(mari_arena *arena, const char *path, const mari_observer *observer)
{
    char *stem = mari_path_stem(arena, path);
    mari_bytes text = {(const uint8_t *)stem, stem ? strlen(stem) : 0};
    if (!stem || !mari_charset_to_utf8(&text, arena, NULL)) return NULL;
    if (text.data == (const uint8_t *)stem) return stem;
    char *title = mari_arena_text(arena, (const char *)text.data, text.size);
    if (title) {
        mari_warn(observer,
                  "its name is not UTF-8 and was read as '%s'; if that is wrong, rename it", title);
    }
    return title;
}

char *mari_path_folder(mari_arena *arena, const char *path)
{
    size_t length = (size_t)(mari_path_name(path) - path);
    if (length == 0) return mari_arena_string(arena, ".");
    return mari_arena_text(arena, path, length > 1 ? length - 1 : 1);
}

char *mari_path_join(mari_arena *arena, const char *folder, const char *name)
{
    bool separated = !*folder || mari_text_ends_with(folder, "/");
    return mari_arena_format(arena, "%s%s%s", folder, separated ? "" : "/", name);
}

char *mari_path_resolve(mari_arena *arena, const char *folder, const char *path)
{
    return mari_path_join(
        arena, mari_path_is_absolute(path) || strcmp(folder, ".") == 0 ? "" : folder, path);
}

/* With a slash at its end. */
static char *real_folder(mari_arena *arena, const char *folder)
{
    char *real = folder ? realpath(folder, NULL) : NULL;
    char *copy = real ? mari_path_join(arena, real, "") : NULL;
    free(real);
    return copy;
}

char *mari_path_relative(mari_arena *arena, const char *path, const char *folder)
{
    const char *from = real_folder(arena, folder),
               *to = real_folder(arena, mari_path_folder(arena, path));
    if (!from || !to) {
        const char *here = mari_path_is_absolute(path) ? "" : real_folder(arena, ".");
        return mari_path_join(arena, here ? here : "", path);
    }
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
        if (from[i] == '/') shared = i + 1;
    }
    char *way = mari_path_join(arena, to + shared, mari_path_name(path));
    for (from += shared; way && *from; from++) {
        if (*from == '/') way = mari_path_join(arena, "..", way);
    }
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
