#include "formats/bvh/read.h"

#include "formats/bvh/reader.h"
#include "formats/bvh/write.h"
#include "support/legacy_text.h"
#include <string.h>

bool mari_bvh_recognise(mari_bytes file)
{
    mari_text_opening room;
    mari_bytes start = mari_charset_opening(&room, file);
    if (!start.size) return false;
    bvh_reader reader = {.at = (const char *)start.data,
                         .end = (const char *)start.data + start.size};
    return mari_bvh_accept(&reader, "hierarchy");
}

static bool is_vrm_name(const char *name)
{
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (strcmp(name, mari_bone_name(bone)) == 0) return true;
    }
    return false;
}

/* A rig that has VRM's own names throughout was written from an avatar, as ours are. That may be of
 * any size, so its lengths tell no more than that they are not metres. */
static bool is_avatar_in_centimetres(const bvh_reader *reader)
{
    float longest = 0.0f;
    for (int i = 0; i < reader->column_count; i++) {
        const bvh_joint *joint = &reader->joints[reader->columns[i]];
        if (!is_vrm_name(joint->name)) return false;
        if (i > 0) longest = fmaxf(longest, mari_vec3_length(joint->offset));
    }
    return longest > 1.0f;
}

/* Text that was pasted from a web page has no-break spaces. */
static bool make_spaces_plain(mari_bytes *text, mari_arena *scratch)
{
    if (!text->size || !memchr(text->data, 0xa0, text->size)) return true;
    uint8_t *plain = MARI_NEW(scratch, uint8_t, text->size);
    size_t size = 0;
    for (size_t at = 0; plain && at < text->size; at++) {
        bool is_space = size && text->data[at - 1] == 0xc2 && text->data[at] == 0xa0;
        size -= is_space;
        plain[size++] = is_space ? ' ' : text->data[at];
    }
    *text = (mari_bytes){plain, size};
    return plain;
}

static bool read_motion(mari_motion *motion, mari_bytes file, mari_arena *scratch,
                        const mari_load_options *options, mari_error *error)
{
    /* Before any tokens are cut, since the second byte of a Shift-JIS character can be a brace. */
    mari_charset_hints hints = {.given = options->encoding};
    if (!mari_legacy_text_decode(&file, scratch, hints, &options->observer, error)) return false;
    if (!make_spaces_plain(&file, scratch)) return mari_arena_fail(scratch, error);
    const char *text = (const char *)file.data;
    bvh_reader reader = {scratch,       options,    error,
                         .start = text, .at = text, .end = text + file.size};
    motion->format = MARI_MOTION_BVH;
    motion->states_units = false;
    if (!mari_bvh_read_hierarchy(motion, &reader)) return false;
    if (is_avatar_in_centimetres(&reader)) motion->implied_unit = 1.0f / BVH_UNITS_PER_METRE;
    return mari_bvh_read_frames(motion, &reader);
}

mari_motion *mari_motion_from_bvh(mari_bytes file, const mari_load_options *options,
                                  mari_error *error)
{
    return mari_motion_read_with(read_motion, file, options, error);
}
