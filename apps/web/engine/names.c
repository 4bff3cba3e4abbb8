#include "engine.h"

#include "base/buffer.h"
#include "base/text.h"
#include <string.h>

const char *const engine_error_codes[] = {
    "",        "corrupt",  "unsupported", "version", "limit",   "memory", "io", "not-humanoid",
    "invalid", "graphics", "cancelled",   "storage", "crashed", NULL};
const char *const engine_topics[] = {"export",  "open",     "preview", "edit",
                                     "storage", "graphics", NULL};
const char *const engine_modes[] = {"result", "compare", "crowd", NULL};

json_t *engine_text(const char *text)
{
    json_t *value = text ? json_string(text) : json_null();
    if (value) return value;
    mari_buffer copy = {0};
    mari_buffer_text(&copy, text);
    if (copy.data) mari_text_make_printable((char *)copy.data);
    value = json_string((const char *)copy.data);
    mari_buffer_release(&copy);
    return value;
}

const char **engine_texts(mari_arena *arena, const json_t *array)
{
    const char **texts = MARI_NEW(arena, const char *, json_array_size(array) + 1);
    for (size_t i = 0; texts && i < json_array_size(array); i++)
        texts[i] = json_string_value(json_array_get(array, i));
    return texts;
}

json_t *engine_run(const engine_command *commands, int count, const char *name, const json_t *given)
{
    for (int i = 0; name && i < count; i++) {
        if (strcmp(commands[i].name, name) == 0) return commands[i].run(given);
    }
    return NULL;
}
