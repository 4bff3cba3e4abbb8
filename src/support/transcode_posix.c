#include "support/transcode.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

#ifdef __EMSCRIPTEN__
#include <emscripten.h>

/* Emscripten's iconv takes CP932 for plain Shift JIS, which lacks the circled digits and many kanji
 * of names. JavaScript's decoder has them. It does not serve for the rest: Node's CP949 is partial.
 */
/* clang-format off */
EM_JS(bool, mari_decode_cp932, (char *out, size_t room, const uint8_t *text, size_t size,
                                const char *replacement, size_t *written, size_t *replaced), {
    const view = (at, length) => HEAPU8.subarray(at >>> 0, (at >>> 0) + (length >>> 0));
    try {
        const parts = new TextDecoder("shift_jis").decode(view(text, size)).split("\ufffd");
        const whole = parts.join(UTF8ToString(replacement >>> 0));
        const done = new TextEncoder().encodeInto(whole, view(out, room));
        HEAPU32[written >>> 2] = done.written;
        HEAPU32[replaced >>> 2] = parts.length - 1;
        return done.read == whole.length;
    } catch {
        return false; /* a Node that was built without its encodings */
    }
})
EM_JS_DEPS(mari_transcode, "$UTF8ToString")
/* clang-format on */
#endif

bool mari_transcode(char *out, mari_transcoding *job, mari_bytes text)
{
#ifdef __EMSCRIPTEN__
    if (strcmp(job->from, "CP932") == 0) {
        return mari_decode_cp932(out, MARI_UTF8_PER_BYTE * text.size, text.data, text.size,
                                 job->replacement, &job->size, &job->replaced);
    }
#endif
    iconv_t converter = iconv_open("UTF-8", job->from);
    if ((intptr_t)converter == -1) return false;
    char *in = (char *)text.data, *next = out;
    size_t left = text.size, room = MARI_UTF8_PER_BYTE * text.size;
    size_t length = strlen(job->replacement);
    bool fits = true;
    job->replaced = 0;
    while (left && iconv(converter, &in, &left, &next, &room) == (size_t)-1) {
        fits = errno != E2BIG && room >= length;
        if (!fits) break;
        size_t skipped = left < job->unit_size ? left : job->unit_size;
        memcpy(next, job->replacement, length);
        next += length, room -= length;
        in += skipped, left -= skipped;
        job->replaced++;
    }
    /* Some converters hold the last letter back, in case an accent follows. */
    iconv(converter, NULL, NULL, &next, &room);
    iconv_close(converter);
    job->size = (size_t)(next - out);
    return fits;
}
