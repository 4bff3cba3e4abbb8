/* A clip's own keys, on extra bones and morph targets, as a reel holds them: already brought to the
 * avatar, so that those of different clips can be blended. */
#ifndef MARI_RETARGET_COMPOSE_KEYS_H
#define MARI_RETARGET_COMPOSE_KEYS_H

#include "retarget/passes/own_keys.h"

/* One channel in one frame. Zeros are no key. */
typedef struct mari_own_key {
    mari_quat value; /* a rotation, a vector in x to z, or a morph's weight in x */
    float weight;    /* how far it replaces what the other passes have set */
} mari_own_key;

/* All the reels of one clip share one list of channels, which grows as they are read. Each has a
 * column for those that were listed when it was made, and no key on later ones. */
typedef struct mari_key_list {
    const mari_avatar *avatar;
    int count;
    int *channels; /* with room for all of the avatar's */
} mari_key_list;

typedef struct mari_key_table {
    const mari_key_list *list;
    int frame_count, width;
    mari_own_key *keys; /* frame by frame */
} mari_key_table;

static inline mari_own_key *mari_keys_at(const mari_key_table *table, int frame)
{
    return table->keys + (size_t)frame * (size_t)table->width;
}

/* All that return a bool are false when the arena refuses. */

bool mari_key_list_begin(mari_key_list *list, const mari_avatar *avatar, mari_arena *arena);

/* A table with no keys, and a column for every channel listed so far. */
bool mari_keys_begin(mari_key_table *table, const mari_key_list *list, int frame_count,
                     mari_arena *arena);

/* The channels of a take that `keyed` flags. They are added to the list. */
bool mari_keys_read(mari_key_table *table, mari_key_list *list, const mari_take *take,
                    const bool *keyed, mari_arena *arena);

/* Copies the table to `arena`, with a column for every channel listed so far. */
bool mari_keys_renew(mari_key_table *table, mari_arena *arena);

/* A copy in `arena` that has its own list, or NULL. */
const mari_key_table *mari_keys_keep(const mari_key_table *table, mari_arena *arena);

/* `to` is at least as wide as `from`. */
void mari_keys_copy_frame(mari_key_table *to, int frame, const mari_key_table *from,
                          int from_frame);

/* The key that is `share` of the way from `a` to `b`, in one column. */
mari_own_key mari_keys_blend(const mari_key_list *list, int column, mari_own_key a, mari_own_key b,
                             float share);

/* The humanoid bone with which a column is layered: the nearest above its joint, or the head for a
 * morph target. The hips where there is none. */
mari_bone mari_keys_bone(const mari_key_list *list, int column);

/* Sets the keys on a take, whose frames are those of `source` as mari_source_frame counts them. */
void mari_keys_apply(mari_take *take, const mari_key_table *table, const mari_source *source);

#endif
