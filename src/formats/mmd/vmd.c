/* The bytes of a VMD, into tracks of keys. */
#include "base/cursor.h"
#include "base/sort.h"
#include "base/text.h"
#include "formats/mmd/keys.h"
#include "formats/mmd/read.h"
#include "support/charset.h"

enum { SIGNATURE = 30, NAME = 15, GOAL_NAME = 20 };
enum { BONE_KEY = 111, MORPH_KEY = 23, CAMERA_KEY = 61, LIGHT_KEY = 28, SHADOW_KEY = 9 };
enum { SWITCH_HEAD = 9, SWITCH = GOAL_NAME + 1 };

/* A key as it lies in the file, where keys come in any order. */
typedef struct record {
    mari_bytes name;
    uint32_t frame;
    mari_bytes values;
} record;

typedef struct vmd_reader {
    mari_cursor cursor;
    mmd_keys *keys;
    mari_arena *arena;
    const mari_load_options *options;
    mari_error *error;
    int damaged_count;
} vmd_reader;

bool mari_vmd_recognise(mari_bytes file)
{
    return mari_bytes_start_with(file, "Vocaloid Motion Data");
}

/* A name ends at a zero or with its field, which may cut a character of two bytes in half. */
static mari_bytes take_name(mari_cursor *cursor, size_t field)
{
    mari_bytes name = mari_cursor_take(cursor, field);
    size_t size = 0;
    while (size < name.size && name.data[size]) {
        uint8_t lead = name.data[size];
        bool is_pair = (lead > 0x80 && lead < 0xa0) || (lead >= 0xe0 && lead <= 0xfc);
        if (is_pair && (size + 1 == name.size || !name.data[size + 1])) break;
        size += is_pair ? 2 : 1;
    }
    return (mari_bytes){name.data, size};
}

static int compare_names(const record *a, const record *b)
{
    if (a->name.size != b->name.size) return a->name.size < b->name.size ? -1 : 1;
    return memcmp(a->name.data, b->name.data, a->name.size);
}

static int compare_records(const void *first, const void *second)
{
    const record *a = first, *b = second;
    int order = compare_names(a, b);
    return order ? order : (a->frame > b->frame) - (a->frame < b->frame);
}

/* False for a key with a value that is no real number. */
static bool read_key(mmd_key *key, const record *from, mmd_track_kind kind)
{
    mari_cursor cursor = mari_cursor_begin(from->values);
    *key = (mmd_key){(int)from->frame, .turn = mari_quat_identity()};
    if (kind == MMD_TRACK_IK) {
        key->weight = mari_cursor_u8(&cursor) ? 1.0f : 0.0f;
        return true;
    }
    float v[7] = {0};
    for (int i = 0; i < (kind == MMD_TRACK_BONE ? 7 : 1); i++) {
        v[i] = mari_cursor_f32(&cursor);
        if (!(fabsf(v[i]) <= MMD_LARGEST)) return false;
    }
    if (kind == MMD_TRACK_MORPH) {
        key->weight = v[0];
        return true;
    }
    key->move = mmd_point(v[0], v[1], v[2]);
    key->turn = mmd_rotation(v[3], v[4], v[5], v[6]);
    /* The first row of 16 repeats the others, but newer files keep a physics switch in it. */
    for (int i = 0; i < 16; i++)
        key->curves[i / 4][i % 4] = (uint8_t)mari_min_int(mari_cursor_u32(&cursor) & 0xff, 127);
    return true;
}

/* The records have one name, and rising frames. Of two on one frame the last is kept. */
static bool add_track(vmd_reader *r, const record *records, int count, mmd_track_kind kind)
{
    const mari_limits *limits = &r->options->limits;
    if (records[count - 1].frame >= (uint32_t)limits->frames) {
        return mari_fail(r->error, MARI_ERROR_LIMIT,
                         "a key is on frame %u, which exceeds the limit of %d frames; delete that "
                         "key, or raise the option 'limit-frames'",
                         (unsigned)records[count - 1].frame, limits->frames);
    }
    mari_bytes name = records->name;
    mari_charset_hints hints = {.given = "shift_jis"};
    if (!mari_charset_decode(&name, r->arena, hints, NULL, r->error)) return false;
    mmd_track *track = mari_mmd_add_track(r->keys, r->arena, kind, name, count, limits, r->error);
    if (!track) return false;
    track->may_be_cut = records->name.size + 1 >= (kind == MMD_TRACK_IK ? GOAL_NAME : NAME);
    for (int i = 0; i < count; i++) {
        if (i + 1 < count && records[i + 1].frame == records[i].frame) continue;
        bool sound = read_key(&track->keys[track->key_count], &records[i], kind);
        track->key_count += sound;
        r->damaged_count += !sound;
    }
    if (!track->key_count) r->keys->track_count--;
    if (kind != MMD_TRACK_IK)
        r->keys->last_frame = mari_max_int(r->keys->last_frame, (int)records[count - 1].frame);
    return true;
}

static bool add_tracks(vmd_reader *r, record *records, int count, mmd_track_kind kind)
{
    mari_sort(records, (size_t)count, sizeof *records, compare_records);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_names(&records[first], &records[end]) == 0) end++;
        if (!add_track(r, records + first, end - first, kind)) return false;
    }
    return true;
}

/* The file may end after any part, and the later ones are then empty. */
static int read_count(vmd_reader *r, size_t least_size)
{
    if (!mari_cursor_left(&r->cursor)) return 0;
    uint32_t count = mari_cursor_u32(&r->cursor);
    r->cursor.overrun |= count > mari_cursor_left(&r->cursor) / least_size;
    return r->cursor.overrun ? 0 : (int)count;
}

static bool read_keys(vmd_reader *r, mmd_track_kind kind, size_t size)
{
    int count = read_count(r, size);
    record *records = MARI_NEW(r->arena, record, count);
    if (!records) return mari_arena_fail(r->arena, r->error);
    for (int i = 0; i < count; i++) {
        records[i].name = take_name(&r->cursor, NAME);
        records[i].frame = mari_cursor_u32(&r->cursor);
        records[i].values = mari_cursor_take(&r->cursor, size - NAME - sizeof(uint32_t));
    }
    return add_tracks(r, records, count, kind);
}

static int skip_keys(vmd_reader *r, size_t size)
{
    int count = read_count(r, size);
    mari_cursor_take(&r->cursor, (size_t)count * size);
    return count;
}

static bool read_switches(vmd_reader *r)
{
    int left = read_count(r, SWITCH_HEAD), count = 0;
    record *records = MARI_NEW(r->arena, record, left ? mari_cursor_left(&r->cursor) / SWITCH : 0);
    if (!records) return mari_arena_fail(r->arena, r->error);
    for (; left > 0 && !r->cursor.overrun; left--) {
        uint32_t frame = mari_cursor_u32(&r->cursor);
        mari_cursor_u8(&r->cursor); /* whether the model is shown */
        r->cursor.overrun |= !mari_cursor_left(&r->cursor);
        for (int goals = read_count(r, SWITCH); goals > 0; goals--) {
            mari_bytes name = take_name(&r->cursor, GOAL_NAME);
            records[count++] = (record){name, frame, mari_cursor_take(&r->cursor, 1)};
        }
    }
    return add_tracks(r, records, count, MMD_TRACK_IK);
}

bool mari_mmd_parse_vmd(mmd_keys *keys, mari_arena *arena, mari_bytes file,
                        const mari_load_options *options, mari_error *error)
{
    vmd_reader r = {mari_cursor_begin(file), keys, arena, options, .error = error};
    bool is_old = mari_bytes_start_with(file, "Vocaloid Motion Data file");
    mari_cursor_take(&r.cursor, SIGNATURE + (is_old ? 10 : 20)); /* with the model's name */
    if (!read_keys(&r, MMD_TRACK_BONE, BONE_KEY) || !read_keys(&r, MMD_TRACK_MORPH, MORPH_KEY))
        return false;
    bool moves_model = keys->track_count;
    int stage_keys = skip_keys(&r, CAMERA_KEY);
    stage_keys += skip_keys(&r, LIGHT_KEY);
    skip_keys(&r, SHADOW_KEY);
    if (!read_switches(&r)) return false;
    if (r.cursor.overrun) {
        return mari_fail(error, MARI_ERROR_CORRUPT,
                         "the motion is cut off after byte %zu; copy or download it again",
                         r.cursor.offset);
    }
    if (!moves_model) {
        return mari_fail(error, MARI_ERROR_UNSUPPORTED, "%s",
                         stage_keys ? "it is a camera or light motion, which does not move a "
                                      "model; give the VMD of the dance itself"
                                    : "it has no keys for bones or morphs; select them in MMD "
                                      "before saving the motion");
    }
    if (r.damaged_count)
        mari_warn(&options->observer, "%d keys are damaged, and were left out", r.damaged_count);
    return true;
}
