/* A posed skeleton and a state for the simulations' tests. It needs the runtime alone. */
#ifndef MARI_TESTS_HARNESS_RIG_H
#define MARI_TESTS_HARNESS_RIG_H

#include "anim/skeleton.h"
#include "harness/harness.h"
#include <marionette/spring.h>

enum { TEST_RIG_JOINTS = 192 };
#define TEST_TICK (1.0f / 60.0f)

/* Start from all zeros, add joints, then finish. */
typedef struct test_rig {
    int count;
    int parents[TEST_RIG_JOINTS];
    mari_transform local[TEST_RIG_JOINTS];
    mari_mat34 model[TEST_RIG_JOINTS];
    mari_skeleton *skeleton;
    mari_humanoid humanoid;
    mari_surroundings around;
} test_rig;

/* Returns the new joint. */
int test_rig_add(test_rig *rig, int parent, float x, float y, float z);

/* A T-pose 1.7 m tall, with the bones that VRM demands, a chest and a neck, under a root. */
void test_rig_add_person(test_rig *rig);

/* Makes the present `local` the rest pose. Destroy `skeleton` afterwards. */
void test_rig_finish(test_rig *rig);

/* Back to rest, at the origin. */
void test_rig_reset(test_rig *rig);

/* Brings `model` up to date. */
void test_rig_pose(test_rig *rig);

mari_vec3 test_rig_position(const test_rig *rig, int joint);

/* Zeros that last until the program ends. */
void *test_state(size_t size);

#endif
