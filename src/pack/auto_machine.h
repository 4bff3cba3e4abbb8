/* The state machine that most games want, made from the clips alone. */
#ifndef MARI_PACK_AUTO_MACHINE_H
#define MARI_PACK_AUTO_MACHINE_H

#include <marionette/packaging.h>

/* Replaces the content of `text`. docs/reference/state-machine.md says which part each clip gets.
 */
bool mari_auto_machine_json(mari_buffer *text, const mari_package_info *package,
                            const mari_observer *observer, mari_error *error);

#endif
