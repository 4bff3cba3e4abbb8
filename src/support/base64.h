/* Bytes that a text file holds as base64. */
#ifndef MARI_SUPPORT_BASE64_H
#define MARI_SUPPORT_BASE64_H

#include <marionette/base.h>

/* Decodes in place, up to any padding, and updates `length`. White space is passed over. */
bool mari_base64_decode(char *text, size_t *length);

#endif
