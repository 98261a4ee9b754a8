#include "match.h"

#include <stdio.h>
#include <string.h>

#include "alloc.h"
#include "check.h"
#include "json_out.h"

const char *match_id(int player) {
    static const char *const ids[] = {"a", "b", "c", "d", "e", "f", "g", "h"};
    return player == GAME_NOBODY ? "watcher" : ids[player];
}

bool match_begin(Match *match, const char *game, int player_count, const char *options) {
    *match = (Match){{game_rules_named(game), 1, "a", .player_count = player_count}};
    for (int player = 0; player < player_count; player++) {
        match->game.players[player].id[0] = (char)('a' + player);
        match->game.players[player].name[0] = (char)('A' + player);
    }
    cJSON *parsed = options ? cJSON_Parse(options) : NULL;
    bool begun = game_begin(&match->game, parsed, &match->text, &match->problem);
    cJSON_Delete(parsed);
    return begun;
}

void match_finish(Match *match) {
    buffer_finish(&match->text);
    cJSON_Delete(match->view);
}

static void store_and_load(Match *match) {
    Buffer saved = {0};
    game_save(&saved, &match->game);
    Game loaded;
    assert_true(game_load(&loaded, &saved));
    assert_true(memcmp(loaded.cells, match->game.cells, sizeof loaded.cells) == 0);
    match->game = loaded;
    buffer_finish(&saved);
}

bool match_try(Match *match, int player, const char *type, const char *faces, const char *members,
               ...) {
    char inside[128], text[sizeof inside + 2];
    va_list arguments;
    va_start(arguments, members);
    vsnprintf(inside, sizeof inside, members, arguments);
    va_end(arguments);
    snprintf(text, sizeof text, "{%s}", inside);
    cJSON *command = alloc_checked(cJSON_Parse(text));
    const Move *move = game_move_named(type);
    assert_true(!move->fields || fields_check(command, move->fields, &match->problem));

    Play play = {player, command, .text = &match->text};
    bool allowed = game_check(&match->game, move, &play, &match->problem);
    if (allowed) {
        play.roll = move->dice ? ++match->rolls : 0;
        for (int i = 0; move->dice && i < move->dice(&match->game, &play); i++) {
            assert_in_range(faces[i], '1', '6');
            play.faces[i] = faces[i] - '0';
        }
        buffer_truncate(&match->text, 0);
        game_play(&match->game, move, &play);
        match->showed_hands = play.shows_hands;
        store_and_load(match);
    }
    cJSON_Delete(command);
    return allowed;
}

void match_forfeit(Match *match, int player) {
    buffer_truncate(&match->text, 0);
    game_forfeit(&match->game, player, &match->text);
    store_and_load(match);
}

const cJSON *match_view(Match *match, int player) {
    Buffer out = {0};
    json_open(&out, NULL, '{');
    game_write_members(&out, &match->game, match_id(player));
    json_close(&out, '}');
    cJSON_Delete(match->view);
    match->view = alloc_checked(cJSON_Parse(out.data));
    buffer_finish(&out);
    return match->view;
}

void match_expect(Match *match, int player, const char *key, const char *json) {
    char *printed = alloc_checked(cJSON_PrintUnformatted(json_get(match_view(match, player), key)));
    for (char *quote = printed; (quote = strchr(quote, '"'));)
        *quote = '\'';
    assert_string_equal(printed, json);
    free(printed);
}

void match_expect_conflict(const Match *match, const char *saying) {
    assert_int_equal(match->problem.code, PROBLEM_CONFLICT);
    if (!strstr(match->problem.message, saying))
        fail_msg("\"%s\" does not say \"%s\"", match->problem.message, saying);
}

Faces seeded_faces(uint64_t *seed) {
    Faces faces = {0};
    for (size_t i = 0; i + 1 < sizeof faces.digits; i++)
        faces.digits[i] = (char)('1' + seeded_below(seed, GAME_SIDES));
    return faces;
}
