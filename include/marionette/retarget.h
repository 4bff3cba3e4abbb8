/* Putting a humanoid motion on an avatar, fitted to the avatar's own body. */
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
    MARI_LOOP_AUTO, /* closed when the clip already ends about where it begins */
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

/* The pose that the source's T-pose is worked out from. It need not be one itself. */
typedef enum mari_rest_pose {
    MARI_REST_AUTO,   /* the likeliest of the three below */
    MARI_REST_STATIC, /* the joints' values with no clip playing */
    MARI_REST_BIND,   /* the pose in which the file's skin was bound */
    MARI_REST_FRAME   /* the clip at `rest_time` */
} mari_rest_pose;

/* How the source is read between its keys, which matters when they are sparse. */
typedef enum mari_key_curve {
    MARI_KEYS_AS_AUTHORED,
    MARI_KEYS_STEP,
    MARI_KEYS_LINEAR, /* slerp */
    MARI_KEYS_NLERP,
    MARI_KEYS_SPLINE /* Kochanek-Bartels, and squad for rotations */
} mari_key_curve;

/* Overrides for what is otherwise inferred about a motion. */
typedef struct mari_source_options {
    const mari_humanoid *bone_map; /* NULL for the motion's own */
    float metres_per_unit;         /* of the file's numbers; 0 to infer */
    mari_up_axis up;               /* in the file's axes */
    mari_rest_pose rest;
    float rest_time;
    const mari_motion *rest_motion; /* take the rest pose from this file, by joint name; or NULL */
    mari_key_curve interpolation;
    mari_key_shape key_shape; /* of every key of a spline */
    bool from_time_zero;      /* a `start` of 0 is the file's time 0, and not the clip's start */
    bool level_floor;         /* remove a slope of the floor, and any drift in its height */
    bool whole_floor; /* find the floor in the whole clip, for a cut that never touches it */
} mari_source_options;

typedef enum mari_limb {
    MARI_LIMB_LEFT_ARM,
    MARI_LIMB_RIGHT_ARM,
    MARI_LIMB_LEFT_LEG,
    MARI_LIMB_RIGHT_LEG,
    MARI_LIMB_COUNT
} mari_limb;

typedef struct mari_fit_options {
    bool ground;    /* rest the body's own skin on the floor, and let nothing through it */
    bool pin;       /* hold planted feet, palms and knees still; needs `ground` */
    bool clearance; /* keep arms out of the body, and limbs out of each other */
    bool touch;     /* hands that meet each other or the body in the source do so here */
    bool twist; /* spread the wrist's roll along the forearm, and keep elbows and knees hinges */
    float limb_scale[MARI_LIMB_COUNT]; /* of each limb's movement about its mean pose */
    float arm_spread;                  /* radians by which both arms are lifted from the sides */
    float floor_offset;                /* metres that the soles stand above height 0 */
} mari_fit_options;

typedef struct mari_retarget_options {
    float frame_rate;
    mari_loop loop;
    mari_root_motion root_motion;
    bool raw; /* copy the rotations and fit nothing, for comparison */

    float start, end; /* the times in the file between which to keep; 0 for the clip's own */
    float speed;
    bool mirror;

    /* Applied last, so hair moves as it does at the authored size. */
    float scale;
    float height;  /* metres from sole to top; 0 leaves the size to `scale` */
    float heading; /* radians about +Y */
    mari_vec3 offset;

    mari_source_options source;
    mari_fit_options fit;
    mari_face_options face;
    mari_hair_options hair;
    mari_ragdoll_options ragdoll;
    mari_cloth_options cloth;
    mari_observer observer;
    mari_threads threads; /* for the fit; the take does not depend on them */
    /* Whether players should repeat the take, as mari_take_loops tells. By default they should if
     * `loop` is on, or if the clip is a cycle that a game would repeat: a walk, but not a jump. */
    mari_loop repeat;
    /* How many times the take plays the clip, which is then closed as a loop. With 0 it plays once,
     * or as often as a spoken line needs. */
    int cycles;
    int edit_count;
    const mari_edit *edits; /* in any order */
    /* With parts, the clip is those in sequence, and the motion's own clip gives only its name.
     * `start`, `end`, `speed` and `mirror` are then for the whole. */
    int part_count, layer_count, hold_count, event_count;
    const mari_clip_part *parts;
    const mari_clip_layer *layers; /* the last is on top */
    const mari_hold *holds;
    const mari_event *events; /* beside the footsteps; seconds of the finished clip, in any order */
} mari_retarget_options;

/* 30 frames a second, every correction on, and the travel kept. */
MARI_API mari_retarget_options mari_retarget_defaults(void);

typedef enum mari_fault {
    MARI_FAULT_SOLE_DEPTH,  /* metres that a foot is under the floor */
    MARI_FAULT_BODY_DEPTH,  /* the same for any part but hair and cloth */
    MARI_FAULT_HOVER,       /* metres under a planted foot, beyond the source's */
    MARI_FAULT_SKATE,       /* m/s that a planted foot slides, beyond the source's */
    MARI_FAULT_PENETRATION, /* metres that a hand or forearm is inside the body */
    MARI_FAULT_SEAM,        /* radians between a loop's last pose and its first */
    MARI_FAULT_COUNT,       /* of the faults above, which a report keeps in arrays */

    /* Each of these has its own field in a report. */
    MARI_FAULT_ARM_IN_ARM =
        MARI_FAULT_COUNT,   /* metres that a hand or forearm is in the other arm */
    MARI_FAULT_LEG_IN_LEG,  /* metres that a leg or foot is inside the other */
    MARI_FAULT_ARM_IN_HEAD, /* metres that an upper arm is inside the head */
    MARI_FAULT_LOST_TOUCH,  /* metres between a hand and what it touches in the source */
    MARI_FAULT_SLIDE,       /* m/s that a planted palm or knee slides, beyond the source's */
    MARI_FAULT_WRIST_TWIST, /* radians by which the skin of a wrist is wrung */
    MARI_FAULT_TURN, /* radians that a hand, a foot or the head is turned from the source's */
    MARI_FAULT_POP,  /* metres by which a joint's step changes, beyond the source's */
    MARI_FAULT_HAIR_IN_BODY,  /* metres that hair is inside the head, torso or arms */
    MARI_FAULT_LEG_IN_CLOTH,  /* metres that a leg has come through a skirt or coat */
    MARI_FAULT_HAND_IN_CLOTH, /* metres that a hand or forearm has gone through a skirt or coat */
    MARI_FAULT_FLOATING,      /* metres under the whole body, where no jump explains them */
    MARI_ALL_FAULT_COUNT      /* grows from release to release */
} mari_fault;

typedef struct mari_measure {
    float worst, mean; /* the mean is over the frames in which the fault can occur */
    int worst_frame;   /* MARI_NONE when the fault never shows */
} mari_measure;

typedef struct mari_fault_measures {
    mari_measure before, after;
    bool measured; /* false where the fault cannot occur, as for hair on a bald avatar */
} mari_fault_measures;

/* Measured at the avatar's authored size, with the travel still in. */
typedef struct mari_retarget_report {
    mari_measure before[MARI_FAULT_COUNT]; /* of the plain rotation copy */
    mari_measure after[MARI_FAULT_COUNT];
    float stride_speed; /* m/s over the ground at the final size, an in-place source's included */
    float metres_per_unit; /* these three were used for the source */
    mari_up_axis up;
    mari_rest_pose rest;
    mari_fault_measures arm_in_arm, leg_in_leg, arm_in_head, lost_touch, slide, wrist_twist, turn,
        pop, hair_in_body, leg_in_cloth, hand_in_cloth;
    mari_fault_measures floating;
    float floating_seconds; /* for which the take has that fault */
} mari_retarget_report;

/* Reads any fault below MARI_ALL_FAULT_COUNT from a report. */
MARI_API mari_fault_measures mari_retarget_fault(const mari_retarget_report *report,
                                                 mari_fault fault);

/* Makes a take of one clip. Footsteps become the events "leftFootDown", "leftFootUp",
 * "rightFootDown" and "rightFootUp". `report` and `options` may be NULL. Any number of threads may
 * share the avatar and the motion. */
MARI_API mari_take *mari_retarget(mari_retarget_report *report, const mari_avatar *avatar,
                                  const mari_motion *motion, int clip,
                                  const mari_retarget_options *options, mari_error *error);

MARI_END_C

#endif
