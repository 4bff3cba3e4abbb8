/* zlib streams, and LZ4 blocks. */
#ifndef MARI_SUPPORT_INFLATE_H
#define MARI_SUPPORT_INFLATE_H

#include "base/error.h"

/* Fails unless the stream inflates to exactly `size` bytes. */
bool mari_inflate(void *out, size_t size, mari_bytes stream, mari_error *error);

/* Appends to `out`. */
bool mari_deflate(mari_buffer *out, mari_bytes data, mari_error *error);

/* `size` is the room in `out`, and receives the bytes used. False for a damaged block. */
bool mari_lz4_expand(void *out, size_t *size, mari_bytes block);

/* The checksum of ZIP and PNG. */
uint32_t mari_crc32(mari_bytes data);

#endif
