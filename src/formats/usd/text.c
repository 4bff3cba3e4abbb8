/* The syntax of USDA. */
#include "base/text.h"
#include "asset/names.h"
#include "formats/usd/layer.h"
#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void mari_usd_start(mari_usd_layer *layer, const char *text)
{
    for (int i = 0; i < layer->depth; i++) mari_buffer_text(layer->out, "    ");
    mari_buffer_text(layer->out, text);
}

void mari_usd_line(mari_usd_layer *layer, const char *format, ...)
{
    char line[512]; /* identifiers are cut short, so that every line fits */
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    assert(length >= 0 && (size_t)length < sizeof line);
    (void)length;
    mari_usd_start(layer, line);
    mari_buffer_u8(layer->out, '\n');
}

void mari_usd_value(mari_usd_layer *layer, const char *declaration, const void *floats, int width)
{
    mari_usd_start(layer, declaration);
    mari_buffer_text(layer->out, " = ");
    mari_usd_tuple(layer->out, floats, width);
    mari_buffer_u8(layer->out, '\n');
}

void mari_usd_open(mari_usd_layer *layer, const char *type, const char *id, const char *name,
                   const char *schemas)
{
    bool renamed = name && name[0] && strcmp(name, id) != 0;
    mari_usd_line(layer, "def %s \"%s\"%s", type, id, renamed || schemas ? " (" : "");
    if (schemas) mari_usd_line(layer, "    prepend apiSchemas = [%s]", schemas);
    if (renamed) {
        mari_usd_start(layer, "    displayName = ");
        mari_usd_string(layer->out, name);
        mari_buffer_u8(layer->out, '\n');
    }
    if (renamed || schemas) mari_usd_line(layer, ")");
    mari_usd_line(layer, "{");
    layer->depth++;
}

void mari_usd_close(mari_usd_layer *layer)
{
    layer->depth--;
    mari_usd_line(layer, "}");
}

void mari_usd_string(mari_buffer *out, const char *text)
{
    mari_buffer_u8(out, '"');
    for (const uint8_t *next = (const uint8_t *)text; *next; next++) {
        if (*next < ' ' || *next == 0x7f) {
            mari_buffer_format(out, "\\%03o", *next);
            continue;
        }
        if (*next == '"' || *next == '\\') mari_buffer_u8(out, '\\');
        mari_buffer_u8(out, *next);
    }
    mari_buffer_u8(out, '"');
}

void mari_usd_tuple(mari_buffer *out, const void *floats, int width)
{
    if (width > 1) mari_buffer_u8(out, '(');
    for (int i = 0; i < width; i++) {
        mari_usd_comma(out, i);
        mari_buffer_number(out, ((const float *)floats)[i]);
    }
    if (width > 1) mari_buffer_u8(out, ')');
}

void mari_usd_rotation(mari_buffer *out, mari_quat rotation)
{
    mari_usd_tuple(out, (float[]){rotation.w, rotation.x, rotation.y, rotation.z}, 4);
}

/* USD multiplies row vectors, so its rows are our columns. */
void mari_usd_matrix(mari_buffer *out, mari_mat34 matrix)
{
    mari_buffer_u8(out, '(');
    for (int i = 0; i < 4; i++) {
        mari_usd_comma(out, i);
        mari_usd_tuple(
            out, (float[]){matrix.m[0][i], matrix.m[1][i], matrix.m[2][i], (float)(i == 3)}, 4);
    }
    mari_buffer_u8(out, ')');
}

void mari_usd_tuples(mari_buffer *out, const void *floats, int count, int width)
{
    mari_buffer_u8(out, '[');
    for (int i = 0; i < count; i++) {
        mari_usd_comma(out, i);
        mari_usd_tuple(out, (const float *)floats + (size_t)i * (size_t)width, width);
    }
    mari_buffer_u8(out, ']');
}

void mari_usd_strings(mari_buffer *out, const char *const *texts, int count)
{
    mari_buffer_u8(out, '[');
    for (int i = 0; i < count; i++) {
        mari_usd_comma(out, i);
        mari_usd_string(out, texts[i]);
    }
    mari_buffer_u8(out, ']');
}

void mari_usd_indices(mari_buffer *out, const uint32_t *indices, int count)
{
    mari_buffer_u8(out, '[');
    for (int i = 0; i < count; i++) {
        mari_usd_comma(out, i);
        mari_buffer_fixed(out, indices[i], 0);
    }
    mari_buffer_u8(out, ']');
}

/* Each run of other characters becomes one underscore. Empty if no letter or digit is left. */
static const char *to_identifier(mari_arena *arena, const char *name)
{
    enum { longest = 80 };
    char id[longest + 2];
    size_t length = 0;
    bool any = false;
    for (const char *next = name; next && *next && length < longest; next++) {
        bool digit = *next >= '0' && *next <= '9';
        bool kept = digit || (mari_ascii_lower(*next) >= 'a' && mari_ascii_lower(*next) <= 'z');
        if (kept ? digit && !length : *next == '_' || !length || id[length - 1] != '_')
            id[length++] = '_';
        if (kept) id[length++] = *next;
        any |= kept;
    }
    return mari_arena_text(arena, id, any ? length : 0);
}

const char **mari_usd_identifiers(mari_arena *arena, const char *const *names, int count,
                                  const char *fallback)
{
    const char **ids = MARI_NEW(arena, const char *, count);
    if (!ids || !names) return NULL;
    for (int i = 0; i < count; i++) ids[i] = to_identifier(arena, names[i]);
    return mari_unique_names(arena, ids, count, fallback);
}

float mari_usd_time_code(const mari_usd_layer *layer, int take, int frame)
{
    double rate = layer->takes[0]->frame_rate, start = 0.0;
    for (int i = 0; i < take; i++)
        start += ceil((layer->takes[i]->frame_count - 1) * rate / layer->takes[i]->frame_rate) + 1;
    return (float)(start + frame * rate / layer->takes[take]->frame_rate);
}

void mari_usd_samples(mari_usd_layer *layer, const char *declaration, mari_usd_sampler *sample,
                      const void *context)
{
    mari_usd_line(layer, "%s.timeSamples = {", declaration);
    for (int take = 0; take < layer->take_count; take++) {
        for (int frame = 0; frame < layer->takes[take]->frame_count; frame++) {
            mari_usd_start(layer, "    ");
            mari_buffer_number(layer->out, mari_usd_time_code(layer, take, frame));
            mari_buffer_text(layer->out, ": ");
            sample(layer->out, context, layer->takes[take], frame);
            mari_buffer_text(layer->out, ",\n");
        }
    }
    mari_usd_line(layer, "}");
}
