#include "support/library.h"

#include "support/c_locale.h"
#include "support/system.h"
#include <pthread.h>
#include <string.h>

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static mari_locale own_locale; /* of the thread whose turn it is */

bool mari_library_load(const char *file, const mari_library_function *functions, int count,
                       mari_error *error)
{
    void *library = mari_system_library(file, error);
    if (!library) return false;
    for (int i = 0; i < count; i++) {
        void *address = mari_system_symbol(library, functions[i].name);
        if (!address) {
            return mari_fail(error, MARI_ERROR_UNSUPPORTED, "%s: this library has no function %s",
                             file, functions[i].name);
        }
        memcpy(functions[i].pointer, &address, sizeof address);
    }
    return true;
}

bool mari_library_enter(const char *file, const mari_library_function *functions, int count,
                        mari_error *error)
{
    pthread_mutex_lock(&turn);
    own_locale = mari_c_locale_enter();
    if (mari_library_load(file, functions, count, error)) return true;
    mari_library_leave();
    return false;
}

void mari_library_leave(void)
{
    mari_c_locale_leave(own_locale);
    pthread_mutex_unlock(&turn);
}
