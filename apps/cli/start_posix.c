/* How the program starts on Linux, on macOS and in Node. */
#include "cli.h"

#include <signal.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

int main(int count, char **words)
{
#ifdef SIGXFSZ
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is an error, as a full disk is */
#endif
#ifdef __GLIBC__
    /* Large blocks come from the heap, so that later stages reuse the input file's pages. Both
     * limits are the most to which glibc would raise them by itself. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    /* Fast bins put off the freeing of a JSON document until it has left the cache. */
    mallopt(M_MXFAST, 0);
#endif
    return cli_main(count, words);
}
