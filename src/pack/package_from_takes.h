/* What can be known of a package before its takes are made. */
#ifndef MARI_PACK_PACKAGE_FROM_TAKES_H
#define MARI_PACK_PACKAGE_FROM_TAKES_H

#include <marionette/packaging.h>

/* Refuses the options' state machine as mari_package_to_bytes would for takes with these names.
 * Only what depends on the clips' speeds is left unchecked. */
bool mari_package_check_machine(const mari_avatar *avatar, const char *const *clip_names,
                                int clip_count, const mari_package_options *options,
                                mari_error *error);

#endif
