/* The text of a VPD, into tracks of one key. */
#include "base/number.h"
#include "base/text.h"
#include "formats/mmd/keys.h"
#include "formats/mmd/read.h"
#include "support/charset.h"
#include <string.h>

static const char signature[] = "Vocaloid Pose Data file";

typedef struct vpd_reader {
    const char *start, *at, *end;
} vpd_reader;

bool mari_vpd_recognise(mari_bytes file)
{
    mari_text_opening room;
    return mari_bytes_start_with(mari_charset_opening(&room, file), signature);
}

static bool comes_next(const vpd_reader *r, const char *word)
{
    return mari_bytes_start_with((mari_bytes){(const uint8_t *)r->at, (size_t)(r->end - r->at)},
                                 word);
}

static bool ends_line(const vpd_reader *r)
{
    return r->at == r->end || mari_is_line_end(*r->at);
}

static void skip_space(vpd_reader *r)
{
    while (r->at < r->end && ((uint8_t)*r->at <= ' ' || comes_next(r, "//"))) {
        if (*r->at++ != '/') continue;
        while (!ends_line(r)) r->at++;
    }
}

static bool accept(vpd_reader *r, const char *word)
{
    skip_space(r);
    if (!comes_next(r, word)) return false;
    r->at += strlen(word);
    return true;
}

/* Numbers between commas, and a semicolon. */
static bool read_numbers(float *values, int count, vpd_reader *r)
{
    for (int i = 0; i < count; i++) {
        double value;
        skip_space(r);
        size_t length = mari_number_parse(&value, r->at, (size_t)(r->end - r->at));
        r->at += length;
        if (!length || fabs(value) > MMD_LARGEST || !accept(r, i + 1 < count ? "," : ";"))
            return false;
        values[i] = (float)value;
    }
    return true;
}

/* The rest of the line, without its comment. */
static mari_bytes take_line(vpd_reader *r)
{
    const char *first = r->at, *last = first;
    for (; !ends_line(r) && !comes_next(r, "//"); r->at++) {
        if ((uint8_t)*r->at > ' ') last = r->at + 1;
    }
    return (mari_bytes){(const uint8_t *)first, (size_t)(last - first)};
}

static bool read_block(mmd_key *key, mari_bytes *name, mmd_track_kind *kind, vpd_reader *r)
{
    *key = (mmd_key){.turn = mari_quat_identity()};
    *kind = accept(r, "Morph") ? MMD_TRACK_MORPH : MMD_TRACK_BONE;
    if (*kind == MMD_TRACK_BONE && !accept(r, "Bone")) return false;
    while (r->at < r->end && *r->at >= '0' && *r->at <= '9') r->at++;
    if (!accept(r, "{")) return false;
    *name = take_line(r);
    if (*kind == MMD_TRACK_MORPH) return read_numbers(&key->weight, 1, r) && accept(r, "}");
    float v[7];
    if (!read_numbers(v, 3, r) || !read_numbers(v + 3, 4, r)) return false;
    key->move = mmd_point(v[0], v[1], v[2]);
    key->turn = mmd_rotation(v[3], v[4], v[5], v[6]);
    return accept(r, "}");
}

static bool refuse(const vpd_reader *r, mari_error *error)
{
    return mari_fail(error, MARI_ERROR_CORRUPT, "the pose is %s at line %zu; save it again",
                     r->at == r->end ? "cut off" : "damaged",
                     mari_text_line_at(r->start, r->at, r->end));
}

bool mari_mmd_parse_vpd(mmd_keys *keys, mari_arena *arena, mari_bytes file,
                        const mari_load_options *options, mari_error *error)
{
    /* Before any tokens are cut, since the second byte of a Shift-JIS character can be a brace. */
    mari_charset_hints hints = {.declared = "shift_jis"};
    if (!mari_charset_decode(&file, arena, hints, &options->observer, error)) return false;
    if (!file.size) return mari_fail(error, MARI_ERROR_CORRUPT, "the pose is empty; save it again");
    const char *text = (const char *)file.data;
    vpd_reader r = {text, text, text + file.size};
    if (!accept(&r, signature)) return refuse(&r, error);
    skip_space(&r);
    while (r.at < r.end && *r.at != ';') r.at++; /* the model's file */
    float bones_left;
    if (!accept(&r, ";") || !read_numbers(&bones_left, 1, &r)) return refuse(&r, error);
    for (skip_space(&r); r.at < r.end; skip_space(&r)) {
        mmd_key key;
        mari_bytes name;
        mmd_track_kind kind;
        if (!read_block(&key, &name, &kind, &r)) return refuse(&r, error);
        mmd_track *track = mari_mmd_add_track(keys, arena, kind, name, 1, &options->limits, error);
        if (!track) return false;
        track->keys[track->key_count++] = key;
        if (kind == MMD_TRACK_BONE) bones_left -= 1.0f;
    }
    return bones_left <= 0.0f || refuse(&r, error);
}
