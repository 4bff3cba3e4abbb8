#include "support/charset.h"

#include "base/text.h"
#include "support/transcode.h"
#include <stdio.h>
#include <string.h>

static const char replacement[] = "\xef\xbf\xbd"; /* U+FFFD */

enum { longest_name = 40, escape = 0x1b };

typedef struct charset {
    char code[longest_name + 1]; /* for iconv */
} charset;

/* Files that are said to be in a national standard come from Windows, and use its additions to that
 * standard. Each code is known to the iconv of glibc, musl and macOS, and to win-iconv. Spellings
 * are in lower case, without punctuation, between spaces. */
static const struct {
    const char *code, *spellings;
} common_names[] = {
    {MARI_UTF8, " utf8 utf8sig utf8bom cp65001 ascii usascii "},
    {"UTF-16LE", " utf16 utf16le unicode "},
    {"UTF-16BE", " utf16be "},
    {"CP932", " shiftjis sjis xsjis mskanji windows31j "},
    {"EUC-JP", " eucjp "},
    {"CP949", " euckr uhc ksc5601 ksc56011987 ksx1001 "},
    {"GBK", " gbk gb2312 euccn cp936 "},
    {"CP950", " big5 "},
    {"CP1252", " latin1 iso88591 "},
};

/* Lower case letters and digits, with any way to write a Windows code page turned into "cp". */
static void simplify(char key[longest_name + 1], const char *name)
{
    static const char *const page_prefixes[] = {"windows", "ms", ""};
    size_t length = 0;
    for (; *name; name++) {
        if (!strchr("-_ .:", *name)) key[length++] = mari_ascii_lower(*name);
    }
    key[length] = 0;
    for (int i = 0; i < MARI_COUNT_OF(page_prefixes); i++) {
        if (!mari_text_starts_with(key, page_prefixes[i])) continue;
        const char *page = key + strlen(page_prefixes[i]);
        size_t digits = strlen(page);
        if (!digits || digits + 2 > longest_name || strspn(page, "0123456789") != digits) continue;
        memmove(key + 2, page, digits + 1);
        key[0] = 'c', key[1] = 'p';
        return;
    }
}

/* False for what is no name. To iconv, an empty one means the locale's, and a slash adds modes. */
static bool name_for_iconv(charset *found, const char *name)
{
    char key[longest_name + 1], word[longest_name + 3];
    if (strlen(name) > longest_name || strchr(name, '/')) return false;
    simplify(key, name);
    snprintf(word, sizeof word, " %s ", key);
    const char *code = mari_text_starts_with(key, "cp") ? key : name;
    for (int i = 0; i < MARI_COUNT_OF(common_names); i++) {
        if (strstr(common_names[i].spellings, word)) code = common_names[i].code;
    }
    memcpy(found->code, code, strlen(code) + 1);
    return key[0] != 0;
}

static bool is_utf8(const charset *set)
{
    return strcmp(set->code, MARI_UTF8) == 0;
}

static bool is_wide(const charset *set)
{
    return mari_text_starts_with(set->code, "UTF-16");
}

/* Formats are recognised by their ASCII, so only an encoding that keeps it can apply to a text that
 * has no byte order mark. */
static bool find_narrow(charset *found, const char *name)
{
    static const char sample[] = "{<Az09+\">}";
    char out[MARI_UTF8_PER_BYTE * sizeof sample];
    if (!name || !name_for_iconv(found, name)) return false;
    mari_transcoding job = {found->code, 1, .replacement = replacement};
    return is_utf8(found) ||
           (mari_transcode(out, &job, (mari_bytes){(const uint8_t *)sample, sizeof sample}) &&
            job.size == sizeof sample && memcmp(out, sample, sizeof sample) == 0);
}

bool mari_charset_check(const char *encoding, mari_error *error)
{
    charset found = {""};
    return !encoding || find_narrow(&found, encoding) || is_wide(&found) ||
           mari_fail(error, MARI_ERROR_INVALID,
                     "'%.60s' is not a supported encoding; set the option 'encoding' to one such "
                     "as utf-8, shift_jis, euc-kr, gbk, big5 or windows-1252",
                     encoding);
}

bool mari_charset_is_utf16(mari_bytes text)
{
    return text.size >= 2 && text.data[0] + text.data[1] == 0xfe + 0xff;
}

bool mari_charset_is_marked(mari_bytes text)
{
    return mari_charset_is_utf16(text) || mari_text_skip_bom(text).size != text.size;
}

bool mari_charset_is_assumed(mari_bytes text, mari_charset_hints hints)
{
    charset found;
    return !mari_charset_is_marked(text) && !find_narrow(&found, hints.given) &&
           (!find_narrow(&found, hints.declared) || is_utf8(&found));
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

/* Such text reads the same in every narrow encoding. ISO-2022 shifts out of ASCII by an escape. */
static bool is_plain_ascii(mari_bytes text)
{
    for (size_t at = 0; at < text.size; at++) {
        if (text.data[at] >= 0x80 || text.data[at] == escape) return false;
    }
    return true;
}

/* Not through iconv, as those of different systems disagree on which sequences are UTF-8. */
static void replace_stray_bytes(char *out, mari_transcoding *job, mari_bytes text)
{
    for (size_t at = 0, step; at < text.size; at += step ? step : 1) {
        const char *next = (const char *)text.data + at;
        uint32_t code;
        step = mari_utf8_decode(&code, next, text.size - at);
        size_t length = step ? step : sizeof replacement - 1;
        memcpy(out + job->size, step ? next : replacement, length);
        job->size += length;
        job->replaced += !step;
    }
}

static bool convert(mari_bytes *text, mari_arena *arena, const charset *from, const char *name,
                    const mari_observer *observer, mari_error *error)
{
    char *out = mari_arena_alloc(arena, text->size + 1, MARI_UTF8_PER_BYTE);
    if (!out) return mari_arena_fail(arena, error);
    mari_transcoding job = {from->code, is_wide(from) ? 2 : 1, .replacement = replacement};
    if (is_utf8(from)) {
        replace_stray_bytes(out, &job, *text);
    } else if (!mari_transcode(out, &job, *text) || !mari_utf8_is_valid(out, job.size)) {
        return mari_fail(error, MARI_ERROR_UNSUPPORTED,
                         "the text cannot be converted from %s; save it as UTF-8", name);
    }
    if (job.replaced) {
        mari_warn(observer,
                  "the text is not valid %s in %zu place%s, where it now shows %s; if names look "
                  "wrong, set the option 'encoding'",
                  name, job.replaced, job.replaced == 1 ? "" : "s", replacement);
    }
    *text = (mari_bytes){(const uint8_t *)out, job.size};
    return true;
}

bool mari_charset_decode(mari_bytes *text, mari_arena *arena, mari_charset_hints hints,
                         const mari_observer *observer, mari_error *error)
{
    if (!mari_charset_check(hints.given, error)) return false;
    if (mari_charset_is_utf16(*text)) {
        charset wide = text->data[0] == 0xff ? (charset){"UTF-16LE"} : (charset){"UTF-16BE"};
        *text = (mari_bytes){text->data + 2, text->size - 2};
        return convert(text, arena, &wide, "UTF-16", observer, error);
    }
    if (mari_charset_is_marked(*text)) hints.declared = MARI_UTF8;
    *text = mari_text_skip_bom(*text);
    if (is_plain_ascii(*text)) return true;

    charset from;
    const char *name = hints.declared;
    bool valid = mari_utf8_is_valid((const char *)text->data, text->size);
    bool declares = find_narrow(&from, name);
    if (valid && declares && is_utf8(&from)) return true;
    if (find_narrow(&(charset){""}, hints.given)) {
        name = hints.given;
    } else if (!declares) {
        name = MARI_UTF8;
    }
    name_for_iconv(&from, name);
    if (valid && is_utf8(&from)) return true;
    if (valid && !memchr(text->data, escape, text->size)) {
        mari_warn(observer,
                  "the text was read as %s, but is valid UTF-8 too; if names look wrong, set the "
                  "option 'encoding' to utf-8, or save this file with a byte order mark",
                  name);
    }
    return convert(text, arena, &from, name, observer, error);
}
