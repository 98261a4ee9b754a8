/* The order in which dice are asked for, exact arithmetic, and the limits that dice can reach. */
#include "scripted.h"

static void play_round(Tally *tally, size_t count, const int32_t *sides, const int32_t *values) {
    const int32_t *wanted;
    assert_int_equal(tally_wanted(tally, &wanted), count);
    assert_memory_equal(wanted, sides, count * sizeof *sides);
    tally_supply(tally, values);
}

#define LIST(...) ((const int32_t[]){__VA_ARGS__})

TEST(a_round_holds_what_every_term_can_ask_for_yet) {
    Notation *notation = parse_or_fail("2d6!+0d4+1d8ro1!+dF", NULL);
    Tally *tally = tally_create(notation);
    play_round(tally, 4, LIST(6, 6, 8, SIDES_FATE), LIST(6, 6, 1, -1));
    play_round(tally, 3, LIST(6, 6, 8), LIST(2, 3, 8));
    play_round(tally, 1, LIST(8), LIST(5));
    const TallyResult *result = tally_result(tally);
    const int terms[] = {0, 0, 0, 0, 2, 2, 2, 3}, serials[] = {0, 1, 4, 5, 2, 6, 7, 3};
    assert_int_equal(result->die_count, COUNT_OF(terms));
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        assert_int_equal(result->dice[i].term, terms[i]);
        assert_int_equal(result->dice[i].serial, serials[i]);
    }
    assert_int_equal(result->total, 17 + 13 - 1);
    assert_ptr_equal(tally_result(tally), result);
    tally_destroy(tally);
    notation_destroy(notation);
}

TEST(each_modifier_sees_the_dice_as_those_before_it_left_them) {
    assert_text("1d6!!ro>=8", "6 3 2", "1d6!!ro>=8 [~6+3~, 2] = 2");
    assert_text("1d6!!max8", "6 6 1", "1d6!!max8 [6+6+1->8] = 8");
    assert_text("1d6!pkl1", "6 1", "1d6!pkl1 [~6~, 1->0] = 0");
    assert_text("1d6min6!", "2 3", "1d6min6! [2->6, 3] = 9");
    assert_text("1d6rr1ro2", "2 1", "1d6r1ro2 [~2~, 1] = 1");
    assert_text("4d6dh1dl1", "3 3 3 3", "4d6dh1dl1 [3, 3, ~3~, ~3~] = 6");
    assert_text("1dF!!", "1 -1", "1df!! [1-1] = 0");
    assert_total("4d6!!6>=8", "6 6 5 2 1 3", 1);
    assert_total("4d10>=8f1f2", "1 2 3 9", -1);
    assert_total("2d6kh0", "3 4", 0);
}

TEST(a_dropped_entry_drops_all_that_is_in_it) {
    assert_text("{{1d4,1d6}kh1+1,1d8,2}kh1", "1; 3; 8",
                "{{1d4 [~1~], 1d6 [~3~]}kh1 + ~1~, 1d8 [8], ~2~}kh1 = 8");
    assert_text("2#{1d4,1d6}kl1", "1; 3; 4; 2",
                "{1d4 [1], 1d6 [~3~]}kl1 = 1; {1d4 [~4~], 1d6 [2]}kl1 = 2; total = 3");
    assert_total("{1d6/3,1d6/2}kh1*6", "4; 3", 9);
}

TEST(arithmetic_is_exact_until_the_end) {
    assert_total("1d6*(0.1+0.2)*10", "1", 3);
    assert_total("1d6/3+1d6/3+1d6/3", "1; 1; 1", 1);
    assert_total("1d6/-4", "1", -1);
    assert_total("ceil(-1d6/2)", "5", -2);
    assert_total("round(-1d6/3)", "5", -2);
    assert_total("1d6//0.4", "1", 2);
    assert_total("1d6/999999999/999999998*999999998*999999999", "5", 5);
    assert_total("1d6*-9007199254740992", "1", -9007199254740992);
}

static void assert_void(const char *typed, const char *reason) {
    Notation *notation = parse_or_fail(typed, NULL);
    Tally *tally = tally_seeded(notation, 1);
    const TallyResult *result = tally_result(tally);
    assert_non_null(result->void_reason);
    assert_non_null(strstr(result->void_reason, reason));
    assert_non_null(strstr(result->text, result->void_reason));
    assert_int_equal(result->total_count, 0);
    assert_in_range(result->die_count, 0, NOTATION_MAX_DICE_READ);
    tally_destroy(tally);
    notation_destroy(notation);
}

TEST(what_cannot_be_worked_out_exactly_is_void) {
    assert_void("1d1+9007199254740992", "2^53");
    assert_void("1d1*9007199254740992*9007199254740992/9007199254740992", "2^53");
    assert_void("2#1d1*9007199254740992", "2^53");
    assert_void("1000d1min9007199254740992", "2^53");
    assert_void("1d1/999999999/999999998/999999997", "too fine");
    assert_void("3#1//(1d1-1)", "zero");
    assert_void("1000d1000000r>1", "5000");
    assert_void("1d1000000!!>1", "5000");
}

TEST(exactly_5000_dice_may_be_read) {
    Notation *notation = parse_or_fail("1d6!", NULL);
    for (int last = 5; last <= 6; last++) {
        Tally *tally = tally_create(notation);
        for (int i = 1; i <= NOTATION_MAX_DICE_READ; i++)
            play_round(tally, 1, LIST(6), LIST(i < NOTATION_MAX_DICE_READ ? 6 : last));
        const TallyResult *result = tally_result(tally);
        assert_int_equal(result->die_count, NOTATION_MAX_DICE_READ);
        assert_int_equal(result->void_reason != NULL, last == 6);
        assert_int_equal(result->total, last == 6 ? 0 : 29999);
        tally_destroy(tally);
    }
    notation_destroy(notation);
}

TEST(a_long_text_is_cut_and_keeps_its_total) {
    static const char *const rolls[][2] = {{"1000d1", ", … = 1000"},
                                           {"1000d1cs1", "… (counting successes) = 1000"},
                                           {"1000#1d1", "… total = 1000"}};
    for (size_t i = 0; i < COUNT_OF(rolls); i++) {
        Notation *notation = parse_or_fail(rolls[i][0], NULL);
        Tally *tally = tally_seeded(notation, 1);
        const char *text = tally_result(tally)->text;
        assert_in_range(strlen(text), 980, 1000);
        assert_string_equal(text + strlen(text) - strlen(rolls[i][1]), rolls[i][1]);
        tally_destroy(tally);
        notation_destroy(notation);
    }
}

TEST(a_long_repeat_is_added_up_a_little_at_a_time) {
    Buffer typed = {0};
    buffer_append_text(&typed, "1000#{7");
    for (int i = 0; i < 240; i++)
        buffer_append_text(&typed, ",1");
    buffer_append_text(&typed, "}kh2");
    Notation *notation = parse_or_fail(typed.data, NULL);
    Tally *tally = tally_create(notation);
    int slices = 1;
    while (!tally_advance(tally))
        slices++;
    assert_in_range(slices, 100, 1000);
    assert_int_equal(tally_result(tally)->total, 1000 * (7 + 1));
    tally_destroy(tally);
    notation_destroy(notation);
    buffer_finish(&typed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_holds_what_every_term_can_ask_for_yet),
        cmocka_unit_test(each_modifier_sees_the_dice_as_those_before_it_left_them),
        cmocka_unit_test(a_dropped_entry_drops_all_that_is_in_it),
        cmocka_unit_test(arithmetic_is_exact_until_the_end),
        cmocka_unit_test(what_cannot_be_worked_out_exactly_is_void),
        cmocka_unit_test(exactly_5000_dice_may_be_read),
        cmocka_unit_test(a_long_text_is_cut_and_keeps_its_total),
        cmocka_unit_test(a_long_repeat_is_added_up_a_little_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
