/* OBJ. The file is its own MTL library too, since each passes over the other's lines. */
#include "base/buffer.h"
#include "formats/obj/read.h"
#include "read_avatar.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool read_itself(mari_buffer *bytes, void *context, const char *path, mari_error *error)
{
    (void)path, (void)error;
    const mari_bytes *file = context;
    mari_buffer_append(bytes, file->data, file->size);
    return true;
}

static mari_avatar *read_with_library(mari_bytes file, const mari_load_options *options,
                                      mari_error *error)
{
    mari_load_options with_library = *options;
    with_library.read_resource = read_itself;
    with_library.resource_context = &file;
    return mari_avatar_from_obj(file, &with_library, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mari_bytes file = {data, size};
    mari_obj_recognise(file);
    fuzz_read_avatar(read_with_library, file);
    return 0;
}
