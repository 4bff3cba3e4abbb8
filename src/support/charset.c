#include "support/charset.h"

#include "base/text.h"
#include <iconv.h>

typedef struct charset {
    const char *code; /* for iconv */
    const char *name; /* for people; NULL when the text leaves no doubt */
} charset;

static const charset utf16 = {"UTF-16", NULL}, japanese = {"CP932", "Shift-JIS"},
                     korean = {"CP949", "Korean (CP949)"}, chinese = {"GBK", "Chinese (GBK)"},
                     western = {"CP1252", "Western (CP1252)"};

bool mari_charset_is_utf16(mari_bytes text)
{
    return text.size >= 2 && text.data[0] + text.data[1] == 0xfe + 0xff;
}

mari_bytes mari_charset_opening(mari_text_opening *room, mari_bytes text)
{
    if (!mari_charset_is_utf16(text)) {
        text = mari_text_skip_bom(text);
        return (mari_bytes){text.data, text.size < sizeof *room ? text.size : sizeof *room};
    }
    size_t size = 0, low = text.data[0] == 0xfe;
    for (size_t at = 2; at + 1 < text.size && size < sizeof *room; at += 2) {
        room->data[size++] = text.data[at + 1 - low] ? '?' : text.data[at + low];
    }
    return (mari_bytes){room->data, size};
}

/* Shift-JIS keeps its kana and common kanji behind the lead bytes 81 to 9F. Korean and Chinese use
 * pairs from A1 up, and Hangul only the leads B0 to C8. Western accents stand among ASCII. */
static charset guess(mari_bytes text)
{
    const uint8_t *at = text.data, *end = at + text.size;
    if (mari_charset_is_utf16(text)) return utf16;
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

/* `out` has room for three bytes for each of `text`. What cannot be converted becomes '?'. */
static size_t convert(char *out, mari_bytes text, charset from)
{
    iconv_t converter = iconv_open("UTF-8", from.code);
    bool usable = (intptr_t)converter != -1;
    char *in = (char *)text.data, *next = out;
    size_t left = text.size, room = 3 * text.size;
    while (left) {
        if (usable) iconv(converter, &in, &left, &next, &room);
        if (!left || !room) break;
        *next++ = (char)((uint8_t)*in < 0x80 ? *in : '?');
        in++, left--, room--;
    }
    if (usable) iconv_close(converter);
    return (size_t)(next - out);
}

bool mari_charset_to_utf8(mari_bytes *text, mari_arena *arena, const mari_observer *observer)
{
    if (mari_utf8_is_valid((const char *)text->data, text->size)) return true;
    char *out = mari_arena_alloc(arena, text->size + 1, 3);
    if (!out) return false;
    charset from = guess(*text);
    if (from.name) {
        mari_warn(observer,
                  "names are not UTF-8 and were read as %s; if they look wrong, save the file as "
                  "UTF-8",
                  from.name);
    }
    *text = (mari_bytes){(const uint8_t *)out, convert(out, *text, from)};
    return true;
}
