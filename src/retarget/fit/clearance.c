/* Keeping hands and forearms out of the body, and upper arms out of the head. Lengths are metres on
 * a person of ordinary size. */
#include "retarget/fit/terms.h"

/* The gap that is kept from the body. An arm's is negative, since a sleeve may sink in. */
static const float hand_margin = 0.002f, arm_margin = -0.002f;

/* The depth that the solver accepts. A term's pull stops growing when this share of its depth
 * passes the tolerance, since some arms cannot get clear. */
static const float tolerance = 0.0015f, huber_share = 0.3f;

/* A patch that is clear is not tested again until its arm has moved by this share of the gap. A gap
 * is measured along one line, so it is trusted only up to a limit: one for the gap around the whole
 * patch, and one for the gap under its points. */
static const float safe_gap_share = 0.5f, max_patch_gap = 0.08f, max_point_gap = 0.01f;

/* How sharply a way out that leads to the wrong side is turned back. At 2 it is mirrored. */
static const float turning_back = 3.0f;

/* At most one for each patch and volume. */
enum { most_penetrations = 24 };

/* One arm in one slot. */
typedef struct arm_search {
    int count;
    mari_proximity deepest[most_penetrations];
    float in_body, in_head; /* the greatest depths of the lower arm, and of the upper */
    mari_transform last[3]; /* the upper arm, forearm and hand, when last searched */
    float travel;           /* no point of the arm has moved further in all the steps so far */
    float *clear_until; /* for each patch in its blocks, the travel up to which it needs no test */
} arm_search;

typedef struct clearance {
    arm_search (*arms)[2]; /* for each slot and side */
    float reach[2][3];     /* from the three joints, of the skin that turns with each */
} clearance;

/* Patches are in the order of the bones, so those from any bone of an arm to the finger tips lie
 * together, between these two. */
static const mari_patch *first_patch(const mari_surface *surface, mari_bone bone)
{
    return surface->patches + surface->first_patch[bone];
}

static const mari_patch *end_of_arm(const mari_surface *surface, int side)
{
    return mari_surface_patches_end(surface, mari_bone_on_side(MARI_BONE_LEFT_LITTLE_DISTAL, side));
}

static bool begin(void **data, mari_fit *fit, mari_arena *arena)
{
    const mari_surface *surface = fit->surface;
    const mari_vec3 *t_at = fit->solver.performance->figure.t_at;
    clearance *c = *data = MARI_NEW(arena, clearance, 1);
    if (!c) return false;
    c->arms = mari_arena_alloc(arena, (size_t)fit->slot_count, sizeof *c->arms);
    for (int side = 0; c->arms && side < 2; side++) {
        mari_limb_bones arm = mari_arm_bones(side);
        const mari_patch *first = first_patch(surface, arm.upper), *end = end_of_arm(surface, side);
        for (const mari_patch *patch = first; patch < end; patch++) {
            mari_bone joint = patch->bone < arm.end ? patch->bone : arm.end;
            float *reach = &c->reach[side][joint - arm.upper];
            *reach = mari_max(
                *reach, mari_vec3_distance(surface->points[patch->first_point].t_at, t_at[joint]) +
                            patch->radius);
        }
        for (int slot = 0; slot < fit->slot_count; slot++)
            c->arms[slot][side].clear_until =
                MARI_NEW(arena, float, end - first + 2 * (ptrdiff_t)MARI_BLOCK_POINTS);
    }
    return !arena->failure;
}

typedef struct deepest_point {
    int point; /* MARI_NONE while none is deeper than `metres` */
    float metres;
} deepest_point;

/* Updates `deepest` if the patch has a deeper point. Otherwise returns by about how many metres it
 * falls short. */
static float find_deeper(deepest_point *deepest, const mari_fit *fit, const mari_patch *patch,
                         mari_volume_map *map)
{
    float gap = max_point_gap * fit->surface->size;
    for (int block = 0; block < mari_block_count(patch->point_count); block++) {
        float depths[MARI_BLOCK_POINTS];
        mari_volume_block_penetrations(depths, map, &patch->blocks[block]);
        for (int i = 0; i < patch->blocks[block].count; i++) {
            int point = patch->first_point + block * MARI_BLOCK_POINTS + i;
            float metres = depths[i] - fit->volumes.rest_depth[point];
            gap = mari_min(deepest->metres - metres, gap);
            if (metres > deepest->metres) *deepest = (deepest_point){point, metres};
        }
    }
    return gap;
}

static mari_proximity proximity_of(const mari_fit *fit, mari_volume_map *map, deepest_point found)
{
    if (found.point == MARI_NONE) return (mari_proximity){0};
    const mari_skin_point *point = &fit->surface->points[found.point];
    mari_proximity proximity = {point,
                                mari_volume_depth(map, mari_skin_point_at(point, map->skin))};
    proximity.depth.metres -= fit->volumes.rest_depth[found.point];
    return isfinite(proximity.depth.metres) ? proximity : (mari_proximity){0};
}

static void keep_among_deepest(arm_search *search, mari_proximity proximity)
{
    mari_proximity *place = &search->deepest[mari_min_int(search->count, most_penetrations - 1)];
    if (search->count < most_penetrations) {
        search->count++;
    } else {
        for (mari_proximity *other = search->deepest; other < search->deepest + most_penetrations;
             other++) {
            if (other->depth.metres < place->depth.metres) place = other;
        }
        if (place->depth.metres >= proximity.depth.metres) return;
    }
    *place = proximity;
}

static void add_travel(arm_search *search, const float *reach, const mari_figure_pose *pose,
                       mari_bone upper)
{
    float most = 0.0f;
    for (int i = 0; i < 3; i++) {
        mari_transform *last = &search->last[i];
        mari_quat turn = pose->turn[(int)upper + i];
        mari_vec3 at = pose->at[(int)upper + i];
        float chord = 2.0f * mari_vec3_length(mari_quat_vector(
                                 mari_quat_mul(turn, mari_quat_inverse(last->rotation))));
        most = mari_max(most, mari_vec3_distance(at, last->translation) + chord * reach[i]);
        *last = (mari_transform){.translation = at, .rotation = turn};
    }
    search->travel += most;
}

/* The way from a thigh to a forearm or a hand in the source. */
static mari_vec3 side_in_source(const mari_fit *fit, int frame, int side, int leg_side,
                                bool is_hand)
{
    const mari_vec3 *at = fit->source->poses[frame].at;
    mari_limb_bones arm = mari_arm_bones(side), leg = mari_leg_bones(leg_side);
    mari_vec3 from = at[is_hand ? arm.end : arm.lower],
              to = is_hand ? mari_palm_at(fit->source, &fit->source_hands[side], frame)
                           : at[arm.end];
    mari_vec2 along = mari_segments_nearest(from, to, at[leg.upper], at[leg.lower]);
    return mari_vec3_normalize(mari_vec3_sub(mari_vec3_lerp(from, to, along.x),
                                             mari_vec3_lerp(at[leg.upper], at[leg.lower], along.y)),
                               MARI_VEC3_ZERO);
}

/* A thigh is thin enough for a hand to get past its middle, and for a cuff to hook round it. So a
 * point on the far side is sent back through, to the side that the arm has in the source. */
static mari_depth way_back(mari_depth depth, const mari_volume_map *map,
                           const mari_skin_point *point, mari_vec3 side)
{
    float against = -mari_vec3_dot(depth.out, side);
    if (against <= 0.0f) return depth;
    float from_line = mari_project(&map->projection, mari_skin_point_at(point, map->skin)).distance;
    mari_vec3 out =
        mari_vec3_normalize(mari_vec3_add_scaled(depth.out, side, turning_back * against), side);
    return (mari_depth){depth.metres + from_line * (1.0f - mari_vec3_dot(out, depth.out)), out};
}

/* One search of one arm. */
typedef struct arm_pass {
    arm_search *search;
    mari_fit *fit;
    mari_volume_map *maps;
    int frame, side;
    mari_limb_bones arm;
    bool corrects; /* otherwise it measures, and only the deepest points matter */
} arm_pass;

static inline float *worst_of(const arm_pass *pass, const mari_patch *patch)
{
    return patch->bone == pass->arm.upper ? &pass->search->in_head : &pass->search->in_body;
}

/* The depth past which a patch's points count. */
static inline float least_depth(const arm_pass *pass, const mari_patch *patch)
{
    if (!pass->corrects) return *worst_of(pass, patch);
    return -(patch->bone < pass->arm.end ? arm_margin : hand_margin) * pass->fit->surface->size;
}

/* Takes in a patch's deepest point in a volume, and returns the patch's gap. */
static float search_patch(const arm_pass *pass, const mari_patch *patch, mari_volume_kind kind)
{
    float least = least_depth(pass, patch);
    deepest_point deepest = {MARI_NONE, least};
    float gap = find_deeper(&deepest, pass->fit, patch, &pass->maps[kind]);
    mari_proximity proximity = proximity_of(pass->fit, &pass->maps[kind], deepest);
    if (!proximity.point || proximity.depth.metres <= least) return gap;
    if (!pass->corrects) {
        *worst_of(pass, patch) = proximity.depth.metres;
        return gap;
    }
    proximity.depth.metres -= least;
    if (kind >= MARI_VOLUME_LEFT_THIGH) {
        mari_vec3 way =
            side_in_source(pass->fit, pass->frame, pass->side, (int)kind - MARI_VOLUME_LEFT_THIGH,
                           patch->bone >= pass->arm.end);
        proximity.depth = way_back(proximity.depth, &pass->maps[kind], proximity.point, way);
    }
    keep_among_deepest(pass->search, proximity);
    return gap;
}

/* Searches the patches of one block of centres. One is near a volume when its centre is `within`
 * that of it, which is -INFINITY for those to leave out. Lowers each patch's gap to the least
 * found. */
static void search_block(float *gaps, const arm_pass *pass, int block, const float *within)
{
    const mari_surface *surface = pass->fit->surface;
    const mari_patch *patches = surface->patches + (ptrdiff_t)block * MARI_BLOCK_POINTS;
    mari_block_points centres;
    surface->kernels->pose(&centres, &surface->centres[block], pass->maps->skin);
    float in_head[MARI_BLOCK_POINTS], in_body[MARI_BLOCK_POINTS];
    int forearm = surface->first_patch[pass->arm.lower] - block * MARI_BLOCK_POINTS;
    for (int i = 0; i < MARI_BLOCK_POINTS; i++) {
        in_head[i] = within[i];
        in_body[i] = i < forearm ? -INFINITY : in_head[i];
    }
    for (mari_volume_kind kind = 0; kind < MARI_VOLUME_COUNT; kind++) {
        if (kind != MARI_VOLUME_HEAD && forearm >= MARI_BLOCK_POINTS) continue;
        const float *own = kind == MARI_VOLUME_HEAD ? in_head : in_body;
        float metres[MARI_BLOCK_POINTS], found[MARI_BLOCK_POINTS];
        unsigned near = mari_volume_penetrations(metres, &pass->maps[kind], &centres, own);
        for (int i = 0; i < MARI_BLOCK_POINTS; i++) found[i] = -own[i] - metres[i];
        for (; near; near &= near - 1) {
            int i = __builtin_ctz(near);
            found[i] = search_patch(pass, &patches[i], kind);
        }
        for (int i = 0; i < MARI_BLOCK_POINTS; i++) gaps[i] = mari_min(found[i], gaps[i]);
    }
}

/* Searches the patches that may have come to touch, or all of them in a first step or a measure. */
static void search_arm(arm_search *search, mari_fit *fit, int slot, int frame, int side,
                       bool corrects)
{
    const mari_surface *surface = fit->surface;
    arm_pass pass = {search,  fit, fit->volumes.maps[slot], frame, side, mari_arm_bones(side),
                     corrects};
    bool is_new = !corrects || fit->solver.step == 0;
    search->count = 0;
    search->in_body = search->in_head = 0.0f;
    if (is_new) search->travel = 0.0f;
    int first = surface->first_patch[pass.arm.upper],
        end = (int)(end_of_arm(surface, side) - surface->patches);
    float *clear_until = search->clear_until;
    for (int block = first / MARI_BLOCK_POINTS; block < mari_block_count(end);
         block++, clear_until += MARI_BLOCK_POINTS) {
        int start = block * MARI_BLOCK_POINTS;
        for (int i = 0; is_new && i < MARI_BLOCK_POINTS; i++)
            clear_until[i] = start + i >= first && start + i < end ? 0.0f : NAN /* never due */;
        unsigned due = 0;
        for (int i = 0; i < MARI_BLOCK_POINTS; i++)
            due |= search->travel >= clear_until[i] ? mari_block_bits[i] : 0u;
        if (!due) continue;
        float within[MARI_BLOCK_POINTS], gaps[MARI_BLOCK_POINTS];
        for (int i = 0; i < MARI_BLOCK_POINTS; i++) {
            within[i] = -INFINITY;
            gaps[i] = max_patch_gap * surface->size;
        }
        for (unsigned left = due; left; left &= left - 1) {
            const mari_patch *patch = &surface->patches[start + __builtin_ctz(left)];
            within[__builtin_ctz(left)] = patch->radius - least_depth(&pass, patch);
        }
        search_block(gaps, &pass, block, within);
        for (; due; due &= due - 1)
            clear_until[__builtin_ctz(due)] =
                search->travel + safe_gap_share * gaps[__builtin_ctz(due)];
    }
}

static void search(void *data, mari_fit *fit, int slot, int frame)
{
    clearance *c = data;
    for (int side = 0; side < 2; side++) {
        add_travel(&c->arms[slot][side], c->reach[side], &fit->solver.performance->poses[frame],
                   mari_arm_bones(side).upper);
        search_arm(&c->arms[slot][side], fit, slot, frame, side, true);
    }
}

static void add(void *data, mari_fit *fit, int slot, int frame)
{
    const clearance *c = data;
    mari_solver *solver = &fit->solver;
    for (int side = 0; side < 2; side++) {
        const arm_search *search = &c->arms[slot][side];
        for (const mari_proximity *found = search->deepest; found < search->deepest + search->count;
             found++) {
            mari_gradient gradient = {0};
            mari_gradient_add_point(&gradient, solver, frame, found->point, found->depth.out);
            mari_solver_add(solver, frame, &gradient, NULL, -found->depth.metres,
                            mari_solver_huber_tolerance(solver, tolerance * fit->surface->size,
                                                        huber_share * found->depth.metres),
                            1.0f);
        }
    }
}

static void measure(float *faults, void *data, mari_fit *fit, int slot, int frame)
{
    arm_search *arms = ((clearance *)data)->arms[slot];
    for (int side = 0; side < 2; side++) search_arm(&arms[side], fit, slot, frame, side, false);
    faults[MARI_FAULT_PENETRATION] = mari_max(arms[0].in_body, arms[1].in_body);
    faults[MARI_FAULT_ARM_IN_HEAD] = mari_max(arms[0].in_head, arms[1].in_head);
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
    .faults = 1 << MARI_FAULT_PENETRATION | 1 << MARI_FAULT_ARM_IN_HEAD,
};

mari_proximity mari_fit_find_proximity(mari_fit *fit, int slot, int side, mari_volume_kind kind,
                                       float within)
{
    mari_volume_map *map = &fit->volumes.maps[slot][kind];
    deepest_point nearest = {MARI_NONE, -within};
    const mari_surface *surface = fit->surface;
    int first = surface->first_patch[mari_arm_bones(side).end],
        end = (int)(end_of_arm(surface, side) - surface->patches);
    for (int block = first / MARI_BLOCK_POINTS; block < mari_block_count(end); block++) {
        mari_block_points centres;
        surface->kernels->pose(&centres, &surface->centres[block], map->skin);
        float limits[MARI_BLOCK_POINTS], metres[MARI_BLOCK_POINTS];
        for (int i = 0, patch = block * MARI_BLOCK_POINTS; i < MARI_BLOCK_POINTS; i++, patch++)
            limits[i] = patch >= first && patch < end
                            ? surface->patches[patch].radius - nearest.metres
                            : -INFINITY;
        for (unsigned near = mari_volume_penetrations(metres, map, &centres, limits); near;
             near &= near - 1) {
            int i = __builtin_ctz(near);
            const mari_patch *patch = &surface->patches[block * MARI_BLOCK_POINTS + i];
            if (!(metres[i] + patch->radius < nearest.metres))
                find_deeper(&nearest, fit, patch, map);
        }
    }
    return proximity_of(fit, map, nearest);
}
