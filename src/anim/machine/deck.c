/* One layer between transitions: its fade, its playheads, and the travel and events on the way. */
#include "anim/machine/machine.h"
#include "math/geometry.h"

#include <assert.h>
#include <limits.h>
#include <string.h>

/* A stretch with more steps than this covers the rest at their mean pace. */
enum { most_steps = 4096 };

/* A play, for the length of one stretch. */
typedef struct voice {
    mari_play *play;
    const mari_tree *tree;
    mari_playhead before;
    float speed, share;
    double phase;
    float weights[MARI_MACHINE_MAX_CLIPS];
} voice;

static const mari_tree *tree_of(const mari_deck_view *view, const mari_play *play)
{
    return &view->graph->stops[play->stop].tree;
}

float mari_deck_weight(const mari_deck_view *view)
{
    int parameter = view->graph->weight_parameter;
    return view->graph->weight *
           (parameter == MARI_NONE ? 1.0f : mari_clamp(view->values[parameter], 0.0f, 1.0f));
}

float mari_deck_arrival(const mari_deck *deck)
{
    return deck->fade_seconds > 0.0f ? mari_smoothstep(0.0f, deck->fade_seconds, deck->fade_age)
                                     : 1.0f;
}

/* The exact mean over the next `seconds`, so that travel does not depend on the frame rate. */
static float mean_arrival(const mari_deck *deck, double seconds)
{
    if (!(deck->fade_seconds > 0.0f)) return 1.0f;
    float a = mari_clamp(deck->fade_age / deck->fade_seconds, 0.0f, 1.0f);
    float b = mari_clamp((deck->fade_age + (float)seconds) / deck->fade_seconds, 0.0f, 1.0f);
    return a * a + a * b + b * b - 0.5f * (a + b) * (a * a + b * b);
}

static float play_share(const mari_deck *deck, int index, float arrival)
{
    if (deck->play_count == 1) return 1.0f;
    return index == 0 ? arrival : (1.0f - arrival) * deck->plays[index].share;
}

static void drop_faintest(mari_deck *deck)
{
    mari_play *plays = deck->plays;
    int faintest = 0;
    for (int i = 1; i < deck->play_count; i++) {
        if (plays[i].share < plays[faintest].share) faintest = i;
    }
    float left = 1.0f - plays[faintest].share;
    deck->play_count--;
    if (faintest < deck->play_count) plays[faintest + 1].in_step &= plays[faintest].in_step;
    for (int i = 0; i < deck->play_count; i++) {
        plays[i] = plays[i < faintest ? i : i + 1];
        plays[i].share /= left;
    }
}

static void begin_fade(mari_deck *deck, float arrival)
{
    float shares[MARI_MOST_PLAYS];
    for (int i = 0; i < deck->play_count; i++) shares[i] = play_share(deck, i, arrival);
    for (int i = 0; i < deck->play_count; i++) deck->plays[i].share = shares[i];
    if (deck->play_count == MARI_MOST_PLAYS) drop_faintest(deck);
    memmove(deck->plays + 1, deck->plays, (size_t)deck->play_count * sizeof *deck->plays);
    deck->play_count++;
}

void mari_deck_enter(const mari_deck_view *view, const mari_route *route)
{
    mari_deck *deck = view->deck;
    const mari_leaf *from = tree_of(view, deck->plays)->lead;
    const mari_leaf *to = view->graph->stops[route->to].tree.lead;
    double time = route->offset * to->duration;
    bool in_step = route->keep_phase && from->has_steps == to->has_steps;
    if (in_step) {
        time = mari_leaf_time(to, mari_leaf_phase(from, deck->plays[0].head.time));
        time -= floor(time / to->duration) * to->duration;
    }
    deck->plays[0].in_step = in_step;
    float arrival = mari_deck_arrival(deck);
    if (route->seconds > 0.0f && !route->inertial) {
        begin_fade(deck, arrival);
    } else {
        deck->play_count = 1;
    }
    deck->plays[0] = (mari_play){{time, time / to->speed}, .stop = route->to};
    deck->drift = mari_vec3_scale(deck->drift, 1.0f - arrival);
    deck->spin = mari_vec3_scale(deck->spin, 1.0f - arrival);
    deck->rivals = route->rivals;
    deck->fade_age = 0.0f;
    deck->fade_seconds = route->seconds;
}

bool mari_deck_is_blending(const mari_deck_view *view)
{
    return view->deck->fade_seconds > 0.0f || tree_of(view, view->deck->plays)->leaf_count > 1;
}

/* What a step takes is the weighted mean of what it takes each clip in step. */
static double step_seconds(const voice *group, int count, double step)
{
    double sum = 0.0, total = 0.0;
    for (const voice *each = group; each < group + count; each++) {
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

/* The phase after `*left` seconds, or `limit` with what is then left. */
static double walk_steps(double *left, const voice *group, int count, bool forwards, double limit)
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

static float group_speed(const voice *group, int count)
{
    float sum = 0.0f, total = 0.0f;
    for (int i = 0; i < count && count > 1; i++) {
        sum += group[i].share * group[i].speed;
        total += group[i].share;
    }
    return total > 0.0f ? sum / total : group->speed;
}

/* Moves the plays of a group that is in step, and returns the seconds used. */
static double move_group(voice *group, int count, double seconds, double until)
{
    const mari_leaf *lead = group->tree->lead;
    double speed = group_speed(group, count), played = seconds * speed;
    mari_playhead *head = &group->play->head;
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
            group[i].play->head.time = mari_leaf_time(group[i].tree->lead, phase + ahead);
        }
        head->time = phase >= limit ? until : mari_leaf_time(lead, phase);
        played -= left;
    }
    for (int i = 0; i < count; i++) group[i].play->head.clock += played;
    return head->time >= until ? played / speed : seconds;
}

static void add_travel(mari_stretch *stretch, const voice *from)
{
    mari_transform *sum = &stretch->travel;
    for (int i = 0; i < from->tree->leaf_count; i++) {
        const mari_leaf *leaf = &from->tree->leaves[i];
        float weight = from->weights[i] * from->share;
        if (leaf->clip) stretch->cover += weight;
        if (!leaf->travels || !(weight > 0.0f)) continue;
        mari_transform own =
            mari_clip_travel(leaf->clip, mari_tree_time(from->tree, leaf, from->before),
                             mari_tree_time(from->tree, leaf, from->play->head));
        mari_quat turn = mari_quat_nearest(own.rotation, mari_quat_identity()), *q = &sum->rotation;
        sum->translation = mari_vec3_add_scaled(sum->translation, own.translation, weight);
        *q = (mari_quat){q->x + turn.x * weight, q->y + turn.y * weight, q->z + turn.z * weight,
                         q->w + (turn.w - 1.0f) * weight};
    }
}

static void find_travel(mari_stretch *stretch, const mari_deck *deck, const voice *voices,
                        float arrival)
{
    mari_transform *travel = &stretch->travel;
    for (int i = 0; i < deck->play_count; i++) add_travel(stretch, &voices[i]);
    travel->rotation = mari_quat_normalize(travel->rotation);
    float fading = (1.0f - arrival) * (float)stretch->seconds;
    if (fading == 0.0f) return;
    mari_quat turn = mari_quat_from_rotation_vector(mari_vec3_scale(deck->spin, fading));
    travel->translation = mari_vec3_add_scaled(travel->translation, deck->drift, fading);
    travel->rotation = mari_quat_mul(travel->rotation, turn);
}

static void report_leaf(mari_machine_character *listener, const voice *from, int index,
                        mari_machine_event event)
{
    const mari_leaf *leaf = &from->tree->leaves[index];
    if (!leaf->has_events || !(event.weight > 0.0f)) return;
    double start = mari_tree_time(from->tree, leaf, from->before);
    double end = mari_tree_time(from->tree, leaf, from->play->head);
    const mari_event *next = NULL;
    int count = mari_clip_events(&next, 1, leaf->clip, start, end);
    if (!next) return;
    /* The others follow the first round the clip's list. */
    const mari_clip_info *info = mari_clip_describe(leaf->clip);
    int way = end < start ? info->event_count - 1 : 1;
    for (int i = 0; i < count && i < listener->event_capacity - listener->event_count; i++) {
        event.name = next->name;
        listener->events[listener->event_count + i] = event;
        next = info->events + (next - info->events + way) % info->event_count;
    }
    listener->event_count += mari_min_int(count, INT_MAX - listener->event_count);
}

/* A group speaks through its newest play, and the clips in step through the heaviest. */
static void report_group(mari_machine_character *listener, const mari_deck_view *view,
                         const voice *group, int count)
{
    float share = 0.0f, in_step = 0.0f;
    for (int i = 0; i < count; i++) share += group[i].share * mari_deck_weight(view);
    mari_machine_event event = {.layer = view->layer, .state = group->play->stop};
    int heaviest = (int)(group->tree->lead - group->tree->leaves);
    for (int i = 0; i < group->tree->leaf_count; i++) {
        if (group->tree->leaves[i].own_time) {
            event.weight = share * group->weights[i];
            report_leaf(listener, group, i, event);
            continue;
        }
        in_step += group->weights[i];
        if (group->weights[i] > group->weights[heaviest]) heaviest = i;
    }
    event.weight = share * in_step;
    report_leaf(listener, group, heaviest, event);
}

static int group_size(const mari_deck *deck, int first)
{
    int end = first + 1;
    while (end < deck->play_count && deck->plays[end].in_step) end++;
    return end - first;
}

static void cast_voices(voice *voices, const mari_deck_view *view)
{
    for (int i = 0; i < view->deck->play_count; i++) {
        mari_play *play = &view->deck->plays[i];
        int parameter = view->graph->stops[play->stop].speed_parameter;
        voices[i].play = play;
        voices[i].tree = tree_of(view, play);
        voices[i].before = play->head;
        voices[i].speed = parameter == MARI_NONE ? 1.0f : view->values[parameter];
        mari_tree_weigh(voices[i].weights, voices[i].tree, view->values);
    }
}

static float share_out(voice *voices, const mari_deck *deck, double seconds)
{
    float arrival = mean_arrival(deck, seconds);
    for (int i = 0; i < deck->play_count; i++) voices[i].share = play_share(deck, i, arrival);
    return arrival;
}

static void age_fade(mari_deck *deck, double seconds)
{
    if (!(deck->fade_seconds > 0.0f)) return;
    bool ends = seconds >= deck->fade_seconds - deck->fade_age;
    deck->fade_age += (float)seconds;
    if (!ends && deck->fade_age < deck->fade_seconds) return;
    deck->fade_seconds = 0.0f;
    deck->play_count = 1;
}

mari_stretch mari_deck_play(const mari_deck_view *view, double seconds, double until,
                            mari_machine_character *listener)
{
    mari_deck *deck = view->deck;
    assert(deck->play_count > 0);
    voice voices[MARI_MOST_PLAYS];
    cast_voices(voices, view);
    float arrival = share_out(voices, deck, seconds);
    mari_stretch stretch = {.seconds = move_group(voices, group_size(deck, 0), seconds, until)};
    stretch.stopped = deck->plays[0].head.time >= until;
    if (stretch.stopped) arrival = share_out(voices, deck, stretch.seconds);
    for (int first = 0, count; first < deck->play_count; first += count) {
        count = group_size(deck, first);
        if (first > 0) move_group(voices + first, count, stretch.seconds, INFINITY);
        if (listener) report_group(listener, view, voices + first, count);
    }
    stretch.travel = mari_transform_identity();
    if (view->graph->travels) find_travel(&stretch, deck, voices, arrival);
    age_fade(deck, stretch.seconds);
    return stretch;
}

static mari_layer *add_play_layers(mari_layer *layer, const mari_deck_view *view,
                                   const mari_play *play, float share)
{
    const mari_tree *tree = tree_of(view, play);
    float weights[MARI_MACHINE_MAX_CLIPS];
    mari_tree_weigh(weights, tree, view->values);
    for (int i = 0; i < tree->leaf_count; i++) {
        const mari_leaf *leaf = &tree->leaves[i];
        if (!leaf->clip || !(weights[i] * share > 0.0f)) continue;
        /* Wrapped as a double, since a float would lose whole frames within a day. */
        double time = mari_tree_time(tree, leaf, play->head);
        if (leaf->loops) time -= floor(time / leaf->duration) * leaf->duration;
        *layer = view->graph->pattern;
        layer->clip = leaf->clip;
        layer->time = (float)time;
        layer++->weight = weights[i] * share;
    }
    return layer;
}

int mari_decks_to_layers(mari_layer *layers, const mari_machine_memory *memory,
                         const mari_machine *machine)
{
    mari_layer *end = layers;
    for (int index = 0; index < machine->graph_count; index++) {
        mari_deck_view view = mari_view_deck(memory, machine, index);
        float weight = mari_deck_weight(&view), arrival = mari_deck_arrival(view.deck);
        mari_layer *first = end;
        for (int i = 0; i < view.deck->play_count; i++) {
            end = add_play_layers(end, &view, &view.deck->plays[i],
                                  weight * play_share(view.deck, i, arrival));
        }
        if (end > first && first->blend == MARI_BLEND_WEIGHTED) first->blend = MARI_BLEND_OVERRIDE;
    }
    return (int)(end - layers);
}
