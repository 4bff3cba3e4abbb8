#include "formats/mmd/solve.h"

#include "base/sort.h"
#include "math/elementary.h"

enum { most_loops = 256, most_visits_a_frame = 2000000 };

/* A link that is this many radians from its aim is left alone. */
static const float settled_angle = 1e-5f, settled_metres = 1e-4f;

/* A bone that appends or is a goal. */
typedef struct mmd_step {
    const mmd_bone *bone;
    bool solves;
} mmd_step;

static int compare_steps(const void *first, const void *second)
{
    const mmd_bone *a = ((const mmd_step *)first)->bone, *b = ((const mmd_step *)second)->bone;
    if (a->after_physics != b->after_physics) return a->after_physics ? 1 : -1;
    return (a->layer > b->layer) - (a->layer < b->layer);
}

static int depth_of(const mmd_model *model, int bone)
{
    int depth = 0;
    for (; bone != MARI_NONE; bone = model->bones[bone].parent) depth++;
    return depth;
}

/* Each link must lie above the one before. Hair that rigid bodies swing ignores its IK. */
static bool can_solve(const mmd_model *model, const mmd_ik *ik)
{
    for (int i = 0, at = ik->target; i < ik->link_count; i++) {
        do at = model->bones[at].parent;
        while (at != MARI_NONE && at != ik->links[i].bone);
        if (at == MARI_NONE || model->bones[at].body != MARI_NONE) return false;
    }
    return ik->link_count > 0;
}

static void order_parents_first(mmd_solver *solver, bool *listed)
{
    const mmd_model *model = solver->model;
    for (int bone = 0, count = 0; bone < model->bone_count; bone++) {
        for (int at = bone; at != MARI_NONE && !listed[at]; at = model->bones[at].parent) count++;
        for (int at = bone, slot = count; at != MARI_NONE && !listed[at];
             at = model->bones[at].parent) {
            solver->parents_first[--slot] = at;
            listed[at] = true;
        }
    }
}

bool mari_mmd_solver_begin(mmd_solver *solver, mari_arena *arena, const mmd_model *model,
                           mari_error *error)
{
    int count = model->bone_count;
    *solver = (mmd_solver){.model = model,
                           .bones = MARI_NEW(arena, mmd_posed_bone, count),
                           .placed = MARI_NEW(arena, mari_transform, count),
                           .steps = MARI_NEW(arena, mmd_step, count),
                           .parents_first = MARI_NEW(arena, int, count)};
    bool *listed = MARI_NEW(arena, bool, count);
    if (!mari_arena_check(arena, error)) return false;
    order_parents_first(solver, listed);
    double visits = 0.0;
    for (const mmd_bone *bone = model->bones; bone < model->bones + count; bone++) {
        bool solves = can_solve(model, &bone->ik);
        if (solves || bone->append_source != MARI_NONE)
            solver->steps[solver->step_count++] = (mmd_step){bone, solves};
        if (bone->appends_from_model) visits += depth_of(model, bone->append_source);
        if (solves) {
            visits += (double)mari_clamp_int(bone->ik.loops, 1, most_loops) * bone->ik.link_count *
                      depth_of(model, bone->ik.target);
        }
    }
    mari_sort(solver->steps, (size_t)solver->step_count, sizeof(mmd_step), compare_steps);
    return visits <= most_visits_a_frame ||
           mari_fail(error, MARI_ERROR_LIMIT,
                     "the model's IK would take too long to solve; give it fewer loops or links");
}

void mari_mmd_solver_reset(mmd_solver *solver)
{
    for (int i = 0; i < solver->model->bone_count; i++)
        solver->bones[i] = (mmd_posed_bone){.turn = mari_quat_identity()};
}

static void add_share(mmd_posed_bone *bone, mari_vec3 move, mari_quat turn, float share)
{
    bone->move = mari_vec3_limit(mari_vec3_add_scaled(bone->move, move, share), MMD_LARGEST);
    bone->turn = mari_quat_normalize(
        mari_quat_mul(bone->turn, mari_quat_from_rotation_vector(
                                      mari_vec3_scale(mari_quat_to_rotation_vector(turn), share))));
}

static void add_bone_morph(mmd_solver *solver, const mmd_morph *morph, float weight)
{
    for (int i = 0; morph->kind == MMD_MORPH_BONE && i < morph->offset_count; i++) {
        const mmd_offset *offset = &morph->offsets[i];
        add_share(&solver->bones[offset->index], offset->move, offset->turn, weight);
    }
}

void mari_mmd_solver_add_morph(mmd_solver *solver, const mmd_morph *morph, float weight)
{
    add_bone_morph(solver, morph, weight);
    for (int i = 0; morph->kind == MMD_MORPH_GROUP && i < morph->offset_count; i++) {
        const mmd_offset *member = &morph->offsets[i];
        add_bone_morph(solver, &solver->model->morphs[member->index], weight * member->share);
    }
}

static mari_transform local_of(const mmd_solver *solver, int index)
{
    const mmd_bone *bones = solver->model->bones, *bone = &bones[index];
    mari_vec3 offset = bone->parent == MARI_NONE
                           ? bone->position
                           : mari_vec3_sub(bone->position, bones[bone->parent].position);
    return (mari_transform){.translation = mari_vec3_add(offset, solver->bones[index].move),
                            .rotation = solver->bones[index].turn,
                            .scale = {1.0f, 1.0f, 1.0f}};
}

/* A bone in the space of one of its ancestors, or with MARI_NONE in model space. */
static mari_transform place_in(const mmd_solver *solver, int bone, int ancestor)
{
    mari_transform placed = local_of(solver, bone);
    while ((bone = solver->model->bones[bone].parent) != ancestor)
        placed = mari_transform_mul(local_of(solver, bone), placed);
    return placed;
}

static void append(mmd_solver *solver, const mmd_bone *bone)
{
    mmd_posed_bone source = solver->bones[bone->append_source];
    if (bone->appends_from_model) {
        mari_transform placed = place_in(solver, bone->append_source, MARI_NONE);
        source.turn = placed.rotation;
        source.move =
            mari_vec3_sub(placed.translation, solver->model->bones[bone->append_source].position);
    }
    add_share(&solver->bones[bone - solver->model->bones],
              bone->appends_translation ? source.move : MARI_VEC3_ZERO,
              bone->appends_rotation ? source.turn : mari_quat_identity(), bone->append_share);
}

static mari_quat keep_within_limits(mari_quat turn, const mmd_link *link)
{
    mari_vec3 x = mari_quat_rotate(turn, MARI_AXIS_X), y = mari_quat_rotate(turn, MARI_AXIS_Y),
              z = mari_quat_rotate(turn, MARI_AXIS_Z);
    mari_vec3 angles = {mari_atan2f(-z.y, z.z), mari_atan2f(z.x, mari_hypotf(z.y, z.z)),
                        mari_atan2f(-y.x, x.x)};
    angles = mari_vec3_min(mari_vec3_max(angles, link->least), link->most);
    return mari_quat_mul(mari_quat_from_axis_angle(MARI_AXIS_X, angles.x),
                         mari_quat_mul(mari_quat_from_axis_angle(MARI_AXIS_Y, angles.y),
                                       mari_quat_from_axis_angle(MARI_AXIS_Z, angles.z)));
}

/* One step of cyclic coordinate descent. `goal` is in the space of the bone `base`. Returns whether
 * the link had to turn. */
static bool aim_link(mmd_solver *solver, const mmd_ik *ik, const mmd_link *link, mari_vec3 goal,
                     int base)
{
    mari_vec3 from = place_in(solver, ik->target, link->bone).translation;
    mari_vec3 to =
        mari_transform_point(mari_transform_inverse(place_in(solver, link->bone, base)), goal);
    float miss = mari_vec3_distance(from, to);
    from = mari_vec3_normalize(from, MARI_VEC3_ZERO);
    to = mari_vec3_normalize(to, from);
    float angle = mari_vec3_angle(from, to);
    mari_quat *turn = &solver->bones[link->bone].turn;
    if (!(angle >= settled_angle)) {
        /* A leg that points straight at a nearer goal starts to bend only by its knee's limit. */
        if (link->limited && miss > settled_metres) *turn = keep_within_limits(*turn, link);
        return false;
    }
    mari_vec3 axis = mari_vec3_normalize(mari_vec3_cross(from, to), MARI_AXIS_X);
    *turn = mari_quat_normalize(
        mari_quat_mul(*turn, mari_quat_from_axis_angle(axis, mari_min(angle, ik->step_limit))));
    if (link->limited) *turn = keep_within_limits(*turn, link);
    return true;
}

/* Descent is slow to bend a leg that is nearly straight, and leaves its foot in the floor. The law
 * of cosines gives the knee's angle at once, and the thigh then needs one step. */
static void bend_knee(mmd_solver *solver, const mmd_ik *ik, mari_vec3 goal, int base)
{
    int knee = ik->links[0].bone, thigh = ik->links[1].bone;
    float a = mari_vec3_length(place_in(solver, knee, thigh).translation);
    float b = mari_vec3_length(place_in(solver, ik->target, knee).translation);
    float reach = mari_vec3_distance(place_in(solver, thigh, base).translation, goal);
    float cosine = (reach * reach - a * a - b * b) / mari_max(2.0f * a * b, 1e-12f);
    solver->bones[knee].turn =
        mari_quat_from_axis_angle(MARI_AXIS_X, mari_acosf(mari_clamp(cosine, -1.0f, 1.0f)));
    aim_link(solver, ik, &ik->links[1], goal, base);
}

static void reach_goal(mmd_solver *solver, int goal_bone)
{
    const mmd_ik *ik = &solver->model->bones[goal_bone].ik;
    int base = solver->model->bones[ik->links[ik->link_count - 1].bone].parent;
    mari_vec3 goal = place_in(solver, goal_bone, MARI_NONE).translation;
    if (base != MARI_NONE) {
        goal =
            mari_transform_point(mari_transform_inverse(place_in(solver, base, MARI_NONE)), goal);
    }
    if (ik->bends_exactly) bend_knee(solver, ik, goal, base);
    bool turned = true;
    for (int loop = 0; turned && loop < mari_min_int(ik->loops, most_loops); loop++) {
        turned = false;
        for (int i = 0; i < ik->link_count; i++)
            turned |= aim_link(solver, ik, &ik->links[i], goal, base);
    }
}

void mari_mmd_solve(mmd_solver *solver)
{
    const mmd_model *model = solver->model;
    for (const mmd_step *step = solver->steps; step < solver->steps + solver->step_count; step++) {
        int bone = (int)(step->bone - model->bones);
        if (step->bone->append_source != MARI_NONE) append(solver, step->bone);
        if (step->solves && !solver->bones[bone].ik_off) reach_goal(solver, bone);
    }
    for (int i = 0; i < model->bone_count; i++) {
        int bone = solver->parents_first[i], parent = model->bones[bone].parent;
        mari_transform local = local_of(solver, bone);
        solver->placed[bone] =
            parent == MARI_NONE ? local : mari_transform_mul(solver->placed[parent], local);
    }
}
