/* Binary FBX. A record gives the offset of its end, the count and size of its values, and its name;
 * its values follow, then its children, then a header of zeros. */
#include "base/cursor.h"
#include "formats/fbx/document.h"
#include <limits.h>

/* From this version on, the fields of a record's header take 64 bits. */
enum { first_wide_version = 7500 };

static fbx_value integer_value(int64_t integer)
{
    return (fbx_value){.kind = FBX_NUMBER, .real = (double)integer, .integer = integer};
}

static bool read_array(fbx_value *value, mari_cursor *cursor, char element)
{
    uint32_t count = mari_cursor_u32(cursor), encoding = mari_cursor_u32(cursor);
    *value = (fbx_value){.kind = encoding ? FBX_DEFLATED_ARRAY : FBX_RAW_ARRAY,
                         .element = element,
                         .bytes = mari_cursor_take(cursor, mari_cursor_u32(cursor)),
                         .count = count};
    return encoding <= 1;
}

static bool read_value(fbx_value *value, mari_cursor *cursor)
{
    char type = (char)mari_cursor_u8(cursor);
    switch (type) {
    case 'B':
    case 'C':
    case 'Z': *value = integer_value(mari_cursor_u8(cursor)); return true;
    case 'Y': *value = integer_value((int16_t)mari_cursor_u16(cursor)); return true;
    case 'I': *value = integer_value(mari_cursor_i32(cursor)); return true;
    case 'L': *value = integer_value((int64_t)mari_cursor_u64(cursor)); return true;
    case 'F':
        *value = (fbx_value){.kind = FBX_NUMBER, .real = mari_cursor_f32(cursor)};
        return true;
    case 'D':
        *value = (fbx_value){.kind = FBX_NUMBER, .real = mari_cursor_f64(cursor)};
        return true;
    case 'R':
    case 'S':
        *value = (fbx_value){.kind = FBX_TEXT,
                             .bytes = mari_cursor_take(cursor, mari_cursor_u32(cursor))};
        return true;
    case 'b':
    case 'c':
    case 'd':
    case 'f':
    case 'i':
    case 'l': return read_array(value, cursor, type);
    default: return false;
    }
}

static bool damaged(const fbx_document *document, size_t offset)
{
    return mari_fail(document->error, MARI_ERROR_CORRUPT,
                     "the FBX record at byte %zu is damaged or cut off; download or export the "
                     "file again",
                     offset);
}

static bool read_values(fbx_record *record, fbx_document *document, mari_bytes bytes,
                        uint64_t count, size_t offset)
{
    if (count > bytes.size / 2 || count > INT_MAX) return damaged(document, offset);
    if (!count) return true;
    fbx_value *values = MARI_NEW(document->arena, fbx_value, count);
    if (!values) return mari_arena_fail(document->arena, document->error);
    mari_cursor cursor = mari_cursor_begin(bytes);
    for (size_t i = 0; i < count; i++) {
        if (!read_value(&values[i], &cursor) || cursor.overrun) return damaged(document, offset);
    }
    record->values = values;
    record->value_count = (int)count;
    return true;
}

static uint64_t read_field(mari_cursor *cursor, const fbx_document *document)
{
    return document->version >= first_wide_version ? mari_cursor_u64(cursor)
                                                   : mari_cursor_u32(cursor);
}

bool mari_fbx_parse_binary(fbx_document *document, mari_bytes file)
{
    mari_cursor cursor = mari_cursor_begin(file);
    mari_bytes magic = mari_cursor_take(&cursor, sizeof FBX_BINARY_MAGIC);
    uint32_t version = mari_cursor_u32(&cursor);
    if (cursor.overrun) return damaged(document, 0);
    if (magic.data[magic.size - 1]) {
        return mari_fail(
            document->error, MARI_ERROR_UNSUPPORTED,
            "big-endian FBX is not supported; export the file again, or export it as ASCII FBX");
    }
    if (!mari_fbx_set_version(document, version)) return false;

    document->binary = true;
    fbx_record *open = &document->root;
    open->end = file.size;
    for (int depth = 0;;) {
        for (; depth > 0 && cursor.offset == open->end; depth--) open = open->parent;
        size_t offset = cursor.offset;
        uint64_t end = read_field(&cursor, document), count = read_field(&cursor, document);
        uint64_t size = read_field(&cursor, document);
        mari_bytes name = mari_cursor_take(&cursor, mari_cursor_u8(&cursor));
        if (cursor.overrun || cursor.offset > open->end) return damaged(document, offset);
        if (end == 0) {
            if (depth == 0) return true;
            cursor.offset = open->end;
            continue;
        }
        if (end > open->end || end < cursor.offset || size > end - cursor.offset) {
            return damaged(document, offset);
        }
        open = mari_fbx_add_record(document, open, name, ++depth);
        if (!open) return false;
        open->end = (size_t)end;
        if (!read_values(open, document, mari_cursor_take(&cursor, (size_t)size), count, offset)) {
            return false;
        }
    }
}
