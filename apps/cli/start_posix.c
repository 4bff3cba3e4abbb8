/* How the program starts on Linux, on macOS and in Node. */
#include "cli.h"

#include <signal.h>

int main(int count, char **words)
{
#ifdef SIGXFSZ
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is an error, as a full disk is */
#endif
    return cli_main(count, words);
}
