/* The runtime alone as WebAssembly, for players/web/live. One instance holds one package.
 *
 * Real numbers cross through memory and not as arguments, which JavaScript would have to box. */
#ifndef MARI_LIVE_H
#define MARI_LIVE_H

#include "character/package.h"

#define LIVE_EXPORT(name) __attribute__((export_name(#name)))
#define LIVE_IMPORT(name) __attribute__((import_module("host"), import_name(#name)))

/* A value of a material that expressions drive. */
typedef struct live_value {
    int material, value;
} live_value;

typedef struct live_state {
    mari_package *package;
    const mari_package_info *info;
    mari_error error;
    float words[16]; /* for what one call takes or gives */

    /* The binds that vertices use, each once, since every frame sends them to the GPU. */
    int bind_count;
    int *binds;
    int value_count;
    live_value *values;
} live_state;

extern live_state live;

/* Adds to the host's list `key`. `kind` is 't' for text, or for `count` numbers 'f' (floats),
 * 'i' (32 bits), 'h' (16 bits) or 'b' (bytes). The host copies them. */
LIVE_IMPORT(tell) void live_tell(const char *key, char kind, const void *items, int count);

/* `words` holds the start and the length of the ray, and receives the height and the normal. */
LIVE_IMPORT(ground) bool live_ground(void);

/* `words` holds the step and the character's new rotation, and receives its position. */
LIVE_IMPORT(move) void live_move(int character);

/* A layer that the game adds to the package's. */
typedef struct live_layer {
    const float *mask;
    int additive;
} live_layer;

/* The package's machine, or an empty one, with `added` on top. After its own states, every layer
 * has one for each clip, so that a clip played by hand has root motion and events too. */
mari_machine *live_machine_create(mari_arena *arena, const live_layer *added, int added_count);

#endif
