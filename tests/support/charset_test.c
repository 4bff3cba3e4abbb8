/* The encoded bytes are those that Python's codecs give. */
#include "harness/harness.h"
#include "support/charset.h"
#include <string.h>

#define MARK "\357\273\277"
#define STRAY "\357\277\275"
#define SHIFT_JIS_ARM "\215\266\230r"

static test_warnings expect(mari_bytes text, const char *given, const char *declared,
                            const char *wanted)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    test_warnings warnings = {0};
    mari_observer observer = test_observer(&warnings);
    mari_error error;
    mari_charset_hints hints = {given, declared};
    assert_done(mari_charset_decode(&text, &arena, hints, &observer, &error), error);
    assert_string_equal(mari_arena_text(&arena, (const char *)text.data, text.size), wanted);
    mari_arena_release(&arena);
    return warnings;
}

static void encodings_are_known_by_the_names_that_people_use(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"shift_jis", "\225\134\207@\356\340~\134", "表①髙~\\"},
        {"Shift-JIS", "\303\275", "ﾃｽ"},
        {"SJIS", "\230r", "腕"},
        {"Windows-31J", "\230r", "腕"},
        {"932", "\230r", "腕"},
        {"MS932", "\230r", "腕"},
        {"EUC-JP", "\272\270\317\323", "左腕"},
        {"euc-kr", "\214c\271\346", "똠방"},
        {"ks_c_5601-1987", "\307\343\270\256", "허리"},
        {"windows-949", "\304\241\270\266", "치마"},
        {"GB2312", "\327\363\261\333\206\264", "左臂喆"},
        {"Big5", "\245\252\301u\263\134", "左臂許"},
        {"latin1", "F\374\337e \200", "Füße €"},
        {"ISO-8859-1", "c\234ur", "cœur"},
        {"iso-8859-2", "\243okie\346", "Łokieć"},
        {"windows-1251", "\322\340\347", "Таз"},
        {"cp1258", "\360u", "đu"},
        {"koi8-r", "\364\301\332", "Таз"},
        {"utf8", "\350\205\260", "腰"},
#ifndef _WIN32 /* The first has shifts, which the Windows form refuses; Wine lacks the second. */
        {"ISO-2022-JP", "\033$B:8OS\033(B", "左腕"},
        {"gb18030", "\261\333\2252\2026", "臂𠀀"},
#endif
    };
    for (int i = 0; i < MARI_COUNT_OF(cases); i++) {
        expect(test_text(cases[i][1]), cases[i][0], NULL, cases[i][2]);
        expect(test_text(cases[i][1]), NULL, cases[i][0], cases[i][2]);
    }
}

static void an_unknown_encoding_is_refused_even_for_ascii(void **state)
{
    (void)state;
    static const char *const names[] = {"klingon",
                                        "",
                                        " ",
                                        "-",
                                        "cp99999",
                                        "utf-8//IGNORE",
                                        "UTF-32",
                                        "IBM037",
                                        "1234567890123456789012345678901234567890",
                                        "a name that is far too long to be that of any encoding"};
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    for (int i = 0; i < MARI_COUNT_OF(names); i++) {
        mari_bytes text = test_text("Hips");
        mari_error error;
        assert_false(mari_charset_decode(&text, &arena, (mari_charset_hints){.given = names[i]},
                                         NULL, &error));
        assert_int_equal(error.code, MARI_ERROR_INVALID);
    }
}

static void what_is_given_comes_before_what_is_declared(void **state)
{
    (void)state;
    assert_int_equal(expect(test_text(SHIFT_JIS_ARM), "sjis", "latin1", "左腕").count, 0);
    expect(test_text(SHIFT_JIS_ARM), "sjis", MARI_UTF8, "左腕");
    expect(test_text(MARK SHIFT_JIS_ARM), "sjis", NULL, "左腕");
    expect(test_text("Füße"), "utf-8", "latin1", "Füße");
    assert_int_equal(expect(test_text("ü"), "latin1", NULL, "Ã¼").count, 1);
}

static void one_given_encoding_does_not_garble_unicode_that_says_what_it_is(void **state)
{
    (void)state;
    assert_int_equal(expect(test_text("左腕"), "sjis", MARI_UTF8, "左腕").count, 0);
    expect(test_text(MARK "左腕"), "sjis", "latin1", "左腕");
    expect(test_text("\377\376\346\135\125\201"), "sjis", "latin1", "左腕");
    expect(test_text("\376\377\135\346\201\125"), "utf-16le", NULL, "左腕");
}

static void a_declaration_that_cannot_be_true_is_passed_over(void **state)
{
    (void)state;
    expect(test_text("左腕"), NULL, "utf-16", "左腕"); /* as .NET's StringWriter leaves it */
    expect(test_text("左腕"), NULL, "us-ascii", "左腕");
    expect(test_text("左腕"), NULL, "klingon", "左腕");
}

static void a_stray_byte_spoils_only_itself(void **state)
{
    (void)state;
    test_warnings warnings =
        expect(test_text("山\377田 \351\"太"), NULL, NULL, "山" STRAY "田 " STRAY "\"太");
    assert_non_null(strstr(warnings.text, "the option 'encoding'"));
    expect(test_text("\377" SHIFT_JIS_ARM "\215\"\215"), "sjis", NULL,
           STRAY "左腕" STRAY "\"" STRAY);
    expect(test_text("\377\376\001\330\346\135\125"), NULL, NULL, STRAY "左" STRAY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(encodings_are_known_by_the_names_that_people_use),
        cmocka_unit_test(an_unknown_encoding_is_refused_even_for_ascii),
        cmocka_unit_test(what_is_given_comes_before_what_is_declared),
        cmocka_unit_test(one_given_encoding_does_not_garble_unicode_that_says_what_it_is),
        cmocka_unit_test(a_declaration_that_cannot_be_true_is_passed_over),
        cmocka_unit_test(a_stray_byte_spoils_only_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
