/* Text files that the build puts into the library, through mari_embed of cmake/modules.cmake. */
#ifndef MARI_BASE_EMBEDDED_H
#define MARI_BASE_EMBEDDED_H

#include <stddef.h>

/* A table of these ends with a NULL name. */
typedef struct mari_embedded_file {
    const char *name, *text;
} mari_embedded_file;

#endif
