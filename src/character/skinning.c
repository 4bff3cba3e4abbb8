/* From a posed character to its vertices. */
#include "character/crowd.h"

#include <assert.h>

void mari_crowd_skin(mari_vertices out, mari_crowd *crowd, int index, int worker)
{
    assert(crowd->desc.skin && index >= 0 && index < crowd->count);
    assert(worker >= 0 && worker < crowd->options.worker_count);
    const mari_character *character = &crowd->characters[index];
    const mari_worker *work = &crowd->workers[worker];
    mari_skin_palette(work->palette, crowd->desc.skin, character->model);
    mari_skin_run(out, crowd->desc.skin, work->palette, character->morphs, &crowd->options.skinning,
                  work->scratch);
    if (!crowd->desc.cloth || !out.positions) return;
    mari_inner *inner = &crowd->inners[index];
    mari_cloth_character wearer = {mari_column_at(crowd->cloths, index), character->model,
                                   out.positions, out.normals, character->surroundings};
    wearer.surroundings.teleported = inner->cloth_teleported;
    mari_cloth_update(&wearer, 1, crowd->desc.cloth, inner->cloth_seconds);
    inner->cloth_seconds = 0.0f;
    inner->cloth_teleported = false;
}
