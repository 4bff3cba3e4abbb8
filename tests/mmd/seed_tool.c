/* mmd_seed FOLDER: writes the tests' model, texture and a motion there, for the fuzzer. */
#include "harness/checked.h"
#include "mmd/files.h"
#include <stdio.h>

static void save(const char *folder, const char *name, mari_buffer file)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    test_write_file(path, mari_buffer_bytes(&file));
    mari_buffer_release(&file);
}

int main(int argc, char **argv)
{
    if (argc != 2) return 2;
    const test_key bones[] = {{"センター", 3, {0, -2, 0, 0, 0, 0, 1}, {64, 0, 64, 127}}, {0}};
    const test_key morphs[] = {{"あ", 2, .values = {1}}, {0}};
    const test_key switches[] = {{"左足ＩＫ", 1, .values = {0}}, {0}};
    save(argv[1], "figure.pmx", test_pmx());
    save(argv[1], "skin.tga", test_tga());
    save(argv[1], "squat.vmd", test_vmd(bones, morphs, switches));
    return 0;
}
