/* What each operating system supplies, in the files that are named after it. The rest of this
 * folder is built on these, and other folders use the rest.
 *
 * Paths are UTF-8. A function that fails leaves its cause in errno, on Windows too. */
#ifndef MARI_SUPPORT_SYSTEM_H
#define MARI_SUPPORT_SYSTEM_H

#include "base/arena.h"

typedef enum mari_entry_kind {
    MARI_ENTRY_MISSING,
    MARI_ENTRY_FILE,
    MARI_ENTRY_FOLDER,
    MARI_ENTRY_DEVICE /* or a pipe */
} mari_entry_kind;

/* Whether paths may have backslashes, drive letters and shares, as on Windows. */
bool mari_system_has_drives(void);

/* These three follow links. */
mari_entry_kind mari_system_entry(const char *path);
bool mari_system_same_entry(const char *a, const char *b);
/* Absolute, with forward slashes. NULL when the path leads nowhere, or the arena refuses. */
char *mari_system_real_path(mari_arena *arena, const char *path);

/* Gives a descriptor, or -1. `size` is 0 where it is not known, as for a pipe. */
int mari_system_open(uint64_t *size, const char *path);
/* The count of bytes read: 0 at the end, and -1 on failure. */
ptrdiff_t mari_system_read(uint8_t *bytes, size_t room, int file);
void mari_system_close(int file);

/* Writes a file that does not exist yet in `folder`. Where the system allows it, a process that is
 * killed meanwhile leaves nothing. */
bool mari_system_write_new(const char *path, const char *folder, mari_bytes bytes);

/* Replaces a file at `to`. A folder in the way gives ENOTEMPTY or EEXIST. */
bool mari_system_rename(const char *from, const char *to);

/* Swaps two names in one step. Not every file system can. */
bool mari_system_exchange(const char *a, const char *b);

bool mari_system_make_folder(const char *path);

/* Visits each entry but "." and "..", in any order. */
typedef void mari_entry_visitor(void *context, const char *name, bool hidden);
bool mari_system_list(const char *folder, mari_entry_visitor *visit, void *context);

/* Removes a file, or a folder with all that it holds. A link is removed, and not followed. */
void mari_system_remove(const char *path);

/* The system's words for an errno, which may lie in `room`. */
const char *mari_system_cause(char *room, size_t size, int cause);

long mari_system_process_id(void);

/* Of those that this process may use; at least 1. */
int mari_system_core_count(void);

/* A shared library stays loaded for good. On failure this gives NULL, and `error` may be NULL. */
void *mari_system_library(const char *file, mari_error *error);
void *mari_system_symbol(void *library, const char *name);

#endif
