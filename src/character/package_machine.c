/* The description of a state machine, in a package. */
#include "anim/skeleton.h"
#include "character/package.h"

static const mari_clip *code_clip(mari_codec *codec, const mari_clip *clip,
                                  const mari_package_info *info)
{
    int index = clip ? 0 : MARI_NONE;
    while (clip && index < info->clip_count && info->clips[index] != clip) index++;
    index = mari_codec_int(codec, index);
    mari_codec_expect(codec, index >= MARI_NONE && index < info->clip_count,
                      "it plays a clip that is not in the package");
    return mari_codec_is_sound(codec) && index != MARI_NONE ? info->clips[index] : NULL;
}

static void code_node(mari_codec *codec, mari_blend_node *node, const mari_package_info *info,
                      int depth)
{
    if (!mari_codec_expect(codec, depth <= MARI_MACHINE_MAX_DEPTH,
                           "its blends are nested too deeply"))
        return;
    node->clip = code_clip(codec, node->clip, info);
    MARI_CODE_FIELDS(codec, node->position, "ff");
    MARI_CODE_FIELDS(codec, node->speed, "f");
    MARI_CODE_FIELDS(codec, node->own_time, "b");
    MARI_CODE_FIELDS(codec, node->directional, "b");
    node->x = mari_codec_text(codec, node->x, true);
    node->y = mari_codec_text(codec, node->y, true);
    mari_blend_node *children = MARI_CODE_LIST(codec, node->children, node->child_count);
    for (int i = 0; i < node->child_count; i++) code_node(codec, &children[i], info, depth + 1);
}

static void code_transition(mari_codec *codec, mari_transition *transition)
{
    transition->from = mari_codec_text(codec, transition->from, true);
    transition->to = mari_codec_text(codec, transition->to, false);
    MARI_CODE_FIELDS(codec, transition->exit_time, "f");
    MARI_CODE_FIELDS(codec, transition->seconds, "f");
    MARI_CODE_FIELDS(codec, transition->offset, "f");
    MARI_CODE_FIELDS(codec, transition->inertial, "b");
    MARI_CODE_FIELDS(codec, transition->keep_phase, "b");
    MARI_CODE_FIELDS(codec, transition->interruption, "2");
    mari_condition *conditions =
        MARI_CODE_LIST(codec, transition->conditions, transition->condition_count);
    for (int i = 0; i < transition->condition_count; i++) {
        conditions[i].parameter = mari_codec_text(codec, conditions[i].parameter, false);
        MARI_CODE_FIELDS(codec, conditions[i].comparison, "7");
        MARI_CODE_FIELDS(codec, conditions[i].value, "f");
    }
}

static void code_layer(mari_codec *codec, mari_machine_layer *layer, const mari_package_info *info)
{
    layer->name = mari_codec_text(codec, layer->name, true);
    layer->weight_parameter = mari_codec_text(codec, layer->weight_parameter, true);
    MARI_CODE_FIELDS(codec, layer->weight, "f");
    MARI_CODE_FIELDS(codec, layer->joints_only, "b");
    MARI_CODE_FIELDS(codec, layer->travels, "b");
    MARI_CODE_FIELDS(codec, layer->additive, "b");
    layer->reference = code_clip(codec, layer->reference, info);
    MARI_CODE_FIELDS(codec, layer->reference_time, "f");
    if (mari_codec_flag(codec, layer->mask)) {
        MARI_CODE_ARRAY(codec, layer->mask, info->character.skeleton->joint_count, "f");
    }
    mari_machine_state *states = MARI_CODE_LIST(codec, layer->states, layer->state_count);
    for (int i = 0; i < layer->state_count; i++) {
        states[i].name = mari_codec_text(codec, states[i].name, false);
        states[i].speed_parameter = mari_codec_text(codec, states[i].speed_parameter, true);
        code_node(codec, &states[i].motion, info, 0);
    }
    mari_transition *transitions =
        MARI_CODE_LIST(codec, layer->transitions, layer->transition_count);
    for (int i = 0; i < layer->transition_count; i++) code_transition(codec, &transitions[i]);
}

void mari_package_code_machine(mari_codec *codec, mari_package_contents *contents)
{
    mari_machine_desc *machine = &contents->machine;
    machine->step_event_count = mari_codec_int(codec, machine->step_event_count);
    machine->step_events = mari_codec_texts(codec, machine->step_events, machine->step_event_count);
    mari_parameter *parameters =
        MARI_CODE_LIST(codec, machine->parameters, machine->parameter_count);
    for (int i = 0; i < machine->parameter_count; i++) {
        parameters[i].name = mari_codec_text(codec, parameters[i].name, false);
        MARI_CODE_FIELDS(codec, parameters[i].initial, "f");
        MARI_CODE_FIELDS(codec, parameters[i].is_trigger, "b");
        MARI_CODE_FIELDS(codec, parameters[i].seconds, "f");
    }
    mari_machine_layer *layers = MARI_CODE_LIST(codec, machine->layers, machine->layer_count);
    for (int i = 0; i < machine->layer_count; i++) code_layer(codec, &layers[i], &contents->info);
}
