/* Moving assets between two copies of one program that share no memory, as a page and its workers
 * are. A parcel is no stored format: it holds structs as they are, and nothing in it is checked.
 *
 * One function both packs and unpacks each type, so the two cannot disagree. A pointer that is
 * added to one of these types needs a line in parcel.c. */
#ifndef MARI_STUDIO_PARCEL_H
#define MARI_STUDIO_PARCEL_H

#include "asset/bake.h"
#include "asset/motion.h"
#include "asset/take.h"

typedef struct mari_parcel {
    bool unpacking;
    /* Takes the next bytes when packing, and supplies them when unpacking. */
    void (*move)(void *context, void *bytes, size_t size);
    void *context;
    bool out_of_memory; /* after which nothing more is moved */
    mari_arena *arena;  /* that owns what is being unpacked */
} mari_parcel;

/* Packing changes nothing that it is given. Unpacking stores NULL for whatever it has no memory
 * for, so the result can always be destroyed. */

void mari_parcel_bytes(mari_parcel *parcel, void *bytes, size_t size);

#define MARI_PARCEL_VALUE(parcel, value) mari_parcel_bytes(parcel, &(value), sizeof(value))

/* `pointer` is the address of a pointer to that many items, or to none. Returns the count of those
 * that it now points to. */
int mari_parcel_items(mari_parcel *parcel, const void *pointer, size_t count, size_t size);

#define MARI_PARCEL_ITEMS(parcel, items, count)                                                    \
    mari_parcel_items(parcel, &(items), (size_t)(count), sizeof *(items))

void mari_parcel_text(mari_parcel *parcel, const char *const *text);

/* `texts` is the address of a pointer to that many. */
void mari_parcel_texts(mari_parcel *parcel, const void *texts, int count);
void mari_parcel_buffer(mari_parcel *parcel, mari_buffer *buffer);

/* For a struct that starts with the arena in which it lives. `pointer` is the address of a pointer
 * to it, or of NULL. Returns the struct, whose pointers are still to be moved, and makes its arena
 * the parcel's. */
void *mari_parcel_owner(mari_parcel *parcel, void *pointer, size_t size);

/* The arrays of a description whose own bytes have been moved. */
void mari_parcel_springs(mari_parcel *parcel, const mari_springs_desc *springs);

/* Each may be NULL. An unpacked take is of `avatar`. */
void mari_parcel_avatar(mari_parcel *parcel, mari_avatar **avatar);
void mari_parcel_motion(mari_parcel *parcel, mari_motion **motion);
void mari_parcel_take(mari_parcel *parcel, mari_take **take, const mari_avatar *avatar);
void mari_parcel_bake(mari_parcel *parcel, mari_bake **bake);

#endif
