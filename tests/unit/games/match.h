/* A game played as the server plays one: by commands, seen through its JSON, and stored and loaded
 * again after each change. Player i has the id "a", "b", … and the name "A", "B", … */
#pragma once

#include "game_json.h"

typedef struct {
    Game game;
    Problem problem; /* of the latest refusal */
    Buffer text;     /* of the latest change */
    int64_t rolls;
    bool showed_hands;
    cJSON *view;
} Match;

/* `options` is JSON, or NULL. */
bool match_begin(Match *match, const char *game, int player_count, const char *options);
void match_finish(Match *match);

/* `faces` are digits, of which a throw takes as many as it needs. `members` are the command's, as
 * in `"count":2`. */
bool match_try(Match *match, int player, const char *type, const char *faces, const char *members,
               ...);
void match_forfeit(Match *match, int player);

/* The game object as a player sees it; good until the next call. */
const cJSON *match_view(Match *match, int player);

/* Checks one member of it against compact JSON, in which ' stands for ". */
void match_expect(Match *match, int player, const char *key, const char *json);

/* Checks that the latest refusal was a conflict that said this. */
void match_expect_conflict(const Match *match, const char *saying);

const char *match_id(int player);

/* Five seeded faces. */
typedef struct {
    char digits[6];
} Faces;

Faces seeded_faces(uint64_t *seed);
