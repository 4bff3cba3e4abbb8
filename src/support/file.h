/* Files and folders. Paths are UTF-8, and on Windows may have backslashes, a drive or a share.
 * Every error names its path. */
#ifndef MARI_SUPPORT_FILE_H
#define MARI_SUPPORT_FILE_H

#include "base/arena.h"

/* Replaces the content of `bytes`. A file above `limit` is refused unread. */
bool mari_file_read(mari_buffer *bytes, const char *path, size_t limit, mari_error *error);

/* Fails, because the file is above that limit. */
bool mari_file_refuse_size(const char *path, size_t limit, mari_error *error);

/* The file appears whole or not at all, and an earlier one survives any failure. Missing folders
 * on the way are made. */
bool mari_file_write(const char *path, mari_bytes bytes, mari_error *error);

/* Whether a person is watching standard error, so that a line of progress can be redrawn. */
bool mari_errors_go_to_terminal(void);

bool mari_path_is_separator(char c);
/* Up to the first separator, or the end. */
size_t mari_path_part_length(const char *path);

/* Of the "/", "C:/" or "//server/share/" that an absolute path starts with; otherwise 0. */
size_t mari_path_root_length(const char *path);

bool mari_path_is_absolute(const char *path);
bool mari_path_exists(const char *path);
bool mari_path_is_folder(const char *path);

/* Whether both exist and are one file or folder, through any links. */
bool mari_path_same(const char *a, const char *b);

/* Whether `path` exists and, with links followed, lies in `folder` or below it. */
bool mari_path_is_inside(const char *path, const char *folder);

/* Views into `path`: "walk.fbx" and ".fbx". The extension may be empty. */
const char *mari_path_name(const char *path);
const char *mari_path_extension(const char *path);

/* These give NULL when the arena refuses. The folder of a bare name is ".". */
char *mari_path_stem(mari_arena *arena, const char *path);
char *mari_path_folder(mari_arena *arena, const char *path);
char *mari_path_join(mari_arena *arena, const char *folder, const char *name);

/* `path` as seen from `folder`; an absolute one stays as it is. */
char *mari_path_resolve(mari_arena *arena, const char *folder, const char *path);

/* The way from `folder`, which exists, to `path`, whose own folder does; failing that, `path`
 * made absolute. */
char *mari_path_relative(mari_arena *arena, const char *path, const char *folder);

/* Makes a name from a file safe as one part of a path, on Windows too. */
char *mari_path_safe_name(mari_arena *arena, const char *name);

/* With any missing parents. */
bool mari_folder_create(const char *path, mari_error *error);

/* The paths of a folder's entries, sorted by their bytes. Only the second lists hidden ones. */
bool mari_folder_list(char ***paths, int *count, mari_arena *arena, const char *folder,
                      mari_error *error);
bool mari_folder_list_all(char ***paths, int *count, mari_arena *arena, const char *folder,
                          mari_error *error);

/* Removes a folder and all that it holds, without following links. */
void mari_folder_remove(const char *path);

/* A folder is written whole or not at all: fill the hidden one that `mari_folder_stage` makes
 * beside `path`, then commit or remove it. The commit swaps out any folder at `path` and deletes
 * it, so the caller first makes sure that it holds nothing but an earlier output. */
char *mari_folder_stage(mari_arena *arena, const char *path, mari_error *error);
bool mari_folder_commit(const char *staged, const char *path, mari_error *error);

#endif
