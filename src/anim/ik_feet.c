/* Feet on stairs and slopes.
 *
 * Each foot, and the hips, have a level: the height in the world of the floor on which their
 * animation plays. Levels are smoothed in the world, so a planted foot stays put when the character
 * itself is moved up a step. They follow slopes and lifts without lag, and ease only over edges. */
#include "anim/ground.h"
#include "anim/ik.h"
#include "base/arena.h"
#include "math/elementary.h"
#include <assert.h>

/* A foot that is in the ground leaves it at this speed, in max_steps a second: two or three frames
 * for a stair, where one would show as a jump. */
static const float escape_rate = 8.0f;
/* In max_steps, and those a second: a foot this far off the floor is swinging, and so is one that
 * skims it this fast. */
static const float swing_clearance = 0.04f, swing_speed = 5.0f;
/* In max_steps: a smaller lift fades in, or it would flip a knee that the animation overextends. */
static const float slight_correction = 0.005f;
/* No leg is stretched past this share of its length, beyond which a knee snaps. */
static const float longest_reach = 0.99f;
/* In max_steps a second: a foot out of reach also drags the hips, too slowly to jolt them. */
static const float drag_rate = 0.5f;
/* In max_steps: a smaller drop under a sole is no edge. Each cast halves the search for one. */
static const float least_edge = 0.04f;
enum { edge_casts = 4 };
/* Ground that rises as the character does, to within this share, is carrying it. */
static const float lift_tolerance = 0.1f;

typedef struct mari_ik_foot_state foot_state;

typedef struct scene {
    const mari_ik_feet *feet;
    const mari_ik_feet_frame *frame;
    const mari_mat34 *model;
    mari_mat34 world_from_model;
    float floor, floor_rise; /* in the world, and since the last call */
    float seconds;
    bool fresh;
} scene;

/* One step of a critically damped spring that covers nine tenths of a gap in `settle` seconds. */
typedef struct easing {
    float rate, decay, seconds;
} easing;

static easing easing_over(const scene *s, float settle)
{
    if (s->fresh || !(settle > 0.0f)) return (easing){0};
    float rate = 3.9f / settle;
    return (easing){rate, mari_expf(-rate * s->seconds), s->seconds};
}

static void ease(float *value, float *speed, float goal, easing by)
{
    float gap = *value - goal, push = (*speed + by.rate * gap) * by.seconds;
    *value = goal + (gap + push) * by.decay;
    *speed = (*speed - by.rate * push) * by.decay;
}

static mari_vec3 in_world(const scene *s, int joint)
{
    return mari_mat34_point(s->world_from_model, mari_mat34_translation(s->model[joint]));
}

static bool cast(mari_ground_hit *hit, const scene *s, mari_vec3 point)
{
    point.y = s->floor + s->feet->max_step;
    *hit = (mari_ground_hit){s->floor, MARI_AXIS_Y};
    if (!mari_ground_cast(hit, &s->frame->ground, point, 2.0f * s->feet->max_step)) return false;
    /* A wall that the ray grazed says nothing of the slope. */
    const float least_upward = 0.3f;
    if (hit->normal.y <= least_upward) hit->normal = MARI_AXIS_Y;
    return true;
}

/* How much a plane rises over the level part of `step`. */
static float rise(mari_vec3 normal, mari_vec3 step)
{
    return -(normal.x * step.x + normal.z * step.z) / normal.y;
}

static mari_quat tilt_to(mari_vec3 normal, float max_tilt)
{
    if (normal.y < 1.0f && normal.y < mari_cosf(max_tilt)) {
        mari_vec3 axis = mari_vec3_normalize(mari_vec3_cross(MARI_AXIS_Y, normal), MARI_AXIS_X);
        return mari_quat_from_axis_angle(axis, max_tilt);
    }
    return mari_quat_between(MARI_AXIS_Y, normal);
}

/* The heel and the toe as animated, any point between them that lies on an edge, and the ground
 * under each. */
typedef struct sole {
    mari_vec3 ankle, points[3];
    mari_ground_hit hits[3];
    bool found[3];
    mari_vec3 normal;
    float clearance; /* of the lower point, above the animation's floor */
} sole;

/* A foot that lies across the edge of a stair rolls over that edge, which neither of its ends
 * feels. The point found is just past it, so the sole errs upwards. */
static void find_edge(sole *under, const scene *s)
{
    const mari_ground_hit *hits = under->hits;
    if (!under->found[0] || !under->found[1]) return;
    int high = hits[1].height > hits[0].height;
    mari_vec3 on = under->points[high], off = under->points[!high];
    float drop =
        hits[high].height + rise(hits[high].normal, mari_vec3_sub(off, on)) - hits[!high].height;
    /* While the end over the higher ground is the lower end, it touches first. */
    if (!(drop > least_edge * s->feet->max_step) || on.y <= off.y) return;
    for (int i = 0; i < edge_casts; i++) {
        mari_vec3 middle = mari_vec3_lerp(on, off, 0.5f);
        mari_ground_hit hit;
        bool is_on = cast(&hit, s, middle) && hit.height > hits[high].height - 0.5f * drop;
        *(is_on ? &on : &off) = middle;
    }
    under->points[2] = off;
    under->hits[2] = hits[high];
    under->hits[2].height += rise(hits[high].normal, mari_vec3_sub(off, under->points[high]));
    under->found[2] = true;
}

static sole probe_sole(const scene *s, const mari_ik_leg *leg)
{
    sole under = {.ankle = in_world(s, leg->limb.end)};
    for (int i = 0; i < 2; i++) {
        mari_vec3 point = i ? mari_mat34_point(s->model[mari_ik_toe_joint(leg)], leg->toe)
                            : mari_mat34_point(s->model[leg->limb.end], leg->heel);
        under.points[i] = mari_mat34_point(s->world_from_model, point);
        under.found[i] = cast(&under.hits[i], s, under.points[i]);
        if (under.found[i]) under.normal = mari_vec3_add(under.normal, under.hits[i].normal);
    }
    find_edge(&under, s);
    under.normal = mari_vec3_normalize(under.normal, MARI_AXIS_Y);
    under.clearance = mari_min(under.points[0].y, under.points[1].y) - s->floor;
    return under;
}

/* The level at which the tilted sole is as far above the ground as it was above the floor. The
 * corner of a rounded sole dips under the floor as it rolls, which lets no other point do so. */
static float level_for(const sole *under, mari_quat tilt, float floor)
{
    float lift = -INFINITY;
    for (int i = 0; i < MARI_COUNT_OF(under->points); i++) {
        if (!under->found[i]) continue;
        mari_vec3 arm = mari_vec3_sub(under->points[i], under->ankle);
        mari_vec3 shift = mari_vec3_sub(mari_quat_rotate(tilt, arm), arm);
        float ground = under->hits[i].height + rise(under->hits[i].normal, shift);
        float gap = mari_min(under->points[i].y - floor, mari_max(under->clearance, 0.0f));
        lift = mari_max(lift, ground - (under->points[i].y + shift.y) + gap);
    }
    return floor + lift;
}

/* The ground that a swinging foot is about to reach, against the ground under it. */
typedef struct outlook {
    float climb; /* in all */
    float step;  /* beyond what the present slope gives; not negative */
} outlook;

static outlook look_ahead(const scene *s, const sole *under, mari_vec3 moved)
{
    const mari_ik_feet *feet = s->feet;
    if (!(feet->look_ahead_seconds * s->seconds > 0.0f)) return (outlook){0};
    float speed = sqrtf(moved.x * moved.x + moved.z * moved.z) / s->seconds;
    float swinging =
        mari_max(mari_smoothstep(0.0f, swing_clearance, under->clearance / feet->max_step),
                 mari_smoothstep(0.5f * swing_speed, swing_speed, speed / feet->max_step));
    if (!(swinging > 0.0f)) return (outlook){0};
    mari_vec3 ahead = mari_vec3_scale(moved, swinging * feet->look_ahead_seconds / s->seconds);
    /* The end of the sole that leads. */
    int i = mari_vec3_dot(mari_vec3_sub(under->points[1], under->points[0]), moved) > 0.0f;
    mari_ground_hit hit;
    if (!under->found[i] || !cast(&hit, s, mari_vec3_add(under->points[i], ahead))) {
        return (outlook){0};
    }
    float climb = hit.height - under->hits[i].height;
    float step = mari_max(climb - rise(under->hits[i].normal, ahead), 0.0f);
    return (outlook){climb, step};
}

typedef struct footing {
    sole under;
    bool has_ground;
    mari_vec3 moved; /* the toe, since the last call */
    mari_quat tilt;
    float goal;     /* the level that the ground under it gives */
    bool on_a_lift; /* that ground itself rose as the character did */
    /* The part of the level's change that needs no easing: what a slope or lift gave or, with no
     * ground, what the character itself rose. */
    float carried;
    float lowest; /* level that the foot has or is about to have */
    float slack;
} footing;

/* Brings all of a foot but its level up to date. */
static void feel_ground(footing *step, foot_state *foot, const scene *s, const mari_ik_leg *leg,
                        easing by)
{
    const sole *under = &step->under;
    step->under = probe_sole(s, leg);
    step->has_ground = under->found[0] || under->found[1];
    step->moved = s->fresh ? MARI_VEC3_ZERO : mari_vec3_sub(under->points[1], foot->toe);
    foot->toe = under->points[1];
    foot->normal =
        mari_vec3_normalize(mari_vec3_lerp(under->normal, foot->normal, by.decay), MARI_AXIS_Y);
    step->tilt = tilt_to(foot->normal, s->feet->max_tilt);
    step->goal = step->has_ground ? level_for(under, step->tilt, s->floor) : s->floor;
    step->carried = step->has_ground ? rise(under->normal, step->moved) : s->floor_rise;
    float unexplained = step->goal - foot->goal - step->carried;
    step->on_a_lift = fabsf(unexplained - s->floor_rise) < lift_tolerance * fabsf(s->floor_rise);
    foot->goal = step->goal;
}

static void follow_ground(footing *step, foot_state *foot, const scene *s, easing by)
{
    outlook ahead = step->has_ground ? look_ahead(s, &step->under, step->moved) : (outlook){0};
    foot->level += step->carried;
    ease(&foot->level, &foot->speed, step->goal + ahead.step, by);
    step->lowest = foot->level;
    if (!step->has_ground) return;
    float max_step = s->feet->max_step;
    float depth = step->goal - mari_max(step->under.clearance, 0.0f) - foot->level;
    foot->level += mari_clamp(depth, 0.0f, escape_rate * max_step * s->seconds);
    foot->level = mari_clamp(foot->level, s->floor - max_step, s->floor + max_step);
    step->lowest = mari_min(foot->level, step->goal + ahead.climb);
}

/* How far the hips may rise above this foot's level before the leg is too short. */
static float slack(const scene *s, const mari_ik_limb *limb)
{
    mari_vec3 hip = in_world(s, limb->root), knee = in_world(s, limb->middle);
    mari_vec3 ankle = in_world(s, limb->end), span = mari_vec3_sub(hip, ankle);
    float reach = longest_reach * (mari_vec3_distance(hip, knee) + mari_vec3_distance(knee, ankle));
    float spare_sq = mari_max(reach * reach - mari_vec3_dot(span, span), 0.0f);
    return sqrtf(span.y * span.y + spare_sq) - span.y;
}

/* The hips drift towards the lowest foot, and hurry after one that the leg would not reach. That
 * foot waits for them, since dragging them down at once would jolt the whole body. */
static void follow_feet(mari_ik_feet_state *state, footing *footings, const scene *s, easing hurry)
{
    float lowest = INFINITY, highest_allowed = INFINITY;
    for (int i = 0; i < s->feet->leg_count; i++) {
        float level = state->feet[i].level;
        lowest = mari_min(lowest, footings[i].lowest);
        state->hips_level += footings[i].carried / (float)s->feet->leg_count;
        footings[i].slack = slack(s, &s->feet->legs[i].limb);
        highest_allowed = mari_min(highest_allowed, level + footings[i].slack);
    }

    float hurried = state->hips_level, hurried_speed = state->hips_speed;
    ease(&hurried, &hurried_speed, highest_allowed, hurry);
    ease(&state->hips_level, &state->hips_speed, lowest, easing_over(s, s->feet->hips_seconds));
    if (hurried < state->hips_level) {
        state->hips_level = hurried;
        state->hips_speed = hurried_speed;
    }
    float excess = state->hips_level - highest_allowed;
    state->hips_level -= mari_clamp(excess, 0.0f, drag_rate * s->feet->max_step * s->seconds);
    state->hips_level =
        mari_clamp(state->hips_level, s->floor - s->feet->max_step, s->floor + s->feet->max_step);
}

/* The leg is solved where it stands in `model`, before the hips move. */
static void place_leg(mari_transform *local, const scene *s, const mari_ik_limb *limb,
                      mari_vec3 model_up, float lift, mari_quat tilt)
{
    mari_vec3 end = mari_mat34_translation(s->model[limb->end]);
    mari_ik_reach reach = {.target = mari_vec3_add_scaled(end, model_up, lift),
                           .weight = fabsf(lift) / (slight_correction * s->feet->max_step)};
    mari_quat carried = mari_ik_bend_limb(local, &end, s->model, limb, &reach);
    mari_ik_turn(local, s->model, limb->end, mari_quat_mul(mari_quat_inverse(carried), tilt));
}

static mari_quat tilt_in_model(mari_quat tilt, mari_mat34 model_from_world, float weight)
{
    mari_vec3 axis = mari_quat_vector(tilt);
    float sine = copysignf(mari_vec3_length(axis), mari_mat34_determinant(model_from_world));
    axis =
        mari_vec3_scale(mari_vec3_normalize(mari_mat34_vector(model_from_world, axis), axis), sine);
    return mari_quat_nlerp(mari_quat_identity(), (mari_quat){axis.x, axis.y, axis.z, tilt.w},
                           weight);
}

static bool apply(mari_transform *local, mari_ik_feet_state *state, const scene *s,
                  const footing *footings)
{
    /* Metres and radians that nobody can see: on a level floor the solver costs only its rays. */
    const float negligible = 2e-5f;
    float weight = mari_clamp(s->frame->weight, 0.0f, 1.0f);
    mari_mat34 model_from_world = mari_mat34_inverse(s->world_from_model);
    mari_vec3 up = mari_mat34_column(model_from_world, 1);
    bool changed = false;
    for (int i = 0; i < s->feet->leg_count; i++) {
        float lift =
            weight * mari_max(state->feet[i].level - state->hips_level, -footings[i].slack);
        float sine = weight * mari_vec3_length(mari_quat_vector(footings[i].tilt));
        if (fabsf(lift) < negligible && sine < negligible) continue;
        changed = true;
        place_leg(local, s, &s->feet->legs[i].limb, up, lift,
                  tilt_in_model(footings[i].tilt, model_from_world, weight));
    }
    state->hips_offset = weight * (state->hips_level - s->floor);
    if (fabsf(state->hips_offset) < negligible) return changed;
    mari_transform *hips = &local[s->feet->hips];
    mari_vec3 own_up = mari_mat34_vector(mari_mat34_inverse(s->model[s->feet->hips]), up);
    mari_vec3 parent_up = mari_quat_rotate(hips->rotation, mari_vec3_mul(hips->scale, own_up));
    hips->translation = mari_vec3_add_scaled(hips->translation, parent_up, state->hips_offset);
    return true;
}

bool mari_ik_place_feet(mari_transform *local, mari_ik_feet_state *state, const mari_mat34 *model,
                        const mari_ik_feet *feet, const mari_ik_feet_frame *frame)
{
    assert(feet->leg_count <= MARI_IK_MAX_LEGS);
    if (feet->leg_count < 1 || !frame->ground.cast || !(frame->weight > 0.0f)) {
        state->started = false;
        state->hips_offset = 0.0f;
        return false;
    }
    scene s = {.feet = feet,
               .frame = frame,
               .model = model,
               .world_from_model =
                   frame->world_from_model ? *frame->world_from_model : mari_mat34_identity(),
               .seconds = mari_min(mari_time_step(frame->seconds), 1e3f),
               .fresh = !state->started || !isfinite(state->hips_level + state->hips_speed)};
    if (s.fresh) *state = (mari_ik_feet_state){.started = true};
    s.floor = mari_mat34_point(s.world_from_model, (mari_vec3){0.0f, frame->floor_height, 0.0f}).y;
    s.floor_rise = s.floor - state->floor;
    state->floor = s.floor;

    easing by = easing_over(&s, feet->foot_seconds);
    footing footings[MARI_IK_MAX_LEGS];
    bool on_a_lift = true;
    for (int i = 0; i < feet->leg_count; i++) {
        feel_ground(&footings[i], &state->feet[i], &s, &feet->legs[i], by);
        on_a_lift &= footings[i].on_a_lift;
    }
    /* Every foot may pass the edge of a stair just as the character does, but not twice running. */
    float lift_rise = on_a_lift && state->was_on_a_lift ? s.floor_rise : 0.0f;
    state->was_on_a_lift = on_a_lift;
    for (int i = 0; i < feet->leg_count; i++) {
        footings[i].carried += lift_rise;
        follow_ground(&footings[i], &state->feet[i], &s, by);
    }
    follow_feet(state, footings, &s, by);
    return apply(local, state, &s, footings);
}
