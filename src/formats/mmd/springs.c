/* Rigid bodies as springs and colliders. MMD simulates masses on sprung joints, for which VRM has
 * no exact counterpart, so these are the settings that look most alike. */
#include "formats/mmd/avatar.h"

enum { most_capsules_a_box = 3 };

/* A bone shorter than this many metres has no direction to swing. */
static const float least_length = 0.002f;

/* A joint that allows no swing gives the first stiffness, and one this free the second. */
static const float locked_stiffness = 1.6f, free_stiffness = 0.7f, wide_swing = 0.6f;
static const float least_drag = 0.25f, most_drag = 0.55f;

/* Weight, as a share of stiffness. It would flatten what was modelled to stand out, so only bones
 * that hang nearly straight down have it; the cosines are of their angle from there. */
static const float hanging_weight = 0.6f, flared_cosine = 0.88f, hanging_cosine = 0.98f;

typedef struct spring_builder {
    mmd_conversion *c;
    bool *swings; /* one a joint, like the next */
    int *next;    /* the child that carries on its chain, or 0 */
    mari_collider *colliders;
    int collider_count;
    const mmd_body **owners; /* of each collider */
} spring_builder;

static mari_vec3 in_joint(const mmd_rig *rig, int joint, mari_vec3 point)
{
    return mari_transform_point(mari_transform_inverse(rig->rest[joint]), point);
}

static void add_collider(spring_builder *b, const mmd_body *body, mari_vec3 centre, mari_vec3 half,
                         float radius)
{
    const mmd_rig *rig = &b->c->rig;
    int joint = rig->carrier_of_bone[body->bone];
    centre = mari_vec3_add(body->position, mari_quat_rotate(body->rotation, centre));
    half = mari_quat_rotate(body->rotation, half);
    b->owners[b->collider_count] = body;
    b->colliders[b->collider_count++] = (mari_collider){
        .shape = mari_vec3_length(half) > 0.0f ? MARI_COLLIDER_CAPSULE : MARI_COLLIDER_SPHERE,
        .joint = joint,
        .offset = in_joint(rig, joint, mari_vec3_sub(centre, half)),
        .tail = in_joint(rig, joint, mari_vec3_add(centre, half)),
        .normal = MARI_AXIS_Z,
        .radius = radius};
}

/* Capsules as thick as the box, that lie side by side along its longest edge. */
static void add_box(spring_builder *b, const mmd_body *body)
{
    const mari_vec3 axes[] = {MARI_AXIS_X, MARI_AXIS_Y, MARI_AXIS_Z};
    const float sizes[] = {body->size.x, body->size.y, body->size.z};
    int thin = 0;
    for (int i = 1; i < 3; i++) thin = sizes[i] < sizes[thin] ? i : thin;
    int wide = (thin + 1) % 3, longest = (thin + 2) % 3;
    if (sizes[wide] > sizes[longest]) {
        longest = wide;
        wide = (thin + 2) % 3;
    }
    float radius = sizes[thin], spare = sizes[wide] - radius;
    int count = spare < 0.25f * radius ? 1 : spare < radius ? 2 : most_capsules_a_box;
    for (int i = 0; i < count; i++) {
        float across = count == 1 ? 0.0f : mari_lerp(-spare, spare, (float)i / (float)(count - 1));
        add_collider(b, body, mari_vec3_scale(axes[wide], across),
                     mari_vec3_scale(axes[longest], sizes[longest] - radius), radius);
    }
}

static void add_colliders(spring_builder *b)
{
    const mmd_model *model = &b->c->model;
    for (const mmd_body *body = model->bodies; body < model->bodies + model->body_count; body++) {
        if (body->swings || body->bone == MARI_NONE) continue;
        float half_length = body->shape == MMD_CAPSULE ? 0.5f * body->size.y : 0.0f;
        if (body->shape == MMD_BOX) {
            add_box(b, body);
        } else {
            add_collider(b, body, MARI_VEC3_ZERO, (mari_vec3){0.0f, half_length, 0.0f},
                         body->size.x);
        }
    }
}

static const mmd_bone *bone_of(const spring_builder *b, int joint)
{
    return &b->c->model.bones[b->c->rig.bone_of_joint[joint]];
}

static const mmd_body *body_of(const spring_builder *b, int joint)
{
    return &b->c->model.bodies[bone_of(b, joint)->body];
}

/* In model space. A last bone without a tail of its own reaches through its body. */
static mari_vec3 tail_of(const spring_builder *b, int joint)
{
    const mmd_bone *bone = bone_of(b, joint);
    if (b->next[joint]) return b->c->rig.rest[b->next[joint]].translation;
    if (mari_vec3_length(bone->tail) >= least_length)
        return mari_vec3_add(bone->position, bone->tail);
    return mari_vec3_lerp(bone->position, body_of(b, joint)->position, 2.0f);
}

/* Marks the joints that move any skin. Bodies on others are only weights, hung on for their pull.
 */
static void mark_skinned(bool *skinned, const mmd_conversion *c)
{
    for (int i = 0; i < c->model.vertex_count; i++) {
        const mmd_vertex *vertex = &c->model.vertices[i];
        for (int k = 0; k < 4; k++) {
            if (vertex->weights[k] > 0.0f) skinned[c->rig.carrier_of_bone[vertex->bones[k]]] = true;
        }
    }
    for (int joint = c->avatar->skeleton->joint_count - 1; joint > 0; joint--)
        skinned[c->avatar->skeleton->parents[joint]] |= skinned[joint];
}

/* Children come first, so that a bone's tail is known when it is judged. */
static void find_chains(spring_builder *b)
{
    const mari_avatar *avatar = b->c->avatar;
    const int *parents = avatar->skeleton->parents;
    mark_skinned(b->swings, b->c);
    b->swings[0] = false;
    for (int joint = 1; joint < avatar->skeleton->joint_count; joint++)
        b->swings[joint] &= bone_of(b, joint)->body != MARI_NONE;
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        for (int at = avatar->humanoid.joints[bone]; at != MARI_NONE; at = parents[at])
            b->swings[at] = false;
    }
    for (int joint = avatar->skeleton->joint_count - 1; joint > 0; joint--) {
        mari_vec3 head = b->c->rig.rest[joint].translation;
        b->swings[joint] =
            b->swings[joint] && mari_vec3_distance(head, tail_of(b, joint)) >= least_length;
        if (b->swings[joint] &&
            mari_vec3_distance(head, b->c->rig.rest[parents[joint]].translation) >= least_length)
            b->next[parents[joint]] = joint;
    }
}

static mari_spring_bone make_bone(const spring_builder *b, int joint)
{
    const mmd_body *body = body_of(b, joint);
    mari_vec3 tail = tail_of(b, joint), size = body->size;
    float down =
        -mari_vec3_normalize(mari_vec3_sub(tail, bone_of(b, joint)->position), MARI_AXIS_Y).y;
    float freedom = body->freedom < 0.0f ? 1.0f : mari_min(body->freedom / wide_swing, 1.0f);
    float stiffness = mari_lerp(locked_stiffness, free_stiffness, freedom);
    return (mari_spring_bone){
        .joint = joint,
        .tail_joint = b->next[joint] ? b->next[joint] : MARI_NONE,
        .tail = in_joint(&b->c->rig, joint, tail),
        .stiffness = stiffness,
        .drag = mari_lerp(least_drag, most_drag, body->damping),
        .gravity_power =
            hanging_weight * stiffness * mari_smoothstep(flared_cosine, hanging_cosine, down),
        .gravity_direction = {0.0f, -1.0f, 0.0f},
        .radius = body->shape == MMD_BOX ? mari_min(size.x, mari_min(size.y, size.z)) : size.x,
        .limit = {.rotation = mari_quat_identity()}};
}

/* How far a bone's tail rests from a collider's surface. */
static float rest_gap(const spring_builder *b, int joint, const mari_collider *collider)
{
    mari_vec3 tail = in_joint(&b->c->rig, collider->joint, tail_of(b, joint));
    float along = mari_segment_nearest(collider->offset, collider->tail, tail);
    return mari_vec3_distance(tail, mari_vec3_lerp(collider->offset, collider->tail, along)) -
           collider->radius;
}

/* A chain meets what the masks let any of its bodies meet. Nothing may push it out of the shape
 * that it was modelled in: a collider that holds a tail is left out, and tails get thinner. */
static bool admit_collider(const spring_builder *b, mari_spring_bone *bones, int count, int index)
{
    const mari_collider *collider = &b->colliders[index];
    const mmd_body *owner = b->owners[index];
    bool meets = false;
    for (int i = 0; i < count; i++) {
        const mmd_body *body = body_of(b, bones[i].joint);
        meets |= body->mask & owner->group && owner->mask & body->group;
    }
    if (!meets || mari_skeleton_is_under(b->c->avatar->skeleton, collider->joint, bones->joint))
        return false;
    for (int i = 0; i < count; i++) {
        if (rest_gap(b, bones[i].joint, collider) < 0.0f) return false;
    }
    for (int i = 0; i < count; i++)
        bones[i].radius = mari_min(bones[i].radius, rest_gap(b, bones[i].joint, collider));
    return true;
}

static mari_spring_chain make_chain(const spring_builder *b, int first)
{
    mari_arena *arena = &b->c->avatar->arena;
    mari_spring_chain chain = {.name = mari_arena_string(arena, bone_of(b, first)->name),
                               .center_joint = MARI_NONE};
    int count = 0;
    for (int joint = first; joint; joint = b->next[joint]) count++;
    mari_spring_bone *bones = MARI_NEW(arena, mari_spring_bone, count);
    int *colliders = MARI_NEW(arena, int, b->collider_count);
    if (!bones || !colliders) return chain;
    for (int joint = first; joint; joint = b->next[joint])
        bones[chain.bone_count++] = make_bone(b, joint);
    for (int i = 0; i < b->collider_count; i++) {
        if (admit_collider(b, bones, count, i)) colliders[chain.collider_count++] = i;
    }
    chain.bones = bones;
    chain.colliders = colliders;
    return chain;
}

bool mari_mmd_make_springs(mmd_conversion *c)
{
    mari_avatar *avatar = c->avatar;
    int joint_count = avatar->skeleton->joint_count, chain_count = 0;
    int room = most_capsules_a_box * c->model.body_count;
    spring_builder b = {.c = c,
                        .swings = MARI_NEW(c->scratch, bool, joint_count),
                        .next = MARI_NEW(c->scratch, int, joint_count),
                        .colliders = MARI_NEW(&avatar->arena, mari_collider, room),
                        .owners = MARI_NEW(c->scratch, const mmd_body *, room)};
    mari_spring_chain *chains = MARI_NEW(&avatar->arena, mari_spring_chain, c->model.body_count);
    if (!b.swings || !b.next || !b.colliders || !b.owners || !chains) return true;
    add_colliders(&b);
    find_chains(&b);
    for (int joint = 1; joint < joint_count; joint++) {
        int parent = avatar->skeleton->parents[joint];
        if (b.swings[joint] && !(b.swings[parent] && b.next[parent] == joint))
            chains[chain_count++] = make_chain(&b, joint);
    }
    if (chain_count)
        avatar->springs =
            (mari_springs_desc){chain_count, chains, b.collider_count, .colliders = b.colliders};
    return true;
}
