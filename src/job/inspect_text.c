/* A description as indented lines. It is made from the JSON, so the two cannot disagree. */
#include "job/inspect.h"

#include "base/buffer.h"
#include "base/text.h"
#include <string.h>

enum { value_column = 30, line_width = 100 };

/* "morphTargets" as "morph targets". */
static void write_words(mari_buffer *text, const char *key)
{
    for (; *key; key++) {
        if (mari_ascii_lower(*key) != *key) mari_buffer_u8(text, ' ');
        mari_buffer_u8(text, (uint8_t)mari_ascii_lower(*key));
    }
}

static void write_scalar(mari_buffer *text, const json_t *value)
{
    size_t start = text->size;
    if (json_is_string(value)) {
        mari_buffer_text(text, json_string_value(value));
        if (!text->out_of_memory) mari_text_make_printable((char *)text->data + start);
    } else if (json_is_boolean(value)) {
        mari_buffer_text(text, json_is_true(value) ? "yes" : "no");
    } else {
        mari_json_write(text, value, false, NULL);
    }
}

/* Its first member, then the others with their names. */
static void write_item(mari_buffer *text, const json_t *item)
{
    const char *key;
    json_t *value;
    int written = 0;
    json_object_foreach ((json_t *)item, key, value) {
        if (written++) {
            mari_buffer_text(text, written == 2 ? ": " : ", ");
            write_words(text, key);
            mari_buffer_u8(text, ' ');
        }
        write_scalar(text, value);
    }
}

static void write_list(mari_buffer *text, const json_t *list)
{
    size_t line_start = text->size;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        if (i && (json_is_object(item) ||
                  text->size - line_start + json_string_length(item) > line_width - value_column)) {
            mari_buffer_format(text, "%s\n%*s", json_is_object(item) ? "" : ",", value_column, "");
            line_start = text->size;
        } else if (i) {
            mari_buffer_text(text, ", ");
        }
        if (json_is_object(item)) {
            write_item(text, item);
        } else {
            write_scalar(text, item);
        }
    }
}

static bool is_empty(const json_t *value)
{
    if (json_is_array(value)) return json_array_size(value) == 0;
    if (!json_is_object(value)) return json_is_null(value);
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member) {
        if (!is_empty(member)) return false;
    }
    return true;
}

static void write_object(mari_buffer *text, const json_t *object, int indent, bool keys_are_names)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value) {
        if (is_empty(value) || strcmp(key, "jointNames") == 0) continue;
        size_t start = text->size;
        mari_buffer_format(text, "%*s%s", indent, "", keys_are_names ? key : "");
        if (!keys_are_names) write_words(text, key);
        if (json_is_object(value)) {
            mari_buffer_u8(text, '\n');
            write_object(text, value, indent + 2, strcmp(key, "bones") == 0);
            continue;
        }
        int used = (int)(text->size - start);
        mari_buffer_format(text, "%*s", used < value_column ? value_column - used : 1, "");
        if (json_is_array(value)) {
            write_list(text, value);
        } else {
            write_scalar(text, value);
        }
        mari_buffer_u8(text, '\n');
    }
}

void mari_inspect_text(mari_buffer *text, const json_t *description)
{
    write_object(text, description, 0, false);
}
