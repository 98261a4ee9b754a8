/* Yacht: twelve turns each, of up to three throws of five dice, and a box to fill with each. */
#include <assert.h>
#include <math.h>
#include <string.h>

#include "game_json.h"
#include "json_out.h"

#define DICE 5
#define THROWS 3
#define STRAIGHT_POINTS 30
#define YACHT_POINTS 50
#define UNUSED (-1)

/* The first six are the faces' own. */
enum {
    FULL_HOUSE = GAME_SIDES,
    FOUR_OF_A_KIND,
    LITTLE_STRAIGHT,
    BIG_STRAIGHT,
    CHOICE,
    YACHT,
    BOXES
};

static const char *const box_names[] = {
    "ones",       "twos",           "threes",          "fours",        "fives",  "sixes",
    "full_house", "four_of_a_kind", "little_straight", "big_straight", "choice", "yacht",
    NULL,
};

/* Stored cell by cell: add members only at the end. */
typedef struct {
    int32_t thrown; /* how often, this turn */
    int32_t dice[DICE];
    int32_t kept; /* a bit for each die that the latest throw left alone */
    int32_t last_player, last_box, last_dice[DICE];
    int32_t cards[GAME_MAX_PLAYERS][BOXES];
} Yacht;

static_assert(sizeof(Yacht) <= GAME_CELLS * sizeof(int32_t), "the state fits a game's cells");

static Yacht *state(Game *game) {
    return (Yacht *)game->cells;
}

static const Yacht *seen(const Game *game) {
    return (const Yacht *)game->cells;
}

static int points_for(int box, const int32_t dice[DICE]) {
    int counts[GAME_SIDES + 1] = {0}, sum = 0, commonest = dice[0], distinct = 0;
    for (int i = 0; i < DICE; i++) {
        distinct += counts[dice[i]]++ == 0;
        sum += dice[i];
        if (counts[dice[i]] > counts[commonest])
            commonest = dice[i];
    }
    switch (box) {
    case FULL_HOUSE:
        return distinct == 2 && counts[commonest] == 3 ? sum : 0;
    case FOUR_OF_A_KIND:
        return counts[commonest] >= 4 ? 4 * commonest : 0;
    case LITTLE_STRAIGHT:
        return distinct == DICE && !counts[GAME_SIDES] ? STRAIGHT_POINTS : 0;
    case BIG_STRAIGHT:
        return distinct == DICE && !counts[1] ? STRAIGHT_POINTS : 0;
    case CHOICE:
        return sum;
    case YACHT:
        return distinct == 1 ? YACHT_POINTS : 0;
    default:
        return counts[box + 1] * (box + 1);
    }
}

static int total_of(const Game *game, int player) {
    int total = 0;
    for (int box = 0; box < BOXES; box++)
        if (seen(game)->cards[player][box] != UNUSED)
            total += seen(game)->cards[player][box];
    return total;
}

static void begin(Game *game, const cJSON *options) {
    (void)options;
    state(game)->last_player = GAME_NOBODY;
    for (int player = 0; player < game->player_count; player++)
        for (int box = 0; box < BOXES; box++)
            state(game)->cards[player][box] = UNUSED;
}

static void finish(Game *game, Buffer *text) {
    Players winners = 0;
    int best = 0;
    for (int player = 0; player < game->player_count; player++) {
        int total = total_of(game, player);
        if (!game_is_playing(game, player) || total < best)
            continue;
        winners = (total == best ? winners : 0) | game_just(player);
        best = total;
    }
    if (winners)
        buffer_format(text, " The highest total is %d.", best);
    game_finish(game, winners, text);
}

static void pass_turn(Game *game, Buffer *text) {
    state(game)->thrown = state(game)->kept = 0;
    int next = game_next(game, game->turn, ~game->forfeited);
    bool ends_round = next <= game->turn;
    if (next == GAME_NOBODY || (ends_round && game->round == BOXES)) {
        finish(game, text);
        return;
    }
    game->round += ends_round;
    game->turn = next;
}

static void forfeit(Game *game, int player, Buffer *text) {
    if (player == game->turn)
        pass_turn(game, text);
}

static bool may_roll(const Game *game, int player, Problem *problem) {
    (void)player;
    return seen(game)->thrown < THROWS ||
           REFUSE(problem, PROBLEM_CONFLICT, "you have had your three throws: fill a box");
}

/* A bit for each index in "keep"; negative unless they are indices, and all different. */
static int kept_by(const Play *play) {
    int kept = 0;
    const cJSON *keep = json_get(play->command, "keep"), *item;
    cJSON_ArrayForEach(item, keep) {
        double index = item->valuedouble;
        if (index < 0 || index >= DICE || index != floor(index) || kept & 1 << (int)index)
            return -1;
        kept |= 1 << (int)index;
    }
    return kept;
}

static int dice_to_roll(const Game *game, const Play *play) {
    (void)game;
    return DICE - __builtin_popcount((unsigned)kept_by(play));
}

static bool roll_is_legal(const Game *game, const Play *play, Problem *problem) {
    if (kept_by(play) < 0)
        return REFUSE(problem, PROBLEM_BAD_REQUEST,
                      "\"keep\" holds indices into \"dice\", not faces: each from 0 to %d, and "
                      "none twice",
                      DICE - 1);
    if (kept_by(play) && !seen(game)->thrown)
        return REFUSE(problem, PROBLEM_CONFLICT,
                      "there is nothing to keep yet: a turn's first throw is of all five dice");
    return dice_to_roll(game, play) > 0 ||
           REFUSE(problem, PROBLEM_CONFLICT,
                  "keeping all five leaves nothing to throw: fill a box");
}

static void roll(Game *game, Play *play) {
    Yacht *yacht = state(game);
    yacht->kept = kept_by(play);
    yacht->thrown++;
    int32_t kept[DICE];
    int kept_count = 0, thrown_count = 0;
    for (int i = 0; i < DICE; i++) {
        if (yacht->kept & 1 << i)
            kept[kept_count++] = yacht->dice[i];
        else
            yacht->dice[i] = play->faces[thrown_count++];
    }
    buffer_format(play->text, "%s %s", game_name(game, play->player), kept_count ? "keeps " : "");
    game_say_faces(play->text, kept, kept_count);
    buffer_append_text(play->text, kept_count ? " and throws " : "throws ");
    game_say_faces(play->text, play->faces, thrown_count);
    buffer_append_text(play->text, ".");
}

static bool may_score(const Game *game, int player, Problem *problem) {
    (void)player;
    return seen(game)->thrown ||
           REFUSE(problem, PROBLEM_CONFLICT, "throw the dice before you fill a box");
}

static int box_of(const Play *play) {
    return field_choice(play->command, "box", box_names, 0);
}

static bool score_is_legal(const Game *game, const Play *play, Problem *problem) {
    return seen(game)->cards[play->player][box_of(play)] == UNUSED ||
           REFUSE(problem, PROBLEM_CONFLICT, "you have filled \"%s\" already: choose another box",
                  box_names[box_of(play)]);
}

static void score(Game *game, Play *play) {
    Yacht *yacht = state(game);
    int box = box_of(play);
    int points = yacht->cards[play->player][box] = points_for(box, yacht->dice);
    yacht->last_player = play->player;
    yacht->last_box = box;
    memcpy(yacht->last_dice, yacht->dice, sizeof yacht->dice);
    buffer_format(play->text, "%s scores %d in ", game_name(game, play->player), points);
    for (const char *letter = box_names[box]; *letter; letter++)
        buffer_append_byte(play->text, *letter == '_' ? ' ' : (uint8_t)*letter);
    buffer_format(play->text, ", and has %d.", total_of(game, play->player));
    pass_turn(game, play->text);
}

static void write_cards(Buffer *out, const Game *game) {
    json_open(out, "cards", '{');
    for (int player = 0; player < game->player_count; player++) {
        game_write_key(out, game, player);
        json_open(out, NULL, '{');
        for (int box = 0; box < BOXES; box++)
            if (seen(game)->cards[player][box] != UNUSED)
                json_integer(out, box_names[box], seen(game)->cards[player][box]);
        json_close(out, '}');
    }
    json_close(out, '}');
    json_open(out, "totals", '{');
    for (int player = 0; player < game->player_count; player++) {
        game_write_key(out, game, player);
        json_integer(out, NULL, total_of(game, player));
    }
    json_close(out, '}');
}

static void write_last(Buffer *out, const Game *game) {
    const Yacht *yacht = seen(game);
    if (yacht->last_player == GAME_NOBODY) {
        json_raw(out, "last", "null");
        return;
    }
    json_open(out, "last", '{');
    game_write_player(out, "player", game, yacht->last_player);
    json_text(out, "box", box_names[yacht->last_box]);
    json_integer(out, "points", yacht->cards[yacht->last_player][yacht->last_box]);
    game_write_numbers(out, "dice", yacht->last_dice, DICE);
    json_close(out, '}');
}

static void write_game(Buffer *out, const Game *game, int viewer) {
    (void)viewer;
    const Yacht *yacht = seen(game);
    bool has_dice = yacht->thrown && !game->over;
    game_write_numbers(out, "dice", yacht->dice, has_dice ? DICE : 0);
    json_open(out, "kept", '[');
    for (int i = 0; has_dice && i < DICE; i++)
        if (yacht->kept & 1 << i)
            json_integer(out, NULL, i);
    json_close(out, ']');
    json_integer(out, "rolls_left", game->over ? 0 : THROWS - yacht->thrown);
    json_open(out, "boxes", '[');
    for (int box = 0; box < BOXES; box++)
        json_text(out, NULL, box_names[box]);
    json_close(out, ']');
    json_open(out, "offers", '{');
    for (int box = 0; has_dice && box < BOXES; box++)
        if (yacht->cards[game->turn][box] == UNUSED)
            json_integer(out, box_names[box], points_for(box, yacht->dice));
    json_close(out, '}');
    write_cards(out, game);
    write_last(out, game);
}

static const Field no_options[] = {{0}};
static const Field roll_fields[] = {{"keep", FIELD_NUMBERS}, {0}};
static const Field score_fields[] = {{"box", FIELD_CHOICE, true, .choices = box_names}, {0}};

static const Move moves[] = {
    {"yacht.roll", roll_fields, .is_open = may_roll, .is_legal = roll_is_legal,
     .dice = dice_to_roll, .make = roll},
    {"yacht.score", score_fields, .is_open = may_score, .is_legal = score_is_legal, .make = score},
    {0},
};

const Rules yacht_rules = {"yacht", "Yacht", 1, no_options, moves, begin, forfeit, write_game};
