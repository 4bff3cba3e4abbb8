#include "harness/avatar_reader.h"

#include <limits.h>

static bool loads(test_avatar_reader *read, mari_bytes file, int grants)
{
    test_memory memory = {grants, 0};
    mari_load_options options = mari_load_defaults();
    options.allocator = test_allocator(&memory);
    mari_error error = {0};
    mari_avatar *avatar = read(file, &options, &error);
    bool loaded = avatar != NULL;
    mari_avatar_destroy(avatar);
    require(memory.live == 0);
    require(loaded || (error.message[0] && (grants == INT_MAX || error.code == MARI_ERROR_MEMORY)));
    return loaded;
}

void test_mistreat_avatar_reader(test_avatar_reader *read, mari_bytes file)
{
    require(loads(read, file, INT_MAX));
    for (size_t size = 0; size < file.size; size++)
        loads(read, (mari_bytes){file.data, size}, INT_MAX);
    for (int grants = 0; !loads(read, file, grants);) grants++;
}
