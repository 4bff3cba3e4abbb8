/* Keys that a clip made on the avatar's own rig has beyond the humanoid: extra bones and morphs. */
#ifndef MARI_RETARGET_PASSES_OWN_KEYS_H
#define MARI_RETARGET_PASSES_OWN_KEYS_H

#include "retarget/passes/carry_over.h"

/* A channel is one thing that such keys set. Each joint has three, in the order of
 * mari_track_kind, and after those each morph target has one. */
enum { MARI_JOINT_CHANNELS = MARI_TRACK_SCALE + 1 };

static inline int mari_morph_channel(const mari_avatar *avatar, int morph)
{
    return MARI_JOINT_CHANNELS * avatar->skeleton->joint_count + morph;
}

static inline int mari_channel_count(const mari_avatar *avatar)
{
    return mari_morph_channel(avatar, avatar->morph_count);
}

/* Copies the keys to the take, and warns of moving morph targets that the avatar lacks. `keyed` is
 * NULL, or has a flag for each channel, which is set if the channel is written. Only the timing of
 * `source` is read. A refusal of memory is left in the take's arena. */
void mari_carry_own_keys(mari_take *take, bool *keyed, const mari_motion *motion,
                         const mari_motion_clip *clip, const mari_source *source,
                         const mari_retarget_options *options);

/* The weight of a morph target that expressions have set to `present`, and a key to `keyed`. Where
 * both move it, the greater wins. */
static inline float mari_keyed_weight(float present, float default_weight, float keyed)
{
    return present == 0.0f || present == default_weight ? keyed : mari_max(present, keyed);
}

#endif
