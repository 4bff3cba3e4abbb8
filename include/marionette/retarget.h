/* Putting a humanoid motion on an avatar, fitted to the avatar's own body. */
#ifndef MARIONETTE_RETARGET_H
#define MARIONETTE_RETARGET_H

#include <marionette/curve.h>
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
    bool clearance; /* keep hands and forearms out of the torso, head and thighs */
    bool touch;     /* hands that meet each other or the body in the source do so here */
    bool twist;     /* spread the wrist's roll over twist bones */
    float limb_scale[MARI_LIMB_COUNT]; /* of each limb's movement about its mean pose */
    float arm_spread;                  /* radians by which both arms are lifted from the sides */
    float floor_offset;                /* metres that the soles stand above height 0 */
} mari_fit_options;

typedef struct mari_retarget_options {
    float frame_rate;
    mari_loop loop;
    mari_root_motion root_motion;
    bool raw; /* copy the rotations and fit nothing, for comparison */

    float start, end; /* seconds of the source to keep; an `end` of 0 is the clip's own */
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
    MARI_FAULT_COUNT
} mari_fault;

typedef struct mari_measure {
    float worst, mean; /* the mean is over the frames in which the fault can occur */
    int worst_frame;   /* MARI_NONE when the fault never shows */
} mari_measure;

/* Measured at the avatar's authored size, with the travel still in. */
typedef struct mari_retarget_report {
    mari_measure before[MARI_FAULT_COUNT]; /* of the plain rotation copy */
    mari_measure after[MARI_FAULT_COUNT];
    float stride_speed; /* m/s over the ground at the final size, an in-place source's included */
    float metres_per_unit; /* these three were used for the source */
    mari_up_axis up;
    mari_rest_pose rest;
} mari_retarget_report;

/* Makes a take of one clip. Footsteps become the events "leftFootDown", "leftFootUp",
 * "rightFootDown" and "rightFootUp". `report` and `options` may be NULL. Any number of threads may
 * share the avatar and the motion. */
MARI_API mari_take *mari_retarget(mari_retarget_report *report, const mari_avatar *avatar,
                                  const mari_motion *motion, int clip,
                                  const mari_retarget_options *options, mari_error *error);

MARI_END_C

#endif
