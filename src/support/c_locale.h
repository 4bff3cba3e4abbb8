/* For calls into libraries that read or write numbers by the thread's locale. */
#ifndef MARI_SUPPORT_C_LOCALE_H
#define MARI_SUPPORT_C_LOCALE_H

typedef void *mari_locale;

/* Returns what to give to mari_c_locale_leave. */
mari_locale mari_c_locale_enter(void);
void mari_c_locale_leave(mari_locale before);

#endif
