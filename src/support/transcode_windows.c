/* Windows knows encodings by number, and converts them to UTF-8 by way of UTF-16. */
#include "support/transcode.h"

#include "base/arena.h"
#include "base/text.h"
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { UTF16_LITTLE = 1200, UTF16_BIG = 1201, LONGEST_CHARACTER = 4 /* bytes, in any encoding */ };

/* The lowest numbers stand for whatever page this computer uses. Pages that shift between states,
 * as ISO-2022-JP does, cannot report a bad byte, and fail the probe. */
static UINT usable(UINT page)
{
    if (page == UTF16_LITTLE || page == UTF16_BIG) return page;
    bool works =
        page > CP_SYMBOL && MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, "a", 1, NULL, 0);
    return works ? page : 0;
}

/* 0 for a name that has no code page here. */
static UINT find_page(const char *name)
{
    static const struct {
        const char *name;
        UINT page;
    } names[] = {{"UTF-16LE", UTF16_LITTLE}, {"UTF-16BE", UTF16_BIG}, {"GBK", 936},
                 {"GB18030", 54936},         {"EUC-JP", 20932},       {"KOI8-R", 20866},
                 {"KOI8-U", 21866},          {"MACINTOSH", 10000},    {"TIS-620", 874}},
      series[] = {{"CP", 0}, {"ISO-8859-", 28590}, {"ISO8859-", 28590}};
    for (int i = 0; i < MARI_COUNT_OF(names); i++) {
        if (mari_text_same(name, names[i].name)) return usable(names[i].page);
    }
    for (int i = 0; i < MARI_COUNT_OF(series); i++) {
        if (!mari_text_starts_with(name, series[i].name)) continue;
        char *end;
        unsigned long number = strtoul(name + strlen(series[i].name), &end, 10);
        if (*end || number == 0 || number > UINT16_MAX) return 0;
        return usable(series[i].page + (UINT)number);
    }
    return 0;
}

/* Gives the count of units in `wide`, or 0 unless the bytes are a whole and valid text. */
static int widen(wchar_t wide[2], UINT page, const uint8_t *bytes, int size)
{
    if (page != UTF16_LITTLE && page != UTF16_BIG)
        return MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, (const char *)bytes, size, wide, 2);
    int low = page == UTF16_BIG;
    for (int i = 0; i < size / 2; i++)
        wide[i] = (wchar_t)(bytes[2 * i + low] | bytes[2 * i + 1 - low] << 8);
    return size / 2;
}

/* Converts the shortest start of `text` that is a character, and gives its length, or 0. Windows
 * does not say where a longer text went wrong. */
static size_t convert_one(char utf8[LONGEST_CHARACTER], size_t *written, UINT page, mari_bytes text)
{
    for (size_t size = 1; size <= LONGEST_CHARACTER && size <= text.size; size++) {
        wchar_t wide[2];
        int count = widen(wide, page, text.data, (int)size);
        if (count == 0) continue;
        *written = (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, count, utf8,
                                               LONGEST_CHARACTER, NULL, NULL);
        if (*written) return size;
    }
    return 0;
}

bool mari_transcode(char *out, mari_transcoding *job, mari_bytes text)
{
    UINT page = find_page(job->from);
    if (!page) return false;
    size_t room = MARI_UTF8_PER_BYTE * text.size;
    job->size = job->replaced = 0;
    while (text.size) {
        char utf8[LONGEST_CHARACTER];
        const char *character = utf8;
        size_t written = 0, used = convert_one(utf8, &written, page, text);
        if (!used) {
            character = job->replacement;
            written = strlen(character);
            used = text.size < job->unit_size ? text.size : job->unit_size;
            job->replaced++;
        }
        if (written > room - job->size) return false;
        memcpy(out + job->size, character, written);
        job->size += written;
        text = (mari_bytes){text.data + used, text.size - used};
    }
    return true;
}
