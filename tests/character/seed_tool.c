/* Writes a small package with one of everything, for the fuzzer to start from. */
#include "walker.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    FILE *file = argc == 2 ? fopen(argv[1], "wb") : NULL;
    if (!file) {
        fputs("Usage: character_seed OUT.mpack\n", stderr);
        return 2;
    }
    void *state;
    test_walker_begin(&state);
    const test_walker *w = state;
    bool written = fwrite(w->file.data, w->file.size, 1, file) == 1;
    test_walker_end(&state);
    return fclose(file) == 0 && written ? 0 : 1;
}
