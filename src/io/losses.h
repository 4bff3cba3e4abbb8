/* What an export leaves out because its format has no place for it. A writer itself warns of what
 * it meets only while writing, such as an image that cannot be read. */
#ifndef MARI_IO_LOSSES_H
#define MARI_IO_LOSSES_H

#include "io/formats.h"

/* A warning for each kind of thing that the avatar or the takes have, and the file will not. Fails
 * only for want of memory. */
bool mari_warn_of_losses(const mari_format *format, const mari_avatar *avatar,
                         const mari_take *const *takes, int take_count,
                         const mari_export_options *options, mari_error *error);

#endif
