/* The types and conventions that all headers share.
 *
 * Units are metres, seconds and radians. Space is right-handed with +Y up, and characters face +Z.
 * Counts and indices are `int`, and an absent index is MARI_NONE.
 *
 * A function that takes a `mari_error *` returns false or NULL on failure. Every `_destroy`
 * function accepts NULL. An object that "borrows" another keeps a pointer to it, so the other must
 * outlive it. */
#ifndef MARIONETTE_BASE_H
#define MARIONETTE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MARI_VERSION "0.2.0"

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
    MARI_ERROR_UNSUPPORTED,  /* the input is valid, but its format or a feature is not supported */
    MARI_ERROR_VERSION,      /* the file was written by a newer Marionette */
    MARI_ERROR_LIMIT,        /* the input exceeds a documented limit */
    MARI_ERROR_MEMORY,       /* an allocation failed */
    MARI_ERROR_IO,           /* a file could not be read or written */
    MARI_ERROR_NOT_HUMANOID, /* required humanoid bones were not found */
    MARI_ERROR_INVALID,      /* an option or a description cannot be used */
    MARI_ERROR_GRAPHICS,     /* OpenGL is missing or too old */
    MARI_ERROR_CANCELLED     /* the observer cancelled the operation */
} mari_error_code;

/* A function fills this when it fails, and leaves it unchanged when it succeeds. Any `error`
 * argument may be NULL. Test `code` in programs. `message` is UTF-8 text for people, and its
 * wording may change. */
typedef struct mari_error {
    mari_error_code code;
    char message[1020];
} mari_error;

/* A view of bytes that something else owns. */
typedef struct mari_bytes {
    const uint8_t *data;
    size_t size;
} mari_bytes;

/* Bytes that a function produces and the caller owns. Fill it with zeros before its first use. */
typedef struct mari_buffer {
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool out_of_memory; /* true if an append failed; later appends are then ignored */
} mari_buffer;

/* Frees the bytes and leaves the buffer empty, so that you can use it again. */
MARI_API void mari_buffer_release(mari_buffer *buffer);

/* Supplies the memory of an object. A NULL pointer or a zeroed struct means malloc and free.
 * `allocate` may return any alignment, and returns NULL to refuse. */
typedef struct mari_allocator {
    void *(*allocate)(void *context, size_t size);
    void (*release)(void *context, void *block);
    void *context;
} mari_allocator;

/* Receives warnings and progress, because the library never prints. Either function may be NULL.
 * Both are called on the thread that called the library. */
typedef struct mari_observer {
    /* Reports that something was skipped, repaired or guessed. */
    void (*warn)(void *context, const char *message);
    /* Reports progress. `done` runs from 0 to 1 within each stage. Return false to cancel. */
    bool (*progress)(void *context, const char *stage, float done);
    void *context;
} mari_observer;

MARI_END_C

#endif
