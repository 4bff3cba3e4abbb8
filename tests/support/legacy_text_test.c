/* The encoded bytes are those that Python's codecs give. */
#include "harness/motion_reader.h"
#include "support/legacy_text.h"
#include "support/stored.h"
#include "support/title.h"
#include <string.h>

#define STRAY "\357\277\275"
#define SHIFT_JIS_WALK "\225\340\202\255"

static void expect(const char *bytes, const char *declared, const char *wanted)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    test_warnings warnings = {0};
    mari_observer observer = test_observer(&warnings);
    mari_error error;
    mari_bytes text = test_text(bytes);
    mari_charset_hints hints = {.declared = declared};
    assert_done(mari_legacy_text_decode(&text, &arena, hints, &observer, &error), error);
    assert_string_equal(mari_arena_text(&arena, (const char *)text.data, text.size), wanted);
    assert_int_equal(warnings.count, 1);
    assert_non_null(strstr(warnings.text, "the option 'encoding'"));
    mari_arena_release(&arena);
}

static void undeclared_text_is_guessed_though_parts_are_utf8_by_chance(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"\217\343\224\274\220g", "上半身"},
        {"\215\230", "腰"},
        {"\307\343\270\256", "허리"},
        {"\304\241\270\266 \273\363\303\274", "치마 상체"},
        {"\327\363\312\326 \323\322\327\343", "左手 右足"},
        {"H\374fte", "Hüfte"},
    };
    for (int i = 0; i < MARI_COUNT_OF(cases); i++) {
        expect(cases[i][0], NULL, cases[i][1]);
        expect(cases[i][0], MARI_UTF8, cases[i][1]);
    }
}

/* Both are what release 0.1 gave, and so what its bone maps hold. */
static void the_guess_keeps_its_mistakes(void **state)
{
    (void)state;
    expect("\262\261", NULL, "껑"); /* 脖 in GBK */
    expect(SHIFT_JIS_WALK "\377", NULL, "歩く?");
}

static void utf8_with_stray_bytes_is_not_guessed_at(void **state)
{
    (void)state;
    expect("腰 \377", NULL, "腰 " STRAY);
    expect("José \251", NULL, "José " STRAY);
    expect("山\377田", NULL, "山" STRAY "田");
    expect("山田\345\244", NULL, "山田" STRAY STRAY);
    expect("山田 cr\350me br\373l\351e", NULL, "山田 cr" STRAY "me br" STRAY "l" STRAY "e");
    expect("\357\273\277H\374fte", NULL, "H" STRAY "fte");
}

static void a_new_kind_of_stored_file_is_never_guessed_at(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"bone-map", NULL, "Hüfte"}, {"new", NULL, "H" STRAY "fte"}, {"new", "cp1251", "Hьfte"}};
    for (int i = 0; i < MARI_COUNT_OF(cases); i++) {
        mari_stored_format format = {cases[i][0], .version = 1};
        json_t *root =
            mari_stored_parse(test_text("{\"a\": \"H\374fte\"}"), &format, cases[i][1], NULL, NULL);
        assert_string_equal(mari_json_string(root, "a", ""), cases[i][2]);
        json_decref(root);
    }
}

static void a_files_name_is_decoded_only_if_it_is_not_utf8(void **state)
{
    (void)state;
    static const char *const cases[][3] = {{"a/歩く.bvh", "sjis", "歩く"},
                                           {"a/" SHIFT_JIS_WALK ".bvh", NULL, "歩く"},
                                           {"F\374\337e.bvh", "latin1", "Füße"}};
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    for (int i = 0; i < MARI_COUNT_OF(cases); i++)
        assert_string_equal(mari_title_of_path(&arena, cases[i][0], cases[i][1], NULL, NULL),
                            cases[i][2]);
    mari_arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undeclared_text_is_guessed_though_parts_are_utf8_by_chance),
        cmocka_unit_test(the_guess_keeps_its_mistakes),
        cmocka_unit_test(utf8_with_stray_bytes_is_not_guessed_at),
        cmocka_unit_test(a_new_kind_of_stored_file_is_never_guessed_at),
        cmocka_unit_test(a_files_name_is_decoded_only_if_it_is_not_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
