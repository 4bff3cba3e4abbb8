/* The demo: the built-in sample, taken through the same steps as anyone's own files. */
#ifndef MARI_CLI_DEMO_H
#define MARI_CLI_DEMO_H

#include <marionette/base.h>

/* Fills a folder, and appends to `summary` what is in it and what to try next. It replaces what an
 * earlier run wrote, and refuses a folder where those names may be someone's own work. Without
 * OpenGL the picture is left out, with a warning. */
bool mari_demo_write(mari_buffer *summary, const char *folder, const mari_observer *observer,
                     mari_error *error);

#endif
