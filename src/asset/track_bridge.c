#include "asset/track_bridge.h"

#include "asset/curve_keys.h"
#include "math/geometry.h"
#include <string.h>

static int floats_a_key(const mari_curve *curve)
{
    return curve->width * mari_curve_values_a_key(curve);
}

static float *key_at(const mari_curve *curve, int key)
{
    return (float *)curve->values + (size_t)key * (size_t)floats_a_key(curve);
}

static bool is_sound(const mari_curve *curve, int key)
{
    for (int i = 0; i < floats_a_key(curve); i++) {
        if (isnan(key_at(curve, key)[i])) return false;
    }
    return true;
}

static void bridge_key(mari_track *track, int key, int before, int after)
{
    const mari_curve *curve = &track->curve;
    const float *times = curve->times, *a = key_at(curve, before), *b = key_at(curve, after);
    float share =
        after == before ? 0.0f : (times[key] - times[before]) / (times[after] - times[before]);
    float *out = key_at(curve, key);
    for (int i = 0; i < floats_a_key(curve); i++) out[i] = mari_lerp(a[i], b[i], share);
    if (track->kind != MARI_TRACK_ROTATION) return;
    int value = curve->interpolation == MARI_INTERPOLATION_CUBIC ? curve->width : 0;
    mari_quat from, to;
    memcpy(&from, a + value, sizeof from);
    memcpy(&to, b + value, sizeof to);
    mari_quat turn = mari_quat_slerp(mari_quat_normalize(from), mari_quat_normalize(to), share);
    memcpy(out + value, &turn, sizeof turn);
}

int mari_track_bridge(mari_track *track)
{
    int count = track->curve.key_count, bridged = 0;
    for (int key = 0, before = MARI_NONE; key < count; before = key++) {
        int after = key;
        while (after < count && !is_sound(&track->curve, after)) after++;
        if (before == MARI_NONE && after == count) return MARI_NONE;
        for (; key < after; key++, bridged++) {
            bridge_key(track, key, before == MARI_NONE ? after : before,
                       after == count ? before : after);
        }
    }
    return bridged;
}

void mari_warn_bridged(const mari_observer *observer, const char *joint, int key_count)
{
    if (key_count == MARI_NONE) {
        mari_warn(observer, "an animation curve of \"%s\" has no valid numbers, so it was left out",
                  joint);
    } else if (key_count > 0) {
        mari_warn(
            observer,
            "%d %s of \"%s\" had no valid number; the gap was filled from the neighbouring keys",
            key_count, key_count == 1 ? "key" : "keys", joint);
    }
}
