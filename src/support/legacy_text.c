#include "support/legacy_text.h"

#include "base/text.h"
#include "support/transcode.h"

typedef struct legacy_charset {
    const char *code;   /* for iconv */
    const char *name;   /* for people */
    const char *option; /* the value of the option that says the same */
} legacy_charset;

static const legacy_charset japanese = {"CP932", "Shift-JIS", "shift_jis"},
                            korean = {"CP949", "Korean (CP949)", "cp949"},
                            chinese = {"GBK", "Chinese (GBK)", "gbk"},
                            western = {"CP1252", "Western (CP1252)", "windows-1252"};

/* Frozen. Shift-JIS keeps its kana and common kanji behind the lead bytes 81 to 9F. Korean and
 * Chinese use pairs from A1 up, and Hangul only the leads B0 to C8. Western accents stand among
 * ASCII. */
static legacy_charset guess(mari_bytes text)
{
    const uint8_t *at = text.data, *end = at + text.size;
    size_t kana = 0, hangul = 0, hanzi = 0, accents = 0;
    for (; at < end; at++) {
        if (*at < 0x80) continue;
        uint8_t trail = at + 1 < end ? at[1] : 0;
        if (*at <= 0x9f && trail >= 0x40) {
            kana++;
        } else if (trail >= 0xa1) {
            ++*(*at >= 0xb0 && *at <= 0xc8 ? &hangul : &hanzi);
        } else {
            accents++;
            continue;
        }
        at++;
    }
    if (kana > 0 && kana >= accents && 4 * kana >= hangul) return japanese;
    if (accents >= hangul + hanzi) return western;
    return hangul > 8 * hanzi ? korean : chinese;
}

/* A word is a run of bytes outside ASCII. Legacy text often spells a UTF-8 character by chance
 * inside a word, seldom a whole word of two-byte ones, and almost never one of longer ones. These
 * weights say how much each speaks for UTF-8, and a fault against it. */
enum { in_broken_word = 1, short_in_whole_word = 2, long_in_whole_word = 8, for_fault = -2 };

static int64_t weigh_word(const uint8_t *at, const uint8_t *end)
{
    int64_t characters = 0, if_whole = 0, faults = 0;
    while (at < end) {
        uint32_t code;
        size_t step = mari_utf8_decode(&code, (const char *)at, (size_t)(end - at));
        if (step) {
            characters++;
            if_whole += step == 2 ? short_in_whole_word : long_in_whole_word;
        } else {
            bool cut_off = end - at == 2 && at[0] >= 0xe0 && at[0] < 0xf0 && at[1] < 0xc0;
            faults++;
            step = cut_off ? 2 : 1;
        }
        at += step;
    }
    return faults ? characters * in_broken_word + faults * for_fault : if_whole;
}

/* Whether the text is other than UTF-8 with a few stray bytes. */
static bool is_legacy(mari_bytes text)
{
    int64_t weight = 0;
    for (size_t at = 0; at < text.size; at++) {
        size_t start = at;
        while (at < text.size && text.data[at] >= 0x80) at++;
        if (at > start) weight += weigh_word(text.data + start, text.data + at);
    }
    return weight < 0;
}

bool mari_legacy_text_decode(mari_bytes *text, mari_arena *arena, mari_charset_hints hints,
                             const mari_observer *observer, mari_error *error)
{
    if (!mari_charset_check(hints.given, error)) return false;
    if (!mari_charset_is_assumed(*text, hints) || !is_legacy(*text))
        return mari_charset_decode(text, arena, hints, observer, error);
    char *out = mari_arena_alloc(arena, text->size + 1, MARI_UTF8_PER_BYTE);
    if (!out) return mari_arena_fail(arena, error);
    legacy_charset from = guess(*text);
    mari_transcoding job = {from.code, 1, .replacement = "?"}; /* as in stored bone maps */
    if (!mari_transcode(out, &job, *text))
        return mari_charset_decode(text, arena, hints, observer, error); /* the system lacks it */
    mari_warn(observer,
              "some names are not UTF-8, so their encoding was guessed to be %s; set the option "
              "'encoding' to %s to confirm this, or to the right encoding if the names look wrong",
              from.name, from.option);
    *text = (mari_bytes){(const uint8_t *)out, job.size};
    return true;
}
