#include "formats/json/machine.h"

#include "asset/names.h"
#include "base/number.h"
#include "base/text.h"
#include "support/stored.h"
#include "support/unicode.h"

#include "math/elementary.h"
#include "support/known_member.h"
#include <string.h>

typedef struct reader {
    mari_arena *arena;
    const mari_package_info *package;
    mari_error *error;
    int depth; /* of blends */
} reader;

/* A member of a JSON object, and the field of a description that it fills. */
typedef struct member {
    const char *name;
    bool (*read)(void *field, const json_t *value, reader *from);
    size_t offset;
} member;

typedef bool item_reader(void *item, const json_t *value, reader *from);

static bool expect(bool is_right, const char *what, const reader *from)
{
    return is_right || mari_fail(from->error, MARI_ERROR_CORRUPT, "must be %s", what);
}

static bool read_float(void *field, const json_t *value, reader *from)
{
    bool fits = json_is_number(value) && fabs(json_number_value(value)) <= 1e9;
    if (fits) *(float *)field = (float)json_number_value(value);
    return expect(fits, "a number no larger than a billion", from);
}

/* In a description 0 stands for 1, which would surprise whoever wrote it in a file. */
static bool read_factor(void *field, const json_t *value, reader *from)
{
    return read_float(field, value, from) &&
           expect(*(float *)field > 0.0f, "above 0; to reach 0, use a parameter", from);
}

static bool read_flag(void *field, const json_t *value, reader *from)
{
    *(bool *)field = json_is_true(value);
    return expect(json_is_boolean(value), "true or false", from);
}

static bool read_text(void *field, const json_t *value, reader *from)
{
    if (!expect(json_is_string(value), "text", from)) return false;
    *(const char **)field = mari_arena_string(from->arena, json_string_value(value));
    return mari_arena_check(from->arena, from->error);
}

static bool read_clip(void *field, const json_t *value, reader *from)
{
    if (!expect(json_is_string(value), "the name of a clip", from)) return false;
    const char *wanted = json_string_value(value), *known = "none";
    const char *composed = mari_text_composed(from->arena, wanted);
    for (int i = 0; i < from->package->clip_count && known && composed; i++) {
        const char *name = mari_clip_describe(from->package->clips[i])->name;
        *(const mari_clip **)field = from->package->clips[i];
        if (strcmp(name, wanted) == 0 || strcmp(name, composed) == 0) return true;
        known = mari_names_append(from->arena, known, i, name);
    }
    return mari_arena_check(from->arena, from->error) &&
           mari_fail(from->error, MARI_ERROR_INVALID, "there is no clip \"%s\"; there are: %s",
                     wanted, known);
}

/* `members` ends with one that has no name. */
static bool read_object(void *target, const json_t *object, const member *members, reader *from)
{
    if (!expect(json_is_object(object), "an object", from)) return false;
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value) {
        int row = mari_known_member(key, members, sizeof *members, MARI_ERROR_CORRUPT, from->error);
        if (row == MARI_NONE) return false;
        const member *known = &members[row];
        if (!known->read || known->read((char *)target + known->offset, value, from)) continue;
        mari_error_prefix(from->error, "%s", key);
        return false;
    }
    return true;
}

/* NULL on failure. */
static void *read_list(int *count, const json_t *list, size_t size, item_reader *read, reader *from)
{
    if (!expect(json_is_array(list) && json_array_size(list) <= INT16_MAX, "a list", from))
        return NULL;
    *count = (int)json_array_size(list);
    char *items = mari_arena_alloc(from->arena, (size_t)*count, size);
    if (!mari_arena_check(from->arena, from->error)) return NULL;
    for (int i = 0; i < *count; i++) {
        if (read(items + (size_t)i * size, json_array_get(list, (size_t)i), from)) continue;
        mari_error_prefix(from->error, "item %d", i);
        return NULL;
    }
    return items;
}

/* Defines read_<list>, for a member whose offset is that of the whole struct. */
#define LIST_READER(type, list, count, read_item)                                                  \
    static bool read_##list(void *field, const json_t *value, reader *from)                        \
    {                                                                                              \
        ((type *)field)->list = read_list(&((type *)field)->count, value,                          \
                                          sizeof *((type *)field)->list, read_item, from);         \
        return ((type *)field)->list != NULL;                                                      \
    }

static bool read_position(void *field, const json_t *value, reader *from)
{
    mari_vec2 *position = field;
    if (!json_is_array(value)) return read_float(&position->x, value, from);
    return expect(json_array_size(value) == 2, "a number, or a list of two numbers", from) &&
           read_float(&position->x, json_array_get(value, 0), from) &&
           read_float(&position->y, json_array_get(value, 1), from);
}

static item_reader read_child;
LIST_READER(mari_blend_node, children, child_count, read_child)

/* A child with no position lies at its clip's own speed, or in two dimensions its velocity. */
static bool place_children(mari_blend_node *node, const json_t *object, reader *from)
{
    for (int i = 0; i < node->child_count; i++) {
        mari_blend_node *child = (mari_blend_node *)&node->children[i];
        const json_t *written = json_array_get(json_object_get(object, "children"), (size_t)i);
        if (json_object_get(written, "at")) continue;
        if (!child->clip) {
            return mari_fail(from->error, MARI_ERROR_CORRUPT, "child %d needs a position, \"at\"",
                             i);
        }
        float duration = mari_clip_describe(child->clip)->duration;
        float pace =
            duration > 0.0f ? (child->speed > 0.0f ? child->speed : 1.0f) / duration : 0.0f;
        mari_vec3 way = mari_clip_travel(child->clip, 0.0, duration).translation;
        child->position = node->y ? (mari_vec2){way.x * pace, way.z * pace}
                                  : (mari_vec2){mari_hypotf(way.x, way.z) * pace, 0.0f};
    }
    return true;
}

/* `at` is where the node lies in the struct that is filled. */
#define NODE_MEMBERS(at)                                                                           \
    {"clip", read_clip, (at) + offsetof(mari_blend_node, clip)},                                   \
        {"speed", read_factor, (at) + offsetof(mari_blend_node, speed)},                           \
        {"ownTime", read_flag, (at) + offsetof(mari_blend_node, own_time)},                        \
        {"x", read_text, (at) + offsetof(mari_blend_node, x)},                                     \
        {"y", read_text, (at) + offsetof(mari_blend_node, y)},                                     \
        {"directional", read_flag, (at) + offsetof(mari_blend_node, directional)},                 \
    {                                                                                              \
        "children", read_children, (at)                                                            \
    }

static bool read_child(void *item, const json_t *value, reader *from)
{
    static const member members[] = {
        NODE_MEMBERS(0), {"at", read_position, offsetof(mari_blend_node, position)}, {0}};
    if (from->depth == MARI_MACHINE_MAX_DEPTH) {
        return mari_fail(from->error, MARI_ERROR_LIMIT, "blends can be nested at most %d deep",
                         from->depth);
    }
    from->depth++;
    bool done = read_object(item, value, members, from) && place_children(item, value, from);
    from->depth--;
    return done;
}

static bool read_state(void *item, const json_t *value, reader *from)
{
    static const member members[] = {
        {"name", read_text, offsetof(mari_machine_state, name)},
        {"speedParameter", read_text, offsetof(mari_machine_state, speed_parameter)},
        NODE_MEMBERS(offsetof(mari_machine_state, motion)),
        {0}};
    return read_object(item, value, members, from) &&
           place_children(&((mari_machine_state *)item)->motion, value, from);
}

/* "jump", "!grounded" or "speed >= 0.1". */
static bool read_condition(void *item, const json_t *value, reader *from)
{
    static const struct {
        const char *sign;
        mari_comparison comparison;
    } signs[] = {{">=", MARI_IS_AT_LEAST}, {"<=", MARI_IS_AT_MOST}, {"==", MARI_IS_EQUAL},
                 {"!=", MARI_IS_UNEQUAL},  {">", MARI_IS_ABOVE},    {"<", MARI_IS_BELOW}};
    static const char form[] = "a condition such as \"jump\", \"!grounded\" or \"speed >= 0.1\"";
    if (!expect(json_is_string(value), form, from)) return false;
    mari_condition *condition = item;
    const char *name = json_string_value(value);
    bool negated = *name == '!';
    name += negated;
    size_t length = strcspn(name, "<>=!");
    const char *rest = name + length;
    while (length > 0 && name[length - 1] == ' ') length--;
    condition->parameter = mari_arena_text(from->arena, name, length);
    condition->comparison = negated ? MARI_IS_CLEAR : MARI_IS_SET;
    bool understood = !*rest;
    for (int i = 0; i < MARI_COUNT_OF(signs) && !understood && !negated; i++) {
        if (!mari_text_starts_with(rest, signs[i].sign)) continue;
        const char *digits = rest + strlen(signs[i].sign);
        double number = 0.0;
        understood =
            mari_number_from_string(&number, digits + strspn(digits, " ")) && fabs(number) <= 1e9;
        condition->comparison = signs[i].comparison;
        condition->value = understood ? (float)number : 0.0f;
    }
    return mari_arena_check(from->arena, from->error) && expect(understood, form, from);
}

LIST_READER(mari_transition, conditions, condition_count, read_condition)

static bool read_interruption(void *field, const json_t *value, reader *from)
{
    static const char *const names[] = {"any", "earlier", "none"};
    for (int i = 0; json_is_string(value) && i < MARI_COUNT_OF(names); i++) {
        *(mari_interruption *)field = (mari_interruption)i;
        if (strcmp(names[i], json_string_value(value)) == 0) return true;
    }
    return expect(false, "\"any\", \"earlier\" or \"none\"", from);
}

static bool read_transition(void *item, const json_t *value, reader *from)
{
    static const member members[] = {
        {"from", read_text, offsetof(mari_transition, from)},
        {"to", read_text, offsetof(mari_transition, to)},
        {"when", read_conditions, 0},
        {"exitTime", read_float, offsetof(mari_transition, exit_time)},
        {"seconds", read_float, offsetof(mari_transition, seconds)},
        {"offset", read_float, offsetof(mari_transition, offset)},
        {"inertial", read_flag, offsetof(mari_transition, inertial)},
        {"keepPhase", read_flag, offsetof(mari_transition, keep_phase)},
        {"interruptedBy", read_interruption, offsetof(mari_transition, interruption)},
        {0}};
    return read_object(item, value, members, from);
}

static int find_joint(const mari_character_desc *character, const char *name)
{
    int bone = character->humanoid ? mari_bone_find(name) : MARI_NONE;
    int joint = bone == MARI_NONE ? MARI_NONE : character->humanoid->joints[bone];
    return joint == MARI_NONE ? mari_skeleton_find(character->skeleton, name) : joint;
}

/* A joint that is not named has its parent's weight, so the order of the names does not matter. */
static bool read_mask(void *field, const json_t *value, reader *from)
{
    const mari_character_desc *character = &from->package->character;
    int joint_count = mari_skeleton_joint_count(character->skeleton);
    float *mask = MARI_NEW(from->arena, float, joint_count);
    if (!mask) return mari_arena_fail(from->arena, from->error);
    if (!expect(json_is_object(value), "an object such as {\"spine\": 1}", from)) return false;
    for (int joint = 0; joint < joint_count; joint++) mask[joint] = NAN;
    const char *name;
    json_t *weight;
    json_object_foreach ((json_t *)value, name, weight) {
        int joint = find_joint(character, name);
        if (joint == MARI_NONE) {
            return mari_fail(from->error, MARI_ERROR_INVALID,
                             "there is no humanoid bone or joint \"%s\"; 'marionette inspect' "
                             "lists them",
                             name);
        }
        if (!read_float(&mask[joint], weight, from)) return false;
    }
    for (int joint = 0; joint < joint_count; joint++) {
        int parent = mari_skeleton_parent(character->skeleton, joint);
        if (isnan(mask[joint])) mask[joint] = parent == MARI_NONE ? 0.0f : mask[parent];
    }
    *(const float **)field = mask;
    return true;
}

LIST_READER(mari_machine_layer, states, state_count, read_state)
LIST_READER(mari_machine_layer, transitions, transition_count, read_transition)

static bool read_layer(void *item, const json_t *value, reader *from)
{
    static const member members[] = {
        {"states", read_states, 0},
        {"transitions", read_transitions, 0},
        {"name", read_text, offsetof(mari_machine_layer, name)},
        {"weight", read_factor, offsetof(mari_machine_layer, weight)},
        {"weightParameter", read_text, offsetof(mari_machine_layer, weight_parameter)},
        {"mask", read_mask, offsetof(mari_machine_layer, mask)},
        {"jointsOnly", read_flag, offsetof(mari_machine_layer, joints_only)},
        {"travels", read_flag, offsetof(mari_machine_layer, travels)},
        {"additive", read_flag, offsetof(mari_machine_layer, additive)},
        {"reference", read_clip, offsetof(mari_machine_layer, reference)},
        {"referenceTime", read_float, offsetof(mari_machine_layer, reference_time)},
        {0}};
    return read_object(item, value, members, from);
}

static bool read_parameter(void *item, const json_t *value, reader *from)
{
    static const member members[] = {{"name", read_text, offsetof(mari_parameter, name)},
                                     {"initial", read_float, offsetof(mari_parameter, initial)},
                                     {"trigger", read_flag, offsetof(mari_parameter, is_trigger)},
                                     {"seconds", read_float, offsetof(mari_parameter, seconds)},
                                     {0}};
    return read_object(item, value, members, from);
}

LIST_READER(mari_machine_desc, parameters, parameter_count, read_parameter)
LIST_READER(mari_machine_desc, layers, layer_count, read_layer)
LIST_READER(mari_machine_desc, step_events, step_event_count, read_text)

bool mari_machine_read(mari_machine_desc *desc, mari_arena *arena, mari_bytes text,
                       const mari_package_info *package, const mari_observer *observer,
                       mari_error *error)
{
    static const member members[] = {{"layers", read_layers, 0},
                                     {"parameters", read_parameters, 0},
                                     {"stepEvents", read_step_events, 0},
                                     {.name = "format"},
                                     {.name = "version"},
                                     {0}};
    const mari_character_desc *character = &package->character;
    *desc =
        (mari_machine_desc){.skeleton = character->skeleton,
                            .scalar_count = character->expression_count + character->morph_count};
    reader from = {arena, package, .error = error};
    static const mari_stored_format format = {"machine", .version = 1};
    json_t *root = mari_stored_parse(text, &format, NULL, observer, error);
    bool done = root && read_object(desc, root, members, &from);
    json_decref(root);
    return done;
}

mari_machine *mari_machine_from_json(mari_bytes text, const mari_package_info *package,
                                     const mari_allocator *allocator, mari_error *error)
{
    mari_arena arena = mari_arena_begin(allocator, SIZE_MAX);
    mari_machine_desc desc;
    mari_machine *machine = mari_machine_read(&desc, &arena, text, package, NULL, error)
                                ? mari_machine_create(&desc, allocator, error)
                                : NULL;
    mari_arena_release(&arena);
    return machine;
}
