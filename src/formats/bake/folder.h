/* A bake's files in a folder. mari_bake_load is here too. */
#ifndef MARI_FORMATS_BAKE_FOLDER_H
#define MARI_FORMATS_BAKE_FOLDER_H

#include "formats/bake/files.h"

/* False when a file is at `folder`, or writing there would lose what no earlier bake wrote. */
bool mari_bake_may_replace(const mari_storage *storage, const char *folder, mari_error *error);

/* Calls `fill` to put the files, then adds the manifest and, on the file system, swaps the folder
 * in. `byte_count` receives the size of them all. */
bool mari_bake_write_folder(size_t *byte_count, const mari_storage *storage, const char *folder,
                            const mari_bake *bake,
                            bool (*fill)(mari_bake_writer *writer, void *context), void *context,
                            mari_error *error);

#endif
