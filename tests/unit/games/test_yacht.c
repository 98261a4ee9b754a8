#include <string.h>

#include "alloc.h"
#include "check.h"
#include "match.h"

static const char *const boxes[] = {
    "ones",       "twos",           "threes",          "fours",        "fives",  "sixes",
    "full_house", "four_of_a_kind", "little_straight", "big_straight", "choice", "yacht",
};

#define BOXES ((int)COUNT_OF(boxes))

static bool roll(Match *match, int player, const char *keep, const char *faces) {
    return match_try(match, player, "yacht.roll", faces, "\"keep\":[%s]", keep);
}

static bool score(Match *match, int player, const char *box) {
    return match_try(match, player, "yacht.score", "", "\"box\":\"%s\"", box);
}

static void take_turn(Match *match, int player, const char *faces, const char *box) {
    assert_true(roll(match, player, "", faces) && score(match, player, box));
}

/* What each box would give for a first throw. */
static void offers_for(const char *faces, int points[BOXES]) {
    Match match;
    assert_true(match_begin(&match, "yacht", 1, NULL) && roll(&match, 0, "", faces));
    const cJSON *offers = json_get(match_view(&match, 0), "offers");
    for (int box = 0; box < BOXES; box++)
        points[box] = (int)json_get_integer(offers, boxes[box], -1);
    match_finish(&match);
}

TEST(of_all_7776_throws_each_box_takes_as_many_as_counting_says) {
    /* 6^5 - 5^5 show a given face. 6*5*C(5,2) are full houses, and 6*5*5 + 6 have four alike. */
    static const int expected[] = {4651, 4651, 4651, 4651, 4651, 4651, 300, 156, 120, 120, 7776, 6};
    int scoring[BOXES] = {0}, points[BOXES];
    for (int number = 0; number < 7776; number++) {
        Faces faces = {0};
        for (int i = 0, rest = number; i < 5; i++, rest /= 6)
            faces.digits[i] = (char)('1' + rest % 6);
        offers_for(faces.digits, points);
        for (int box = 0; box < BOXES; box++)
            scoring[box] += points[box] > 0;
    }
    assert_memory_equal(scoring, expected, sizeof expected);
}

TEST(boxes_give_what_the_rule_book_says) {
    static const struct {
        const char *faces;
        int points[BOXES];
    } cases[] = {
        {"25252", {0, 6, 0, 0, 10, 0, 16, 0, 0, 0, 16, 0}},
        {"44144", {1, 0, 0, 16, 0, 0, 0, 16, 0, 0, 17, 0}},
        {"33333", {0, 0, 15, 0, 0, 0, 0, 12, 0, 0, 15, 50}},
        {"53142", {1, 2, 3, 4, 5, 0, 0, 0, 30, 0, 15, 0}},
        {"62435", {0, 2, 3, 4, 5, 6, 0, 0, 0, 30, 20, 0}},
        {"12346", {1, 2, 3, 4, 0, 6, 0, 0, 0, 0, 16, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int points[BOXES];
        offers_for(cases[i].faces, points);
        assert_memory_equal(points, cases[i].points, sizeof points);
    }
}

TEST(a_perfect_card_is_297_and_a_tie_shares_the_win) {
    static const char *const best[] = {"11111", "22222", "33333", "44444", "55555", "66666",
                                       "66655", "66666", "12345", "23456", "66666", "11111"};
    Match match;
    match_begin(&match, "yacht", 3, NULL);
    for (int box = 0; box < BOXES; box++)
        for (int player = 0; player < 3; player++)
            take_turn(&match, player, player == 1 && box == 0 ? "11112" : best[box], boxes[box]);
    match_expect(&match, 0, "totals", "{'a':297,'b':296,'c':297}");
    match_expect(&match, 0, "winners", "['a','c']");
    match_expect(&match, 0, "turn", "null");
    assert_string_equal(match.text.data, "C scores 50 in yacht, and has 297. The highest total is "
                                         "297. A and C share the win.");
    assert_false(roll(&match, 0, "", "11111"));
    match_expect_conflict(&match, "over");
    match_finish(&match);
}

TEST(kept_dice_keep_their_places_and_may_be_thrown_later) {
    Match match;
    match_begin(&match, "yacht", 2, NULL);
    assert_true(roll(&match, 0, "", "61626") && roll(&match, 0, "4,0,2", "35"));
    assert_string_equal(match.text.data, "A keeps 6 6 6 and throws 3 5.");
    match_expect(&match, 1, "dice", "[6,3,6,5,6]");
    match_expect(&match, 1, "kept", "[0,2,4]");
    assert_true(roll(&match, 0, "1,3", "124"));
    match_expect(&match, 1, "dice", "[1,3,2,5,4]");
    match_expect(&match, 0, "moves", "['yacht.score']");
    match_expect(&match, 1, "moves", "[]");
    assert_true(score(&match, 0, "yacht"));
    match_expect(&match, 1, "cards", "{'a':{'yacht':0},'b':{}}");
    match_expect(&match, 1, "dice", "[]");
    match_expect(&match, 1, "rolls_left", "3");
    match_finish(&match);
}

TEST(each_wrong_move_is_refused_with_its_reason) {
    Match match;
    match_begin(&match, "yacht", 2, NULL);
    assert_false(roll(&match, 1, "", ""));
    match_expect_conflict(&match, "not your turn, but A's");
    assert_false(roll(&match, GAME_NOBODY, "", ""));
    match_expect_conflict(&match, "not playing");
    assert_false(match_try(&match, 0, "liars.roll", "", ""));
    match_expect_conflict(&match, "the game is Yacht");
    assert_false(score(&match, 0, "ones"));
    match_expect_conflict(&match, "throw the dice");
    assert_false(roll(&match, 0, "0", ""));
    match_expect_conflict(&match, "nothing to keep");
    take_turn(&match, 0, "11111", "ones");
    take_turn(&match, 1, "11111", "ones");
    assert_true(roll(&match, 0, "", "12345"));
    static const char *const bad_keeps[] = {"5", "-1", "1,1", "0.5", "1e30"};
    for (size_t i = 0; i < COUNT_OF(bad_keeps); i++) {
        assert_false(roll(&match, 0, bad_keeps[i], ""));
        assert_int_equal(match.problem.code, PROBLEM_BAD_REQUEST);
    }
    assert_false(roll(&match, 0, "0,1,2,3,4", ""));
    match_expect_conflict(&match, "nothing to throw");
    assert_true(roll(&match, 0, "", "12345") && roll(&match, 0, "", "12345"));
    assert_false(roll(&match, 0, "", ""));
    match_expect_conflict(&match, "three throws");
    assert_false(score(&match, 0, "ones"));
    match_expect_conflict(&match, "already");
    match_finish(&match);
}

TEST(a_stored_game_of_version_1_still_loads) {
    Buffer saved = {0};
    buffer_append_text(&saved, "{\"v\":1,\"game\":\"yacht\",\"number\":1,\"starter\":\"a\","
                               "\"players\":[{\"id\":\"a\",\"name\":\"A\"}],\"round\":2,\"turn\":0,"
                               "\"cells\":[2,6,6,6,2,2,7,0,1,2,2,2,1,1,"
                               "-1,6,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1]}");
    Match match = {0};
    assert_true(game_load(&match.game, &saved));
    match_expect(&match, 0, "dice", "[6,6,6,2,2]");
    match_expect(&match, 0, "kept", "[0,1,2]");
    match_expect(&match, 0, "rolls_left", "1");
    match_expect(&match, 0, "last", "{'player':'a','box':'twos','points':6,'dice':[2,2,2,1,1]}");
    saved.data[strlen("{\"v\":")] = '2';
    assert_false(game_load(&match.game, &saved));
    buffer_finish(&saved);
    match_finish(&match);
}

/* The test's own record of a game, to hold the rules against. */
typedef struct {
    int totals[GAME_MAX_PLAYERS];
    bool filled[GAME_MAX_PLAYERS][BOXES];
    Players gone;
} Sheet;

/* False if the player forfeited part way. */
static bool play_random_turn(Match *match, Sheet *sheet, int player, uint64_t *seed) {
    static const char *const keeps[] = {"", "0", "1,3", "4,2,0", "0,1,2,3", "3,4"};
    int throws = 1 + seeded_below(seed, 3), count = match->game.player_count;
    assert_int_equal(match->game.turn, player);
    for (int thrown = 0; thrown < throws; thrown++) {
        int other = seeded_below(seed, count);
        assert_true(other == player || !roll(match, other, "", ""));
        const char *keep = thrown ? keeps[seeded_below(seed, COUNT_OF(keeps))] : "";
        assert_true(roll(match, player, keep, seeded_faces(seed).digits));
        if (seeded_below(seed, 150) == 0 && !(sheet->gone & game_just(other))) {
            match_forfeit(match, other);
            sheet->gone |= game_just(other);
            if (other == player)
                return false;
        }
    }
    const cJSON *view = match_view(match, player);
    assert_int_equal(json_get_integer(view, "rolls_left", -1), 3 - throws);
    int box = seeded_below(seed, BOXES);
    for (; sheet->filled[player][box]; box = (box + 1) % BOXES)
        assert_true(!json_get(json_get(view, "offers"), boxes[box]) &&
                    !score(match, player, boxes[box]));
    sheet->totals[player] += (int)json_get_integer(json_get(view, "offers"), boxes[box], -1000);
    sheet->filled[player][box] = true;
    return score(match, player, boxes[box]);
}

static void check_result(Match *match, const Sheet *sheet) {
    const cJSON *view = match_view(match, GAME_NOBODY);
    assert_true(json_get_flag(view, "over"));
    int best = 0;
    for (int player = 0; player < match->game.player_count; player++)
        if (!(sheet->gone & game_just(player)) && sheet->totals[player] > best)
            best = sheet->totals[player];
    for (int player = 0; player < match->game.player_count; player++) {
        bool stayed = !(sheet->gone & game_just(player));
        const cJSON *card = json_get(json_get(view, "cards"), match_id(player));
        assert_true(!stayed || cJSON_GetArraySize(card) == BOXES);
        assert_in_range(sheet->totals[player], 0, 297);
        assert_int_equal(json_get_integer(json_get(view, "totals"), match_id(player), -1),
                         sheet->totals[player]);
        assert_int_equal((match->game.winners >> player) & 1,
                         stayed && sheet->totals[player] == best);
    }
}

TEST(random_players_finish_every_game_with_sound_cards) {
    uint64_t seed = 7;
    int games = sample_size(80, 1000), with_forfeits = 0;
    for (int played = 0; played < games; played++) {
        Match match;
        Sheet sheet = {0};
        int count = 1 + played % GAME_MAX_PLAYERS;
        assert_true(match_begin(&match, "yacht", count, NULL));
        for (int turn = 0; turn < BOXES * count; turn++) {
            int player = turn % count;
            if (sheet.gone & game_just(player))
                continue;
            assert_int_equal(match.game.round, 1 + turn / count);
            assert_true(play_random_turn(&match, &sheet, player, &seed) ||
                        sheet.gone & game_just(player));
        }
        check_result(&match, &sheet);
        with_forfeits += sheet.gone != 0;
        match_finish(&match);
    }
    assert_in_range(with_forfeits, games / 10, games * 9 / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(of_all_7776_throws_each_box_takes_as_many_as_counting_says),
        cmocka_unit_test(boxes_give_what_the_rule_book_says),
        cmocka_unit_test(a_perfect_card_is_297_and_a_tie_shares_the_win),
        cmocka_unit_test(kept_dice_keep_their_places_and_may_be_thrown_later),
        cmocka_unit_test(each_wrong_move_is_refused_with_its_reason),
        cmocka_unit_test(a_stored_game_of_version_1_still_loads),
        cmocka_unit_test(random_players_finish_every_game_with_sound_cards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
