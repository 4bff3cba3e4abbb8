#include "formats/fbx/encoder.h"

#include "formats/fbx/document.h"
#include "support/inflate.h"
#include <assert.h>
#include <stdarg.h>

enum { header_bytes = 13, smallest_deflated_array = 128 };

/* Autodesk's reader checks the file's identifier and the footer's against the creation time. These
 * three are known to agree, and a fixed time keeps the output the same from run to run. */
static const char creation_time[] = "1970-01-01 10:00:00:000";
static const uint8_t file_id[] = {0x28, 0xb3, 0x2a, 0xeb, 0xb6, 0x24, 0xcc, 0xc2,
                                  0xbf, 0xc8, 0xb0, 0x2a, 0xa9, 0x2b, 0xfc, 0xf1};
static const uint8_t footer_id[] = {0xfa, 0xbc, 0xab, 0x09, 0xd0, 0xc8, 0xd4, 0x66,
                                    0xb1, 0x76, 0xfb, 0x83, 0x1c, 0xf7, 0x26, 0x7e};
static const uint8_t footer_magic[] = {0xf8, 0x5a, 0x8c, 0x6a, 0xde, 0xf5, 0xd9, 0x7e,
                                       0xec, 0xe9, 0x0c, 0xe3, 0x75, 0x8f, 0x29, 0x0b};

void mari_fbx_begin_file(fbx_encoder *encoder)
{
    mari_buffer_append(encoder->out, FBX_BINARY_MAGIC, sizeof FBX_BINARY_MAGIC);
    mari_buffer_u32(encoder->out, FBX_WRITTEN_VERSION);
}

void mari_fbx_put_file_identity(fbx_encoder *encoder)
{
    mari_fbx_put(encoder, "FileId", "R", (mari_bytes){file_id, sizeof file_id});
    mari_fbx_put(encoder, "CreationTime", "S", creation_time);
}

bool mari_fbx_end_file(fbx_encoder *encoder, mari_error *error)
{
    mari_buffer *out = encoder->out;
    mari_buffer_extend(out, header_bytes);
    mari_buffer_append(out, footer_id, sizeof footer_id);
    mari_buffer_extend(out, 4);
    mari_buffer_extend(out, 16 - out->size % 16);
    mari_buffer_u32(out, FBX_WRITTEN_VERSION);
    mari_buffer_extend(out, 120);
    mari_buffer_append(out, footer_magic, sizeof footer_magic);
    out->out_of_memory |= encoder->array.out_of_memory;
    mari_buffer_release(&encoder->array);
    if (out->size <= UINT32_MAX) return mari_buffer_check(out, error);
    return mari_fail(error, MARI_ERROR_LIMIT,
                     "an FBX 7.4 file cannot be larger than 4 GB; export fewer clips at a time");
}

static void patch(mari_buffer *out, size_t offset, size_t value)
{
    uint32_t field = (uint32_t)value;
    if (!out->out_of_memory) memcpy(out->data + offset, &field, sizeof field);
}

static void begin_record(fbx_encoder *encoder, const char *name)
{
    mari_buffer *out = encoder->out;
    assert(encoder->depth < MARI_COUNT_OF(encoder->open));
    size_t start = out->size;
    mari_buffer_extend(out, header_bytes - 1);
    mari_buffer_u8(out, (uint8_t)strlen(name));
    mari_buffer_text(out, name);
    encoder->open[encoder->depth++] = (fbx_open_record){start, out->size, out->size, 0};
}

static void count_value(fbx_encoder *encoder)
{
    fbx_open_record *record = &encoder->open[encoder->depth - 1];
    record->value_count++;
    record->values_end = encoder->out->size;
}

/* `class_name` may be NULL. */
static void add_text(fbx_encoder *encoder, const char *text, const char *class_name)
{
    mari_buffer *out = encoder->out;
    mari_buffer_u8(out, 'S');
    mari_buffer_u32(out, (uint32_t)(strlen(text) + (class_name ? 2 + strlen(class_name) : 0)));
    mari_buffer_text(out, text);
    if (class_name) {
        mari_buffer_append(out, "\0\1", 2);
        mari_buffer_text(out, class_name);
    }
    count_value(encoder);
}

static void add_plain(fbx_encoder *encoder, char type, const void *value, size_t size)
{
    mari_buffer_u8(encoder->out, (uint8_t)type);
    if (type == 'R') mari_buffer_u32(encoder->out, (uint32_t)size);
    mari_buffer_append(encoder->out, value, size);
    count_value(encoder);
}

static void add_values(fbx_encoder *encoder, const char *types, va_list values)
{
    for (; *types; types++) {
        if (*types == 'S' || *types == 'N') {
            const char *text = va_arg(values, const char *);
            add_text(encoder, text, *types == 'N' ? va_arg(values, const char *) : NULL);
        } else if (*types == 'R') {
            mari_bytes bytes = va_arg(values, mari_bytes);
            add_plain(encoder, 'R', bytes.data, bytes.size);
        } else if (*types == 'D') {
            add_plain(encoder, 'D', &(double){va_arg(values, double)}, sizeof(double));
        } else if (*types == 'L') {
            add_plain(encoder, 'L', &(int64_t){va_arg(values, int64_t)}, sizeof(int64_t));
        } else {
            add_plain(encoder, *types, &(int32_t){va_arg(values, int)}, *types == 'C' ? 1 : 4);
        }
    }
}

static void end_record(fbx_encoder *encoder)
{
    const fbx_open_record *record = &encoder->open[--encoder->depth];
    patch(encoder->out, record->start, encoder->out->size);
    patch(encoder->out, record->start + 4, record->value_count);
    patch(encoder->out, record->start + 8, record->values_end - record->values_start);
}

void mari_fbx_open(fbx_encoder *encoder, const char *name, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    begin_record(encoder, name);
    add_values(encoder, types, values);
    va_end(values);
}

void mari_fbx_close(fbx_encoder *encoder)
{
    mari_buffer_extend(encoder->out, header_bytes);
    end_record(encoder);
}

void mari_fbx_put(fbx_encoder *encoder, const char *name, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    begin_record(encoder, name);
    add_values(encoder, types, values);
    va_end(values);
    end_record(encoder);
}

/* The name under which a type appears in an editor. */
static const char *label_for(const char *type)
{
    static const char *const labels[][2] = {
        {"int", "Integer"}, {"double", "Number"}, {"KTime", "Time"}};
    for (int i = 0; i < MARI_COUNT_OF(labels); i++) {
        if (strcmp(labels[i][0], type) == 0) return labels[i][1];
    }
    return "";
}

void mari_fbx_put_property(fbx_encoder *encoder, const char *name, const char *type,
                           const char *flags, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    mari_fbx_open(encoder, "P", "SSSS", name, type, label_for(type), flags);
    add_values(encoder, types, values);
    va_end(values);
    end_record(encoder);
}

void mari_fbx_put_array(fbx_encoder *encoder, const char *name, char type)
{
    mari_buffer *out = encoder->out;
    mari_bytes elements = mari_buffer_bytes(&encoder->array);
    bool deflates = elements.size >= smallest_deflated_array;
    begin_record(encoder, name);
    mari_buffer_u8(out, (uint8_t)type);
    mari_buffer_u32(out, (uint32_t)(elements.size / (type == 'd' || type == 'l' ? 8 : 4)));
    mari_buffer_u32(out, deflates);
    mari_buffer_u32(out, 0);
    size_t start = out->size;
    if (!deflates) {
        mari_buffer_append(out, elements.data, elements.size);
    } else if (!mari_deflate(out, elements, NULL)) {
        out->out_of_memory = true;
    }
    patch(out, start - 4, out->size - start);
    count_value(encoder);
    end_record(encoder);
    encoder->array.size = 0;
}
