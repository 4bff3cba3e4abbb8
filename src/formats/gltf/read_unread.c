/* The extensions of a file that nothing here reads, noted so that an export can say what it lacks.
 * They are looked for where they are used: "extensionsUsed" often lists too many or too few. */
#include "formats/gltf/read_avatar.h"

#include <string.h>

enum { most_unread = 32 };

static void note(mari_gltf_reader *reader, const char *name)
{
    mari_avatar *avatar = reader->avatar;
    if (avatar->unread_extension_count == most_unread || mari_gltf_knows_extension(name)) return;
    for (int i = 0; i < avatar->unread_extension_count; i++) {
        if (strcmp(avatar->unread_extensions[i], name) == 0) return;
    }
    const char *copy = mari_arena_string(reader->arena, name);
    if (copy) avatar->unread_extensions[avatar->unread_extension_count++] = copy;
}

/* The parser has limited the depth. Clips are no part of an avatar. */
static void search(mari_gltf_reader *reader, json_t *value, bool in_extensions)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        search(reader, json_array_get(value, i), false);
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        const char *key = json_object_iter_key(at);
        if (in_extensions) note(reader, key);
        if (strcmp(key, "extras") != 0 && strcmp(key, "animations") != 0)
            search(reader, json_object_iter_value(at), strcmp(key, "extensions") == 0);
    }
}

bool mari_gltf_note_unread(mari_gltf_reader *reader)
{
    reader->avatar->unread_extensions = MARI_NEW(reader->arena, const char *, most_unread);
    if (reader->avatar->unread_extensions) search(reader, reader->file->root, false);
    return true;
}
