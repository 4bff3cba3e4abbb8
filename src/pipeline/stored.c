#include "pipeline/stored.h"

#include "base/buffer.h"
#include "base/text.h"
#include "support/file.h"
#include <string.h>

#define PREFIX "marionette-"

static const size_t largest_file = (size_t)64 << 20;

json_t *mari_stored_begin(const char *kind, int version)
{
    return json_pack("{s:s+, s:i}", "format", PREFIX, kind, "version", version);
}

bool mari_stored_save(const char *path, json_t *object, mari_error *error)
{
    mari_buffer text = {0};
    bool done = mari_json_write(&text, object, true, error) &&
                mari_file_write(path, mari_buffer_bytes(&text), error);
    mari_buffer_release(&text);
    json_decref(object);
    return done;
}

static bool check_header(const json_t *root, const char *kind, int newest, mari_error *error)
{
    const char *format = mari_json_string(root, "format", NULL);
    bool ours = format && strncmp(format, PREFIX, strlen(PREFIX)) == 0;
    if (!json_is_object(root) ||
        (format && (!ours || strcmp(format + strlen(PREFIX), kind) != 0))) {
        return mari_fail(error, MARI_ERROR_UNSUPPORTED, "is %s, not a " PREFIX "%s file",
                         format ? format : "some other JSON", kind);
    }
    int version = json_object_get(root, "version") ? mari_json_int(root, "version", 0) : 1;
    if (version < 1)
        return mari_fail(error, MARI_ERROR_CORRUPT, "\"version\" must be a whole number from 1");
    if (version <= newest) return true;
    return mari_fail(error, MARI_ERROR_VERSION,
                     "is version %d, and this Marionette reads up to %d; install a newer one",
                     version, newest);
}

static bool check_members(json_t *root, const char *const *members, mari_error *error)
{
    const char *key;
    json_t *value;
    json_object_foreach (root, key, value) {
        mari_suggestion nearest = {0};
        bool known = strcmp(key, "format") == 0 || strcmp(key, "version") == 0;
        for (const char *const *member = members; *member; member++) {
            known |= strcmp(key, *member) == 0;
            mari_text_suggest(&nearest, key, *member);
        }
        if (known) continue;
        return mari_fail(error, MARI_ERROR_CORRUPT,
                         "\"%s\" does not belong at the top; a member such as \"%s\" does", key,
                         nearest.text ? nearest.text : members[0]);
    }
    return true;
}

json_t *mari_stored_parse(mari_bytes text, const char *kind, int newest, mari_error *error)
{
    json_t *root = mari_json_parse(text, error);
    if (root && check_header(root, kind, newest, error)) return root;
    json_decref(root);
    return NULL;
}

json_t *mari_stored_load(const char *path, const char *kind, int newest, const char *const *members,
                         mari_error *error)
{
    mari_buffer text = {0};
    if (!mari_file_read(&text, path, largest_file, error)) return NULL;
    json_t *root = mari_stored_parse(mari_buffer_bytes(&text), kind, newest, error);
    mari_buffer_release(&text);
    if (root && check_members(root, members, error)) return root;
    json_decref(root);
    mari_error_prefix(error, "%s", path);
    return NULL;
}
