#include "asset/resource.h"

#include "base/buffer.h"
#include <string.h>

void mari_path_forward_slashes(char *path)
{
    while ((path = strchr(path, '\\'))) *path = '/';
}

bool mari_path_leaves_folder(const char *path)
{
    if (path[0] == '/' || strchr(path, ':')) return true;
    int depth = 0;
    while (*path) {
        size_t length = strcspn(path, "/");
        if (length == 2 && path[0] == '.' && path[1] == '.') {
            if (--depth < 0) return true;
        } else if (length > 1 || (length == 1 && path[0] != '.')) {
            depth++;
        }
        path += length + (path[length] == '/');
    }
    return false;
}

bool mari_resource_read(mari_buffer *content, const char *path, const mari_load_options *options,
                        mari_error *error)
{
    return options->read_resource(content, options->resource_context, path, error) &&
           mari_buffer_check(content, error);
}
