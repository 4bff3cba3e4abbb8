/* FNV-1a, which tells damaged bytes from sound ones. */
#ifndef MARI_BASE_HASH_H
#define MARI_BASE_HASH_H

#include <marionette/base.h>

#define MARI_EMPTY_HASH 2166136261u

static inline uint32_t mari_hash_bytes(uint32_t hash, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at++) hash = (hash ^ ((const uint8_t *)bytes)[at]) * 16777619u;
    return hash;
}

#endif
