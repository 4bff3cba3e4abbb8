/* For calls into libraries that read or write numbers by the thread's locale. */
#ifndef MARI_SUPPORT_C_LOCALE_H
#define MARI_SUPPORT_C_LOCALE_H

#include <locale.h>

/* Returns what to give to mari_c_locale_leave. */
static inline locale_t mari_c_locale_enter(void)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : plain;
}

static inline void mari_c_locale_leave(locale_t before)
{
    if (before) freelocale(uselocale(before));
}

#endif
