/* What the model has to say: its log, its message and its notes. */
#include "studio/model.h"

#include "base/buffer.h"
#include "base/text.h"
#include "job/recipe_file.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void mari_studio_log(const mari_studio *studio, const char *format, ...)
{
    if (!studio->host.print) return;
    char line[2 * sizeof(mari_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    mari_text_make_printable(line);
    studio->host.print(studio->host.context, line);
}

/* The length of "<folder>/" at the start of the text, or 0. */
static size_t folder_length(const char *text, const char *folder)
{
    size_t length = folder ? strlen(folder) : 0;
    return length && strncmp(text, folder, length) == 0 && text[length] == '/' ? length + 1 : 0;
}

static size_t own_folder_length(const char *text, mari_places places)
{
    size_t length = folder_length(text, places.inbox);
    if (!length) return folder_length(text, places.scratch) + folder_length(text, places.outbox);
    length += strspn(text + length, "0123456789");
    return length + (text[length] == '/');
}

/* As UTF-8, whatever a file's name is, and wherever a long message was cut. */
static void append_plain(mari_buffer *plain, const char *text, mari_places places)
{
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t code;
        size_t hidden = own_folder_length(text, places);
        size_t length = hidden ? 0 : mari_utf8_decode(&code, text, (size_t)(end - text));
        if (length) mari_buffer_append(plain, text, length);
        if (!length && !hidden) mari_buffer_text(plain, "?");
        text += hidden + length ? hidden + length : 1;
    }
}

void mari_studio_tell(mari_studio *studio, mari_topic topic, mari_error_code code, const char *text)
{
    mari_studio_message *message = &studio->message;
    if (!text && !message->text.size) return;
    mari_buffer plain = {0};
    if (text) append_plain(&plain, text, studio->host.places);
    mari_buffer_release(&message->text);
    *message = (mari_studio_message){message->serial + 1, code, topic, plain};
    bool is_error = code != MARI_OK && code != MARI_ERROR_CANCELLED;
    if (plain.size) mari_studio_log(studio, "%s%s", is_error ? "error: " : "", (char *)plain.data);
    mari_studio_notify(studio, MARI_CHANGED_MESSAGE);
}

static bool has_note(const mari_buffer *notes, size_t start, size_t end, const char *note)
{
    for (size_t at = start; at < end; at += strlen((const char *)notes->data + at) + 1) {
        if (strcmp((const char *)notes->data + at, note) == 0) return true;
    }
    return false;
}

int mari_studio_notes(mari_buffer *notes, const mari_studio *studio)
{
    size_t start = notes->size;
    int count = 0;
    for (const mari_buffer *kept = studio->notes; kept < studio->notes + MARI_WORK_COUNT; kept++) {
        for (size_t at = 0; at < kept->size; at += strlen((const char *)kept->data + at) + 1) {
            size_t end = notes->size;
            append_plain(notes, (const char *)kept->data + at, studio->host.places);
            mari_buffer_u8(notes, 0);
            if (notes->out_of_memory) return count;
            bool repeats = has_note(notes, start, end, (const char *)notes->data + end);
            if (repeats) notes->size = end;
            count += !repeats;
        }
    }
    return count;
}

void mari_studio_label_options(mari_buffer *labelled, const char *text)
{
    static const char start[] = "option '";
    for (const char *name; (name = strstr(text, start));) {
        name += strlen(start);
        char word[64];
        size_t length = strcspn(name, "'");
        snprintf(word, sizeof word, "%.*s", (int)length, name);
        const mari_option_table *table = mari_option_table_with(mari_recipe_tables, word);
        mari_buffer_append(labelled, text, (size_t)(name - text));
        if (table) mari_buffer_text(labelled, mari_option_find(table, word)->label);
        text = table ? name + length : name;
    }
    mari_buffer_text(labelled, text);
}
