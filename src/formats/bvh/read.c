#include "formats/bvh/read.h"

#include "formats/bvh/reader.h"
#include "support/charset.h"

/* Passes over byte order marks and the zeros of UTF-16, as well as blanks and comments. */
bool mari_bvh_recognise(mari_bytes file)
{
    static const char keyword[] = "hierarchy";
    size_t matched = 0;
    bool comment = false;
    for (size_t i = 0; i < file.size && i < 4096 && keyword[matched]; i++) {
        uint8_t c = file.data[i];
        comment = c == '#' || (comment && c != '\n' && c != '\r');
        if (comment || c == 0 || (!matched && (c <= ' ' || (i < 3 && c >= 0x80)))) continue;
        if (mari_ascii_lower((char)c) != keyword[matched++]) return false;
    }
    return !keyword[matched];
}

static bool read_motion(mari_motion *motion, bvh_reader *reader, mari_bytes file)
{
    /* Before any tokens are cut, since the second byte of a Shift-JIS character can be a brace. */
    file = mari_text_skip_bom(file);
    if (!mari_charset_to_utf8(&file, &reader->arena, &reader->options->observer)) {
        return mari_arena_fail(&reader->arena, reader->error);
    }
    reader->start = reader->at = (const char *)file.data;
    reader->end = reader->start + file.size;
    motion->format = MARI_MOTION_BVH;
    motion->states_units = false;
    return mari_bvh_read_hierarchy(motion, reader) && mari_bvh_read_frames(motion, reader);
}

mari_motion *mari_motion_from_bvh(mari_bytes file, const mari_load_options *options,
                                  mari_error *error)
{
    mari_motion *motion = mari_motion_create(options, error);
    bvh_reader reader = {.arena =
                             mari_arena_begin(&options->allocator, options->limits.memory_bytes),
                         .options = options,
                         .error = error};
    bool done = motion && read_motion(motion, &reader, file);
    mari_arena_release(&reader.arena);
    if (done) return motion;
    mari_motion_destroy(motion);
    return NULL;
}
