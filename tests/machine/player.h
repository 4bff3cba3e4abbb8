/* Clips whose every value has a closed form, and one character to play them. The skeleton is a
 * root and its child. */
#ifndef MARI_TESTS_MACHINE_PLAYER_H
#define MARI_TESTS_MACHINE_PLAYER_H

#include "base/arena.h"
#include "harness/harness.h"
#include <marionette/machine.h>

/* Both joints lie at X = `level` + `slope` * time, and the one scalar has that value too. */
typedef struct test_clip {
    float seconds;
    bool loops;
    float level, slope;
    float angle;       /* of both joints about Z */
    float speed, turn; /* of travel: along +Z, on a circle when it turns about +Y */
    mari_event events[4];
} test_clip;

enum { TEST_MOST_EVENTS = 512 };

typedef struct test_player {
    mari_machine *machine;
    mari_machine_character character;
    mari_transform place, local[2];
    float scalar;
    int layer_count;
    mari_layer layers[64];
    int event_count; /* since it began */
    mari_machine_event events[TEST_MOST_EVENTS];
} test_player;

/* All that these make lasts until test_clean_up, which suits cmocka as a teardown. */
const mari_clip *test_make_clip(test_clip recipe);
const mari_skeleton *test_pair(void);
test_player *test_begin(mari_machine_desc desc);
int test_clean_up(void **state);

/* One layer of these states and transitions, with the parameters "x", "y", the trigger "go" and the
 * trigger "stop". */
test_player *test_begin_layer(const mari_machine_state *states, int state_count,
                              const mari_transition *transitions, int transition_count);

void test_set(test_player *player, const char *parameter, float value);

/* Plays `seconds` in equal updates, and poses. */
void test_play(test_player *player, float seconds, int updates);

const char *test_state_name(const test_player *player);
int test_count_events(const test_player *player, const char *name);

/* The clip's layer in the last pose; all zeros when it has none. */
mari_layer test_layer_of(const test_player *player, const mari_clip *clip);

#define TEST_X(player) ((player)->local[0].translation.x)
#define TEST_LIST(array) array, MARI_COUNT_OF(array)
#define player_test(function) cmocka_unit_test_teardown(function, test_clean_up)

#endif
