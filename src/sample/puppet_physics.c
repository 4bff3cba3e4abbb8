/* What moves by itself on the puppet: springs, their colliders, and node constraints. */
#include "sample/puppet.h"

enum { ABOVE_WAIST, BELOW_WAIST, NOTHING };

/* clang-format off */
/* Spheres, which VRM 0.x can also hold, and capsules; the points are from the joint. */
static const struct bumper {
    int group, role;
    mari_vec3 offset, tail;
    float radius;
} bumpers[] = {
    {ABOVE_WAIST, HEAD, {0, 0.12f, -0.015f}, {0, 0.12f, -0.015f}, 0.11f},
    {ABOVE_WAIST, CHEST, {0, -0.04f, 0}, {0, 0.08f, 0}, 0.07f},
    {ABOVE_WAIST, UPPER_ARM, {0.02f, 0, 0}, {0.13f, 0, 0}, 0.036f},
    {ABOVE_WAIST, FOREARM, {0, 0, 0}, {0.18f, 0, 0}, 0.026f},
    {BELOW_WAIST, THIGH, {0, -0.01f, 0}, {0, -0.25f, 0}, 0.06f},
};

static const struct swing {
    const char *name;
    int role, joint_count;
    int chains;             /* one after another among the roles */
    float stiffness[2];     /* at the root and at the tip */
    float drag, gravity, radius;
    int collides_with, center;
} swings[] = {
    {"tail", TAIL, TAIL_JOINTS, 1, {1.3f, 0.45f}, 0.22f, 0.12f, 0.034f, ABOVE_WAIST, MARI_NONE},
    {"lock", LOCK, LOCK_JOINTS, 1, {1.2f, 0.8f}, 0.45f, 0.05f, 0.008f, ABOVE_WAIST, HIPS},
    {"cowlick", COWLICK, COWLICK_JOINTS, 1, {0.7f, 0.5f}, 0.25f, 0, 0.005f, NOTHING, HIPS},
    {"skirt", GORE, GORE_JOINTS, GORES_A_SIDE, {1.3f, 0.9f}, 0.13f, 0.02f, 0.022f, BELOW_WAIST, MARI_NONE},
};

/* On the left, with roles for joints. A sleeve follows its arm without rolling, a ball turns half
 * as far as its joint bends, the skirt's front half as far as the thigh, and the forearm takes up
 * some of the hand's roll. */
static const mari_constraint followers[] = {
    {MARI_CONSTRAINT_AIM, SLEEVE, FOREARM, {1, 0, 0}, 1.0f},
    {MARI_CONSTRAINT_ROTATION, ELBOW_BALL, FOREARM, {1, 0, 0}, 0.5f},
    {MARI_CONSTRAINT_ROTATION, KNEE_BALL, SHIN, {1, 0, 0}, 0.5f},
    {MARI_CONSTRAINT_ROTATION, LAP, THIGH, {1, 0, 0}, 0.5f},
    {MARI_CONSTRAINT_ROLL, FOREARM_TWIST, HAND, {1, 0, 0}, 0.6f},
};
/* clang-format on */

enum { most_colliders = 2 * MARI_COUNT_OF(bumpers), most_chains = 2 * (3 + GORES_A_SIDE) };

typedef struct physics {
    mari_arena *arena;
    const mari_rig *rig;
    mari_springs_desc *springs;
    mari_collider *colliders;
    mari_spring_chain *chains;
    int *members[NOTHING + 1], member_counts[NOTHING + 1]; /* the colliders of each group */
} physics;

static void add_collider(physics *p, const struct bumper *bumper, int side)
{
    bool is_sphere = mari_vec3_distance(bumper->offset, bumper->tail) == 0.0f;
    p->members[bumper->group][p->member_counts[bumper->group]++] = p->springs->collider_count;
    p->colliders[p->springs->collider_count++] =
        (mari_collider){.shape = is_sphere ? MARI_COLLIDER_SPHERE : MARI_COLLIDER_CAPSULE,
                        .joint = p->rig->joints[side][bumper->role],
                        .offset = mari_point_on_side(bumper->offset, side),
                        .tail = mari_point_on_side(bumper->tail, side),
                        .radius = bumper->radius};
}

static void add_chain(physics *p, const struct swing *swing, int first_role, int side)
{
    const int *joints = p->rig->joints[side];
    int count = swing->joint_count - 1;
    mari_spring_bone *bones = MARI_NEW(p->arena, mari_spring_bone, count);
    for (int i = 0; bones && i < count; i++) {
        float down = (float)i / (float)(count - 1);
        bones[i] = (mari_spring_bone){.joint = joints[first_role + i],
                                      .tail_joint = joints[first_role + i + 1],
                                      .stiffness =
                                          mari_lerp(swing->stiffness[0], swing->stiffness[1], down),
                                      .drag = swing->drag,
                                      .gravity_power = swing->gravity,
                                      .gravity_direction = {0.0f, -1.0f, 0.0f},
                                      .radius = swing->radius,
                                      .limit.rotation = mari_quat_identity()};
    }
    p->chains[p->springs->chain_count++] = (mari_spring_chain){
        .name = swing->name,
        .bone_count = count,
        .bones = bones,
        .collider_count = p->member_counts[swing->collides_with],
        .colliders = p->members[swing->collides_with],
        .center_joint = swing->center == MARI_NONE ? MARI_NONE : joints[swing->center]};
}

static void add_springs(mari_avatar *avatar, const mari_rig *rig)
{
    mari_arena *arena = &avatar->arena;
    physics p = {.arena = arena,
                 .rig = rig,
                 .springs = &avatar->springs,
                 .colliders = MARI_NEW(arena, mari_collider, most_colliders),
                 .chains = MARI_NEW(arena, mari_spring_chain, most_chains)};
    for (int group = 0; group <= NOTHING; group++)
        p.members[group] = MARI_NEW(arena, int, most_colliders);
    if (arena->failure) return;
    avatar->springs = (mari_springs_desc){.chains = p.chains, .colliders = p.colliders};
    for (const struct bumper *b = bumpers; b < bumpers + MARI_COUNT_OF(bumpers); b++) {
        for (int side = 0; side < mari_rig_side_count(rig, b->role); side++)
            add_collider(&p, b, side);
    }
    for (const struct swing *s = swings; s < swings + MARI_COUNT_OF(swings); s++) {
        for (int side = 0; side < mari_rig_side_count(rig, s->role); side++) {
            for (int i = 0; i < s->chains; i++)
                add_chain(&p, s, s->role + i * s->joint_count, side);
        }
    }
}

static void add_constraints(mari_avatar *avatar, const mari_rig *rig)
{
    avatar->constraints = MARI_NEW(&avatar->arena, mari_constraint, 2 * MARI_COUNT_OF(followers));
    for (int side = MARI_LEFT; avatar->constraints && side <= MARI_RIGHT; side++) {
        for (int i = 0; i < MARI_COUNT_OF(followers); i++) {
            mari_constraint constraint = followers[i];
            constraint.joint = rig->joints[side][constraint.joint];
            constraint.source_joint = rig->joints[side][constraint.source_joint];
            if (constraint.kind == MARI_CONSTRAINT_AIM)
                constraint.axis = mari_point_on_side(constraint.axis, side);
            avatar->constraints[avatar->constraint_count++] = constraint;
        }
    }
}

void mari_puppet_add_physics(mari_avatar *avatar, const mari_rig *rig)
{
    add_springs(avatar, rig);
    add_constraints(avatar, rig);
}
