#include "formats/collada/read.h"

#include <string.h>

bool mari_collada_recognise(mari_bytes file)
{
    static const char tag[] = "<COLLADA";
    enum { window = 4096, tag_length = sizeof tag - 1 };
    for (size_t i = 0; i < window && i + tag_length <= file.size; i++) {
        if (memcmp(file.data + i, tag, tag_length) == 0) return true;
    }
    return false;
}

mari_motion *mari_motion_from_collada(mari_bytes file, const mari_load_options *options,
                                      mari_error *error)
{
    (void)file, (void)options;
    mari_error_set(error, MARI_ERROR_UNSUPPORTED,
                   "this build cannot read COLLADA; export the motion as FBX, glTF or BVH");
    return NULL;
}
