/* One layer between transitions: its fade, its playheads, and the travel and events on the way. */
#include "anim/machine/machine.h"
#include "math/geometry.h"

#include <assert.h>
#include <limits.h>
#include <string.h>

/* An interval with more steps than this covers the rest at their mean pace. */
enum { most_steps = 4096 };

/* An active state while it advances through one interval. */
typedef struct advancing_state {
    mari_active_state *active;
    const mari_tree *tree;
    mari_playhead before;
    float speed, share;
    double phase;
    float weights[MARI_MACHINE_MAX_CLIPS];
} advancing_state;

static const mari_tree *tree_of(const mari_playback_view *view, const mari_active_state *active)
{
    return &view->layer->states[active->state].tree;
}

float mari_playback_weight(const mari_playback_view *view)
{
    int parameter = view->layer->weight_parameter;
    return view->layer->weight *
           (parameter == MARI_NONE ? 1.0f : mari_clamp(view->values[parameter], 0.0f, 1.0f));
}

float mari_playback_arrival(const mari_playback *playback)
{
    return playback->fade_seconds > 0.0f
               ? mari_smoothstep(0.0f, playback->fade_seconds, playback->fade_age)
               : 1.0f;
}

/* The exact mean over the next `seconds`, so that travel does not depend on the frame rate. */
static float mean_arrival(const mari_playback *playback, double seconds)
{
    if (!(playback->fade_seconds > 0.0f)) return 1.0f;
    float a = mari_clamp(playback->fade_age / playback->fade_seconds, 0.0f, 1.0f);
    float b =
        mari_clamp((playback->fade_age + (float)seconds) / playback->fade_seconds, 0.0f, 1.0f);
    return a * a + a * b + b * b - 0.5f * (a + b) * (a * a + b * b);
}

static float active_share(const mari_playback *playback, int index, float arrival)
{
    if (playback->active_count == 1) return 1.0f;
    return index == 0 ? arrival : (1.0f - arrival) * playback->active[index].share;
}

static void drop_lightest(mari_playback *playback)
{
    mari_active_state *active = playback->active;
    int lightest = 0;
    for (int i = 1; i < playback->active_count; i++) {
        if (active[i].share < active[lightest].share) lightest = i;
    }
    float left = 1.0f - active[lightest].share;
    playback->active_count--;
    if (lightest < playback->active_count) active[lightest + 1].in_step &= active[lightest].in_step;
    for (int i = 0; i < playback->active_count; i++) {
        active[i] = active[i < lightest ? i : i + 1];
        active[i].share /= left;
    }
}

static void begin_fade(mari_playback *playback, float arrival)
{
    float shares[MARI_MOST_ACTIVE_STATES];
    for (int i = 0; i < playback->active_count; i++) shares[i] = active_share(playback, i, arrival);
    for (int i = 0; i < playback->active_count; i++) playback->active[i].share = shares[i];
    if (playback->active_count == MARI_MOST_ACTIVE_STATES) drop_lightest(playback);
    memmove(playback->active + 1, playback->active,
            (size_t)playback->active_count * sizeof *playback->active);
    playback->active_count++;
}

void mari_playback_enter(const mari_playback_view *view, const mari_built_transition *transition)
{
    mari_playback *playback = view->playback;
    const mari_leaf *from = tree_of(view, playback->active)->lead;
    const mari_leaf *to = view->layer->states[transition->to].tree.lead;
    double time = transition->offset * to->duration;
    bool in_step = transition->keep_phase && from->has_steps == to->has_steps;
    if (in_step) {
        time = mari_leaf_time(to, mari_leaf_phase(from, playback->active[0].head.time));
        time -= floor(time / to->duration) * to->duration;
    }
    playback->active[0].in_step = in_step;
    float arrival = mari_playback_arrival(playback);
    if (transition->seconds > 0.0f && !transition->inertial) {
        begin_fade(playback, arrival);
    } else {
        playback->active_count = 1;
    }
    playback->active[0] = (mari_active_state){{time, time / to->speed}, .state = transition->to};
    playback->extra_velocity = mari_vec3_scale(playback->extra_velocity, 1.0f - arrival);
    playback->extra_angular_velocity =
        mari_vec3_scale(playback->extra_angular_velocity, 1.0f - arrival);
    playback->interrupter_count = transition->interrupter_count;
    playback->fade_age = 0.0f;
    playback->fade_seconds = transition->seconds;
}

bool mari_playback_is_blending(const mari_playback_view *view)
{
    return view->playback->fade_seconds > 0.0f ||
           tree_of(view, view->playback->active)->leaf_count > 1;
}

/* A step lasts the weighted mean of its length in each clip that is in step. */
static double step_seconds(const advancing_state *group, int count, double step)
{
    double sum = 0.0, total = 0.0;
    for (const advancing_state *each = group; each < group + count; each++) {
        double own_step = each == group ? step : step + floor(each->phase - group->phase + 0.5);
        for (int i = 0; i < each->tree->leaf_count; i++) {
            const mari_leaf *leaf = &each->tree->leaves[i];
            double weight = each->weights[i] * each->share;
            if (leaf->own_time || !(weight > 0.0)) continue;
            sum += weight * mari_leaf_step_seconds(leaf, own_step);
            total += weight;
        }
    }
    return total > 0.0 ? sum / total : mari_leaf_step_seconds(group->tree->lead, step);
}

/* Returns the phase after `*left` seconds. If that is past `limit`, it returns `limit`, and `*left`
 * keeps the seconds that were not used. */
static double walk_steps(double *left, const advancing_state *group, int count, bool forwards,
                         double limit)
{
    double phase = group->phase, whole = *left;
    for (int walked = 0; *left > 0.0 && phase < limit; walked++) {
        double step = forwards ? floor(phase) : ceil(phase) - 1.0;
        double edge = !forwards ? step : step + 1.0 < limit ? step + 1.0 : limit;
        double pace = step_seconds(group, count, step);
        if (walked == most_steps) {
            pace = (whole - *left) / fabs(phase - group->phase);
            edge = forwards ? limit : -INFINITY;
        }
        double needed = fabs(edge - phase) * pace;
        if (!(needed <= *left)) {
            phase += (forwards ? *left : -*left) / pace;
            *left = 0.0;
        } else {
            phase = edge;
            *left -= needed;
        }
    }
    return phase;
}

static float group_speed(const advancing_state *group, int count)
{
    float sum = 0.0f, total = 0.0f;
    for (int i = 0; i < count && count > 1; i++) {
        sum += group[i].share * group[i].speed;
        total += group[i].share;
    }
    return total > 0.0f ? sum / total : group->speed;
}

/* Advances a group of states that are in step, and returns the seconds used. */
static double move_group(advancing_state *group, int count, double seconds, double until)
{
    const mari_leaf *lead = group->tree->lead;
    double speed = group_speed(group, count), played = seconds * speed;
    mari_playhead *head = &group->active->head;
    if (played == 0.0) return seconds;
    if (count == 1 && group->weights[lead - group->tree->leaves] == 1.0f) {
        double time = head->time + played * lead->speed;
        if (time >= until) played = (until - head->time) / lead->speed;
        head->time = time < until ? time : until;
    } else {
        for (int i = 0; i < count; i++) {
            group[i].phase = mari_leaf_phase(group[i].tree->lead, group[i].before.time);
        }
        double limit = isfinite(until) && played > 0.0 ? mari_leaf_phase(lead, until) : INFINITY;
        double left = fabs(played), phase = walk_steps(&left, group, count, played > 0.0, limit);
        for (int i = 1; i < count; i++) {
            double ahead = floor(group[i].phase - group->phase + 0.5);
            group[i].active->head.time = mari_leaf_time(group[i].tree->lead, phase + ahead);
        }
        head->time = phase >= limit ? until : mari_leaf_time(lead, phase);
        played -= left;
    }
    for (int i = 0; i < count; i++) group[i].active->head.clock += played;
    return head->time >= until ? played / speed : seconds;
}

static void add_travel(mari_interval *interval, const advancing_state *from)
{
    mari_transform *sum = &interval->travel;
    for (int i = 0; i < from->tree->leaf_count; i++) {
        const mari_leaf *leaf = &from->tree->leaves[i];
        float weight = from->weights[i] * from->share;
        if (leaf->clip) interval->clip_share += weight;
        if (!leaf->travels || !(weight > 0.0f)) continue;
        mari_transform own =
            mari_clip_travel(leaf->clip, mari_tree_time(from->tree, leaf, from->before),
                             mari_tree_time(from->tree, leaf, from->active->head));
        mari_quat turn = mari_quat_nearest(own.rotation, mari_quat_identity()), *q = &sum->rotation;
        sum->translation = mari_vec3_add_scaled(sum->translation, own.translation, weight);
        *q = (mari_quat){q->x + turn.x * weight, q->y + turn.y * weight, q->z + turn.z * weight,
                         q->w + (turn.w - 1.0f) * weight};
    }
}

static void find_travel(mari_interval *interval, const mari_playback *playback,
                        const advancing_state *states, float arrival)
{
    mari_transform *travel = &interval->travel;
    for (int i = 0; i < playback->active_count; i++) add_travel(interval, &states[i]);
    travel->rotation = mari_quat_normalize(travel->rotation);
    float fading = (1.0f - arrival) * (float)interval->seconds;
    if (fading == 0.0f) return;
    mari_quat turn =
        mari_quat_from_rotation_vector(mari_vec3_scale(playback->extra_angular_velocity, fading));
    travel->translation =
        mari_vec3_add_scaled(travel->translation, playback->extra_velocity, fading);
    travel->rotation = mari_quat_mul(travel->rotation, turn);
}

static void report_leaf(mari_machine_character *character, const advancing_state *from, int index,
                        mari_machine_event event)
{
    const mari_leaf *leaf = &from->tree->leaves[index];
    if (!leaf->has_events || !(event.weight > 0.0f)) return;
    double start = mari_tree_time(from->tree, leaf, from->before);
    double end = mari_tree_time(from->tree, leaf, from->active->head);
    const mari_event *next = NULL;
    int count = mari_clip_events(&next, 1, leaf->clip, start, end);
    if (!next) return;
    /* The others follow the first round the clip's list. */
    const mari_clip_info *info = mari_clip_describe(leaf->clip);
    int way = end < start ? info->event_count - 1 : 1;
    for (int i = 0; i < count && i < character->event_capacity - character->event_count; i++) {
        event.name = next->name;
        character->events[character->event_count + i] = event;
        next = info->events + (next - info->events + way) % info->event_count;
    }
    character->event_count += mari_min_int(count, INT_MAX - character->event_count);
}

/* Only the newest state of a group reports events. Of its clips that are in step, only the
 * heaviest does. */
static void report_group(mari_machine_character *character, const mari_playback_view *view,
                         const advancing_state *group, int count)
{
    float share = 0.0f, in_step = 0.0f;
    for (int i = 0; i < count; i++) share += group[i].share * mari_playback_weight(view);
    mari_machine_event event = {.layer = view->index, .state = group->active->state};
    int heaviest = (int)(group->tree->lead - group->tree->leaves);
    for (int i = 0; i < group->tree->leaf_count; i++) {
        if (group->tree->leaves[i].own_time) {
            event.weight = share * group->weights[i];
            report_leaf(character, group, i, event);
            continue;
        }
        in_step += group->weights[i];
        if (group->weights[i] > group->weights[heaviest]) heaviest = i;
    }
    event.weight = share * in_step;
    report_leaf(character, group, heaviest, event);
}

static int group_size(const mari_playback *playback, int first)
{
    int end = first + 1;
    while (end < playback->active_count && playback->active[end].in_step) end++;
    return end - first;
}

static void begin_advance(advancing_state *states, const mari_playback_view *view)
{
    for (int i = 0; i < view->playback->active_count; i++) {
        mari_active_state *active = &view->playback->active[i];
        int parameter = view->layer->states[active->state].speed_parameter;
        states[i].active = active;
        states[i].tree = tree_of(view, active);
        states[i].before = active->head;
        states[i].speed = parameter == MARI_NONE ? 1.0f : view->values[parameter];
        mari_tree_weigh(states[i].weights, states[i].tree, view->values);
    }
}

static float set_shares(advancing_state *states, const mari_playback *playback, double seconds)
{
    float arrival = mean_arrival(playback, seconds);
    for (int i = 0; i < playback->active_count; i++)
        states[i].share = active_share(playback, i, arrival);
    return arrival;
}

static void age_fade(mari_playback *playback, double seconds)
{
    if (!(playback->fade_seconds > 0.0f)) return;
    bool ends = seconds >= playback->fade_seconds - playback->fade_age;
    playback->fade_age += (float)seconds;
    if (!ends && playback->fade_age < playback->fade_seconds) return;
    playback->fade_seconds = 0.0f;
    playback->active_count = 1;
}

mari_interval mari_playback_advance(const mari_playback_view *view, double seconds, double until,
                                    mari_machine_character *character)
{
    mari_playback *playback = view->playback;
    assert(playback->active_count > 0);
    advancing_state states[MARI_MOST_ACTIVE_STATES];
    begin_advance(states, view);
    float arrival = set_shares(states, playback, seconds);
    mari_interval interval = {.seconds =
                                  move_group(states, group_size(playback, 0), seconds, until)};
    interval.reached_until = playback->active[0].head.time >= until;
    if (interval.reached_until) arrival = set_shares(states, playback, interval.seconds);
    for (int first = 0, count; first < playback->active_count; first += count) {
        count = group_size(playback, first);
        if (first > 0) move_group(states + first, count, interval.seconds, INFINITY);
        if (character) report_group(character, view, states + first, count);
    }
    interval.travel = mari_transform_identity();
    if (view->layer->travels) find_travel(&interval, playback, states, arrival);
    age_fade(playback, interval.seconds);
    return interval;
}

static mari_layer *add_pose_layers(mari_layer *layer, const mari_playback_view *view,
                                   const mari_active_state *active, float share)
{
    const mari_tree *tree = tree_of(view, active);
    float weights[MARI_MACHINE_MAX_CLIPS];
    mari_tree_weigh(weights, tree, view->values);
    for (int i = 0; i < tree->leaf_count; i++) {
        const mari_leaf *leaf = &tree->leaves[i];
        if (!leaf->clip || !(weights[i] * share > 0.0f)) continue;
        /* Wrapped as a double, since a float would lose whole frames within a day. */
        double time = mari_tree_time(tree, leaf, active->head);
        if (leaf->loops) time -= floor(time / leaf->duration) * leaf->duration;
        *layer = view->layer->pose_layer;
        layer->clip = leaf->clip;
        layer->time = (float)time;
        layer++->weight = weights[i] * share;
    }
    return layer;
}

int mari_playbacks_to_pose_layers(mari_layer *layers, const mari_machine_memory *memory,
                                  const mari_machine *machine)
{
    mari_layer *end = layers;
    for (int index = 0; index < machine->layer_count; index++) {
        mari_playback_view view = mari_view_playback(memory, machine, index);
        float weight = mari_playback_weight(&view), arrival = mari_playback_arrival(view.playback);
        mari_layer *first = end;
        for (int i = 0; i < view.playback->active_count; i++) {
            end = add_pose_layers(end, &view, &view.playback->active[i],
                                  weight * active_share(view.playback, i, arrival));
        }
        if (end > first && first->blend == MARI_BLEND_WEIGHTED) first->blend = MARI_BLEND_OVERRIDE;
    }
    return (int)(end - layers);
}
