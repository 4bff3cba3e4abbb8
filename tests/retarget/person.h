/* A person with Mixamo's joints and a few frames, who can be saved as BVH or FBX. */
#ifndef MARI_TESTS_RETARGET_PERSON_H
#define MARI_TESTS_RETARGET_PERSON_H

#include "fbx/made_scene.h"
#include "fixture.h"

enum { PERSON_MOST_JOINTS = 80, PERSON_EVERY_FRAME = -1 };

/* Centimetres from hip joint to ankle. The ankles stand 10 above the floor. */
#define PERSON_LEG 84.0f

typedef struct person_joint {
    const char *name;
    int parent;
    mari_vec3 offset; /* centimetres from the parent, in the T-pose */
    mari_quat axes;   /* that the file gives the joint in the T-pose */
    /* One for each frame, from the T-pose, as the parent sees them in the T-pose's axes. */
    mari_quat *turns;
    mari_vec3 *shifts;
} person_joint;

typedef struct person {
    int joint_count, frame_count; /* 30 a second */
    person_joint joints[PERSON_MOST_JOINTS];
} person;

/* Holds a T-pose, on world-aligned axes. Freed by `release_all`. */
person *person_make(int frame_count, bool with_fingers);

person_joint *person_find(person *who, const char *name);

/* Puts a joint between another and its parent, `share` of the way from the parent. */
void person_insert(person *who, const char *name, const char *child, float share);

/* Gives each joint axes in which its first child lies along `along`. */
void person_aim_axes(person *who, mari_vec3 along);

void person_turn(person *who, int frame, const char *name, mari_vec3 axis, float degrees);
void person_shift(person *who, int frame, const char *name, mari_vec3 centimetres);

/* In model space, from the T-pose. */
mari_quat person_turn_of(person *who, int frame, const char *name);

/* Every joint has six channels. The root's OFFSET is `stage`, which its channels replace. */
const char *person_bvh(const person *who, float metres_per_unit, mari_vec3 stage);

/* Read from such a file, in centimetres. */
mari_motion *person_motion(const person *who);

/* Adds the joints under `parent`, resting in the T-pose or else in the first frame, and a stack of
 * up to four frames. The joints' identifiers follow each other, and the first is returned. */
int person_fbx(made_scene *scene, const person *who, int parent, bool rests_in_first_frame);

#endif
