/* USDZ: a ZIP file with no compression. */
#include "formats/usd/layer.h"
#include "support/inflate.h"
#include <string.h>

/* What a ZIP file's two headers for a member have in common: stored, and dated 1980-01-01. */
static void describe_member(mari_buffer *out, const mari_usd_file *file)
{
    const uint16_t version_flags_method_time_date[] = {10, 0, 0, 0, 1 << 5 | 1};
    mari_buffer_append(out, version_flags_method_time_date, sizeof version_flags_method_time_date);
    mari_buffer_u32(out, file->checksum);
    mari_buffer_u32(out, (uint32_t)file->bytes.size);
    mari_buffer_u32(out, (uint32_t)file->bytes.size);
    mari_buffer_u16(out, (uint16_t)strlen(file->path));
}

/* USDZ wants each member's data on a 64-byte boundary; an extra field is the padding. */
static void add_member(mari_buffer *out, mari_buffer *directory, const mari_usd_file *file)
{
    enum { alignment = 64, padding_field = 0x1986, field_header = 4 };
    mari_buffer_text(directory, "PK\1\2");
    mari_buffer_u16(directory, 10);
    describe_member(directory, file);
    mari_buffer_extend(directory, 12); /* no extra field, comment, disk or attributes */
    mari_buffer_u32(directory, (uint32_t)out->size);
    mari_buffer_text(directory, file->path);

    mari_buffer_text(out, "PK\3\4");
    describe_member(out, file);
    size_t unpadded = out->size + sizeof(uint16_t) + strlen(file->path) + field_header;
    size_t padding = (alignment - unpadded % alignment) % alignment;
    mari_buffer_u16(out, (uint16_t)(field_header + padding));
    mari_buffer_text(out, file->path);
    mari_buffer_u16(out, padding_field);
    mari_buffer_u16(out, (uint16_t)padding);
    mari_buffer_extend(out, padding);
    mari_buffer_append(out, file->bytes.data, file->bytes.size);
}

bool mari_usd_pack(mari_buffer *out, const mari_usd_layer *layer, mari_error *error)
{
    mari_buffer directory = {0};
    mari_bytes text = mari_buffer_bytes(layer->out);
    add_member(out, &directory, &(mari_usd_file){"avatar.usda", text, mari_crc32(text), false});
    int count = 1;
    for (int i = 0; i < layer->avatar->image_count; i++) {
        if (!layer->images[i].path || layer->images[i].repeats) continue;
        add_member(out, &directory, &layer->images[i]);
        count++;
    }
    size_t start = out->size;
    mari_buffer_append(out, directory.data, directory.size);
    mari_buffer_text(out, "PK\5\6");
    mari_buffer_u32(out, 0); /* one disk */
    mari_buffer_u16(out, (uint16_t)count);
    mari_buffer_u16(out, (uint16_t)count);
    mari_buffer_u32(out, (uint32_t)directory.size);
    mari_buffer_u32(out, (uint32_t)start);
    mari_buffer_u16(out, 0); /* no comment */
    bool done = mari_buffer_check(&directory, error) && mari_buffer_check(out, error);
    mari_buffer_release(&directory);
    if (!done || (out->size <= UINT32_MAX && count <= UINT16_MAX)) return done;
    return mari_fail(error, MARI_ERROR_LIMIT,
                     "the result is too large for a .usdz; write a .usda instead");
}
