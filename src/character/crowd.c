/* Making a crowd, and the memory of each of its characters. */
#include "character/crowd.h"

#include "anim/humanoid.h"
#include "anim/ik.h"
#include "anim/machine/machine.h"
#include "anim/pose/poser.h"
#include "base/cache.h"
#include "math/geometry.h"

#include <assert.h>
#include <string.h>

mari_crowd_options mari_crowd_defaults(void)
{
    return (mari_crowd_options){.worker_count = 1,
                                .event_capacity = 8,
                                .root_motion = true,
                                .trail_speed = 1.5f,
                                .skinning = mari_skin_defaults(),
                                .level_seconds = 0.3f};
}

static bool is_body_joint(const mari_humanoid *humanoid, int joint)
{
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (humanoid->joints[bone] != joint) continue;
        mari_bone_region region = mari_bone_region_of(bone);
        if (region != MARI_REGION_FINGERS && region != MARI_REGION_FACE) return true;
    }
    return false;
}

static void mark_leaving(mari_crowd_level *level, mari_crowd *crowd)
{
    const mari_poser *own = level[0].poser, *next = level[1].poser;
    if (next->kept_count == own->kept_count) return;
    level->leaving = MARI_NEW(&crowd->arena, float, crowd->joint_count);
    for (int joint = 0; level->leaving && joint < crowd->joint_count; joint++) {
        level->leaving[joint] = next->kept[joint] ? 0.0f : 1.0f;
    }
}

static bool add_level(mari_crowd *crowd, const mari_detail *detail, bool *kept, mari_error *error)
{
    mari_crowd_level *level = &crowd->levels[crowd->level_count];
    const mari_crowd_level *before = crowd->level_count > 0 ? level - 1 : NULL;
    const mari_humanoid *humanoid = crowd->desc.humanoid;
    bool keeps_all = true;
    for (int joint = 0; joint < crowd->joint_count; joint++) {
        kept[joint] = (!before || before->poser->kept[joint]) &&
                      (!detail->kept_joints || detail->kept_joints[joint]) &&
                      (!detail->body_only || !humanoid || is_body_joint(humanoid, joint));
        keeps_all &= kept[joint];
    }
    mari_poser_options options = {.scalar_count = crowd->scalar_count,
                                  .kept_joints = keeps_all ? NULL : kept,
                                  .allocator = crowd->options.allocator};
    *level =
        (mari_crowd_level){.poser = mari_poser_create(crowd->desc.skeleton, &options, error),
                           .interval = mari_max(detail->interval, before ? before->interval : 0.0f),
                           .feet = detail->no_feet ? 0.0f
                                   : before        ? before->feet
                                                   : 1.0f,
                           .springs = detail->no_springs ? 0.0f
                                      : before           ? before->springs
                                                         : 1.0f};
    if (!level->poser) return false;
    crowd->level_count++;
    if (before) mark_leaving(level - 1, crowd);
    return true;
}

static bool add_levels(mari_crowd *crowd, mari_error *error)
{
    static const mari_detail full = {0};
    bool *kept = MARI_NEW(&crowd->arena, bool, crowd->joint_count);
    if (!kept) return mari_arena_fail(&crowd->arena, error);
    if (crowd->options.level_count == 0) return add_level(crowd, &full, kept, error);
    for (int i = 0; i < crowd->options.level_count; i++) {
        if (!add_level(crowd, &crowd->options.levels[i], kept, error)) return false;
    }
    return true;
}

static mari_column add_column(mari_crowd *crowd, size_t stride)
{
    return (mari_column){
        stride ? mari_arena_alloc(&crowd->arena, (size_t)crowd->count, stride) : NULL, stride};
}

static void add_columns(mari_crowd *crowd)
{
    const mari_character_desc *desc = &crowd->desc;
    size_t joints = (size_t)crowd->joint_count;
    bool has_goals = crowd->levels[crowd->level_count - 1].interval > 0.0f;
    crowd->characters = MARI_NEW(&crowd->arena, mari_character, crowd->count);
    crowd->inners = MARI_NEW(&crowd->arena, mari_inner, crowd->count);
    crowd->no_scalars = MARI_NEW(&crowd->arena, float, crowd->scalar_count);
    crowd->models = add_column(crowd, joints * sizeof(mari_mat34));
    crowd->scalars = add_column(crowd, (size_t)crowd->scalar_count * sizeof(float));
    crowd->goal_models = add_column(crowd, has_goals ? crowd->models.stride : 0);
    crowd->goal_scalars = add_column(crowd, has_goals ? crowd->scalars.stride : 0);
    crowd->locals =
        add_column(crowd, crowd->options.keep_locals ? joints * sizeof(mari_transform) : 0);
    crowd->faces = add_column(crowd, (size_t)desc->expression_count * sizeof(float));
    crowd->events =
        add_column(crowd, (size_t)crowd->options.event_capacity * sizeof(mari_machine_event));
    crowd->machines = add_column(crowd, desc->machine ? desc->machine->memory_size : 0);
    crowd->ragdolls = add_column(crowd, desc->ragdoll ? mari_ragdoll_state_size(desc->ragdoll) : 0);
    crowd->springs = add_column(crowd, desc->springs ? mari_springs_state_size(desc->springs) : 0);
    crowd->cloths = add_column(crowd, desc->cloth ? mari_cloth_state_size(desc->cloth) : 0);
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static void add_workers(mari_crowd *crowd)
{
    const mari_character_desc *desc = &crowd->desc;
    size_t scratch = mari_poser_scratch_size(crowd->levels[0].poser);
    if (desc->machine) scratch = larger(scratch, mari_machine_scratch_size(desc->machine));
    if (desc->skin) scratch = larger(scratch, mari_skin_scratch_size(desc->skin));
    /* The last is the rest pose, for joints that are leaving. */
    crowd->most_layers =
        (desc->machine ? desc->machine->most_pose_layers : 0) + MARI_CHARACTER_MAX_LAYERS + 1;
    mari_arena *arena = &crowd->arena;
    crowd->workers = MARI_NEW(arena, mari_worker, crowd->options.worker_count);
    for (int i = 0; crowd->workers && i < crowd->options.worker_count; i++) {
        crowd->workers[i] = (mari_worker){
            MARI_NEW(arena, mari_layer, MARI_SQUAD * crowd->most_layers),
            MARI_NEW(arena, mari_transform, (MARI_SQUAD + 1) * crowd->joint_count),
            MARI_NEW(arena, mari_mat34, desc->skin ? mari_skin_bind_count(desc->skin) : 0),
            mari_arena_alloc(arena, scratch + MARI_CACHE_LINE, 1)};
    }
}

static void bind_parts(mari_crowd *crowd)
{
    mari_character_desc *desc = &crowd->desc;
    const mari_crowd_options *options = &crowd->options;
    crowd->simd = mari_simd_choose();
    crowd->joint_count = desc->skeleton->joint_count;
    crowd->scalar_count = desc->expression_count + desc->morph_count;
    crowd->feet =
        options->feet ? *options->feet : mari_ik_feet_defaults(desc->skeleton, desc->humanoid);
    if (!options->feet && options->ground.cast && desc->skin)
        mari_ik_feet_fit_soles(&crowd->feet, desc->skeleton, desc->skin);
    crowd->look =
        options->look ? *options->look : mari_ik_look_defaults(desc->skeleton, desc->humanoid);
    if (desc->gaze && desc->humanoid) {
        crowd->gaze = mari_gaze_bind(desc->gaze, desc->skeleton, desc->humanoid, desc->expressions,
                                     desc->expression_count);
    }
    if (desc->springs && mari_springs_bone_count(desc->springs) == 0) desc->springs = NULL;
}

static bool is_solved(const mari_crowd *crowd, int joint)
{
    const mari_skeleton *skeleton = crowd->desc.skeleton;
    const mari_ik_look *look = &crowd->look;
    bool solved = look->joint_count > 0 &&
                  mari_skeleton_is_under(skeleton, look->joints[look->joint_count - 1], joint);
    for (int i = 0; i < crowd->feet.leg_count; i++) {
        solved |= mari_skeleton_is_under(skeleton, mari_ik_toe_joint(&crowd->feet.legs[i]), joint);
    }
    return solved;
}

static void list_solved_joints(mari_crowd *crowd)
{
    crowd->solved_joints = MARI_NEW(&crowd->arena, int, crowd->joint_count);
    for (int joint = 0; crowd->solved_joints && joint < crowd->joint_count; joint++) {
        if (is_solved(crowd, joint)) crowd->solved_joints[crowd->solved_count++] = joint;
    }
}

static bool build(mari_crowd *crowd, mari_error *error)
{
    bind_parts(crowd);
    if (!add_levels(crowd, error)) return false;
    list_solved_joints(crowd);
    add_columns(crowd);
    add_workers(crowd);
    if (!mari_arena_check(&crowd->arena, error)) return false;
    for (int i = 0; i < crowd->count; i++) mari_crowd_reset(crowd, i);
    return true;
}

mari_crowd *mari_crowd_create(const mari_character_desc *desc, int count,
                              const mari_crowd_options *options, mari_error *error)
{
    assert(desc->skeleton);
    mari_crowd_options settings = options ? *options : mari_crowd_defaults();
    if (!mari_character_check(desc, error) || !mari_crowd_check_options(&settings, count, error))
        return NULL;
    mari_arena arena = mari_arena_begin(&settings.allocator, SIZE_MAX);
    mari_crowd *crowd = MARI_NEW(&arena, mari_crowd, 1);
    if (!crowd) {
        mari_arena_explain(&arena, error);
        return NULL;
    }
    *crowd = (mari_crowd){arena, *desc, settings, .count = count};
    if (build(crowd, error)) return crowd;
    mari_crowd_destroy(crowd);
    return NULL;
}

void mari_crowd_destroy(mari_crowd *crowd)
{
    if (!crowd) return;
    for (int i = 0; i < crowd->level_count; i++) mari_poser_destroy(crowd->levels[i].poser);
    mari_arena_release(&crowd->arena);
}

int mari_crowd_count(const mari_crowd *crowd)
{
    return crowd->count;
}

mari_character *mari_crowd_characters(mari_crowd *crowd)
{
    return crowd->characters;
}

/* Fills the character's run with a copy of `items`, or with zeros. */
static void *fill(mari_column column, int index, const void *items)
{
    void *run = mari_column_at(column, index);
    if (!run) return NULL;
    return items ? memcpy(run, items, column.stride) : memset(run, 0, column.stride);
}

void mari_crowd_reset(mari_crowd *crowd, int index)
{
    assert(index >= 0 && index < crowd->count);
    const float *scalars = fill(crowd->scalars, index, NULL);
    fill(crowd->cloths, index, NULL);
    crowd->inners[index] = (mari_inner){.unposed = true, .pending = mari_transform_identity()};
    crowd->characters[index] =
        (mari_character){.surroundings = mari_surroundings_defaults(),
                         .face = fill(crowd->faces, index, NULL),
                         .grounded = 1.0f,
                         .events = mari_column_at(crowd->events, index),
                         .travel = mari_transform_identity(),
                         .model = fill(crowd->models, index, crowd->desc.skeleton->rest_model),
                         .local = fill(crowd->locals, index, crowd->desc.skeleton->rest),
                         .expressions = scalars,
                         .morphs = scalars ? scalars + crowd->desc.expression_count : NULL,
                         .machine = fill(crowd->machines, index, NULL),
                         .ragdoll = fill(crowd->ragdolls, index, NULL)};
}
