#include "alloc.h"
#include "check.h"
#include "handful.h"

TEST(a_click_changes_one_plain_term_and_leaves_the_rest_as_typed) {
    static const struct {
        const char *before, *die;
        int change;
        const char *after;
    } cases[] = {
        {"", "d6", 1, "1d6"},
        {"1d6", "d6", 1, "2d6"},
        {"d20", "d20", 1, "2d20"},
        {"2d6", "d20", 1, "2d6+1d20"},
        {"1d100", "d10", 1, "1d100+1d10"},
        {"2d6+3", "d8", 1, "2d6+1d8+3"},
        {"2D6 + 3", "d6", 1, "3d6 + 3"},
        {"4d6kh3", "d6", 1, "4d6kh3+1d6"},
        {"2*(1d4+1d6)", "d6", 1, "2*(1d4+1d6)+1d6"},
        {"1d20-1d4", "d4", 1, "1d20-1d4+1d4"},
        {"1d8 # a+b", "d6", 1, "1d8+1d6 # a+b"},
        {"6#4d6kh3", "d8", 1, "6#4d6kh3+1d8"},
        {"1d6+1d8", "d6", -1, "1d8"},
        {"1d6+1d8", "d8", -1, "1d6"},
        {"1d6", "d8", -1, "1d6"},
        {"1d6", "d6", -1, ""},
        {"1d6", "", 1, "1d6+1"},
        {"1d6+1", "", -1, "1d6"},
        {"1d6", "", -1, "1d6-1"},
        {"1d6-1", "", -1, "1d6-2"},
        {"1d6+", "d8", 1, "1d6+1d8"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *after = handful_change(cases[i].before, cases[i].die, cases[i].change);
        assert_string_equal(after, cases[i].after);
        free(after);
    }
}

TEST(chat_that_is_only_notation_is_told_from_talk_about_dice) {
    assert_int_equal(line_kind("2d6+3"), LINE_LIKE_A_ROLL);
    assert_int_equal(line_kind(" D20"), LINE_LIKE_A_ROLL);
    assert_int_equal(line_kind("4d6kh3"), LINE_LIKE_A_ROLL);
    assert_int_equal(line_kind("d20+5 adv"), LINE_LIKE_A_ROLL);
    assert_int_equal(line_kind("/r 1d20 to hit"), LINE_ROLL_COMMAND);
    assert_int_equal(line_kind("/GMROLL d4"), LINE_ROLL_COMMAND);
    assert_int_equal(line_kind("d20s hate me"), LINE_TALK);
    assert_int_equal(line_kind("roll 2d6 please"), LINE_TALK);
    assert_int_equal(line_kind("/rant"), LINE_TALK);
    assert_int_equal(line_kind("20"), LINE_TALK);
    assert_int_equal(line_kind("d"), LINE_TALK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_click_changes_one_plain_term_and_leaves_the_rest_as_typed),
        cmocka_unit_test(chat_that_is_only_notation_is_told_from_talk_about_dice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
