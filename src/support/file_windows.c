/* Files and folders on Windows. */
#include "support/system.h"
#include "support/wide_windows.h"
#include <errno.h>
#include <wchar.h>
#include <windows.h>

/* Of one call to read or write. Network drives refuse much more. */
enum { MOST_BYTES = 16 << 20 };

static const DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

static int cause_of(DWORD code)
{
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_NOT_READY:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_BAD_PATHNAME: return ENOENT;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_ACCESS_DENIED: return EACCES;
    case ERROR_WRITE_PROTECT: return EROFS;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE: return EBUSY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return ENOSPC;
    case ERROR_FILE_TOO_LARGE: return EFBIG;
    case ERROR_INVALID_NAME: return EILSEQ;
    case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY: return ENOMEM;
    default: return EIO;
    }
}

/* Passes on the result of a call to Windows, and sets errno if it failed. */
static bool check(BOOL done)
{
    if (!done) errno = cause_of(GetLastError());
    return done;
}

static bool refuse(int cause)
{
    errno = cause;
    return false;
}

/* NULL on failure. */
static HANDLE open_entry(const char *path, DWORD access, DWORD creation, DWORD flags)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    const wchar_t *wide = mari_wide_path(&arena, path);
    HANDLE entry = wide ? CreateFileW(wide, access, share_all, NULL, creation, flags, NULL) : NULL;
    if (!check(entry != INVALID_HANDLE_VALUE)) entry = NULL;
    mari_arena_release(&arena);
    return entry;
}

/* For questions alone. It works on folders, and on files that another program has locked. */
static HANDLE look_at(const char *path)
{
    return open_entry(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
}

bool mari_system_has_drives(void)
{
    return true;
}

static bool names_device(const char *path)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    const wchar_t *wide = mari_wide_path(&arena, path);
    bool device = wide && wide[2] == L'.' && !wcschr(wide, L':');
    mari_arena_release(&arena);
    return device;
}

static bool describe(BY_HANDLE_FILE_INFORMATION *facts, const char *path)
{
    HANDLE entry = look_at(path);
    if (!entry) return false;
    bool known = check(GetFileInformationByHandle(entry, facts));
    CloseHandle(entry);
    return known;
}

mari_entry_kind mari_system_entry(const char *path)
{
    BY_HANDLE_FILE_INFORMATION facts;
    if (names_device(path)) return MARI_ENTRY_DEVICE;
    if (!describe(&facts, path)) return MARI_ENTRY_MISSING;
    return facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? MARI_ENTRY_FOLDER : MARI_ENTRY_FILE;
}

static const wchar_t *real_wide_path(mari_arena *arena, const char *path)
{
    HANDLE entry = look_at(path);
    if (!entry) return NULL;
    DWORD size = GetFinalPathNameByHandleW(entry, NULL, 0, 0) + 1;
    wchar_t *real = mari_arena_alloc(arena, size, sizeof *real);
    DWORD length = real ? GetFinalPathNameByHandleW(entry, real, size, 0) : 0;
    CloseHandle(entry);
    /* Some virtual drives cannot name their files. They have no links to follow. */
    return length > 0 && length < size ? real : mari_wide_path(arena, path);
}

char *mari_system_real_path(mari_arena *arena, const char *path)
{
    const wchar_t *real = real_wide_path(arena, path);
    return real ? mari_wide_path_to_utf8(arena, real) : NULL;
}

static uint64_t file_number(const BY_HANDLE_FILE_INFORMATION *facts)
{
    return (uint64_t)facts->nFileIndexHigh << 32 | facts->nFileIndexLow;
}

bool mari_system_same_entry(const char *a, const char *b)
{
    BY_HANDLE_FILE_INFORMATION first, second;
    if (!describe(&first, a) || !describe(&second, b)) return false;
    uint64_t number = file_number(&first);
    if (first.dwVolumeSerialNumber != second.dwVolumeSerialNumber || number != file_number(&second))
        return false;
    if (number != 0 && number != UINT64_MAX) return true;

    /* Some network and cloud drives do not number their files. */
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    const wchar_t *one = real_wide_path(&arena, a), *other = real_wide_path(&arena, b);
    bool same = one && other && CompareStringOrdinal(one, -1, other, -1, TRUE) == CSTR_EQUAL;
    mari_arena_release(&arena);
    return same;
}

/* Only the lower 32 bits of a handle mean anything, so it serves as the descriptor. */
int mari_system_open(uint64_t *size, const char *path)
{
    HANDLE file = open_entry(path, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_SEQUENTIAL_SCAN);
    if (!file) {
        int cause = errno;
        errno = mari_system_entry(path) == MARI_ENTRY_FOLDER ? EISDIR : cause;
        return -1;
    }
    LARGE_INTEGER length;
    bool known = GetFileType(file) == FILE_TYPE_DISK && GetFileSizeEx(file, &length);
    *size = known ? (uint64_t)length.QuadPart : 0;
    return HandleToLong(file);
}

ptrdiff_t mari_system_read(uint8_t *bytes, size_t room, int file)
{
    DWORD wanted = room < MOST_BYTES ? (DWORD)room : MOST_BYTES, got = 0;
    bool done = ReadFile(LongToHandle(file), bytes, wanted, &got, NULL);
    return check(done || GetLastError() == ERROR_BROKEN_PIPE) ? (ptrdiff_t)got : -1;
}

void mari_system_close(int file)
{
    CloseHandle(LongToHandle(file));
}

static bool write_all(HANDLE file, mari_bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        size_t left = bytes.size - done;
        DWORD wanted = left < MOST_BYTES ? (DWORD)left : MOST_BYTES, wrote = 0;
        if (!check(WriteFile(file, bytes.data + done, wanted, &wrote, NULL))) return false;
        done += wrote;
    }
    return true;
}

static BOOL delete_on_close(HANDLE file, bool wanted)
{
    FILE_DISPOSITION_INFO fate = {wanted};
    return SetFileInformationByHandle(file, FileDispositionInfo, &fate, sizeof fate);
}

/* Until the file is whole it is marked for deletion, so a kill leaves nothing behind. */
bool mari_system_write_new(const char *path, const char *folder, mari_bytes bytes)
{
    (void)folder;
    HANDLE file = open_entry(path, GENERIC_WRITE | DELETE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL);
    if (!file) return false;
    bool marked = delete_on_close(file, true);
    bool done = write_all(file, bytes) && (!marked || check(delete_on_close(file, false)));
    return check(CloseHandle(file)) && done;
}

/* Virus scanners and the search index open a new file for a moment, so a refusal is not final
 * until about a second has passed. Windows says "access denied" of a name that is in use. */
static bool move_patiently(const wchar_t *from, const wchar_t *to, DWORD flags)
{
    enum { longest_pause_ms = 512 };
    for (DWORD pause = 1; !check(MoveFileExW(from, to, flags)); pause *= 2) {
        if (errno != EACCES && errno != EBUSY) return false;
        if (pause > longest_pause_ms) return refuse(EBUSY);
        Sleep(pause);
    }
    return true;
}

static bool move_entry(const wchar_t *from, const wchar_t *to)
{
    DWORD moved = GetFileAttributesW(from);
    if (!check(moved != INVALID_FILE_ATTRIBUTES)) return false;
    DWORD replaced = GetFileAttributesW(to);
    if (replaced == INVALID_FILE_ATTRIBUTES) replaced = 0;
    if (replaced & FILE_ATTRIBUTE_DIRECTORY) return refuse(EEXIST);
    if (moved & FILE_ATTRIBUTE_DIRECTORY)
        return replaced ? refuse(ENOTDIR) : move_patiently(from, to, 0);
    if (replaced & FILE_ATTRIBUTE_READONLY) return refuse(EACCES);
    return move_patiently(from, to, MOVEFILE_REPLACE_EXISTING);
}

bool mari_system_rename(const char *from, const char *to)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    const wchar_t *wide_from = mari_wide_path(&arena, from), *wide_to = mari_wide_path(&arena, to);
    bool done = wide_from && wide_to && move_entry(wide_from, wide_to);
    mari_arena_release(&arena);
    return done;
}

bool mari_system_exchange(const char *a, const char *b)
{
    (void)a, (void)b;
    return refuse(ENOSYS);
}

bool mari_system_make_folder(const char *path)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    const wchar_t *wide = mari_wide_path(&arena, path);
    bool done = wide && check(CreateDirectoryW(wide, NULL));
    mari_arena_release(&arena);
    return done;
}

static wchar_t *join(mari_arena *arena, const wchar_t *folder, const wchar_t *name)
{
    size_t length = wcslen(folder);
    wchar_t *path = mari_arena_alloc(arena, length + wcslen(name) + 2, sizeof *path);
    if (!path) return NULL;
    wcscpy(path, folder);
    if (folder[length - 1] != L'\\') wcscat(path, L"\\");
    return wcscat(path, name);
}

typedef struct walk {
    mari_arena arena;
    mari_entry_visitor *visit;
    void *context;
} walk;

typedef void entry_step(walk *w, const wchar_t *folder, const WIN32_FIND_DATAW *entry);

static bool each_entry(walk *w, const wchar_t *folder, entry_step *step)
{
    const wchar_t *pattern = join(&w->arena, folder, L"*");
    if (!pattern) return refuse(ENOMEM);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern, &entry);
    /* An empty drive has not even a "." to find. */
    if (search == INVALID_HANDLE_VALUE) return check(GetLastError() == ERROR_FILE_NOT_FOUND);
    do {
        if (wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0)
            step(w, folder, &entry);
    } while (FindNextFileW(search, &entry));
    bool done = check(GetLastError() == ERROR_NO_MORE_FILES);
    FindClose(search);
    return done;
}

static void visit_entry(walk *w, const wchar_t *folder, const WIN32_FIND_DATAW *entry)
{
    (void)folder;
    const char *name = mari_wide_to_utf8(&w->arena, entry->cFileName);
    if (!name) return;
    w->visit(w->context, name, name[0] == '.' || entry->dwFileAttributes & FILE_ATTRIBUTE_HIDDEN);
}

bool mari_system_list(const char *folder, mari_entry_visitor *visit, void *context)
{
    mari_entry_kind kind = mari_system_entry(folder);
    if (kind != MARI_ENTRY_FOLDER) return kind == MARI_ENTRY_MISSING ? false : refuse(ENOTDIR);
    walk w = {mari_arena_begin(NULL, SIZE_MAX), visit, context};
    const wchar_t *wide = mari_wide_path(&w.arena, folder);
    bool done = wide && each_entry(&w, wide, visit_entry) &&
                (mari_arena_check(&w.arena, NULL) || refuse(ENOMEM));
    mari_arena_release(&w.arena);
    return done;
}

static entry_step remove_entry;

/* A link or junction to a folder is itself a folder, which has to be removed and not entered. */
static void remove_path(walk *w, const wchar_t *path)
{
    DWORD attributes = path ? GetFileAttributesW(path) : INVALID_FILE_ATTRIBUTES;
    if (attributes == INVALID_FILE_ATTRIBUTES) return;
    if (attributes & FILE_ATTRIBUTE_READONLY) SetFileAttributesW(path, FILE_ATTRIBUTE_NORMAL);
    if (!(attributes & FILE_ATTRIBUTE_DIRECTORY)) {
        DeleteFileW(path);
        return;
    }
    /* Folders that OneDrive keeps are reparse points too, but stand for no other name. */
    WIN32_FIND_DATAW self = {.dwReserved0 = IO_REPARSE_TAG_SYMLINK};
    bool is_link = attributes & FILE_ATTRIBUTE_REPARSE_POINT;
    if (is_link) {
        FindClose(FindFirstFileW(path, &self));
        is_link = self.dwReserved0 == 0 || IsReparseTagNameSurrogate(self.dwReserved0);
    }
    if (!is_link) each_entry(w, path, remove_entry);
    RemoveDirectoryW(path);
}

static void remove_entry(walk *w, const wchar_t *folder, const WIN32_FIND_DATAW *entry)
{
    remove_path(w, join(&w->arena, folder, entry->cFileName));
}

void mari_system_remove(const char *path)
{
    walk w = {.arena = mari_arena_begin(NULL, SIZE_MAX)};
    remove_path(&w, mari_wide_path(&w.arena, path));
    mari_arena_release(&w.arena);
}
