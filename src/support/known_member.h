/* Refusing a member of a JSON object that its reader does not know. */
#ifndef MARI_SUPPORT_KNOWN_MEMBER_H
#define MARI_SUPPORT_KNOWN_MEMBER_H

#include "base/error.h"

/* The row of `table` that has this name, or MARI_NONE with an error that suggests one. Each row
 * starts with its name, and the last has NULL for one. */
int mari_known_member(const char *name, const void *table, size_t row_size, mari_error_code code,
                      mari_error *error);

#endif
