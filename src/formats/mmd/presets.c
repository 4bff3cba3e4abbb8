/* The VRM presets that MMD's usual morphs stand for. */
#include "formats/mmd/model.h"
#include "formats/mmd/read.h"
#include <string.h>

typedef struct mmd_preset {
    const char *morph, *preset;
    float share; /* of the preset, for the whole morph */
    bool same;
} mmd_preset;

/* An MMD morph moves one part of the face and a VRM emotion all of it, so emotions are shown only
 * in part. Eyes that are shut in a smile are a blink, since "happy" would open the mouth. */
/* clang-format off */
static const mmd_preset presets[] = {
    {"あ", "aa", 1.0f, true}, {"い", "ih", 1.0f, true}, {"う", "ou", 1.0f, true},
    {"え", "ee", 1.0f, true}, {"お", "oh", 1.0f, true}, {"まばたき", "blink", 1.0f, true},
    {"ウィンク2", "blinkLeft", 1.0f, true}, {"ウィンク2右", "blinkRight", 1.0f, true},
    {"ウィンク", "blinkLeft", 1.0f, false}, {"ウィンク右", "blinkRight", 1.0f, false},
    {"えー", "ee", 1.0f, false}, {"あ2", "aa", 1.0f, false}, {"ワ", "aa", 0.8f, false},
    {"笑い", "blink", 1.0f, false},
    {"はぅ", "blink", 1.0f, false}, {"なごみ", "blink", 0.8f, false}, {"じと目", "blink", 0.3f, false},
    {"にっこり", "relaxed", 0.5f, false}, {"にやり", "relaxed", 0.4f, false},
    {"にこり", "relaxed", 0.3f, false}, {"怒り", "angry", 0.5f, false},
    {"困る", "sad", 0.5f, false}, {"びっくり", "surprised", 0.5f, false},
    {0},
};
/* clang-format on */

const char *mari_mmd_same_preset(const char *morph)
{
    for (const mmd_preset *row = presets; row->morph; row++) {
        if (row->same && strcmp(row->morph, morph) == 0) return row->preset;
    }
    return NULL;
}

const char *mari_mmd_nearest_preset(float *share, const char *morph)
{
    for (const mmd_preset *row = presets; row->morph; row++) {
        if (strcmp(row->morph, morph) != 0) continue;
        *share = row->share;
        return row->preset;
    }
    return NULL;
}
