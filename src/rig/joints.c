/* Finding a figure's joints: the steps in order, and what is made of their results. */
#include "rig/finder.h"

#include "base/sort.h"

/* Vertices within this share of the height are in one place. */
static const float weld_distance = 1e-5f;

/* Shares of the outline that match its mirror image: in any figure that is not posed, and in one
 * that is symmetrical. */
static const float least_symmetry = 0.7f, full_symmetry = 0.95f;

/* Of the height, between a joint and the mirror image of its twin. */
static const float most_mismatch = 0.04f;

typedef struct place {
    int cell[3], vertex;
} place;

static int compare_places(const void *a, const void *b)
{
    const int *x = ((const place *)a)->cell, *y = ((const place *)b)->cell;
    int axis = x[0] != y[0] ? 0 : x[1] != y[1] ? 1 : 2;
    return (x[axis] > y[axis]) - (x[axis] < y[axis]);
}

static bool find_shells(mari_finder *finder)
{
    const mari_rig_surface *surface = finder->surface;
    int count = surface->vertex_count;
    place *places = MARI_NEW(finder->scratch, place, count);
    int *welded = finder->welded = MARI_NEW(finder->scratch, int, count);
    int *shells = finder->shells = MARI_NEW(finder->scratch, int, count);
    if (!places || !welded || !shells) return false;
    for (int v = 0; v < count; v++) {
        mari_vec3 at =
            mari_vec3_scale(surface->positions[v], 1 / (weld_distance * surface->height));
        const float parts[3] = {at.x, at.y, at.z};
        for (int k = 0; k < 3; k++)
            places[v].cell[k] = (int)roundf(mari_clamp(parts[k], -1e9f, 1e9f));
        places[v].vertex = v;
    }
    mari_sort(places, (size_t)count, sizeof *places, compare_places);
    for (int i = 0, first = 0; i < count; i++) {
        if (compare_places(&places[first], &places[i])) first = i;
        shells[places[i].vertex] = welded[places[i].vertex] = places[first].vertex;
    }
    for (size_t i = 0; i < 3 * (size_t)surface->triangle_count; i++) {
        int a = mari_rig_root(shells, (int)surface->indices[i]),
            b = mari_rig_root(shells, (int)surface->indices[mari_rig_next_corner(i)]);
        shells[mari_max_int(a, b)] = mari_min_int(a, b);
    }
    for (int v = 0; v < count; v++) shells[v] = mari_rig_root(shells, v);
    return true;
}

static bool take_given(mari_finder *finder, const mari_rig_options *options, mari_transform move,
                       mari_error *error)
{
    for (int i = 0; i < options->joint_count; i++) {
        mari_bone bone = options->joints[i].bone;
        mari_vec3 at = mari_transform_point(move, options->joints[i].position);
        float nearest = INFINITY;
        for (int v = 0; v < finder->surface->vertex_count; v++)
            nearest = mari_min(nearest, mari_vec3_distance(at, finder->surface->positions[v]));
        if (!(nearest < 0.5f * finder->surface->height)) {
            return mari_fail(error, MARI_ERROR_INVALID,
                             "the position given for %s is far from the mesh; give it in the "
                             "mesh's own unit and axes",
                             mari_bone_name(bone));
        }
        finder->joints->at[bone] = at;
        finder->joints->has[bone] = finder->given[bone] = true;
    }
    return true;
}

/* A finger that was given in part gets the joints before its last one, and a tip. */
static void complete_finger(mari_finder *finder, int side, int finger)
{
    mari_rig_joints *joints = finder->joints;
    mari_vec3 before = joints->at[mari_arm_bones(side).end];
    int last = MARI_FINGER_BONES - 1;
    while (last >= 0 && !joints->has[mari_finger_bone(side, finger, last)]) last--;
    if (last < 0) return;
    mari_bone end = mari_finger_bone(side, finger, last);
    for (int link = 0; link < last; link++) {
        mari_bone bone = mari_finger_bone(side, finger, link);
        if (!joints->has[bone])
            mari_finder_place(finder, bone, mari_vec3_lerp(before, joints->at[end], 0.6f));
        before = joints->at[bone];
    }
    if (finder->given[end]) joints->end[end] = mari_vec3_lerp(before, joints->at[end], 1.9f);
}

static void complete_hand(mari_finder *finder, int side)
{
    mari_rig_joints *joints = finder->joints;
    mari_bone hand = mari_arm_bones(side).end;
    mari_vec3 knuckles[MARI_FINGER_COUNT];
    int count = 0;
    for (int finger = 0; finger < MARI_FINGER_COUNT; finger++) {
        complete_finger(finder, side, finger);
        mari_bone knuckle = mari_finger_bone(side, finger, 0);
        if (finger != MARI_THUMB && joints->has[knuckle]) knuckles[count++] = joints->at[knuckle];
    }
    if (!count) return;
    joints->end[hand] = mari_vec3_lerp(knuckles[0], knuckles[count - 1], 0.5f);
    mari_vec3 back = mari_vec3_cross(mari_vec3_sub(knuckles[0], knuckles[count - 1]),
                                     mari_vec3_sub(joints->end[hand], joints->at[hand]));
    joints->back_of_hand[side] = mari_vec3_normalize(mari_vec3_scale(back, mari_side_sign(side)),
                                                     joints->back_of_hand[side]);
}

static void set_ends(mari_finder *finder)
{
    mari_rig_joints *joints = finder->joints;
    for (int side = 0; side < 2; side++) complete_hand(finder, side);
    for (int bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int child = mari_bone_child((mari_bone)bone);
        while (child != MARI_NONE && !joints->has[child]) child = mari_bone_child((mari_bone)child);
        if (child != MARI_NONE) joints->end[bone] = joints->at[child];
    }
    static const mari_bone face[] = {MARI_BONE_JAW, MARI_BONE_LEFT_EYE, MARI_BONE_RIGHT_EYE};
    for (int i = 0; i < MARI_COUNT_OF(face); i++) {
        joints->end[face[i]] =
            mari_vec3_add_scaled(joints->at[face[i]], MARI_AXIS_Z, 0.01f * finder->surface->height);
    }
}

static bool find_limbs(mari_finder *finder, mari_error *error)
{
    for (int side = 0; side < 2; side++) {
        bool found = mari_rig_find_arm(finder, side);
        if (!mari_arena_check(finder->scratch, error)) return false;
        if (found) continue;
        return mari_fail(error, MARI_ERROR_NOT_HUMANOID,
                         "the %s arm was not found, or is too close to the body. Use a humanoid in "
                         "a T-pose or an A-pose, or give leftUpperArm, leftHand, rightUpperArm and "
                         "rightHand with the option '%s'",
                         side == MARI_LEFT ? "left" : "right", finder->joints_option);
    }
    if (mari_silhouette_symmetry(&finder->view, 0) < least_symmetry &&
        !finder->given[MARI_BONE_LEFT_HAND] && !finder->given[MARI_BONE_RIGHT_HAND]) {
        return mari_fail(
            error, MARI_ERROR_NOT_HUMANOID,
            "the mesh has no matching left and right sides. Use a humanoid in a T-pose or an "
            "A-pose, or give the joints of its arms and legs with the option '%s'",
            finder->joints_option);
    }
    return mari_rig_find_legs(finder, error);
}

/* Twins that were found apart and disagree cannot both be right. */
static void compare_sides(mari_finder *finder)
{
    static const mari_bone bones[] = {MARI_BONE_LEFT_UPPER_ARM, MARI_BONE_LEFT_HAND,
                                      MARI_BONE_LEFT_FOOT};
    const mari_vec3 *at = finder->joints->at;
    for (int i = 0; i < MARI_COUNT_OF(bones); i++) {
        mari_bone twin = mari_bone_mirror(bones[i]);
        if (mari_vec3_distance(at[bones[i]], mari_vec3_mirror(at[twin])) >
            most_mismatch * finder->surface->height)
            finder->doubts[bones[i]] = finder->doubts[twin] = "the left and right sides differ";
    }
}

/* A figure with a symmetrical outline gets symmetrical joints, unless a side was given. */
static void even_out(mari_finder *finder)
{
    mari_rig_joints *joints = finder->joints;
    for (int bone = MARI_BONE_LEFT_SHOULDER; bone < MARI_BONE_COUNT; bone++) {
        if (finder->given[bone]) return;
    }
    if (mari_silhouette_symmetry(&finder->view, 0) < full_symmetry) return;
    for (int left = MARI_BONE_LEFT_SHOULDER; left < MARI_BONE_RIGHT_SHOULDER; left++) {
        mari_bone right = mari_bone_mirror((mari_bone)left);
        for (int k = 0; k < 2 && joints->has[left] && joints->has[right]; k++) {
            mari_vec3 *at = k ? joints->end : joints->at, twin = mari_vec3_mirror(at[right]);
            bool finger = left > MARI_BONE_LEFT_HAND && left < MARI_BONE_LEFT_UPPER_LEG;
            if (mari_vec3_distance(at[left], twin) >
                (finger ? 0.1f : 1.0f) * most_mismatch * finder->surface->height)
                continue;
            at[left] = mari_vec3_lerp(at[left], twin, 0.5f);
            at[right] = mari_vec3_mirror(at[left]);
        }
    }
}

/* One warning for a pair of twins. */
static void warn_of_doubts(const mari_finder *finder, const mari_observer *observer)
{
    for (int i = 0; i < MARI_BONE_COUNT; i++) {
        mari_bone bone = (mari_bone)i, twin = mari_bone_mirror(bone);
        if (!finder->doubts[bone] || finder->given[bone]) continue;
        bool both = twin != bone && finder->doubts[twin] && !finder->given[twin];
        if (both && twin < bone) continue;
        mari_warn(observer, "%s%s%s may be misplaced, because %s; use the option '%s' to place %s",
                  mari_bone_name(bone), both ? " and " : "", both ? mari_bone_name(twin) : "",
                  finder->doubts[bone], finder->joints_option, both ? "them" : "it");
    }
}

bool mari_rig_find_joints(mari_rig_result *result, mari_rig_surface *surface,
                          const mari_rig_options *options, const char *joints_option,
                          mari_arena *scratch, mari_error *error)
{
    mari_finder finder = {.surface = surface,
                          .joints = &result->joints,
                          .joints_option = joints_option,
                          .scratch = scratch};
    mari_stance stance;
    for (int v = 0; v < surface->vertex_count; v++) {
        if (!mari_vec3_is_in_reach(surface->positions[v]))
            return mari_fail(
                error, MARI_ERROR_INVALID,
                "the mesh has a vertex that is too far away to rig; remove any stray vertices");
    }
    if (!mari_silhouette_create(&finder.view, scratch)) return mari_arena_fail(scratch, error);
    if (!mari_rig_find_stance(&stance, &finder.view, surface, options, error)) return false;
    *result = (mari_rig_result){.surface_from_model = stance.surface_from_model};
    mari_rig_move_surface(surface, stance.surface_from_model);
    mari_silhouette_draw(&finder.view, surface, mari_mat34_identity(), MARI_SILHOUETTE_MOST);
    if (!find_shells(&finder)) return mari_arena_fail(scratch, error);
    if (!take_given(&finder, options, stance.surface_from_model, error) ||
        !find_limbs(&finder, error))
        return false;
    mari_rig_find_spine(&finder);
    compare_sides(&finder);
    even_out(&finder);
    set_ends(&finder);
    if (stance.facing_is_guessed) {
        mari_warn(&options->observer,
                  "the feet do not show which way the figure faces; if it walks backwards, give "
                  "leftHand with the option '%s'",
                  joints_option);
    }
    warn_of_doubts(&finder, &options->observer);
    return true;
}
