/* Packing keys into rows and frames, and getting them back. */
#include "anim/clip/clip.h"

#include "math/geometry.h"

#include <stdlib.h>
#include <string.h>

enum {
    word_bits = 32,
    half = MARI_BAND / 2,
    words_before = half,
    words_after = MARI_BAND,
    look_back = 3, /* words of earlier rows whose spare bits a row may take */
    cache_line = 64
};

/* Where one channel lies. */
typedef struct field {
    int32_t least;
    int bits, word, shift;
} field;

typedef struct row_plan {
    mari_part part;
    int first_index, channel;
    int start[2];
    field fields[MARI_BAND];
} row_plan;

typedef struct layout {
    const mari_clip_keys *keys;
    mari_clip_band *bands;
    row_plan *rows;
    int row_count;
    uint8_t *used_bits; /* of each word of a frame */
    int word_count;
} layout;

static field measure_channel(const mari_key_track *track, int width, int channel)
{
    if (track->frame_count == 0) return (field){0};
    int32_t least = track->keys[channel], most = least;
    for (int frame = 1; frame < track->frame_count; frame++) {
        least = mari_min_int(least, track->keys[frame * width + channel]);
        most = mari_max_int(most, track->keys[frame * width + channel]);
    }
    field result = {.least = least};
    while ((most - least) >> result.bits) result.bits++;
    return result;
}

/* Fits fields into the eight words from `start`, widest first. Takes nothing if they do not fit. */
static bool place_fields(layout *plan, field *fields, int count, int start)
{
    uint8_t used[half];
    memcpy(used, plan->used_bits + start, sizeof used);
    uint32_t placed = 0;
    for (int turn = 0; turn < count; turn++) {
        int widest = MARI_NONE;
        for (int lane = 0; lane < count; lane++) {
            if (placed >> lane & 1) continue;
            if (widest == MARI_NONE || fields[lane].bits > fields[widest].bits) widest = lane;
        }
        placed |= 1u << widest;
        int word = 0;
        while (word < half && used[word] + fields[widest].bits > word_bits) word++;
        if (word == half) return false;
        fields[widest].word = start + word;
        fields[widest].shift = fields[widest].bits ? used[word] : 0;
        used[word] = (uint8_t)(used[word] + fields[widest].bits);
    }
    memcpy(plan->used_bits + start, used, sizeof used);
    while (plan->used_bits[plan->word_count]) plan->word_count++;
    return true;
}

static void place_row(layout *plan, row_plan *row)
{
    for (int start = mari_max_int(plan->word_count - look_back, 0); start <= plan->word_count;
         start++) {
        row->start[0] = row->start[1] = start;
        if (place_fields(plan, row->fields, MARI_BAND, start)) return;
    }
    /* Eight fields always fit eight fresh words. */
    place_fields(plan, row->fields, half, plan->word_count);
    row->start[0] = plan->word_count - half;
    row->start[1] = plan->word_count;
    place_fields(plan, row->fields + half, half, plan->word_count);
}

static void plan_band(layout *plan, mari_part part, int first_index)
{
    const mari_key_track *tracks = mari_clip_track(plan->keys, part, first_index);
    mari_clip_band *band = &plan->bands[plan->keys->map.first_band[part] + first_index / MARI_BAND];
    band->first_row = (uint32_t)plan->row_count;
    for (int lane = 0; lane < MARI_BAND; lane++) {
        if (tracks[lane].frame_count) band->moved |= (uint16_t)(1u << lane);
    }
    int width = mari_part_width(part);
    for (int channel = 0; band->moved && channel < width; channel++) {
        row_plan *row = &plan->rows[plan->row_count++];
        *row = (row_plan){.part = part, .first_index = first_index, .channel = channel};
        for (int lane = 0; lane < MARI_BAND; lane++) {
            row->fields[lane] = measure_channel(&tracks[lane], width, channel);
            if (row->fields[lane].bits) band->varying |= (uint16_t)(1u << lane);
        }
        place_row(plan, row);
        memcpy(band->starts[channel], row->start, sizeof row->start);
    }
}

static bool plan_layout(layout *plan, mari_arena *arena, const mari_clip_keys *keys)
{
    int band_count = keys->map.first_band[MARI_PART_COUNT];
    *plan = (layout){.keys = keys,
                     .bands = MARI_NEW(arena, mari_clip_band, band_count),
                     .rows = MARI_NEW(arena, row_plan, band_count * 4),
                     .used_bits = MARI_NEW(arena, uint8_t, (band_count * 4 + 1) * MARI_BAND)};
    if (!plan->bands || !plan->rows || !plan->used_bits) return false;
    for (mari_part part = 0; part < MARI_PART_COUNT; part++) {
        for (int index = 0; index < keys->map.count[part]; index += MARI_BAND) {
            plan_band(plan, part, index);
        }
    }
    return true;
}

/* What a row's offset includes besides keys. */
static float decoded_origin(const mari_skeleton *skeleton, mari_part part, int index, int channel)
{
    float rest[4] = {0};
    if (part == MARI_PART_ROTATION) mari_track_rest(rest, skeleton, part, index);
    return rest[channel];
}

static void fill_row(mari_clip_row *row, uint32_t *frames, const layout *plan,
                     const row_plan *source)
{
    int width = mari_part_width(source->part);
    for (int lane = 0; lane < MARI_BAND; lane++) {
        int index = source->first_index + lane;
        const mari_key_track *track = mari_clip_track(plan->keys, source->part, index);
        field at = source->fields[lane];
        /* A field that holds its word's top bit converts as a signed number. */
        int32_t base = at.least + (at.shift + at.bits == word_bits ? 1 << (at.bits - 1) : 0);
        float step = track->frame_count ? mari_step_size(track->step_code) : 0.0f;
        float origin = decoded_origin(plan->keys->skeleton, source->part, index, source->channel);
        uint32_t mask = ((1u << at.bits) - 1) << at.shift;
        row->mask[lane] = (int32_t)mask;
        float scale = ldexpf(step, -at.shift);
        memcpy(&row->scale_and_word[lane], &scale, sizeof scale);
        row->scale_and_word[lane] |= at.bits ? at.word - source->start[0] : 0;
        row->offset[lane] = (float)(origin + (double)base * step);
        for (int frame = 0; at.bits && frame < track->frame_count; frame++) {
            uint32_t value = (uint32_t)(track->keys[frame * width + source->channel] - base);
            frames[(ptrdiff_t)frame * plan->word_count + at.word] |= value << at.shift & mask;
        }
    }
}

static void *take_bytes(char **next, size_t size)
{
    *next += size;
    return *next - size;
}

static const char *keep_text(char **next, const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(take_bytes(next, size), text, size);
}

static size_t frame_bytes(const layout *plan)
{
    size_t words = (size_t)plan->word_count * (size_t)plan->keys->frame_count;
    return (words_before + words + words_after) * sizeof(int32_t);
}

static size_t band_table_bytes(const layout *plan)
{
    return (size_t)plan->keys->map.first_band[MARI_PART_COUNT] * sizeof(mari_clip_band);
}

static size_t clip_bytes(const layout *plan, const mari_clip_info *info)
{
    size_t size = cache_line + sizeof(mari_clip) + band_table_bytes(plan) + frame_bytes(plan) +
                  (size_t)plan->row_count * sizeof(mari_clip_row) + strlen(info->name) + 1;
    for (int event = 0; event < info->event_count; event++) {
        size += sizeof(mari_event) + strlen(info->events[event].name) + 1;
    }
    return size;
}

/* Carves the parts out of one zeroed block, the most aligned first. */
static mari_clip *fill_clip(char *block, const layout *plan, const mari_clip_info *info)
{
    char *next = block + ((0 - (uintptr_t)block) & (cache_line - 1));
    size_t row_count = (size_t)plan->row_count;
    mari_clip_row *rows = take_bytes(&next, row_count * sizeof *rows);
    mari_clip *clip = take_bytes(&next, sizeof *clip);
    mari_event *events = take_bytes(&next, (size_t)info->event_count * sizeof *events);
    mari_clip_band *bands = take_bytes(&next, band_table_bytes(plan));
    uint32_t *frames = (uint32_t *)take_bytes(&next, frame_bytes(plan)) + words_before;

    const mari_clip_keys *keys = plan->keys;
    *clip = (mari_clip){.rows = rows,
                        .bands = memcpy(bands, plan->bands, band_table_bytes(plan)),
                        .frames = (const int32_t *)frames,
                        .frame_words = plan->word_count,
                        .last_position = (float)(keys->frame_count - 1),
                        .map = keys->map,
                        .info = *info,
                        .skeleton = keys->skeleton,
                        .block = block};
    for (int row = 0; row < plan->row_count; row++) {
        fill_row(&rows[row], frames, plan, &plan->rows[row]);
        clip->scales = clip->scales || plan->rows[row].part == MARI_PART_SCALE;
    }
    for (int event = 0; event < info->event_count; event++) {
        events[event].name = keep_text(&next, info->events[event].name);
        events[event].time = info->events[event].time;
    }
    clip->info.name = keep_text(&next, info->name);
    clip->info.events = events;
    clip->info.frame_count = keys->frame_count;
    clip->info.duration = (float)(keys->frame_count - 1) / info->frame_rate;
    clip->info.scalar_count = keys->map.count[MARI_PART_SCALAR];
    clip->info.travels = keys->map.count[MARI_PART_TRAVEL] > 0;
    return clip;
}

/* Not from an arena, whose smallest block is larger than many clips. */
static mari_clip *allocate_clip(const layout *plan, const mari_clip_info *info,
                                mari_allocator allocator, mari_error *error)
{
    size_t size = clip_bytes(plan, info);
    char *block = allocator.allocate ? allocator.allocate(allocator.context, size) : malloc(size);
    if (!block) {
        mari_error_set(error, MARI_ERROR_MEMORY, "no memory for a clip of %zu bytes", size);
        return NULL;
    }
    mari_clip *clip = fill_clip(memset(block, 0, size), plan, info);
    clip->allocator = allocator;
    clip->info.memory_bytes = size;
    return clip;
}

mari_clip *mari_clip_pack(const mari_clip_keys *keys, const mari_clip_info *info,
                          const mari_allocator *allocator, mari_error *error)
{
    mari_arena arena = mari_arena_begin(allocator, SIZE_MAX);
    layout plan;
    mari_clip *clip = NULL;
    if (plan_layout(&plan, &arena, keys)) {
        clip = allocate_clip(&plan, info, arena.allocator, error);
    } else {
        mari_arena_explain(&arena, error);
    }
    mari_arena_release(&arena);
    return clip;
}

static int lowest_bit(int32_t mask)
{
    return mask ? __builtin_ctz((uint32_t)mask) : 0;
}

static bool unpack_track(mari_key_track *track, mari_arena *arena, const mari_clip *clip,
                         mari_part part, int index)
{
    const mari_clip_band *band = &clip->bands[clip->map.first_band[part] + index / MARI_BAND];
    int lane = index % MARI_BAND, width = mari_part_width(part), first_row = (int)band->first_row;
    if (!(band->moved >> lane & 1)) return true;
    const mari_clip_row *rows = &clip->rows[first_row];
    float step = ldexpf(mari_row_scale(rows, lane), lowest_bit(rows->mask[lane]));
    *track = (mari_key_track){.frame_count = 1, .step_code = mari_step_code(step)};
    for (int channel = 0; channel < width; channel++) {
        if (rows[channel].mask[lane]) track->frame_count = clip->info.frame_count;
    }
    track->keys = MARI_NEW(arena, int32_t, track->frame_count * width);
    for (int channel = 0; track->keys && channel < width; channel++) {
        const int32_t *words =
            clip->frames + band->starts[channel][0] + mari_row_word(&rows[channel], lane);
        int32_t mask = rows[channel].mask[lane];
        double origin = decoded_origin(clip->skeleton, part, index, channel);
        double base = floor((rows[channel].offset[lane] - origin) / step + 0.5);
        for (int frame = 0; frame < track->frame_count; frame++) {
            int32_t value = words[(ptrdiff_t)frame * clip->frame_words] & mask;
            float key = (float)(base + ldexp(value, -lowest_bit(mask)));
            track->keys[frame * width + channel] =
                (int32_t)mari_clamp(key, -MARI_MOST_KEY, MARI_MOST_KEY);
        }
    }
    return track->keys != NULL;
}

bool mari_clip_unpack(mari_clip_keys *keys, mari_arena *arena, const mari_clip *clip)
{
    if (!mari_clip_keys_begin(keys, arena, clip->skeleton, clip->info.frame_count,
                              clip->info.scalar_count, clip->info.travels)) {
        return false;
    }
    for (mari_part part = 0; part < MARI_PART_COUNT; part++) {
        for (int index = 0; index < keys->map.count[part]; index++) {
            mari_key_track *track = mari_clip_track(keys, part, index);
            if (!unpack_track(track, arena, clip, part, index)) return false;
        }
    }
    return true;
}
