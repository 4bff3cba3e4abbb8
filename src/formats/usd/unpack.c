/* Reading USDZ: a ZIP file with no compression, whose first member is the layer. */
#include "base/buffer.h"
#include "base/cursor.h"
#include "base/text.h"
#include "formats/usd/scene.h"
#include "support/storage.h"

typedef struct member {
    mari_bytes name, content;
    bool packed; /* compressed, encrypted, or with its size only after it */
} member;

/* False after the last one. A member that is cut off leaves the cursor overrun. */
static bool next_member(member *found, mari_cursor *cursor)
{
    enum { encrypted = 1, size_follows = 1 << 3 };
    if (!mari_bytes_start_with(mari_cursor_take(cursor, 6), "PK\3\4")) return false;
    uint16_t flags = mari_cursor_u16(cursor), method = mari_cursor_u16(cursor);
    mari_cursor_take(cursor, 8); /* the time and the checksum */
    uint32_t size = mari_cursor_u32(cursor);
    mari_cursor_u32(cursor);
    uint16_t name_size = mari_cursor_u16(cursor), extra_size = mari_cursor_u16(cursor);
    found->name = mari_cursor_take(cursor, name_size);
    mari_cursor_take(cursor, extra_size);
    found->content = mari_cursor_take(cursor, size);
    found->packed = method != 0 || flags & (encrypted | size_follows);
    return found->name.size > 0;
}

static bool ends_with(mari_bytes name, const char *ending)
{
    size_t length = strlen(ending);
    bool same = name.size >= length;
    for (size_t i = 0; same && i < length; i++)
        same = mari_ascii_lower((char)name.data[name.size - length + i]) ==
               mari_ascii_lower(ending[i]);
    return same;
}

bool mari_usd_is_archive(mari_bytes bytes)
{
    mari_cursor cursor = mari_cursor_begin(bytes);
    member first;
    return next_member(&first, &cursor) &&
           (ends_with(first.name, ".usd") || ends_with(first.name, ".usda") ||
            ends_with(first.name, ".usdc"));
}

/* By its exact name, or else without regard to case. */
static bool read_member(mari_buffer *bytes, void *context, const char *path, mari_error *error)
{
    const mari_usd_scene *scene = context;
    const char *whole = mari_arena_format(scene->scratch, "%s%s", scene->layer_folder, path);
    if (whole) whole = mari_storage_plain_path(scene->scratch, whole);
    if (!whole) return mari_arena_fail(scene->scratch, error);
    mari_cursor cursor = mari_cursor_begin(scene->archive);
    member own, best = {0};
    while (next_member(&own, &cursor)) {
        if (own.name.size != strlen(whole) || !ends_with(own.name, whole)) continue;
        if (!best.name.size || mari_bytes_start_with(own.name, whole)) best = own;
    }
    if (!best.name.size) return mari_fail(error, MARI_ERROR_IO, "it is not in the archive");
    mari_buffer_append(bytes, best.content.data, best.content.size);
    return mari_buffer_check(bytes, error);
}

bool mari_usd_open_archive(mari_bytes *layer, mari_usd_scene *scene, mari_bytes archive)
{
    mari_cursor cursor = mari_cursor_begin(archive);
    member own, first = {0};
    while (next_member(&own, &cursor)) {
        if (!first.name.size) first = own;
        if (!own.packed) continue;
        return mari_fail(scene->error, MARI_ERROR_UNSUPPORTED,
                         "the archive is compressed, which a .usdz must not be; unpack it, and "
                         "give the USD file that is inside");
    }
    if (cursor.overrun) {
        return mari_fail(scene->error, MARI_ERROR_CORRUPT,
                         "the archive is cut off; download or export the file again");
    }
    size_t folder = first.name.size;
    while (folder && first.name.data[folder - 1] != '/') folder--;
    *layer = first.content;
    scene->archive = archive;
    scene->layer_folder = mari_arena_text(scene->scratch, (const char *)first.name.data, folder);
    scene->options.read_resource = read_member;
    scene->options.resource_context = scene;
    return mari_arena_check(scene->scratch, scene->error);
}
