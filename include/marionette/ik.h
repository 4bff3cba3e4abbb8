/* Inverse kinematics.
 *
 * Each solver reads a character's `model` matrices, which must agree with `local`, and changes
 * `local` alone. Solvers on separate limbs can therefore share one pass to model space, before and
 * after. Targets are in the space of `model`, which may include a placement in the world. Scale
 * above the joints that a solver turns must be uniform; it may mirror. */
#ifndef MARIONETTE_IK_H
#define MARIONETTE_IK_H

#include <marionette/humanoid.h>
#include <marionette/skeleton.h>
#include <marionette/skin.h>

MARI_BEGIN_C

enum { MARI_IK_MAX_LOOK_JOINTS = 8, MARI_IK_MAX_LINKS = 64, MARI_IK_MAX_LEGS = 8 };

/* Brings `model` up to date for a joint and all that hangs from it, between solvers that depend on
 * each other. `placement` is what `model` has above the roots, or NULL. */
MARI_API void mari_ik_refresh(mari_mat34 *model, const mari_skeleton *skeleton,
                              const mari_transform *local, int joint, const mari_mat34 *placement);

/* An arm or a leg. Other joints, such as twist bones, may lie between the three. */
typedef struct mari_ik_limb {
    int root, middle, end;
    /* In the middle joint's frame: a positive turn about it bends the limb. Zero keeps the plane
     * in which the limb is bent already, which is unsteady for a nearly straight one. */
    mari_vec3 hinge;
} mari_ik_limb;

typedef struct mari_ik_reach {
    mari_vec3 target;
    float weight; /* 0 to 1 */
    /* The share of the limb's length over which it eases into straightness, falling short of the
     * target instead of snapping. */
    float softness;
    mari_vec3 pole;    /* a point that the knee or elbow turns to */
    float pole_weight; /* 0 leaves the limb's twist as animated */
    mari_quat end_rotation;
    float end_rotation_weight; /* apart from `weight`; 0 leaves the end's local rotation */
} mari_ik_reach;

/* Full weight, with no softness, pole or end rotation. */
MARI_API mari_ik_reach mari_ik_reach_defaults(void);

/* Returns how far the end stays from the target. */
MARI_API float mari_ik_solve_two_bone(mari_transform *local, const mari_mat34 *model,
                                      const mari_ik_limb *limb, const mari_ik_reach *reach);

/* Points a ray that is fixed to one joint at a target: a turret, or a gun in a hand. */
typedef struct mari_ik_aiming {
    int joint;
    mari_vec3 origin, forward, up; /* in the joint's frame */
    mari_vec3 target;
    mari_vec3 upward;    /* the direction to which `up` rolls */
    float upward_weight; /* 0 turns the shortest way */
    float max_angle;     /* of the swing away from the animated pose */
    float weight;
} mari_ik_aiming;

/* Joint 0, along +Z with +Y up, at full weight, with no roll and no limit. */
MARI_API mari_ik_aiming mari_ik_aiming_defaults(void);
MARI_API void mari_ik_aim(mari_transform *local, const mari_mat34 *model,
                          const mari_ik_aiming *aiming);

/* Turns a head to a target, with the spine and neck sharing the turn, and without rolling it. */
typedef struct mari_ik_look {
    int joint_count;
    int joints[MARI_IK_MAX_LOOK_JOINTS];   /* each under the one before; the last is the head */
    float shares[MARI_IK_MAX_LOOK_JOINTS]; /* of the turn, in any unit */
    /* In model space with the skeleton at rest; `eye` is measured from the head joint. */
    mari_vec3 eye, forward, up;
    /* From where the body below the first joint faces. Half way from a limit to straight behind,
     * above or below, the head starts to give up, so that it never snaps from side to side. */
    float max_yaw, max_pitch_up, max_pitch_down;
} mari_ik_look;

/* The chest, neck and head that `humanoid` has; with NULL, no joints. */
MARI_API mari_ik_look mari_ik_look_defaults(const mari_skeleton *skeleton,
                                            const mari_humanoid *humanoid);
MARI_API void mari_ik_look_at(mari_transform *local, const mari_skeleton *skeleton,
                              const mari_mat34 *model, const mari_ik_look *look, mari_vec3 target,
                              float weight);

typedef enum mari_ik_limit {
    MARI_IK_FREE,
    MARI_IK_HINGE, /* turns only about `axis`, between the two angles */
    MARI_IK_CONE   /* twists likewise, and `axis` swings by up to `max_swing` */
} mari_ik_limit;

/* Limits are measured from the rest pose. All zeros, but for `joint`, is a free link. */
typedef struct mari_ik_link {
    int joint;
    mari_ik_limit limit;
    mari_vec3 axis;             /* of unit length, in the joint's frame */
    float min_angle, max_angle; /* within -pi to pi */
    float max_swing;
    float stiffness; /* 0 to 1: a stiffer link leaves more of the work to the others */
} mari_ik_link;

/* A tail, a tentacle, a finger or a robot's arm. */
typedef struct mari_ik_chain {
    int link_count;            /* at most MARI_IK_MAX_LINKS */
    const mari_ik_link *links; /* each under the one before */
    int end;                   /* the last link's joint, or one under it */
    mari_vec3 tip;             /* the point that reaches, in the frame of `end` */
    int max_iterations;
    float tolerance; /* metres; nearer than this is done */
} mari_ik_chain;

MARI_API mari_ik_chain mari_ik_chain_defaults(void);

/* Starts from the pose in `local` and moves it little. The search is local: tight limits can stop
 * it short of a target that another pose would reach. Returns how far the tip stays from the
 * target at full weight. */
MARI_API float mari_ik_solve_chain(mari_transform *local, const mari_skeleton *skeleton,
                                   const mari_mat34 *model, const mari_ik_chain *chain,
                                   mari_vec3 target, float weight);

typedef struct mari_ground_hit {
    float height;
    mari_vec3 normal; /* of unit length */
} mari_ground_hit;

/* The caller's world, with +Y up. `cast` finds the first ground straight below `from` and within
 * `distance` of it, or returns false. It is called two or three times a foot, and four times
 * more for one that lies across an edge. */
typedef struct mari_ground_query {
    bool (*cast)(void *context, mari_vec3 from, float distance, mari_ground_hit *hit);
    void *context;
} mari_ground_query;

typedef struct mari_ik_leg {
    mari_ik_limb limb;
    mari_vec3 heel, toe; /* the ends of the sole, in the frames of the limb's end and of `toes` */
    int toes; /* a joint under the limb's end; with 0 or MARI_NONE that end carries `toe` itself */
} mari_ik_leg;

/* Carries an animation made on a level floor onto stairs and slopes. Constant, and shared by the
 * characters of one skeleton. Lengths are in the world's metres. */
typedef struct mari_ik_feet {
    int hips; /* every leg hangs from it */
    int leg_count;
    mari_ik_leg legs[MARI_IK_MAX_LEGS];
    float max_step;     /* ground farther above or below the character's floor is ignored */
    float max_tilt;     /* of a sole */
    float foot_seconds; /* to cover most of a change of level; 0 snaps */
    float hips_seconds;
    float look_ahead_seconds; /* a swinging foot rises this long before it meets a step */
} mari_ik_feet;

/* One character's memory. All zeros starts afresh, as after a teleport. */
typedef struct mari_ik_feet_state {
    bool started;
    float hips_offset; /* how far the last call raised the hips; the rest is private */
    float floor, hips_level, hips_speed;
    struct mari_ik_foot_state {
        mari_vec3 toe, normal;
        float level, speed, goal;
    } feet[MARI_IK_MAX_LEGS];
    bool was_on_a_lift;
} mari_ik_feet_state;

typedef struct mari_ik_feet_frame {
    mari_ground_query ground;
    const mari_mat34 *world_from_model; /* upright; NULL when `model` is in the world already */
    float floor_height; /* of the animation's floor, in the space of `model`: 0 without placement */
    float seconds;      /* since the last call */
    float weight;       /* fade it to 0 while the character is in the air */
} mari_ik_feet_frame;

/* For a humanoid that rests on Y = 0 and faces +Z. Without one, or its legs, there are no legs. */
MARI_API mari_ik_feet mari_ik_feet_defaults(const mari_skeleton *skeleton,
                                            const mari_humanoid *humanoid);

/* Moves each leg's heel and toe to the bottom and the ends of its shoe, which joints tell only
 * roughly. `skin` is for `skeleton`, whose soles rest level. A foot with no skin stays as it is. */
MARI_API void mari_ik_feet_fit_soles(mari_ik_feet *feet, const mari_skeleton *skeleton,
                                     const mari_skin *skin);

/* Each foot keeps its animated height above the ground beneath it and tilts with that ground, and
 * the hips follow the lowest foot. On the animation's own floor nothing changes, and the result is
 * false. */
MARI_API bool mari_ik_place_feet(mari_transform *local, mari_ik_feet_state *state,
                                 const mari_mat34 *model, const mari_ik_feet *feet,
                                 const mari_ik_feet_frame *frame);

MARI_END_C

#endif
