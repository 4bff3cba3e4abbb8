/* Inverse kinematics for any skeleton. No solver allocates.
 *
 * Each solver reads a character's `model` matrices, which must match `local`, and changes only
 * `local`. Solvers on separate limbs can therefore share one local-to-model pass before them and
 * one after them. Targets are in the space of `model`, which may include a world transform.
 *
 * The scale above the joints that a solver rotates must be uniform, but it may mirror. A target
 * that is not finite leaves the pose unchanged. A pole or end rotation that is not finite is
 * ignored. */
#ifndef MARIONETTE_IK_H
#define MARIONETTE_IK_H

#include <marionette/humanoid.h>
#include <marionette/skeleton.h>
#include <marionette/skin.h>

MARI_BEGIN_C

enum { MARI_IK_MAX_LOOK_JOINTS = 8, MARI_IK_MAX_LINKS = 64, MARI_IK_MAX_LEGS = 8 };

/* Recomputes `model` for a joint and its descendants. Call it when one solver depends on the result
 * of another. `placement` is the transform that `model` has above the roots, or NULL. */
MARI_API void mari_ik_refresh(mari_mat34 *model, const mari_skeleton *skeleton,
                              const mari_transform *local, int joint, const mari_mat34 *placement);

/* The three joints of an arm or a leg. Other joints, such as twist bones, may lie between them. */
typedef struct mari_ik_limb {
    int root, middle, end;
    /* The bending axis, in the middle joint's space. A positive rotation about it bends the limb.
     * Zero keeps the current bending plane, which is unstable if the limb is nearly straight. */
    mari_vec3 hinge;
} mari_ik_limb;

/* The goal of a limb. All weights run from 0 to 1. */
typedef struct mari_ik_reach {
    mari_vec3 target;
    float weight;
    /* The fraction of the limb's length over which it straightens gradually. The limb then stops a
     * little short of a far target, instead of snapping straight. */
    float softness;
    mari_vec3 pole;            /* a point that the knee or elbow turns towards */
    float pole_weight;         /* 0 keeps the limb's animated twist */
    mari_quat end_rotation;    /* the rotation of the hand or foot, in the space of `model` */
    float end_rotation_weight; /* independent of `weight`; 0 keeps the end's local rotation */
} mari_ik_reach;

/* Returns a goal with full weight, and with no softness, pole or end rotation. */
MARI_API mari_ik_reach mari_ik_reach_defaults(void);

/* Moves the end of a limb to its target. Returns the distance that remains. */
MARI_API float mari_ik_solve_two_bone(mari_transform *local, const mari_mat34 *model,
                                      const mari_ik_limb *limb, const mari_ik_reach *reach);

/* A ray that is fixed to one joint, such as a turret or a gun in a hand, and its target. */
typedef struct mari_ik_aiming {
    int joint;
    mari_vec3 origin, forward, up; /* the ray, in the joint's space */
    mari_vec3 target;
    mari_vec3 upward;    /* the direction towards which `up` is rolled */
    float upward_weight; /* the weight of that roll; 0 uses the shortest rotation */
    float max_angle;     /* the largest swing away from the animated pose, in radians */
    float weight;        /* 0 to 1 */
} mari_ik_aiming;

/* Returns a ray on joint 0, along +Z with +Y up. It has full weight, no roll and no limit. */
MARI_API mari_ik_aiming mari_ik_aiming_defaults(void);

/* Rotates the joint so that the ray passes through the target. The ray may start anywhere. */
MARI_API void mari_ik_aim(mari_transform *local, const mari_mat34 *model,
                          const mari_ik_aiming *aiming);

/* The joints that turn a head towards a target, and their limits. */
typedef struct mari_ik_look {
    int joint_count;
    int joints[MARI_IK_MAX_LOOK_JOINTS];   /* from ancestor to descendant; the last is the head */
    float shares[MARI_IK_MAX_LOOK_JOINTS]; /* each joint's relative part of the rotation */
    /* These are in model space, with the skeleton at rest. `eye` is relative to the head joint. */
    mari_vec3 eye, forward, up;
    /* The limits in radians, from the direction that the body below the first joint faces. Halfway
     * from a limit to straight behind, above or below, the head starts to return to its animation,
     * so it never snaps from one side to the other. */
    float max_yaw, max_pitch_up, max_pitch_down;
} mari_ik_look;

/* Returns a look that uses the chest, upper chest, neck and head in the ratio 1 : 1 : 3 : 5. It
 * reaches 80 degrees sideways, 45 up and 50 down. If `humanoid` is NULL, it has no joints. */
MARI_API mari_ik_look mari_ik_look_defaults(const mari_skeleton *skeleton,
                                            const mari_humanoid *humanoid);

/* Turns the head towards `target`, without rolling it. The solver keeps no state, so to change
 * targets smoothly, move the target or fade the weight. gaze.h turns the eyes. */
MARI_API void mari_ik_look_at(mari_transform *local, const mari_skeleton *skeleton,
                              const mari_mat34 *model, const mari_ik_look *look, mari_vec3 target,
                              float weight);

typedef enum mari_ik_limit {
    MARI_IK_FREE,
    MARI_IK_HINGE, /* rotates only about `axis`, from `min_angle` to `max_angle` */
    MARI_IK_CONE   /* twists like a hinge, and `axis` also swings by up to `max_swing` */
} mari_ik_limit;

/* One joint of a chain. Its limits are measured from the rest pose. If all fields other than
 * `joint` are zero, the link is free. */
typedef struct mari_ik_link {
    int joint;
    mari_ik_limit limit;
    mari_vec3 axis;             /* a unit vector in the joint's space */
    float min_angle, max_angle; /* radians, from -pi to pi */
    float max_swing;            /* radians */
    float stiffness;            /* 0 to 1; a stiffer link moves less than the others */
} mari_ik_link;

/* A chain of joints, such as a tail, a finger or a robot's arm. */
typedef struct mari_ik_chain {
    int link_count;            /* at most MARI_IK_MAX_LINKS */
    const mari_ik_link *links; /* each is a descendant of the one before */
    int end;                   /* the joint of the last link, or a descendant of it */
    mari_vec3 tip;             /* the point that reaches the target, in the space of `end` */
    int max_iterations;
    float tolerance; /* the distance in metres at which the solver stops */
} mari_ik_chain;

MARI_API mari_ik_chain mari_ik_chain_defaults(void);

/* Moves the tip of a chain to `target`, with a small change from the pose in `local`. The search is
 * local, so tight limits can stop it short of a reachable target. At full weight, the result obeys
 * the limits. Returns the distance that remains at full weight. */
MARI_API float mari_ik_solve_chain(mari_transform *local, const mari_skeleton *skeleton,
                                   const mari_mat34 *model, const mari_ik_chain *chain,
                                   mari_vec3 target, float weight);

typedef struct mari_ground_hit {
    float height;     /* the Y of the ground, in world space */
    mari_vec3 normal; /* a unit vector */
} mari_ground_hit;

/* A ray cast into your world, in which +Y is up. `cast` finds the first ground straight below
 * `from` and within `distance` of it, or returns false. Foot IK calls it two or three times per
 * foot, and four more times for a foot that lies across an edge. */
typedef struct mari_ground_query {
    bool (*cast)(void *context, mari_vec3 from, float distance, mari_ground_hit *hit);
    void *context;
} mari_ground_query;

typedef struct mari_ik_leg {
    mari_ik_limb limb;
    /* The ends of the sole. `heel` is in the space of `limb.end`, and `toe` in that of `toes`. */
    mari_vec3 heel, toe;
    /* A descendant of `limb.end`, whose model matrix must also be up to date. With 0 or MARI_NONE,
     * `limb.end` is used instead. */
    int toes;
} mari_ik_leg;

/* The settings of foot IK, which adapts an animation made on a level floor to stairs and slopes.
 * Characters of one skeleton may share them. Lengths are in world metres, so scale them with the
 * character. */
typedef struct mari_ik_feet {
    int hips; /* an ancestor of every leg */
    int leg_count;
    mari_ik_leg legs[MARI_IK_MAX_LEGS];
    float max_step;     /* ground that is farther above or below the character's floor is ignored */
    float max_tilt;     /* the largest tilt of a sole, in radians */
    float foot_seconds; /* the time for a foot to make 90% of a change in height; 0 snaps */
    float hips_seconds; /* the same time for the hips */
    /* How early a swinging foot rises for a step up, and the hips sink for a step down. */
    float look_ahead_seconds;
} mari_ik_feet;

/* The foot IK state of one character. Fill it with zeros at the start, and after a teleport. */
typedef struct mari_ik_feet_state {
    bool started;
    float hips_offset; /* how far the last call raised the hips; the other fields are private */
    float floor, hips_level, hips_speed;
    struct mari_ik_foot_state {
        mari_vec3 toe, normal;
        float level, speed, goal;
    } feet[MARI_IK_MAX_LEGS];
    bool was_on_a_lift;
} mari_ik_feet_state;

/* The inputs of foot IK for one frame. */
typedef struct mari_ik_feet_frame {
    mari_ground_query ground;
    const mari_mat34 *world_from_model; /* must be upright; NULL if `model` is in world space */
    float floor_height; /* the Y of the animation's floor in the space of `model`; usually 0 */
    float seconds;      /* the time since the last call */
    float weight;       /* 0 to 1; fade it to 0 while the character is in the air */
} mari_ik_feet_frame;

/* Returns settings for a humanoid that stands on Y = 0 and faces +Z. `max_step` is half the hip
 * height, and `max_tilt` is 35 degrees. Feet take 0.1 s, hips take 0.3 s, and the look-ahead is 0.1
 * s. If `humanoid` is NULL or has no legs, the result has no legs. */
MARI_API mari_ik_feet mari_ik_feet_defaults(const mari_skeleton *skeleton,
                                            const mari_humanoid *humanoid);

/* Moves the heel and toe of each leg to the bottom ends of its shoe. The defaults are estimated
 * from the joints, and can be 10 cm short on a large shoe. `skin` must belong to `skeleton`, and
 * the soles must be level at rest. A foot with no skin is unchanged. */
MARI_API void mari_ik_feet_fit_soles(mari_ik_feet *feet, const mari_skeleton *skeleton,
                                     const mari_skin *skin);

/* Places the feet on the ground. Each foot keeps its animated height above the ground under it, and
 * tilts with that ground. The hips follow the lowest foot. Returns false if the pose is unchanged,
 * as it is on the animation's own floor. */
MARI_API bool mari_ik_place_feet(mari_transform *local, mari_ik_feet_state *state,
                                 const mari_mat34 *model, const mari_ik_feet *feet,
                                 const mari_ik_feet_frame *frame);

MARI_END_C

#endif
