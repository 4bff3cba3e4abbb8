/* Shoulders, elbows and wrists. A wrist is the narrowest place behind the palm. */
#include "math/statistics.h"
#include "rig/finder.h"

/* From the midline to the shoulder, as a share of the way to the fingertips. */
static const float least_shoulder = 0.13f, most_shoulder = 0.45f;

/* The hand, as a share of the arm with it. Drawn figures have larger hands than people. */
static const float usual_hand = 0.28f, least_hand = 0.17f, most_hand = 0.42f;

/* The longest finger from its web, as a share of the hand. */
static const float usual_finger = 0.4f;

/* The upper arm, as a share of the way from the shoulder to the wrist. */
static const float usual_upper_arm = 0.5f;

/* The middle of the arm at a column, from the columns between two others. */
static mari_vec3 point_on_arm(const mari_arm_trace *arm, const mari_silhouette *view, int side,
                              float column, int from, int to)
{
    from = mari_clamp_int(from, arm->armpit, arm->tip);
    to = mari_clamp_int(to, from, arm->tip);
    mari_vec2 line = mari_arm_line(arm, from, to);
    float depths[MARI_SILHOUETTE_MOST];
    int count = 0;
    for (int i = from; i <= to; i++) {
        int row = (int)mari_arm_middle(arm, i);
        if (!mari_silhouette_has(view, side, i, row)) continue;
        mari_vec2 both = mari_silhouette_depths(view, side, i, row);
        float thick = (float)(arm->high[i] - arm->low[i] + 1) * view->cell;
        if (both.y - both.x > 2.0f * thick) both.x = both.y - thick; /* hair is behind it */
        depths[count++] = 0.5f * (both.x + both.y);
    }
    return (mari_vec3){mari_side_sign(side) * (column + 0.5f) * view->cell,
                       (line.x + line.y * column) * view->cell,
                       count ? mari_median(depths, count) : 0.0f};
}

static mari_vec3 find_shoulder(mari_finder *finder, const mari_arm_trace *arm, int side)
{
    float armpit = (float)arm->armpit, out = (float)arm->tip - armpit,
          span = armpit + out * sqrtf(1.0f + arm->slope * arm->slope);
    if (armpit > 0.36f * span)
        finder->doubts[mari_arm_bones(side).upper] = "the body or its clothes hide the armpit";
    float share = mari_lerp(mari_clamp(armpit / span, least_shoulder, most_shoulder),
                            MARI_USUAL_SHOULDER, 0.15f);
    return point_on_arm(arm, &finder->view, side, share * span, arm->armpit + (int)(0.08f * out),
                        arm->armpit + (int)(0.55f * out));
}

static void mark_traced(bool *in_arm, const mari_finder *finder, const mari_arm_trace *arm,
                        int side)
{
    mari_vec2 line = mari_arm_line(arm, arm->armpit, arm->tip);
    float band = usual_hand * (float)(arm->tip - arm->armpit) * (1.0f + line.y * line.y);
    for (int v = 0; v < finder->surface->vertex_count; v++) {
        mari_vec3 at = mari_vec3_scale(finder->surface->positions[v], 1.0f / finder->view.cell);
        int column = (int)floorf(mari_side_sign(side) * at.x);
        if (column < arm->armpit || column > arm->tip + 3) continue;
        if (fabsf(at.y - line.x - line.y * (float)column) > band) continue;
        column = mari_min_int(column, arm->tip);
        /* Thin fingers slip between pixels, and a thumb may stand apart from the trace. */
        int slack = column > (arm->armpit + arm->tip) / 2 ? (arm->tip - arm->armpit) / 5 : 1;
        in_arm[v] = (int)at.y >= arm->low[column] - slack && (int)at.y <= arm->high[column] + slack;
    }
}

/* Around a given hand. */
static void mark_near(bool *in_arm, const mari_finder *finder, mari_vec3 elbow, mari_vec3 wrist)
{
    mari_vec3 palm = mari_vec3_lerp(elbow, wrist, 1.35f);
    for (int v = 0; v < finder->surface->vertex_count; v++) {
        in_arm[v] = mari_vec3_distance(finder->surface->positions[v], palm) <
                    0.6f * mari_vec3_distance(elbow, wrist);
    }
}

static int furthest(const mari_rig_surface *surface, const bool *in_arm, mari_vec3 from)
{
    int best = MARI_NONE;
    float most = 0.0f;
    for (int v = 0; v < surface->vertex_count; v++) {
        float distance = in_arm[v] ? mari_vec3_distance(surface->positions[v], from) : 0.0f;
        if (distance <= most) continue;
        most = distance;
        best = v;
    }
    return best;
}

/* The furthest vertex of the hand's own shell, which has most of those near the arm's end. The
 * furthest of all may be on a nail or a sleeve. */
static int find_tip(const mari_finder *finder, const bool *in_arm, mari_vec3 shoulder)
{
    const mari_rig_surface *surface = finder->surface;
    int end = furthest(surface, in_arm, shoulder);
    int *counts = MARI_NEW(finder->scratch, int, surface->vertex_count);
    bool *in_shell = MARI_NEW(finder->scratch, bool, surface->vertex_count);
    if (end == MARI_NONE || !counts || !in_shell) return MARI_NONE;
    float length = mari_vec3_distance(surface->positions[end], shoulder);
    int best = finder->shells[end];
    for (int v = 0; v < surface->vertex_count; v++) {
        if (in_arm[v] &&
            mari_vec3_distance(surface->positions[v], shoulder) >
                (1.0f - 0.4f * usual_hand) * length &&
            ++counts[finder->shells[v]] > counts[best])
            best = finder->shells[v];
    }
    for (int v = 0; v < surface->vertex_count; v++)
        in_shell[v] = in_arm[v] && finder->shells[v] == best;
    int tip = furthest(surface, in_shell, shoulder);
    return tip != MARI_NONE &&
                   mari_vec3_distance(surface->positions[tip], shoulder) > 0.97f * length
               ? tip
               : end;
}

enum { station_count = 64 };

/* Cuts across the arm at even steps back from its tip, each as its bounds in the arm's frame. */
typedef struct sections {
    mari_vec3 tip;
    mari_quat arm_from_surface; /* +X leads back from the tip */
    float step;
    mari_box boxes[station_count];
} sections;

static void cut(sections *cuts, const mari_finder *finder, const bool *in_arm, int shell)
{
    const mari_rig_surface *surface = finder->surface;
    for (int i = 0; i < station_count; i++) cuts->boxes[i] = MARI_BOX_EMPTY;
    for (size_t i = 0; i < 3 * (size_t)surface->triangle_count; i++) {
        uint32_t ends[2] = {surface->indices[i], surface->indices[mari_rig_next_corner(i)]};
        if (!in_arm[ends[0]] && !in_arm[ends[1]]) continue;
        if (shell != MARI_NONE && finder->shells[ends[0]] != shell) continue;
        mari_vec3 at[2];
        for (int k = 0; k < 2; k++) {
            at[k] = mari_quat_rotate(cuts->arm_from_surface,
                                     mari_vec3_sub(surface->positions[ends[k]], cuts->tip));
        }
        float a = at[0].x / cuts->step, b = at[1].x / cuts->step;
        for (int s = (int)ceilf(mari_clamp(mari_min(a, b), 0.0f, station_count));
             s < station_count && (float)s < mari_max(a, b); s++) {
            mari_vec3 point = mari_vec3_lerp(at[0], at[1], ((float)s - a) / (b - a));
            mari_box_grow(&cuts->boxes[s], point);
        }
    }
}

/* Half the perimeter of a cut's bounds; negative for a cut through nothing. */
static float girth(const sections *cuts, int station)
{
    mari_vec3 size = mari_box_size(cuts->boxes[station]);
    return size.y + size.z;
}

static mari_vec3 find_wrist(mari_finder *finder, int side, const bool *in_arm, int tip_vertex,
                            mari_vec3 shoulder, mari_vec3 elbow)
{
    mari_vec3 tip = finder->surface->positions[tip_vertex];
    float length = mari_vec3_distance(shoulder, elbow) + mari_vec3_distance(elbow, tip);
    mari_vec3 back = mari_vec3_normalize(mari_vec3_sub(elbow, tip), MARI_AXIS_X);
    mari_vec3 across = mari_vec3_normalize(mari_vec3_cross(back, MARI_AXIS_Y), MARI_AXIS_Z);
    mari_quat frame = mari_quat_from_axes(back, mari_vec3_cross(across, back), across);
    sections all = {.tip = tip,
                    .arm_from_surface = mari_quat_inverse(frame),
                    .step = most_hand * length / station_count};
    sections skin = all; /* the hand's own shell, without the sleeve around it */
    cut(&all, finder, in_arm, MARI_NONE);
    cut(&skin, finder, in_arm, finder->shells[tip_vertex]);
    int first = (int)(least_hand / most_hand * station_count);
    bool has_skin = girth(&skin, first) > 0.0f;
    mari_vec3 wrist = mari_vec3_add_scaled(tip, back, usual_hand * length);
    float finger = mari_rig_measure_fingers(finder, in_arm, wrist, tip_vertex),
          expected = usual_hand * length;
    if (finger > 0.0f)
        expected = mari_lerp(
            expected, mari_clamp(finger / usual_finger, least_hand * length, most_hand * length),
            0.7f);
    float least = INFINITY, palm = 0.0f, narrowing = 1.0f;
    for (int s = first / 2; s < station_count; s++) {
        /* The last cuts of a shell may pass through only a part of its rim. */
        bool in_skin = has_skin && girth(&skin, s) > 0.0f &&
                       girth(&skin, mari_min_int(s + 2, station_count - 1)) > 0.0f;
        const sections *cuts = in_skin ? &skin : &all;
        float size = girth(cuts, s), off = (float)s * all.step / expected - 1.0f;
        if (off < -0.25f) palm = mari_max(palm, size); /* a sleeve further back is no palm */
        float cost = mari_min(size / mari_max(palm, 1e-9f), 1.0f) * (1.0f + off * off);
        if (s < first || !(size > 0.0f) || cost >= least) continue;
        least = cost;
        narrowing = size / mari_max(palm, size);
        wrist = mari_vec3_add(tip, mari_quat_rotate(frame, mari_box_centre(cuts->boxes[s])));
    }
    if (narrowing > 0.95f)
        finder->doubts[mari_arm_bones(side).end] = "the arm does not narrow at a wrist";
    return wrist;
}

static float column_of(const mari_finder *finder, mari_vec3 at)
{
    return fabsf(at.x) / finder->view.cell - 0.5f;
}

/* In the middle of the arm, near a first guess. */
static mari_vec3 centred(const mari_finder *finder, const mari_arm_trace *arm, int side,
                         mari_vec3 guess)
{
    float column = column_of(finder, guess);
    int near = (arm->tip - arm->armpit) / 10;
    if (column < (float)arm->armpit || column > (float)arm->tip) return guess;
    return point_on_arm(arm, &finder->view, side, column, (int)column - near, (int)column + near);
}

bool mari_rig_find_arm(mari_finder *finder, int side)
{
    const mari_rig_surface *surface = finder->surface;
    mari_limb_bones bones = mari_arm_bones(side);
    const mari_vec3 *at = finder->joints->at;
    mari_arm_trace arm = {0};
    bool *in_arm = MARI_NEW(finder->scratch, bool, surface->vertex_count);
    bool traced = mari_rig_trace_arm(&arm, &finder->view, side);
    if (traced && finder->given[bones.end]) { /* what was traced may be a wing */
        int column = mari_clamp_int((int)column_of(finder, at[bones.end]), arm.armpit, arm.tip);
        traced = fabsf(mari_arm_middle(&arm, column) * finder->view.cell - at[bones.end].y) <
                 0.1f * surface->height;
    }
    if (!in_arm || !(traced || (finder->given[bones.upper] && finder->given[bones.end])))
        return false;

    if (traced) {
        mari_finder_place(finder, bones.upper, find_shoulder(finder, &arm, side));
        mark_traced(in_arm, finder, &arm, side);
        int tip = find_tip(finder, in_arm, at[bones.upper]);
        if (tip == MARI_NONE) return false;
        mari_vec3 guess = mari_vec3_lerp(at[bones.upper], surface->positions[tip],
                                         usual_upper_arm * (1.0f - usual_hand));
        mari_finder_place(finder, bones.end,
                          find_wrist(finder, side, in_arm, tip, at[bones.upper],
                                     centred(finder, &arm, side, guess)));
    }
    mari_vec3 elbow = mari_vec3_lerp(at[bones.upper], at[bones.end], usual_upper_arm);
    mari_finder_place(finder, bones.lower, traced ? centred(finder, &arm, side, elbow) : elbow);
    if (!traced) mark_near(in_arm, finder, at[bones.lower], at[bones.end]);

    int tip = find_tip(finder, in_arm, at[bones.upper]);
    finder->joints->end[bones.end] = mari_vec3_lerp(at[bones.lower], at[bones.end], 1.5f);
    mari_vec3 along =
        mari_vec3_normalize(mari_vec3_sub(at[bones.end], at[bones.lower]), MARI_AXIS_X);
    finder->joints->back_of_hand[side] = mari_vec3_normalize(
        mari_vec3_scale(mari_vec3_cross(MARI_AXIS_Z, along), mari_side_sign(side)), MARI_AXIS_Y);
    if (tip == MARI_NONE) return true;
    float hand = mari_vec3_dot(mari_vec3_sub(surface->positions[tip], at[bones.end]), along);
    if (hand <= 0.0f) return true;
    finder->joints->end[bones.end] = mari_vec3_add_scaled(at[bones.end], along, hand);
    mari_rig_find_fingers(finder, side, in_arm, tip);
    return true;
}
