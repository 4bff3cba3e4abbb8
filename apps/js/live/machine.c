/* A machine that can also play any clip on any layer. */
#include "live.h"

#include <math.h>
#include <string.h>

/* Seconds. A clip that is no loop gives way over this, and has done so as it ends. */
static const float fade_out = 0.25f;

typedef struct extender {
    mari_arena *arena;
    mari_machine_desc desc;
    mari_parameter *parameters;
} extender;

static void *with_room(mari_arena *arena, const void *items, int count, int more, size_t size)
{
    void *copy = mari_arena_alloc(arena, (size_t)(count + more), size);
    return copy && count ? memcpy(copy, items, (size_t)count * size) : copy;
}

/* A factor that starts at 1. Its name is one that no file holds. NULL when the machine is full. */
static const char *add_factor(extender *machine, int *number)
{
    *number = MARI_NONE;
    if (machine->desc.parameter_count == MARI_MACHINE_MAX_PARAMETERS) return NULL;
    *number = machine->desc.parameter_count++;
    const char *name = mari_arena_format(machine->arena, "\xff%d", *number);
    machine->parameters[*number] = (mari_parameter){name, .initial = 1.0f};
    return name;
}

static int find_parameter(const extender *machine, const char *name)
{
    int number = 0;
    while (strcmp(machine->parameters[number].name, name) != 0) number++;
    return number;
}

static bool extend_layer(extender *machine, mari_machine_layer *layer, bool returns)
{
    int clip_count = live.info->clip_count, factors[2]; /* of the speed and of the weight */
    mari_arena *arena = machine->arena;
    mari_machine_state *states =
        with_room(arena, layer->states, layer->state_count, clip_count, sizeof *states);
    mari_transition *transitions = with_room(arena, layer->transitions, layer->transition_count,
                                             clip_count, sizeof *transitions);
    const char *speed = add_factor(machine, &factors[0]);
    if (!states || !transitions || arena->failure != MARI_OK) return false;
    if (layer->weight_parameter) {
        factors[1] = find_parameter(machine, layer->weight_parameter);
    } else {
        layer->weight_parameter = add_factor(machine, &factors[1]);
    }
    live_tell("layers", 't', layer->name ? layer->name : "", 0);
    live_tell("layerFactors", 'i', factors, MARI_COUNT_OF(factors));
    live_tell("stateCounts", 'i', &layer->state_count, 1);
    for (int i = 0; i < layer->state_count; i++) live_tell("states", 't', states[i].name, 0);
    for (int i = 0; i < clip_count; i++) {
        const mari_clip_info *clip = mari_clip_describe(live.info->clips[i]);
        const char *name = mari_arena_format(arena, "\xff%d", i);
        states[layer->state_count++] =
            (mari_machine_state){name, {.clip = live.info->clips[i]}, speed};
        if (clip->loops || !returns) continue;
        transitions[layer->transition_count++] = (mari_transition){
            name, states[0].name, .seconds = fade_out,
            .exit_time = 1.0f - fade_out / fmaxf(clip->duration, 2.0f * fade_out)};
    }
    layer->states = states;
    layer->transitions = transitions;
    return arena->failure == MARI_OK;
}

mari_machine *live_machine_create(mari_arena *arena, const live_layer *added, int added_count)
{
    static const mari_machine_state rest = {.name = "rest"};
    const mari_character_desc *character = &live.info->character;
    extender machine = {arena, .desc = live.package->contents.machine};
    mari_machine_desc *desc = &machine.desc;
    if (!character->machine) *desc = (mari_machine_desc){0};
    desc->skeleton = character->skeleton;
    desc->scalar_count = character->expression_count + character->morph_count;
    desc->parameters = machine.parameters =
        with_room(arena, desc->parameters, desc->parameter_count, MARI_MACHINE_MAX_PARAMETERS,
                  sizeof *desc->parameters);
    mari_machine_layer *layers =
        with_room(arena, desc->layers, desc->layer_count, added_count + 1, sizeof *layers);
    if (!mari_arena_check(arena, &live.error)) return NULL;
    for (int i = 0; i < desc->parameter_count; i++) {
        live_tell("parameters", 't', desc->parameters[i].name, 0);
    }
    desc->layers = layers;
    if (!character->machine)
        layers[desc->layer_count++] = (mari_machine_layer){"body", 1, .states = &rest};
    for (int i = 0; i < added_count; i++) {
        layers[desc->layer_count++] =
            (mari_machine_layer){mari_arena_format(arena, "added %d", i), 1, &rest,
                                 .mask = added[i].mask, .additive = added[i].additive};
    }
    for (int i = 0; i < desc->layer_count; i++) {
        if (extend_layer(&machine, &layers[i], i > 0 || character->machine)) continue;
        mari_arena_explain(arena, &live.error);
        return NULL;
    }
    return mari_machine_create(desc, NULL, &live.error);
}
