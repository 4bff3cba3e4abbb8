/* Keeping hands and forearms out of the body. Lengths are metres on a person of ordinary size. */
#include "retarget/fit/terms.h"

/* The gap that is kept from the body. A forearm's is negative, since a sleeve may sink in. */
static const float hand_margin = 0.002f, forearm_margin = -0.002f;

/* The depth that the solver accepts. A term's pull stops growing when this share of its depth
 * passes the tolerance, since some arms cannot get clear. */
static const float tolerance = 0.0015f, huber_share = 0.3f;

/* A safe sphere's radius is this share of the gap, which is only an estimate, up to a limit. */
static const float safe_gap_share = 0.5f, max_safe_radius = 0.02f;

static float margin_of(const mari_fit *fit, mari_bone bone)
{
    bool is_forearm = bone == MARI_BONE_LEFT_LOWER_ARM || bone == MARI_BONE_RIGHT_LOWER_ARM;
    return (is_forearm ? forearm_margin : hand_margin) * fit->surface->size;
}

typedef struct deepest_point {
    int point; /* MARI_NONE while none is deeper than `metres` */
    float metres;
} deepest_point;

/* Updates `deepest` if the patch has a deeper point. When the patch's bounding sphere rules that
 * out, returns by about how many metres; otherwise returns 0. */
static float find_deeper(deepest_point *deepest, const mari_fit *fit, const mari_patch *patch,
                         mari_volume_map *map, mari_vec3 centre)
{
    float within = patch->radius + mari_max(-deepest->metres, 0.0f);
    float gap = deepest->metres - patch->radius - mari_volume_penetration(map, centre, within);
    if (gap > 0.0f) return gap;
    for (int i = patch->first_point; i < patch->first_point + patch->point_count; i++) {
        float metres = mari_volume_penetration(
                           map, mari_skin_point_at(&fit->surface->points[i], map->skin), within) -
                       fit->volumes.rest_depth[i];
        if (metres > deepest->metres) *deepest = (deepest_point){i, metres};
    }
    return 0.0f;
}

static mari_proximity proximity_of(const mari_fit *fit, const mari_volume_map *map,
                                   deepest_point found)
{
    if (found.point == MARI_NONE) return (mari_proximity){0};
    const mari_skin_point *point = &fit->surface->points[found.point];
    mari_proximity proximity = {point,
                                mari_volume_depth(map, mari_skin_point_at(point, map->skin))};
    proximity.depth.metres -= fit->volumes.rest_depth[found.point];
    return isfinite(proximity.depth.metres) ? proximity : (mari_proximity){0};
}

static mari_vec3 centre_of(const mari_fit *fit, const mari_patch *patch, int frame)
{
    return mari_skin_point_at(&fit->surface->points[patch->first_point],
                              &fit->solver.frames[frame].skin);
}

/* Patches are in the order of the bones, so those from a forearm or a hand to the finger tips lie
 * together, between these two. */
static const mari_patch *first_patch(const mari_surface *surface, mari_bone left_bone, int side)
{
    return surface->patches + surface->first_patch[mari_bone_on_side(left_bone, side)];
}

static const mari_patch *end_of_hand(const mari_surface *surface, int side)
{
    return mari_surface_patches_end(surface, mari_bone_on_side(MARI_BONE_LEFT_LITTLE_DISTAL, side));
}

static void keep_among_deepest(mari_penetrations *penetrations, mari_proximity proximity)
{
    mari_proximity *place =
        &penetrations->of[mari_min_int(penetrations->count, MARI_MAX_PENETRATIONS - 1)];
    if (penetrations->count < MARI_MAX_PENETRATIONS) {
        penetrations->count++;
    } else {
        for (mari_proximity *other = penetrations->of;
             other < penetrations->of + MARI_MAX_PENETRATIONS; other++) {
            if (other->depth.metres < place->depth.metres) place = other;
        }
        if (place->depth.metres >= proximity.depth.metres) return;
    }
    *place = proximity;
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
    for (int i = 0; i < count; i++) fit->safe_spheres[slot * count + i].radius = 0.0f;
}

static void find_penetrations(mari_fit *fit, int slot, int frame, bool with_margin)
{
    mari_safe_sphere *sphere = fit->safe_spheres + slot * mari_fit_arm_patch_count(fit->surface);
    for (int side = 0; side < 2; side++) {
        mari_penetrations *penetrations = &fit->penetrations[slot][side];
        penetrations->count = 0;
        for (const mari_patch *patch = first_patch(fit->surface, MARI_BONE_LEFT_LOWER_ARM, side);
             patch < end_of_hand(fit->surface, side); patch++, sphere++) {
            mari_vec3 centre = centre_of(fit, patch, frame);
            if (mari_vec3_distance(centre, sphere->centre) < sphere->radius) continue;
            *sphere = (mari_safe_sphere){centre, max_safe_radius * fit->surface->size};
            float margin = with_margin ? margin_of(fit, patch->bone) : 0.0f;
            for (mari_volume_map *map = fit->volumes.maps[slot];
                 map < fit->volumes.maps[slot] + MARI_VOLUME_COUNT; map++) {
                deepest_point deepest = {MARI_NONE, -margin};
                sphere->radius =
                    mari_min(sphere->radius,
                             safe_gap_share * find_deeper(&deepest, fit, patch, map, centre));
                if (deepest.point == MARI_NONE) continue;
                mari_proximity proximity = proximity_of(fit, map, deepest);
                proximity.depth.metres += margin;
                if (proximity.point && proximity.depth.metres > 0.0f)
                    keep_among_deepest(penetrations, proximity);
            }
        }
    }
}

static void add(void *data, mari_fit *fit, int slot, int frame)
{
    (void)data;
    mari_solver *solver = &fit->solver;
    for (int side = 0; side < 2; side++) {
        const mari_penetrations *penetrations = &fit->penetrations[slot][side];
        for (const mari_proximity *found = penetrations->of;
             found < penetrations->of + penetrations->count; found++) {
            mari_gradient gradient = {{0.0f}};
            mari_gradient_add_point(&gradient, solver, frame, found->point, found->depth.out);
            mari_solver_add(solver, frame, &gradient, NULL, -found->depth.metres,
                            mari_solver_huber_tolerance(solver, tolerance * fit->surface->size,
                                                        huber_share * found->depth.metres),
                            1.0f);
        }
    }
}

mari_proximity mari_fit_find_proximity(mari_fit *fit, int frame, int side, mari_volume_kind kind,
                                       float within)
{
    mari_volume_map *map = &fit->volumes.maps[mari_solver_slot(&fit->solver, frame)][kind];
    deepest_point nearest = {MARI_NONE, -within};
    for (const mari_patch *patch = first_patch(fit->surface, MARI_BONE_LEFT_HAND, side);
         patch < end_of_hand(fit->surface, side); patch++) {
        find_deeper(&nearest, fit, patch, map, centre_of(fit, patch, frame));
    }
    return proximity_of(fit, map, nearest);
}

static void measure(float *faults, void *data, mari_fit *fit, int slot, int frame)
{
    (void)data;
    find_penetrations(fit, slot, frame, false);
    float deepest = 0.0f;
    for (int side = 0; side < 2; side++) {
        const mari_penetrations *penetrations = &fit->penetrations[slot][side];
        for (int i = 0; i < penetrations->count; i++)
            deepest = mari_max(deepest, penetrations->of[i].depth.metres);
    }
    faults[MARI_FAULT_PENETRATION] = deepest;
}

static void search(void *data, mari_fit *fit, int slot, int frame)
{
    (void)data;
    find_penetrations(fit, slot, frame, true);
}

static bool begin(void **data, mari_fit *fit, mari_arena *arena)
{
    (void)data;
    fit->penetrations = mari_arena_alloc(arena, (size_t)fit->slot_count, sizeof *fit->penetrations);
    fit->safe_spheres =
        MARI_NEW(arena, mari_safe_sphere,
                 (size_t)fit->slot_count * (size_t)mari_fit_arm_patch_count(fit->surface));
    return !arena->failure;
}

static bool is_wanted(const mari_fit *fit)
{
    return fit->options->clearance;
}

const mari_fit_term mari_clearance_term = {
    .solves = MARI_SOLVE_ARMS,
    .is_wanted = is_wanted,
    .begin = begin,
    .search = search,
    .add = add,
    .measure = measure,
    .faults = 1 << MARI_FAULT_PENETRATION,
};
