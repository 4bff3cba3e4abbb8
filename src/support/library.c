#include "support/library.h"

#include "support/c_locale.h"
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static locale_t own_locale; /* of the thread whose turn it is */

bool mari_library_enter(const char *file, const mari_library_function *functions, int count,
                        mari_error *error)
{
    pthread_mutex_lock(&turn);
    own_locale = mari_c_locale_enter();
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    bool found = library != NULL;
    for (int i = 0; found && i < count; i++) {
        void *address = dlsym(library, functions[i].name);
        memcpy(functions[i].pointer, &address, sizeof address);
        found = address != NULL;
    }
    if (!found) {
        const char *cause = dlerror();
        mari_error_set(error, MARI_ERROR_UNSUPPORTED, "%s", cause ? cause : file);
        mari_library_leave();
    }
    if (library) dlclose(library);
    return found;
}

void mari_library_leave(void)
{
    mari_c_locale_leave(own_locale);
    pthread_mutex_unlock(&turn);
}
