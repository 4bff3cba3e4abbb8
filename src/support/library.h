/* Shared libraries that are loaded when first needed, so that other work does not wait for them. */
#ifndef MARI_SUPPORT_LIBRARY_H
#define MARI_SUPPORT_LIBRARY_H

#include "base/error.h"

typedef struct mari_library_function {
    const char *name;
    void *pointer; /* to the function pointer that receives it */
} mari_library_function;

/* Finds every function. The library stays loaded. */
bool mari_library_load(const char *file, const mari_library_function *functions, int count,
                       mari_error *error);

/* Also keeps other threads out until mari_library_leave, since a library may have state of its
 * own. Until then the thread has the C locale. On failure there is nothing to leave. */
bool mari_library_enter(const char *file, const mari_library_function *functions, int count,
                        mari_error *error);
void mari_library_leave(void);

#endif
