/* Posing the adult who performs the sample's motions. Angles are in degrees, and are described for
 * the left side; the right mirrors them. */
#ifndef MARI_SAMPLE_PERFORMER_H
#define MARI_SAMPLE_PERFORMER_H

#include "sample/rig.h"

enum { MARI_FACE_HAPPY, MARI_FACE_RELAXED, MARI_FACE_BLINK, MARI_FACE_COUNT };

/* All zeros hangs straight down, with the palm inwards and the fingers straight. */
typedef struct mari_arm_pose {
    float shrug, reach; /* of the shoulder: up, and forwards */
    float swing, lift;  /* of the arm: forwards, and out to the side */
    float roll;         /* outwards; at 90 a level arm bends upwards */
    float elbow;
    float twist, bend, wag; /* of the hand: as `roll`, towards the palm, towards the thumb */
    float curls[MARI_FINGER_COUNT], spread;
} mari_arm_pose;

typedef struct mari_foot_pose {
    mari_vec3 ankle; /* in model space, as if for the left foot */
    float pitch;     /* positive lifts the heel */
    float splay;     /* of the toes, outwards */
    float toe_bend;  /* upwards */
} mari_foot_pose;

/* A staff in both fists, in the chest's axes from the upper chest. The thumbs point along it. */
typedef struct mari_staff_pose {
    bool held;      /* the arms then keep only their shoulders and fingers */
    mari_vec3 grip; /* of the right hand */
    mari_vec3 way;  /* of unit length */
    float spread;   /* metres to the left hand */
} mari_staff_pose;

/* A turn holds a pitch forwards, a yaw to the left and a roll to the right. Each is in model
 * space, so that a head stays level whatever the hips do. */
typedef struct mari_body_pose {
    mari_vec3 shift; /* of the hips, from rest */
    mari_vec3 hips_turn, chest_turn, head_turn;
    mari_arm_pose arms[2];
    mari_foot_pose feet[2];
    mari_staff_pose staff;
    float face[MARI_FACE_COUNT];
} mari_body_pose;

/* A foot whose sole, when flat, is under the ankle at `x` and `z`. It rocks on its heel or its
 * ball, whichever the pitch leaves on the floor, and that point does not move. */
mari_foot_pose mari_foot_on_floor(float x, float z, float pitch, float splay);

/* `local` holds the rest pose, and receives this one. */
void mari_performer_pose(mari_transform *local, const mari_avatar *performer,
                         const mari_body_pose *pose);

#endif
