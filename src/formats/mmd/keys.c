#include "formats/mmd/keys.h"

#include "support/unicode.h"
#include <string.h>

mmd_track *mari_mmd_add_track(mmd_keys *keys, mari_arena *arena, mmd_track_kind kind,
                              mari_bytes name, int room, const mari_limits *limits,
                              mari_error *error)
{
    if (keys->track_count >= limits->joints) {
        mari_error_set(error, MARI_ERROR_LIMIT,
                       "the motion has more than %d bones and morphs; if you trust the file, raise "
                       "the option 'limit-joints'",
                       limits->joints);
        return NULL;
    }
    mmd_track *tracks =
        mari_arena_grow(arena, keys->tracks, keys->track_count, &keys->capacity, sizeof *tracks);
    const char *text = name.size ? mari_arena_text(arena, (const char *)name.data, name.size) : "";
    mmd_track track = {kind, text, text ? mari_text_folded(arena, text) : NULL,
                       .keys = MARI_NEW(arena, mmd_key, room)};
    if (!mari_arena_check(arena, error)) return NULL;
    keys->tracks = tracks;
    tracks[keys->track_count] = track;
    return &tracks[keys->track_count++];
}

bool mari_mmd_track_is_for(const mmd_track *track, const char *key)
{
    return strncmp(track->key, key, strlen(track->key) + !track->may_be_cut) == 0;
}

bool mari_mmd_track_rests(const mmd_track *track)
{
    static const float slack = 1e-4f;
    for (const mmd_key *key = track->keys; key < track->keys + track->key_count; key++) {
        if (fabsf(key->weight) > slack || mari_vec3_length(key->move) > slack ||
            mari_vec3_length(mari_quat_vector(key->turn)) > slack)
            return false;
    }
    return true;
}

/* A cubic Bezier from 0 to 1, with its inner points in 127ths. */
static float bezier(int first, int second, float s)
{
    float r = 1.0f - s;
    return 3.0f * r * s * (r * (float)first + s * (float)second) / 127.0f + s * s * s;
}

static float ease(const uint8_t curve[4], float time)
{
    enum { halvings = 20 };
    if (curve[0] == curve[1] && curve[2] == curve[3]) return time;
    float low = 0.0f, high = 1.0f;
    for (int i = 0; i < halvings; i++) {
        float middle = 0.5f * (low + high);
        *(bezier(curve[0], curve[2], middle) < time ? &low : &high) = middle;
    }
    return bezier(curve[1], curve[3], 0.5f * (low + high));
}

mmd_key mari_mmd_sample(const mmd_track *track, int frame)
{
    int next = 0; /* the first key after the frame */
    for (int end = track->key_count; next < end;) {
        int middle = next + (end - next) / 2;
        if (track->keys[middle].frame <= frame) {
            next = middle + 1;
        } else {
            end = middle;
        }
    }
    if (next == 0) return track->kind == MMD_TRACK_IK ? (mmd_key){.weight = 1.0f} : track->keys[0];
    mmd_key key = track->keys[next - 1];
    if (next == track->key_count || key.frame == frame || track->kind == MMD_TRACK_IK) return key;
    const mmd_key *to = &track->keys[next];
    float time = (float)(frame - key.frame) / (float)(to->frame - key.frame);
    key.weight = mari_lerp(key.weight, to->weight, time);
    key.move = (mari_vec3){mari_lerp(key.move.x, to->move.x, ease(to->curves[0], time)),
                           mari_lerp(key.move.y, to->move.y, ease(to->curves[1], time)),
                           mari_lerp(key.move.z, to->move.z, ease(to->curves[2], time))};
    key.turn = mari_quat_slerp(key.turn, to->turn, ease(to->curves[3], time));
    return key;
}
