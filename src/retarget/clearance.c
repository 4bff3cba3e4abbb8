#include "retarget/fit.h"

/* Metres on a person of ordinary size. A sleeve may press in further than a hand. */
static const float hand_margin = 0.002f, forearm_margin = -0.002f, tolerance = 0.0015f;

static bool is_forearm(mari_bone bone)
{
    return bone == MARI_BONE_LEFT_LOWER_ARM || bone == MARI_BONE_RIGHT_LOWER_ARM;
}

/* Replaces `deepest` by any point of the patch that is deeper. */
static void find_deeper(mari_approach *deepest, const mari_fit *fit, const mari_patch *patch,
                        mari_volume_map *map, mari_vec3 centre)
{
    float within = 1.5f * patch->radius + mari_max(-deepest->depth.metres, 0.0f);
    mari_vec3 way = mari_vec3_sub(centre, map->start);
    float off_line = mari_vec3_distance(
        way,
        mari_vec3_scale(map->along, mari_clamp(mari_vec3_dot(way, map->along), 0.0f, map->length)));
    if (!map->volume->sample_count || off_line > 1.25f * map->volume->reach + within) return;
    float centre_depth = mari_volume_depth(map, centre, within).metres;
    if (isfinite(centre_depth) ? centre_depth + 1.5f * patch->radius < deepest->depth.metres
                               : off_line > map->volume->reach + within)
        return;
    for (int i = patch->first_point; i < patch->first_point + patch->point_count; i++) {
        const mari_skin_point *point = &fit->surface->points[i];
        mari_depth depth = mari_volume_depth(map, mari_skin_point_at(point, map->skin), within);
        depth.metres -= fit->volumes.allowance[i];
        if (depth.metres > deepest->depth.metres) *deepest = (mari_approach){point, depth};
    }
}

static mari_vec3 centre_of(const mari_fit *fit, const mari_patch *patch, int frame)
{
    return mari_skin_point_at(&fit->surface->points[patch->first_point],
                              &fit->solver.frames[frame].skin);
}

void mari_fit_add_clearance(mari_fit *fit, mari_solver *solver, int frame)
{
    const mari_surface *surface = fit->surface;
    mari_volume_map *maps = fit->volumes.maps[mari_solver_slot(solver, frame)];
    for (const mari_patch *patch = surface->patches;
         patch < surface->patches + surface->patch_count; patch++) {
        if (mari_bone_lower_arm_side(patch->bone) == MARI_NONE) continue;
        mari_vec3 centre = centre_of(fit, patch, frame);
        float margin = (is_forearm(patch->bone) ? forearm_margin : hand_margin) * surface->size;
        for (int kind = 0; kind < MARI_VOLUME_COUNT; kind++) {
            mari_approach deepest = {.depth.metres = -margin};
            find_deeper(&deepest, fit, patch, &maps[kind], centre);
            if (!deepest.point) continue;
            mari_slopes slopes = {{0.0f}};
            mari_slopes_of_point(&slopes, solver, frame, deepest.point, deepest.depth.out);
            mari_solver_add(solver, frame, &slopes, NULL, -(deepest.depth.metres + margin),
                            tolerance * surface->size, 1.0f);
        }
    }
}

mari_approach mari_fit_find_approach(mari_fit *fit, int frame, int side, mari_volume_kind kind,
                                     float within)
{
    const mari_surface *surface = fit->surface;
    mari_volume_map *map = &fit->volumes.maps[mari_solver_slot(&fit->solver, frame)][kind];
    mari_approach nearest = {.depth.metres = -within};
    int end = surface->first_patch[mari_bone_on_side(MARI_BONE_LEFT_LITTLE_DISTAL, side) + 1];
    for (int i = surface->first_patch[mari_bone_on_side(MARI_BONE_LEFT_HAND, side)]; i < end; i++) {
        find_deeper(&nearest, fit, &surface->patches[i], map,
                    centre_of(fit, &surface->patches[i], frame));
    }
    return nearest;
}

float mari_fit_measure_penetration(mari_fit *fit, int frame)
{
    const mari_surface *surface = fit->surface;
    mari_approach deepest = {0};
    mari_volumes_pose(&fit->volumes, 0, &fit->solver.frames[frame].skin);
    for (const mari_patch *patch = surface->patches;
         patch < surface->patches + surface->patch_count; patch++) {
        if (mari_bone_lower_arm_side(patch->bone) == MARI_NONE) continue;
        mari_vec3 centre = centre_of(fit, patch, frame);
        for (int kind = 0; kind < MARI_VOLUME_COUNT; kind++)
            find_deeper(&deepest, fit, patch, &fit->volumes.maps[0][kind], centre);
    }
    return deepest.depth.metres;
}
