/* The command's files and streams, through Node's own (src/node-files.js). Linked ahead of the
 * library, these take the place of its POSIX ones, which in Emscripten know only a file system in
 * memory, and no Windows paths. A host function that fails returns minus its errno. */
#include "host.h"

#include "support/system.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wasi/api.h>

HOST_FUNCTION(int, hasDrives, (void))
HOST_FUNCTION(int, entry, (const char *path))
HOST_FUNCTION(int, sameEntry, (const char *a, const char *b))
HOST_FUNCTION(int, realPath, (char **real, const char *path))
HOST_FUNCTION(int, open, (const char *path))
HOST_FUNCTION(double, size, (int file))
HOST_FUNCTION(int, read, (int file, void *bytes, size_t room))
HOST_FUNCTION(int, close, (int file))
HOST_FUNCTION(int, writeNew, (const char *path, const void *bytes, size_t size))
HOST_FUNCTION(int, rename, (const char *from, const char *to))
HOST_FUNCTION(int, makeFolder, (const char *path))
HOST_FUNCTION(int, list, (char **names, const char *folder))
HOST_FUNCTION(int, remove, (const char *path))
HOST_FUNCTION(int, print, (int stream, const void *bytes, size_t size))
HOST_FUNCTION(int, isTerminal, (int stream))
HOST_FUNCTION(int, processId, (void))

static int with_errno(int result)
{
    if (result >= 0) return result;
    errno = -result;
    return -1;
}

bool mari_system_has_drives(void)
{
    return host_hasDrives();
}

mari_entry_kind mari_system_entry(const char *path)
{
    int kind = with_errno(host_entry(path));
    return kind < 0 ? MARI_ENTRY_MISSING : (mari_entry_kind)kind;
}

bool mari_system_same_entry(const char *a, const char *b)
{
    return host_sameEntry(a, b) > 0;
}

char *mari_system_real_path(mari_arena *arena, const char *path)
{
    char *real = NULL;
    if (with_errno(host_realPath(&real, path)) < 0) return NULL;
    char *copy = mari_arena_string(arena, real);
    free(real);
    return copy;
}

int mari_system_open(uint64_t *size, const char *path)
{
    int file = with_errno(host_open(path));
    double known = file < 0 ? 0 : host_size(file);
    *size = known > 0 ? (uint64_t)known : 0;
    return file;
}

ptrdiff_t mari_system_read(uint8_t *bytes, size_t room, int file)
{
    return with_errno(host_read(file, bytes, room));
}

void mari_system_close(int file)
{
    host_close(file);
}

bool mari_system_write_new(const char *path, const char *folder, mari_bytes bytes)
{
    (void)folder;
    return with_errno(host_writeNew(path, bytes.data, bytes.size)) >= 0;
}

bool mari_system_rename(const char *from, const char *to)
{
    return with_errno(host_rename(from, to)) >= 0;
}

bool mari_system_exchange(const char *a, const char *b)
{
    (void)a, (void)b;
    errno = ENOSYS;
    return false;
}

bool mari_system_make_folder(const char *path)
{
    return with_errno(host_makeFolder(path)) >= 0;
}

bool mari_system_list(const char *folder, mari_entry_visitor *visit, void *context)
{
    char *names = NULL; /* one after another, each with its terminator */
    int count = with_errno(host_list(&names, folder));
    const char *name = names;
    for (int i = 0; i < count; i++, name += strlen(name) + 1) visit(context, name, name[0] == '.');
    free(names);
    return count >= 0;
}

void mari_system_remove(const char *path)
{
    host_remove(path);
}

/* The rest replace parts of Emscripten's C library. Its process is always number 42, with which
 * the shards of a batch would choose the same temporary names. */
pid_t getpid(void)
{
    return host_processId();
}

int isatty(int stream)
{
    return host_isTerminal(stream) > 0;
}

/* Its own holds text back until a line ends, and cannot fail. */
__wasi_errno_t __wasi_fd_write(__wasi_fd_t stream, const __wasi_ciovec_t *parts, size_t count,
                               __wasi_size_t *written)
{
    *written = 0;
    for (const __wasi_ciovec_t *part = parts; part < parts + count; part++) {
        int result = part->buf_len ? host_print((int)stream, part->buf, part->buf_len) : 0;
        if (result < 0) return (__wasi_errno_t)-result;
        *written += part->buf_len;
    }
    return 0;
}
