/* A person with one of everything, described as a package holds it. It needs the runtime alone. */
#ifndef MARI_TESTS_CHARACTER_WALKER_H
#define MARI_TESTS_CHARACTER_WALKER_H

#include "character/package.h"
#include "harness/rig.h"

#define TEST_WALK_SPEED 1.5f
#define TEST_ARM_SWING 0.5f /* radians each way, once a second, of the left arm and of the prop */

enum { TEST_SPEED, TEST_NOD };         /* parameters */
enum { TEST_HAPPY, TEST_EXPRESSIONS }; /* which the walk holds at a quarter */
enum { TEST_SMILE, TEST_BULGE, TEST_MORPHS };
enum { TEST_SIDE = 4, TEST_VERTICES = TEST_SIDE * TEST_SIDE }; /* of a cape on the chest */

typedef struct test_walker {
    test_rig rig;
    int prop, follower, hair, eye; /* joints; the follower copies the left upper arm */
    mari_clip *clips[2];           /* standing, and walking on straight legs */
    mari_package_contents contents;
    mari_buffer file;
    mari_package *package;
    mari_character_desc desc;
} test_walker;

/* For a group of cmocka tests, whose state is then a test_walker. */
int test_walker_begin(void **state);
int test_walker_end(void **state);

/* Ground that rises 0.2 m for each metre along +Z. */
bool test_cast_on_slope(void *context, mari_vec3 from, float distance, mari_ground_hit *hit);

/* Uses every part for some frames of the crowd's life, differently for each character. */
void test_direct(mari_character *character, const mari_character_desc *desc, int index, int frame);

#endif
