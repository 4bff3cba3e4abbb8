/* Dragging: what is under the pointer when it lets go is there too once it is fitted. */
#include "desk.h"

#include "math/elementary.h"

/* In heights of the picture, in which the puppet is about 1.3 m tall. */
static const float reach = 0.01f, nearly = 0.003f;

static mari_handles handles(void)
{
    mari_handles found;
    require(mari_studio_handles(&found, &studio));
    return found;
}

static float distance(mari_vec2 a, mari_vec2 b)
{
    return mari_hypotf(a.x - b.x, a.y - b.y);
}

static int key_count(void)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_edit *keys;
    int count = mari_studio_keys(&keys, &studio, &arena);
    mari_arena_release(&arena);
    return count;
}

static void edit_at(int clip, float time)
{
    mari_studio_select_clip(&studio, clip);
    mari_studio_set_editing(&studio, true);
    desk_settle();
    mari_studio_seek(&studio, time);
}

/* Returns where the pointer ends. */
static mari_vec2 drag(int handle, float across, float down)
{
    mari_vec2 from = handles().of[handle].at, to = {from.x + across, from.y + down};
    require(mari_studio_grab(&studio, from, reach));
    require(studio.editor.drag.pick.handle == handle);
    mari_studio_drag(&studio, to);
    return to;
}

/* Lets go, and checks that the fit leaves every handle where the drag showed it. */
static void assert_fit_agrees(void)
{
    mari_handles shown = handles();
    mari_studio_let_go(&studio, true);
    assert_true(mari_viewing_is_posed(&studio.viewing));
    desk_settle();
    assert_false(mari_viewing_is_posed(&studio.viewing));
    mari_handles fitted = handles();
    for (int i = 0; i < MARI_HANDLE_COUNT; i++) {
        float apart = shown.of[i].is_shown ? distance(shown.of[i].at, fitted.of[i].at) : 0.0f;
        if (apart > nearly) fail_msg("handle %d is %g from where it was shown", i, (double)apart);
    }
}

static void assert_follows(int handle, float across, float down)
{
    mari_vec2 pointer = drag(handle, across, down);
    assert_true(distance(handles().of[handle].at, pointer) < 1e-4f);
    assert_fit_agrees();
}

static void a_hand_follows_the_pointer_however_the_clip_is_placed(void **state)
{
    (void)state;
    desk_set("root-motion", "in-place");
    desk_set("heading", "20");
    desk_set("scale", "2.5");
    desk_set("floor-offset", "30");
    desk_set("cycles", "2");
    edit_at(WALK, 1.5f);
    assert_follows(MARI_BONE_LEFT_HAND, 0.03f, -0.1f);
    assert_follows(MARI_BONE_LEFT_HAND, 0.01f, -0.03f);
    assert_int_equal(key_count(), 1);
    mari_studio_step(&studio, 4); /* within its ease */
    assert_follows(MARI_BONE_LEFT_HAND, 0.0f, -0.02f);
    assert_int_equal(key_count(), 2);
}

static void drags_build_on_each_other_before_they_are_fitted(void **state)
{
    (void)state;
    edit_at(IDLE, 1.0f);
    mari_vec2 foot = handles().of[MARI_BONE_RIGHT_FOOT].at;
    drag(MARI_BONE_HIPS, 0.0f, 0.02f);
    mari_studio_let_go(&studio, true);
    drag(MARI_BONE_LEFT_FOOT, 0.02f, -0.02f);
    mari_studio_let_go(&studio, true);
    drag(MARI_BONE_RIGHT_HAND, -0.04f, -0.1f);
    mari_studio_let_go(&studio, true);
    assert_follows(MARI_BONE_LEFT_HAND, 0.04f, -0.1f);
    assert_true(distance(handles().of[MARI_BONE_RIGHT_FOOT].at, foot) < 1e-3f);
    assert_int_equal(key_count(), 4);
    drag(MARI_BONE_LEFT_LOWER_ARM, 0.02f, -0.01f);
    assert_fit_agrees();
}

static void a_ring_turns_its_bone_about_one_axis(void **state)
{
    (void)state;
    edit_at(IDLE, 1.0f);
    mari_studio_select(&studio, MARI_BONE_HEAD, MARI_NONE);
    const mari_handles before = handles();
    mari_vec3 on = before.rings[2][3], next = before.rings[2][4];
    mari_vec2 from = {on.x, on.y};
    float scale = 0.3f * MARI_RING_RADIUS / distance(from, (mari_vec2){next.x, next.y});
    require(mari_studio_grab(&studio, from, reach) && studio.editor.drag.pick.ring == 2);
    mari_studio_drag(&studio,
                     (mari_vec2){on.x + scale * (next.x - on.x), on.y + scale * (next.y - on.y)});
    assert_fit_agrees();
    mari_edit key;
    require(mari_studio_read_key(&key, &studio, 0, NULL));
    assert_true(mari_vec3_distance(key.turn, (mari_vec3){0.0f, 0.0f, 0.3f}) < 0.01f);
}

static void a_pinned_hand_takes_its_pin_along(void **state)
{
    (void)state;
    edit_at(IDLE, 1.0f);
    require(mari_studio_add_key(&studio, mari_edit_defaults(MARI_EDIT_PIN, MARI_BONE_LEFT_HAND)));
    desk_settle();
    assert_follows(MARI_BONE_LEFT_HAND, 0.04f, -0.1f);
    assert_int_equal(key_count(), 1);
}

static void a_click_or_a_cancelled_drag_changes_nothing(void **state)
{
    (void)state;
    edit_at(IDLE, 1.0f);
    assert_false(mari_studio_grab(&studio, (mari_vec2){0.02f, 0.02f}, reach));
    mari_vec2 hand = drag(MARI_BONE_LEFT_HAND, 0.0f, 0.0f);
    mari_studio_let_go(&studio, true);
    assert_int_equal(studio.editor.bone, MARI_BONE_LEFT_HAND);
    drag(MARI_BONE_LEFT_HAND, 0.1f, -0.1f);
    mari_studio_let_go(&studio, false);
    assert_true(distance(handles().of[MARI_BONE_LEFT_HAND].at, hand) == 0.0f);
    assert_int_equal(studio.undo.count, 0);

    drag(MARI_BONE_LEFT_HAND, 0.1f, -0.1f);
    mari_studio_select_clip(&studio, WALK);
    desk_settle();
    mari_studio_drag(&studio, hand);
    mari_studio_let_go(&studio, true);
    assert_int_equal(studio.undo.count, 0);
}

static void the_point_of_a_look_is_dragged(void **state)
{
    (void)state;
    edit_at(WALK, 0.5f);
    require(mari_studio_add_look(&studio, false));
    desk_settle();
    assert_follows(MARI_HANDLE_POINT, 0.1f, -0.05f);
    assert_int_equal(key_count(), 1);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, desk_begin, desk_end)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_hand_follows_the_pointer_however_the_clip_is_placed),
        TEST(drags_build_on_each_other_before_they_are_fitted),
        TEST(a_ring_turns_its_bone_about_one_axis),
        TEST(a_pinned_hand_takes_its_pin_along),
        TEST(a_click_or_a_cancelled_drag_changes_nothing),
        TEST(the_point_of_a_look_is_dragged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
