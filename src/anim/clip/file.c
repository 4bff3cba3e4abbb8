/* The .mclip format: a fixed header, then one coded stream. docs/reference/clips.md describes it.
 */
#include "anim/clip/clip.h"

#include "anim/clip/stream.h"
#include "base/hash.h"

#include <string.h>

static const char magic[6] = {'M', 'C', 'L', 'I', 'P', 0};

enum { version = 1, size_at = 8, checksum_at = 12, checked_from = 16, header_bytes = 20 };
enum { flag_loops = 1, flag_travels = 2, flag_skeleton = 4, flag_bits = 3 };

typedef struct clip_file {
    mari_coder coder;
    mari_arena arena;
    mari_name_model *names;
    mari_clip_info info;
    bool has_skeleton;
    mari_skeleton_desc skeleton;
} clip_file;

/* Keys count from the rest pose, so they mean nothing on another. Names may differ. */
static uint32_t hash_skeleton(const mari_skeleton *skeleton)
{
    size_t count = (size_t)skeleton->joint_count;
    uint32_t hash =
        mari_hash_bytes(MARI_EMPTY_HASH, skeleton->parents, count * sizeof *skeleton->parents);
    return mari_hash_bytes(hash, skeleton->rest, count * sizeof *skeleton->rest);
}

static float code_float(mari_coder *coder, float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    bits = mari_code_raw(coder, 32, bits);
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool code_counts(clip_file *file)
{
    mari_coder *coder = &file->coder;
    mari_clip_info *info = &file->info;
    uint32_t flags = (info->loops ? flag_loops : 0u) | (info->travels ? flag_travels : 0u) |
                     (file->has_skeleton ? flag_skeleton : 0u);
    flags = mari_code_raw(coder, flag_bits, flags);
    info->loops = flags & flag_loops;
    info->travels = flags & flag_travels;
    file->has_skeleton = flags & flag_skeleton;

    mari_number_model model = {0};
    file->skeleton.joint_count = mari_code_count(coder, &model, file->skeleton.joint_count);
    info->frame_count = mari_code_count(coder, &model, info->frame_count);
    info->scalar_count = mari_code_count(coder, &model, info->scalar_count);
    info->event_count = mari_code_count(coder, &model, info->event_count);
    info->frame_rate = code_float(coder, info->frame_rate);
    info->tolerance = code_float(coder, info->tolerance);
    info->error = code_float(coder, info->error);
    info->duration = (float)(info->frame_count - 1) / info->frame_rate;
    return file->skeleton.joint_count <= MARI_CLIP_MOST_JOINTS && info->frame_count >= 1 &&
           info->frame_count <= MARI_CLIP_MOST_FRAMES &&
           info->scalar_count <= MARI_CLIP_MOST_SCALARS &&
           info->event_count <= MARI_CLIP_MOST_EVENTS && info->frame_rate > 0.0f &&
           isfinite(info->frame_rate) && isfinite(info->duration) && isfinite(info->tolerance) &&
           info->error >= 0.0f && info->error <= info->tolerance;
}

static bool code_events(clip_file *file)
{
    mari_event *events = MARI_NEW(&file->arena, mari_event, file->info.event_count);
    if (!events) return false;
    float earliest = 0.0f;
    for (int index = 0; index < file->info.event_count; index++) {
        mari_event *event = &events[index];
        if (file->coder.output) *event = file->info.events[index];
        event->time = code_float(&file->coder, event->time);
        if (!(event->time >= earliest && event->time <= file->info.duration) ||
            !mari_code_name(&event->name, &file->coder, file->names, &file->arena)) {
            return false;
        }
        earliest = event->time;
    }
    file->info.events = events;
    return true;
}

/* All that comes before the tracks. */
static bool code_description(clip_file *file)
{
    file->names = mari_name_model_create(&file->arena);
    return file->names && code_counts(file) &&
           mari_code_name(&file->info.name, &file->coder, file->names, &file->arena) &&
           code_events(file) &&
           (!file->has_skeleton ||
            mari_code_skeleton(&file->skeleton, &file->coder, file->names, &file->arena));
}

void mari_clip_seal(uint8_t *bytes, size_t size)
{
    if (size < header_bytes) return;
    uint32_t stated_size = (uint32_t)size;
    uint32_t checksum = mari_hash_bytes(MARI_EMPTY_HASH, bytes + checked_from, size - checked_from);
    memcpy(bytes + size_at, &stated_size, sizeof stated_size);
    memcpy(bytes + checksum_at, &checksum, sizeof checksum);
}

bool mari_clip_to_bytes(mari_buffer *bytes, const mari_clip *clip, bool with_skeleton,
                        mari_error *error)
{
    const mari_skeleton *skeleton = clip->skeleton;
    mari_buffer_release(bytes);
    mari_buffer_append(bytes, magic, sizeof magic);
    mari_buffer_u16(bytes, version);
    mari_buffer_extend(bytes, checked_from - size_at);
    mari_buffer_u32(bytes, hash_skeleton(skeleton));

    clip_file file = {
        .coder = mari_coder_write(bytes),
        .arena = mari_arena_begin(&clip->allocator, SIZE_MAX),
        .info = clip->info,
        .has_skeleton = with_skeleton,
        .skeleton = {skeleton->joint_count, skeleton->parents, skeleton->rest, skeleton->names}};
    mari_clip_keys keys;
    bool done = code_description(&file) && mari_clip_unpack(&keys, &file.arena, clip) &&
                mari_code_tracks(&keys, &file.coder, &file.arena);
    if (!done && mari_arena_check(&file.arena, error)) {
        mari_error_set(error, MARI_ERROR_INVALID, "the clip's keys are out of range");
    }
    mari_arena_release(&file.arena);
    mari_coder_finish(&file.coder);
    if (!done || !mari_buffer_check(bytes, error)) {
        mari_buffer_release(bytes);
        return false;
    }
    mari_clip_seal(bytes->data, bytes->size);
    return true;
}

static bool read_header(uint32_t *skeleton_hash, mari_bytes bytes, mari_error *error)
{
    if (bytes.size < sizeof magic || memcmp(bytes.data, magic, sizeof magic) != 0) {
        return mari_fail(
            error, MARI_ERROR_CORRUPT,
            "this file is not a packed clip (.mclip); make one with 'marionette pack'");
    }
    mari_cursor cursor = {bytes, sizeof magic, false};
    int stated_version = mari_cursor_u16(&cursor);
    if (stated_version > version) {
        return mari_fail(error, MARI_ERROR_VERSION,
                         "the clip has format version %d, but this Marionette reads only up to %d; "
                         "update Marionette",
                         stated_version, version);
    }
    uint32_t size = mari_cursor_u32(&cursor), checksum = mari_cursor_u32(&cursor);
    *skeleton_hash = mari_cursor_u32(&cursor);
    if (cursor.overrun || size != bytes.size) {
        return mari_fail(
            error, MARI_ERROR_CORRUPT,
            "the clip has %zu bytes, which is not the size that it states; copy it again",
            bytes.size);
    }
    if (stated_version != version ||
        checksum !=
            mari_hash_bytes(MARI_EMPTY_HASH, bytes.data + checked_from, size - checked_from)) {
        return mari_fail(error, MARI_ERROR_CORRUPT, "the clip is damaged; copy or pack it again");
    }
    return true;
}

static bool fail_stream(const clip_file *file, mari_error *error)
{
    return mari_arena_check(&file->arena, error) &&
           mari_fail(error, MARI_ERROR_CORRUPT,
                     "the clip has invalid data before byte %zu; pack it again",
                     header_bytes + file->coder.input.offset);
}

static mari_clip *read_tracks(clip_file *file, const mari_skeleton *skeleton,
                              uint32_t skeleton_hash, mari_error *error)
{
    if (skeleton->joint_count != file->skeleton.joint_count ||
        hash_skeleton(skeleton) != skeleton_hash) {
        mari_error_set(error, MARI_ERROR_INVALID,
                       "the clip was made for a different skeleton, which has %d joints; pack it "
                       "again for this skeleton",
                       file->skeleton.joint_count);
        return NULL;
    }
    mari_clip_keys keys;
    if (!mari_clip_keys_begin(&keys, &file->arena, skeleton, file->info.frame_count,
                              file->info.scalar_count, file->info.travels) ||
        !mari_code_tracks(&keys, &file->coder, &file->arena) || file->coder.input.overrun) {
        fail_stream(file, error);
        return NULL;
    }
    return mari_clip_pack(&keys, &file->info, &file->arena.allocator, error);
}

static mari_clip *read_clip(clip_file *file, const mari_skeleton *skeleton, uint32_t skeleton_hash,
                            mari_error *error)
{
    if (!code_description(file)) {
        fail_stream(file, error);
        return NULL;
    }
    if (skeleton) return read_tracks(file, skeleton, skeleton_hash, error);
    if (!file->has_skeleton) {
        mari_error_set(error, MARI_ERROR_INVALID,
                       "the clip was saved without its skeleton; load it with that skeleton");
        return NULL;
    }
    mari_skeleton *own = mari_skeleton_create(&file->skeleton, &file->arena.allocator, error);
    mari_clip *clip = own ? read_tracks(file, own, skeleton_hash, error) : NULL;
    if (clip) {
        clip->own_skeleton = own;
    } else {
        mari_skeleton_destroy(own);
    }
    return clip;
}

mari_clip *mari_clip_from_bytes(mari_bytes bytes, const mari_skeleton *skeleton,
                                const mari_allocator *allocator, mari_error *error)
{
    uint32_t skeleton_hash = 0;
    if (!read_header(&skeleton_hash, bytes, error)) return NULL;
    mari_bytes stream = {bytes.data + header_bytes, bytes.size - header_bytes};
    clip_file file = {.coder = mari_coder_read(stream),
                      .arena = mari_arena_begin(allocator, SIZE_MAX)};
    mari_clip *clip = read_clip(&file, skeleton, skeleton_hash, error);
    mari_arena_release(&file.arena);
    return clip;
}
