/* Hair swings by VRM's step and is then turned out of the body. A skirt does the same, but it is
 * drawn towards the way that it would hang, rather than towards its parent's rest direction: that
 * would stand it out behind a bow, or carry it up with a thigh. */
#include "retarget/garments/swing.h"

typedef struct mari_swung_bone {
    mari_spring_place place;
    /* For a skirt: */
    float stiffness, drag;
    mari_quat turn;
    mari_vec3 lean;         /* its direction, less the hanging one */
    mari_vec3 stray, drift; /* of its tail from the hanging tail, and how fast that changes */
} swung_bone;

/* The pull towards hanging, over the author's stiffness; cloth has weight that VRM leaves out. */
static const float weight_factor = 1.6f;

/* A bone is drawn towards this share of its parent's lean, so that cloth bends in a curve. */
static const float bend_share = 0.3f;

/* A skirt loses at least this share a step of its velocity about the hanging pose. A sheet beats
 * against the air, and with less its hem whips. The air's own drag is at most the second. */
static const float least_damping = 0.3f, most_drag = 0.9f;

/* The chord of the widest angle, 40 degrees, to which a skirt swings from hanging by itself. */
static const float widest_lean = 0.68f;

/* The share of a roll that unwinds in a step. */
static const float unwinding = 0.2f;

/* Metres on a person of ordinary size. A shorter bone has no direction worth following. */
static const float shortest_bone = 0.01f;

/* Likewise: what the option for the radius multiplies. */
static const float usual_radius = 0.008f;

/* Hair that touches nothing is looked at in every second step. */
enum { rounds_a_step = 3, steps_a_look = 2 };

bool mari_garment_swing_begin(mari_garment_swing *swing, const mari_springs_desc *desc,
                              const mari_garments *garments, const mari_hair_options *options,
                              mari_arena *arena)
{
    *swing = (mari_garment_swing){.meeting = MARI_MEET_HAIR | MARI_MEET_HANDS |
                                             (options->floor ? MARI_MEET_FLOOR : 0),
                                  .bones = MARI_NEW(arena, swung_bone, garments->bone_count),
                                  .hanging = MARI_NEW(arena, mari_quat, garments->bone_count)};
    if (!mari_garment_pose_begin(&swing->pose, garments, arena)) return false;
    swing->pose.spare = (options->radius - 1.0f) * usual_radius * garments->hulls.size;
    for (int i = 0; i < garments->bone_count; i++) {
        if (!garments->bones[i].is_skirt) continue;
        mari_spring_chain *chain = (mari_spring_chain *)&desc->chains[garments->bones[i].chain];
        chain->collider_count = 0;
        swing->has_skirt = true;
        for (int k = 0; k < chain->bone_count; k++) {
            mari_spring_bone *spring = (mari_spring_bone *)&chain->bones[k];
            if (spring->joint != garments->joints[i]) continue;
            swing->bones[i].stiffness = weight_factor * spring->stiffness;
            swing->bones[i].drag = spring->drag = mari_min(spring->drag, most_drag);
            spring->stiffness = 0.0f;
        }
    }
    return true;
}

static mari_vec3 hanging_direction(const mari_garment_swing *swing, int bone)
{
    return mari_quat_rotate(swing->hanging[bone], swing->pose.garments->bones[bone].axis);
}

/* NULL when the bone hangs from the body. */
static const swung_bone *parent_of(const mari_garment_swing *swing, int bone)
{
    int parent = swing->pose.garments->bones[bone].parent;
    return parent < swing->pose.garments->bone_count ? &swing->bones[parent] : NULL;
}

static void pull_skirts(const mari_garment_swing *swing, void *state)
{
    const mari_garments *garments = swing->pose.garments;
    for (int i = 0; i < garments->bone_count; i++) {
        const swung_bone *bone = &swing->bones[i], *parent = parent_of(swing, i);
        if (!garments->bones[i].is_skirt || bone->place.row == MARI_NONE) continue;
        mari_vec3 goal = hanging_direction(swing, i);
        if (parent) goal = mari_vec3_add_scaled(goal, parent->lean, bend_share);
        mari_vec3 force = mari_vec3_add_scaled(mari_vec3_scale(goal, bone->stiffness), bone->drift,
                                               -mari_max(least_damping - bone->drag, 0.0f));
        /* The step is about to take its drag off this too. */
        mari_springs_nudge(state, swing->springs, bone->place, MARI_VEC3_ZERO,
                           mari_vec3_scale(force, 1.0f / (1.0f - bone->drag)));
    }
}

/* The springs give a skirt's bones their directions. The roll is kept here. */
static void aim_skirts(mari_garment_swing *swing)
{
    mari_garment_pose *pose = &swing->pose;
    const mari_garments *garments = pose->garments;
    for (int i = 0; i < garments->bone_count; i++) {
        const mari_garment_bone *bone = &garments->bones[i];
        if (!bone->is_skirt) continue;
        if (!swing->started || bone->length < shortest_bone * garments->hulls.size) {
            pose->turns[i] = swing->hanging[i];
            continue;
        }
        mari_vec3 hanging = hanging_direction(swing, i);
        mari_vec3 lean = mari_vec3_sub(mari_quat_rotate(pose->turns[i], bone->axis), hanging);
        mari_vec3 direction = mari_vec3_normalize(
            mari_vec3_add(
                hanging,
                mari_vec3_limit(
                    lean, mari_max(widest_lean, 0.9f * mari_vec3_length(swing->bones[i].lean)))),
            hanging);
        pose->turns[i] =
            mari_quat_nlerp(mari_quat_aim(swing->bones[i].turn, bone->axis, direction),
                            mari_quat_aim(swing->hanging[i], bone->axis, direction), unwinding);
    }
    mari_garment_pose_place(pose);
}

static void remember_skirt(mari_garment_swing *swing, int index, float seconds)
{
    const mari_garment_bone *of = &swing->pose.garments->bones[index];
    swung_bone *bone = &swing->bones[index];
    const swung_bone *parent = parent_of(swing, index);
    bone->turn = swing->pose.turns[index];
    bone->lean =
        mari_vec3_sub(mari_quat_rotate(bone->turn, of->axis), hanging_direction(swing, index));
    mari_vec3 stray =
        mari_vec3_add_scaled(parent ? parent->stray : MARI_VEC3_ZERO, bone->lean, of->length);
    bone->drift = mari_vec3_scale(mari_vec3_sub(stray, bone->stray), 1.0f / seconds);
    bone->stray = stray;
}

void mari_garment_swing_step(mari_garment_swing *swing, const mari_spring_character *character,
                             float seconds)
{
    mari_garment_pose *pose = &swing->pose;
    const mari_garments *garments = pose->garments;
    for (int i = 0; !swing->started && i < garments->bone_count; i++)
        swing->bones[i].place = mari_springs_find(swing->springs, garments->joints[i]);
    if (swing->has_skirt) {
        mari_garment_pose_read_legs(pose, character->model);
        mari_garments_hang(swing->hanging, pose, swing->meeting & MARI_MEET_FLOOR);
        if (swing->started) pull_skirts(swing, character->state);
    }
    mari_springs_update(character, 1, swing->springs, seconds);
    int meeting = swing->meeting | MARI_MEET_LINKS;
    if (swing->step++ % steps_a_look != 0) meeting |= MARI_MEET_ONLY_AGAIN;
    mari_garment_pose_read(pose, character->model);
    if (swing->has_skirt) aim_skirts(swing);
    mari_garments_resolve(pose, meeting, rounds_a_step);
    for (int i = 0; i < garments->bone_count; i++) {
        character->local[garments->joints[i]].rotation = mari_garment_pose_local(pose, i);
        if (garments->bones[i].is_skirt) remember_skirt(swing, i, seconds);
        mari_spring_place place = swing->bones[i].place;
        if (place.row == MARI_NONE) continue;
        mari_vec3 shift = mari_vec3_sub(mari_garment_pose_tail(pose, i),
                                        mari_springs_tail(character->state, place));
        mari_springs_nudge(character->state, swing->springs, place, shift,
                           mari_vec3_scale(shift, swing->started ? 1.0f / seconds : 0.0f));
    }
    swing->started = true;
}
