/* A character's time and place.
 *
 * At a lower update rate its machine runs ahead of the crowd by up to an interval, and each frame
 * covers its share of the way there, in pose and in travel. So the rate can change at any moment
 * with nothing to catch up. */
#include "anim/ground.h"
#include "character/crowd.h"
#include "math/geometry.h"

/* Of a frame: a lead that falls short by rounding alone still covers it. */
static const float nearly_all = 0.999f;
static const float no_time = 1e-6f;

static void fade_level(mari_turn *turn, const mari_crowd *crowd, float seconds)
{
    mari_inner *inner = turn->inner;
    float wanted = (float)mari_clamp_int(turn->character->level, 0, crowd->level_count - 1);
    if (inner->level != wanted && inner->started && crowd->options.level_seconds > 0.0f) {
        float most = seconds / crowd->options.level_seconds;
        inner->level = mari_clamp(wanted, inner->level - most, inner->level + most);
    } else {
        inner->level = wanted;
    }
    turn->level = (int)inner->level;
    turn->fade = mari_smoothstep(0.0f, 1.0f, inner->level - (float)turn->level);
}

/* A new interval is cut short once, differently for each character, so that a crowd's poses spread
 * evenly over the frames. */
static float next_interval(const mari_turn *turn, const mari_crowd *crowd, float seconds)
{
    const uint32_t golden_ratio = 2654435769u;
    mari_inner *inner = turn->inner;
    float before = inner->interval;
    bool every_frame = inner->unposed || turn->hidden || turn->character->limp > 0.0f;
    inner->interval = every_frame ? 0.0f : crowd->levels[turn->level].interval;
    if (inner->interval == before) return before;
    float share = (float)((uint32_t)turn->index * golden_ratio) * 0x1p-32f;
    return mari_min(seconds + share * inner->interval, inner->interval);
}

static mari_transform moved(mari_transform place, mari_transform travel)
{
    place.translation = mari_transform_point(place, travel.translation);
    if (travel.rotation.w == 1.0f && travel.rotation.y == 0.0f) return place;
    place.rotation = mari_quat_normalize(mari_quat_mul(place.rotation, travel.rotation));
    return place;
}

static void run_machine(const mari_turn *turn, const mari_crowd *crowd, void *scratch)
{
    mari_character *character = turn->character;
    mari_machine_character run = {character->machine, mari_column_at(crowd->events, turn->index),
                                  .event_capacity = crowd->options.event_capacity};
    mari_machine_update(&run, 1, crowd->desc.machine, turn->seconds, scratch);
    character->event_count = mari_min_int(run.event_count, run.event_capacity);
    if (character->limp > 0.0f) {
        run.travel = mari_transform_lerp(run.travel, mari_transform_identity(),
                                         mari_min(character->limp, 1.0f));
    }
    turn->inner->pending = moved(turn->inner->pending, run.travel);
}

/* Moves `point` up or down to the ground, if there is any within `reach`. */
static bool settle(mari_vec3 *point, const mari_crowd *crowd, float reach)
{
    mari_ground_hit hit;
    mari_vec3 from = mari_vec3_add_scaled(*point, MARI_AXIS_Y, reach);
    if (!mari_ground_cast(&hit, &crowd->options.ground, from, 2.0f * reach)) return false;
    point->y = hit.height;
    return true;
}

/* A long update can cross more of a slope than one step climbs, so it is walked in strides. */
static bool settle_by_strides(mari_vec3 *end, const mari_crowd *crowd, mari_vec3 start)
{
    const float most_strides = 256.0f, step = crowd->feet.max_step;
    float length = mari_vec3_distance(start, *end);
    if (!(length > step && step > 0.0f)) return false;
    int count = (int)mari_min(ceilf(length / step), most_strides);
    float reach = mari_max(length / (float)count, step), climbed = 0.0f;
    mari_vec3 point = start;
    for (int stride = 1; stride <= count; stride++) {
        point = mari_vec3_lerp(start, *end, (float)stride / (float)count);
        float level = point.y;
        point.y += climbed;
        if (!settle(&point, crowd, reach)) return false;
        climbed = point.y - level;
    }
    end->y = point.y;
    return true;
}

/* Makes the pending travel end on the ground. */
static void follow_ground(const mari_turn *turn, const mari_crowd *crowd)
{
    mari_transform place = turn->character->surroundings.world_from_model;
    mari_vec3 *way = &turn->inner->pending.translation;
    mari_vec3 end = mari_transform_point(place, *way), landed = end;
    if (!settle(&landed, crowd, crowd->feet.max_step) &&
        !settle_by_strides(&landed, crowd, place.translation)) {
        return;
    }
    float rise = (landed.y - end.y) / place.scale.y;
    if (isfinite(rise)) way->y += rise;
}

static void look_ahead(mari_turn *turn, const mari_crowd *crowd, float seconds, void *scratch)
{
    const mari_crowd_options *options = &crowd->options;
    turn->seconds = mari_max(seconds - turn->inner->ahead, next_interval(turn, crowd, seconds));
    turn->inner->ahead += turn->seconds;
    if (crowd->desc.machine) run_machine(turn, crowd, scratch);
    if (options->root_motion && !options->move && options->ground.cast &&
        turn->character->grounded > 0.0f) {
        follow_ground(turn, crowd);
    }
}

/* Far from the origin a float rounds every step the same way: by 2% of a walk's at 5 km. So what
 * one step loses is added to the next (Kahan's summation). */
static void move_place(mari_transform *place, mari_vec3 *unmade, mari_transform travel)
{
    mari_vec3 from = place->translation;
    place->translation = *unmade;
    *place = moved(*place, travel);
    mari_vec3 step = place->translation;
    place->translation = mari_vec3_add(from, step);
    *unmade = mari_vec3_sub(step, mari_vec3_sub(place->translation, from));
    if (!mari_vec3_is_finite(*unmade)) *unmade = MARI_VEC3_ZERO;
}

static void travel(mari_turn *turn, const mari_crowd *crowd)
{
    const mari_transform still = mari_transform_identity();
    mari_character *character = turn->character;
    mari_transform *pending = &turn->inner->pending;
    if (turn->share < 1.0f) {
        character->travel = mari_transform_lerp(still, *pending, turn->share);
        *pending = moved(mari_transform_inverse(character->travel), *pending);
    } else {
        character->travel = *pending;
        *pending = still;
    }
    mari_transform *place = &character->surroundings.world_from_model;
    if (crowd->options.move) {
        crowd->options.move(crowd->options.context, character, turn->index);
    } else if (crowd->options.root_motion) {
        if (turn->inner->teleported) turn->inner->unmade = MARI_VEC3_ZERO;
        move_place(place, &turn->inner->unmade, character->travel);
    }
}

static void find_surroundings(mari_turn *turn, const mari_crowd *crowd)
{
    turn->around = turn->character->surroundings;
    turn->around.teleported = turn->inner->teleported;
    turn->inner->teleported = false;
    if (turn->share < 1.0f && (crowd->options.root_motion || crowd->options.move)) {
        turn->around.world_from_model = moved(turn->around.world_from_model, turn->inner->pending);
    }
}

void mari_crowd_pace(mari_turn *turn, const mari_crowd *crowd, int index, float seconds,
                     void *scratch)
{
    mari_character *character = turn->character = &crowd->characters[index];
    mari_inner *inner = turn->inner = &crowd->inners[index];
    turn->index = index;
    turn->hidden = character->hidden && !(character->limp > 0.0f);
    fade_level(turn, crowd, seconds);
    character->event_count = 0;
    turn->due =
        inner->unposed || inner->arrived || inner->ahead < mari_max(nearly_all * seconds, no_time);
    if (turn->due) look_ahead(turn, crowd, seconds, scratch);
    inner->arrived = inner->ahead <= seconds / nearly_all + no_time;
    turn->share = inner->arrived ? 1.0f : seconds / inner->ahead;
    inner->ahead -= seconds;
    travel(turn, crowd);

    bool jumped = character->surroundings.teleported || inner->unposed;
    inner->teleported |= jumped;
    inner->cloth_teleported |= jumped;
    inner->cloth_seconds += seconds;
    inner->started = true;
    character->surroundings.teleported = false;
    if (!turn->due) return;
    inner->unposed = turn->hidden;
    if (turn->hidden) {
        inner->swings = false;
    } else {
        find_surroundings(turn, crowd);
    }
}
