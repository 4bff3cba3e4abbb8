/* The one call that turns text of a known encoding into UTF-8. */
#ifndef MARI_SUPPORT_TRANSCODE_H
#define MARI_SUPPORT_TRANSCODE_H

#include <marionette/base.h>

typedef struct mari_transcoding {
    const char *from;        /* the encoding, as iconv names it */
    size_t unit_size;        /* 2 for UTF-16, else 1 */
    const char *replacement; /* stands for each unit that the encoding does not allow */
    size_t size, replaced;   /* results: the bytes written, and the units replaced */
} mari_transcoding;

/* No encoding that we read needs more room in UTF-8, and neither does U+FFFD. */
enum { MARI_UTF8_PER_BYTE = 3 };

/* `out` has room for MARI_UTF8_PER_BYTE bytes for each of `text`. Zero bytes survive. False when
 * the system does not know the encoding, or the text outgrows that room. */
bool mari_transcode(char *out, mari_transcoding *job, mari_bytes text);

#endif
