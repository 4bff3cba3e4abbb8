/* A character's parameters, and the choice and timing of its transitions. */
#include "anim/machine/machine.h"
#include "math/geometry.h"

#include "math/elementary.h"
#include <assert.h>

/* Blended turns add up wrongly over longer intervals than this, in seconds. A very long update
 * takes longer ones all the same, so that its cost is bounded. */
static const double longest_blend = 0.1;
enum { most_blend_intervals = 256 };

/* These bound the work for a machine whose transitions form a cycle that takes no time. */
enum { most_transitions_at_once = 4, most_transitions = 1024 };

/* Keeps times far from where a double would lose whole steps. */
static const float largest_value = 1e9f, longest_update = 1e6f;

/* One layer through one update. */
typedef struct layer_update {
    mari_machine_character *character;
    const mari_machine *machine;
    void *scratch;
    mari_playback_view view;
    uint64_t used_triggers;
    int started_count;   /* of transitions */
    double elapsed;      /* seconds */
    double clip_seconds; /* the same, weighted by the share of clips in the pose */
} layer_update;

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
    for (int i = 0; i < machine->layer_count; i++) memory->playbacks[i].active_count = 1;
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
    assert(layer >= 0 && layer < machine->layer_count);
    assert(state >= 0 && state < machine->layers[layer].state_count);
    mari_playback_view view = mari_view_playback(started(memory, machine), machine, layer);
    mari_built_transition transition = {.to = state,
                                        .seconds = mari_time_step(seconds),
                                        .offset = isfinite(offset) ? offset : 0.0f,
                                        .interrupter_count = view.layer->transition_count};
    mari_playback_enter(&view, &transition);
}

mari_machine_status mari_machine_describe(const void *memory, const mari_machine *machine,
                                          int layer)
{
    assert(layer >= 0 && layer < machine->layer_count);
    mari_playback_view view = mari_view_playback(memory, machine, layer);
    const mari_playback *playback = view.playback;
    const mari_built_state *state = &view.layer->states[playback->active[0].state];
    return (mari_machine_status){
        playback->active[0].state, state->name,
        playback->active[0].head.time / state->tree.lead->duration,
        playback->fade_seconds > 0.0f ? playback->fade_age / playback->fade_seconds : 1.0f};
}

static bool holds(const mari_built_condition *condition, float value)
{
    switch (condition->comparison) {
    case MARI_IS_SET: return value != 0.0f;
    case MARI_IS_CLEAR: return value == 0.0f;
    case MARI_IS_ABOVE: return value > condition->value;
    case MARI_IS_BELOW: return value < condition->value;
    case MARI_IS_AT_LEAST: return value >= condition->value;
    case MARI_IS_AT_MOST: return value <= condition->value;
    case MARI_IS_EQUAL: return value == condition->value;
    case MARI_IS_UNEQUAL: return value != condition->value;
    }
    return false;
}

static bool conditions_hold(const layer_update *work, const mari_built_transition *transition)
{
    for (const mari_built_condition *condition = transition->conditions;
         condition < transition->conditions + transition->condition_count; condition++) {
        if (!holds(condition, work->view.values[condition->parameter])) return false;
    }
    return !(transition->triggers & work->used_triggers);
}

/* The lead's time at which the transition can next start: `time` itself when it can now. */
static double start_time(const mari_built_transition *transition, const mari_leaf *lead,
                         double time)
{
    if (transition->exit_time == 0.0f) return time;
    double exit = transition->exit_time * lead->duration;
    if (time < exit) return exit;
    if (!lead->loops || transition->exit_time > 1.0f) return time;
    exit += floor((time - exit) / lead->duration) * lead->duration;
    return exit > time ? exit : exit + lead->duration;
}

/* Of the transitions whose conditions hold, returns the one that starts soonest, or NULL. `until`
 * receives the lead clip's time at which it starts. */
static const mari_built_transition *next_transition(double *until, const layer_update *work)
{
    const mari_playback *playback = work->view.playback;
    const mari_built_state *state = &work->view.layer->states[playback->active[0].state];
    const mari_built_transition *soonest = NULL;
    *until = INFINITY;
    for (int i = 0; i < state->transition_count && work->started_count < most_transitions; i++) {
        const mari_built_transition *transition =
            &work->view.layer->transitions[state->transitions[i]];
        if (playback->fade_seconds > 0.0f && state->transitions[i] >= playback->interrupter_count)
            break;
        if (!conditions_hold(work, transition)) continue;
        double time = start_time(transition, state->tree.lead, playback->active[0].head.time);
        if (time >= *until) continue;
        *until = time;
        soonest = transition;
    }
    return soonest;
}

static void start_transition(layer_update *work, const mari_built_transition *transition)
{
    work->used_triggers |= transition->triggers;
    work->started_count++;
    if (transition->inertial) {
        mari_inertia_enter(work->character->memory, work->machine, work->view.index, transition,
                           (float)work->elapsed, work->scratch);
    } else {
        mari_playback_enter(&work->view, transition);
    }
}

/* Starts the transitions that are due now, and returns the next one after them. */
static const mari_built_transition *start_due_transitions(double *until, layer_update *work)
{
    for (int taken = 0; taken < most_transitions_at_once; taken++) {
        const mari_built_transition *transition = next_transition(until, work);
        if (!transition || *until > work->view.playback->active[0].head.time) return transition;
        start_transition(work, transition);
    }
    *until = INFINITY;
    return NULL;
}

static double interval_length(const layer_update *work, double whole)
{
    const mari_playback *playback = work->view.playback;
    double length = whole - work->elapsed;
    if (length > longest_blend && mari_playback_is_blending(&work->view)) {
        length = fmin(length, fmax(longest_blend, whole / most_blend_intervals));
    }
    double fade_left = playback->fade_seconds - playback->fade_age;
    return playback->fade_seconds > 0.0f && fade_left < length ? fade_left : length;
}

static mari_transform update_layer(layer_update *work, double seconds)
{
    mari_transform travel = mari_transform_identity();
    for (bool first = true, last = false; !last; first = false) {
        double until;
        const mari_built_transition *transition = start_due_transitions(&until, work);
        double length = interval_length(work, seconds);
        mari_interval interval = mari_playback_advance(&work->view, length, until, work->character);
        travel = first ? interval.travel : mari_transform_mul(travel, interval.travel);
        last = interval.seconds >= seconds - work->elapsed;
        work->elapsed += interval.seconds;
        work->clip_seconds += interval.seconds * interval.clip_share;
        if (transition && interval.reached_until) start_transition(work, transition);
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

/* The travel of the layers below keeps the same weight as their pose does. */
static void blend_travel_over(mari_transform *below, mari_transform travel,
                              const layer_update *work)
{
    const mari_transform still = mari_transform_identity();
    float weight = mari_playback_weight(&work->view);
    if (weight < 1.0f) travel = mari_transform_lerp(still, travel, weight);
    if (work->view.index == 0) {
        *below = travel;
        return;
    }
    bool covers = work->view.layer->pose_layer.blend != MARI_BLEND_ADDITIVE && work->elapsed > 0.0;
    float cover = covers ? weight * (float)(work->clip_seconds / work->elapsed) : 0.0f;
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
    for (int layer = 0; layer < machine->layer_count; layer++) {
        layer_update work = {character, machine, scratch,
                             .view = mari_view_playback(memory, machine, layer)};
        mari_transform travel = update_layer(&work, seconds);
        used_triggers |= work.used_triggers;
        if (work.view.layer->travels) blend_travel_over(&character->travel, travel, &work);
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
    int count = mari_playbacks_to_pose_layers(layers, known, machine);
    if (known->inertia_seconds > 0.0f) layers[count++] = mari_inertia_layer(known, machine);
    return count;
}
