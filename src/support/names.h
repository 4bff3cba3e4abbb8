/* Finding a name in a list of names. Case counts. */
#ifndef MARI_SUPPORT_NAMES_H
#define MARI_SUPPORT_NAMES_H

#include <limits.h>
#include <marionette/base.h>
#include <string.h>

/* The list ends at a NULL or after `most` names. Gives MARI_NONE if `name` is NULL or absent. */
static inline int mari_names_find_within(const char *const *names, int most, const char *name)
{
    for (int i = 0; name && i < most && names[i]; i++) {
        if (strcmp(names[i], name) == 0) return i;
    }
    return MARI_NONE;
}

/* The same for a list that ends at a NULL. */
static inline int mari_names_find(const char *const *names, const char *name)
{
    return mari_names_find_within(names, INT_MAX, name);
}

#endif
