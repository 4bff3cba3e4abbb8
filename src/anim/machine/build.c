/* Checks the description of a machine, and looks up its names. */
#include "anim/machine/machine.h"
#include "base/cache.h"
#include "base/text.h"
#include "math/geometry.h"

#include <assert.h>
#include <string.h>

enum { most_states = 1024, most_transitions = 4096, most_step_events = 64, most_scalars = 1 << 16 };

typedef struct builder {
    mari_machine *machine;
    mari_arena *arena;
    const mari_machine_desc *desc;
    mari_error *error;
    bool inertial;
} builder;

static bool is_amount(float value)
{
    return value >= 0.0f && isfinite(value);
}

static bool check_count(int count, int least, int most, const char *what, mari_error *error)
{
    return (count >= least && count <= most) ||
           mari_fail(error, count > most ? MARI_ERROR_LIMIT : MARI_ERROR_INVALID,
                     "there are %d %s, but there must be %d to %d", count, what, least, most);
}

static bool add_parameters(builder *build)
{
    const mari_machine_desc *desc = build->desc;
    mari_parameter *parameters =
        MARI_COPY(build->arena, mari_parameter, desc->parameters, desc->parameter_count);
    if (!parameters) return mari_arena_fail(build->arena, build->error);
    build->machine->parameters = parameters;
    for (int i = 0; i < desc->parameter_count; i++) {
        mari_parameter *parameter = &parameters[i];
        if (!parameter->name || !isfinite(parameter->initial) || !is_amount(parameter->seconds) ||
            mari_machine_find_parameter(build->machine, parameter->name) != MARI_NONE) {
            return mari_fail(build->error, MARI_ERROR_INVALID,
                             "parameter %d needs a unique name, a finite value, and a time in "
                             "seconds that is not negative",
                             i);
        }
        parameter->name = mari_arena_string(build->arena, parameter->name);
        if (!parameter->name) return mari_arena_fail(build->arena, build->error);
        build->machine->parameter_count++;
    }
    return true;
}

static int find_state(const mari_built_state *states, int count, const char *name)
{
    for (int i = 0; i < count; i++) {
        if (strcmp(states[i].name, name) == 0) return i;
    }
    return MARI_NONE;
}

static bool add_state(mari_built_state *states, int index, builder *build,
                      const mari_machine_state *desc)
{
    mari_built_state *state = &states[index];
    if (!desc->name || find_state(states, index, desc->name) != MARI_NONE) {
        return mari_fail(build->error, MARI_ERROR_INVALID, "state %d needs a unique name", index);
    }
    state->name = mari_arena_string(build->arena, desc->name);
    if (!mari_arena_check(build->arena, build->error) ||
        !mari_parameter_look_up(&state->speed_parameter, desc->speed_parameter, build->desc,
                                build->error) ||
        !mari_tree_build(&state->tree, build->arena, &desc->motion, build->desc, build->error)) {
        mari_error_prefix(build->error, "state \"%s\"", desc->name);
        return false;
    }
    for (int i = 0; i < state->tree.leaf_count; i++) {
        const mari_clip *clip = state->tree.leaves[i].clip;
        build->machine->scalar_count = mari_max_int(
            build->machine->scalar_count, clip ? mari_clip_describe(clip)->scalar_count : 0);
    }
    return true;
}

static bool look_up_state(int *state, const mari_built_layer *layer, const char *name,
                          mari_error *error)
{
    *state = name ? find_state(layer->states, layer->state_count, name) : MARI_NONE;
    if (!name || *state != MARI_NONE) return true;
    mari_suggestion nearest = {0};
    for (int i = 0; i < layer->state_count; i++) {
        mari_text_suggest(&nearest, name, layer->states[i].name);
    }
    return mari_fail(error, MARI_ERROR_INVALID,
                     "there is no state \"%s\"; use the name of a state, such as \"%s\"", name,
                     nearest.text ? nearest.text : layer->states[0].name);
}

static bool add_conditions(mari_built_transition *transition, builder *build,
                           const mari_transition *desc)
{
    mari_built_condition *conditions =
        MARI_NEW(build->arena, mari_built_condition, desc->condition_count);
    if (!conditions) return mari_arena_fail(build->arena, build->error);
    transition->condition_count = desc->condition_count;
    transition->conditions = conditions;
    for (int i = 0; i < transition->condition_count; i++) {
        const mari_condition *condition = &desc->conditions[i];
        if (!condition->parameter || (unsigned)condition->comparison > MARI_IS_UNEQUAL ||
            !isfinite(condition->value)) {
            return mari_fail(build->error, MARI_ERROR_INVALID,
                             "a condition needs a parameter, a comparison and a finite value");
        }
        conditions[i] = (mari_built_condition){0, condition->comparison, condition->value};
        if (!mari_parameter_look_up(&conditions[i].parameter, condition->parameter, build->desc,
                                    build->error)) {
            return false;
        }
        if (!build->desc->parameters[conditions[i].parameter].is_trigger) continue;
        if (condition->comparison != MARI_IS_SET) {
            return mari_fail(build->error, MARI_ERROR_INVALID,
                             "\"%s\" is a trigger, so a condition cannot compare it with a value; "
                             "give only its name",
                             condition->parameter);
        }
        transition->triggers |= (uint64_t)1 << conditions[i].parameter;
    }
    return true;
}

static bool add_transition(mari_built_transition *transition, int index, builder *build,
                           const mari_built_layer *layer, const mari_transition *desc)
{
    if (!desc->to || !is_amount(desc->exit_time) || !is_amount(desc->seconds) ||
        !is_amount(desc->offset) || desc->condition_count < 0 ||
        (unsigned)desc->interruption > MARI_INTERRUPTED_BY_NONE) {
        return mari_fail(build->error, MARI_ERROR_INVALID,
                         "it needs a destination state, and its times must not be negative");
    }
    if (desc->condition_count == 0 && desc->exit_time == 0.0f) {
        return mari_fail(build->error, MARI_ERROR_INVALID,
                         "it would start immediately; give it a condition or an exit time");
    }
    const int interrupters[] = {layer->transition_count, index, 0};
    *transition = (mari_built_transition){.exit_time = desc->exit_time,
                                          .seconds = desc->seconds,
                                          .offset = desc->offset,
                                          .inertial = desc->inertial && desc->seconds > 0.0f,
                                          .keep_phase = desc->keep_phase,
                                          .interrupter_count = interrupters[desc->interruption]};
    build->inertial |= transition->inertial;
    return look_up_state(&transition->from, layer, desc->from, build->error) &&
           look_up_state(&transition->to, layer, desc->to, build->error) &&
           add_conditions(transition, build, desc);
}

static bool leaves_state(const mari_built_transition *transition, int state)
{
    return transition->from == MARI_NONE ? transition->to != state : transition->from == state;
}

static void list_transitions(mari_built_state *state, int index, mari_arena *arena,
                             const mari_built_layer *layer)
{
    int count = 0;
    for (int i = 0; i < layer->transition_count; i++)
        count += leaves_state(&layer->transitions[i], index);
    int *transitions = MARI_NEW(arena, int, count);
    for (int i = 0; transitions && i < layer->transition_count; i++) {
        if (leaves_state(&layer->transitions[i], index)) transitions[state->transition_count++] = i;
    }
    state->transitions = transitions;
}

static bool set_blending(mari_built_layer *layer, builder *build, const mari_machine_layer *desc)
{
    int joint_count = mari_skeleton_joint_count(build->desc->skeleton);
    bool sound = desc->weight >= 0.0f && desc->weight <= 1.0f && isfinite(desc->reference_time);
    for (int joint = 0; desc->mask && joint < joint_count; joint++) {
        sound &= desc->mask[joint] >= 0.0f && desc->mask[joint] <= 1.0f;
    }
    if (!sound) {
        return mari_fail(build->error, MARI_ERROR_INVALID,
                         "its weight and mask must be from 0 to 1, and its reference time finite");
    }
    layer->weight = desc->weight > 0.0f ? desc->weight : 1.0f;
    layer->pose_layer = (mari_layer){
        .blend = desc->additive ? MARI_BLEND_ADDITIVE : MARI_BLEND_WEIGHTED,
        .reference = desc->reference,
        .reference_time = desc->reference_time,
        .mask = desc->mask ? MARI_COPY(build->arena, float, desc->mask, joint_count) : NULL};
    return mari_machine_check_clip(desc->reference, build->desc, build->error) &&
           mari_parameter_look_up(&layer->weight_parameter, desc->weight_parameter, build->desc,
                                  build->error);
}

static bool add_layer(mari_built_layer *layer, builder *build, const mari_machine_layer *desc)
{
    if (!check_count(desc->state_count, 1, most_states, "states", build->error) ||
        !check_count(desc->transition_count, 0, most_transitions, "transitions", build->error)) {
        return false;
    }
    mari_built_state *states = MARI_NEW(build->arena, mari_built_state, desc->state_count);
    mari_built_transition *transitions =
        MARI_NEW(build->arena, mari_built_transition, desc->transition_count);
    *layer =
        (mari_built_layer){.name = mari_arena_string(build->arena, desc->name ? desc->name : ""),
                           .state_count = desc->state_count,
                           .transition_count = desc->transition_count,
                           .states = states,
                           .transitions = transitions,
                           .travels = desc->travels || desc == build->desc->layers};
    if (!mari_arena_check(build->arena, build->error) || !set_blending(layer, build, desc)) {
        return false;
    }
    int most_leaves = 0;
    for (int i = 0; i < layer->state_count; i++) {
        if (!add_state(states, i, build, &desc->states[i])) return false;
        most_leaves = mari_max_int(most_leaves, states[i].tree.leaf_count);
    }
    build->machine->most_pose_layers += MARI_MOST_ACTIVE_STATES * most_leaves;
    for (int i = 0; i < layer->transition_count; i++) {
        if (add_transition(&transitions[i], i, build, layer, &desc->transitions[i])) continue;
        mari_error_prefix(build->error, "transition %d", i);
        return false;
    }
    for (int i = 0; i < layer->state_count; i++)
        list_transitions(&states[i], i, build->arena, layer);
    return mari_arena_check(build->arena, build->error);
}

static bool add_layers(builder *build)
{
    const mari_machine_desc *desc = build->desc;
    mari_built_layer *layers = MARI_NEW(build->arena, mari_built_layer, desc->layer_count);
    if (!layers) return mari_arena_fail(build->arena, build->error);
    for (int i = 0; i < desc->layer_count; i++) {
        if (add_layer(&layers[i], build, &desc->layers[i])) continue;
        mari_error_prefix(build->error, "layer %d", i);
        return false;
    }
    const float *no_scalars = MARI_NEW(build->arena, float, build->machine->scalar_count);
    for (int i = 0; i < desc->layer_count; i++) {
        if (desc->layers[i].joints_only) layers[i].pose_layer.scalar_mask = no_scalars;
        build->machine->holds_scalars |= desc->layers[i].joints_only || build->inertial;
    }
    build->machine->layers = layers;
    build->machine->layer_count = desc->layer_count;
    return mari_arena_check(build->arena, build->error);
}

static bool lay_out_memory(builder *build)
{
    mari_machine *machine = build->machine;
    machine->values_at =
        sizeof(mari_machine_memory) + (size_t)machine->layer_count * sizeof(mari_playback);
    machine->inertia_at = machine->values_at + 2 * (size_t)machine->parameter_count * sizeof(float);
    size_t size = machine->inertia_at + (build->inertial ? mari_inertia_memory_size(machine) : 0);
    machine->memory_size = mari_whole_cache_lines(size);
    if (!build->inertial) return true;
    machine->most_pose_layers++;
    mari_poser_options options = {.scalar_count = machine->scalar_count,
                                  .allocator = build->arena->allocator};
    machine->poser = mari_poser_create(machine->skeleton, &options, build->error);
    return machine->poser != NULL;
}

static bool check_counts(const mari_machine_desc *desc, mari_error *error)
{
    assert(desc->skeleton);
    if (!check_count(desc->parameter_count, 0, MARI_MACHINE_MAX_PARAMETERS, "parameters", error) ||
        !check_count(desc->layer_count, 1, MARI_MACHINE_MAX_LAYERS, "layers", error) ||
        !check_count(desc->scalar_count, 0, most_scalars, "scalars", error) ||
        !check_count(desc->step_event_count, 0, most_step_events, "step events", error)) {
        return false;
    }
    for (int i = 0; i < desc->step_event_count; i++) {
        if (desc->step_events[i]) continue;
        return mari_fail(error, MARI_ERROR_INVALID, "step event %d has no name", i);
    }
    return true;
}

mari_machine *mari_machine_create(const mari_machine_desc *desc, const mari_allocator *allocator,
                                  mari_error *error)
{
    if (!check_counts(desc, error)) return NULL;
    mari_arena arena = mari_arena_begin(allocator, SIZE_MAX);
    mari_machine *machine = MARI_NEW(&arena, mari_machine, 1);
    if (!machine) {
        mari_arena_explain(&arena, error);
        return NULL;
    }
    *machine = (mari_machine){arena, desc->skeleton, .scalar_count = desc->scalar_count};
    builder build = {machine, &machine->arena, desc, .error = error};
    if (add_parameters(&build) && add_layers(&build) && lay_out_memory(&build)) return machine;
    mari_machine_destroy(machine);
    return NULL;
}

void mari_machine_destroy(mari_machine *machine)
{
    if (!machine) return;
    mari_poser_destroy(machine->poser);
    mari_arena_release(&machine->arena);
}

int mari_machine_find_parameter(const mari_machine *machine, const char *name)
{
    for (int i = 0; i < machine->parameter_count; i++) {
        if (strcmp(machine->parameters[i].name, name) == 0) return i;
    }
    return MARI_NONE;
}

int mari_machine_find_layer(const mari_machine *machine, const char *name)
{
    for (int i = 0; i < machine->layer_count; i++) {
        if (strcmp(machine->layers[i].name, name) == 0) return i;
    }
    return MARI_NONE;
}

int mari_machine_find_state(const mari_machine *machine, int layer, const char *name)
{
    assert(layer >= 0 && layer < machine->layer_count);
    return find_state(machine->layers[layer].states, machine->layers[layer].state_count, name);
}

size_t mari_machine_memory_size(const mari_machine *machine)
{
    return machine->memory_size;
}

size_t mari_machine_scratch_size(const mari_machine *machine)
{
    return machine->poser ? mari_inertia_scratch_size(machine) : 1;
}

int mari_machine_most_pose_layers(const mari_machine *machine)
{
    return machine->most_pose_layers;
}
