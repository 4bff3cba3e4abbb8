/* Checks a blend tree, and finds the steps of its clips. */
#include "anim/machine/tree.h"
#include "base/text.h"
#include "math/geometry.h"

#include "math/elementary.h"
#include <string.h>

static const char *const footsteps[] = {"leftFootDown", "rightFootDown"};

static const float least_speed = 1e-3f, most_speed = 1e3f;

typedef struct builder {
    mari_arena *arena;
    const mari_machine_desc *machine;
    mari_error *error;
    int step_count;
    const char *const *steps;
    int leaf_count;
    mari_leaf leaves[MARI_MACHINE_MAX_CLIPS];
} builder;

bool mari_parameter_look_up(int *parameter, const char *name, const mari_machine_desc *machine,
                            mari_error *error)
{
    *parameter = MARI_NONE;
    if (!name) return true;
    mari_suggestion nearest = {0};
    for (*parameter = 0; *parameter < machine->parameter_count; ++*parameter) {
        if (strcmp(machine->parameters[*parameter].name, name) == 0) return true;
        mari_text_suggest(&nearest, name, machine->parameters[*parameter].name);
    }
    return mari_fail(error, MARI_ERROR_INVALID, "there is no parameter \"%s\"; %s%s", name,
                     nearest.text ? "the most similar name is " : "add it to the parameters",
                     nearest.text ? nearest.text : "");
}

bool mari_machine_check_clip(const mari_clip *clip, const mari_machine_desc *machine,
                             mari_error *error)
{
    if (!clip || mari_skeleton_joint_count(mari_clip_skeleton(clip)) ==
                     mari_skeleton_joint_count(machine->skeleton)) {
        return true;
    }
    return mari_fail(error, MARI_ERROR_INVALID, "the clip \"%s\" was made for a different skeleton",
                     mari_clip_describe(clip)->name);
}

/* Goes once round the loop from its first step, and counts the markers of whole strides. A foot
 * that lands twice running counts once. */
static int find_steps(double *markers, const mari_clip_info *info, const builder *build)
{
    int first = 0, count = 0;
    while (first < info->event_count && strcmp(info->events[first].name, build->steps[0]) != 0) {
        first++;
    }
    for (int at = first; first < info->event_count && at < first + info->event_count; at++) {
        const mari_event *event = &info->events[at % info->event_count];
        double time = (double)event->time + (at < info->event_count ? 0.0 : info->duration);
        if (strcmp(event->name, build->steps[count % build->step_count]) != 0) continue;
        if (count == 0 || (time > markers[count - 1] && time < markers[0] + info->duration)) {
            markers[count++] = time;
        }
    }
    return count - count % build->step_count;
}

static bool add_leaf(builder *build, const mari_blend_node *node, float speed)
{
    static const mari_clip_info empty = {0};
    if (build->leaf_count == MARI_MACHINE_MAX_CLIPS) {
        return mari_fail(build->error, MARI_ERROR_LIMIT, "a state can blend at most %d clips",
                         MARI_MACHINE_MAX_CLIPS);
    }
    if (!mari_machine_check_clip(node->clip, build->machine, build->error)) return false;
    const mari_clip_info *info = node->clip ? mari_clip_describe(node->clip) : &empty;
    double *markers = MARI_NEW(build->arena, double, info->event_count + build->step_count + 1);
    if (!markers) return mari_arena_fail(build->arena, build->error);
    bool moves = info->duration > 0.0f;
    int found = info->loops && moves && !node->own_time ? find_steps(markers, info, build) : 0;
    mari_leaf leaf = {.clip = node->clip,
                      .duration = moves ? info->duration : 1.0,
                      .speed = speed,
                      .loops = info->loops && moves,
                      .travels = info->travels,
                      .has_events = info->event_count > 0,
                      .has_steps = found > 0,
                      .own_time = node->own_time || !moves,
                      .marker_count = found ? found : build->step_count,
                      .markers = markers};
    for (int i = found; i < leaf.marker_count; i++)
        markers[i] = leaf.duration * i / leaf.marker_count;
    markers[leaf.marker_count] = markers[0] + leaf.duration;
    build->leaves[build->leaf_count++] = leaf;
    return true;
}

static bool check_positions(const builder *build, const mari_blend_node *node)
{
    for (int i = 0; i < node->child_count; i++) {
        mari_vec2 at = node->children[i].position;
        if (!isfinite(at.x) || !isfinite(at.y)) {
            return mari_fail(build->error, MARI_ERROR_INVALID, "a position is not finite");
        }
        for (int j = 0; j < i; j++) {
            mari_vec2 other = node->children[j].position;
            if (at.x != other.x || (node->y && at.y != other.y)) continue;
            return mari_fail(build->error, MARI_ERROR_INVALID,
                             "children %d and %d of a blend have the same position", j, i);
        }
    }
    return true;
}

static bool check_blend(mari_branch *branch, const builder *build, const mari_blend_node *node,
                        int depth)
{
    if (node->child_count < 0 || node->child_count > MARI_MACHINE_MAX_CLIPS ||
        depth == MARI_MACHINE_MAX_DEPTH) {
        return mari_fail(build->error, MARI_ERROR_LIMIT,
                         "a state can blend at most %d clips, with blends nested at most %d deep",
                         MARI_MACHINE_MAX_CLIPS, MARI_MACHINE_MAX_DEPTH);
    }
    if (node->clip || !node->x || (node->directional && !node->y)) {
        return mari_fail(build->error, MARI_ERROR_INVALID,
                         "a blend must have the parameter x and no clip of its own; a directional "
                         "blend must also have y");
    }
    return mari_parameter_look_up(&branch->x, node->x, build->machine, build->error) &&
           mari_parameter_look_up(&branch->y, node->y, build->machine, build->error) &&
           check_positions(build, node);
}

static bool add_branch(mari_branch *branch, builder *build, const mari_blend_node *node,
                       float speed, int depth)
{
    if (node->speed != 0.0f) speed *= node->speed;
    if (!(speed >= least_speed && speed <= most_speed)) {
        return mari_fail(build->error, MARI_ERROR_INVALID,
                         "a speed must be from 0.001 to 1000; to stop or reverse a state, give it "
                         "a speed parameter");
    }
    *branch = (mari_branch){.position = node->position,
                            .length = mari_hypotf(node->position.x, node->position.y),
                            .heading = mari_atan2f(node->position.x, node->position.y),
                            .leaf = node->child_count ? MARI_NONE : build->leaf_count,
                            .directional = node->directional,
                            .child_count = node->child_count};
    if (node->child_count == 0) return add_leaf(build, node, speed);
    if (!check_blend(branch, build, node, depth)) return false;
    mari_branch *children = MARI_NEW(build->arena, mari_branch, node->child_count);
    if (!children) return mari_arena_fail(build->arena, build->error);
    branch->children = children;
    for (int i = 0; i < node->child_count; i++) {
        if (!add_branch(&children[i], build, &node->children[i], speed, depth + 1)) return false;
    }
    return true;
}

static int rank_as_lead(const mari_leaf *leaf)
{
    return leaf->has_steps ? 2 : !leaf->own_time;
}

bool mari_tree_build(mari_tree *tree, mari_arena *arena, const mari_blend_node *desc,
                     const mari_machine_desc *machine, mari_error *error)
{
    builder build = {arena, machine, error, MARI_COUNT_OF(footsteps), .steps = footsteps};
    if (machine->step_event_count > 0) {
        build.step_count = machine->step_event_count;
        build.steps = machine->step_events;
    }
    if (!add_branch(&tree->root, &build, desc, 1.0f, 0)) return false;
    mari_leaf *leaves = MARI_COPY(arena, mari_leaf, build.leaves, build.leaf_count);
    if (!leaves) return mari_arena_fail(arena, error);
    mari_leaf *lead = leaves, *end = leaves + build.leaf_count;
    for (mari_leaf *leaf = leaves; leaf < end; leaf++) {
        if (rank_as_lead(leaf) > rank_as_lead(lead)) lead = leaf;
    }
    for (mari_leaf *leaf = leaves; leaf < end; leaf++) {
        leaf->own_time = leaf != lead && (leaf->own_time || leaf->has_steps != lead->has_steps);
    }
    tree->leaf_count = build.leaf_count;
    tree->leaves = leaves;
    tree->lead = lead;
    return true;
}
