/* The stages of mari_shrink. Each replaces arrays of the copies with its own. */
#ifndef MARI_SHRINK_STAGES_H
#define MARI_SHRINK_STAGES_H

#include "shrink/shrink.h"

typedef struct mari_shrinker {
    mari_arena *arena;
    const mari_shrink_plan *plan;
    const mari_avatar *original;
    const mari_take *const *original_takes;
    int take_count;
    mari_avatar *avatar; /* a shallow copy, with its own list of meshes */
    mari_take *takes;    /* shallow copies */
    mari_shrink_report *report;
    mari_error *error;
} mari_shrinker;

bool mari_shrink_images(mari_shrinker *shrinker);
bool mari_shrink_drop_morphs(mari_shrinker *shrinker);
bool mari_shrink_round_meshes(mari_shrinker *shrinker);
bool mari_shrink_measure(mari_shrinker *shrinker);

#endif
