/* A character's parameters, and the choice and timing of its transitions. */
#include "anim/machine/machine.h"
#include "math/geometry.h"

#include "math/elementary.h"
#include <assert.h>

/* Blended turns add up wrongly over longer stretches than this, in seconds. A very long update
 * takes longer ones all the same, so that its cost is bounded. */
static const double longest_blend = 0.1;
enum { most_blend_stretches = 256 };

/* Bounds on a machine whose transitions chase one another. */
enum { most_transitions_at_once = 4, most_transitions = 1024 };

/* Keeps times far from where a double would lose whole steps. */
static const float largest_value = 1e9f, longest_update = 1e6f;

/* One layer through one update. */
typedef struct journey {
    mari_machine_character *character;
    const mari_machine *machine;
    void *scratch;
    mari_deck_view view;
    uint64_t used_triggers;
    int transition_count;
    double elapsed, covered; /* seconds, and those weighted by the share of clips in the pose */
} journey;

static void set_parameter(mari_machine_memory *memory, const mari_machine *machine, int index,
                          float value)
{
    const mari_parameter *parameter = &machine->parameters[index];
    float *values = mari_machine_values(memory, machine),
          *goals = values + machine->parameter_count;
    value = isnan(value) ? 0.0f : mari_clamp(value, -largest_value, largest_value);
    goals[index] = parameter->is_trigger ? parameter->seconds : value;
    if (parameter->is_trigger) {
        values[index] = value != 0.0f ? 1.0f : 0.0f;
    } else if (!memory->updated || parameter->seconds == 0.0f) {
        values[index] = value;
    }
}

static mari_machine_memory *started(void *bytes, const mari_machine *machine)
{
    mari_machine_memory *memory = bytes;
    if (memory->started) return memory;
    memory->started = true;
    for (int i = 0; i < machine->graph_count; i++) memory->decks[i].play_count = 1;
    for (int i = 0; i < machine->parameter_count; i++) {
        set_parameter(memory, machine, i, machine->parameters[i].initial);
    }
    return memory;
}

void mari_machine_set(void *memory, const mari_machine *machine, int parameter, float value)
{
    assert(parameter >= 0 && parameter < machine->parameter_count);
    set_parameter(started(memory, machine), machine, parameter, value);
}

float mari_machine_get(const void *memory, const mari_machine *machine, int parameter)
{
    assert(parameter >= 0 && parameter < machine->parameter_count);
    const mari_machine_memory *known = memory;
    return known->started ? mari_machine_values(known, machine)[parameter]
                          : machine->parameters[parameter].initial;
}

void mari_machine_play(void *memory, const mari_machine *machine, int layer, int state,
                       float offset, float seconds)
{
    assert(layer >= 0 && layer < machine->graph_count);
    assert(state >= 0 && state < machine->graphs[layer].stop_count);
    mari_deck_view view = mari_view_deck(started(memory, machine), machine, layer);
    mari_route route = {.to = state,
                        .seconds = mari_time_step(seconds),
                        .offset = isfinite(offset) ? offset : 0.0f,
                        .rivals = view.graph->route_count};
    mari_deck_enter(&view, &route);
}

mari_machine_status mari_machine_describe(const void *memory, const mari_machine *machine,
                                          int layer)
{
    assert(layer >= 0 && layer < machine->graph_count);
    mari_deck_view view = mari_view_deck(memory, machine, layer);
    const mari_deck *deck = view.deck;
    const mari_stop *stop = &view.graph->stops[deck->plays[0].stop];
    return (mari_machine_status){
        deck->plays[0].stop, stop->name, deck->plays[0].head.time / stop->tree.lead->duration,
        deck->fade_seconds > 0.0f ? deck->fade_age / deck->fade_seconds : 1.0f};
}

static bool passes(const mari_test *test, float value)
{
    switch (test->comparison) {
    case MARI_IS_SET: return value != 0.0f;
    case MARI_IS_CLEAR: return value == 0.0f;
    case MARI_IS_ABOVE: return value > test->value;
    case MARI_IS_BELOW: return value < test->value;
    case MARI_IS_AT_LEAST: return value >= test->value;
    case MARI_IS_AT_MOST: return value <= test->value;
    case MARI_IS_EQUAL: return value == test->value;
    case MARI_IS_UNEQUAL: return value != test->value;
    }
    return false;
}

static bool is_open(const journey *trip, const mari_route *route)
{
    for (const mari_test *test = route->tests; test < route->tests + route->test_count; test++) {
        if (!passes(test, trip->view.values[test->parameter])) return false;
    }
    return !(route->triggers & trip->used_triggers);
}

/* The lead's time at which the route can next start: `time` itself when it can now. */
static double departure(const mari_route *route, const mari_leaf *lead, double time)
{
    if (route->exit_time == 0.0f) return time;
    double exit = route->exit_time * lead->duration;
    if (time < exit) return exit;
    if (!lead->loops || route->exit_time > 1.0f) return time;
    exit += floor((time - exit) / lead->duration) * lead->duration;
    return exit > time ? exit : exit + lead->duration;
}

/* The open route that starts soonest, or NULL, and the lead's time at which it does. */
static const mari_route *next_route(double *until, const journey *trip)
{
    const mari_deck *deck = trip->view.deck;
    const mari_stop *stop = &trip->view.graph->stops[deck->plays[0].stop];
    const mari_route *soonest = NULL;
    *until = INFINITY;
    for (int i = 0; i < stop->route_count && trip->transition_count < most_transitions; i++) {
        const mari_route *route = &trip->view.graph->routes[stop->routes[i]];
        if (deck->fade_seconds > 0.0f && stop->routes[i] >= deck->rivals) break;
        if (!is_open(trip, route)) continue;
        double time = departure(route, stop->tree.lead, deck->plays[0].head.time);
        if (time >= *until) continue;
        *until = time;
        soonest = route;
    }
    return soonest;
}

static void take_route(journey *trip, const mari_route *route)
{
    trip->used_triggers |= route->triggers;
    trip->transition_count++;
    if (route->inertial) {
        mari_inertia_enter(trip->character->memory, trip->machine, trip->view.layer, route,
                           (float)trip->elapsed, trip->scratch);
    } else {
        mari_deck_enter(&trip->view, route);
    }
}

/* Takes the routes that start now, and gives the next that does not. */
static const mari_route *take_due_routes(double *until, journey *trip)
{
    for (int taken = 0; taken < most_transitions_at_once; taken++) {
        const mari_route *route = next_route(until, trip);
        if (!route || *until > trip->view.deck->plays[0].head.time) return route;
        take_route(trip, route);
    }
    *until = INFINITY;
    return NULL;
}

static double stretch_length(const journey *trip, double whole)
{
    const mari_deck *deck = trip->view.deck;
    double length = whole - trip->elapsed;
    if (length > longest_blend && mari_deck_is_blending(&trip->view)) {
        length = fmin(length, fmax(longest_blend, whole / most_blend_stretches));
    }
    double fade_left = deck->fade_seconds - deck->fade_age;
    return deck->fade_seconds > 0.0f && fade_left < length ? fade_left : length;
}

static mari_transform travel_layer(journey *trip, double seconds)
{
    mari_transform travel = mari_transform_identity();
    for (bool first = true, last = false; !last; first = false) {
        double until;
        const mari_route *route = take_due_routes(&until, trip);
        double length = stretch_length(trip, seconds);
        mari_stretch stretch = mari_deck_play(&trip->view, length, until, trip->character);
        travel = first ? stretch.travel : mari_transform_mul(travel, stretch.travel);
        last = stretch.seconds >= seconds - trip->elapsed;
        trip->elapsed += stretch.seconds;
        trip->covered += stretch.seconds * stretch.cover;
        if (route && stretch.stopped) take_route(trip, route);
    }
    return travel;
}

static void ease_numbers(mari_machine_memory *memory, const mari_machine *machine, float seconds)
{
    const float log_of_a_tenth = -2.302585f, arrived = 1e-4f;
    float *values = mari_machine_values(memory, machine),
          *goals = values + machine->parameter_count;
    for (int i = 0; i < machine->parameter_count; i++) {
        if (machine->parameters[i].is_trigger || values[i] == goals[i]) continue;
        float gap = values[i] - goals[i];
        gap *= mari_expf(log_of_a_tenth * seconds / machine->parameters[i].seconds);
        values[i] =
            goals[i] + (fabsf(gap) > arrived * mari_max(fabsf(goals[i]), 1.0f) ? gap : 0.0f);
    }
}

static void clear_triggers(mari_machine_memory *memory, const mari_machine *machine, uint64_t used,
                           float seconds)
{
    float *values = mari_machine_values(memory, machine),
          *lives = values + machine->parameter_count;
    for (int i = 0; i < machine->parameter_count; i++) {
        if (!machine->parameters[i].is_trigger || values[i] == 0.0f) continue;
        lives[i] -= seconds;
        bool lapses = machine->parameters[i].seconds > 0.0f && lives[i] <= 0.0f;
        if (lapses || (used >> i & 1)) values[i] = 0.0f;
    }
}

/* The travel below shows through as far as the pose below does. */
static void lay_travel_over(mari_transform *below, mari_transform travel, const journey *trip)
{
    const mari_transform still = mari_transform_identity();
    float weight = mari_deck_weight(&trip->view);
    if (weight < 1.0f) travel = mari_transform_lerp(still, travel, weight);
    if (trip->view.layer == 0) {
        *below = travel;
        return;
    }
    bool covers = trip->view.graph->pattern.blend != MARI_BLEND_ADDITIVE && trip->elapsed > 0.0;
    float cover = covers ? weight * (float)(trip->covered / trip->elapsed) : 0.0f;
    *below = mari_transform_mul(mari_transform_lerp(*below, still, cover), travel);
}

/* A trigger is cleared only at the end, so that every layer can answer it. */
static void update(mari_machine_character *character, const mari_machine *machine, float seconds,
                   void *scratch)
{
    mari_machine_memory *memory = started(character->memory, machine);
    memory->updated = true;
    character->event_count = 0;
    character->travel = mari_transform_identity();
    ease_numbers(memory, machine, seconds);
    uint64_t used_triggers = 0;
    for (int layer = 0; layer < machine->graph_count; layer++) {
        journey trip = {character, machine, scratch,
                        .view = mari_view_deck(memory, machine, layer)};
        mari_transform travel = travel_layer(&trip, seconds);
        used_triggers |= trip.used_triggers;
        if (trip.view.graph->travels) lay_travel_over(&character->travel, travel, &trip);
    }
    clear_triggers(memory, machine, used_triggers, seconds);
    if (memory->inertia_seconds > 0.0f) mari_inertia_decay(memory, machine, seconds);
}

void mari_machine_update(mari_machine_character *characters, int character_count,
                         const mari_machine *machine, float seconds, void *scratch)
{
    seconds = mari_min(mari_time_step(seconds), longest_update);
    for (int i = 0; i < character_count; i++) update(&characters[i], machine, seconds, scratch);
}

int mari_machine_pose_layers(mari_layer *layers, const void *memory, const mari_machine *machine)
{
    const mari_machine_memory *known = memory;
    int count = mari_decks_to_layers(layers, known, machine);
    if (known->inertia_seconds > 0.0f) layers[count++] = mari_inertia_layer(known, machine);
    return count;
}
