/* What is checked before assimp sees a file: it recurses and allocates on a file's word alone.
 * The tags are scanned here because assimp's parser forgives what a conforming one refuses, such as
 * a bare & in a texture's path, and those files must open. */
#include "formats/collada/read.h"

#include "asset/load_faults.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/collada/import.h"
#include "support/legacy_text.h"
#include <string.h>

/* assimp's stack frames are large, and worker threads have small stacks. */
enum { deepest_nesting = 256 };

typedef struct outline {
    int depth, deepest, nodes;
    double elements, largest_count, total_count;
    bool has_instances;
    collada_traits traits;
} outline;

static mari_bytes from(mari_bytes text, size_t offset)
{
    return (mari_bytes){text.data + offset, text.size - offset};
}

/* The offset just after the next `ending`, or the size of the text. */
static size_t after(mari_bytes text, size_t at, const char *ending)
{
    for (const uint8_t *next;
         at < text.size && (next = memchr(text.data + at, *ending, text.size - at)); at++) {
        at = (size_t)(next - text.data);
        if (mari_bytes_start_with(from(text, at), ending)) return at + strlen(ending);
    }
    return text.size;
}

bool mari_collada_recognise(mari_bytes file)
{
    mari_text_opening room;
    mari_bytes start = mari_charset_opening(&room, file);
    while (start.size && start.data[0] <= ' ') start = from(start, 1);
    return mari_bytes_start_with(start, "<") && after(start, 0, "<COLLADA") < start.size;
}

static bool starts_with_identity(mari_bytes text)
{
    for (int i = 0; i < 16; i++) {
        while (text.size && text.data[0] <= ' ') text = from(text, 1);
        double value;
        size_t length = mari_number_parse(&value, (const char *)text.data, text.size);
        if (!length || fabs(value - (i % 5 == 0)) > 1e-4) return false;
        text = from(text, length);
    }
    return true;
}

static void read_clip_attribute(collada_range *clip, mari_bytes name, mari_bytes value)
{
    if (mari_bytes_start_with(name, "start")) {
        mari_number_parse(&clip->start, (const char *)value.data, value.size);
    } else if (mari_bytes_start_with(name, "end")) {
        mari_number_parse(&clip->end, (const char *)value.data, value.size);
    } else if (mari_bytes_start_with(name, "name") ||
               (mari_bytes_start_with(name, "id") && !clip->name.size)) {
        clip->name = value;
    }
}

/* Reads the tag that opens an element, and returns the offset after it. */
static size_t scan_element(outline *found, mari_bytes text, size_t at)
{
    found->elements++;
    found->nodes += mari_bytes_start_with(from(text, at), "node");
    collada_range unused, *clip = NULL;
    if (mari_bytes_start_with(from(text, at), "animation_clip")) {
        collada_traits *traits = &found->traits;
        clip = traits->clips ? &traits->clips[traits->clip_count] : &unused;
        *clip = (collada_range){.start = -HUGE_VAL, .end = HUGE_VAL};
        traits->clip_count++;
    }
    size_t attribute = at; /* where the name of the latest one starts */
    found->has_instances |= mari_bytes_start_with(from(text, at), "instance_node");
    if (mari_bytes_start_with(from(text, at), "bind_shape_matrix")) {
        found->traits.moves_bind_shapes |= !starts_with_identity(from(text, after(text, at, ">")));
    }
    bool counts = false;
    for (; at < text.size && text.data[at] != '>'; at++) {
        counts |= text.data[at - 1] <= ' ' && mari_bytes_start_with(from(text, at), "count");
        if (text.data[at - 1] <= ' ' && text.data[at] > '=') attribute = at;
        if (text.data[at] != '"' && text.data[at] != '\'') continue;
        size_t end = after(text, at + 1, text.data[at] == '"' ? "\"" : "'");
        double count = 0;
        while (at + 1 < end && text.data[at + 1] <= ' ') at++;
        if (counts) mari_number_parse(&count, (const char *)text.data + at + 1, end - at - 1);
        if (clip && end > at + 1)
            read_clip_attribute(clip, from(text, attribute),
                                (mari_bytes){text.data + at + 1, end - at - 2});
        found->largest_count = fmax(found->largest_count, count < 0 ? HUGE_VAL : count);
        found->total_count += fabs(count);
        counts = false;
        at = end - 1;
    }
    if (text.data[at - 1] != '/' && ++found->depth > found->deepest) found->deepest = found->depth;
    return at;
}

/* `clips` is NULL, or has room for the range of every clip. */
static outline scan(mari_bytes text, collada_range *clips)
{
    outline found = {.traits.clips = clips};
    for (size_t at = 0; at < text.size;) {
        const uint8_t *tag = memchr(text.data + at, '<', text.size - at);
        if (!tag) break;
        at = (size_t)(tag - text.data) + 1;
        mari_bytes rest = from(text, at);
        if (mari_bytes_start_with(rest, "!--")) {
            at = after(text, at, "-->");
        } else if (mari_bytes_start_with(rest, "![CDATA[")) {
            at = after(text, at, "]]>");
        } else if (mari_bytes_start_with(rest, "/")) {
            found.depth--;
        } else if (!mari_bytes_start_with(rest, "?") && !mari_bytes_start_with(rest, "!")) {
            at = scan_element(&found, text, at);
        }
    }
    return found;
}

/* Above what assimp 5.2 was measured to take for a byte, an element, and an item of an array. */
static double memory_needed(outline found, mari_bytes file)
{
    return 6.0 * (double)file.size + 100.0 * found.elements + 40.0 * found.total_count;
}

static bool check_outline(outline found, mari_bytes file, const mari_limits *limits,
                          mari_error *error)
{
    if (limits->depth < deepest_nesting && found.deepest > limits->depth)
        return mari_refuse_depth(limits, error);
    int deepest = limits->depth < deepest_nesting ? limits->depth : deepest_nesting;
    if (found.deepest > deepest || found.nodes > limits->joints) {
        return mari_fail(error, MARI_ERROR_LIMIT,
                         "the file exceeds the limit of %d nodes or %d levels of nesting; export "
                         "only the skeleton and its animation",
                         limits->joints, deepest);
    }
    if (found.depth != 0 || found.largest_count > (double)file.size) {
        return mari_fail(error, MARI_ERROR_CORRUPT,
                         "the COLLADA file is cut off or damaged; download or export it again");
    }
    if (memory_needed(found, file) > (double)limits->memory_bytes) {
        return mari_fail(error, MARI_ERROR_LIMIT,
                         "the COLLADA file may need more than the memory limit of %zu MB; if you "
                         "trust the file, raise the option 'limit-memory'",
                         limits->memory_bytes >> 20);
    }
    if (found.has_instances) {
        return mari_fail(error, MARI_ERROR_UNSUPPORTED,
                         "instanced nodes are not supported in a COLLADA motion; export only the "
                         "skeleton and its animation, or export as FBX");
    }
    return true;
}

#ifndef MARI_ASSIMP_FILE
bool mari_collada_import(mari_motion *motion, mari_bytes file, collada_traits traits,
                         const mari_load_options *options, mari_error *error)
{
    (void)motion, (void)file, (void)traits, (void)options;
    return mari_fail(error, MARI_ERROR_UNSUPPORTED,
                     "this build cannot read COLLADA (.dae); export the motion as FBX, glTF or BVH "
                     "instead, which Mixamo and Blender can do. A Linux build with assimp "
                     "(libassimp-dev) reads it");
}
#endif

/* assimp takes an axis with blanks around it for Y, so those are moved out of the element. */
static bool trim_up_axis(mari_bytes *file, mari_arena *scratch)
{
    static const char closing[] = "</up_axis>";
    size_t start = after(*file, 0, "<up_axis>"), end = after(*file, start, closing), size = 0;
    if (end == file->size || end - start == strlen("Y_UP") + strlen(closing)) return true;
    uint8_t *text = MARI_COPY(scratch, uint8_t, file->data, file->size);
    if (!text) return false;
    memset(text + start, ' ', end - start);
    for (size_t at = start; at < end; at++) {
        if (file->data[at] > ' ') text[start + size++] = file->data[at];
    }
    file->data = text;
    return true;
}

/* The encoding that the XML declaration names, in `room`, or NULL. */
static const char *declared_encoding(mari_text_opening *room, mari_bytes file)
{
    while (file.size && file.data[0] <= ' ') file = from(file, 1);
    if (!mari_bytes_start_with(file, "<?xml")) return NULL;
    size_t size = after(file, 0, "?>");
    if (size >= sizeof room->data) return NULL;
    char *text = memcpy(room->data, file.data, size);
    text[size] = 0;
    char *name = strstr(text, "encoding");
    name = name ? strpbrk(name, "\"'") : NULL;
    if (!name) return NULL;
    name++;
    name[strcspn(name, "\"'")] = 0;
    return name;
}

static bool read_motion(mari_motion *motion, mari_bytes file, mari_arena *scratch,
                        const mari_load_options *options, mari_error *error)
{
    mari_text_opening room;
    mari_charset_hints hints = {options->encoding, declared_encoding(&room, file)};
    if (!mari_legacy_text_decode(&file, scratch, hints, &options->observer, error)) return false;
    if (!trim_up_axis(&file, scratch)) return mari_arena_fail(scratch, error);
    /* The declaration may name the encoding that the text had. */
    if (mari_bytes_start_with(file, "<?xml")) file = from(file, after(file, 0, "?>"));
    outline found = scan(file, NULL);
    if (!check_outline(found, file, &options->limits, error)) return false;
    if (found.traits.clip_count) {
        collada_range *clips = MARI_NEW(scratch, collada_range, found.traits.clip_count);
        if (!clips) return mari_arena_fail(scratch, error);
        found = scan(file, clips);
    }
    return mari_collada_import(motion, file, found.traits, options, error);
}

mari_motion *mari_motion_from_collada(mari_bytes file, const mari_load_options *options,
                                      mari_error *error)
{
    return mari_motion_read_with(read_motion, file, options, error);
}
