#include "pack/auto_machine.h"

#include "anim/skeleton.h"
#include "base/buffer.h"
#include "base/text.h"
#include "math/elementary.h"
#include "math/geometry.h"
#include "support/json.h"

#include <string.h>

/* In heights of the hips a second. A loop that is slower stands; gaits that differ less are one. */
static const float least_speed = 0.15f;
/* Radians a second. A loop that turns faster walks in a circle, which nobody could steer. */
static const float most_turn_rate = 0.35f;
/* The cosine of 22.5 degrees, halfway to a diagonal strafe. */
static const float least_forward_share = 0.924f;

/* Seconds. Round numbers, since people edit the file. */
static const double speed_easing = 0.3, trigger_life = 0.25, fade_in = 0.15, fade_out = 0.25;

static const char *const idle_words[] = {"idle", "stand",    "wait", "breath",
                                         "待機", "アイドル", "대기", NULL};
static const char *const jump_words[] = {"jump", "ジャンプ", "점프", NULL};
/* Ways of travelling that are no slower walk. */
static const char *const other_gait_words[] = {"crawl", "crouch",   "sneak", "swim", "climb",
                                               "roll",  "しゃがみ", "匍匐",  "포복", NULL};

typedef enum role { ROLE_ACTION, ROLE_IDLE, ROLE_GAIT, ROLE_JUMP } role;

typedef struct part {
    const mari_clip_info *clip;
    mari_vec3 velocity;
    float speed; /* in heights of the hips a second */
    bool is_steady;
    role role;
} part;

typedef struct cast {
    mari_arena arena;
    int count;
    part *parts;
    float hips_height;
    bool strafes;
    json_t *parameters, *states, *transitions;
    bool failed; /* for want of memory */
} cast;

static bool is_named(const part *each, const char *const *words)
{
    while (*words && !mari_text_contains(each->clip->name, *words)) words++;
    return *words != NULL;
}

static float hips_height(const mari_character_desc *character)
{
    int hips = character->humanoid ? character->humanoid->joints[MARI_BONE_HIPS] : MARI_NONE;
    float height = hips == MARI_NONE ? 0.0f : mari_skeleton_rest_place(character->skeleton, hips).y;
    return height > 0.0f ? height : 1.0f;
}

static part measure(const mari_clip *clip, float height)
{
    const mari_clip_info *info = mari_clip_describe(clip);
    mari_transform travel = mari_clip_travel(clip, 0.0, info->duration);
    float pace = info->duration > 0.0f ? 1.0f / info->duration : 0.0f;
    mari_vec3 velocity = {travel.translation.x * pace, 0.0f, travel.translation.z * pace};
    float turn = 2.0f * mari_atan2f(fabsf(travel.rotation.y), fabsf(travel.rotation.w));
    return (part){info, velocity, mari_vec3_length(velocity) / height,
                  .is_steady = info->loops && turn * pace < most_turn_rate};
}

static part *first_with(const cast *all, role wanted)
{
    for (int i = 0; i < all->count; i++) {
        if (all->parts[i].role == wanted) return &all->parts[i];
    }
    return NULL;
}

/* By its name, or else the first loop that stands. */
static void choose_idle(cast *all)
{
    for (int by_name = 1; by_name >= 0; by_name--) {
        for (part *each = all->parts; each < all->parts + all->count; each++) {
            if (each->role != ROLE_ACTION || each->speed >= least_speed) continue;
            if (by_name ? !is_named(each, idle_words) : !each->is_steady) continue;
            each->role = ROLE_IDLE;
            return;
        }
    }
}

static bool is_new_gait(const cast *all, const part *candidate)
{
    bool is_new = candidate->is_steady && candidate->speed >= least_speed &&
                  !is_named(candidate, jump_words) && !is_named(candidate, other_gait_words);
    int gaits = 0;
    for (const part *each = all->parts; each < candidate; each++) {
        if (each->role != ROLE_GAIT) continue;
        gaits++;
        is_new &= mari_vec3_distance(each->velocity, candidate->velocity) >=
                  least_speed * all->hips_height;
    }
    return is_new && gaits + 1 < MARI_MACHINE_MAX_CLIPS;
}

static void choose_roles(cast *all)
{
    for (part *each = all->parts; each < all->parts + all->count; each++) {
        if (is_new_gait(all, each)) {
            each->role = ROLE_GAIT;
            all->strafes |=
                each->velocity.z < least_forward_share * mari_vec3_length(each->velocity);
        } else if (is_named(each, jump_words) && !first_with(all, ROLE_JUMP)) {
            each->role = ROLE_JUMP;
        }
    }
    choose_idle(all);
}

static void append(cast *all, json_t *list, json_t *item)
{
    all->failed |= json_array_append_new(list, item) != 0;
}

static json_t *thousandths(double value)
{
    return mari_json_rounded(value, 1e3);
}

static json_t *position_of(const cast *all, const part *each)
{
    mari_vec3 velocity = each->role == ROLE_IDLE ? MARI_VEC3_ZERO : each->velocity;
    return all->strafes ? json_pack("[oo]", thousandths(velocity.x), thousandths(velocity.z))
                        : thousandths(mari_vec3_length(velocity));
}

static void add_number(cast *all, const char *name)
{
    append(all, all->parameters,
           json_pack("{ssso}", "name", name, "seconds", thousandths(speed_easing)));
}

/* With no clip for it, the state is empty and shows the rest pose. */
static void add_move(cast *all)
{
    json_t *children = json_array(), *state;
    for (const part *each = all->parts; each < all->parts + all->count; each++) {
        if (each->role != ROLE_IDLE && each->role != ROLE_GAIT) continue;
        append(all, children,
               json_pack("{sssoso*}", "clip", each->clip->name, "at", position_of(all, each),
                         "ownTime", each->role == ROLE_IDLE ? json_true() : NULL));
    }
    add_number(all, "speed");
    if (json_array_size(children) == 0) {
        state = json_pack("{ss}", "name", "move");
    } else if (all->strafes) {
        add_number(all, "sideways");
        state = json_pack("{sssssssbsO}", "name", "move", "x", "sideways", "y", "speed",
                          "directional", true, "children", children);
    } else {
        state = json_pack("{sssssO}", "name", "move", "x", "speed", "children", children);
    }
    append(all, all->states, state);
    json_decref(children);
}

static bool lists_name(const json_t *list, const char *name)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (strcmp(mari_json_string(json_array_get(list, i), "name", ""), name) == 0) return true;
    }
    return false;
}

/* The clip's name, less the signs that a condition would read as a comparison. */
static const char *trigger_name(cast *all, const char *wanted)
{
    char *name = mari_arena_string(&all->arena, wanted);
    for (char *at = name; at && *at; at++) {
        if (strchr("<>=! ", *at)) *at = '_';
    }
    while (name && (!*name || lists_name(all->parameters, name) || lists_name(all->states, name))) {
        name = mari_arena_format(&all->arena, "%s_", name);
    }
    return name;
}

/* It plays once from any state, and is back in "move" as it ends. */
static void add_action(cast *all, const part *action)
{
    const char *clip = action->clip->name;
    const char *name = trigger_name(all, action->role == ROLE_JUMP ? "jump" : clip);
    double duration = fmax(action->clip->duration, 2.0 * fade_out);
    append(
        all, all->parameters,
        json_pack("{sssbso}", "name", name, "trigger", true, "seconds", thousandths(trigger_life)));
    append(all, all->states, json_pack("{ssss}", "name", name, "clip", clip));
    append(all, all->transitions,
           json_pack("{sss[s]so}", "to", name, "when", name, "seconds", thousandths(fade_in)));
    append(all, all->transitions,
           json_pack("{sssssoso}", "from", name, "to", "move", "exitTime",
                     thousandths(1.0 - fade_out / duration), "seconds", thousandths(fade_out)));
}

static void add_actions(cast *all, const mari_observer *observer)
{
    const part *jump = first_with(all, ROLE_JUMP);
    if (jump) add_action(all, jump);
    for (const part *each = all->parts; each < all->parts + all->count; each++) {
        if (each->role != ROLE_ACTION) continue;
        if (json_array_size(all->parameters) < MARI_MACHINE_MAX_PARAMETERS) {
            add_action(all, each);
        } else {
            mari_warn(observer,
                      "the state machine has too many parameters to add a trigger for \"%s\"",
                      each->clip->name);
        }
    }
}

static void warn_of_gaps(const cast *all, const mari_observer *observer)
{
    if (!first_with(all, ROLE_IDLE)) {
        mari_warn(observer,
                  "the state machine has no clip for standing still; add a clip called idle");
    }
    if (!first_with(all, ROLE_GAIT)) {
        mari_warn(observer, "the state machine has no clip for walking; add a looping clip that "
                            "moves across the floor");
    }
    for (const part *each = all->parts; each < all->parts + all->count; each++) {
        if (each->role == ROLE_IDLE && !each->clip->loops) {
            mari_warn(observer,
                      "\"%s\" is not a loop, so the character freezes at its end; set the option "
                      "'loop' to on for that clip",
                      each->clip->name);
        }
    }
}

static bool write_machine(mari_buffer *text, cast *all, const mari_observer *observer,
                          mari_error *error)
{
    json_t *root =
        json_pack("{sssisos[{sssoso}]}", "format", "marionette-machine", "version", 1, "parameters",
                  all->parameters = json_array(), "layers", "name", "body", "states",
                  all->states = json_array(), "transitions", all->transitions = json_array());
    if (root) {
        add_move(all);
        add_actions(all, observer);
    }
    bool done = root && !all->failed ? mari_json_write(text, root, true, error)
                                     : mari_fail(error, MARI_ERROR_MEMORY, "out of memory");
    json_decref(root);
    return done;
}

bool mari_auto_machine_json(mari_buffer *text, const mari_package_info *package,
                            const mari_observer *observer, mari_error *error)
{
    mari_buffer_release(text);
    cast all = {mari_arena_begin(NULL, SIZE_MAX), package->clip_count,
                .hips_height = hips_height(&package->character)};
    all.parts = MARI_NEW(&all.arena, part, all.count);
    if (!all.parts) return mari_arena_fail(&all.arena, error);
    for (int i = 0; i < all.count; i++) all.parts[i] = measure(package->clips[i], all.hips_height);
    choose_roles(&all);
    warn_of_gaps(&all, observer);
    bool done = write_machine(text, &all, observer, error);
    mari_arena_release(&all.arena);
    return done;
}
