/* Characters of the package: what the host asks of each, their frame, and what the GPU reads. */
#include "anim/expression.h"
#include "asset/material.h"
#include "live.h"
#include "math/geometry.h"
#include "speech/lips.h"

#include <string.h>

/* What the host writes before a frame and reads after it. players/web/live/character.js has the
 * same layout. */
typedef struct control {
    mari_transform place;
    mari_vec3 wind, look_target;
    float head_weight, eye_weight, grounded, limp, can_fall, hidden, level;
    float present, teleported;
    float rising; /* how much less limp it becomes in a second */
    float speech_time, speaks;
    float event_count;
} control;

typedef struct speech {
    mari_arena arena;
    mari_curve lips;
} speech;

/* A record is what the GPU knows of a character, in texels of four floats: its place and its tint,
 * which the host writes; its morph weights; its driven values; and its palette. */
enum { morphed_at = 15, first_morph_texel = 4, page_texels = 1024, most_events = 16 };

typedef struct cast {
    mari_arena arena;
    mari_character_desc desc;
    mari_machine *machine;
    mari_crowd *crowd;
    mari_character *characters;
    int capacity;
    bool has_ground;
    control *controls;
    float *faces; /* as the host asks for them, without speech */
    speech *speeches;
    int vowels[MARI_VOWEL_COUNT];
    int first_value, first_bind, record_size;
    mari_vec4 *records;
} cast;

static const mari_detail levels[] = {
    {.interval = 0.0f},
    {.interval = 1.0f / 30.0f, .no_feet = true, .no_springs = true},
    {.interval = 1.0f / 15.0f, .body_only = true}};

static mari_vec3 word_vector(int first)
{
    return (mari_vec3){live.words[first], live.words[first + 1], live.words[first + 2]};
}

static bool cast_down(void *context, mari_vec3 from, float distance, mari_ground_hit *hit)
{
    (void)context;
    memcpy(live.words, &from, sizeof from);
    live.words[3] = distance;
    if (!live_ground()) return false;
    *hit = (mari_ground_hit){live.words[0], word_vector(1)};
    return hit->height <= from.y && hit->height >= from.y - distance;
}

static void move(void *context, mari_character *character, int index)
{
    (void)context;
    mari_transform *place = &character->surroundings.world_from_model, turn = *place;
    turn.translation = MARI_VEC3_ZERO;
    mari_vec3 step = mari_transform_point(turn, character->travel.translation);
    place->rotation =
        mari_quat_normalize(mari_quat_mul(place->rotation, character->travel.rotation));
    memcpy(live.words, &step, sizeof step);
    memcpy(live.words + 3, &place->rotation, sizeof place->rotation);
    live_move(index);
    place->translation = word_vector(0);
}

LIVE_EXPORT(destroy) void live_destroy(cast *all)
{
    for (int i = 0; all->speeches && i < all->capacity; i++)
        mari_arena_release(&all->speeches[i].arena);
    mari_crowd_destroy(all->crowd);
    mari_machine_destroy(all->machine);
    mari_arena_release(&all->arena);
}

static bool add_arrays(cast *all)
{
    const mari_character_desc *desc = &all->desc;
    all->first_value = first_morph_texel + (desc->morph_count + 3) / 4;
    all->first_bind = all->first_value + live.value_count;
    all->record_size = all->first_bind + 3 * live.bind_count;
    size_t pages = (size_t)((int64_t)all->capacity * all->record_size / page_texels + 1);
    all->records = mari_arena_alloc(&all->arena, pages, page_texels * sizeof(mari_vec4));
    all->controls = MARI_NEW(&all->arena, control, all->capacity);
    all->faces = mari_arena_alloc(&all->arena, (size_t)all->capacity,
                                  (size_t)desc->expression_count * sizeof(float));
    all->speeches = MARI_NEW(&all->arena, speech, all->capacity);
    for (int i = 0; i < MARI_VOWEL_COUNT; i++) {
        all->vowels[i] =
            mari_expressions_find(desc->expressions, desc->expression_count, mari_vowel_names[i]);
    }
    const int layout[] = {(int)all->controls, sizeof(control),  (int)all->faces, (int)all->records,
                          all->record_size,   all->first_value, all->first_bind, (int)pages};
    live_tell("layout", 'i', layout, MARI_COUNT_OF(layout));
    return mari_arena_check(&all->arena, &live.error);
}

LIVE_EXPORT(create)
cast *live_create(int capacity, bool has_ground, bool has_move, bool root_motion,
                  const live_layer *added, int added_count)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    cast *all = MARI_NEW(&arena, cast, 1);
    if (!all) {
        mari_arena_explain(&arena, &live.error);
        return NULL;
    }
    *all = (cast){arena, live.info->character, .capacity = capacity, .has_ground = has_ground};
    mari_crowd_options options = mari_crowd_defaults();
    options.event_capacity = most_events;
    options.root_motion = root_motion;
    options.ground.cast = has_ground ? cast_down : NULL;
    options.move = has_move ? move : NULL;
    options.level_count = MARI_COUNT_OF(levels);
    options.levels = levels;
    all->desc.cloth = NULL; /* it moves only where the processor skins */
    all->desc.machine = all->machine = live_machine_create(&all->arena, added, added_count);
    if (all->machine) all->crowd = mari_crowd_create(&all->desc, capacity, &options, &live.error);
    if (all->crowd && add_arrays(all)) {
        all->characters = mari_crowd_characters(all->crowd);
        return all;
    }
    live_destroy(all);
    return NULL;
}

static void write_record(const cast *all, int index)
{
    const mari_character *character = &all->characters[index];
    const mari_package_mesh *mesh = &live.info->mesh;
    mari_vec4 *record = all->records + index * all->record_size;
    float *floats = (float *)record;
    bool morphed = false;
    for (int i = 0; i < all->desc.morph_count; i++) {
        floats[4 * first_morph_texel + i] = character->morphs[i];
        morphed |= character->morphs[i] != 0.0f;
    }
    floats[morphed_at] = morphed;
    for (int i = 0; i < live.value_count; i++) {
        int material = live.values[i].material;
        mari_material_value value = (mari_material_value)live.values[i].value;
        record[all->first_value + i] = mari_expressions_material_value(
            all->desc.expressions, all->desc.expression_count, character->expressions, material,
            value, mari_material_base_value(&mesh->appearance.materials[material], value));
    }
    mari_mat34 *palette = (mari_mat34 *)(record + all->first_bind);
    for (int i = 0; i < live.bind_count; i++) {
        int bind = live.binds[i];
        palette[i] = mari_mat34_mul(character->model[mesh->skin.bind_joints[bind]],
                                    mesh->skin.joint_from_mesh[bind]);
    }
}

static float *face_of(const cast *all, int index)
{
    return all->faces + index * all->desc.expression_count;
}

/* Gives where the character's model matrices are. */
LIVE_EXPORT(reset) const mari_mat34 *live_reset(cast *all, int index)
{
    mari_crowd_reset(all->crowd, index);
    all->controls[index] = (control){.present = 1.0f};
    memset(face_of(all, index), 0, (size_t)all->desc.expression_count * sizeof(float));
    write_record(all, index);
    return all->characters[index].model;
}

static void add_speech(cast *all, int index, float seconds)
{
    control *asked = &all->controls[index];
    const mari_curve *lips = &all->speeches[index].lips;
    float weights[MARI_VOWEL_COUNT];
    asked->speech_time += seconds;
    asked->speaks = asked->speech_time < lips->times[lips->key_count - 1];
    mari_curve_sample(weights, lips, asked->speech_time);
    for (int i = 0; i < MARI_VOWEL_COUNT; i++) {
        if (all->vowels[i] != MARI_NONE) all->characters[index].face[all->vowels[i]] += weights[i];
    }
}

static void direct(cast *all, int index, float seconds)
{
    control *asked = &all->controls[index];
    mari_character *character = &all->characters[index];
    if (!(asked->limp > 0.0f)) asked->rising = 0.0f;
    if (asked->rising > 0.0f) asked->limp = mari_max(asked->limp - asked->rising * seconds, 0.0f);
    /* A limp body may roll below where it stood, if the game says what is there. */
    character->surroundings =
        (mari_surroundings){asked->place, asked->wind, !all->has_ground || !(asked->limp > 0.0f),
                            asked->place.translation.y, asked->teleported != 0.0f};
    asked->teleported = 0.0f;
    character->level = (int)asked->level;
    character->hidden = asked->hidden != 0.0f;
    character->grounded = asked->grounded;
    character->look_target = asked->look_target;
    character->head_weight = asked->head_weight;
    character->eye_weight = asked->eye_weight;
    character->limp = asked->limp;
    character->can_fall = asked->can_fall != 0.0f;
    for (int i = 0; i < all->desc.expression_count; i++)
        character->face[i] = face_of(all, index)[i];
    if (asked->speaks != 0.0f) add_speech(all, index, seconds);
}

/* The seconds are in `words`. */
LIVE_EXPORT(update) void live_update(cast *all)
{
    float seconds = mari_time_step(live.words[0]);
    for (int first = 0; first < all->capacity;) {
        int end = first;
        while (end < all->capacity && all->controls[end].present != 0.0f)
            direct(all, end++, seconds);
        if (end > first) mari_crowd_update_range(all->crowd, first, end - first, 0, seconds);
        for (; first < end; first++) {
            const mari_character *character = &all->characters[first];
            all->controls[first].place = character->surroundings.world_from_model;
            all->controls[first].event_count = (float)character->event_count;
            if (!character->hidden) write_record(all, first);
        }
        first++;
    }
}

/* Gives its name, and leaves its weight in `words`. */
LIVE_EXPORT(event) const char *live_event(const cast *all, int index, int number)
{
    live.words[0] = all->characters[index].events[number].weight;
    return all->characters[index].events[number].name;
}

LIVE_EXPORT(expressions) const float *live_expressions(const cast *all, int index)
{
    return all->characters[index].expressions;
}

LIVE_EXPORT(set) void live_set(cast *all, int index, int parameter)
{
    mari_machine_set(all->characters[index].machine, all->machine, parameter, live.words[0]);
}

LIVE_EXPORT(get) void live_get(const cast *all, int index, int parameter)
{
    live.words[0] = mari_machine_get(all->characters[index].machine, all->machine, parameter);
}

/* The offset and the seconds of the fade are in `words`. */
LIVE_EXPORT(play) void live_play(cast *all, int index, int layer, int state)
{
    mari_machine_play(all->characters[index].machine, all->machine, layer, state, live.words[0],
                      live.words[1]);
}

/* Leaves its progress in `words`. */
LIVE_EXPORT(state) int live_state_of(const cast *all, int index, int layer)
{
    mari_machine_status status =
        mari_machine_describe(all->characters[index].machine, all->machine, layer);
    live.words[0] = (float)status.progress;
    return status.state;
}

/* Leaves in `words` the joint's matrix in the model, with the axes that the model has at rest. */
LIVE_EXPORT(socket) void live_socket(const cast *all, int index, int joint)
{
    mari_socket socket = mari_socket_make(all->desc.skeleton, joint, mari_transform_identity());
    mari_mat34 matrix = mari_mat34_mul(all->characters[index].model[joint], socket.joint_from_prop);
    memcpy(live.words, &matrix, sizeof matrix);
}

LIVE_EXPORT(push) void live_push(cast *all, int index, int bone)
{
    mari_ragdoll_push(all->characters[index].ragdoll, all->desc.ragdoll, bone, word_vector(0));
}

LIVE_EXPORT(atRest) bool live_is_at_rest(const cast *all, int index)
{
    return mari_ragdoll_is_at_rest(all->characters[index].ragdoll);
}

/* Leaves in `words` the point of the ground under the limp body's hips. */
LIVE_EXPORT(underHips) void live_under_hips(const cast *all, int index)
{
    const mari_character *character = &all->characters[index];
    mari_transform place = character->surroundings.world_from_model;
    mari_vec3 point = mari_ragdoll_hips(character->ragdoll).translation;
    mari_ground_hit hit;
    bool found = all->has_ground && cast_down(NULL, point, 2.0f * place.scale.y, &hit);
    point.y = found ? hit.height : place.translation.y;
    memcpy(live.words, &point, sizeof point);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): mari_sound's are not const */
LIVE_EXPORT(speak) bool live_speak(cast *all, int index, float *samples, int count, int rate)
{
    speech *line = &all->speeches[index];
    mari_arena_release(&line->arena);
    line->arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_sound sound = {(float)rate, count, samples};
    bool done = mari_lips_follow(&line->lips, &line->arena, &sound, &live.error);
    all->controls[index].speaks = done;
    return done;
}
