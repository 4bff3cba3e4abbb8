#include "support/stored.h"

#include "base/buffer.h"
#include "support/known_member.h"
#include "support/legacy_text.h"
#include <string.h>

#define PREFIX "marionette-"

static const size_t most_memory = (size_t)1 << 30;
enum { deepest_nesting = 64 };

json_t *mari_stored_begin(const mari_stored_format *format)
{
    return json_pack("{s:s+, s:i}", "format", PREFIX, format->kind, "version", format->version);
}

bool mari_stored_write(mari_buffer *out, json_t *object, mari_error *error)
{
    bool done = mari_json_write(out, object, true, error);
    json_decref(object);
    return done;
}

static bool check_header(const json_t *root, const char *kind, int newest, mari_error *error)
{
    const json_t *stated = json_object_get(root, "format");
    const char *format = json_string_value(stated);
    if (!json_is_object(root) || (stated && !format)) {
        return mari_fail(error, MARI_ERROR_CORRUPT,
                         "the JSON must be an object, such as {\"format\": \"" PREFIX "%s\"}",
                         kind);
    }
    if (format && (strncmp(format, PREFIX, strlen(PREFIX)) != 0 ||
                   strcmp(format + strlen(PREFIX), kind) != 0)) {
        return mari_fail(error, MARI_ERROR_UNSUPPORTED,
                         "the file's format is %s, but this must be a " PREFIX "%s file", format,
                         kind);
    }
    int version = json_object_get(root, "version") ? mari_json_int(root, "version", 0) : 1;
    if (version < 1)
        return mari_fail(error, MARI_ERROR_CORRUPT,
                         "\"version\" must be a whole number, 1 or more");
    if (version <= newest) return true;
    return mari_fail(error, MARI_ERROR_VERSION,
                     "the file is version %d, but this Marionette reads only up to %d; install a "
                     "newer Marionette",
                     version, newest);
}

static bool check_members(json_t *root, const char *const *members, mari_error *error)
{
    const char *key;
    json_t *value;
    json_object_foreach (root, key, value) {
        if (strcmp(key, "format") == 0 || strcmp(key, "version") == 0) continue;
        if (mari_known_member(key, members, sizeof *members, MARI_ERROR_CORRUPT, error) ==
            MARI_NONE)
            return false;
    }
    return true;
}

/* Or a space, when there is no other. */
static char first_character(mari_bytes text)
{
    mari_text_opening room;
    text = mari_charset_opening(&room, text);
    size_t at = 0;
    while (at < text.size && text.data[at] <= ' ') at++;
    return (char)(at < text.size ? text.data[at] : ' ');
}

bool mari_stored_recognise(mari_bytes text)
{
    return first_character(text) == '{';
}

/* A list or a comment gets a better message further on. */
static bool check_text(mari_bytes text, const char *kind, mari_error *error)
{
    if (strchr("{[/#", first_character(text))) return true;
    return mari_fail(error, MARI_ERROR_UNSUPPORTED,
                     "the text does not start with {, so it is not a " PREFIX
                     "%s file; are the arguments swapped?",
                     kind);
}

static bool check_cost(mari_bytes text, mari_error *error)
{
    mari_error cause;
    return mari_json_check_cost(text, deepest_nesting, most_memory, &cause) ||
           mari_fail(error, cause.code, "%s; simplify or split it", cause.message);
}

bool mari_stored_to_utf8(mari_bytes *text, mari_arena *arena, const char *kind,
                         const char *encoding, const mari_observer *observer, mari_error *error)
{
    /* The kinds that release 0.1 read. No other joins them. */
    static const char *const legacy_kinds[] = {"bone-map", "face-track", "jobs", "machine",
                                               "recipe"};
    mari_charset_hints hints = {encoding, MARI_UTF8};
    for (int i = 0; i < MARI_COUNT_OF(legacy_kinds); i++) {
        if (strcmp(kind, legacy_kinds[i]) == 0)
            return mari_legacy_text_decode(text, arena, hints, observer, error);
    }
    return mari_charset_decode(text, arena, hints, observer, error);
}

json_t *mari_stored_parse(mari_bytes text, const mari_stored_format *format, const char *encoding,
                          const mari_observer *observer, mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    bool usable = check_text(text, format->kind, error) &&
                  mari_stored_to_utf8(&text, &arena, format->kind, encoding, observer, error) &&
                  check_cost(text, error);
    json_t *root = usable ? mari_json_parse_typed(text, error) : NULL;
    mari_arena_release(&arena);
    if (root && check_header(root, format->kind, format->version, error) &&
        (!format->members || check_members(root, format->members, error))) {
        return root;
    }
    json_decref(root);
    return NULL;
}
