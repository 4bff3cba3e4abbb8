/* Retargets a humanoid motion onto an avatar, and fits it to the avatar's body. See
 * docs/reference/retargeting.md. */
#ifndef MARIONETTE_RETARGET_H
#define MARIONETTE_RETARGET_H

#include <marionette/compose.h>
#include <marionette/curve.h>
#include <marionette/edit.h>
#include <marionette/pool.h>
#include <marionette/secondary.h>
#include <marionette/take.h>

MARI_BEGIN_C

typedef enum mari_loop {
    MARI_LOOP_AUTO, /* on if the clip already ends close to its first pose */
    MARI_LOOP_ON,
    MARI_LOOP_OFF
} mari_loop;

typedef enum mari_up_axis {
    MARI_UP_AUTO,
    MARI_UP_X,
    MARI_UP_Y,
    MARI_UP_Z,
    MARI_UP_MINUS_X,
    MARI_UP_MINUS_Y,
    MARI_UP_MINUS_Z
} mari_up_axis;

/* The pose from which the source's T-pose is computed. It need not be a T-pose itself. */
typedef enum mari_rest_pose {
    MARI_REST_AUTO,   /* the most likely of the three below */
    MARI_REST_STATIC, /* the pose of the joints when no clip plays */
    MARI_REST_BIND,   /* the bind pose of the file's skin */
    MARI_REST_FRAME   /* the pose of the clip at `rest_time` */
} mari_rest_pose;

/* How the source is interpolated between its keys. This matters if the keys are far apart. */
typedef enum mari_key_curve {
    MARI_KEYS_AS_AUTHORED,
    MARI_KEYS_STEP,
    MARI_KEYS_LINEAR, /* uses slerp for rotations */
    MARI_KEYS_NLERP,
    MARI_KEYS_SPLINE /* uses a Kochanek-Bartels spline, and squad for rotations */
} mari_key_curve;

/* How to read a motion. Most of these override a value that is otherwise inferred. */
typedef struct mari_source_options {
    const mari_humanoid *bone_map; /* NULL uses the motion's own map */
    float metres_per_unit;         /* the length of the file's unit; 0 infers it */
    mari_up_axis up;               /* the file's axis that points up */
    mari_rest_pose rest;
    float rest_time;                /* the time in the file for MARI_REST_FRAME, in seconds */
    const mari_motion *rest_motion; /* supplies the rest pose, matched by joint name; or NULL */
    mari_key_curve interpolation;
    mari_key_shape key_shape; /* the shape of every key, for MARI_KEYS_SPLINE */
    bool from_time_zero;      /* makes a `start` of 0 the file's time 0, not the clip's start */
    bool level_floor;         /* removes any slope of the floor, and any drift in its height */
    /* Finds the floor in the whole clip, not only from `start` to `end`. Use it for a range that
     * never touches the floor, such as the middle of a jump. */
    bool whole_floor;
} mari_source_options;

typedef enum mari_limb {
    MARI_LIMB_LEFT_ARM,
    MARI_LIMB_RIGHT_ARM,
    MARI_LIMB_LEFT_LEG,
    MARI_LIMB_RIGHT_LEG,
    MARI_LIMB_COUNT
} mari_limb;

/* The corrections that fit a motion to the avatar's body. */
typedef struct mari_fit_options {
    bool ground;    /* rests the skin on the floor, and keeps it from going through the floor */
    bool pin;       /* holds planted feet, palms and knees still; it needs `ground` */
    bool clearance; /* keeps the arms out of the body, and the limbs out of each other */
    bool touch;     /* makes hands touch each other or the body where they do in the source */
    bool twist;     /* spreads wrist roll along the forearm, and bends elbows and knees as hinges */
    float limb_scale[MARI_LIMB_COUNT]; /* multiplies each limb's movement about its mean pose */
    float arm_spread;                  /* how far both arms are lifted from the sides, in radians */
    float floor_offset;                /* the height of the soles above 0, in metres */
} mari_fit_options;

typedef struct mari_retarget_options {
    float frame_rate; /* frames per second of the take */
    mari_loop loop;   /* whether to make the last frame match the first */
    mari_root_motion root_motion;
    bool raw; /* copies the rotations without fitting, for comparison */

    float start, end; /* the range to keep, in seconds in the file; 0 uses the clip's own limit */
    float speed;      /* multiplies the playback speed */
    bool mirror;      /* swaps left and right */

    /* These are applied last, so hair moves as it does at the avatar's original size. */
    float scale;
    float height;     /* the height of the result, in metres; 0 uses `scale` instead */
    float heading;    /* a rotation about +Y, in radians */
    mari_vec3 offset; /* a translation, in metres */

    mari_source_options source;
    mari_fit_options fit;
    mari_face_options face;
    mari_hair_options hair;
    mari_ragdoll_options ragdoll;
    mari_cloth_options cloth;
    mari_observer observer;
    mari_threads threads;
    /* Whether players should repeat the take, which mari_take_loops returns. With MARI_LOOP_AUTO
     * they should if `loop` is on, or if the clip is a cycle such as a walk, but not for a jump. */
    mari_loop repeat;
    /* Closes the clip as a loop, and plays it this many times. With 0, the clip plays once, or as
     * many times as `face.speech` needs. */
    int cycles;
    int edit_count;
    const mari_edit *edits; /* in any order */
    /* If there are parts, they play in sequence, and the motion's own clip supplies only the name.
     * `start`, `end`, `speed` and `mirror` then apply to the whole sequence. */
    int part_count, layer_count, hold_count, event_count;
    const mari_clip_part *parts;
    const mari_clip_layer *layers; /* each is applied over those before it */
    const mari_hold *holds;
    /* Events to add to the footsteps, in any order. Their times are in the finished clip. */
    const mari_event *events;
} mari_retarget_options;

/* Returns options for 30 frames per second, with every correction on and the travel kept. */
MARI_API mari_retarget_options mari_retarget_defaults(void);

/* The faults that a report measures. Lengths are in metres, speeds in m/s, and angles in radians.
 * "Extra" means the amount beyond what the source itself has. */
typedef enum mari_fault {
    MARI_FAULT_SOLE_DEPTH,  /* the depth of a foot under the floor */
    MARI_FAULT_BODY_DEPTH,  /* the depth of any part under the floor, except hair and cloth */
    MARI_FAULT_HOVER,       /* the extra height of a planted foot above the floor */
    MARI_FAULT_SKATE,       /* the extra sliding speed of a planted foot */
    MARI_FAULT_PENETRATION, /* the depth of a hand or forearm inside the body */
    MARI_FAULT_SEAM,        /* the angle between a loop's last pose and its first */
    MARI_FAULT_COUNT,       /* the number of the faults above, which a report keeps in arrays */

    /* Each fault below has its own field in a report. The first is the depth of a hand or forearm
     * inside the other arm. */
    MARI_FAULT_ARM_IN_ARM = MARI_FAULT_COUNT,
    MARI_FAULT_LEG_IN_LEG,    /* the depth of a leg or foot inside the other leg */
    MARI_FAULT_ARM_IN_HEAD,   /* the depth of an upper arm inside the head */
    MARI_FAULT_LOST_TOUCH,    /* the distance from a hand to what it touches in the source */
    MARI_FAULT_SLIDE,         /* the extra sliding speed of a planted palm or knee */
    MARI_FAULT_WRIST_TWIST,   /* the angle by which the skin of a wrist is twisted */
    MARI_FAULT_TURN,          /* the angle between a hand, a foot or the head and the source's */
    MARI_FAULT_POP,           /* the extra change in a joint's movement between two frames */
    MARI_FAULT_HAIR_IN_BODY,  /* the depth of hair inside the head, torso or arms */
    MARI_FAULT_LEG_IN_CLOTH,  /* how far a leg comes through a skirt or coat */
    MARI_FAULT_HAND_IN_CLOTH, /* how far a hand or forearm goes through a skirt or coat */
    MARI_FAULT_FLOATING,      /* the height of the whole body above the floor, outside a jump */
    MARI_ALL_FAULT_COUNT      /* the number of all faults; it may grow in later releases */
} mari_fault;

/* The size of one fault over a clip. */
typedef struct mari_measure {
    float worst, mean; /* the mean is over the frames in which the fault can occur */
    int worst_frame;   /* MARI_NONE if the fault never occurs */
} mari_measure;

typedef struct mari_fault_measures {
    mari_measure before, after; /* in the raw copy, and in the finished take */
    bool measured;              /* false if the fault cannot occur, as for hair on a bald avatar */
} mari_fault_measures;

/* The quality of a take. Faults are measured at the avatar's original size, before travel is
 * removed. */
typedef struct mari_retarget_report {
    mari_measure before[MARI_FAULT_COUNT]; /* the faults of the raw copy */
    mari_measure after[MARI_FAULT_COUNT];  /* the faults of the finished take */
    /* The ground speed at the final size, in m/s. It is also measured for an in-place source. */
    float stride_speed;
    float metres_per_unit; /* this and the next two are the values used to read the source */
    mari_up_axis up;
    mari_rest_pose rest;
    mari_fault_measures arm_in_arm, leg_in_leg, arm_in_head, lost_touch, slide, wrist_twist, turn,
        pop, hair_in_body, leg_in_cloth, hand_in_cloth;
    mari_fault_measures floating;
    float floating_seconds; /* the total time for which the take floats */
} mari_retarget_report;

/* Returns the measures of any fault below MARI_ALL_FAULT_COUNT. */
MARI_API mari_fault_measures mari_retarget_fault(const mari_retarget_report *report,
                                                 mari_fault fault);

/* Retargets one clip of `motion`, and returns a new take that borrows `avatar`. Footsteps become
 * the events "leftFootDown", "leftFootUp", "rightFootDown" and "rightFootUp". `report` and
 * `options` may be NULL. Any number of threads may share the avatar and the motion. */
MARI_API mari_take *mari_retarget(mari_retarget_report *report, const mari_avatar *avatar,
                                  const mari_motion *motion, int clip,
                                  const mari_retarget_options *options, mari_error *error);

MARI_END_C

#endif
