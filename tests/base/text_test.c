#include "harness/harness.h"

#include "base/error.h"
#include "base/text.h"

static void a_message_cannot_steer_a_terminal(void **state)
{
    (void)state;
    mari_error error;
    mari_error_set(&error, MARI_ERROR_CORRUPT, "%s", "a\033[2J\xc2\x9b\xff\xe2\x80\xa8 髪");
    mari_error_prefix(&error, "file %d", 2);
    assert_string_equal(error.message, "file 2: a?[2J?????? 髪");
    assert_int_equal(error.code, MARI_ERROR_CORRUPT);
}

static void overlong_and_surrogate_forms_are_not_utf8(void **state)
{
    (void)state;
    assert_true(mari_utf8_is_valid("\xf0\x9f\x92\x83", 4));
    assert_false(mari_utf8_is_valid("\xc0\xaf", 2));
    assert_false(mari_utf8_is_valid("\xed\xa0\x80", 3));
    assert_false(mari_utf8_is_valid("\xe9\xab", 2));
}

static void only_a_near_word_is_suggested(void **state)
{
    (void)state;
    mari_suggestion near = {0}, far = {0};
    static const char *const known[] = {"fps", "root-motion", "loop"};
    for (int i = 0; i < 3; i++) {
        mari_text_suggest(&near, "rootmotoin", known[i]);
        mari_text_suggest(&far, "banana", known[i]);
    }
    assert_string_equal(near.text, "root-motion");
    assert_null(far.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_message_cannot_steer_a_terminal),
                                       cmocka_unit_test(overlong_and_surrogate_forms_are_not_utf8),
                                       cmocka_unit_test(only_a_near_word_is_suggested)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
