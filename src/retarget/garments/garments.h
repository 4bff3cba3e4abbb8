/* Hair and clothes as the bake sees them: swinging bones, probes on the surface that those bones
 * skin, and the body that the probes must stay out of. docs/reference/physics.md describes the
 * method.
 *
 * Everything is stated in model space at rest. A slot is something that moves skin: a swinging
 * bone, or after those an anchor, which is any other joint that matters. In a pose, each slot has
 * the rigid transform that takes it from rest to there. */
#ifndef MARI_RETARGET_GARMENTS_GARMENTS_H
#define MARI_RETARGET_GARMENTS_GARMENTS_H

#include "body/hulls.h"
#include "math/geometry.h"

typedef struct mari_garment_bone {
    int chain;  /* of the avatar's springs */
    int parent; /* the slot that it hangs from */
    mari_vec3 head, axis;
    float length;
    mari_mat34 parent_from_rest; /* its parent joint's space, for axes: a mirror reverses them */
    float mobility; /* 1 / the metres that its skin, and all below, moves for a radian */
    bool is_skirt;
    /* For a skirt: */
    mari_vec3 chain_root, chain_reach; /* the latter leads to the last tail */
    float below_knee;                  /* 0 to 1 */
    int thigh; /* the side of the thigh that its chain hangs from, or MARI_NONE */
    int shin;  /* the slot that its chain hangs from if that is a shin, or MARI_NONE */
} mari_garment_bone;

enum { MARI_PROBE_SLOTS = 6 };

typedef struct mari_probe {
    int slot_count;
    int slots[MARI_PROBE_SLOTS]; /* heaviest first */
    float weights[MARI_PROBE_SLOTS];
    mari_vec3 weighted[MARI_PROBE_SLOTS]; /* its place, times the weight */
    mari_vec3 at;
    mari_vec3 normal; /* of a skirt, away from the legs */
    float give;       /* metres that its bones can press a skirt in here */
    /* The gap that it keeps from each hull, and from the floor. It is less than usual, and perhaps
     * negative, where the author put it nearer. */
    float gaps[MARI_MOST_HULLS], floor_gap;
} mari_probe;

/* Probes that lie together. The first is near their middle. */
typedef struct mari_probe_cluster {
    int first, count;
    float radius;
} mari_probe_cluster;

/* Cloth between the tails of two bones. */
typedef struct mari_garment_link {
    int bones[2];
    float length; /* at which it starts to pull */
} mari_garment_link;

/* A ball of a hand or forearm. */
typedef struct mari_arm_ball {
    mari_bone bone;
    int slot;
    mari_vec3 at;
    float radius;
    float sleeve; /* how much wider the forearm is dressed: that presses cloth, but holds no arm out
                   */
} mari_arm_ball;

enum { MARI_MOST_ARM_BALLS = 32 };

typedef struct mari_garments {
    const mari_avatar *avatar;
    mari_hulls hulls;
    int hull_slots[MARI_MOST_HULLS];
    int bone_count; /* each after the one that it hangs from */
    mari_garment_bone *bones;
    int slot_count;
    int turned_count; /* the first slots, whose turns are kept in a pose as well */
    int *joints;      /* of each slot */
    mari_mat34 *joint_from_rest;
    mari_vec3 hips;
    int hips_slot, thigh_slots[2], shin_slots[2];

    int probe_count, skirt_probe_count; /* those of skirts come first */
    mari_probe *probes;
    int cluster_count, skirt_cluster_count;
    mari_probe_cluster *clusters;
    float skirt_spacing; /* between its probes */
    float hem;           /* the height of the lowest of them */
    int link_count;
    mari_garment_link *links;
    int ball_counts[2];
    mari_arm_ball balls[2][MARI_MOST_ARM_BALLS];
} mari_garments;

/* An avatar that is not humanoid, or wears nothing loose, gets no probes. */
bool mari_garments_build(mari_garments *garments, const mari_avatar *avatar, mari_arena *arena,
                         mari_error *error);

/* What a probe is too near to. */
typedef enum mari_obstacle {
    MARI_OBSTACLE_BODY,
    MARI_OBSTACLE_LEG,    /* for a skirt */
    MARI_OBSTACLE_HAND,   /* likewise */
    MARI_OBSTACLE_SLEEVE, /* likewise */
    MARI_OBSTACLE_FLOOR
} mari_obstacle;

typedef struct mari_garment_contact {
    int probe;
    mari_obstacle obstacle;
    mari_vec3 out;
    float lack;  /* metres that the probe should move along `out`; below 0, what it has to spare */
    float depth; /* the same without the gap that is kept for safety */
    float sureness; /* 0 to 1 */
} mari_garment_contact;

/* One pose, and the memory for working on it. */
typedef struct mari_garment_pose {
    const mari_garments *garments;
    float spare;                 /* metres that are added to every gap from the body */
    mari_quat *turns;            /* of each slot */
    mari_mat34 *skin;            /* likewise */
    mari_vec3 *points, *normals; /* of the probes of skirts */
    mari_mat34 hull_from_model[MARI_MOST_HULLS];
    bool *had_contact; /* for each cluster that begins a group of hair */
    int contact_count, contact_capacity;
    mari_garment_contact *contacts;
    struct mari_garment_row *rows;
    struct mari_garment_term *terms;
    mari_vec3 *steps;         /* one a bone */
    float *burials, *heights; /* likewise */
} mari_garment_pose;

bool mari_garment_pose_begin(mari_garment_pose *pose, const mari_garments *garments,
                             mari_arena *arena);

/* Takes every slot from a pose of the skeleton. */
void mari_garment_pose_read(mari_garment_pose *pose, const mari_mat34 *model);

/* Takes only what mari_garments_hang needs. */
void mari_garment_pose_read_legs(mari_garment_pose *pose, const mari_mat34 *model);

/* Hangs the bones from each other again, after their turns have been changed. */
void mari_garment_pose_place(mari_garment_pose *pose);

/* The rotation of a bone's joint, as a take holds it. */
mari_quat mari_garment_pose_local(const mari_garment_pose *pose, int bone);

static inline mari_vec3 mari_garment_pose_head(const mari_garment_pose *pose, int bone)
{
    return mari_mat34_point(pose->skin[bone], pose->garments->bones[bone].head);
}

static inline mari_vec3 mari_garment_pose_tail(const mari_garment_pose *pose, int bone)
{
    const mari_garment_bone *of = &pose->garments->bones[bone];
    return mari_mat34_point(pose->skin[bone], mari_vec3_add_scaled(of->head, of->axis, of->length));
}

/* The part of a probe's place that its `k`th slot gives. */
static inline mari_vec3 mari_probe_share(const mari_probe *probe, int k, const mari_mat34 *skin)
{
    const mari_mat34 *matrix = &skin[probe->slots[k]];
    return mari_vec3_add_scaled(mari_mat34_vector(*matrix, probe->weighted[k]),
                                mari_mat34_translation(*matrix), probe->weights[k]);
}

static inline mari_vec3 mari_probe_at(const mari_probe *probe, const mari_mat34 *skin)
{
    mari_vec3 sum = mari_probe_share(probe, 0, skin);
    for (int k = 1; k < probe->slot_count; k++)
        sum = mari_vec3_add(sum, mari_probe_share(probe, k, skin));
    return sum;
}

/* What to heed. A skirt always meets the body. */
enum {
    MARI_MEET_HAIR = 1,
    MARI_MEET_HANDS = 2,
    MARI_MEET_FLOOR = 4,
    MARI_MEET_LINKS = 8,
    MARI_MEET_ONLY_AGAIN = 16 /* of the hair, only what had a contact at the last full look */
};

/* Fills the pose's points, normals and contacts. Those of a skirt that are within `band` metres of
 * lacking count too. */
void mari_garments_find_contacts(mari_garment_pose *pose, int meeting, float band);

/* After that: 1 for a probe of a skirt whose chain now starts inside the trunk, down to 0. */
float mari_garment_pose_burial(const mari_garment_pose *pose, const mari_probe *probe);

/* Whether the leg that has come through at a contact is hidden by the trunk or by other cloth. */
bool mari_garment_contact_is_hidden(const mari_garment_pose *pose,
                                    const mari_garment_contact *contact);

/* Where a ball stands to the skirt, as the probes that `points` and `normals` place give it. */
typedef struct mari_skirt_touch {
    int probe;      /* the nearest, or MARI_NONE when the ball is clear of the skirt */
    float depth;    /* beyond its outer face */
    float sureness; /* fades past the hem */
} mari_skirt_touch;

/* One for each ball of an arm, whose centres are given. Those within `band` of touching count. */
void mari_garments_touch_skirt(mari_skirt_touch *touches, const mari_garments *garments, int side,
                               const mari_vec3 *centres, const mari_vec3 *points,
                               const mari_vec3 *normals, float band);

/* Turns the bones as little as clears their contacts and keeps a skirt in one piece, in up to
 * `most_rounds` rounds of looking and turning. Returns about how far that moved their skin, at
 * most. */
float mari_garments_resolve(mari_garment_pose *pose, int meeting, int most_rounds);

/* For each bone of a skirt, the turn about which it swings: hanging from the waist as it was
 * modelled, and lifted by the thighs that come against it. Other bones are left alone. */
void mari_garments_hang(mari_quat *turns, mari_garment_pose *pose, bool has_floor);

#endif
