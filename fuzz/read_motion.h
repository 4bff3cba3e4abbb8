/* Runs a reader of motions, and aborts unless it keeps the promises of asset/motion.h. */
#ifndef MARI_FUZZ_READ_MOTION_H
#define MARI_FUZZ_READ_MOTION_H

#include "asset/motion.h"
#include "base/text.h"
#include <stdlib.h>
#include <string.h>

static inline void fuzz_check_curve(const mari_curve *curve)
{
    int per_key = curve->width * (curve->interpolation == MARI_INTERPOLATION_CUBIC ? 3 : 1);
    if (curve->key_count < 1) abort();
    for (int key = 1; key < curve->key_count; key++) {
        if (!(curve->times[key] > curve->times[key - 1])) abort();
    }
    for (int i = 0; i < curve->key_count * per_key; i++) {
        if (!isfinite(curve->values[i])) abort();
    }
}

static inline void fuzz_check_motion(const mari_motion *motion)
{
    const mari_skeleton *skeleton = motion->skeleton;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        if (!mari_utf8_is_valid(skeleton->names[joint], strlen(skeleton->names[joint]))) abort();
    }
    for (int i = 0; i < motion->clip_count; i++) {
        const mari_motion_clip *clip = &motion->clips[i];
        if (!isfinite(clip->duration) || clip->duration < 0.0f) abort();
        for (int track = 0; track < clip->track_count; track++) {
            if (clip->tracks[track].joint >= skeleton->joint_count) abort();
            fuzz_check_curve(&clip->tracks[track].curve);
        }
    }
}

static inline void fuzz_read_motion(mari_motion *(*read)(mari_bytes, const mari_load_options *,
                                                         mari_error *),
                                    mari_bytes file)
{
    mari_load_options options = mari_load_defaults();
    options.limits.memory_bytes = (size_t)16 << 20;
    mari_error error = {0};
    mari_motion *motion = read(file, &options, &error);
    if (motion) fuzz_check_motion(motion);
    if (!motion && !error.message[0]) abort();
    mari_motion_destroy(motion);
}

#endif
