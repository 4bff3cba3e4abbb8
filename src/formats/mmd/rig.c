#include "formats/mmd/rig.h"

#include "anim/humanoid.h"

/* The hips lie this share of the way from the hip joints up to the spine. */
static const float hips_rise = 0.35f;

/* Bones within this many metres lie in the same place. */
static const float copy_distance = 0.005f;

/* The model's bones, then the nodes that are added, while their tree is being changed. */
typedef struct rig_plan {
    const mmd_model *model;
    mmd_rig *rig;
    mari_humanoid map; /* to nodes */
    int node_count;
    int *parents, *originals;
    int hosts[MMD_ADDED_JOINTS - 1]; /* the bone that each added node moves with */
    const char *added_names[MMD_ADDED_JOINTS - 1];
    mari_transform *rest;
} rig_plan;

static bool hangs_from(const rig_plan *plan, int node, int ancestor)
{
    while (node != MARI_NONE && node != ancestor) node = plan->parents[node];
    return node != MARI_NONE;
}

/* A parent that would close a loop is refused. */
static void hang(rig_plan *plan, int node, int parent)
{
    if (!hangs_from(plan, parent, node)) plan->parents[node] = parent;
}

/* The humanoid's bone that a node plays, or MARI_NONE. */
static int role_of(const rig_plan *plan, int node)
{
    return node == MARI_NONE ? MARI_NONE : mari_humanoid_bone_of(&plan->map, node);
}

static bool is_leg_bone(const rig_plan *plan, int node)
{
    int role = role_of(plan, node);
    return role != MARI_NONE && mari_bone_region_of((mari_bone)role) == MARI_REGION_LEG;
}

static void merge_leg_copies(rig_plan *plan)
{
    const mmd_bone *bones = plan->model->bones;
    for (int i = 0; i < plan->model->bone_count; i++) {
        int source = bones[i].append_source;
        if (bones[i].appends_rotation && bones[i].append_share == 1.0f &&
            is_leg_bone(plan, source) && !is_leg_bone(plan, i) &&
            mari_vec3_distance(bones[i].position, bones[source].position) < copy_distance)
            plan->originals[i] = source;
    }
    for (int i = 0; i < plan->model->bone_count; i++) {
        if (plan->parents[i] != MARI_NONE) hang(plan, i, plan->originals[plan->parents[i]]);
    }
}

static int add_node(rig_plan *plan, mari_bone plays, int host, mari_vec3 position)
{
    int node = plan->node_count++, added = node - plan->model->bone_count;
    plan->hosts[added] = host;
    plan->added_names[added] = mari_bone_name(plays);
    plan->rest[node].translation = position;
    return plan->map.joints[plays] = node;
}

/* Older models have thumbs of two bones, and a VRM's must begin with the one before those. */
static void add_thumb_root(rig_plan *plan, int side)
{
    static const float towards_knuckle = 0.35f;
    mari_bone root = mari_finger_bone(side, MARI_THUMB, 0);
    int hand = plan->map.joints[mari_arm_bones(side).end];
    int knuckle = plan->map.joints[mari_bone_after(root)];
    if (plan->map.joints[root] != MARI_NONE || knuckle == MARI_NONE) return;
    mari_vec3 at = mari_vec3_lerp(plan->rest[hand].translation, plan->rest[knuckle].translation,
                                  towards_knuckle);
    plan->parents[add_node(plan, root, hand, at)] = hand;
}

/* Then hangs each of the humanoid's bones from its parent, if it does not already. */
static void add_hips(rig_plan *plan)
{
    int *joints = plan->map.joints;
    int lower = joints[MARI_BONE_HIPS];
    mari_vec3 between_legs =
        mari_vec3_lerp(plan->rest[joints[MARI_BONE_LEFT_UPPER_LEG]].translation,
                       plan->rest[joints[MARI_BONE_RIGHT_UPPER_LEG]].translation, 0.5f);
    int hips = add_node(
        plan, MARI_BONE_HIPS, lower,
        mari_vec3_lerp(between_legs, plan->rest[joints[MARI_BONE_SPINE]].translation, hips_rise));
    plan->parents[hips] = plan->parents[lower];
    plan->parents[lower] = hips;
    for (mari_bone bone = MARI_BONE_SPINE; bone < MARI_BONE_COUNT; bone++) {
        int parent = joints[mari_humanoid_parent(&plan->map, bone)];
        if (joints[bone] != MARI_NONE && !hangs_from(plan, joints[bone], parent))
            hang(plan, joints[bone], parent);
    }
}

/* `twist` lay between the humanoid's bone `end` and the one before it. */
static void free_twist(rig_plan *plan, int twist, mari_bone end)
{
    int source = plan->map.joints[end], limb = plan->map.joints[mari_bone_before(end)];
    if (twist == MARI_NONE || !hangs_from(plan, twist, limb)) return;
    hang(plan, source, limb);
    mari_vec3 along = mari_vec3_normalize(
        mari_vec3_sub(plan->rest[source].translation, plan->rest[limb].translation), MARI_AXIS_X);
    for (int i = 0; i < plan->model->bone_count; i++) {
        const mmd_bone *bone = &plan->model->bones[i];
        bool shares = bone->appends_rotation && bone->append_source == twist &&
                      bone->append_share > 0.0f && plan->parents[i] == limb && i != source;
        if (i != twist && !shares) continue;
        plan->rig->followers[i] = (mmd_follower){
            MARI_CONSTRAINT_ROLL, source, i == twist ? 1.0f : mari_min(bone->append_share, 1.0f)};
        plan->rest[i].rotation =
            mari_quat_between(MARI_AXIS_X, along.x < 0.0f ? mari_vec3_negate(along) : along);
    }
}

/* IK of one link, with a goal that rides on the body, is how a cape or a sleeve is made to follow
 * an arm. Bones that append the link's turn get its axes, as a constraint copies within those. */
static void find_aim(rig_plan *plan, int goal)
{
    const mmd_bone *bones = plan->model->bones;
    const mmd_ik *ik = &bones[goal].ik;
    if (ik->link_count != 1 || role_of(plan, plan->parents[goal]) == MARI_NONE) return;
    int link = ik->links->bone;
    if (hangs_from(plan, goal, link) || role_of(plan, link) != MARI_NONE ||
        plan->parents[ik->target] != link ||
        mari_vec3_distance(bones[goal].position, bones[ik->target].position) > copy_distance)
        return;
    plan->rig->followers[link] = (mmd_follower){MARI_CONSTRAINT_AIM, goal, 1.0f};
    mari_vec3 aim = mari_vec3_sub(bones[goal].position, bones[link].position);
    mari_quat axes = mari_quat_between(MARI_AXIS_X, mari_vec3_normalize(aim, MARI_AXIS_X));
    for (int i = 0; i < plan->model->bone_count; i++) {
        if (i == link || (bones[i].append_source == link && role_of(plan, i) == MARI_NONE))
            plan->rest[i].rotation = axes;
    }
}

/* Numbers the joints in the file's order, except that parents come first. */
static void number_joints(int *joint_of_node, int *stack, const rig_plan *plan)
{
    for (int node = 0, next = 1; node < plan->node_count; node++) {
        int count = 0;
        for (int at = node; at != MARI_NONE && !joint_of_node[at]; at = plan->parents[at])
            stack[count++] = at;
        while (count) joint_of_node[stack[--count]] = next++;
    }
}

static bool make_skeleton(const rig_plan *plan, mari_arena *arena, const mari_load_options *options,
                          mari_error *error)
{
    mmd_rig *rig = plan->rig;
    const mmd_model *model = plan->model;
    int count = plan->node_count + 1, *joints = MARI_NEW(arena, int, count);
    int *parents = MARI_NEW(arena, int, count);
    const char **names = MARI_NEW(arena, const char *, count);
    mari_transform *local = MARI_NEW(arena, mari_transform, count);
    rig->joint_of_bone = joints;
    rig->bone_of_joint = MARI_NEW(arena, int, count);
    rig->carrier_of_bone = MARI_NEW(arena, int, count);
    rig->rest = MARI_NEW(arena, mari_transform, count);
    if (!mari_arena_check(arena, error)) return false;
    number_joints(joints, parents, plan);
    parents[0] = rig->bone_of_joint[0] = MARI_NONE;
    names[0] = "root";
    rig->rest[0] = local[0] = mari_transform_identity();
    for (int node = 0; node < plan->node_count; node++) {
        int joint = joints[node], parent = plan->parents[node];
        int added = node - model->bone_count;
        parents[joint] = parent == MARI_NONE ? 0 : joints[parent];
        names[joint] = added >= 0 ? plan->added_names[added] : model->bones[node].name;
        rig->bone_of_joint[joint] = added >= 0 ? plan->hosts[added] : node;
        rig->carrier_of_bone[node] = joints[plan->originals[node]];
        rig->rest[joint] = plan->rest[node];
    }
    for (int joint = 1; joint < count; joint++) {
        local[joint] =
            mari_transform_mul(mari_transform_inverse(rig->rest[parents[joint]]), rig->rest[joint]);
    }
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (plan->map.joints[bone] != MARI_NONE)
            rig->humanoid.joints[bone] = joints[plan->map.joints[bone]];
    }
    rig->skeleton = mari_skeleton_create(&(mari_skeleton_desc){count, parents, local, names},
                                         &options->allocator, error);
    return rig->skeleton;
}

bool mari_mmd_build_rig(mmd_rig *rig, mari_arena *arena, const mmd_model *model,
                        const mari_load_options *options, mari_error *error)
{
    int count = model->bone_count, room = count + MMD_ADDED_JOINTS;
    *rig = (mmd_rig){.humanoid = mari_humanoid_empty(),
                     .followers = MARI_NEW(arena, mmd_follower, count)};
    rig_plan plan = {.model = model,
                     .rig = rig,
                     .map = mari_mmd_standard_bones(model),
                     .node_count = count,
                     .parents = MARI_NEW(arena, int, room),
                     .originals = MARI_NEW(arena, int, room),
                     .rest = MARI_NEW(arena, mari_transform, room)};
    if (!mari_arena_check(arena, error)) return false;
    for (int i = 0; i < room; i++) {
        plan.originals[i] = i;
        plan.rest[i] = mari_transform_identity();
        if (i >= count) continue;
        plan.parents[i] = model->bones[i].parent;
        plan.rest[i].translation = model->bones[i].position;
        rig->followers[i].source_bone = MARI_NONE;
    }
    if (mari_humanoid_is_complete(&plan.map)) {
        merge_leg_copies(&plan);
        for (int side = 0; side < 2; side++) add_thumb_root(&plan, side);
        add_hips(&plan);
        for (int side = 0; side < 2; side++) {
            mari_limb_bones arm = mari_arm_bones(side);
            free_twist(&plan, mari_mmd_find_on_side(model, side, "腕捩"), arm.lower);
            free_twist(&plan, mari_mmd_find_on_side(model, side, "手捩"), arm.end);
        }
        for (int i = 0; i < count; i++) find_aim(&plan, i);
    } else {
        plan.map = mari_humanoid_empty();
    }
    return make_skeleton(&plan, arena, options, error);
}
