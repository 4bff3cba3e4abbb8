#include "host.h"

#include "base/buffer.h"
#include <emscripten/em_js.h>
#include <string.h>

/* A read or a listing gives its size, and is then copied by a call of `take`. */
/* clang-format off */
EM_JS(int, js_find, (const char *path), { return Module["host"].find(path); })
EM_JS(double, js_size, (const char *path), { return Module["host"].size(path); })
EM_JS(double, js_read, (const char *path), { return Module["host"].read(path); })
EM_JS(double, js_list, (const char *folder), { return Module["host"].list(folder); })
EM_JS(void, js_take, (void *bytes), { Module["host"].take(bytes); })
EM_JS(void, js_write, (const char *path, const void *bytes, size_t size),
      { Module["host"].write(path, bytes, size); })
EM_JS(void, js_move, (void *bytes, size_t size), { Module["host"].move(bytes, size); })
EM_JS(void, js_progress, (const char *stage, float done), { Module["host"].progress(stage, done); })
EM_JS(void, js_changed, (int changes), { Module["host"].changed(changes); })
EM_JS(void, js_ended, (int ticket, const char *code, const char *message),
      { Module["host"].ended(ticket, code, message); })
/* clang-format on */

static bool take(mari_buffer *bytes, double size, mari_error *error)
{
    js_take(mari_buffer_extend(bytes, (size_t)size));
    return mari_buffer_check(bytes, error);
}

static mari_path_kind find(void *unused, const char *path)
{
    (void)unused;
    return (mari_path_kind)js_find(path);
}

static bool read_file(mari_buffer *bytes, void *unused, const char *path, size_t limit,
                      mari_error *error)
{
    (void)unused;
    double size = js_size(path);
    if (size < 0.0) {
        return mari_fail(
            error, MARI_ERROR_IO,
            "%s: this file is needed but was not opened; open it together with the other files",
            path);
    }
    if (size > (double)limit) {
        return mari_fail(
            error, MARI_ERROR_LIMIT,
            "%s: the file is larger than %zu MB; if you trust it, raise the option 'limit-file'",
            path, limit >> 20);
    }
    size = js_read(path);
    return size >= 0.0 ? take(bytes, size, error)
                       : mari_fail(error, MARI_ERROR_IO,
                                   "%s: the browser cannot read it; open it again", path);
}

static bool write_file(void *unused, const char *path, mari_bytes bytes, mari_error *error)
{
    (void)unused, (void)error;
    js_write(path, bytes.data, bytes.size);
    return true;
}

static bool list(void *unused, const char *folder, mari_storage_visit *visit, void *visitor,
                 mari_error *error)
{
    (void)unused;
    mari_buffer names = {0};
    bool done = take(&names, js_list(folder), error);
    for (size_t at = 0; done && at < names.size; at += strlen((const char *)names.data + at) + 1)
        visit(visitor, (const char *)names.data + at);
    mari_buffer_release(&names);
    return done;
}

const mari_storage host_storage = {find, read_file, write_file, list, NULL};

void host_move(void *unused, void *bytes, size_t size)
{
    (void)unused;
    js_move(bytes, size);
}

void host_progress(void *unused, const char *stage, float done)
{
    (void)unused;
    js_progress(stage, done);
}

void host_changed(int changes)
{
    js_changed(changes);
}

void host_ended(int ticket, const char *code, const char *message)
{
    js_ended(ticket, code, message);
}
