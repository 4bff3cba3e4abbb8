/* Alembic's container, Ogawa, and the objects and properties that it stores. A file is a tree of
 * groups with blocks of data as leaves. Children are written before the group that lists them.
 * Failure is sticky, in the buffer and the arena. */
#ifndef MARI_FORMATS_ALEMBIC_OGAWA_H
#define MARI_FORMATS_ALEMBIC_OGAWA_H

#include "base/arena.h"
#include "base/buffer.h"

typedef struct mari_abc_file {
    mari_buffer *out;
    mari_arena *arena;
} mari_abc_file;

/* Readers take equal digests for equal content, and share the one copy. */
typedef struct mari_abc_digest {
    uint64_t words[2];
} mari_abc_digest;

/* Alembic's numbers for the types that are written. */
typedef enum mari_abc_number {
    MARI_ABC_BOOL = 0,
    MARI_ABC_UINT8 = 1,
    MARI_ABC_UINT32 = 5,
    MARI_ABC_INT32 = 6,
    MARI_ABC_FLOAT = 10,
    MARI_ABC_DOUBLE = 11
} mari_abc_number;

typedef struct mari_abc_type {
    const char *name, *metadata;
    bool is_array;
    mari_abc_number number;
    int extent; /* numbers in an item */
} mari_abc_type;

/* A group that is being gathered: the samples of a property, the members of a compound property,
 * or the children of an object. It starts as zeros. */
typedef struct mari_abc_group {
    int count, capacity;
    uint64_t *children;
    int header_size, header_capacity;
    uint8_t *headers;
    mari_abc_digest digest;
} mari_abc_group;

void mari_abc_begin(mari_abc_file *file);

/* Stores `count` items, which are one unless the type is an array. */
void mari_abc_add_sample(mari_abc_file *file, mari_abc_group *samples, const mari_abc_type *type,
                         const void *items, int count);

/* Several samples follow the archive's times; one alone is constant. */
void mari_abc_add_property(mari_abc_file *file, mari_abc_group *compound, const mari_abc_type *type,
                           const mari_abc_group *samples);
void mari_abc_add_constant(mari_abc_file *file, mari_abc_group *compound, const mari_abc_type *type,
                           const void *items, int count);
void mari_abc_add_compound(mari_abc_file *file, mari_abc_group *compound, const char *name,
                           const char *metadata, mari_abc_group *members);
void mari_abc_add_object(mari_abc_file *file, mari_abc_group *siblings, const char *name,
                         const char *metadata, mari_abc_group *properties,
                         mari_abc_group *children);

typedef struct mari_abc_times {
    int count;
    const double *seconds;
    double step; /* between every two of them, or 0 when they are uneven */
} mari_abc_times;

/* Ends the file with its top object. */
void mari_abc_finish(mari_abc_file *file, const char *metadata, mari_abc_times times,
                     mari_abc_group *properties, mari_abc_group *children);

#endif
