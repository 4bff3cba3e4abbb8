/* Legs, spine and head. */
#include "math/statistics.h"
#include "rig/finder.h"

/* Heights as shares of the shoulders'; the usual one is counted from the ankles, for heels. */
static const float usual_crotch = 0.585f, least_crotch = 0.2f, most_crotch = 0.76f;

/* The hip joints, as a share of the way from the crotch to the shoulders. */
static const float hip_above_crotch = 0.17f;

/* Heights as shares of the hip joints'. */
static const float usual_ankle = 0.12f, least_ankle = 0.06f, most_ankle = 0.3f;

/* What is deeper than so many times its width is a leg with a tail or a cape behind it. */
static const float deepest_leg = 2.0f, deepest_foot = 4.5f;

/* The knee, as a share of the way from the ankle to the hip. */
static const float usual_knee = 0.51f;

/* The neck carries on the lean of a trunk that has more than this slope. */
static const float most_lean = 0.3f;

/* A leg that is bent by more than this is not standing. */
static const float most_knee_bend = 35.0f * MARI_RADIANS_PER_DEGREE;

static mari_vec3 between_sides(const mari_finder *finder, mari_bone left)
{
    return mari_vec3_lerp(finder->joints->at[left], finder->joints->at[mari_bone_mirror(left)],
                          0.5f);
}

/* A leg in each row, followed upwards from its foot. */
typedef struct leg_trace {
    int count;
    float x[MARI_SILHOUETTE_MOST], back[MARI_SILHOUETTE_MOST], front[MARI_SILHOUETTE_MOST];
    float cell;
} leg_trace;

static int nearest_column(const mari_silhouette *view, int side, int column, int row, int most)
{
    for (int step = 0; step <= most; step++) {
        if (step <= column && mari_silhouette_has(view, side, column - step, row))
            return column - step;
        if (mari_silhouette_has(view, side, column + step, row)) return column + step;
    }
    return MARI_NONE;
}

static bool trace_leg(leg_trace *leg, const mari_silhouette *view, int side, float top)
{
    *leg = (leg_trace){.count = mari_clamp_int((int)(top / view->cell), 1, view->rows),
                       .cell = view->cell};
    int column = view->rows / 16, seen = 0;
    for (int row = 0; row < leg->count; row++) {
        int inner = nearest_column(view, side, column, row, seen ? view->rows / 12 : view->size);
        if (inner == MARI_NONE) {
            if (!seen) continue;
            leg->x[row] = leg->x[row - 1];
            leg->back[row] = leg->back[row - 1];
            leg->front[row] = leg->front[row - 1];
            continue;
        }
        int outer = inner;
        while (inner > 0 && mari_silhouette_has(view, side, inner - 1, row)) inner--;
        while (mari_silhouette_has(view, side, outer + 1, row)) outer++;
        column = (inner + outer) / 2;
        mari_vec2 depths = mari_silhouette_depths(view, side, column, row);
        float width = (float)(outer - inner + 1) * view->cell;
        if (depths.y - depths.x > (row < leg->count / 10 ? deepest_foot : deepest_leg) * width)
            depths.x = depths.y - width;
        for (int i = seen ? row : 0; i <= row; i++) {
            leg->x[i] = 0.5f * (float)(inner + outer + 1) * view->cell;
            leg->back[i] = depths.x;
            leg->front[i] = depths.y;
        }
        seen += row < leg->count / 4 || seen;
    }
    return seen > leg->count / 2;
}

/* The median of one of the trace's arrays between two heights. */
static float over(const leg_trace *leg, const float *values, float from, float to)
{
    float copy[MARI_SILHOUETTE_MOST];
    int first = (int)mari_clamp(from / leg->cell, 0.0f, (float)(leg->count - 1)),
        last = (int)mari_clamp(to / leg->cell, (float)first, (float)(leg->count - 1));
    for (int i = first; i <= last; i++) copy[i - first] = values[i];
    return mari_median(copy, last - first + 1);
}

static mari_vec3 leg_middle(const leg_trace *leg, int side, float from, float to)
{
    return (mari_vec3){mari_side_sign(side) * over(leg, leg->x, from, to), 0.5f * (from + to),
                       0.5f * (over(leg, leg->back, from, to) + over(leg, leg->front, from, to))};
}

/* Where a line up between the legs, which passes inside a skirt, meets a surface that closes them
 * off. Of several, the one nearest to `usual`. Negative for none. */
static float find_crotch(const mari_rig_surface *surface, float z, float usual, float low,
                         float high)
{
    float best = -1.0f, x = 1e-4f * surface->height; /* beside the seam */
    for (size_t i = 0; i < 3 * (size_t)surface->triangle_count; i += 3) {
        mari_vec3 a = surface->positions[surface->indices[i]],
                  ab = mari_vec3_sub(surface->positions[surface->indices[i + 1]], a),
                  ac = mari_vec3_sub(surface->positions[surface->indices[i + 2]], a);
        float area = ab.x * ac.z - ab.z * ac.x; /* positive when it faces down */
        if (area <= 0.0f) continue;
        float u = ((x - a.x) * ac.z - (z - a.z) * ac.x) / area,
              v = ((z - a.z) * ab.x - (x - a.x) * ab.z) / area, y = a.y + u * ab.y + v * ac.y;
        if (u >= 0.0f && v >= 0.0f && u + v <= 1.0f && y > low && y < high &&
            (best < 0.0f || fabsf(y - usual) < fabsf(best - usual)))
            best = y;
    }
    return best;
}

/* Where the foot's length has mostly given way to the shin's depth. */
static float find_ankle_height(const leg_trace *leg, float hip)
{
    int last = (int)mari_clamp(most_ankle * hip / leg->cell, 0.0f, (float)(leg->count - 1)),
        row = 0;
    float shin = INFINITY;
    for (int i = 0; i <= last; i++) {
        if (leg->front[i] - leg->back[i] > leg->front[row] - leg->back[row]) row = i;
    }
    for (int i = row; i <= last; i++) shin = mari_min(shin, leg->front[i] - leg->back[i]);
    float foot = leg->front[row] - leg->back[row];
    if (foot < 1.2f * shin) return usual_ankle * hip;
    while (row < last && leg->front[row] - leg->back[row] > mari_lerp(shin, foot, 0.12f)) row++;
    return mari_lerp(mari_max((float)row * leg->cell, least_ankle * hip), usual_ankle * hip, 0.25f);
}

static float find_hip_height(bool *is_seen, const mari_finder *finder, const leg_trace *leg)
{
    mari_vec3 shoulders = between_sides(finder, MARI_BONE_LEFT_UPPER_ARM);
    float top = shoulders.y,
          usual = mari_lerp(
              find_ankle_height(leg, mari_lerp(usual_crotch, 1.0f, hip_above_crotch) * top), top,
              usual_crotch);
    float z = leg_middle(leg, MARI_LEFT, 0.35f * top, 0.55f * top).z;
    float crotch = find_crotch(finder->surface, z, usual, least_crotch * top, most_crotch * top);
    *is_seen = crotch > 0.0f;
    /* Trousers can only lower a crotch, and a figure with a small head seldom has short legs. */
    float natural = mari_smoothstep(0.68f, 0.78f, top / finder->surface->height);
    float doubt = crotch < usual ? mari_lerp(0.15f, 0.65f, natural) : 0.35f;
    float hip =
        mari_lerp(*is_seen ? mari_lerp(crotch, usual, doubt) : usual, top, hip_above_crotch);
    for (int side = 0; side < 2; side++) {
        mari_bone thigh = mari_leg_bones(side).upper;
        if (finder->given[thigh]) return finder->joints->at[thigh].y;
    }
    return finder->given[MARI_BONE_HIPS] ? finder->joints->at[MARI_BONE_HIPS].y - 0.03f * top : hip;
}

static void place_toes(mari_finder *finder, const leg_trace *leg, int side, mari_vec3 ankle)
{
    mari_bone toes = mari_bone_on_side(MARI_BONE_LEFT_TOES, side);
    mari_vec3 tip = leg_middle(leg, side, 0.0f, 0.5f * ankle.y);
    tip.z = ankle.z + 0.02f * finder->surface->height;
    for (int row = 0; row < leg->count && (float)row * leg->cell < ankle.y; row++)
        tip.z = mari_max(tip.z, leg->front[row]);
    mari_finder_place(finder, toes, (mari_vec3){tip.x, tip.y, mari_lerp(ankle.z, tip.z, 0.62f)});
    finder->joints->end[toes] = tip;
}

static void place_leg(mari_finder *finder, const leg_trace *leg, int side, float hip_height)
{
    mari_limb_bones bones = mari_leg_bones(side);
    float near = 0.06f * hip_height, y = find_ankle_height(leg, hip_height);
    mari_vec3 ankle = leg_middle(leg, side, y, y + near);
    ankle = mari_finder_place(finder, bones.end, (mari_vec3){ankle.x, y, ankle.z});
    y = mari_lerp(ankle.y, hip_height, usual_knee);
    mari_vec3 knee = leg_middle(leg, side, y - near, y + near);
    mari_vec3 thigh =
        leg_middle(leg, side, mari_lerp(y, hip_height, 0.3f), mari_lerp(y, hip_height, 0.7f));
    /* A skirt makes a thigh look further out than its knee, ankle and shoulder allow. */
    float out = mari_min(0.88f * fabsf(thigh.x), 1.25f * fabsf(knee.x));
    out = mari_min(out, mari_max(1.4f * fabsf(ankle.x),
                                 0.6f * fabsf(finder->joints->at[mari_arm_bones(side).upper].x)));
    float plumb = 0.5f * (ankle.z + between_sides(finder, MARI_BONE_LEFT_UPPER_ARM).z),
          most = 0.04f * finder->surface->height;
    mari_vec3 hip = {mari_side_sign(side) * out, hip_height,
                     mari_clamp(thigh.z, plumb - most, plumb + most)};
    mari_bone twin = mari_bone_mirror(bones.upper);
    mari_finder_place(finder, bones.upper,
                      finder->given[twin] ? mari_vec3_mirror(finder->joints->at[twin]) : hip);
    /* A knee bends only forwards; whatever else moves it far is clothing. */
    mari_vec3 straight = mari_vec3_lerp(ankle, finder->joints->at[bones.upper], usual_knee);
    knee.x = mari_clamp(knee.x, straight.x - 0.5f * near, straight.x + 0.5f * near);
    knee.z = mari_max(knee.z, straight.z - 0.2f * near);
    mari_finder_place(finder, bones.lower, knee);
    place_toes(finder, leg, side, ankle);
}

bool mari_rig_find_legs(mari_finder *finder, mari_error *error)
{
    const mari_vec3 *at = finder->joints->at;
    float top = between_sides(finder, MARI_BONE_LEFT_UPPER_ARM).y, hip = 0.0f;
    bool has_crotch = false,
         has_gap = mari_rig_count_leg_rows(&finder->view) > finder->view.rows / 50;
    for (int side = 0; side < 2; side++) {
        mari_limb_bones bones = mari_leg_bones(side);
        const char *thigh = mari_bone_name(bones.upper), *knee = mari_bone_name(bones.lower),
                   *foot = mari_bone_name(bones.end);
        leg_trace leg;
        mari_silhouette near = finder->view; /* without hair and tails that hang behind the heels */
        near.behind = mari_silhouette_heel(&near, side);
        bool traced = trace_leg(&leg, &near, side, top);
        if (side == 0) hip = find_hip_height(&has_crotch, finder, &leg);
        if (!finder->given[bones.end] && !(traced && (has_gap || has_crotch))) {
            return mari_fail(
                error, MARI_ERROR_NOT_HUMANOID,
                "two separate legs were not found. If the mesh is a humanoid, give %s and %s, and "
                "the same joints of the other leg, with the option '%s'",
                thigh, foot, finder->joints_option);
        }
        place_leg(finder, &leg, side, hip);
        if (!has_crotch && !finder->given[MARI_BONE_HIPS] &&
            !finder->given[mari_bone_mirror(bones.upper)])
            finder->doubts[bones.upper] = "the place where the legs meet is hidden";
        float bend = mari_vec3_angle(mari_vec3_sub(at[bones.lower], at[bones.upper]),
                                     mari_vec3_sub(at[bones.end], at[bones.lower]));
        if (bend > most_knee_bend && !finder->given[bones.lower]) {
            return mari_fail(error, MARI_ERROR_NOT_HUMANOID,
                             "no straight leg was found. Use a mesh that stands in a T-pose or an "
                             "A-pose, or give %s, %s and %s, and the same joints of the other leg, "
                             "with the option '%s'",
                             thigh, knee, foot, finder->joints_option);
        }
        if (bend > 0.6f * most_knee_bend) finder->doubts[bones.lower] = "the leg is not straight";
    }
    return true;
}

/* The height at which the face stands out over the throat; negative when it does not. */
static float find_chin(const mari_silhouette *view, float shoulders, float top)
{
    int last = (int)mari_clamp(mari_lerp(shoulders, top, 0.6f) / view->cell, 0.0f,
                               (float)(view->rows - 1));
    int throat = MARI_NONE, best = MARI_NONE;
    float fronts[MARI_SILHOUETTE_MOST], most = 0.04f * (top - shoulders);
    for (int row = (int)mari_clamp(shoulders / view->cell, 0.0f, (float)last); row <= last; row++) {
        fronts[row] = mari_silhouette_depths(view, MARI_LEFT, 0, row).y;
        if (!isfinite(fronts[row])) continue;
        if (throat == MARI_NONE || fronts[row] < fronts[throat]) throat = row;
        if (fronts[row] - fronts[throat] <= most) continue;
        most = fronts[row] - fronts[throat];
        best = throat;
    }
    if (best == MARI_NONE) return -1.0f;
    int row = best;
    while (fronts[row] - fronts[best] < 0.5f * most) row++;
    return (float)row * view->cell;
}

/* Between two joints, and drawn a little towards the middle of the body's depth there. */
static mari_vec3 on_spine(const mari_finder *finder, mari_vec3 from, mari_vec3 to, float share)
{
    mari_vec3 at = mari_vec3_lerp(from, to, share);
    int row = (int)mari_clamp(at.y / finder->view.cell, -1.0f, MARI_SILHOUETTE_MOST);
    if (!mari_silhouette_has(&finder->view, MARI_LEFT, 0, row)) return at;
    mari_vec2 depths = mari_silhouette_depths(&finder->view, MARI_LEFT, 0, row);
    float most = 0.015f * finder->surface->height; /* hair and packs add to the depth */
    at.z += mari_clamp(0.5f * (depths.x + depths.y) - at.z, -most, most);
    return at;
}

void mari_rig_find_spine(mari_finder *finder)
{
    mari_vec3 legs = between_sides(finder, MARI_BONE_LEFT_UPPER_LEG),
              arms = between_sides(finder, MARI_BONE_LEFT_UPPER_ARM);
    legs.x = arms.x = 0.0f;
    float top = finder->surface->height, trunk = arms.y - legs.y;
    float chin = find_chin(&finder->view, arms.y, top);
    if (chin < 0.0f || chin > arms.y + 0.5f * trunk) { /* or else it is a nose over a collar */
        chin = arms.y + mari_min(0.2f * trunk, 0.3f * (top - arms.y));
        finder->doubts[MARI_BONE_HEAD] = "the chin could not be told apart from the neck";
    }
    mari_vec3 head = {0.0f, chin + mari_min(0.15f * (top - chin), 0.08f * trunk),
                      arms.z + 0.03f * trunk};
    if (arms.z - legs.z > most_lean * trunk && trunk > 0.0f)
        head.z += (arms.z - legs.z) / trunk * (head.y - arms.y);
    if (finder->given[MARI_BONE_NECK])
        head.y = mari_max(head.y, finder->joints->at[MARI_BONE_NECK].y + 0.05f * trunk);
    head = mari_finder_place(finder, MARI_BONE_HEAD, head);
    finder->joints->end[MARI_BONE_HEAD] =
        (mari_vec3){head.x, mari_max(top, head.y + 0.1f * trunk), head.z};
    mari_vec3 neck = mari_finder_place(finder, MARI_BONE_NECK, mari_vec3_lerp(arms, head, 0.5f));
    mari_vec3 hips = mari_finder_place(finder, MARI_BONE_HIPS,
                                       mari_vec3_add_scaled(legs, MARI_AXIS_Y, 0.1f * trunk));
    mari_vec3 end = finder->given[MARI_BONE_CHEST] ? finder->joints->at[MARI_BONE_CHEST] : neck;
    mari_vec3 spine = mari_finder_place(
        finder, MARI_BONE_SPINE,
        on_spine(finder, hips, end, finder->given[MARI_BONE_CHEST] ? 0.45f : 0.18f));
    bool has_upper = finder->given[MARI_BONE_UPPER_CHEST];
    end = has_upper ? finder->joints->at[MARI_BONE_UPPER_CHEST] : neck;
    mari_vec3 chest = mari_finder_place(finder, MARI_BONE_CHEST,
                                        on_spine(finder, spine, end, has_upper ? 0.5f : 0.3f));
    if (!finder->given[MARI_BONE_CHEST])
        mari_finder_place(finder, MARI_BONE_UPPER_CHEST, on_spine(finder, chest, neck, 0.4f));
    for (int side = 0; side < 2; side++) {
        mari_vec3 root = mari_vec3_lerp(arms, neck, 0.3f);
        mari_finder_place(
            finder, mari_bone_on_side(MARI_BONE_LEFT_SHOULDER, side),
            mari_vec3_lerp(root, finder->joints->at[mari_arm_bones(side).upper], 0.3f));
    }
}
