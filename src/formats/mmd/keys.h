/* The keys of a VMD or VPD, by name, in metres and right-handed. */
#ifndef MARI_FORMATS_MMD_KEYS_H
#define MARI_FORMATS_MMD_KEYS_H

#include "formats/mmd/model.h"

enum { MMD_FRAME_RATE = 30 };

typedef enum mmd_track_kind { MMD_TRACK_BONE, MMD_TRACK_MORPH, MMD_TRACK_IK } mmd_track_kind;

typedef struct mmd_key {
    int frame;
    float weight; /* of a morph; for an IK switch, 1 is on */
    mari_vec3 move;
    mari_quat turn;
    /* For X, Y, Z and the rotation, on the way to this key: x1, y1, x2 and y2, from 0 to 127. */
    uint8_t curves[4][4];
} mmd_key;

typedef struct mmd_track {
    mmd_track_kind kind;
    const char *name, *key; /* the key is the name with its widths folded */
    bool may_be_cut;        /* the name filled its field */
    int key_count;          /* at least 1 */
    mmd_key *keys;          /* their frames rise */
} mmd_track;

typedef struct mmd_keys {
    int last_frame;
    int track_count, capacity;
    mmd_track *tracks;
} mmd_keys;

/* Both add to keys that start as zeros. */
bool mari_mmd_parse_vmd(mmd_keys *keys, mari_arena *arena, mari_bytes file,
                        const mari_load_options *options, mari_error *error);
bool mari_mmd_parse_vpd(mmd_keys *keys, mari_arena *arena, mari_bytes file,
                        const mari_load_options *options, mari_error *error);

/* A track with room for that many keys, and none yet. `name` is UTF-8. NULL on failure. */
mmd_track *mari_mmd_add_track(mmd_keys *keys, mari_arena *arena, mmd_track_kind kind,
                              mari_bytes name, int room, const mari_limits *limits,
                              mari_error *error);

/* Whether the track is for the bone or morph with that folded name. */
bool mari_mmd_track_is_for(const mmd_track *track, const char *key);

/* Whether every key leaves its bone or morph at rest. */
bool mari_mmd_track_rests(const mmd_track *track);

/* The values at a frame. Outside its keys a track holds the nearest, but IK is on before any. */
mmd_key mari_mmd_sample(const mmd_track *track, int frame);

#endif
