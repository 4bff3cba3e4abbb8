/* Where limbs branch, their shares spread over the surface, which keeps neighbours apart. Along a
 * limb, a share passes from bone to bone by place alone, so all layers of clothing bend alike. */
#include "rig/weights.h"

#include "rig/diffusion.h"
#include "rig/limbs.h"

_Static_assert((int)MARI_LIMB_COUNT <= (int)MARI_DIFFUSION_LABELS, "each limb needs a label");

/* How far a share spreads, in depths of the flesh. */
static const float spread = 0.4f;

/* Spreading never quite ends, so this much is taken off every share. */
static const float least_share = 0.02f;

/* Half the width of a bend, in radii of the limb. */
static const float bend_width = 1.0f;

/* Of the height: shells this close lie on each other. */
static const float layer_gap = 0.015f;

/* How strongly they then hold together, beside the hold of a surface on itself. */
static const float layer_grip = 0.25f;

/* The skull is hard, however large, so shares spread only this much as far over it. */
static const float skull_spread = 0.25f;

/* A shell no wider than this many depths of the flesh under it is a button, a buckle or an eye. */
static const float trinket_size = 1.0f;

typedef struct weigher {
    const mari_rig_joints *joints;
    mari_arena *arena;
    mari_shells shells;
    mari_limbs limbs;
    mari_shares *shares;
} weigher;

typedef struct bone_weights {
    float of[MARI_BONE_COUNT];
} bone_weights;

/* Whether flesh runs from one limb into the other. Two legs or two fingers only touch. */
static bool limbs_meet(int a, int b)
{
    int low = mari_min_int(a, b), high = mari_max_int(a, b);
    if (low == high) return true;
    if (high >= MARI_LIMB_FINGER) return low == MARI_LIMB_ARM || low == MARI_LIMB_ARM + 1;
    if (high >= MARI_LIMB_LEG) return low == MARI_LIMB_TRUNK;
    if (high >= MARI_LIMB_ARM) return low == high - MARI_LIMB_ARM + MARI_LIMB_SHOULDER;
    return low == MARI_LIMB_HEAD ? false : high != MARI_LIMB_HEAD || low == MARI_LIMB_NECK;
}

/* The nearest point of another shell that this one may follow, or MARI_NONE. */
static int layer_under(const weigher *w, const mari_point_grid *grid, int point)
{
    const mari_shells *s = &w->shells;
    int best = MARI_NONE;
    float nearest = mari_min(0.5f * grid->cell, w->limbs.depths[point]);
    for (int corner = 0; corner < 8; corner++) {
        for (int p = mari_point_grid_first(grid, s->points[point], corner); p != MARI_NONE;
             p = grid->next[p]) {
            if (s->shell_of_point[p] == s->shell_of_point[point]) continue;
            float distance = mari_vec3_distance(s->points[p], s->points[point]);
            if (distance < nearest && limbs_meet(w->limbs.of_point[p], w->limbs.of_point[point]))
                nearest = distance, best = p;
        }
    }
    return best;
}

/* Adds edges between shells that lie on each other, and returns how many. */
static int join_layers(mari_shell_edge *edges, const weigher *w)
{
    enum { most_targets = 40000 }; /* more would only make the search slower */
    const mari_shells *s = &w->shells;
    float gap = layer_gap * s->height;
    mari_point_grid grid;
    if (!mari_point_grid_begin(&grid, w->arena, s->point_count, 2.0f * gap)) return 0;
    int count = 0;
    for (int p = 0; p < s->point_count; p += 1 + s->point_count / most_targets) {
        if (!w->limbs.hair[s->shell_of_point[p]]) mari_point_grid_add(&grid, p, s->points[p]);
    }
    for (int p = 0; p < s->point_count; p++) {
        int under = w->limbs.hair[s->shell_of_point[p]] ? MARI_NONE : layer_under(w, &grid, p);
        if (under == MARI_NONE) continue;
        float apart = mari_max(mari_vec3_distance(s->points[p], s->points[under]), 0.5f * gap);
        edges[count++] = (mari_shell_edge){p, under, layer_grip * s->areas[p] / (apart * apart)};
    }
    return count;
}

static bool spread_limbs(weigher *w)
{
    const float least_trust = 0.01f;
    const mari_shells *s = &w->shells;
    mari_shell_edge *edges = MARI_NEW(w->arena, mari_shell_edge, s->edge_count + s->point_count);
    float *pulls = MARI_NEW(w->arena, float, s->point_count);
    if (!edges || !pulls) return false;
    for (int e = 0; e < s->edge_count; e++) edges[e] = s->edges[e];
    int edge_count = s->edge_count + join_layers(edges + s->edge_count, w);
    for (int p = 0; p < s->point_count; p++) {
        float length = spread * w->limbs.depths[p];
        if (w->limbs.of_point[p] == MARI_LIMB_HEAD)
            length *= mari_lerp(1.0f, skull_spread, w->limbs.trusts[p]);
        pulls[p] = (w->limbs.trusts[p] + least_trust) * s->areas[p] / (length * length);
    }
    w->shares = mari_diffuse(w->arena, w->limbs.of_point, pulls, s->point_count, edges, edge_count);
    return !w->arena->failure;
}

static mari_vec3 direction_of(const mari_rig_joints *j, int bone)
{
    return mari_vec3_normalize(mari_vec3_sub(j->end[bone], j->at[bone]), MARI_AXIS_Y);
}

/* How much of what reaches `parent` passes on to `child`. */
static float passing(const weigher *w, int parent, int child, mari_vec3 place)
{
    const mari_rig_joints *j = w->joints;
    mari_bone left = mari_bone_on_left((mari_bone)child);
    mari_vec3 before = direction_of(j, parent), after = direction_of(j, child);
    mari_vec3 across = mari_vec3_normalize(mari_vec3_add(before, after), after);
    mari_vec3 offset = mari_vec3_sub(place, j->at[child]);
    float length = mari_vec3_distance(j->at[parent], j->at[child]);
    float radius = mari_min(w->limbs.radii[parent], w->limbs.radii[child]);
    float width = mari_min(bend_width * radius, 0.5f * length);
    if (mari_bone_region_of(left) == MARI_REGION_TRUNK) {
        across = MARI_AXIS_Y;
        width = bend_width * radius;
    }
    if (left == MARI_BONE_LEFT_FOOT) across = before; /* the heel is the foot's */
    return mari_smoothstep(-1.0f, 1.0f, mari_vec3_dot(offset, across) / mari_max(width, 1e-6f));
}

/* Deals a share out along the bones from `first` to `last`. */
static void deal(bone_weights *weights, const weigher *w, mari_bone first, mari_bone last,
                 float share, mari_vec3 place)
{
    if (share <= 0.0f) return;
    int holder = MARI_NONE;
    for (int bone = (int)first; bone <= (int)last; bone++) {
        if (!w->joints->has[bone]) continue;
        if (holder != MARI_NONE) {
            share *= passing(w, holder, bone, place);
            weights->of[holder] -= share;
        }
        weights->of[holder = bone] += share;
    }
}

static bone_weights weights_at(const weigher *w, int point)
{
    const mari_rig_joints *j = w->joints;
    mari_vec3 place = w->shells.points[point];
    mari_shares shares = w->shares[point];
    float *of = shares.of;
    for (int limb = 0; limb < MARI_LIMB_COUNT; limb++)
        of[limb] = mari_max(of[limb] - least_share, 0.0f);
    bone_weights weights = {{0.0f}};
    deal(&weights, w, MARI_BONE_HIPS, MARI_BONE_UPPER_CHEST, of[MARI_LIMB_TRUNK], place);
    weights.of[MARI_BONE_NECK] = of[MARI_LIMB_NECK];
    weights.of[MARI_BONE_HEAD] = of[MARI_LIMB_HEAD];
    for (int side = MARI_LEFT; side <= MARI_RIGHT; side++) {
        mari_limb_bones arm = mari_arm_bones(side), leg = mari_leg_bones(side);
        weights.of[mari_bone_before(arm.upper)] = of[MARI_LIMB_SHOULDER + side];
        deal(&weights, w, arm.upper, arm.end, of[MARI_LIMB_ARM + side], place);
        deal(&weights, w, leg.upper, mari_bone_after(leg.end), of[MARI_LIMB_LEG + side], place);
    }
    int side = mari_vec3_distance(place, j->at[MARI_BONE_RIGHT_HAND]) <
               mari_vec3_distance(place, j->at[MARI_BONE_LEFT_HAND]);
    for (int finger = 0; finger < MARI_FINGER_COUNT; finger++) {
        deal(&weights, w, mari_finger_bone(side, finger, 0),
             mari_finger_bone(side, finger, MARI_FINGER_BONES - 1), of[MARI_LIMB_FINGER + finger],
             place);
    }
    return weights;
}

/* The fifth weight is taken off the first four, so that none jumps where two change places. */
static mari_rig_influence heaviest_four(const bone_weights *weights)
{
    enum { kept = 4 };
    const float least_weight = 1e-3f;
    int bones[kept + 1] = {0};
    float top[kept + 1] = {0.0f}, sum = 0.0f;
    for (int bone = 0; bone < MARI_BONE_COUNT; bone++) {
        float weight = weights->of[bone];
        if (!(weight > top[kept])) continue;
        int k = kept;
        for (; k > 0 && weight > top[k - 1]; k--) top[k] = top[k - 1], bones[k] = bones[k - 1];
        top[k] = weight, bones[k] = bone;
    }
    mari_rig_influence influence = {{(uint16_t)bones[0]}, {1.0f}};
    for (int k = 0; k < kept && top[k] - top[kept] > least_weight; k++) sum += top[k] - top[kept];
    for (int k = 0; k < kept && top[k] - top[kept] > least_weight; k++) {
        influence.bones[k] = (uint16_t)bones[k];
        influence.weights[k] = (top[k] - top[kept]) / sum;
    }
    return influence;
}

static bool joints_are_symmetric(const weigher *w)
{
    const float tolerance = 0.005f * w->shells.height;
    const mari_rig_joints *j = w->joints;
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        mari_bone twin = mari_bone_mirror(bone);
        if (j->has[bone] != j->has[twin]) return false;
        if (j->has[bone] &&
            mari_vec3_distance(mari_vec3_mirror(j->at[bone]), j->at[twin]) > tolerance)
            return false;
    }
    return true;
}

/* The mean of a point's weights and its mirror image's, where it has one. */
static bone_weights symmetric_weights_at(const weigher *w, int point)
{
    const mari_shells *s = &w->shells;
    bone_weights weights = weights_at(w, point);
    int twin = mari_shells_point_at(s, mari_vec3_mirror(s->points[point]));
    if (twin == MARI_NONE) return weights;
    bone_weights theirs = weights_at(w, twin);
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++)
        weights.of[bone] = 0.5f * (weights.of[bone] + theirs.of[mari_bone_mirror(bone)]);
    return weights;
}

typedef struct shell_sums {
    mari_vec3 low, high;
    float area, depth;
    int trinket; /* its number among them, or MARI_NONE */
} shell_sums;

/* Gives all points of a trinket their mean weights, so that it moves as one piece. */
static bool stiffen_trinkets(mari_rig_influence *influences, const weigher *w)
{
    const mari_shells *s = &w->shells;
    shell_sums *sums = MARI_NEW(w->arena, shell_sums, s->shell_count);
    if (!sums) return false;
    for (int p = 0; p < s->point_count; p++) {
        shell_sums *shell = &sums[s->shell_of_point[p]];
        shell->low = shell->area > 0.0f ? mari_vec3_min(shell->low, s->points[p]) : s->points[p];
        shell->high = shell->area > 0.0f ? mari_vec3_max(shell->high, s->points[p]) : s->points[p];
        shell->area += s->areas[p];
        shell->depth += s->areas[p] * w->limbs.depths[p];
    }
    int count = 0;
    for (shell_sums *shell = sums; shell < sums + s->shell_count; shell++) {
        float size = mari_vec3_distance(shell->low, shell->high);
        shell->trinket = size * shell->area < trinket_size * shell->depth ? count++ : MARI_NONE;
    }
    bone_weights *means = MARI_NEW(w->arena, bone_weights, count);
    if (!means) return false;
    for (int p = 0; p < s->point_count; p++) {
        const shell_sums *shell = &sums[s->shell_of_point[p]];
        for (int k = 0; k < 4 && shell->trinket != MARI_NONE; k++) {
            means[shell->trinket].of[influences[p].bones[k]] +=
                influences[p].weights[k] * s->areas[p] / shell->area;
        }
    }
    for (int p = 0; p < s->point_count; p++) {
        int trinket = sums[s->shell_of_point[p]].trinket;
        if (trinket != MARI_NONE) influences[p] = heaviest_four(&means[trinket]);
    }
    return true;
}

typedef struct piece_sums {
    uint64_t rim; /* a sum over its edges, in which those that run both ways cancel */
    int bone;     /* the one with the heaviest weight anywhere */
    float area, held;
    bool strays;
} piece_sums;

/* A closed shell that is mostly one bone's, and nowhere free of it, is a plate of armour or a
 * robot's limb, and goes to that bone alone. */
static bool stiffen_plates(mari_rig_influence *influences, const weigher *w)
{
    const float least_mean = 0.75f, least_anywhere = 0.25f;
    const mari_shells *s = &w->shells;
    piece_sums *sums = MARI_NEW(w->arena, piece_sums, s->shell_count);
    float *heaviest = MARI_NEW(w->arena, float, s->shell_count);
    if (!sums || !heaviest) return false;
    for (int e = 0; e < s->edge_count; e++) {
        uint64_t a = (uint64_t)s->edges[e].a + 1, b = (uint64_t)s->edges[e].b + 1;
        sums[s->shell_of_point[a - 1]].rim += a * b * (a - b);
    }
    for (int p = 0; p < s->point_count; p++) {
        int shell = s->shell_of_point[p];
        if (influences[p].weights[0] <= heaviest[shell]) continue;
        heaviest[shell] = influences[p].weights[0];
        sums[shell].bone = influences[p].bones[0];
    }
    for (int p = 0; p < s->point_count; p++) {
        piece_sums *shell = &sums[s->shell_of_point[p]];
        float weight = 0.0f;
        for (int k = 0; k < 4; k++)
            weight += influences[p].bones[k] == shell->bone ? influences[p].weights[k] : 0.0f;
        shell->area += s->areas[p];
        shell->held += s->areas[p] * weight;
        shell->strays |= weight < least_anywhere;
    }
    for (int p = 0; p < s->point_count; p++) {
        const piece_sums *shell = &sums[s->shell_of_point[p]];
        if (!shell->rim && !shell->strays && shell->held > least_mean * shell->area)
            influences[p] = (mari_rig_influence){{(uint16_t)shell->bone}, {1.0f}};
    }
    return true;
}

bool mari_rig_weigh(mari_rig_influence *influences, const mari_rig_surface *surface,
                    const mari_rig_joints *joints, mari_arena *scratch, mari_error *error)
{
    weigher w = {.joints = joints, .arena = scratch};
    if (!mari_shells_build(&w.shells, scratch, surface->positions, surface->vertex_count,
                           surface->indices, 3 * surface->triangle_count) ||
        !mari_limbs_find(&w.limbs, scratch, &w.shells, joints) || !spread_limbs(&w))
        return mari_arena_fail(scratch, error);
    mari_rig_influence *of_point = MARI_NEW(scratch, mari_rig_influence, w.shells.point_count);
    if (!of_point) return mari_arena_fail(scratch, error);
    bool symmetric = joints_are_symmetric(&w);
    for (int p = 0; p < w.shells.point_count; p++) {
        bone_weights weights = symmetric ? symmetric_weights_at(&w, p) : weights_at(&w, p);
        of_point[p] = heaviest_four(&weights);
    }
    if (!stiffen_plates(of_point, &w) || !stiffen_trinkets(of_point, &w))
        return mari_arena_fail(scratch, error);
    for (int v = 0; v < surface->vertex_count; v++)
        influences[v] = of_point[w.shells.point_of_vertex[v]];
    return true;
}
