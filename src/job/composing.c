#include "job/composing.h"

#include "base/text.h"
#include "formats/json/members.h"
#include "job/option_tables.h"
#include "math/geometry.h"
#include "support/unicode.h"
#include <string.h>

/* Seconds. */
static const float usual_ease = 0.3f, latest_time = 1e6f;

#define MEMBERS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Appends to one of the arrays that the settings hold. NULL when the arena refuses. */
#define GROWN(array, count, arena)                                                                 \
    mari_option_grow(arena, (const void *)(array), count, sizeof *(array))

/* Loaded clips have composed names. */
static bool add_clip_name(const char ***names, int count, const json_t *object, mari_arena *arena,
                          mari_error *error)
{
    const char *name, **grown = (const char **)GROWN(*names, count, arena);
    if (!grown) return mari_arena_fail(arena, error);
    if (!mari_member_name(&name, object, "clip", arena, error)) return false;
    grown[count] = mari_text_composed(arena, name);
    *names = grown;
    return mari_arena_check(arena, error);
}

static bool read_part(void *field, const json_t *object, mari_arena *arena, mari_error *error)
{
    mari_clip_settings *settings = field;
    mari_retarget_options *options = &settings->options;
    mari_clip_part *parts = GROWN(options->parts, options->part_count, arena),
                   part = {.blend = -1.0f};
    float cycles = 0.0f;
    if (!parts) return mari_arena_fail(arena, error);
    if (!mari_members_check(object, MEMBERS("clip", "cycles", "blend", "turn"), error) ||
        !add_clip_name(&settings->part_clips, options->part_count, object, arena, error) ||
        !mari_member_number(&cycles, 1.0f, 1000.0f, object, "cycles", error) ||
        !mari_member_number(&part.blend, 0.0f, 10.0f, object, "blend", error) ||
        !mari_member_number(&part.turn, -180.0f, 180.0f, object, "turn", error))
        return false;
    if (cycles != floorf(cycles))
        return mari_fail(error, MARI_ERROR_INVALID, "\"cycles\" must be a whole number");
    part.cycles = (int)cycles;
    part.turn *= MARI_RADIANS_PER_DEGREE;
    parts[options->part_count++] = part;
    options->parts = parts;
    return true;
}

static bool read_body(mari_layer_body *body, const json_t *object, mari_error *error)
{
    static const char *const names[] = {"upperBody", "head",  "arms",     "leftArm",
                                        "rightArm",  "hands", "leftHand", "rightHand"};
    const char *name =
        mari_json_string(object, "body", json_object_get(object, "body") ? "" : *names);
    for (int i = 0; i < MARI_COUNT_OF(names); i++) {
        *body = (mari_layer_body)i;
        if (strcmp(name, names[i]) == 0) return true;
    }
    return mari_fail(error, MARI_ERROR_INVALID,
                     "there is no part of the body called \"%s\"; give upperBody, head, arms, "
                     "leftArm, rightArm, hands, leftHand or rightHand",
                     name);
}

static bool read_range(float *start, float *end, float *ease, const json_t *object,
                       mari_error *error)
{
    return mari_member_seconds(start, end, object, "time", error) &&
           mari_member_number(ease, 0.0f, 60.0f, object, "ease", error) &&
           ((*start >= 0.0f && *start <= *end && *end <= latest_time) ||
            mari_fail(error, MARI_ERROR_INVALID,
                      "\"time\" must not be negative, and must not end before it starts"));
}

static bool read_layer(void *field, const json_t *object, mari_arena *arena, mari_error *error)
{
    mari_clip_settings *settings = field;
    mari_retarget_options *options = &settings->options;
    mari_clip_layer *layers = GROWN(options->layers, options->layer_count, arena);
    mari_clip_layer layer = {
        .weight = 1.0f, .timed = json_object_get(object, "time") != NULL, .ease = usual_ease};
    if (!layers) return mari_arena_fail(arena, error);
    if (!mari_members_check(object, MEMBERS("clip", "body", "time", "ease", "weight"), error) ||
        !add_clip_name(&settings->layer_clips, options->layer_count, object, arena, error) ||
        !read_body(&layer.body, object, error) ||
        !read_range(&layer.start, &layer.end, &layer.ease, object, error) ||
        !mari_member_number(&layer.weight, 0.0f, 1.0f, object, "weight", error))
        return false;
    if (layer.end == layer.start) layer.end = 0.0f;
    layers[options->layer_count++] = layer;
    options->layers = layers;
    return true;
}

static bool read_hold(void *field, const json_t *object, mari_arena *arena, mari_error *error)
{
    mari_retarget_options *options = &((mari_clip_settings *)field)->options;
    mari_hold *holds = GROWN(options->holds, options->hold_count, arena);
    mari_hold hold = {.timed = json_object_get(object, "time") != NULL, .ease = usual_ease};
    if (!holds) return mari_arena_fail(arena, error);
    if (!mari_members_check(object, MEMBERS("prop", "hand", "at", "time", "ease"), error) ||
        !mari_member_name(&hold.prop, object, "prop", arena, error) ||
        !mari_member_bone(&hold.hand, object, "hand", error) ||
        !mari_member_vector(&hold.position, 3, 1.0f, object, "at", error) ||
        !read_range(&hold.start, &hold.end, &hold.ease, object, error))
        return false;
    holds[options->hold_count++] = hold;
    options->holds = holds;
    return true;
}

static bool read_event(void *field, const json_t *object, mari_arena *arena, mari_error *error)
{
    mari_retarget_options *options = &((mari_clip_settings *)field)->options;
    mari_event *events = GROWN(options->events, options->event_count, arena), event = {NULL, -1.0f};
    if (!events) return mari_arena_fail(arena, error);
    if (!mari_members_check(object, MEMBERS("name", "time"), error) ||
        !mari_member_name(&event.name, object, "name", arena, error) ||
        !mari_member_number(&event.time, 0.0f, latest_time, object, "time", error))
        return false;
    events[options->event_count++] = event;
    options->events = events;
    return event.time >= 0.0f || mari_fail(error, MARI_ERROR_INVALID, "it needs a \"time\" too");
}

/* clang-format off */
static const mari_option compose_rows[] = {
    {"join", "Parts", MARI_OPTION_OBJECT, 0,
     "Make the clip by joining other clips in order. Each value is one part, such as {\"clip\": \"walk\", "
     "\"cycles\": 2}.",
     .needs_clip = true, .repeats = true, .read = read_part},
    {"layer", "Layers", MARI_OPTION_OBJECT, 0,
     "Play another clip on one part of the body, such as {\"clip\": \"wave\", \"body\": \"rightArm\"}.",
     .needs_clip = true, .repeats = true, .read = read_layer},
    {"hold", "Hands on props", MARI_OPTION_OBJECT, 0,
     "Keep a hand on a prop, such as {\"prop\": \"staff\", \"hand\": \"leftHand\", \"at\": [0, 0.3, 0]}.",
     .repeats = true, .read = read_hold},
    {"event", "Events", MARI_OPTION_OBJECT, 0,
     "Add a named event, such as {\"name\": \"hit\", \"time\": 0.5}.",
     .repeats = true, .read = read_event},
};

const mari_option_table
    mari_compose_table = MARI_OPTION_TABLE("Composing", compose_rows, mari_clip_settings, NULL);
/* clang-format on */

/* ---- Asking a recipe ---- */

static bool is_composing(const mari_recipe_entry *entry)
{
    return entry->option->read == read_part || entry->option->read == read_layer;
}

const char *mari_recipe_entry_uses(mari_arena *arena, const mari_recipe_entry *entry)
{
    if (mari_recipe_entry_is(entry, "source", entry->clip)) return entry->text;
    mari_clip_settings one = {0};
    if (!is_composing(entry) || !mari_option_apply(&one, entry->option, entry->text, arena, NULL))
        return NULL;
    return one.part_clips ? one.part_clips[0] : one.layer_clips[0];
}

const char *mari_recipe_origin(mari_arena *arena, const mari_recipe *recipe, int entry)
{
    const char *clip = recipe->entries[entry].clip;
    if (!clip) return NULL;
    for (int i = entry - 1; i >= 0; i--) {
        if (recipe->entries[i].clip && strcmp(recipe->entries[i].clip, clip) == 0) return NULL;
    }
    for (int i = entry; i < recipe->entry_count; i++) {
        if (mari_recipe_entry_is(&recipe->entries[i], "join", clip))
            return mari_recipe_entry_uses(arena, &recipe->entries[i]);
    }
    return mari_recipe_get(recipe, "source", clip);
}

bool mari_recipe_composes(const mari_recipe *recipe, const char *clip)
{
    for (int steps = 0; steps <= recipe->entry_count; steps++) { /* sources may form a circle */
        for (int i = 0; i < recipe->entry_count; i++) {
            const mari_recipe_entry *entry = &recipe->entries[i];
            if (is_composing(entry) && (!clip || strcmp(entry->clip, clip) == 0)) return true;
        }
        clip = clip ? mari_recipe_get(recipe, "source", clip) : NULL;
        if (!clip) break;
    }
    return false;
}
