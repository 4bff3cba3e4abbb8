#include "support/transcode.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

bool mari_transcode(char *out, mari_transcoding *job, mari_bytes text)
{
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
