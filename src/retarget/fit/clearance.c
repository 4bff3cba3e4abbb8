#include "retarget/fit/fit.h"

/* Metres on a person of ordinary size. A sleeve may press in further than a hand. */
static const float hand_margin = 0.002f, forearm_margin = -0.002f, tolerance = 0.0015f,
                   most_leeway = 0.02f;

static float margin_of(const mari_fit *fit, mari_bone bone)
{
    bool is_forearm = bone == MARI_BONE_LEFT_LOWER_ARM || bone == MARI_BONE_RIGHT_LOWER_ARM;
    return (is_forearm ? forearm_margin : hand_margin) * fit->surface->size;
}

typedef struct sounding {
    int point; /* MARI_NONE while none is deeper than `metres` */
    float metres;
} sounding;

/* Returns about how far the patch is from having such a point, if its centre alone
 * rules that out. */
static float find_deeper(sounding *deepest, const mari_fit *fit, const mari_patch *patch,
                         mari_volume_map *map, mari_vec3 centre)
{
    float within = patch->radius + mari_max(-deepest->metres, 0.0f);
    float room = deepest->metres - patch->radius - mari_volume_sounding(map, centre, within);
    if (room > 0.0f) return room;
    for (int i = patch->first_point; i < patch->first_point + patch->point_count; i++) {
        float metres = mari_volume_sounding(
                           map, mari_skin_point_at(&fit->surface->points[i], map->skin), within) -
                       fit->volumes.allowance[i];
        if (metres > deepest->metres) *deepest = (sounding){i, metres};
    }
    return 0.0f;
}

static mari_approach approach_of(const mari_fit *fit, const mari_volume_map *map, sounding found)
{
    if (found.point == MARI_NONE) return (mari_approach){0};
    const mari_skin_point *point = &fit->surface->points[found.point];
    mari_approach approach = {point, mari_volume_depth(map, mari_skin_point_at(point, map->skin))};
    approach.depth.metres -= fit->volumes.allowance[found.point];
    return isfinite(approach.depth.metres) ? approach : (mari_approach){0};
}

static mari_vec3 centre_of(const mari_fit *fit, const mari_patch *patch, int frame)
{
    return mari_skin_point_at(&fit->surface->points[patch->first_point],
                              &fit->solver.frames[frame].skin);
}

/* The patches from the forearm, or from the hand, to the finger tips. */
static const mari_patch *first_patch(const mari_surface *surface, mari_bone left_bone, int side)
{
    return surface->patches + surface->first_patch[mari_bone_on_side(left_bone, side)];
}

static const mari_patch *end_of_hand(const mari_surface *surface, int side)
{
    return first_patch(surface, MARI_BONE_LEFT_LITTLE_DISTAL + 1, side);
}

static void keep_if_deep(mari_pressings *pressings, mari_approach approach)
{
    mari_approach *place = &pressings->of[mari_min_int(pressings->count, MARI_MOST_PRESSINGS - 1)];
    if (pressings->count < MARI_MOST_PRESSINGS) {
        pressings->count++;
    } else {
        for (mari_approach *other = pressings->of; other < pressings->of + MARI_MOST_PRESSINGS;
             other++) {
            if (other->depth.metres < place->depth.metres) place = other;
        }
        if (place->depth.metres >= approach.depth.metres) return;
    }
    *place = approach;
}

int mari_fit_arm_patch_count(const mari_surface *surface)
{
    int count = 0;
    for (int side = 0; side < 2; side++)
        count += (int)(end_of_hand(surface, side) -
                       first_patch(surface, MARI_BONE_LEFT_LOWER_ARM, side));
    return count;
}

void mari_fit_pose_volumes(mari_fit *fit, int slot, int frame)
{
    int count = mari_fit_arm_patch_count(fit->surface);
    mari_volumes_pose(&fit->volumes, slot, &fit->solver.frames[frame].skin);
    for (int i = 0; i < count; i++) fit->leeways[slot * count + i].radius = 0.0f;
}

void mari_fit_find_pressings(mari_fit *fit, int slot, int frame, bool with_margin)
{
    mari_leeway *leeway = fit->leeways + slot * mari_fit_arm_patch_count(fit->surface);
    for (int side = 0; side < 2; side++) {
        mari_pressings *pressings = &fit->pressings[slot][side];
        pressings->count = 0;
        for (const mari_patch *patch = first_patch(fit->surface, MARI_BONE_LEFT_LOWER_ARM, side);
             patch < end_of_hand(fit->surface, side); patch++, leeway++) {
            mari_vec3 centre = centre_of(fit, patch, frame);
            if (mari_vec3_distance(centre, leeway->centre) < leeway->radius) continue;
            *leeway = (mari_leeway){centre, most_leeway * fit->surface->size};
            float margin = with_margin ? margin_of(fit, patch->bone) : 0.0f;
            for (mari_volume_map *map = fit->volumes.maps[slot];
                 map < fit->volumes.maps[slot] + MARI_VOLUME_COUNT; map++) {
                sounding deepest = {MARI_NONE, -margin};
                leeway->radius =
                    mari_min(leeway->radius, 0.5f * find_deeper(&deepest, fit, patch, map, centre));
                if (deepest.point == MARI_NONE) continue;
                mari_approach approach = approach_of(fit, map, deepest);
                approach.depth.metres += margin;
                if (approach.point && approach.depth.metres > 0.0f)
                    keep_if_deep(pressings, approach);
            }
        }
    }
}

void mari_fit_add_clearance(const mari_fit *fit, mari_solver *solver, int frame)
{
    for (int side = 0; side < 2; side++) {
        const mari_pressings *pressings = &fit->pressings[mari_solver_slot(solver, frame)][side];
        for (const mari_approach *press = pressings->of; press < pressings->of + pressings->count;
             press++) {
            mari_slopes slopes = {{0.0f}};
            mari_slopes_of_point(&slopes, solver, frame, press->point, press->depth.out);
            mari_solver_add(solver, frame, &slopes, NULL, -press->depth.metres,
                            mari_solver_yielding(solver, tolerance * fit->surface->size,
                                                 0.3f * press->depth.metres),
                            1.0f);
        }
    }
}

mari_approach mari_fit_find_approach(mari_fit *fit, int frame, int side, mari_volume_kind kind,
                                     float within)
{
    mari_volume_map *map = &fit->volumes.maps[mari_solver_slot(&fit->solver, frame)][kind];
    sounding nearest = {MARI_NONE, -within};
    for (const mari_patch *patch = first_patch(fit->surface, MARI_BONE_LEFT_HAND, side);
         patch < end_of_hand(fit->surface, side); patch++) {
        find_deeper(&nearest, fit, patch, map, centre_of(fit, patch, frame));
    }
    return approach_of(fit, map, nearest);
}

float mari_fit_measure_penetration(mari_fit *fit, int slot, int frame)
{
    mari_fit_pose_volumes(fit, slot, frame);
    mari_fit_find_pressings(fit, slot, frame, false);
    float deepest = 0.0f;
    for (int side = 0; side < 2; side++) {
        const mari_pressings *pressings = &fit->pressings[slot][side];
        for (int i = 0; i < pressings->count; i++)
            deepest = mari_max(deepest, pressings->of[i].depth.metres);
    }
    return deepest;
}
