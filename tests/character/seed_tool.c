/* Writes a small package with one of everything, for the fuzzer to start from. With a second
 * argument, its mesh is packed. */
#include "walker.h"

#include "character/package.h"
#include <stdio.h>

int main(int argc, char **argv)
{
    FILE *file = argc >= 2 ? fopen(argv[1], "wb") : NULL;
    if (!file) {
        fputs("Usage: character_seed OUT.mpack [packed]\n", stderr);
        return 2;
    }
    void *state;
    test_walker_begin(&state);
    test_walker *w = state;
    mari_package_contents contents = w->package->contents;
    contents.mesh_coding = MARI_MESH_PACKED;
    bool written = (argc == 2 || mari_package_write(&w->file, &contents, NULL)) &&
                   fwrite(w->file.data, w->file.size, 1, file) == 1;
    test_walker_end(&state);
    return fclose(file) == 0 && written ? 0 : 1;
}
