/* Node constraints, put in an order in which they can be evaluated. */
#include "formats/gltf/read_avatar.h"

typedef enum progress { UNCONSTRAINED, WAITING, VISITING, SETTLED } progress;

typedef struct constraint_sorter {
    mari_gltf_reader *reader;
    mari_constraint *by_joint;
    progress *states;
} constraint_sorter;

static bool read_axis(mari_constraint *constraint, const json_t *object)
{
    static const mari_vec3 axes[] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                     {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    int axis = 0;
    if (constraint->kind == MARI_CONSTRAINT_ROLL)
        axis = 2 * mari_gltf_choice(object, "rollAxis", mari_vrm_roll_axes, MARI_NONE);
    if (constraint->kind == MARI_CONSTRAINT_AIM)
        axis = mari_gltf_choice(object, "aimAxis", mari_vrm_aim_axes, MARI_NONE);
    if (axis >= 0) constraint->axis = axes[axis];
    return axis >= 0;
}

static bool read_constraint(mari_constraint *constraint, mari_gltf_file *file, int joint)
{
    const json_t *extension =
        mari_gltf_extension(mari_gltf_node(file, joint), "VRMC_node_constraint");
    if (!extension) return false;
    for (int kind = 0; mari_vrm_constraint_kinds[kind]; kind++) {
        const json_t *object = json_object_get(json_object_get(extension, "constraint"),
                                               mari_vrm_constraint_kinds[kind]);
        *constraint = (mari_constraint){
            .kind = (mari_constraint_kind)kind,
            .joint = joint,
            .source_joint = mari_gltf_joint(file, json_object_get(object, "source")),
            .weight = mari_clamp(mari_gltf_number(object, "weight", 1.0f), 0.0f, 1.0f)};
        if (constraint->source_joint != MARI_NONE && constraint->source_joint != joint &&
            read_axis(constraint, object))
            return true;
    }
    mari_gltf_warn(file, "the constraint on node %d has no usable source or axis, and was dropped",
                   file->node_of_joint[joint]);
    return false;
}

static bool settle(constraint_sorter *sorter, int joint, int depth);

/* An aim reads positions, which every constrained ancestor moves. */
static bool settle_ancestors(constraint_sorter *sorter, int of, int asker, int depth)
{
    const int *parents = sorter->reader->avatar->skeleton->parents;
    for (int joint = parents[of]; joint != MARI_NONE; joint = parents[joint]) {
        if (joint != asker && !settle(sorter, joint, depth)) return false;
    }
    return true;
}

/* Lists a joint's constraint after those that it depends on. False when the caller has closed a
 * cycle, or a chain longer than the depth limit; the caller's constraint is then dropped. */
static bool settle(constraint_sorter *sorter, int joint, int depth)
{
    mari_gltf_file *file = sorter->reader->file;
    if (sorter->states[joint] != WAITING) return sorter->states[joint] != VISITING;
    if (depth > file->options->limits.depth) return false;
    const mari_constraint *constraint = &sorter->by_joint[joint];
    sorter->states[joint] = VISITING;
    bool usable = constraint->kind == MARI_CONSTRAINT_AIM
                      ? settle_ancestors(sorter, joint, joint, depth + 1) &&
                            settle_ancestors(sorter, constraint->source_joint, joint, depth + 1)
                      : settle(sorter, constraint->source_joint, depth + 1);
    sorter->states[joint] = SETTLED;
    mari_avatar *avatar = sorter->reader->avatar;
    if (usable) {
        avatar->constraints[avatar->constraint_count++] = *constraint;
    } else {
        mari_gltf_warn(file,
                       "the constraint on node %d was dropped, because it depends on itself or on "
                       "too many other constraints",
                       file->node_of_joint[joint]);
    }
    return true;
}

bool mari_gltf_read_constraints(mari_gltf_reader *reader)
{
    mari_gltf_file *file = reader->file;
    constraint_sorter sorter = {reader, MARI_NEW(&file->scratch, mari_constraint, file->node_count),
                                MARI_NEW(&file->scratch, progress, file->node_count)};
    if (!mari_gltf_has_memory(reader)) return false;
    int count = 0;
    for (int joint = 0; joint < file->node_count; joint++) {
        if (!read_constraint(&sorter.by_joint[joint], file, joint)) continue;
        sorter.states[joint] = WAITING;
        count++;
    }
    reader->avatar->constraints = MARI_NEW(reader->arena, mari_constraint, count);
    if (!mari_gltf_has_memory(reader)) return false;
    for (int joint = 0; joint < file->node_count; joint++) settle(&sorter, joint, 0);
    return true;
}
