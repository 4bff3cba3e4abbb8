/* What every part of the library shares: errors, bytes, memory and messages.
 *
 * Units are metres, seconds and radians. Space is right-handed with +Y up, and characters face +Z.
 * Counts and indices are `int`; an index that may be absent is MARI_NONE. */
#ifndef MARIONETTE_BASE_H
#define MARIONETTE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MARI_VERSION "0.1.0"

#if defined(_WIN32) && defined(MARI_BUILDING_DLL)
#define MARI_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define MARI_API __attribute__((visibility("default")))
#else
#define MARI_API
#endif

/* clang-format off */
#ifdef __cplusplus
#define MARI_BEGIN_C extern "C" {
#define MARI_END_C }
#else
#define MARI_BEGIN_C
#define MARI_END_C
#endif
/* clang-format on */

MARI_BEGIN_C

enum { MARI_NONE = -1 };

typedef enum mari_error_code {
    MARI_OK,
    MARI_ERROR_CORRUPT,      /* the input breaks the rules of its format */
    MARI_ERROR_UNSUPPORTED,  /* valid, but a format or feature that the library lacks */
    MARI_ERROR_VERSION,      /* written by a newer Marionette */
    MARI_ERROR_LIMIT,        /* past one of the stated limits */
    MARI_ERROR_MEMORY,       /* the allocator refused */
    MARI_ERROR_IO,           /* a file could not be read or written */
    MARI_ERROR_NOT_HUMANOID, /* bones that the work needs were not found */
    MARI_ERROR_INVALID,      /* a setting or description that cannot be used */
    MARI_ERROR_GRAPHICS,     /* no usable OpenGL */
    MARI_ERROR_CANCELLED     /* the observer asked to stop */
} mari_error_code;

/* Filled when a function fails, and left alone when it succeeds. Any `error` argument may be NULL.
 * Match on `code`; `message` is UTF-8 for people, and its wording may change. */
typedef struct mari_error {
    mari_error_code code;
    char message[1020];
} mari_error;

/* A borrowed view. */
typedef struct mari_bytes {
    const uint8_t *data;
    size_t size;
} mari_bytes;

/* Bytes that a function produced and the caller owns. Start from all zeros. */
typedef struct mari_buffer {
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool out_of_memory; /* an append failed, and every later one is ignored */
} mari_buffer;

/* Frees the bytes and leaves the buffer empty, ready for reuse. */
MARI_API void mari_buffer_release(mari_buffer *buffer);

/* Where an object's memory comes from. A NULL pointer, or all zeros, means malloc and free.
 * `allocate` returns NULL to refuse; any alignment will do. */
typedef struct mari_allocator {
    void *(*allocate)(void *context, size_t size);
    void (*release)(void *context, void *block);
    void *context;
} mari_allocator;

/* The library never prints: it tells an observer. Either function may be NULL. Both are called on
 * the thread that made the call. */
typedef struct mari_observer {
    /* Something was skipped, repaired or guessed. */
    void (*warn)(void *context, const char *message);
    /* `done` runs from 0 to 1 within a stage. Return false to cancel. */
    bool (*progress)(void *context, const char *stage, float done);
    void *context;
} mari_observer;

MARI_END_C

#endif
