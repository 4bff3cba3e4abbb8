/* Two dimensions blend by gradient bands (Johansen, "Automated Semi-Procedural Animation for
 * Character Locomotion", 2009), which need no triangulation and are exact at every child. */
#include "anim/machine/tree.h"

#include "math/elementary.h"
#include "math/geometry.h"

/* How much a radian of heading counts against a relative change of speed. */
static const float heading_importance = 2.0f;

static void weigh_line(float *weights, const mari_branch *branch, float x)
{
    const mari_branch *children = branch->children;
    int below = MARI_NONE, above = MARI_NONE;
    for (int i = 0; i < branch->child_count; i++) {
        float at = children[i].position.x;
        weights[i] = 0.0f;
        if (at <= x) {
            if (below == MARI_NONE || at > children[below].position.x) below = i;
        } else if (above == MARI_NONE || at < children[above].position.x) {
            above = i;
        }
    }
    if (below == MARI_NONE || above == MARI_NONE) {
        weights[below == MARI_NONE ? mari_max_int(above, 0) : below] = 1.0f;
        return;
    }
    float low = children[below].position.x;
    weights[above] = mari_clamp((x - low) / (children[above].position.x - low), 0.0f, 1.0f);
    weights[below] = 1.0f - weights[above];
}

static float turn_between(float from, float to)
{
    float turn = to - from;
    return turn > MARI_PI ? turn - 2.0f * MARI_PI : turn < -MARI_PI ? turn + 2.0f * MARI_PI : turn;
}

/* How far `point` has come on the way from child `a` to child `b`. */
static float way_across(const mari_branch *a, const mari_branch *b, const mari_branch *point)
{
    mari_vec2 way = {b->position.x - a->position.x, b->position.y - a->position.y};
    mari_vec2 come = {point->position.x - a->position.x, point->position.y - a->position.y};
    return (come.x * way.x + come.y * way.y) / (way.x * way.x + way.y * way.y);
}

/* The same in speed and heading. What stands still has every heading. */
static float way_round(const mari_branch *a, const mari_branch *b, const mari_branch *point)
{
    float mean = 0.5f * (a->length + b->length);
    mari_vec2 way = {(b->length - a->length) / mean, 0.0f};
    mari_vec2 come = {(point->length - a->length) / mean, 0.0f};
    if (a->length > 0.0f && b->length > 0.0f) {
        way.y = heading_importance * turn_between(a->heading, b->heading);
        come.y = heading_importance * turn_between(a->heading, point->heading);
        /* Straight behind is as far round one way as the other. */
        if (fabsf(way.y) > 0.9999f * heading_importance * MARI_PI) way.y = copysignf(way.y, come.y);
    }
    return (come.x * way.x + come.y * way.y) / (way.x * way.x + way.y * way.y);
}

static void weigh_plane(float *weights, const mari_branch *branch, mari_vec2 at)
{
    const mari_branch *children = branch->children;
    mari_branch point = {.position = at};
    if (branch->directional) {
        point.length = mari_hypotf(at.x, at.y);
        point.heading = mari_atan2f(at.x, at.y);
    }
    float total = 0.0f;
    for (int i = 0; i < branch->child_count; i++) {
        float weight = 1.0f;
        for (int j = 0; j < branch->child_count && weight > 0.0f; j++) {
            if (j == i) continue;
            float come = branch->directional ? way_round(&children[i], &children[j], &point)
                                             : way_across(&children[i], &children[j], &point);
            weight = mari_clamp(1.0f - come, 0.0f, weight);
        }
        total += weights[i] = weight;
    }
    for (int i = 0; i < branch->child_count; i++) {
        weights[i] = total > 0.0f ? weights[i] / total : (float)(i == 0);
    }
}

static void weigh_branch(float *leaves, const mari_branch *branch, const float *values, float share)
{
    float weights[MARI_MACHINE_MAX_CLIPS];
    if (branch->y == MARI_NONE) {
        weigh_line(weights, branch, values[branch->x]);
    } else {
        weigh_plane(weights, branch, (mari_vec2){values[branch->x], values[branch->y]});
    }
    for (int i = 0; i < branch->child_count; i++) {
        const mari_branch *child = &branch->children[i];
        if (child->leaf == MARI_NONE) {
            weigh_branch(leaves, child, values, share * weights[i]);
        } else {
            leaves[child->leaf] = share * weights[i];
        }
    }
}

void mari_tree_weigh(float *weights, const mari_tree *tree, const float *values)
{
    weights[0] = 1.0f;
    if (tree->root.leaf == MARI_NONE) weigh_branch(weights, &tree->root, values, 1.0f);
}

double mari_leaf_phase(const mari_leaf *leaf, double time)
{
    const double *markers = leaf->markers;
    double turns = floor((time - markers[0]) / leaf->duration);
    time -= turns * leaf->duration;
    int step = 0;
    while (step + 1 < leaf->marker_count && markers[step + 1] <= time) step++;
    return turns * leaf->marker_count + step +
           (time - markers[step]) / (markers[step + 1] - markers[step]);
}

/* The marker that starts the step in which `phase` lies. Leaves in `phase` the way from there. */
static const double *find_step(double *turns, double *phase, const mari_leaf *leaf)
{
    *turns = floor(*phase / leaf->marker_count);
    *phase -= *turns * leaf->marker_count;
    int step = *phase > 0.0 && *phase < leaf->marker_count ? (int)*phase : 0;
    *phase -= step;
    return &leaf->markers[step];
}

double mari_leaf_time(const mari_leaf *leaf, double phase)
{
    double turns;
    const double *marker = find_step(&turns, &phase, leaf);
    return turns * leaf->duration + marker[0] + phase * (marker[1] - marker[0]);
}

double mari_leaf_step_seconds(const mari_leaf *leaf, double step)
{
    double turns;
    const double *marker = find_step(&turns, &step, leaf);
    return (marker[1] - marker[0]) / leaf->speed;
}
