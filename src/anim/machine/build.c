/* Checks the description of a machine, and looks up its names. */
#include "anim/machine/machine.h"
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
                     "there are %d %s; give %d to %d", count, what, least, most);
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
                             "parameter %d needs a name of its own, a finite value, and seconds "
                             "that are not negative",
                             i);
        }
        parameter->name = mari_arena_string(build->arena, parameter->name);
        if (!parameter->name) return mari_arena_fail(build->arena, build->error);
        build->machine->parameter_count++;
    }
    return true;
}

static int find_stop(const mari_stop *stops, int count, const char *name)
{
    for (int i = 0; i < count; i++) {
        if (strcmp(stops[i].name, name) == 0) return i;
    }
    return MARI_NONE;
}

static bool add_stop(mari_stop *stops, int index, builder *build, const mari_machine_state *state)
{
    mari_stop *stop = &stops[index];
    if (!state->name || find_stop(stops, index, state->name) != MARI_NONE) {
        return mari_fail(build->error, MARI_ERROR_INVALID, "state %d needs a name of its own",
                         index);
    }
    stop->name = mari_arena_string(build->arena, state->name);
    if (!mari_arena_check(build->arena, build->error) ||
        !mari_parameter_look_up(&stop->speed_parameter, state->speed_parameter, build->desc,
                                build->error) ||
        !mari_tree_build(&stop->tree, build->arena, &state->motion, build->desc, build->error)) {
        mari_error_prefix(build->error, "state \"%s\"", state->name);
        return false;
    }
    for (int i = 0; i < stop->tree.leaf_count; i++) {
        const mari_clip *clip = stop->tree.leaves[i].clip;
        build->machine->scalar_count = mari_max_int(
            build->machine->scalar_count, clip ? mari_clip_describe(clip)->scalar_count : 0);
    }
    return true;
}

static bool look_up_stop(int *stop, const mari_graph *graph, const char *name, mari_error *error)
{
    *stop = name ? find_stop(graph->stops, graph->stop_count, name) : MARI_NONE;
    if (!name || *stop != MARI_NONE) return true;
    mari_suggestion nearest = {0};
    for (int i = 0; i < graph->stop_count; i++) {
        mari_text_suggest(&nearest, name, graph->stops[i].name);
    }
    return mari_fail(error, MARI_ERROR_INVALID, "there is no state \"%s\"; there is \"%s\"", name,
                     nearest.text ? nearest.text : graph->stops[0].name);
}

static bool add_tests(mari_route *route, builder *build, const mari_transition *transition)
{
    mari_test *tests = MARI_NEW(build->arena, mari_test, transition->condition_count);
    if (!tests) return mari_arena_fail(build->arena, build->error);
    route->test_count = transition->condition_count;
    route->tests = tests;
    for (int i = 0; i < route->test_count; i++) {
        const mari_condition *condition = &transition->conditions[i];
        if (!condition->parameter || (unsigned)condition->comparison > MARI_IS_UNEQUAL ||
            !isfinite(condition->value)) {
            return mari_fail(build->error, MARI_ERROR_INVALID,
                             "a condition needs a parameter, a comparison and a finite value");
        }
        tests[i] = (mari_test){0, condition->comparison, condition->value};
        if (!mari_parameter_look_up(&tests[i].parameter, condition->parameter, build->desc,
                                    build->error)) {
            return false;
        }
        if (!build->desc->parameters[tests[i].parameter].is_trigger) continue;
        if (condition->comparison != MARI_IS_SET) {
            return mari_fail(build->error, MARI_ERROR_INVALID,
                             "the trigger \"%s\" can only be waited for, not compared",
                             condition->parameter);
        }
        route->triggers |= (uint64_t)1 << tests[i].parameter;
    }
    return true;
}

static bool add_route(mari_route *route, int index, builder *build, const mari_graph *graph,
                      const mari_transition *transition)
{
    if (!transition->to || !is_amount(transition->exit_time) || !is_amount(transition->seconds) ||
        !is_amount(transition->offset) || transition->condition_count < 0 ||
        (unsigned)transition->interruption > MARI_INTERRUPTED_BY_NONE) {
        return mari_fail(build->error, MARI_ERROR_INVALID,
                         "it needs a state to go to, and times that are not negative");
    }
    if (transition->condition_count == 0 && transition->exit_time == 0.0f) {
        return mari_fail(build->error, MARI_ERROR_INVALID,
                         "it would start at once; give it a condition or an exit time");
    }
    const int rivals[] = {graph->route_count, index, 0};
    *route = (mari_route){.exit_time = transition->exit_time,
                          .seconds = transition->seconds,
                          .offset = transition->offset,
                          .inertial = transition->inertial && transition->seconds > 0.0f,
                          .keep_phase = transition->keep_phase,
                          .rivals = rivals[transition->interruption]};
    build->inertial |= route->inertial;
    return look_up_stop(&route->from, graph, transition->from, build->error) &&
           look_up_stop(&route->to, graph, transition->to, build->error) &&
           add_tests(route, build, transition);
}

static bool leaves_stop(const mari_route *route, int stop)
{
    return route->from == MARI_NONE ? route->to != stop : route->from == stop;
}

static void list_routes(mari_stop *stop, int index, mari_arena *arena, const mari_graph *graph)
{
    int count = 0;
    for (int i = 0; i < graph->route_count; i++) count += leaves_stop(&graph->routes[i], index);
    int *routes = MARI_NEW(arena, int, count);
    for (int i = 0; routes && i < graph->route_count; i++) {
        if (leaves_stop(&graph->routes[i], index)) routes[stop->route_count++] = i;
    }
    stop->routes = routes;
}

static bool set_blending(mari_graph *graph, builder *build, const mari_machine_layer *layer)
{
    int joint_count = mari_skeleton_joint_count(build->desc->skeleton);
    bool sound = layer->weight >= 0.0f && layer->weight <= 1.0f && isfinite(layer->reference_time);
    for (int joint = 0; layer->mask && joint < joint_count; joint++) {
        sound &= layer->mask[joint] >= 0.0f && layer->mask[joint] <= 1.0f;
    }
    if (!sound) {
        return mari_fail(build->error, MARI_ERROR_INVALID,
                         "its weight and mask must be from 0 to 1, and its reference time finite");
    }
    graph->weight = layer->weight > 0.0f ? layer->weight : 1.0f;
    graph->pattern = (mari_layer){
        .blend = layer->additive ? MARI_BLEND_ADDITIVE : MARI_BLEND_WEIGHTED,
        .reference = layer->reference,
        .reference_time = layer->reference_time,
        .mask = layer->mask ? MARI_COPY(build->arena, float, layer->mask, joint_count) : NULL};
    return mari_machine_check_clip(layer->reference, build->desc, build->error) &&
           mari_parameter_look_up(&graph->weight_parameter, layer->weight_parameter, build->desc,
                                  build->error);
}

static bool add_graph(mari_graph *graph, builder *build, const mari_machine_layer *layer)
{
    if (!check_count(layer->state_count, 1, most_states, "states", build->error) ||
        !check_count(layer->transition_count, 0, most_transitions, "transitions", build->error)) {
        return false;
    }
    mari_stop *stops = MARI_NEW(build->arena, mari_stop, layer->state_count);
    mari_route *routes = MARI_NEW(build->arena, mari_route, layer->transition_count);
    *graph = (mari_graph){.name = mari_arena_string(build->arena, layer->name ? layer->name : ""),
                          .stop_count = layer->state_count,
                          .route_count = layer->transition_count,
                          .stops = stops,
                          .routes = routes,
                          .travels = layer->travels || layer == build->desc->layers};
    if (!mari_arena_check(build->arena, build->error) || !set_blending(graph, build, layer)) {
        return false;
    }
    int most_leaves = 0;
    for (int i = 0; i < graph->stop_count; i++) {
        if (!add_stop(stops, i, build, &layer->states[i])) return false;
        most_leaves = mari_max_int(most_leaves, stops[i].tree.leaf_count);
    }
    build->machine->most_pose_layers += MARI_MOST_PLAYS * most_leaves;
    for (int i = 0; i < graph->route_count; i++) {
        if (add_route(&routes[i], i, build, graph, &layer->transitions[i])) continue;
        mari_error_prefix(build->error, "transition %d", i);
        return false;
    }
    for (int i = 0; i < graph->stop_count; i++) list_routes(&stops[i], i, build->arena, graph);
    return mari_arena_check(build->arena, build->error);
}

static bool add_graphs(builder *build)
{
    const mari_machine_desc *desc = build->desc;
    mari_graph *graphs = MARI_NEW(build->arena, mari_graph, desc->layer_count);
    if (!graphs) return mari_arena_fail(build->arena, build->error);
    for (int i = 0; i < desc->layer_count; i++) {
        if (add_graph(&graphs[i], build, &desc->layers[i])) continue;
        mari_error_prefix(build->error, "layer %d", i);
        return false;
    }
    const float *no_scalars = MARI_NEW(build->arena, float, build->machine->scalar_count);
    for (int i = 0; i < desc->layer_count; i++) {
        if (desc->layers[i].joints_only) graphs[i].pattern.scalar_mask = no_scalars;
        build->machine->holds_scalars |= desc->layers[i].joints_only || build->inertial;
    }
    build->machine->graphs = graphs;
    build->machine->graph_count = desc->layer_count;
    return mari_arena_check(build->arena, build->error);
}

static bool lay_out_memory(builder *build)
{
    mari_machine *machine = build->machine;
    machine->dials_at =
        sizeof(mari_machine_memory) + (size_t)machine->graph_count * sizeof(mari_deck);
    machine->inertia_at = machine->dials_at + 2 * (size_t)machine->parameter_count * sizeof(float);
    size_t size = machine->inertia_at + (build->inertial ? mari_inertia_memory_size(machine) : 0);
    machine->memory_size = (size + 63) / 64 * 64;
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
    if (add_parameters(&build) && add_graphs(&build) && lay_out_memory(&build)) return machine;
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
    for (int i = 0; i < machine->graph_count; i++) {
        if (strcmp(machine->graphs[i].name, name) == 0) return i;
    }
    return MARI_NONE;
}

int mari_machine_find_state(const mari_machine *machine, int layer, const char *name)
{
    assert(layer >= 0 && layer < machine->graph_count);
    return find_stop(machine->graphs[layer].stops, machine->graphs[layer].stop_count, name);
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
