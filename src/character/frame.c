/* The order of a frame. A squad goes through each stage together, and a stage that a character
 * does not use costs it nothing. */
#include "anim/machine/machine.h"
#include "anim/skeleton.h"
#include "base/cache.h"
#include "character/approach.h"
#include "character/crowd.h"
#include "math/geometry.h"
#include "sim/spring.h"

#include <assert.h>
#include <string.h>

enum { fetch_ahead = 2 }; /* characters */

/* A character that is being posed. */
typedef struct sitter {
    const mari_turn *turn;
    mari_character *character;
    mari_transform *local;
    mari_mat34 *model;
    float *scalars;
    float feet, springs; /* weights */
    bool turns_head, turns_eyes, falls;
    bool stale; /* `local` has changed since `model` was found */
} sitter;

typedef struct squad {
    const mari_crowd *crowd;
    const mari_worker *worker;
    int count;
    sitter sitters[MARI_SQUAD];
} squad;

static void seat(squad *team, const mari_turn *turn)
{
    const mari_crowd *crowd = team->crowd;
    const mari_crowd_level *level = &crowd->levels[turn->level],
                           *next = level + (turn->fade > 0.0f);
    mari_character *character = turn->character;
    bool direct = turn->share == 1.0f,
         has_feet = crowd->options.ground.cast && crowd->feet.leg_count;
    float upright = 1.0f - mari_clamp(character->limp, 0.0f, 1.0f);
    team->sitters[team->count] = (sitter){
        .turn = turn,
        .character = character,
        .local = crowd->options.keep_locals
                     ? mari_column_at(crowd->locals, turn->index)
                     : team->worker->locals + team->count * crowd->joint_count,
        .model = mari_column_at(direct ? crowd->models : crowd->goal_models, turn->index),
        .scalars = mari_column_at(direct ? crowd->scalars : crowd->goal_scalars, turn->index),
        .feet = has_feet
                    ? character->grounded * upright * mari_lerp(level->feet, next->feet, turn->fade)
                    : 0.0f,
        .springs =
            crowd->desc.springs ? mari_lerp(level->springs, next->springs, turn->fade) : 0.0f,
        .turns_head = character->head_weight > 0.0f && crowd->look.joint_count > 0,
        .turns_eyes = character->eye_weight > 0.0f && crowd->gaze.desc.kind != MARI_GAZE_NONE &&
                      mari_vec3_is_in_reach(character->look_target),
        .falls = crowd->desc.ragdoll && (character->can_fall || character->limp > 0.0f)};
    team->count++;
}

static int list_layers(mari_layer *layers, const mari_crowd *crowd, const mari_turn *turn)
{
    const mari_character *character = turn->character;
    assert(character->layer_count <= MARI_CHARACTER_MAX_LAYERS);
    const mari_machine *machine = crowd->desc.machine;
    int count = machine ? mari_machine_pose_layers(layers, character->machine, machine) : 0;
    for (int i = 0; i < character->layer_count; i++) {
        layers[count] = character->layers[i];
        if (i == 0 && layers[count].blend == MARI_BLEND_WEIGHTED) {
            layers[count].blend = MARI_BLEND_OVERRIDE;
        }
        count++;
    }
    const float *leaving = crowd->levels[turn->level].leaving;
    if (leaving && turn->fade > 0.0f) {
        layers[count++] = (mari_layer){.weight = turn->fade,
                                       .blend = MARI_BLEND_OVERRIDE,
                                       .mask = leaving,
                                       .scalar_mask = crowd->no_scalars};
    }
    return count;
}

/* Asks only for the outputs that later stages read. */
static mari_pose_job plan_job(sitter *who, mari_layer *layers, const mari_crowd *crowd)
{
    bool solves = who->feet > 0.0f || who->turns_head || crowd->options.adjust;
    bool edits = crowd->desc.constraint_count > 0 || who->character->limp > 0.0f || who->turns_eyes;
    bool reads = crowd->options.keep_locals || crowd->desc.corrective_count > 0 || who->falls ||
                 who->springs > 0.0f;
    /* When the matrices will be found again anyway, the feet and head need only their own. */
    bool will_change = edits || who->turns_head || (who->feet > 0.0f && who->turn->inner->stepped);
    who->stale = will_change && !crowd->options.adjust;
    return (mari_pose_job){
        layers, list_layers(layers, crowd, who->turn), .model = who->stale ? NULL : who->model,
        .local = solves || edits || reads ? who->local : NULL, .scalars = who->scalars};
}

static void blend(squad *team)
{
    const mari_crowd *crowd = team->crowd;
    for (int level = 0, done = 0; done < team->count; level++) {
        mari_pose_job jobs[MARI_SQUAD];
        mari_layer *layers = team->worker->layers;
        int count = 0;
        for (sitter *who = team->sitters; who < team->sitters + team->count; who++) {
            if (who->turn->level != level) continue;
            jobs[count] = plan_job(who, layers, crowd);
            layers += jobs[count++].layer_count;
        }
        if (count)
            mari_pose_evaluate(crowd->levels[level].poser, jobs, count, team->worker->scratch);
        done += count;
    }
}

/* Neighbours in memory go to model space together, which is faster. */
static void refresh(squad *team)
{
    const mari_crowd *crowd = team->crowd;
    for (int first = 0; first < team->count && crowd->joint_count > 0;) {
        const sitter *head = &team->sitters[first];
        int count = 0;
        for (; first + count < team->count; count++) {
            sitter *who = &team->sitters[first + count];
            ptrdiff_t along = (ptrdiff_t)count * crowd->joint_count;
            if (!who->stale || who->model != head->model + along ||
                who->local != head->local + along) {
                break;
            }
            who->stale = false;
        }
        if (count) {
            mari_pose_to_model(head->model, crowd->levels[0].poser, head->local, count,
                               team->worker->scratch);
        }
        first += mari_max_int(count, 1);
    }
}

static void refresh_solved_joints(const sitter *who, const mari_crowd *crowd)
{
    for (int i = 0; i < crowd->solved_count; i++) {
        int joint = crowd->solved_joints[i], parent = crowd->desc.skeleton->parents[joint];
        mari_mat34 own = mari_mat34_from_transform(who->local[joint]);
        who->model[joint] = parent == MARI_NONE ? own : mari_mat34_mul(who->model[parent], own);
    }
}

static void place_feet(sitter *who, const mari_crowd *crowd)
{
    const mari_turn *turn = who->turn;
    mari_ik_feet_state *state = &turn->inner->feet;
    if (turn->around.teleported) state->started = false;
    if (!(who->feet > 0.0f)) {
        state->started = false;
        state->hips_offset = 0.0f;
        return;
    }
    mari_mat34 world_from_model = mari_mat34_from_transform(turn->around.world_from_model);
    mari_ik_feet_frame frame = {crowd->options.ground, &world_from_model, .seconds = turn->seconds,
                                .weight = who->feet};
    turn->inner->stepped = mari_ik_place_feet(who->local, state, who->model, &crowd->feet, &frame);
    who->stale |= turn->inner->stepped;
}

static mari_vec3 target_in_model(const sitter *who)
{
    return mari_transform_point(mari_transform_inverse(who->turn->around.world_from_model),
                                who->character->look_target);
}

/* `model` does not show yet how far the feet moved the hips, so the target moves the other way. */
static void turn_head(sitter *who, const mari_crowd *crowd)
{
    mari_vec3 target = target_in_model(who);
    target.y -= who->turn->inner->feet.hips_offset / who->turn->around.world_from_model.scale.y;
    mari_ik_look_at(who->local, crowd->desc.skeleton, who->model, &crowd->look, target,
                    mari_min(who->character->head_weight, 1.0f));
    who->stale = true;
}

/* The hook sees the pose in hand, and the place that goes with it. */
static void adjust(sitter *who, const mari_crowd *crowd)
{
    mari_character *character = who->character;
    mari_transform *local = character->local, place = character->surroundings.world_from_model;
    mari_mat34 *model = character->model;
    character->local = who->local;
    character->model = who->model;
    character->surroundings.world_from_model = who->turn->around.world_from_model;
    crowd->options.adjust(crowd->options.context, character, who->turn->index);
    character->local = local;
    character->model = model;
    character->surroundings.world_from_model = place;
    who->stale = true;
}

static void fall(sitter *who, const mari_crowd *crowd)
{
    mari_character *character = who->character;
    mari_inner *inner = who->turn->inner;
    if (inner->falls && !who->falls) memset(character->ragdoll, 0, crowd->ragdolls.stride);
    inner->falls = who->falls;
    if (!who->falls) return;
    mari_ragdoll_character body = {character->ragdoll, who->local,
                                   mari_clamp(character->limp, 0.0f, 1.0f), who->turn->around,
                                   crowd->options.ground};
    mari_ragdoll_update(&body, 1, crowd->desc.ragdoll, who->turn->seconds);
    who->stale |= character->limp > 0.0f;
}

static void refresh_joint(const sitter *who, const mari_skeleton *skeleton, int joint)
{
    mari_mat34 matrix = mari_mat34_from_transform(who->local[joint]);
    for (int above = skeleton->parents[joint]; above != MARI_NONE;
         above = skeleton->parents[above]) {
        matrix = mari_mat34_mul(mari_mat34_from_transform(who->local[above]), matrix);
    }
    who->model[joint] = matrix;
}

static void turn_eyes(sitter *who, const mari_crowd *crowd)
{
    const mari_gaze *gaze = &crowd->gaze;
    const int looks[] = {gaze->look_left, gaze->look_right, gaze->look_down, gaze->look_up};
    float weight = mari_min(who->character->eye_weight, 1.0f), weights[MARI_COUNT_OF(looks)] = {0};
    mari_quat eyes[2] = {{0}};
    for (int i = 0; i < MARI_COUNT_OF(looks); i++) {
        if (looks[i] != MARI_NONE) weights[i] = who->scalars[looks[i]];
        if (i < 2 && gaze->eyes[i].joint != MARI_NONE)
            eyes[i] = who->local[gaze->eyes[i].joint].rotation;
    }
    if (who->stale) refresh_joint(who, crowd->desc.skeleton, gaze->head);
    mari_vec3 target = target_in_model(who);
    mari_gaze_angles angles;
    mari_gaze_find_angles(&angles, gaze, who->model, &target, 1);
    mari_gaze_apply(who->local, who->scalars, gaze, &angles, 1);
    for (int i = 0; i < MARI_COUNT_OF(looks); i++) {
        if (looks[i] != MARI_NONE) {
            who->scalars[looks[i]] = mari_lerp(weights[i], who->scalars[looks[i]], weight);
        }
        if (i >= 2 || gaze->eyes[i].joint == MARI_NONE) continue;
        mari_quat *eye = &who->local[gaze->eyes[i].joint].rotation;
        *eye = mari_quat_nlerp(eyes[i], *eye, weight);
    }
    who->stale |= gaze->desc.kind == MARI_GAZE_BONES;
}

static void show_face(const sitter *who, const mari_character_desc *desc)
{
    assert(who->scalars);
    for (int i = 0; i < desc->expression_count; i++) who->scalars[i] += who->character->face[i];
    mari_expressions_to_morphs(who->scalars + desc->expression_count, desc->morph_count,
                               desc->expressions, desc->expression_count, who->scalars, 1);
}

static void finish_body(sitter *who, const mari_crowd *crowd)
{
    const mari_character_desc *desc = &crowd->desc;
    fall(who, crowd);
    if (who->turns_eyes) turn_eyes(who, crowd);
    if (desc->expression_count > 0) show_face(who, desc);
    if (desc->constraint_count > 0) {
        mari_constraints_apply(who->local, desc->skeleton, desc->constraints,
                               desc->constraint_count, 1);
        who->stale = true;
    }
    if (desc->corrective_count > 0) {
        mari_correctives_add(who->scalars + desc->expression_count, desc->correctives,
                             desc->corrective_count, desc->skeleton, who->local);
    }
}

/* A wind that blows along with the character cancels the travel that springs should not feel. */
static mari_vec3 tail_wind(const mari_turn *turn, float trail_speed, bool fresh)
{
    mari_inner *inner = turn->inner;
    mari_vec3 place = turn->around.world_from_model.translation;
    mari_vec3 way = mari_vec3_reject(mari_vec3_sub(place, inner->posed_at), MARI_AXIS_Y);
    inner->posed_at = place;
    if (fresh || trail_speed == 0.0f) return inner->steady_velocity = MARI_VEC3_ZERO;
    return mari_springs_unfelt_velocity(&inner->steady_velocity, way, turn->seconds, trail_speed);
}

/* While they fade, springs are blended with whatever the clips do with their joints. */
static void swing(sitter *who, const squad *team)
{
    const mari_crowd *crowd = team->crowd;
    const mari_turn *turn = who->turn;
    bool fresh = !turn->inner->swings;
    turn->inner->swings = who->springs > 0.0f;
    if (!turn->inner->swings) return;
    mari_spring_character hair = {mari_column_at(crowd->springs, turn->index), who->local,
                                  who->model, turn->around};
    assert(hair.state);
    if (fresh) memset(hair.state, 0, crowd->springs.stride);
    hair.surroundings.wind =
        mari_vec3_add(turn->around.wind, tail_wind(turn, crowd->options.trail_speed,
                                                   fresh || turn->around.teleported));
    mari_transform *animated = team->worker->locals + MARI_SQUAD * crowd->joint_count;
    who->stale = who->springs < 1.0f;
    if (who->stale) memcpy(animated, who->local, (size_t)crowd->joint_count * sizeof *animated);
    mari_springs_update(&hair, 1, crowd->desc.springs, turn->seconds);
    for (int joint = 0; who->stale && joint < crowd->joint_count; joint++) {
        who->local[joint].rotation =
            mari_quat_nlerp(animated[joint].rotation, who->local[joint].rotation, who->springs);
    }
}

static void pose(squad *team)
{
    const mari_crowd *crowd = team->crowd;
    sitter *first = team->sitters, *end = first + team->count;
    blend(team);
    for (sitter *who = first; who < end; who++) {
        if (who->stale && (who->feet > 0.0f || who->turns_head)) refresh_solved_joints(who, crowd);
        place_feet(who, crowd);
        if (who->turns_head) turn_head(who, crowd);
    }
    if (crowd->options.adjust) {
        refresh(team);
        for (sitter *who = first; who < end; who++) adjust(who, crowd);
    }
    for (sitter *who = first; who < end; who++) finish_body(who, crowd);
    refresh(team);
    if (!crowd->desc.springs) return;
    for (sitter *who = first; who < end; who++) swing(who, team);
    refresh(team);
}

static void approach_goal(const mari_crowd *crowd, const mari_turn *turn)
{
    /* Mending in every frame would cost a sixth more. */
    enum { poses_a_mend = 8 };
    bool mends = turn->due && ++turn->inner->goal_count % poses_a_mend == 0;
    static mari_approach_function *const builds[] = MARI_KERNEL_TABLE(mari_approach);
    const mari_column shown[] = {crowd->models, crowd->scalars};
    const mari_column goals[] = {crowd->goal_models, crowd->goal_scalars};
    for (int i = 0; i < MARI_COUNT_OF(shown); i++) {
        if (shown[i].stride == 0) continue;
        builds[crowd->simd](mari_column_at(shown[i], turn->index),
                            mari_column_at(goals[i], turn->index), shown[i].stride / sizeof(float),
                            turn->share, mends);
    }
}

/* The poses of a squad push everything else out of the cache, and the processor cannot guess what
 * a character will read next. */
static void fetch_character(const mari_crowd *crowd, int index)
{
    mari_prefetch(&crowd->characters[index], sizeof *crowd->characters);
    mari_prefetch(&crowd->inners[index], offsetof(mari_inner, feet.feet[2]));
    if (crowd->desc.machine)
        mari_prefetch(mari_column_at(crowd->machines, index), crowd->desc.machine->inertia_at);
}

void mari_crowd_update_range(mari_crowd *crowd, int first, int count, int worker, float seconds)
{
    assert(first >= 0 && count >= 0 && count <= crowd->count - first);
    assert(worker >= 0 && worker < crowd->options.worker_count);
    seconds = mari_time_step(seconds);
    squad team = {crowd, &crowd->workers[worker], .count = 0};
    for (int index = first, end = first + count; index < end; team.count = 0) {
        mari_turn turns[MARI_SQUAD];
        for (; index < end && team.count < MARI_SQUAD; index++) {
            mari_turn *turn = &turns[team.count];
            if (index + fetch_ahead < end) fetch_character(crowd, index + fetch_ahead);
            mari_crowd_pace(turn, crowd, index, seconds, team.worker->scratch);
            if (!turn->due) approach_goal(crowd, turn);
            if (turn->due && !turn->hidden) seat(&team, turn);
        }
        pose(&team);
        for (int i = 0; i < team.count; i++) {
            if (turns[i].share < 1.0f) approach_goal(crowd, &turns[i]);
        }
    }
}

void mari_crowd_update(mari_crowd *crowd, float seconds)
{
    mari_crowd_update_range(crowd, 0, crowd->count, 0, seconds);
}
